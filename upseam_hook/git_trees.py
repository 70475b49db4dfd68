"""The index and commits, as trees that the core can read."""

import os
import posixpath
import subprocess
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from upseam_core.errors import UpseamError
from upseam_core.trees import MAX_FILE_BYTES, too_large
from upseam_hook import git

Blob = tuple[str, str]  # its mode and object id

_LINK = "120000"
_NO_FILE = ("000000", "160000")  # absent; a submodule
_EMPTY_IDS = ("e69de29bb2d1d6434b8b29ae775ad8c2", "473a0f4c3be8a93681a267e3b1e9a7dc")  # how they start: SHA-1, SHA-256
_MAX_LINKS = 40


class Objects:
    """Contents by object id, from one `git cat-file` that starts at the first request."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, object_id: str) -> bytes:
        process = self._process = self._process or git.start("cat-file", "--batch")
        assert process.stdin and process.stdout
        process.stdin.write(f"{object_id}\n".encode())
        process.stdin.flush()
        header = process.stdout.readline().split()
        if len(header) != 3:
            raise UpseamError(f"git cannot read the object {object_id}; run `git fsck`")
        size = int(header[2])
        if size > MAX_FILE_BYTES:
            process.kill()  # quicker than draining it
            process.communicate()
            self._process = None
            raise too_large()
        data = process.stdout.read(size)
        process.stdout.read(1)
        return data


class Listing:
    """The output of `ls-files --stage` or `ls-tree`. Most commits need a few entries, so it is searched, not parsed."""

    def __init__(self, output: bytes) -> None:
        self._text = "\0" + os.fsdecode(output)
        self._searches = 0

    @cached_property
    def entries(self) -> dict[str, str]:
        records = (record.partition("\t") for record in self._text.split("\0")[1:-1])
        return {path: fields for fields, _, path in records}

    def blob(self, path: str) -> Blob | None:
        self._searches += 1
        fields = self.entries.get(path) if self._searches > 50 else self._search(path)
        return (fields[:6], max(fields.split(), key=len)) if fields else None

    def links(self) -> list[str]:
        return [rest.partition("\0")[0].partition("\t")[2] for rest in self._text.split(f"\0{_LINK} ")[1:]]

    def _search(self, path: str) -> str | None:
        end = self._text.find(f"\t{path}\0")
        if end < 0:
            return None
        fields = self._text[self._text.rfind("\0", 0, end) + 1 : end]
        return self.entries.get(path) if "\t" in fields else fields  # a tab in another file's name misled us


class GitTree:
    """A listing with some entries replaced. Links are followed inside the tree, and never out of it."""

    def __init__(self, objects: Objects, listing: Listing, replaced: Mapping[str, Blob] = {}) -> None:
        self._objects = objects
        self._listing = listing
        self._replaced = replaced
        self.links: dict[str, str] = {}  # each link read so far, and the path it leads to

    def undoing(self, changes: Mapping[str, Blob]) -> "GitTree":
        """The tree that a diff started from."""
        return GitTree(self._objects, self._listing, {**self._replaced, **changes})

    def paths(self) -> Sequence[str]:
        modes = self._listing.entries | {path: mode for path, (mode, _) in self._replaced.items()}
        return [path for path, mode in modes.items() if not mode.startswith(_NO_FILE)]

    def read(self, path: str) -> bytes | None:
        target = self._resolved(path)
        if target != path:
            self.links[path] = target
        blob = self._blob(target)
        return self._objects.read(blob[1]) if blob else None

    def is_empty(self, path: str) -> bool:
        blob = self._blob(path)
        return bool(blob and blob[1].startswith(_EMPTY_IDS))

    def with_links_to(self, changed: Collection[str]) -> list[str]:
        """The changed paths, and the links that show one of them under another name."""
        links = [link for link in self._listing.links() if link not in changed]
        return [*changed, *(link for link in links if self._resolved(link) in changed)]

    def _blob(self, path: str) -> Blob | None:
        blob = self._replaced.get(path) or self._listing.blob(path)
        return blob if blob and blob[0] not in _NO_FILE else None

    def _resolved(self, path: str) -> str:
        """Where a chain of links ends. A loop, or a link out of the tree, ends at a path that has no entry."""
        for _ in range(_MAX_LINKS):
            blob = self._blob(path)
            if not blob or blob[0] != _LINK:
                return path
            target = os.fsdecode(self._objects.read(blob[1]))
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        return ""


def changes_in(diff: "subprocess.Popen[bytes]") -> dict[str, Blob]:
    """Each path of a raw diff, with what it was before."""
    words = os.fsdecode(git.finish(diff)).split("\0")
    changes = {}
    for record, path in zip(words[:-1:2], words[1::2], strict=True):
        old_mode, _, old_id, _, status = record.removeprefix(":").split()
        if status == "U":
            raise UpseamError(f"{path} has an unresolved conflict; resolve it and `git add` it first")
        changes[path] = (old_mode, old_id)
    return changes


def commit_tree(commit: str) -> GitTree:
    return GitTree(Objects(), Listing(git.finish(git.start_commit_listing(commit))))
