"""Every SDK that is read. `rows.py` explains the fields; a new SDK is a row here and a sample in the tests."""

from upseam_core.catalog.model import Kind
from upseam_core.readers.code.rows import DESTINATION, RECEIVER, Connector, Names, Sdk, Site
from upseam_core.records import Role

PYTHON, SCRIPT, GO, CSHARP = (".py",), (".js", ".ts", ".tsx"), (".go",), (".cs",)


def _calls(words: str, name: str, arguments: str = "", kind: Kind = "tool") -> Site:
    return Site(words, (Names(name, "calls", kind, arguments=arguments),))


def _defines(words: str, name: str) -> Site:
    return Site(words, (Names(name, "defines"),), "function", server="")


def _registers(words: str, name: str, surely: bool = False) -> Site:
    """A method of a server object. `surely` is for words that other libraries use too."""
    return Site(words, (Names(name, "defines"),), traced=("server",) if surely else ("server", "nowhere"))


def _lists(words: str) -> Site:
    return Site(words, (Names(".", "selects", result="list"),), traced=("client",), imported=True)


def _configures(words: str, *names: Names) -> Site:
    return Site(words, tuple(place._replace(shown=False) for place in names), "function", server=".")


def _approvals(at: str) -> tuple[Names, ...]:
    return Names(f"{at}/never/tool_names/*", "grants"), Names(f"{at}/always/tool_names/*", "blocks")


def _claude(words: str, at: str, role: Role, hook: bool = False) -> Site:
    return Site(words, (Names(at, role, spelling="mcp__S__T", hook=hook),), "key", server="", imported=True)


def _request(method: str, name: Names) -> Site:
    return Site("method Method", (name,), "key", server=DESTINATION, when=("method", method))


_LISTED_TOOL = Site("inputSchema", (Names("name", "defines"),), "key", server="")

_PYTHON_SDK = Sdk(
    "MCP Python SDK",
    "`call_tool`, `get_prompt`, `read_resource`, and the tools a server defines",
    ("mcp", "mcp_types"),
    (
        Connector("streamablehttp_client streamable_http_client sse_client websocket_client", "0"),
        Connector("stdio_client Client", "server 0"),
        Connector("ClientSession", "read_stream 0"),
        Connector("StdioServerParameters"),
        Connector("enter_async_context enter_context", "0", method=True),
        Connector("__aenter__ __enter__", RECEIVER, method=True),
        Connector("InMemoryTransport create_connected_server_and_client_session", "server 0"),
        Connector("FastMCP MCPServer Server", serves=True),
    ),
    (
        _calls("call_tool", "name 0", "arguments 1"),
        _calls("get_prompt", "name 0", kind="prompt"),
        _calls("read_resource", "uri 0", kind="resource"),
        Site("call_tool", (Names("1", "calls", arguments="2"),), "helper", server="0", traced=("client",)),
        _registers("tool add_tool", "name 0 fn @"),
        _registers("prompt resource", "name uri 0 @", surely=True),
        Site("call_tool", (Names("@", "defines", handler=True),), traced=("server", "nowhere")),
        _defines("Tool Prompt", "name"),
        _LISTED_TOOL,
        Site("Server", (Names("on_call_tool", "defines", handler=True),), "function", server=""),
    ),
    PYTHON,
)

_FASTMCP = Sdk(
    "FastMCP",
    "the same calls, with `server_tool` for a client of several servers",
    ("fastmcp",),
    (
        Connector("Client", "transport 0", servers="transport/mcpServers 0/mcpServers", prefixed="several"),
        Connector("StreamableHttpTransport SSETransport", "0", headers="headers 1"),
        Connector("StdioTransport", words=("command 0", "args 1"), env="env 2"),
        Connector("NpxStdioTransport", words=("=npx", "package 0", "args 1"), env="env_vars"),
        Connector("UvxStdioTransport", words=("=uvx", "from_package tool_name 0", "tool_args 1"), env="env_vars"),
        Connector("PythonStdioTransport NodeStdioTransport FastMCPTransport", "script_path mcp 0"),
        Connector("FastMCP", serves=True),
    ),
    (
        _calls("call_tool_mcp", "name 0", "arguments 1"),
        _calls("get_prompt_mcp", "name 0", kind="prompt"),
        _calls("read_resource_mcp", "uri 0", kind="resource"),
    ),
    PYTHON,
)

