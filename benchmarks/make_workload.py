"""Write a monorepo of made-up agent files, plus copies of Python's standard library as its source files."""

import argparse
import itertools
import json
import random
import shutil
import subprocess
import sysconfig
from pathlib import Path

PACKAGES = 100
SERVERS = {
    "github": ({"url": "https://api.githubcopilot.com/mcp/"}, ["get_me", "issue_read", "push_files"], "list_workflows"),
    "playwright": (
        {"command": "npx", "args": ["@playwright/mcp"]},
        ["browser_click", "browser_type"],
        "browser_install",
    ),
    "context7": ({"url": "https://mcp.context7.com/mcp"}, ["query-docs", "resolve-library-id"], "get-library-docs"),
    "tracker": ({"command": "npx", "args": ["acme-tracker-mcp"]}, ["open_ticket", "close_ticket"], "find_ticket"),
}
WORDS = [
    "the",
    "build",
    "must",
    "pass",
    "before",
    "review",
    "`make test`",
    "keep",
    "changes",
    "small",
    "and",
    "read",
    "logs",
]


def package(chance):
    keys = chance.sample(sorted(SERVERS), 2)

    def tool():
        key = chance.choice(keys)
        _, current, stale = SERVERS[key]
        return f"mcp__{key}__{stale if chance.random() < 0.05 else chance.choice(current)}"

    def prose():
        lines = [f"- {' '.join(chance.choices(WORDS, k=12))}." for _ in range(chance.randint(20, 160))]
        return "\n".join(
            ["# Notes", *(f"{line} Use `{tool()}`." if chance.random() < 0.03 else line for line in lines), ""]
        )

    def agent(number):
        return f"---\nname: helper-{number}\ndescription: Helps\ntools: Read, {tool()}, {tool()}\n---\n{prose()}"

    return {
        ".mcp.json": json.dumps({"mcpServers": {key: SERVERS[key][0] for key in keys}}, indent=2),
        ".claude/settings.json": json.dumps({"permissions": {"allow": ["Bash(ls:*)", *(tool() for _ in range(8))]}}),
        "CLAUDE.md": prose(),
        **{f".claude/agents/helper-{number}.md": agent(number) for number in range(5)},
        **{f".claude/skills/skill-{number}/SKILL.md": agent(number) for number in range(6)},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--source-files", type=int, default=5000)
    args = parser.parse_args()
    chance = random.Random(0)
    for number in range(PACKAGES * args.copies):
        for name, text in package(chance).items():
            path = args.folder / f"packages/p{number}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    library = [it for it in sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py")) if "site-packages" not in it.parts]
    for number, source in enumerate(itertools.islice(itertools.cycle(library), args.source_files)):
        folder = args.folder / f"src/m{number // 100}"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / f"{number}.py")
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "workload"]):
        subprocess.run(["git", "-c", "gc.auto=0", "-c", "core.safecrlf=false", *command], cwd=args.folder, check=True)


if __name__ == "__main__":
    main()
