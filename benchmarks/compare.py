"""Time Upseam beside other linters. Commands take turns, so that other load on the machine falls on all of them."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import lsp

SCRIPTS = Path(sysconfig.get_path("scripts"))
CLEAN = "# Notes\n\nRun `make test` before you commit, and keep changes small.\n" * 30
PINNED = '{"mcpServers": {"forge": {"command": "docker", "args": ["run", "ghcr.io/github/github-mcp-server:v1.10.1"]}}}'


class Timing(NamedTuple):
    ms: float  # the median
    mb: float


def run_once(command, folder):
    program, *arguments = command.split()
    started = time.perf_counter()
    process = subprocess.Popen(
        [SCRIPTS / program, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if program == "upseam" and process.returncode not in (0, 1):
        sys.exit(f"`{command}` could not run in {folder}")
    return Timing(elapsed * 1000, usage.ru_maxrss / 1024)


def race(folder, commands, rounds, between=lambda: None):
    runs = {command: [] for command in commands}
    for _ in range(rounds + 1):
        for command in commands:
            runs[command].append(run_once(command, folder))
            between()
    # The first round only warms the disk cache.
    return [Timing(statistics.median(it.ms for it in each[1:]), max(it.mb for it in each)) for each in runs.values()]


def row(work, folder, command, peers, rounds, **options):
    ours, *theirs = race(folder, [command, *peers], rounds, **options)
    ratios = (
        f"{ours.ms / timing.ms:.2f}x {peer.split()[0]} ({timing.ms:.0f} ms, {timing.mb:.0f} MB)"
        + (f", goal {goal}x" if goal else "")
        for (peer, goal), timing in zip(peers.items(), theirs, strict=True)
    )
    print(f"| {work} | {ours.ms:.0f} | {ours.mb:.0f} | {'; '.join(ratios)} |", flush=True)
    return ours


def git(folder, *arguments):
    subprocess.run(["git", "-c", "core.safecrlf=false", *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def staged(folder, name, text):
    (folder / name).write_text(text)
    git(folder, "add", name)
    yield
    git(folder, "rm", "-qf", name)


def ordinary_repository(monorepo, folder):
    """The package with the median number of files, as a repository of its own."""
    packages = sorted(
        (monorepo / "packages").iterdir(), key=lambda it: (sum(map(Path.is_file, it.rglob("*"))), it.name)
    )
    shutil.copytree(packages[len(packages) // 2], folder)
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "workload"]):
        git(folder, *command)
    return folder


def time_commands(small, agents, mixed, large, rounds):
    print("| Work | ms | MB | Beside |\n|---|---|---|---|")
    with staged(mixed, "CLAUDE.md", CLEAN):
        peers = {"codespell CLAUDE.md": 0.5, "python -c pass": 5}
        row("`hook`, one clean CLAUDE.md, monorepo", mixed, "upseam hook CLAUDE.md", peers, rounds * 3)
    row("`check`, one ordinary repository", small, "upseam check", {"skillsaw lint": 0.2, "agnix .": None}, rounds)
    row("`check`, agent files", agents, "upseam check", {"agnix .": 0.5}, rounds)
    once = row("`check`, monorepo", mixed, "upseam check", {"agnix .": 1.0, "typos": None}, rounds)
    tenfold = row("`check`, ten times the monorepo", large, "upseam check", {"agnix .": None}, 3)
    with staged(mixed, "CLAUDE.md", f"{CLEAN}Run mcp__playwright__browser_install.\n"):
        row("`hook` that blocks, monorepo", mixed, "upseam hook CLAUDE.md", {}, rounds)
    with staged(mixed, ".mcp.json", PINNED):
        row("`hook`, a changed config, monorepo", mixed, "upseam hook .mcp.json", {}, rounds)
    row("`fix`, monorepo", mixed, "upseam fix", {}, rounds, between=lambda: git(mixed, "checkout", "-q", "."))
    row("`status`, monorepo", mixed, "upseam status", {}, rounds)
    row("`changes`, monorepo", mixed, "upseam changes github-mcp 0.17.1 1.10.1", {}, rounds)
    print(f"\nTen times the files took {tenfold.ms / once.ms:.1f}x the time (goal 11x, under 200 MB).")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--workload", type=Path, default=Path(__file__).with_name("make_workload.py"), help="a script with its options"
    )
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {"HOME": scratch, "UPSEAM_OFFLINE": "1", "AGNIX_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
        (top / ".gitconfig").write_text("[user]\nname = benchmark\nemail = benchmark@example.com\n")
        sizes = {"agents": ["--source-files", "0"], "mixed": [], "large": ["--copies", "10", "--source-files", "50000"]}
        for name, options in sizes.items():
            subprocess.run([sys.executable, args.workload, top / name, *options], check=True)
        small = ordinary_repository(top / "agents", top / "small")
        time_commands(small, top / "agents", top / "mixed", top / "large", args.rounds)
        for title, folder in (("one ordinary repository", small), ("monorepo", top / "mixed")):
            print(f"\nLanguage server, {title}", lsp.report(lsp.measure(folder)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
