"""The editor and `upseam check` give the same findings."""

import random

import pytest

from tests.lsp.editor import RICH
from tests.support import CONTEXT7, GITHUB, PLAYWRIGHT, github_at, mcp_json, rules

SEVERITIES = {1: "error", 2: "warning", 4: "hint"}
IN_CHARACTERS = RICH | {"general": {"positionEncodings": ["utf-32"]}}
CALLS = """\
from mcp import ClientSession

async def work(session: ClientSession):
    await session.call_tool("search_code", {"q": "é"})
    await session.call_tool("list_issues", {"owner": "o", "repo": "r", "state": "open"})
    await session.call_tool("add_issue_comment", {"owner": "o", "repo": "r", "issue_number": 1, "comment_id": 1.5})
"""


def in_editor(editor):
    editor.settle()
    return sorted(
        (uri, span["start"]["line"] + 1, span["start"]["character"] + 1, span["end"]["character"] + 1, *verdict)
        for uri, diagnostics in editor.shown.items()
        for span, *verdict in ((d["range"], d["code"], SEVERITIES[d["severity"]], d["message"]) for d in diagnostics)
    )


def on_command_line(repo):
    fields = ("line", "column", "end_column", "code", "severity", "message")
    return sorted(((repo.root / each["path"]).as_uri(), *map(each.get, fields)) for each in repo.findings())


def test_they_agree_on_every_kind_of_finding_whether_files_are_open_or_not(repo, start):
    files = {
        ".mcp.json": mcp_json(github=GITHUB, playwright=PLAYWRIGHT),
        "CLAUDE.md": "🙂 `browser_run_code`\r\n\r\n`get_issue`\r\n\r\n`browser_install`\r\n",
        "work.py": CALLS,
        "old/.mcp.json": mcp_json(github=github_at("v0.16.0")),
        "old/AGENTS.md": "mcp__github__issue_read\n\nmcp__github__list_workflows\n",
        "up/.mcp.json": mcp_json(
            up={"url": "https://api.upstream.codes/mcp"}, typo={"url": "https://api.upstream.codes/mcp/x/isues"}
        ),
        "up/.claude/settings.json": rules(allow=["mcp__up__list_workflows"]),
        "broken/.mcp.json": '{"mcpServers": {\n  "a" 1}}',
    }
    expected = on_command_line(repo.write(files))
    assert {finding[4] for finding in expected} == {
        *("renamed", "merged", "removed", "too-new", "upcoming", "unreadable", "unknown-toolset", "not-enabled"),
        *("argument-removed", "argument-required", "argument-type", "argument-value"),
    }
    editor = start(capabilities=IN_CHARACTERS)
    assert in_editor(editor) == expected
    for name in files:
        editor.open(name)
    assert in_editor(editor) == expected


NAMES = {
    "github": ["get_issue", "issue_read", "get_me", "list_workflows", "actions_list", "run_workflow"],
    "playwright": ["browser_install", "browser_run_code", "browser_click"],
    "context7": ["get-library-docs", "query-docs"],
}
ENTRIES = {
    "github": [GITHUB, github_at("v0.16.0"), {"command": "./wrapper.sh"}, {"command": "npx", "args": ["other"]}],
    "playwright": [PLAYWRIGHT],
    "context7": [CONTEXT7],
}
SETTINGS = [
    "",
    'ignore.tools = ["get_issue"]',
    'ignore.paths = ["app"]',
    'servers.github = "none"',
    'include = ["*.txt"]',
]


def some_file(rng):
    def names(*forms):
        keys = rng.choices(list(NAMES), k=rng.randint(0, 4))
        return [rng.choice(forms).format(key=key, name=rng.choice(NAMES[key])) for key in keys]

    prose = rng.choice(["\n\n", "\r\n\r\n"]).join(names("Use `{name}`.", "🙂 mcp__{key}__{name}", "Then **{name}**."))
    code = names('session.call_tool("{name}", {{}})', '@server.tool("{name}")\ndef tool(): ...')
    files = {
        "CLAUDE.md": prose,
        "AGENTS.md": prose,
        "notes.txt": prose,
        ".mcp.json": mcp_json(**{key: rng.choice(ENTRIES[key]) for key in ENTRIES if rng.random() < 0.7}),
        ".claude/settings.json": rules(allow=names("mcp__{key}__{name}"), deny=names("mcp__{key}__{name}")),
        ".claude/agents/a.md": f"---\nname: a\ntools: {', '.join(names('mcp__{key}__{name}'))}\n---\n",
        "main.py": "\n".join(["from mcp import ClientSession", *code]),
        ".upseam.toml": rng.choice(SETTINGS),
        ".gitignore": rng.choice(["", "app/\n", "main.py\n"]),
    }
    name = rng.choice(list(files))
    return rng.choice(["", "app/"]) + name, files[name]


@pytest.mark.parametrize("seed", range(6))
def test_they_agree_after_any_run_of_edits(repo, start, seed):
    rng = random.Random(seed)
    repo.write(dict(some_file(rng) for _ in range(15)))
    editor = start(capabilities=IN_CHARACTERS)
    compared = []
    for _ in range(5):
        edited = set()
        for name, text in (some_file(rng) for _ in range(6)):
            step = rng.choice(["type", "type", "write", "delete", "discard"])
            if editor.uri(name) in editor.texts:
                editor.close(name)
            if step in ("type", "discard"):
                editor.open(name, text[: len(text) // 2])
                editor.change(name, text)
                edited.add(name)
            if step == "discard":
                editor.close(name)
            elif step != "type":
                repo.write({name: text}) if step == "write" else (repo.root / name).unlink(missing_ok=True)
                editor.report_changes(name)
            if rng.random() < 0.5:
                editor.settle()
        editor.save_all()
        editor.report_changes(*sorted(edited))
        compared += (expected := on_command_line(repo))
        assert in_editor(editor) == expected
    assert compared


def test_they_agree_after_a_source_file_gains_a_function_that_the_instructions_mention(repo, start):
    repo.write({".mcp.json": mcp_json(github=GITHUB), "CLAUDE.md": "See `list_workflows`.\n", "app.py": "\n"})
    editor = start(capabilities=IN_CHARACTERS)
    assert in_editor(editor) == on_command_line(repo) != []
    editor.change("app.py", "def list_workflows(): ...\n")
    editor.save_all()
    assert in_editor(editor) == on_command_line(repo) == []
