"""A real server on whichever line of the official MCP SDK this interpreter has. Prints its port."""

import socket
import sys

import uvicorn

options = {"json_response": "json" in sys.argv, "stateless_http": "stateless" in sys.argv}
options["streamable_http_path"] = "/tools.example/mcp"
try:
    from mcp.server.mcpserver import MCPServer
except ImportError:
    from mcp.server.fastmcp import FastMCP

    server, options = FastMCP("notes", **options), {}
else:
    server = MCPServer("notes")


@server.tool()
def find_note(query: str, limit: int = 5) -> str:
    """Finds a note."""
    return query[:limit]


@server.prompt()
def summarise() -> str:
    return "Summarise the notes."


@server.resource("notes://index")
def index() -> str:
    return "All notes."


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(**options), log_level="critical")).run([listener])
