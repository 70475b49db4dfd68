"""Asking git for a work tree's files. Imports little, so that git can work while the rest is imported."""

import os
from collections.abc import Callable

# Waits for the paths that git keeps and those that it ignores. None if git cannot say.
PendingPaths = Callable[[], tuple[list[str], list[str]] | None]

# An untrusted repository's own config could name a program as its fsmonitor.
_LIST = ("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--exclude-standard")


def find_root(start: str) -> str:
    """The top of the git work tree that holds the folder `start`, or else that folder."""
    folder = start = os.path.realpath(start)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return start
    return folder


def start_listing(root: str) -> PendingPaths:
    if not os.path.exists(os.path.join(find_root(root), ".git")):
        return lambda: None
    from subprocess import DEVNULL, PIPE, Popen

    try:
        runs = [
            Popen(_LIST + extra, cwd=root, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL)
            for extra in (("--cached",), ("--ignored", "--directory"))
        ]
    except OSError:
        return lambda: None

    def wait() -> tuple[list[str], list[str]] | None:
        kept, ignored = (os.fsdecode(run.communicate()[0]).split("\0")[:-1] for run in runs)
        return None if runs[0].returncode else (kept, ignored)

    return wait
