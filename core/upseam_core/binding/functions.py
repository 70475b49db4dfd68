"""Which of some names the repository's source code defines as functions. No parser is needed for that."""

from collections.abc import Iterable, Sequence

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from upseam_core.documents import Documents
from upseam_core.errors import Unreadable

_KEYWORDS = (b"def ", b"function ", b"func ")


def functions_among(names: Sequence[str], documents: Documents, paths: Iterable[str]) -> set[str]:
    automaton = BytesAhoCorasick([f"{name}(".encode() for name in names], MatchKind.LeftmostFirst)
    found: set[str] = set()
    for path in paths if names else ():
        try:
            data = documents.read(path) or b""
        except Unreadable:
            continue
        hits = automaton.find_matches_as_indexes(data)
        found.update(names[index] for index, start, _ in hits if data.endswith(_KEYWORDS, 0, start))
    return found
