"""One small file for each place where a client keeps a name: its path, its text, and the role of OLD in it."""

import json

OLD, NEW = "browser_run_code", "browser_run_code_unsafe"
LAUNCH = {"command": "npx", "args": ["@playwright/mcp"]}
CLAUDE = f"mcp__playwright__{OLD}"


def pretty(value):
    return json.dumps(value, indent=2) + "\n"


def entry(container="mcpServers", **lists):
    return pretty({container: {"web": LAUNCH | lists}})


def hook(event, **fields):
    return pretty({"hooks": {event: [fields]}})


def agent(header, body="Test the page.\n"):
    return f"---\nname: tester\ndescription: Tests pages\n{header}\n---\n{body}"


def step(text):
    lines = "".join(f"        {line}\n" for line in text.splitlines())
    return f"on: push\njobs:\n  go:\n    steps:\n      - name: agent\n{lines}"


CODEX = '[mcp_servers.web]\ncommand = "npx"\nargs = ["@playwright/mcp"]\n'
CLAUDE_ACTION = "uses: anthropics/claude-code-action@v1\nwith:\n"

SAMPLES = [
    (".mcp.json", entry(alwaysAllow=[OLD]), "grants"),
    ("kit/.mcp.json", pretty({"web": LAUNCH | {"disabledTools": [OLD]}}), "blocks"),
    (".claude/settings.json", pretty({"permissions": {"allow": [CLAUDE]}}), "grants"),
    (".claude/settings.local.json", pretty({"permissions": {"ask": [CLAUDE]}}), "blocks"),
    (".claude/settings.json", hook("PreToolUse", matcher=f"Edit|{CLAUDE}"), "blocks"),
    (".claude/settings.json", hook("PostToolUse", matcher=CLAUDE), "selects"),
    ("kit/hooks/hooks.json", hook("PreToolUse", hooks=[{"type": "command", "if": CLAUDE}]), "blocks"),
    (
        ".claude/settings.json",
        hook("Stop", hooks=[{"type": "mcp_tool", "server": "plugin:playwright:playwright", "tool": OLD}]),
        "calls",
    ),
    (".claude/agents/a.md", agent(f"tools: Read, {CLAUDE}"), "selects"),
    (".claude/agents/a.md", agent(f"disallowedTools: [Bash, '{CLAUDE}']"), "blocks"),
    (".claude/agents/a.md", agent(f"hooks:\n  PreToolUse:\n    - matcher: {CLAUDE}"), "blocks"),
    (".claude/skills/s/SKILL.md", agent(f"allowed-tools: Bash(git log:*) {CLAUDE}"), "grants"),
    (".claude/commands/c.md", agent(f"allowed-tools:\n- Read\n- {CLAUDE} # for scripts"), "grants"),
    ("CLAUDE.md", f"Run mcp__plugin_playwright_playwright__{OLD}.\n", "mentions"),
    ("claude_desktop_config.json", entry(autoApprove=[OLD]), "grants"),
    (".cursor/mcp.json", entry(autoApprove=[OLD]), "grants"),
    (".cursor/permissions.json", pretty({"mcpAllowlist": [f"playwright:{OLD}"]}), "grants"),
    (".cursor/cli.json", pretty({"permissions": {"deny": [f"Mcp(playwright:{OLD})"]}}), "blocks"),
    (".cursor/rules/ui.mdc", f"---\nglobs: *.tsx\n---\nUse mcp_playwright_{OLD}.\n", "mentions"),
    (".vscode/mcp.json", entry("servers", tools=[OLD]), "selects"),
    (".vscode/settings.json", pretty({"chat.tools.eligibleForAutoApproval": {f"playwright/{OLD}": False}}), "blocks"),
    (
        ".devcontainer/devcontainer.json",
        f'{{"customizations": {{"vscode": {{"mcp": {entry("servers", tools=[OLD])}}}}}}}',
        "selects",
    ),
    ("mine.toolsets.jsonc", pretty({"ui": {"tools": [f"playwright/{OLD}"]}}), "selects"),
    (".github/agents/ui.agent.md", agent(f"tools: ['edit', 'microsoft/playwright-mcp/{OLD}']"), "selects"),
    (
        ".github/agents/ui.md",
        agent(f"mcp-servers:\n  web:\n    command: npx\n    args: ['@playwright/mcp']\n    tools: [{OLD}]"),
        "selects",
    ),
    (".github/prompts/p.prompt.md", f"Use #tool:playwright/{OLD}\n", "mentions"),
    (".github/copilot-instructions.md", f"Use mcp_microsoft_pla_{OLD}\n", "mentions"),
    (".github/instructions/i.instructions.md", f"Use playwright-{OLD}\n", "mentions"),
    (
        ".github/workflows/ui.md",
        agent(f"mcp-servers:\n  web:\n    container: mcr.microsoft.com/playwright/mcp\n    allowed: [{OLD}]"),
        "selects",
    ),
    (".github/workflows/a.yml", step(f"{CLAUDE_ACTION}  claude_args: --disallowedTools Edit,{CLAUDE}"), "blocks"),
    (".github/workflows/a.yml", step(f'{CLAUDE_ACTION}  allowed_tools: "Edit,{CLAUDE}"'), "grants"),
    (".github/workflows/a.yml", step(f"{CLAUDE_ACTION}  prompt: |\n    Call {CLAUDE}."), "mentions"),
    (
        ".github/workflows/a.yml",
        step(f"""{CLAUDE_ACTION}  settings: '{{"permissions": {{"deny": ["{CLAUDE}"]}}}}'"""),
        "blocks",
    ),
    (".github/workflows/a.yml", step(f"run: copilot -p go \\\n  --allow-tool 'playwright({OLD})'"), "grants"),
    (".gemini/settings.json", entry(includeTools=[f"{OLD}(quick)"]), "selects"),
    (".gemini/settings.json", pretty({"tools": {"exclude": [f"mcp_playwright_{OLD}"]}}), "blocks"),
    ("ext/gemini-extension.json", entry(excludeTools=[OLD]), "blocks"),
    ("ext/policies/p.toml", f'[[rule]]\nmcpName = "playwright"\ntoolName = ["{OLD}"]\ndecision = "deny"\n', "blocks"),
    ("ext/policies/p.toml", f'[[rule]]\ntoolName = "mcp_playwright_{OLD}"\ndecision = "allow"\n', "grants"),
    (".gemini/commands/ui/go.toml", f'prompt = """\nCall mcp_playwright_{OLD}.\n"""\n', "mentions"),
    (".codex/config.toml", f'{CODEX}enabled_tools = ["{OLD}"]\n', "selects"),
    (".codex/config.toml", f'{CODEX}[mcp_servers.web.tools.{OLD}]\napproval_mode = "approve"\n', "grants"),
    (".codex/hooks.json", hook("PreToolUse", matcher=CLAUDE), "blocks"),
    (
        ".zed/settings.json",
        pretty({"agent": {"tool_permissions": {"tools": {f"mcp:playwright:{OLD}": {"default": "confirm"}}}}}),
        "blocks",
    ),
    (
        ".zed/settings.json",
        pretty({"agent": {"profiles": {"ui": {"context_servers": {"playwright": {"tools": {OLD: True}}}}}}}),
        "selects",
    ),
    ("opencode.json", pretty({"agent": {"ui": {"permission": {f"playwright_{OLD}": "ask"}}}}), "blocks"),
    (
        "opencode.jsonc",
        pretty(
            {
                "mcp": {"servers": {"my_web": {"command": ["npx", "@playwright/mcp"]}}},
                "permissions": [{"action": f"my_web_{OLD}", "effect": "allow"}],
            }
        ),
        "grants",
    ),
    (".opencode/agents/ui.md", agent(f"tools:\n  playwright_{OLD}: false"), "blocks"),
    (".opencode/commands/ui.md", f"Call playwright_{OLD}.\n", "mentions"),
    (".amazonq/cli-agents/ui.json", pretty({"tools": ["@builtin", f"@playwright/{OLD}"]}), "selects"),
    (".kiro/agents/ui.json", pretty({"toolAliases": {f"@playwright/{OLD}": "script"}}), "grants"),
    (
        ".kiro/settings/permissions.yaml",
        f"rules:\n  - capability: mcp\n    match: [playwright/{OLD}]\n    effect: deny\n",
        "blocks",
    ),
    (".roo/mcp.json", entry(disabledTools=[OLD]), "blocks"),
    (".roo/rules/ui.md", f"Call mcp--playwright--{OLD}.\n", "mentions"),
    ("cline_mcp_settings.json", entry(autoApprove=[OLD]), "grants"),
    (".devin/config.json", pretty({"permissions": {"deny": [CLAUDE]}}), "blocks"),
    (".continue/permissions.yaml", f"exclude:\n  - playwright_{OLD}\n", "blocks"),
    (
        ".config/goose/config.yaml",
        f"extensions:\n  web:\n    cmd: npx\n    args:\n    - '@playwright/mcp'\n    available_tools:\n    - {OLD}\n",
        "selects",
    ),
    (".config/goose/permission.yaml", f"user:\n  never_allow:\n  - playwright__{OLD}\n", "blocks"),
    (".amp/settings.json", entry("amp.mcpServers", includeTools=[OLD]), "selects"),
    (".amp/settings.json", pretty({"amp.permissions": [{"tool": CLAUDE, "action": "reject"}]}), "blocks"),
    ("mcp_config.json", pretty({"mcpServers": [{"name": "web", **LAUNCH, "enabled_tools": [OLD]}]}), "selects"),
    (
        "mcp_config.json",
        pretty(
            {"mcpServers": [{"name": "web", **LAUNCH}], "profiles": [{"tools": {"deny": [f"web:{OLD}", "web:b*"]}}]}
        ),
        "blocks",
    ),
    ("skills/ui/mcp.json", pretty({"web": LAUNCH | {"includeTools": [OLD]}}), "selects"),
    ("team/prompts/deep/ui.md", f"Call {CLAUDE}.\n", "mentions"),
    ("anywhere/tester.md", agent(f"tools: {CLAUDE}"), "selects"),
]
