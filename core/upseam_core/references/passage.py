"""What the text around a name says. Every look is bounded, so that one huge line costs linear time."""

import re
from bisect import bisect_right
from functools import cached_property

from upseam_core.patterns import lazy
from upseam_core.records import Setting

REACH = 300
_WORDS_OF_A_SENTENCE = 6

_FENCE = lazy(r"[ \t>*\d.-]*+(```++|~~~++)([^`\n]*+)(?!`)")
_FENCE_MARKS = lazy(r"```[^\n]*+"), lazy(r"~~~[^\n]*+")
_NEW_BLOCK = lazy(r"[ \t]*+(?:[-*+|#>]|\d+[.)]|```|\r?$)")
_SENTENCE_END = (".", "!", "?", "|")


class Passages:
    def __init__(self, text: str) -> None:
        self.text = text
        self._heading_at = -1, ""
        self._named: dict[tuple[str, ...], bool] = {}

    @cached_property
    def lower(self) -> str:
        return self.text.lower()

    def names_any(self, words: tuple[str, ...]) -> bool:
        """Anywhere in the text. Remembered, since each name in a file may ask."""
        if words not in self._named:
            self._named[words] = names_any(self.lower, words)
        return self._named[words]

    def setting(self, start: int, end: int) -> Setting:
        first, last = self.line_span(start, end)
        before, after = self.text[first:start], self.text[end:last]
        if self.is_in_block(start):
            # Blocks also hold sample text, such as a commit message.
            is_running_text = before.endswith(" ") and sum(map(str.isalpha, before.split())) >= _WORDS_OF_A_SENTENCE
            return "plain" if is_running_text else "block"
        in_backticks = "`" in after and before.replace("``", "`").count("`") % 2
        in_bold = "**" in after and before.count("**") % 2
        return "marked" if in_backticks or in_bold or before.endswith(("<tool_name>", "<tool>", "<code>")) else "plain"

    def is_in_block(self, offset: int) -> bool:
        return bisect_right(self._fences, offset) % 2 == 1

    def line(self, start: int, end: int) -> str:
        first, last = self.line_span(start, end)
        return self.text[first:last]

    def neighbourhood(self, start: int, end: int) -> str:
        """The line, and the one on either side."""
        first, last = self.line_span(start, end)
        return self.line(max(0, first - 1), min(len(self.text), last + 1))

    def sentence(self, start: int, end: int) -> str:
        """The line, with the line on either side when a sentence is wrapped onto it."""
        first, last = self.line_span(start, end)
        above = self.line_span(first - 1, first - 1)[0] if first else first
        if self._wraps(above, first - 1):
            first = above
        if self._wraps(first, last):
            last = self.line_span(last + 1, last + 1)[1]
        return self.text[first:last]

    def heading(self, start: int) -> str:
        """The nearest heading above, and the line that introduces the list or table which the name is in."""
        if self._heading_at[0] != start:  # several rules ask in a row
            self._heading_at = start, self._find_heading(start)
        return self._heading_at[1]

    def _find_heading(self, start: int) -> str:
        index = bisect_right(self._headings, start)
        title = self.line(self._headings[index - 1], self._headings[index - 1]) if index else ""
        lines = self.text[max(0, start - 2 * REACH) : start].split("\n")
        while lines and _NEW_BLOCK().match(lines[-1]) and not lines[-1].startswith(("#", "**")):
            lines.pop()
        return f"{title}\n{lines[-1]}" if lines and lines[-1].rstrip().endswith((":", "**")) else title

    def line_span(self, start: int, end: int) -> tuple[int, int]:
        floor, ceiling = max(0, start - REACH), min(len(self.text), end + REACH)
        last = self.text.find("\n", end, ceiling)
        return self.text.rfind("\n", floor, start) + 1 or floor, ceiling if last < 0 else last

    def _wraps(self, first: int, newline: int) -> bool:
        if newline < 0 or not self.text.startswith("\n", newline):
            return False
        line, following = self.text[first:newline].strip(), self.text[newline + 1 : newline + 40].partition("\n")[0]
        is_open = bool(line) and not line.endswith(_SENTENCE_END) and not line.startswith(("#", "```"))
        return is_open and not _NEW_BLOCK().match(following)

    @cached_property
    def _fences(self) -> list[int]:
        """Where code blocks open and close, in turn."""
        edges: list[int] = []
        text, opener = self.text, ""
        # Searching for the marks is several times as fast as trying the start of every line.
        lines = {text.rfind("\n", 0, found.start()) + 1 for marks in _FENCE_MARKS for found in marks().finditer(text)}
        for fence in filter(None, (_FENCE().match(text, line) for line in sorted(lines))):
            closes = bool(opener) and fence[1].startswith(opener) and not fence[2].strip()
            if closes or not opener:
                opener = "" if closes else fence[1]
                edges.append(fence.start())
        return edges

    @cached_property
    def _headings(self) -> list[int]:
        starts = [0] if self.text.startswith("#") else []
        starts += (heading.start() + 1 for heading in re.finditer(r"\n#+ ", self.text))
        return [start for start in starts if not self.is_in_block(start)]


def names_any(lower_text: str, words: tuple[str, ...]) -> bool:
    return any(names_word(lower_text, word.lower()) for word in words)


def names_word(text: str, word: str) -> bool:
    """Whether `word` stands in `text` other than as part of a longer word. An underscore may precede it."""
    at = text.find(word)
    while at >= 0:
        after = text[at + len(word) : at + len(word) + 1]
        if not _is_letter(text[at - 1 : at]) and not _is_letter(after) and after != "_":
            return True
        at = text.find(word, at + 1)
    return False


def _is_letter(char: str) -> bool:
    return char.isascii() and char.isalnum()
