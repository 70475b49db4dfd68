"""Files with one known finding each."""

from tests.support import CONTEXT7, GITHUB, PLAYWRIGHT, github_at, mcp_json, rules

SERVERS = {".mcp.json": mcp_json(github=GITHUB, playwright=PLAYWRIGHT, context7=CONTEXT7)}
CLEAN = "# Notes\n"
REMOVED = "Run `browser_install` first.\n"
RENAMED = "Look it up with `mcp__context7__get-library-docs`.\n"
REPAIRED = "Look it up with `mcp__context7__query-docs`.\n"
WARNING = {".claude/settings.json": rules(allow=["mcp__github__get_issue"])}  # with no config, the server is unsure
PINNED_DENY = {
    ".mcp.json": mcp_json(github=github_at("v0.17.1")),
    ".claude/settings.json": rules(deny=["mcp__github__run_workflow"]),
}
BUMPED = {".mcp.json": mcp_json(github=github_at("v1.10.1"))}


def stage(repo, files):
    repo.write(files).git("add", "--", *(f":(literal){name}" for name in files))
    return repo


def output(done):
    return done.stdout + done.stderr
