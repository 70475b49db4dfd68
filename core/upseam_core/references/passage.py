"""What the text around a name says. Every look is bounded, so that one huge line costs linear time."""

import re
from bisect import bisect_right
from functools import cached_property

from upseam_core.patterns import lazy
from upseam_core.records import Setting
from upseam_core.spelling import NAME_CHARACTERS

_REACH = 300
_WORDS_OF_A_SENTENCE = 6

_FENCE = lazy(r"[ \t>*\d.-]*+(```++|~~~++)([^`\n]*+)(?!`)")
_FENCE_MARKS = lazy(r"```[^\n]*+"), lazy(r"~~~[^\n]*+")
_NEW_BLOCK = lazy(r"[ \t]*+(?:[-*+|#>]|\d+[.)]|```|\r?$)")
_SENTENCE_END = (".", "!", "?", "|")
# Plain substrings: looking for each is ten times as fast as one regular expression of them all.
_GONE_WORDS = (
    "deprecat", "obsolete", "no longer", "formerly", "previously called", "previously named", "superseded", "retired",
    "discontinued", "not exist", "n't exist", " old tool", " old name", "renamed", "removed", "replaced", "merged into",
    "folded into", "consolidated into", "legacy", " is gone", " are gone", "outdated", "in favor of",
    "in favour of", "存在しない", "廃止", "已弃用", "已移除",
)  # fmt: skip
_HISTORY_HEADINGS = ("breaking change", "changelog", "migrating from")
_PURPOSE = lazy(r"[`*]* +(?:tool +)?(?:to|for|when|before|if) ")
_NAME_AND_MARKS = f"{NAME_CHARACTERS}/`*"
_METHOD_VALUE = lazy(r"""(?:method|action)s?\W{0,8}\Z""")


class Passages:
    def __init__(self, text: str) -> None:
        self.text = text
        self._heading_at = -1, ""

    @cached_property
    def lower(self) -> str:
        return self.text.lower()

    def setting(self, start: int, end: int) -> Setting:
        first, last = self._line_span(start, end)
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
        first, last = self._line_span(start, end)
        return self.text[first:last]

    def sentence(self, start: int, end: int) -> str:
        """The line, with the line on either side when a sentence is wrapped onto it."""
        first, last = self._line_span(start, end)
        above = self._line_span(first - 1, first - 1)[0] if first else first
        if self._wraps(above, first - 1):
            first = above
        if self._wraps(first, last):
            last = self._line_span(last + 1, last + 1)[1]
        return self.text[first:last]

    def heading(self, start: int) -> str:
        """The nearest heading above, and the line that introduces the list or table which the name is in."""
        if self._heading_at[0] != start:  # several rules ask in a row
            self._heading_at = start, self._find_heading(start)
        return self._heading_at[1]

    def _find_heading(self, start: int) -> str:
        index = bisect_right(self._headings, start)
        title = self.line(self._headings[index - 1], self._headings[index - 1]) if index else ""
        lines = self.text[max(0, start - 2 * _REACH) : start].split("\n")
        while lines and _NEW_BLOCK().match(lines[-1]) and not lines[-1].startswith(("#", "**")):
            lines.pop()
        return f"{title}\n{lines[-1]}" if lines and lines[-1].rstrip().endswith((":", "**")) else title

    def is_about_the_change(self, start: int, end: int, successor: str) -> bool:
        sentence, heading = self.sentence(start, end).lower(), self.heading(start).lower()
        if _heads_old_names(heading) or self._is_called_gone(start, end, sentence):
            return True
        if not successor:
            return False
        others = sentence.replace(self.text[start:end].lower(), " ") if len(successor) == end - start else sentence
        if names_word(others.replace("-", "_"), successor.lower().replace("-", "_")):
            return True
        is_method = _METHOD_VALUE().search(self.text[max(0, start - 20) : start].lower())
        # A merged tool's old name lives on as one of the successor's methods, often listed under it.
        nearby = self.text[max(0, start - _REACH) : end + _REACH]
        return (
            bool(is_method)
            or names_word(heading, successor.lower())
            or ("method" in nearby.lower() and names_word(nearby, successor))
        )

    def _is_called_gone(self, start: int, end: int, sentence: str) -> bool:
        before = self.text[max(0, start - 80) : start].rstrip(_NAME_AND_MARKS).lower()
        if before.endswith((" no ", "- not ", ", not ")):
            return True
        if not _says_gone(sentence):
            return False
        # In "use it to find deprecated APIs", something else is deprecated.
        purpose = _PURPOSE().match(self.text, end)
        is_urged = purpose and before.endswith(("use ", "call ", "run "))
        return not is_urged or _says_gone(sentence.partition(self.text[start:end].lower())[0])

    def _line_span(self, start: int, end: int) -> tuple[int, int]:
        floor, ceiling = max(0, start - _REACH), min(len(self.text), end + _REACH)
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


def _says_gone(text: str) -> bool:
    return any(map(text.__contains__, _GONE_WORDS))


def _heads_old_names(heading: str) -> bool:
    """A heading such as "Removed tools" does; "Migrating legacy code" is about something else."""
    title, _, introduction = heading.partition("\n")
    is_about_names = len(title.split()) <= 3 or any(word in title for word in ("tool", "mcp", "name"))
    is_history = _says_gone(title) or any(map(title.__contains__, _HISTORY_HEADINGS))
    return (is_about_names and is_history) or _says_gone(introduction)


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
