"""The servers that one reference could mean. A qualified name has a key; a bare one has to earn its server."""

from upseam_core.binding.by_key import KeyBinder
from upseam_core.binding.evidence import LOOSE_SPELLINGS, Evidence
from upseam_core.binding.keys import usual_key
from upseam_core.binding.reach import Reach, Strength, named, reach
from upseam_core.binding.survey import Survey
from upseam_core.catalog.model import Provider
from upseam_core.clients.places import BUILT_IN_TOOLS
from upseam_core.document import Document
from upseam_core.records import Reference, Scope, Server
from upseam_core.references.passage import names_any, names_word
from upseam_core.vocabulary import is_distinctive, is_unmistakable, words_in

_DEFINITIONS = ("def ", "function ", "func ", "fn ")


class Binder:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.keys = KeyBinder(survey)
        self.evidence = Evidence(self.keys)
        self._catalog = survey.catalog
        self._reached: dict[str, dict[tuple[str, int], Reach]] = {}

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
        is_guess = found[0].how in ("assumed", "client")
        return [] if is_guess and _could_be_ordinary_text(document, reference) else found

    def reach(self, document: Document, scope: Scope | None, provider: Provider) -> Reach:
        answers, question = self._reached.setdefault(document.path, {}), (provider.id, id(scope))
        if question not in answers:
            answers[question] = reach(self.keys, self.evidence, document, scope, provider)
        return answers[question]

    def _for_bare_name(self, document: Document, reference: Reference) -> list[Server]:
        if not _could_be_a_tool(document, reference):
            return []
        owners = [self._catalog.providers[it] for it in self._catalog.owners.get(reference.name, ())]
        reached = [it for owner in owners if (it := self.reach(document, reference.slot.scope, owner)).strength]
        if any(it.strength == Strength.IN_USE for it in reached):
            reached = [
                it
                for it in reached
                if it.strength == Strength.IN_USE or _is_spoken_of(document, reference, it.provider)
            ]
        if not reached and len(owners) == 1 and self._speaks_for_itself(document, reference, owners[0]):
            return [named(owners[0], "nothing here declares the server")]
        if len(reached) != 1:
            return []
        (only,) = reached
        if reference.setting == "plain":
            is_meant = self._stands_among_its_own(document, reference, only.provider)
            return [it._replace(doubt=it.doubt or "the name is not marked as code") for it in only.servers if is_meant]
        return list(only.servers) if self._is_theirs(document, reference, only) else []

    def _speaks_for_itself(self, document: Document, reference: Reference, provider: Provider) -> bool:
        """With no sign of the server: a name that is plainly a tool's, and could hardly be another provider's."""
        name = reference.name
        if not all(
            it.how == "assumed" for it in self.keys.servers(document, usual_key(provider), reference.slot.scope)
        ):
            return False
        if _is_in_a_tool_list(reference):
            return is_unmistakable(name) or _carries_the_product(name, provider)
        line = document.passages.line(reference.start, reference.end)
        if reference.setting != "marked" or not names_any(line.lower(), ("tool", "tools", "mcp")):
            return False
        is_among_its_own = is_unmistakable(name) and any(
            is_unmistakable(word) and word not in self._catalog.changed for word in self._siblings(document, provider)
        )
        return is_among_its_own or _carries_the_product(name, provider)

    def _siblings(self, document: Document, provider: Provider) -> list[str]:
        return [word for word in document.words if self._catalog.owners.get(word) == (provider.id,)]

    def _is_theirs(self, document: Document, reference: Reference, found: Reach) -> bool:
        name, provider = reference.name, found.provider
        if self.evidence.is_another_servers(name, provider):
            return is_distinctive(name) and _is_spoken_of(document, reference, provider)
        if found.strength == Strength.ELSEWHERE and not is_unmistakable(name) and not _is_in_file(document, provider):
            return False
        if is_distinctive(name):
            return True
        if found.strength == Strength.NAMED:
            return False
        # A common name could be any unknown server's, unless the text around it says whose it is.
        has_strangers = any(document.path.startswith(it.base) for it in self.survey.by_provider.get("", ()))
        return not has_strangers or _is_in_a_tool_list(reference) or _is_spoken_of(document, reference, provider)

    def _stands_among_its_own(self, document: Document, reference: Reference, provider: Provider) -> bool:
        """Whether the line names the product, or another tool that only this provider has."""
        rest = document.passages.line(reference.start, reference.end).replace(reference.name, " ")
        if _carries_the_product(reference.name, provider) or names_any(rest.lower(), _callings(provider)):
            return True
        return any(is_distinctive(word) and names_word(rest, word) for word in self._siblings(document, provider))


def _carries_the_product(name: str, provider: Provider) -> bool:
    """As `tavily-search` and `web_search_exa` do."""
    return not set(words_in(name)).isdisjoint(provider.keys)


def _could_be_ordinary_text(document: Document, reference: Reference) -> bool:
    """`github.get_issue(...)` is as likely a library's method, and `github:get_issue` an example."""
    if not reference.setting or reference.spelling not in LOOSE_SPELLINGS or is_distinctive(reference.name):
        return False
    return reference.spelling != "S.T" or document.text.startswith("(", reference.end)


def _could_be_a_tool(document: Document, reference: Reference) -> bool:
    name = reference.name
    if len(words_in(name)) < 2 or name in BUILT_IN_TOOLS:
        return False
    if reference.setting == "plain":
        return is_distinctive(name)
    return not (reference.setting and document.text.endswith(_DEFINITIONS, 0, reference.start))


def _is_in_a_tool_list(reference: Reference) -> bool:
    return not reference.setting and reference.slot.role != "calls"


def _is_spoken_of(document: Document, reference: Reference, provider: Provider) -> bool:
    if not reference.setting:
        return False
    passages = document.passages
    around = f"{passages.heading(reference.start)}\n{passages.sentence(reference.start, reference.end)}"
    return names_any(around.lower(), _callings(provider))


def _is_in_file(document: Document, provider: Provider) -> bool:
    return any(names_any(text, _callings(provider)) for text in (document.path.lower(), document.passages.lower))


def _callings(provider: Provider) -> tuple[str, ...]:
    return provider.products + provider.keys + provider.shared_keys
