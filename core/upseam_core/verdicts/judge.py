"""The findings of one file."""

from collections.abc import Iterator
from functools import cached_property

from upseam_core.binding.binder import Binder
from upseam_core.binding.keys import key_form
from upseam_core.binding.survey import Survey
from upseam_core.catalog.model import Change, Provider
from upseam_core.document import Document
from upseam_core.ignores import ignored_lines
from upseam_core.records import Finding, Reference, Server
from upseam_core.spelling import qualify, respell
from upseam_core.text import Lines
from upseam_core.verdicts import names, toolsets
from upseam_core.verdicts.arguments import changed_arguments
from upseam_core.verdicts.verdict import Verdict
from upseam_core.vocabulary import OWN_SERVERS


class Judge:
    def __init__(self, survey: Survey) -> None:
        self.binder = Binder(survey)
        self.providers_met: set[str] = set()
        self.releases: dict[str, str] = {}  # by provider: judge as if its servers ran this release
        self._survey = survey
        self._setup = survey.documents.setup
        self._catalog = self._setup.catalog
        self._vocabulary = survey.documents.vocabulary
        self._members: dict[str, set[tuple[int, str, str]]] = {}

    def findings(self, document: Document) -> list[Finding]:
        settings = self._setup.nearest(document.path)
        judged = [
            (reference, server, verdict)
            for reference in sorted(self._suspects(document), key=lambda reference: reference.start)
            for server, verdict in self._verdicts(document, reference)
        ]
        if not judged:
            return _unreadable(document)
        lines = Lines(document.text)
        quiet, names_ignored = ignored_lines(document.text, lines), settings.ignored_names(document.path)
        found = {}
        new_keys: set[tuple[int, str, str]] = set()
        for reference, server, verdict in judged:
            finding = _finding(document, reference, server, _without_collision(reference, verdict, new_keys), lines)
            is_ignored = finding.line in quiet or finding.provider in settings.ignored_providers
            if not is_ignored and names_ignored.isdisjoint((finding.name, _as_written(document, reference))):
                found.setdefault((finding.start, finding.code, verdict.message), finding)
        return list(found.values())

    def forget(self, path: str) -> None:
        self._members.pop(path, None)
        self.binder.forget(path)

    def _suspects(self, document: Document) -> list[Reference]:
        """The references worth a verdict. For most files there are none, and nothing is parsed to learn that."""
        if document.type.files.format == "code" or document.type.files.reader in ("workflow", "agentic-workflow"):
            words = document.words
        elif document.is_config:
            servers = [self.binder.keys.of_entry(entry) for entry in document.outline.entries]
            words = document.words if "mcp_tool" in document.words else self._doubtful(document.words)
            if not any(
                it.toolsets
                and it.provider
                and any(option.strict and option.purpose == "toolsets" for option in it.provider.options)
                for it in servers
            ):
                return document.references(words) if words else []
        else:
            words = document.words if not document.words.isdisjoint(OWN_SERVERS) else self._doubtful(document.words)
            return document.references(words) if words else []
        if (
            not words
            and document.type.files.format == "code"
            and b"Toolsets" not in document.data
            and b"/x/" not in document.data
        ):
            return []
        return document.references(words) + [it for it in document.listed if it.kind == "toolset"]

    def _doubtful(self, words: frozenset[str]) -> frozenset[str]:
        names = self._vocabulary.names
        known = [word for word in words if word in names]
        return frozenset(
            word for word in known if names[word] in self._catalog.changed or self._may_be_missing(names[word])
        )

    def _may_be_missing(self, name: str) -> bool:
        """Whether some pin or some entry's settings in this repository leave out a name that the newest release has."""
        return bool(self.releases) or any(
            self._catalog.history(owner).standing(name, server.release, server.features).state == "too-new"
            or (server.provider and toolsets.why_left_out(name, server, server.provider, self._catalog.history(owner)))
            for owner in self._catalog.owners[name]
            for server in self._narrowed.get(owner, ())
        )

    @cached_property
    def _narrowed(self) -> dict[str, list[Server]]:
        keys, survey = self.binder.keys, self._survey
        servers = [it.server for it in survey.declared]
        servers += (it.server for group in survey.at_home.values() for it in group)
        servers += (server for settings in self._setup.by_folder.values() for server in keys.stated(settings.path))
        servers += (
            keys.of_entry(entry) for it in survey.workflows if it.reading.commands for entry in it.reading.entries
        )
        narrowed: dict[str, dict[object, Server]] = {}
        for it in servers:
            if it.provider and (it.release or it.toolsets or it.read_only):
                narrowed.setdefault(it.provider.id, {}).setdefault((it.release, it.toolsets, it.read_only), it)
        return {provider: list(kinds.values()) for provider, kinds in narrowed.items()}

    def _verdicts(self, document: Document, reference: Reference) -> Iterator[tuple[Server, Verdict]]:
        answers = []
        for server in self.binder.servers(document, reference):
            verdicts = self._on_server(document, reference, server, server.provider) if server.provider else []
            if not verdicts:
                return
            answers.append([(self.binder.evidence.weighed(server, reference.name), verdict) for verdict in verdicts])
        if answers and not self._is_own_tool(document, reference, answers[0][0][0]):
            yield from min(answers, key=lambda answer: ("hint", "warning", "error").index(answer[0][1].severity))

    def _on_server(self, document: Document, reference: Reference, server: Server, provider: Provider) -> list[Verdict]:
        self.providers_met.add(provider.id)
        history = self._catalog.history(provider.id)
        # The server that an action starts is not the repository's to move.
        if provider.id in self.releases and not (server.entry and server.entry.built_in):
            server = server._replace(release=self.releases[provider.id])
        if reference.kind == "toolset":
            return toolsets.unknown_toolset(reference, server, provider, history)
        standing = history.standing(reference.name, server.release, server.features, reference.kind)
        change = standing.change
        if standing.state == "unknown":
            return []
        if change and reference.setting and self._is_about_the_change(document, reference, provider, change):
            return []
        if standing.state == "current":
            found = toolsets.not_enabled(reference, server, provider, history)
            if reference.slot.arguments is not None:
                shapes = history.shapes(reference.name, server.release) if reference.kind == "tool" else ()
                found += changed_arguments(
                    reference, self.binder.evidence.weighed(server, reference.name), provider, shapes
                )
            return found + ([names.upcoming(reference, server, provider, change)] if change and server.release else [])
        if names.still_matches(reference, document.text, history, server):
            return []
        server = self.binder.evidence.weighed(server, reference.name)
        if standing.state == "too-new":
            is_spoken_of = reference.setting and document.passages.is_about_the_change(
                reference.start, reference.end, ""
            )
            return [] if is_spoken_of else [names.too_new(reference, server, provider, standing)]
        assert change
        return [
            names.gone(
                reference, server, provider, change, self._is_listed_beside(document, reference, change.successor)
            )
        ]

    def _is_about_the_change(
        self, document: Document, reference: Reference, provider: Provider, change: Change
    ) -> bool:
        is_dispatched = not reference.key and not document.words.isdisjoint(provider.dispatchers)
        is_script_call = provider.proxy and not reference.key and document.text.startswith(("('", '("'), reference.end)
        return (
            is_dispatched
            or is_script_call
            or document.passages.is_about_the_change(reference.start, reference.end, change.successor)
        )

    def _is_listed_beside(self, document: Document, reference: Reference, successor: str) -> bool:
        if reference.setting or reference.slot.group < 0:
            return False
        if document.path not in self._members:
            self._members[document.path] = {(it.slot.group, key_form(it.key), it.name) for it in document.listed}
        return (reference.slot.group, key_form(reference.key), successor) in self._members[document.path]

    def _is_own_tool(self, document: Document, reference: Reference, server: Server) -> bool:
        """A tool that the repository implements is nobody else's, unless a launch or a setting says so."""
        is_tied = reference.slot.launch is not None or (reference.key and server.how != "assumed" and not server.doubt)
        return not is_tied and self._survey.is_own_tool(reference.name)


