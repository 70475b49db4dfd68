"""For each SDK, files that name tools which GitHub's server has dropped, and each name's role."""

from tests.code.support import HUB

SAMPLES = {
    "MCP Python SDK": {
        "v1.py": (
            """
from mcp import ClientSession
from mcp.client.streamable_http import streamablehttp_client

async def main():
    async with streamablehttp_client("HUB") as (read, write, _), ClientSession(read, write) as hub:
        await hub.call_tool("list_workflows", {"owner": "o"})
        await hub.call_tool(arguments={}, name="run_workflow")
""",
            "list_workflows calls, run_workflow calls",
        ),
        "v2.py": (
            """
import mcp

async def main():
    docker = mcp.StdioServerParameters(command="docker", args=["run", "-i", "ghcr.io/github/github-mcp-server"])
    async with mcp.Client(docker) as hub:
        await hub.call_tool("list_workflows")
""",
            "list_workflows calls",
        ),
    },
    "FastMCP": {
        "several.py": (
            """
from fastmcp import Client

CONFIG = {"mcpServers": {"hub": {"url": "HUB"}, "hub_two": {"url": "https://two.example/mcp"}}}

async def main():
    async with Client(CONFIG) as client:
        await client.call_tool_mcp("hub_list_workflows", {})
        await client.call_tool("run_workflow")
""",
            "list_workflows calls",
        ),
    },
    "MCP TypeScript SDK": {
        "hub.ts": (
            """
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export class Hub {
  private client?: Client;
  async open(): Promise<void> {
    this.client = new Client({ name: "get_issue", version: "1" });
    await this.client.connect(new StreamableHTTPClientTransport(new URL(process.env.ENDPOINT ?? "HUB")));
  }
  flows = () => this.client!.callTool({ name: `list_workflows` as const, arguments: {} });
}
""",
            "list_workflows calls",
        ),
        "hub.cjs": (
            """
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const stdio = require("@modelcontextprotocol/sdk/client/stdio.js");
const client = new Client({ name: "me" });
client.connect(new stdio.StdioClientTransport({ command: "github-mcp-server", args: ["stdio"] }));
const name = "list_workflows";
client.callTool({ name });
""",
            "list_workflows calls",
        ),
    },
    "MCP Go SDK": {
        "official.go": (
            """package main

import (
	"os/exec"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const flows = "list_workflows"

func main() {
	client := sdk.NewClient(&sdk.Implementation{Name: "get_issue"}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: exec.Command("github-mcp-server", "stdio")}, nil)
	params := &sdk.CallToolParams{Name: flows, Arguments: map[string]any{"owner": "o"}}
	session.CallTool(ctx, params)
}
""",
            "list_workflows calls",
        ),
    },
    "mcp-go": {
        "community.go": (
            """package main

import (
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

func main() {
	c, _ := client.NewStreamableHttpClient("HUB")
	var request mcp.CallToolRequest
	request.Params.Name = "list_workflows"
	c.CallTool(ctx, request)
	request.Params.Name = "run_workflow"
	c.CallTool(ctx, request)
	c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "get_workflow_run"}})
}
""",
            "list_workflows calls, run_workflow calls, get_workflow_run calls",
        ),
    },
    "MCP C# SDK": {
        "Hub.cs": (
            """using ModelContextProtocol.Client;

class Hub {
  private const string Flows = "list_workflows";
  private McpClient? _client;

  async Task Open() {
    var transport = new HttpClientTransport(new() { Name = "get_issue", Endpoint = new Uri("HUB") });
    _client = await McpClient.CreateAsync(transport).ConfigureAwait(false);
  }

  async Task Run() {
    await this._client!.CallToolAsync(Flows, cancellationToken: stop);
    await _client?.CallToolAsync(new CallToolRequestParams { Name = @"run_workflow" });
  }
}
""",
            "list_workflows calls, run_workflow calls",
        ),
    },
    "JSON-RPC": {
        "raw.py": (
            """
import httpx

payload = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list_workflows"}}
httpx.post("HUB", json=payload)
""",
            "list_workflows calls",
        ),
        "raw.mjs": (
            """
await fetch("HUB", {
  method: "POST",
  body: JSON.stringify({ jsonrpc: "2.0", method: "tools/call", params: { name: "list_workflows", arguments: {} } }),
});
""",
            "list_workflows calls",
        ),
    },
    "mcpproxy": {
        "script.js": ("const flows = call_tool('forge', 'list_workflows', { owner: 'o' });\n", "list_workflows calls"),
    },
    "OpenAI Responses": {
        "responses.py": (
            """
client.responses.create(
    tools=[{
        "type": "mcp", "server_label": "hub", "server_url": "HUB",
        "allowed_tools": {"tool_names": ["list_workflows"]},
        "require_approval": {"never": {"tool_names": ["get_workflow_run"]}, "always": {"tool_names": ["run_workflow"]}},
    }],
    tool_choice={"type": "mcp", "server_label": "hub", "name": "list_workflow_runs"},
)
""",
            "list_workflows selects, get_workflow_run grants, run_workflow blocks, list_workflow_runs calls",
        ),
    },
    "OpenAI Agents SDK": {
        "agents_sdk.py": (
            """
from agents.mcp import MCPServerStreamableHttp as Remote, create_static_tool_filter

async def main():
    async with Remote(
        params={"url": "HUB"},
        tool_filter=create_static_tool_filter(["list_workflows"], blocked_tool_names=["run_workflow"]),
        require_approval={"never": {"tool_names": ["get_workflow_run"]}},
    ) as server:
        await server.call_tool("list_workflow_runs", None)
""",
            "list_workflows selects, run_workflow blocks, get_workflow_run grants, list_workflow_runs calls",
        ),
        "agents_sdk.mts": (
            """
import { MCPServerStreamableHttp, createMCPToolStaticFilter, hostedMcpTool } from "@openai/agents";

new MCPServerStreamableHttp({
  url: "HUB",
  toolFilter: createMCPToolStaticFilter({ allowed: ["list_workflows"], blocked: ["run_workflow"] }),
});
hostedMcpTool({ serverLabel: "hub", serverUrl: "HUB",
  requireApproval: { never: { toolNames: ["get_workflow_run"] } } });
""",
            "list_workflows selects, run_workflow blocks, get_workflow_run grants",
        ),
    },
    "Anthropic MCP connector": {
        "connector.py": (
            """
client.beta.messages.create(
    mcp_servers=[{"type": "url", "url": "HUB", "name": "hub",
                  "tool_configuration": {"allowed_tools": ["list_workflows"]}}],
    tools=[{
        "type": "mcp_toolset", "mcp_server_name": "hub",
        "configs": {"get_workflow_run": {"enabled": True}, "run_workflow": {"enabled": False}},
    }],
)
""",
            "list_workflows selects, get_workflow_run selects, run_workflow blocks",
        ),
        "managed.ts": (
            """
client.beta.agents.create({
  mcp_servers: [{ type: "url", name: "hub", url: "HUB" }],
  tools: [{ type: "mcp_toolset", mcp_server_name: "hub", configs: [
    { name: "list_workflows", permission_policy: { type: "always_allow" } },
    { name: "run_workflow", enabled: false },
  ] }],
});
""",
            "list_workflows grants, run_workflow blocks",
        ),
    },
    "Claude Agent SDK": {
        "claude.py": (
            """
from claude_agent_sdk import AgentDefinition, ClaudeAgentOptions, HookMatcher

ClaudeAgentOptions(
    mcp_servers={"hub": {"type": "http", "url": "HUB"}},
    allowed_tools=["Read", "get_issue", "mcp__hub__list_workflows"],
    disallowed_tools=["mcp__hub__run_workflow"],
    agents={"ci": AgentDefinition(tools=["mcp__hub__get_workflow_run"])},
    hooks={
        "PreToolUse": [HookMatcher(matcher="mcp__hub__cancel_workflow_run")],
        "PostToolUse": [HookMatcher(matcher="mcp__hub__list_workflow_runs")],
    },
)
""",
            "list_workflows grants, run_workflow blocks, get_workflow_run selects, cancel_workflow_run blocks,"
            " list_workflow_runs selects",
        ),
        "claude.tsx": (
            """
import { query } from "@anthropic-ai/claude-agent-sdk";

const mcpServers = { hub: { type: "http", url: "HUB" } };
export const Ask = () => <button onClick={() => query({ options: {
  mcpServers, allowedTools: ["mcp__hub__list_workflows"], toolAliases: { Run: "mcp__hub__run_workflow" },
} })}>Don't ask</button>;
""",
            "list_workflows grants, run_workflow calls",
        ),
    },
    "Google ADK": {
        "adk.py": (
            """
from google.adk.tools.mcp_tool import McpToolset, StreamableHTTPConnectionParams

hub = StreamableHTTPConnectionParams(url="HUB")
McpToolset(connection_params=hub, tool_filter=["list_workflows"], tool_name_prefix="hub")
McpToolset(connection_params=hub, tool_filter=lambda tool, context=None: tool.name != "run_workflow")
""",
            "list_workflows selects, run_workflow blocks",
        ),
    },
    "LangChain (Python)": {
        "chain.py": (
            """
from langchain_mcp_adapters.client import MultiServerMCPClient

async def main():
    client = MultiServerMCPClient({"hub": {"url": "HUB", "transport": "http"}})
    tools = await client.get_tools()
    tools = [tool for tool in tools if tool.name in {"list_workflows"}]
    for tool in await client.get_tools(server_name="hub"):
        if tool.name == "run_workflow":
            continue
        if user.name == "get_issue" or "get_issue" in tool.name:
            keep(tool)
    by_name = {tool.name: tool for tool in await client.get_tools()}
    by_name["get_workflow_run"]
    async with client.session("hub") as session:
        await session.call_tool("list_workflow_runs")
""",
            "list_workflows selects, run_workflow blocks, get_workflow_run selects, list_workflow_runs calls",
        ),
    },
    "LangChain (JavaScript)": {
        "chain.js": (
            """
import { MCPAdapter } from "@langchain/mcp-adapters";

const adapter = new MCPAdapter({ servers: { hub: { url: "HUB" } } });
const tools = await adapter.listTools();
tools.find((tool) => tool.name === "hub_list_workflows" || tool.name === "get_issue");
tools.filter(tool => !["hub__run_workflow"].includes(tool.name));
""",
            "list_workflows selects, run_workflow blocks",
        ),
    },
    "Pydantic AI": {
        "pydantic.py": (
            """
from pydantic_ai import MCPServerTool
from pydantic_ai.mcp import MCPToolset

MCPServerTool(id="hub", url="HUB", allowed_tools=["list_workflows"])
hub = MCPToolset("HUB")
hub.prefixed("ci").approval_required(lambda context, tool, arguments: tool.name == "ci_run_workflow")
hub.filtered(lambda context, tool: tool.name in ("get_workflow_run",))
hub.renamed({"get_issue": "list_workflow_runs"})
hub.direct_call_tool("cancel_workflow_run", {})
""",
            "list_workflows selects, run_workflow blocks, get_workflow_run selects, list_workflow_runs calls,"
            " cancel_workflow_run calls",
        ),
    },
    "Vercel AI SDK": {
        "vercel.ts": (
            """
import { createMCPClient } from "@ai-sdk/mcp";

const client = await createMCPClient({ transport: { type: "http", url: "HUB" } });
const tools = await client.tools({ schemas: { list_workflows: { inputSchema } } });
use(tools.run_workflow, tools["get_workflow_run"], other.get_issue);
""",
            "list_workflows selects, run_workflow selects, get_workflow_run selects",
        ),
    },
    "Strands Agents": {
        "strands_agent.py": (
            """
from mcp.client.streamable_http import streamable_http_client
from strands.tools.mcp import MCPClient

hub = MCPClient(
    lambda: streamable_http_client("HUB"),
    tool_filters={"allowed": ["list_workflows"], "rejected": ["run_workflow"]},
    prefix="ci",
)
hub.call_tool_sync("get_issue", "get_workflow_run", {})
""",
            "list_workflows selects, run_workflow blocks, get_workflow_run calls",
        ),
    },
}

FILES = {
    path: (text.replace("HUB", HUB), roles.split(", "))
    for files in SAMPLES.values()
    for path, (text, roles) in files.items()
}
