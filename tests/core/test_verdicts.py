import pytest

from tests.core.helpers import findings, said
from tests.support import GITHUB, github_at, mcp_json, rules

UPSTREAM = "https://api.upstream.codes/mcp"
BINARY = {"command": "github-mcp-server"}


def with_rules(entry, **lists):
    qualified = {role: [f"mcp__s__{name}" for name in names] for role, names in lists.items()}
    return {".mcp.json": mcp_json(s=entry), ".claude/settings.json": rules(**qualified)}


def test_a_message_says_what_changed_when_and_what_it_means_here():
    (finding,) = findings(with_rules(GITHUB, deny=["get_issue"]))
    assert all(part in finding.message for part in ("`issue_read`", "0.20.0", "no longer blocks"))
    assert finding.evidence.startswith("https://github.com/github/")
    assert "would also block" in finding.no_fix


def test_a_name_that_a_later_release_changes_is_a_hint():
    assert said(with_rules(github_at("v0.17.1"), allow=["get_issue"]), hints=True) == ["get_issue upcoming hint"]


def test_only_the_same_list_and_server_make_an_old_name_harmless():
    assert said(with_rules(GITHUB, allow=["get_issue", "issue_read"]), hints=True) == ["get_issue merged hint"]
    assert said(with_rules(GITHUB, deny=["get_issue"], allow=["issue_read"])) == ["get_issue merged error"]


@pytest.mark.parametrize(
    "entry",
    [
        BINARY | {"args": ["stdio", "--tools=issue_read,get_issue"]},
        {"command": "sh", "args": ["-c", "github-mcp-server stdio --tools issue_read,get_issue"]},
        {
            "command": "docker",
            "args": ["run", "-e", "GITHUB_TOOLS=issue_read,get_issue", "ghcr.io/github/github-mcp-server"],
        },
        GITHUB | {"headers": {"x-mcp-tools": "issue_read, get_issue"}},
        {"command": "npx", "args": ["mcp-remote", GITHUB["url"], "--header", "X-MCP-Tools: issue_read,get_issue"]},
    ],
)
def test_a_name_that_stops_the_server_is_an_error_even_beside_its_successor(entry):
    (finding,) = findings({".mcp.json": mcp_json(s=entry)})
    assert (finding.name, finding.severity) == ("get_issue", "error")
    assert "will not start" in finding.message


def test_another_servers_flag_of_the_same_name_is_not_read():
    assert said({".mcp.json": mcp_json(s={"command": "npx", "args": ["acme", "--tools", "get_issue"]})}) == []


def test_a_list_in_a_urls_query_is_read():
    entry = {"url": "https://mcp.exa.ai/mcp?exaApiKey=k&tools=web_search_exa,github_search_exa"}
    assert said({".mcp.json": mcp_json(s=entry)}) == ["github_search_exa removed error"]


@pytest.mark.parametrize(
    ("entry", "name", "is_off"),
    [
        ({"url": UPSTREAM}, "list_releases", True),
        ({"url": UPSTREAM}, "get_issue", False),
        ({"url": f"{UPSTREAM}/x/all"}, "list_releases", False),
        ({"url": f"{UPSTREAM}/x/repos,releases/readonly"}, "get_issue", True),
        ({"url": UPSTREAM, "headers": {"X-MCP-Toolsets": "releases"}}, "list_releases", False),
        ({"url": UPSTREAM, "headers": {"X-MCP-Toolsets": "${SETS}"}}, "list_releases", False),
        ({"url": f"{UPSTREAM}/readonly"}, "operation_status", False),
        ({"command": "upstream", "args": ["mcp"]}, "list_releases", False),
        (GITHUB, "actions_list", False),
        (BINARY | {"args": ["--toolsets", "repos,issues"]}, "actions_list", True),
        (BINARY | {"args": ["--toolsets", "default"]}, "issue_read", False),
        (BINARY | {"args": ["--toolsets", "repos", "--tools", "actions_list"]}, "actions_list", False),
        (BINARY | {"args": ["--read-only"]}, "issue_write", True),
        (BINARY | {"env": {"GITHUB_READ_ONLY": "0"}}, "issue_write", False),
        (github_at("latest") | {"env": {"GITHUB_TOOLSETS": "repos"}}, "actions_list", False),
    ],
)
def test_a_granted_tool_that_the_entry_leaves_out(entry, name, is_off):
    assert said(with_rules(entry, allow=[name])) == ([f"{name} not-enabled warning"] if is_off else [])
    assert said(with_rules(entry, deny=[name])) == []