def _as_written(document: Document, reference: Reference) -> str:
    return qualify(reference.spelling, reference.key, document.text[reference.start : reference.end])


def _without_collision(reference: Reference, verdict: Verdict, new_keys: set[tuple[int, str, str]]) -> Verdict:
    """Two keys of one mapping cannot both take the same successor's name."""
    if not reference.slot.is_key or verdict.no_fix or not verdict.replacement:
        return verdict
    new_key = reference.slot.group, reference.key, verdict.replacement
    if new_key in new_keys:
        return verdict._replace(no_fix=f"another key here also becomes `{verdict.replacement}`")
    new_keys.add(new_key)
    return verdict


def _finding(document: Document, reference: Reference, server: Server, verdict: Verdict, lines: Lines) -> Finding:
    line, column = lines.position(reference.start)
    may_fix = verdict.replacement and not verdict.no_fix
    return Finding(
        document.path,
        reference.start,
        reference.end,
        line,
        column,
        column + reference.end - reference.start,
        verdict.code,
        verdict.severity,
        verdict.message,
        server.provider.id if server.provider else "",
        reference.name,
        reference.slot.role,
        verdict.replacement,
        respell(verdict.replacement, reference) if may_fix else "",
        verdict.fix_title if may_fix else "",
        verdict.no_fix,
        verdict.evidence,
        verdict.still_works,
        server,
    )


def _unreadable(document: Document) -> list[Finding]:
    problem = document.problem
    if not problem or not (document.type.files.certain or document.words):
        return []
    return [unreadable(document.path, f"This file was not checked: {problem}.", document.text, problem.offset)]


def unreadable(path: str, message: str, text: str = "", offset: int = 0) -> Finding:
    offset = min(offset, len(text))
    line, column = Lines(text).position(offset)
    return Finding(path, offset, offset, line, column, column, "unreadable", "warning", message)
