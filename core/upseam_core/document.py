"""One file, parsed no further than a question about it requires."""

from collections.abc import Iterable
from functools import cached_property

from upseam_core.binding.keys import key_form
from upseam_core.binding.launches import Recogniser
from upseam_core.clients.actions import WORKFLOW_MARKERS
from upseam_core.clients.model import FileType
from upseam_core.errors import Unreadable
from upseam_core.readers.any_file import read_file
from upseam_core.records import Reading, Reference, Slot
from upseam_core.references.lists import references_in_list
from upseam_core.references.options import option_slots
from upseam_core.references.passage import Passages
from upseam_core.references.prose import references_in_prose
from upseam_core.text import decode
from upseam_core.vocabulary import Vocabulary

NOTHING = Reading()


class Document:
    def __init__(
        self, path: str, file_type: FileType, data: bytes, vocabulary: Vocabulary, recogniser: Recogniser
    ) -> None:
        self.path, self.type, self.data = path, file_type, data
        self.problem: Unreadable | None = None
        self._vocabulary, self._recogniser = vocabulary, recogniser
        self._in_prose: dict[str, list[Reference]] = {}

    @property
    def is_config(self) -> bool:
        """Whether its entries speak for other files too."""
        files = self.type.files
        return files.format not in ("prose", "code") and not files.reader

    @cached_property
    def words(self) -> frozenset[str]:
        """The known names, as written, that its bytes hold."""
        return self._vocabulary.found_in(self.data)

    @cached_property
    def passages(self) -> Passages:
        return Passages(decode(self.data))

    @property
    def text(self) -> str:
        return self.passages.text

    @cached_property
    def outline(self) -> Reading:
        """The reading without positions, and so perhaps without slots."""
        return self._read(located=False) if self.is_config else self.reading

    @cached_property
    def reading(self) -> Reading:
        reading = self._read(located=True)
        keyed = [(entry.launch, entry.key) for entry in reading.entries] + [(it, "") for it in reading.launches]
        options = [
            slot
            for launch, key in keyed
            if (provider := self._recogniser.provider_of(launch, key))
            for slot in option_slots(launch, key, provider)
        ]
        return reading._replace(slots=(*reading.slots, *options))

    @cached_property
    def listed(self) -> list[Reference]:
        """The references outside running text."""
        slots = [slot for slot in self.reading.slots if "prose" not in slot.spellings]
        return [
            self._styled(it) for slot in slots for it in references_in_list(self.text, slot, self._vocabulary.names)
        ]

    def references(self, words: Iterable[str]) -> list[Reference]:
        """The references to these names, given as written."""
        names = self._vocabulary.names
        wanted = {word: names[word] for word in words if word in names}
        values = set(wanted.values())
        found = [reference for reference in self.listed if reference.name in values]
        for word, name in wanted.items():
            if word not in self._in_prose:
                self._in_prose[word] = [
                    self._styled(reference)
                    for slot in self._prose_slots
                    for reference in references_in_prose(self.passages, slot, word, name)
                ]
            found += self._in_prose[word]
        return found

    def lists(self, reference: Reference, name: str) -> bool:
        """Whether the list that holds the reference also holds this name, of the same server."""
        return not reference.setting and (reference.slot.group, key_form(reference.key), name) in self._members

    @cached_property
    def _members(self) -> set[tuple[int, str, str]]:
        return {(it.slot.group, key_form(it.key), it.name) for it in self.listed if it.slot.group >= 0}

    def slot_at(self, offset: int) -> Slot | None:
        return next((slot for slot in self.reading.slots if slot.start <= offset <= slot.end), None)

    @property
    def is_broken(self) -> bool:
        return self.outline is NOTHING and self.problem is not None

    def release(self) -> None:
        """Forget the text, which can be four times the size of the bytes. It is decoded again if needed."""
        self.__dict__.pop("passages", None)

    @cached_property
    def _prose_slots(self) -> list[Slot]:
        return [slot for slot in self.reading.slots if "prose" in slot.spellings]

    def _styled(self, reference: Reference) -> Reference:
        if self.type.client.underscores and reference.spelling == "mcp__S__T":
            written = self.text[reference.start : reference.end]
            return reference._replace(underscored=written != reference.name)
        return reference

    def _read(self, located: bool) -> Reading:
        if self.problem or (
            self.type.files.reader == "workflow" and not any(map(self.data.__contains__, WORKFLOW_MARKERS))
        ):
            return NOTHING
        try:
            return read_file(self.path, self.text, self.type, located)
        except Unreadable as problem:
            self.problem = problem.with_traceback(None)
            return NOTHING
