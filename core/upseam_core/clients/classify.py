"""Which client's file a path is."""

from functools import cache, lru_cache
from typing import NamedTuple

from upseam_core.clients.model import Client, Files, FileType
from upseam_core.clients.table import CLIENTS, FOREIGN_FOLDERS, HISTORY_FILES
from upseam_core.readers.code import SUFFIXES

CODE = FileType(Client("code", "Code", ()), Files((), "code", certain=False), "")


class _Rule(NamedTuple):
    folder: str  # "/" at both ends
    deep: bool
    prefix: str
    suffix: str | None  # None: the prefix is the whole name
    client: Client
    files: Files


def classify(path: str) -> FileType | None:
    folder, _, name = path.rpartition("/")
    name = name.lower()
    extension = name[name.rfind(".") :]
    if extension in SUFFIXES:
        return None if _is_foreign(folder) else CODE
    if extension not in _rules() or name in HISTORY_FILES:
        return None
    for prefix, suffix, found in _rules_in(folder, extension):
        if name == prefix if suffix is None else name.endswith(suffix) and name.startswith(prefix):
            return found
    return None


@cache
def client_folders() -> frozenset[str]:
    """The dot folders that clients own, such as `.claude`."""
    tops = {rule.folder.split("/")[1] for rules in _rules().values() for rule in rules}
    return frozenset(top for top in tops if top.startswith(".")) - {".config", ".aws"}


@cache
def _rules() -> dict[str, list[_Rule]]:
    by_extension: dict[str, list[_Rule]] = {}
    for client in CLIENTS:
        for files in client.files:
            for pattern in files.patterns:
                folder, _, name = f"/{pattern}".rpartition("/")
                prefix, star, suffix = name.replace("**", "*").partition("*")
                rule = _Rule(f"{folder}/", "**" in name, prefix, suffix if star else None, client, files)
                by_extension.setdefault(name[name.rfind(".") :], []).append(rule)
    return by_extension


@lru_cache(4096)
def _is_foreign(folder: str) -> bool:
    return not set(folder.split("/")).isdisjoint(FOREIGN_FOLDERS)


@lru_cache(4096)
def _rules_in(folder: str, extension: str) -> list[tuple[str, str | None, FileType]]:
    if _is_foreign(folder):
        return []
    whole = f"/{folder}/" if folder else "/"
    lower = whole.lower()
    return [
        (rule.prefix, rule.suffix, FileType(rule.client, rule.files, _base(whole[1 : lower.rfind(rule.folder) + 1])))
        for rule in _rules()[extension]
        if rule.folder in lower and (rule.deep or lower.endswith(rule.folder))
    ]


def _base(folder: str) -> str:
    """A config in a dot folder, such as `.factory/mcp.json`, governs the folder above it."""
    parent, _, last = folder[:-1].rpartition("/")
    return (parent and f"{parent}/") if last.startswith(".") else folder
