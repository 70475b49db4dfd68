"""The functions that the repository's source defines, which its instructions may well discuss. No parser is needed."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from upseam_core.documents import Documents
from upseam_core.errors import Unreadable
from upseam_core.readers.code import SUFFIXES

_KEYWORDS = (b"def ", b"function ", b"func ", b"fn ", b"fun ")
_SUFFIXES = (*SUFFIXES, ".rs", ".rb", ".php", ".kt", ".swift", ".ex")


class OwnFunctions:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._sought: list[str] = []
        self._by_path: dict[str, set[str]] = {}

    def has(self, name: str, likely_next: Iterable[str]) -> bool:
        """A search reads every source file, so it also looks for the names that may be asked about next."""
        if name not in self._sought:
            self._sought = sorted({name, *self._sought, *likely_next})
            self._by_path = self._search(self._documents.listed)
        return any(name in names for names in self._by_path.values())

    def differ_in(self, path: str) -> bool:
        """Whether the file no longer defines what an earlier answer took it to."""
        return bool(self._sought) and self._search([path]).get(path) != self._by_path.get(path)

    def _search(self, paths: Iterable[str]) -> dict[str, set[str]]:
        automaton = BytesAhoCorasick([f"{name}(".encode() for name in self._sought], MatchKind.LeftmostFirst)
        found: dict[str, set[str]] = {}
        for path in (it for it in paths if it.endswith(_SUFFIXES)):
            try:
                data = self._documents.read(path) or b""
            except Unreadable:
                continue
            for index, start, _ in automaton.find_matches_as_indexes(data):
                if data.endswith(_KEYWORDS, 0, start):
                    found.setdefault(path, set()).add(self._sought[index])
        return found
