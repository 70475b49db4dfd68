"""The servers that one reference could mean. A bare name has to earn its server; a qualified one has a key."""

from upseam_core.binding.by_key import KeyBinder, distinct, is_provider
from upseam_core.binding.evidence import LOOSE_SPELLINGS, Evidence
from upseam_core.binding.survey import Survey, nearest
from upseam_core.catalog.model import Provider
from upseam_core.clients.places import BUILT_IN_TOOLS
from upseam_core.document import Document
from upseam_core.records import Reference, Server
from upseam_core.references.passage import names_word
from upseam_core.vocabulary import is_distinctive, words_in

_DEFINITIONS = ("def ", "function ", "func ", "fn ")


class Binder:
    def __init__(self, survey: Survey) -> None:
        self.keys = KeyBinder(survey)
        self.evidence = Evidence(self.keys)
        self._survey = survey
        self._catalog = survey.documents.setup.catalog
        self._reached: dict[str, dict[tuple[str, int], tuple[int, list[Server]]]] = {}

    def forget(self, path: str) -> None:
        self._reached.pop(path, None)
        self.keys.forget(path)

    def servers(self, document: Document, reference: Reference) -> list[Server]:
        slot = reference.slot
        if slot.launch is not None and reference.spelling == "T":
            return [self.keys.launched(document, reference.key, slot.launch)]
        if not reference.key:
            return self._for_bare_name(document, reference)
        found = self.keys.servers(document, reference.key, slot.scope, shortened=reference.spelling == "mcp_S_T")
        if reference.setting and reference.spelling in LOOSE_SPELLINGS and not is_distinctive(reference.name):
            # `github.get_issue(...)` is as likely a library's method, and `github:get_issue` an example.
            is_call = reference.spelling == "S.T" and document.text.startswith("(", reference.end)
            is_example = reference.spelling != "S.T"
            return [] if (is_call or is_example) and found[0].how in ("assumed", "client") else found
        return found

    def reachable(self, document: Document, reference: Reference, provider: Provider) -> tuple[int, list[Server]]:
        """How this file comes by the provider's server: 3 plainly, 2 through a far config, 1 by name only, 0 not."""
        answers, question = self._reached.setdefault(document.path, {}), (provider.id, id(reference.slot.scope))
        if question not in answers:
            answers[question] = self._reach(document, reference, provider)
        return answers[question]

    def _reach(self, document: Document, reference: Reference, provider: Provider) -> tuple[int, list[Server]]:
        path = document.path
        scopes = self.keys.scopes(document, reference.slot.scope)
        entries = [it for scope in scopes for it in self.keys.entries_in(scope, document.type.base) if it.enabled]
        # In a step, only the first entry under a key runs.
        running = {entry.key: entry for entry in reversed(entries)}.values() if scopes else document.outline.entries
        own = [self.keys.of_entry(entry) for entry in running]
        if found := [server for server in own if is_provider(server, provider)]:
            return 3, distinct(found)
        if provider.id in {it for server in own if server.provider for it in server.provider.look_alikes} or any(
            server.provider and server.provider.id in provider.look_alikes for server in own
        ):
            return 0, []
        family = [*provider.look_alikes, provider.id]
        declared = nearest(
            [it for id_ in family for it in self._survey.by_provider.get(id_, ())], path, document.type.client.id
        )
        if found := [server for server in self.keys.restated(path, declared) if is_provider(server, provider)]:
            if path.startswith(declared[0].base):
                return 3, found
        if stated := [server for server in self.keys.stated(path) if is_provider(server, provider)]:
            return 3, [server for it in stated for server in self.keys.servers(document, it.key)]
        if found:
            return 2, found
        if not declared and (used := self.evidence.in_use(provider)):
            if found := [it for it in self.keys.servers(document, used.key) if is_provider(it, provider)]:
                return 3, found
        if not declared and _names_any(document.passages.lower, provider.products):
            key = next(iter(provider.keys + provider.shared_keys), provider.id)
            if all(it.how == "assumed" or it.provider for it in self.keys.servers(document, key)):
                return 1, [_named(provider, "the only sign of the server is that this file names it")]
        return 0, []

    def _for_bare_name(self, document: Document, reference: Reference) -> list[Server]:
        name = reference.name
        if not self._could_be_a_tool(document, reference):
            return []
        owners = [self._catalog.providers[it] for it in self._catalog.owners.get(name, ())]
        reached = [(*self.reachable(document, reference, provider), provider) for provider in owners]
        reached = [it for it in reached if it[0]]
        if any(strength == 3 for strength, _, _ in reached):
            reached = [it for it in reached if it[0] == 3 or self._is_spoken_of(document, reference, it[2])]
        if len(reached) != 1:
            is_listed = not reference.setting and reference.slot.role != "calls"
            if not reached and is_listed and len(owners) == 1 and len(words_in(name)) > 2:
                return [_named(owners[0], "nothing here declares the server")]
            return []
        strength, servers, provider = reached[0]
        if reference.setting == "plain":
            if not self._stands_among_its_own(document, reference, provider):
                return []
            return [it._replace(doubt=it.doubt or "the name is not marked as code") for it in servers]
        return servers if self._is_plainly_theirs(document, reference, provider, strength) else []

    def _could_be_a_tool(self, document: Document, reference: Reference) -> bool:
        name = reference.name
        if reference.slot.role == "calls":
            return True
        if len(words_in(name)) < 2 or name in BUILT_IN_TOOLS:
            return False
        if reference.setting == "plain":
            return is_distinctive(name)
        before = document.text[max(0, reference.start - 9) : reference.start]
        return not (reference.setting and before.endswith(_DEFINITIONS))

    def _is_plainly_theirs(self, document: Document, reference: Reference, provider: Provider, strength: int) -> bool:
        if self.evidence.is_another_servers(reference.name, provider):
            return self._is_spoken_of(document, reference, provider) and is_distinctive(reference.name)
        if is_distinctive(reference.name):
            return strength != 2 or len(words_in(reference.name)) > 2 or self._is_in_file(document, provider)
        if strength == 1:
            return False
        if self._is_spoken_of(document, reference, provider):
            return True
        if strength == 2 and not self._is_in_file(document, provider):
            return False
        # A common name could be any unknown server's, unless a list puts it among the provider's own.
        strangers = [it for it in self._survey.by_provider.get("", ()) if document.path.startswith(it.base)]
        return not strangers or (not reference.setting and reference.slot.role != "calls")

    def _is_spoken_of(self, document: Document, reference: Reference, provider: Provider) -> bool:
        passages = document.passages
        around = passages.heading(reference.start) + "\n" + passages.sentence(reference.start, reference.end)
        return bool(reference.setting) and _names_any(around.lower(), _callings(provider))

    def _is_in_file(self, document: Document, provider: Provider) -> bool:
        return _names_any(f"{document.path.lower()}\n{document.passages.lower}", _callings(provider))

    def _stands_among_its_own(self, document: Document, reference: Reference, provider: Provider) -> bool:
        """Whether the line names the product, or another tool that only this provider has."""
        line = document.passages.line(reference.start, reference.end)
        siblings = (
            word
            for word in document.words
            if word not in reference.name and is_distinctive(word) and self._catalog.owners.get(word) == (provider.id,)
        )
        rest = line.replace(reference.name, " ")
        return _names_any(rest.lower(), _callings(provider)) or any(names_word(rest, word) for word in siblings)


def _named(provider: Provider, doubt: str) -> Server:
    return Server(next(iter(provider.keys + provider.shared_keys), provider.id), provider, "named", doubt=doubt)


def _callings(provider: Provider) -> tuple[str, ...]:
    return provider.products + provider.keys + provider.shared_keys


def _names_any(lower_text: str, words: tuple[str, ...]) -> bool:
    return any(names_word(lower_text, word.lower()) for word in words)
