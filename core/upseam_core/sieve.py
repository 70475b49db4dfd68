"""Scanning many files on another core. Most are only read to learn that they do not matter."""

import marshal
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache

# By path: the known words in the file, or None if it cannot matter.
Scans = Mapping[str, frozenset[str] | None]


def scan_in_a_child(scan: Callable[[], Scans]) -> Callable[[], Scans]:
    """Start the scan, and return how to wait for it. Only for a process with one thread.

    A thread would spend its time waiting for the interpreter lock, and `multiprocessing` takes longer to import than
    this takes to run. Whatever goes wrong, the answer is empty, so the caller just reads the files itself.
    """
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = -1
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(marshal.dumps(dict(scan())))
        finally:
            os._exit(0)
    os.close(writing)

    @cache
    def wait() -> Scans:
        with open(reading, "rb") as pipe:
            answer = pipe.read()
        if child > 0:
            with suppress(ChildProcessError):  # a parent that ignores SIGCHLD passes that on
                os.waitpid(child, 0)
        try:
            scans: Scans = marshal.loads(answer)
        except EOFError:
            return {}
        return scans

    return wait
