"""Findings against a real server and a real client, both on the official SDK."""

import json
import sys

SERVER = """
from mcp.server.mcpserver import MCPServer

server = MCPServer("tracker")

@server.tool()
def {find}(number: int) -> str:
    return "found"

@server.tool()
def close_ticket({number}: int) -> str:
    return "closed"

@server.tool()
def count_tickets() -> int:
    return 1

server.run()
"""

CLIENT = """
import asyncio, json, sys
from mcp import Client, StdioServerParameters

TRACKER = StdioServerParameters(command=sys.executable, args=["-m", "tracker"], cwd=sys.argv[1])

async def main():
    async with Client(TRACKER) as tracker:
        found = await tracker.call_tool("find_ticket", {"number": 7})
        closed = await tracker.call_tool("close_ticket", {"number": 7})
        listed = (await tracker.list_tools()).model_dump(mode="json", by_alias=True, exclude_none=True)
    print(json.dumps({"find": not found.is_error, "close": not closed.is_error, "list": listed}))

asyncio.run(main())
"""

SETTINGS = """
[providers.tracker]
file = "tracker-tools.json"
pypi = ["tracker"]
"""


def test_a_fix_mends_the_renamed_call_and_leaves_the_changed_argument(repo, tmp_path):
    def run_client():
        """Whether each call works. Also checks in the list that the server gave."""
        done = repo.run(sys.executable, "client.py", tmp_path)
        assert done.returncode == 0, done.stderr
        outcome = json.loads(done.stdout)
        repo.write({"tracker-tools.json": json.dumps(outcome.pop("list"))})
        return outcome

    def findings():
        return [(it["name"], it["code"], it["severity"], it["fixable"]) for it in repo.findings()]

    server = tmp_path / "tracker.py"
    server.write_text(SERVER.format(find="find_ticket", number="number"))
    repo.write({"client.py": CLIENT, ".upseam.toml": SETTINGS})
    assert run_client() == {"find": True, "close": True}
    assert repo.upseam("refresh", "tracker").returncode == 0
    assert findings() == []

    server.write_text(SERVER.format(find="get_ticket", number="ticket_id"))
    repo.write({".upseam.toml": SETTINGS + 'renames = { find_ticket = "get_ticket" }\n'})
    assert run_client() == {"find": False, "close": False}
    changed_argument = [("close_ticket", f"argument-{what}", "error", False) for what in ("removed", "required")]
    assert findings() == [("find_ticket", "renamed", "error", True), *changed_argument]

    repo.upseam("fix")
    assert repo.read("client.py") == CLIENT.replace("find_ticket", "get_ticket")
    assert run_client() == {"find": True, "close": False}
    assert findings() == changed_argument