_TYPESCRIPT_SDK = Sdk(
    "MCP TypeScript SDK",
    "`callTool`, `getPrompt`, `readResource`, and the tools a server defines",
    ("@modelcontextprotocol",),
    (
        Connector("Client", attach="connect"),
        Connector("StreamableHTTPClientTransport SSEClientTransport WebSocketClientTransport", "0"),
        Connector("StdioClientTransport", "0"),
        Connector("createLinkedPair", method=True, serves=True),
        Connector("McpServer Server", serves=True),
    ),
    (
        _calls("callTool", "0/name", "0/arguments"),
        _calls("callTool", "0"),  # the usual shape of a wrapper
        Site("callTool", (Names("1", "calls", arguments="2"),), "helper", server="0", traced=("client",)),
        _calls("getPrompt", "0/name", kind="prompt"),
        _calls("readResource", "0/uri", kind="resource"),
        _registers("tool registerTool registerPrompt", "0"),
        _registers("prompt", "0", surely=True),
        _registers("registerResource resource", "1", surely=True),
        Site("setRequestHandler", (Names("1", "defines", handler=True),), server=""),
        _LISTED_TOOL,
    ),
    SCRIPT,
)

_GO_SDK = Sdk(
    "MCP Go SDK",
    "`CallTool`, `GetPrompt`, `ReadResource`, and the tools a server defines",
    ("github.com/modelcontextprotocol/go-sdk", "os/exec"),
    (
        Connector("Connect", "1", method=True),
        Connector("ClientSession StreamableClientTransport SSEClientTransport"),
        Connector("CommandTransport", "command", words=()),
        Connector("Command", words=("0+",)),
        Connector("CommandContext", words=("1+",)),
        Connector("NewServer NewInMemoryTransports", serves=True),
    ),
    (
        _calls("CallTool", "1/name", "1/arguments"),
        _calls("GetPrompt", "1/name", kind="prompt"),
        _calls("ReadResource", "1/uri", kind="resource"),
        _defines("Tool Prompt", "name"),
    ),
    GO,
)

_MCP_GO = Sdk(
    "mcp-go",
    "requests given to `CallTool`, `GetPrompt` and `ReadResource`, and the tools a server defines",
    ("github.com/mark3labs/mcp-go",),
    (
        Connector("NewStreamableHttpClient NewSSEMCPClient NewStreamableHTTP NewSSE NewClient Client", "0"),
        Connector("NewInProcessClient NewInProcessTransport NewMCPServer", serves=True),
        Connector("NewStdioMCPClient NewStdio", words=("0", "2+"), env="1"),
    ),
    (
        _calls("CallTool", "1/params/name", "1/params/arguments"),
        _calls("GetPrompt", "1/params/name", kind="prompt"),
        _calls("ReadResource", "1/params/uri", kind="resource"),
        _defines("NewTool NewToolWithRawSchema NewPrompt NewResource", "0"),
        _defines("Tool", "name"),
    ),
    GO,
)

_CSHARP_SDK = Sdk(
    "MCP C# SDK",
    "`CallToolAsync`, `GetPromptAsync`, `ReadResourceAsync`, and `[McpServerTool]` methods",
    ("ModelContextProtocol",),
    (
        Connector("CreateAsync", "client_transport 0", method=True),
        Connector("ConfigureAwait GetAwaiter GetResult", RECEIVER, method=True),
        Connector("HttpClientTransport SseClientTransport StdioClientTransport", "transport_options options 0"),
        Connector("HttpClientTransportOptions SseClientTransportOptions StdioClientTransportOptions"),
        Connector("StreamClientTransport", serves=True),
    ),
    (
        _calls("CallToolAsync", "0/name", "0/arguments"),
        _calls("CallToolAsync", "tool_name 0", "arguments 1"),
        _calls("GetPromptAsync", "0/name name 0", kind="prompt"),
        _calls("ReadResourceAsync", "0/uri uri 0", kind="resource"),
        _defines("McpServerTool McpServerPrompt", "name @"),
    ),
    CSHARP,
)

_JSON_RPC = Sdk(
    "JSON-RPC",
    "`tools/call`, `prompts/get` and `resources/read` requests, as dictionaries or as JSON in a string",
    sites=(
        _request("tools/call", Names("params/name", "calls", arguments="params/arguments")),
        _request("prompts/get", Names("params/name", "calls", "prompt")),
        _request("resources/read", Names("params/uri", "calls", "resource")),
    ),
)

_BEHIND_PROXY = Names("name 0/name 0", "calls", spelling="S:T", arguments="args 0/args 1")

_MCPPROXY = Sdk(
    "mcpproxy",
    "`call_tool('server', 'tool')`, and `server:tool` given to `call_tool_read`, `_write` and `_destructive`",
    sites=(
        Site("call_tool", (Names("1", "calls", arguments="2"),), "helper", server="", label="0"),
        Site("call_tool callTool", (Names("1", "calls", arguments="2"),), server="", label="0"),
        Site("call_tool_read call_tool_write call_tool_destructive", (_BEHIND_PROXY,), "helper", server=""),
    ),
)

