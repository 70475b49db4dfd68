"""The records that flow from a file's text to a finding.

They are named tuples because importing `dataclasses` would cost a fifth of the hook's time.
Offsets count characters in the decoded text, after any BOM. Paths are relative to the root, with forward slashes.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from upseam_core.catalog.model import Kind, Option, Provider

Role = Literal["selects", "grants", "blocks", "mentions", "calls"]
Severity = Literal["error", "warning", "hint"]

# How running text sets a name off: not at all, in backticks or bold, or in a code block. Empty outside running text.
Setting = Literal["", "plain", "marked", "block"]

# How a server key S and a tool T are joined. `prose` stands for every form that counts in running text.
Spelling = Literal[
    "T", "mcp__S__T", "mcp_S_T", "mcp--S--T", "S/T", "@S/T", "S.T", "S_T", "S__T", "S-T", "S:T", "@S:T", "S(T)",
    "mcp:S:T", "Mcp(S:T)", "MCP:T", "S___T", "prose",
]  # fmt: skip


class Launch(NamedTuple):
    """How a server is reached. Holds secrets: never print it."""

    words: tuple[str, ...] = ()  # the command and its arguments
    url: str = ""
    env: tuple[tuple[str, str], ...] = ()
    headers: tuple[tuple[str, str], ...] = ()


# The repository's own server, or none at all.
NO_VENDOR = Launch(words=("<in-process>",))


class Entry(NamedTuple):
    """A server declared in a file."""

    key: str
    launch: Launch
    path: str
    client: str
    enabled: bool = True
    only_in: str = ""  # the project folder that a user-level entry is limited to
    built_in: bool = False  # the client starts it; no file says so
    doubt: str = ""  # why the launch is a guess


class Scope(NamedTuple):
    """The servers of one workflow step. They say nothing about the rest of the repository."""

    entries: tuple[Entry, ...] = ()
    configs: tuple[str, ...] = ()  # files that the step loads; their entries win


class Argument(NamedTuple):
    name: str
    type: str = ""  # its JSON Schema type; empty when the value is no literal
    value: str | None = None  # the text of a string literal


class Slot(NamedTuple):
    """A stretch of text where names can stand: one rule, one list item, one string literal, or a body of prose."""

    start: int
    end: int
    role: Role
    spellings: tuple[Spelling, ...] = ("T",)
    kind: Kind = "tool"
    key: str = ""  # the server that bare names here belong to, by key
    launch: Launch | None = None  # or directly: the entry holding the list, or what a call's client connects to
    group: int = -1  # shared by the slots of one list
    arguments: tuple[Argument, ...] | None = None  # None unless every argument's name can be seen
    pattern: bool = False  # a regular expression: reported, never rewritten
    shared: bool = False  # a constant that other code uses too: reported, never rewritten
    is_key: bool = False  # the name is a mapping's key, so a rename can collide
    mapping: int = -1  # shared by the keys of one mapping, whatever their roles; `group` serves where it is not set
    hook: bool = False  # it says when a hook runs
    option: Option | None = None  # the server's own flag, variable or header that carries the list
    scope: Scope | None = None


class Skipped(NamedTuple):
    """A part of a file that could not be read, though the rest could."""

    offset: int
    message: str


class Reading(NamedTuple):
    """All that one file says, whatever the catalog holds."""

    slots: tuple[Slot, ...] = ()
    entries: tuple[Entry, ...] = ()
    defines: frozenset[str] = frozenset()  # tools that the file itself implements
    own_keys: frozenset[str] = frozenset()  # keys of servers that the file itself implements
    launches: tuple[Launch, ...] = ()  # connections that code makes without a label
    commands: tuple[tuple[str, Scope], ...] = ()  # slash commands that a workflow runs, each with its step's servers
    details: Mapping[str, str] = {}  # facts about the whole file, such as mcpproxy's routing mode
    imports_servers: bool = False  # code takes its map of servers from another file
    skipped: tuple[Skipped, ...] = ()


class Reference(NamedTuple):
    name: str  # the vendor's spelling
    start: int
    end: int
    key: str  # empty for a bare name
    spelling: Spelling
    kind: Kind
    slot: Slot
    setting: Setting = ""
    underscored: bool = False  # the client writes the name's hyphens as underscores


class Server(NamedTuple):
    """What a key, an entry or a call turned out to be."""

    key: str
    provider: Provider | None  # None: not a server that the catalog knows
    how: Literal["stated", "client", "declared", "assumed", "named"]
    sign: str = ""  # what identified it: a host, package, image or command. Safe to print.
    pin: str = ""
    release: str = ""  # the catalog's release for the pin; empty for the newest
    doubt: str = ""  # why the binding is unsure
    entry: Entry | None = None
    features: frozenset[str] = frozenset()
    toolsets: tuple[str, ...] | None = None  # None: the entry does not choose them
    read_only: bool = False

    @property
    def is_watched(self) -> bool:
        return bool(self.provider and self.provider.watched)


class Finding(NamedTuple):
    path: str
    start: int
    end: int
    line: int  # 1-based, as are the columns
    column: int
    end_column: int
    code: str
    severity: Severity
    message: str
    provider: str = ""
    name: str = ""
    role: Role | None = None
    replacement: str = ""  # the vendor's successor, whether or not it may be written here
    new_text: str = ""  # the successor in the client's spelling; empty unless a fix is allowed
    fix_title: str = ""
    no_fix: str = ""  # why a person has to do it
    evidence: str = ""  # a URL
    still_works: bool = False
    server: Server | None = None

    @property
    def fixable(self) -> bool:
        return bool(self.new_text)

    @property
    def needs_a_person(self) -> bool:
        """The vendor names a successor, but it cannot simply be written here."""
        return bool(self.replacement) and not self.fixable and self.severity != "hint"
