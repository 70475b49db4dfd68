"""Order releases, and find the one that a pin stands for."""

import re
from collections.abc import Collection, Sequence

MOVING_TAGS = frozenset({"", "*", "x", "latest", "next", "main", "master", "nightly", "canary", "beta"})
_AFTER_ALL = (10**9,)

Version = tuple[int, ...]


def version_key(release: str) -> Version:
    """Sorts numbers and dates alike. A label with no digits, such as `latest`, comes last."""
    return tuple(int(part) for part in re.findall("[0-9]{1,9}", release)) or _AFTER_ALL


def within(release: str, since: str, until: str) -> bool:
    """From `since` on and before `until`; either may be empty."""
    version = version_key(release)
    return (not since or version >= version_key(since)) and (not until or version < version_key(until))


def unused_label(label: str, releases: Collection[str]) -> str:
    """A label that sorts after all the releases: a second list on one day is `2026-03-01.2`."""
    last = max(releases, key=version_key, default="")
    if not last or version_key(label) > version_key(last):
        return label
    parts = version_key(last)
    return f"{last.rpartition('.')[0]}.{parts[-1] + 1}" if len(parts) > 3 else f"{last}.2"


def resolve_pin(pin: str, releases: Sequence[str]) -> str | None:
    """The newest release that the pin can install: "" for the newest of all, None if the pin is no version."""
    if not releases or "-" in releases[0]:  # dated lists say nothing about a package's version
        return None
    ceilings = [_ceiling(clause) for clause in re.split(r"(?<=[0-9x*])[, ]+", pin.strip())]
    if None in ceilings:
        return None
    ceiling = min(filter(None, ceilings))
    if ceiling > (*version_key(releases[-1]), 0):
        return ""
    return next((release for release in reversed(releases) if version_key(release) < ceiling), releases[0])


def _ceiling(clause: str) -> Version | None:
    """The first version that one clause of a range leaves out."""
    found = re.fullmatch(
        r"(\^|~=?|[<>]=?|={0,3}) ?v?([0-9]{1,4}(?:\.[0-9]{1,9}){0,2})((?:\.[x*])*)([-+.]?[\w.-]*)", clause
    )
    if not found or (found[4] and found[2].count(".") < 2):  # a commit id can start with digits too
        return None
    operator, parts = found[1], version_key(found[2])
    if operator.startswith(">"):
        return _AFTER_ALL
    if operator == "<":
        return parts
    if operator == "^":
        parts = parts[: next((i for i, part in enumerate(parts) if part), len(parts)) + 1]
    elif operator == "~":
        parts = parts[:2]
    elif operator == "~=":
        parts = parts[:-1] or parts
    return (*parts, 0) if len(parts) == 3 else (*parts[:-1], parts[-1] + 1)