_OPENAI = Sdk(
    "OpenAI Responses",
    "`allowed_tools`, `require_approval` and `tool_choice` of a hosted MCP tool",
    sites=(
        Site(
            "server_label serverLabel",
            (Names("allowed_tools/* allowed_tools/tool_names/*", "selects"), *_approvals("require_approval")),
            "key",
            server=".",
            label="server_label",
            declares=".",
        ),
        Site("server_label", (Names("name", "calls"),), "key", server="", label="server_label", when=("type", "mcp")),
    ),
)

_AGENTS_SERVERS = "MCPServerStdio MCPServerSse MCPServerSSE MCPServerStreamableHttp"
_STATIC_FILTER = "tool_filter/create_static_tool_filter()"

_OPENAI_AGENTS = Sdk(
    "OpenAI Agents SDK",
    "tool filters and approval lists of MCP servers and hosted MCP tools, in Python and JavaScript",
    ("agents", "@openai/agents"),
    (Connector(_AGENTS_SERVERS, "params 0", words=("full_command command", "args")),),
    (
        _configures(
            _AGENTS_SERVERS,
            Names(f"tool_filter/allowed_tool_names/* {_STATIC_FILTER}/0/* tool_filter", "selects"),
            Names(f"tool_filter/blocked_tool_names/* {_STATIC_FILTER}/1/*", "blocks"),
            Names("0/tool_filter/0/allowed/* 0/tool_filter/allowed_tool_names/* 0/tool_filter", "selects"),
            Names("0/tool_filter/0/blocked/* 0/tool_filter/blocked_tool_names/*", "blocks"),
            *_approvals("require_approval"),
        ),
    ),
)

_TOOL_SETTINGS: tuple[tuple[str, str, Role], ...] = (
    ("enabled", "false", "blocks"),
    ("permission_policy/type", "always_allow", "grants"),
    ("permission_policy/type", "always_ask", "blocks"),
)

_ANTHROPIC = Sdk(
    "Anthropic MCP connector",
    "`configs` and `tools` of an `mcp_toolset`, Managed Agents' included, and `tool_configuration.allowed_tools`",
    sites=(
        Site(
            "url",
            (Names("tool_configuration/allowed_tools/*", "selects"),),
            "key",
            server=".",
            label="name",
            when=("type", "url"),
        ),
        Site("mcp_servers", (), "key", server="", declares="mcp_servers", when=("mcp_servers/*/type", "url")),
        Site(
            "mcp_server_name",
            (Names("configs", "selects", settings=("name", _TOOL_SETTINGS)), Names("tools/*/name tools/*", "selects")),
            "key",
            server="",
            label="mcp_server_name",
            when=("type", "mcp_toolset"),
        ),
    ),
)

_CLAUDE_AGENT = Sdk(
    "Claude Agent SDK",
    "allowed and disallowed tools, agents' tools, hook matchers, the permission prompt tool and tool aliases",
    ("claude_agent_sdk", "claude_code_sdk", "@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"),
    (Connector("create_sdk_mcp_server createSdkMcpServer", serves=True),),
    (
        Site("mcp_servers mcpServers", (), "key", server="", declares="mcp_servers", imported=True),
        _claude("allowed_tools allowedTools", "allowed_tools/*", "grants"),
        _claude("disallowed_tools disallowedTools", "disallowed_tools/*", "blocks"),
        _claude("tools", "tools/*", "selects"),
        _claude("permission_prompt_tool_name permissionPromptToolName", "permission_prompt_tool_name", "calls"),
        _claude("tool_aliases toolAliases", "tool_aliases/{values}", "calls"),
        # These come first: a hook that runs after the tool guards nothing.
        _claude("PostToolUse", "PostToolUse/*/matcher PostToolUse/*/0", "selects", hook=True),
        _claude("PostToolUseFailure", "PostToolUseFailure/*/matcher PostToolUseFailure/*/0", "selects", hook=True),
        _claude("PreToolUse", "PreToolUse/*/0", "blocks", hook=True),
        _claude("matcher", "matcher", "blocks", hook=True),
        _defines("tool", "name 0"),
    ),
)

_ADK = Sdk(
    "Google ADK",
    "`tool_filter` of an `McpToolset`",
    ("google.adk",),
    (
        Connector("McpToolset MCPToolset", "connection_params"),
        Connector("StdioConnectionParams", "server_params"),
        Connector("StreamableHTTPConnectionParams StreamableHTTPServerParams SseConnectionParams SseServerParams"),
        Connector("StdioServerParameters"),
    ),
    (_configures("McpToolset MCPToolset", Names("tool_filter/* tool_filter", "selects")),),
    PYTHON,
)

