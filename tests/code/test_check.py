"""Each SDK's sample through the real command."""

import json

import pytest

from tests.code.samples import FILES, SAMPLES
from tests.code.support import HUB
from tests.support import GITHUB, PLAYWRIGHT, mcp_json

PROXY = {
    ".mcp.json": mcp_json(mcpproxy={"url": "http://localhost:8080/mcp"}),
    "mcp_config.json": json.dumps({"listen": "127.0.0.1:8080", "mcpServers": [{"name": "forge", "url": HUB}]}),
}


def names_in(repo):
    return [finding["name"] for finding in repo.findings() if finding["severity"] != "hint"]


@pytest.mark.parametrize("title", SAMPLES)
def test_every_sdk(repo, title):
    repo.write({path: FILES[path][0] for path in SAMPLES[title]} | (PROXY if title == "mcpproxy" else {}))
    findings = repo.findings()
    for path in SAMPLES[title]:
        text, expected = FILES[path]
        here = [finding for finding in findings if finding["path"] == path]
        assert [f"{finding['name']} {finding['role']}" for finding in here] == expected
        for finding in here:
            line = text.splitlines()[finding["line"] - 1]
            assert (line[finding["column"] - 1 :][: len(finding["name"])], finding["severity"]) == (
                finding["name"],
                "error",
            )


def test_another_servers_calls_are_quiet_even_where_github_is_in_use(repo):
    elsewhere = {
        path: text.replace(HUB, "https://tracker.example/mcp") for path, (text, _) in FILES.items() if HUB in text
    }
    repo.write(elsewhere | {".mcp.json": mcp_json(github=GITHUB)})
    assert names_in(repo) == []


@pytest.mark.parametrize(
    ("path", "definition"),
    [
        ("server.py", "from app import mcp\n@mcp.tool\ndef list_workflows(): ...\n"),
        ("Tools.cs", "class Tools { [McpServerTool] static void ListWorkflows() {} }\n"),
    ],
)
def test_a_tool_that_the_repository_defines_is_not_the_vendors(repo, path, definition):
    repo.write(
        {".mcp.json": mcp_json(github=GITHUB), "use.py": "def f(session): session.call_tool('list_workflows')\n"}
    )
    assert names_in(repo) == ["list_workflows"]
    assert names_in(repo.write({path: definition})) == []


def test_the_servers_own_options_in_code(repo):
    code = f"""from fastmcp import Client
from fastmcp.client.transports import StdioTransport, StreamableHttpTransport
a = Client(StreamableHttpTransport("{HUB}", headers={{"X-MCP-Tools": "get_me,get_pull_request"}}))
ARGS = ["stdio", "--tools", "get_issue_comments"]
b, c = Client(StdioTransport("github-mcp-server", ARGS)), Client(StdioTransport("github-mcp-server", ARGS))
Client({{"mcpServers": {{"hub": {{"command": "github-mcp-server", "env": {{"GITHUB_TOOLS": "update_issue"}}}}}}}})
a.call_tool("get_me")
"""
    assert names_in(repo.write({"a.py": code})) == ["get_pull_request", "get_issue_comments", "update_issue"]


def test_fix_rewrites_a_constant_and_a_notebook(repo):
    cell = {"cell_type": "code", "source": ["# é\n", 'await session.call_tool("browser_run_code", {"code": "1"})']}
    files = {
        "drive.py": "RUN = 'browser_run_code'\r\nsession.call_tool(RUN)\r\nsession.call_tool(RUN)\r\n",
        "drive.ipynb": json.dumps({"cells": [cell]}, indent=1),
    }
    repo.write(files | {".mcp.json": mcp_json(playwright=PLAYWRIGHT)}).upseam("fix")
    for path, text in files.items():
        assert repo.read(path) == text.replace("browser_run_code", "browser_run_code_unsafe")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "RUN = 'browser_run_code'\nsession.call_tool(RUN)\nhandlers[RUN] = print\n"),
        (
            "a.ts",
            """import { createMCPClient } from "@ai-sdk/mcp";
const client = await createMCPClient({ transport: { url: "https://mcp.context7.com/mcp" } });
const { "get-library-docs": docs } = await client.tools();
const tools = await client.tools();
const DOCS = "get-library-docs";
log(DOCS, tools[DOCS]);
""",
        ),
    ],
)
def test_fix_leaves_a_constant_that_has_another_job(repo, path, code):
    repo.write({path: code, ".mcp.json": mcp_json(playwright=PLAYWRIGHT)})
    assert not repo.findings()[-1]["fixable"]
    repo.upseam("fix")
    assert repo.read(path) == code


def test_fix_never_makes_two_keys_the_same(repo):
    code = f"""create(mcp_servers=[{{"type": "url", "name": "hub", "url": "{HUB}"}}], tools=[{{
    "type": "mcp_toolset", "mcp_server_name": "hub",
    "configs": {{"list_workflows": {{}}, "list_workflow_runs": {{}}}}}}])
"""
    assert len(repo.write({"a.py": code}).findings()) == 2
    repo.upseam("fix")
    assert repo.read("a.py").count("actions_list") < 2