@pytest.mark.parametrize(
    ("package", "arguments", "expected"),
    [
        ("mcp-atlassian", {"issue_key": "A-1", "comment": "x"}, ["argument-removed", "argument-required"]),
        ("mcp-atlassian", {"issue_key": "A-1", "body": "x"}, []),
        ("mcp-atlassian==0.19.0", {"issue_key": "A-1", "comment": "x"}, []),
    ],
)
def test_a_recorded_argument_change_needs_no_known_shape(package, arguments, expected):
    client = f'Client(StdioTransport("uvx", ["{package}"]))'
    code = f"from fastmcp import Client\nfrom fastmcp.client import StdioTransport\n{client}"
    assert [it.code for it in findings({"a.py": f"{code}.call_tool('jira_add_comment', {arguments})"})] == expected


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("tavily-search", {"query": "a"}, "tavily-search renamed error tavily_search"),
        ("tavily-search", {"query": "a", "days": 3}, "tavily-search renamed error"),
        ("tavily_search", {"query": "a", "topic": "news"}, "tavily_search argument-value error"),
    ],
)
def test_arguments_are_followed_across_a_rename(name, arguments, expected):
    code = f'from fastmcp import Client\nClient("https://mcp.tavily.com/mcp").call_tool("{name}", {arguments})'
    assert said({"a.py": code}) == [expected]


def test_a_successor_that_a_feature_flag_hides_is_no_fix():
    entry = GITHUB | {"headers": {"X-MCP-Features": "issues_granular"}, "tools": ["update_issue", "get_issue"]}
    assert said({".mcp.json": mcp_json(s=entry)}) == ["update_issue merged error", "get_issue merged error issue_read"]


def test_a_mistyped_toolset_names_the_nearest_and_is_never_fixed():
    (finding,) = findings(
        {".mcp.json": mcp_json(s={"url": UPSTREAM, "headers": {"X-MCP-Toolsets": "repos, releasse"}})}
    )
    assert (finding.name, finding.code, finding.fixable) == ("releasse", "unknown-toolset", False)
    assert "`releases`" in finding.message
    assert said({".mcp.json": mcp_json(s=GITHUB | {"headers": {"X-MCP-Toolsets": "releasse"}})}) == []


@pytest.mark.parametrize(
    ("path", "data", "cause", "line"),
    [
        (".mcp.json", '{"mcpServers": {\n  "a" 1}}', "not valid JSON", 2),
        (".mcp.json", "[" * 201 + "]" * 201, "200 levels", 1),
        (".mcp.json", "[" * 100_000, "200 levels", 1),
        (".mcp.json", "9" * 5000, "number", 1),
        (".codex/config.toml", "a = 1\nb = = secret", "not valid TOML", 2),
        (".codex/config.toml", "a = " + "[" * 5000, "200 levels", 1),
        (".serena/project.yml", "a: " + "[" * 5000, "200 levels", 1),
        (".serena/project.yml", "a:\n\tb: 1", "tabs", 2),
        ("CLAUDE.md", "Use it.".encode("utf-16"), "UTF-16", 1),
        (".claude/settings.json", "{}".encode("utf-16-le"), "UTF-16", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_names_its_cause_and_the_rest_is_still_checked(path, data, cause, line):
    bad, other = findings({path: data, "zz/AGENTS.md": "mcp__playwright__browser_install"})
    assert (bad.code, bad.severity, bad.line, other.code) == ("unreadable", "warning", line, "removed")
    assert cause in bad.message
    assert "secret" not in bad.message