_LANGCHAIN = Sdk(
    "LangChain (Python)",
    "comparisons with a loaded tool's `name`, prompts and resources",
    ("langchain_mcp_adapters", "langchain.mcp"),
    (
        Connector("MultiServerMCPClient", servers="connections 0", prefix="tool_name_prefix"),
        Connector("MCPAdapter", "target 0", servers="target/mcpServers 0/mcpServers", prefixed="several"),
        Connector("load_mcp_tools", "session 0"),
        Connector("session get_tools", RECEIVER, method=True, pick="server_name 0"),
    ),
    (
        _lists("get_tools")._replace(server="."),
        _lists("list_tools"),
        _lists("load_mcp_tools")._replace(by="function", server="."),
        Site(
            "get_prompt",
            (Names("prompt_name 1", "calls", "prompt", shown=False),),
            label="server_name 0",
            imported=True,
        ),
        Site(
            "get_resources",
            (Names("uris/* uris", "calls", "resource", shown=False),),
            label="server_name 0",
            imported=True,
        ),
        Site("load_mcp_prompt", (Names("name 1", "calls", "prompt"),), "function", server="session 0"),
        Site("load_mcp_resources", (Names("uris/* uris", "calls", "resource"),), "function", server="session 0"),
    ),
    PYTHON,
)

_JS_SERVERS, _JS_PREFIX = "0/servers 0/mcpServers 0", "0/prefixToolNameWithServerName"

_LANGCHAIN_JS = Sdk(
    "LangChain (JavaScript)",
    "comparisons with a loaded tool's `name`, with or without the server's prefix",
    ("@langchain/mcp-adapters",),
    (
        Connector("MCPAdapter", servers=_JS_SERVERS, prefix=_JS_PREFIX, prefixed="always"),
        Connector("MultiServerMCPClient", servers=_JS_SERVERS, prefix=_JS_PREFIX),
    ),
    (_lists("getTools listTools"),),
    SCRIPT,
)

_PYDANTIC_AI = Sdk(
    "Pydantic AI",
    "`allowed_tools`, `direct_call_tool`, `filtered`, `approval_required` and `renamed`",
    ("pydantic_ai",),
    (
        Connector("MCPToolset MCP MCPServerTool", "client 0", prefix="tool_prefix"),
        Connector("MCPServerStreamableHTTP MCPServerSSE", "0", prefix="tool_prefix"),
        Connector("MCPServerStdio", words=("command 0", "args 1"), prefix="tool_prefix"),
        Connector("prefixed", RECEIVER, method=True, prefix="prefix 0"),
        Connector("filtered approval_required", RECEIVER, method=True),
    ),
    (
        _configures("MCP MCPServerTool", Names("allowed_tools/*", "selects")),
        Site("direct_call_tool", (Names("name 0", "calls", arguments="args 1", shown=False),)),
        Site("filtered", (Names("filter_func 0", "selects"),), traced=("client",), imported=True),
        Site("approval_required", (Names("approval_required_func 0", "blocks"),), traced=("client",), imported=True),
        Site("renamed", (Names("name_map/{values} 0/{values}", "calls"),), traced=("client",), imported=True),
    ),
    PYTHON,
)

_VERCEL = Sdk(
    "Vercel AI SDK",
    "the keys of `schemas`, tools picked from `tools()`, prompts and resources",
    ("@ai-sdk/mcp", "ai"),
    (
        Connector("createMCPClient experimental_createMCPClient", "0/transport"),
        Connector("Experimental_StdioMCPTransport StdioMCPTransport", "0"),
    ),
    (
        Site(
            "tools",
            (Names("0/schemas/{keys}", "selects"), Names(".", "selects", result="map")),
            traced=("client",),
            imported=True,
        ),
        _calls("experimental_getPrompt", "0/name", kind="prompt"),
    ),
    SCRIPT,
)

_STRANDS = Sdk(
    "Strands Agents",
    "`tool_filters`, `call_tool_sync`, `call_tool_async`, prompts and resources",
    ("strands",),
    (Connector("MCPClient", "transport_callable 0", prefix="prefix"),),
    (
        _configures(
            "MCPClient", Names("tool_filters/allowed/*", "selects"), Names("tool_filters/rejected/*", "blocks")
        ),
        Site("call_tool_sync call_tool_async", (Names("name 1", "calls", arguments="arguments 2", shown=False),)),
        Site("get_prompt_sync", (Names("prompt_id name 0", "calls", "prompt", shown=False),)),
        Site("read_resource_sync", (Names("uri 0", "calls", "resource", shown=False),)),
        _lists("list_tools_sync"),
    ),
    PYTHON,
)

# Where two rows match one call, the earlier wins.
SDKS = (
    *(_MCPPROXY, _LANGCHAIN, _LANGCHAIN_JS, _PYTHON_SDK, _FASTMCP, _TYPESCRIPT_SDK, _GO_SDK, _MCP_GO, _CSHARP_SDK),
    *(_JSON_RPC, _CLAUDE_AGENT, _OPENAI, _OPENAI_AGENTS, _ANTHROPIC, _ADK, _PYDANTIC_AI, _VERCEL, _STRANDS),
)
