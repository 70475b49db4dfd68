"""Sifting many files on a second core. Nearly all source files are only read to learn that they do not matter."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache


def sift_in_a_child(paths: Sequence[str], matters: Callable[[str], bool]) -> Callable[[], Collection[str]]:
    """Start sifting, and return how to wait for the paths that do not matter. Only for a process with one thread.

    A thread would spend its time waiting for the interpreter lock, and `multiprocessing` takes longer to import than
    this takes to run. Whatever goes wrong, no path is ruled out, so the caller just reads the files itself.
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
                pipe.write(bytes(map(matters, paths)))
        finally:
            os._exit(0)
    os.close(writing)

    @cache
    def ruled_out() -> Collection[str]:
        with open(reading, "rb") as pipe:
            answers = pipe.read()
        if child > 0:
            os.waitpid(child, 0)
        return {path for path, answer in zip(paths, answers, strict=False) if not answer}

    return ruled_out
