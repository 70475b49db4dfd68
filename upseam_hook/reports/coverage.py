"""What a check did and did not cover, so that silence is never mistaken for safety."""

import time
from collections.abc import Collection, Sequence

from upseam_core.project import Project
from upseam_core.records import Finding, Server
from upseam_hook.terminal import counted, say

_MOST_LISTED = 8


def show_coverage(project: Project, checked: Sequence[str], findings: Sequence[Finding], skipped: list[str]) -> None:
    servers = project.servers()
    watched = {server.provider.id for server in servers if server.provider and server.provider.watched}
    against = ""
    if watched:
        oldest = min(map(project.catalog.checked_at, watched))
        against = f" against {_listed(watched)} (catalog {age(oldest)})"
    say(("dim", f"Checked {counted(len(checked), 'file')}{against}."))
    if unwatched := {server.key or server.sign for server in servers if not is_watched(server)} - {""}:
        say(("dim", f"Not checked, as no tool list is known: {_listed(unwatched)}. See `upseam status`."))
    if unreadable := {finding.path for finding in findings if finding.code == "unreadable"}:
        say(("dim", f"Not checked, as unreadable: {_listed(unreadable)}."))
    if skipped:
        say(("dim", f"Not checked, as ignored or holding no file that Upseam reads: {_listed(skipped)}."))


def is_watched(server: Server) -> bool:
    return bool(server.provider and server.provider.watched)


def age(moment: float) -> str:
    hours = int(time.time() - moment) // 3600
    if hours < 1:
        return "under an hour old"
    return f"{counted(hours, 'hour') if hours < 48 else counted(hours // 24, 'day')} old"


def _listed(names: Collection[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(sorted(names)[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
