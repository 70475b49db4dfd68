import os
import shutil

import pytest

from tests.support import GITHUB, PLAYWRIGHT, mcp_json, rules

INSTRUCTIONS = """\
# Checking a change

Open the page with `browser_navigate`.
Run the smoke test with `browser_run_code`.

If no browser starts, call `browser_install` once.
"""


def need(found, what):
    """A missing tool skips a test on a developer's machine, and fails it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing: source .ci/editors")
    return found


def program(name):
    return need(shutil.which(name), name)


@pytest.fixture
def project(repo):
    """A renamed and a removed tool in the instructions, and a merged one in a deny rule."""
    return repo.write(
        {
            ".mcp.json": mcp_json(playwright=PLAYWRIGHT, github=GITHUB),
            ".claude/settings.json": rules(deny=["mcp__github__run_workflow"]),
            "CLAUDE.md": INSTRUCTIONS,
        }
    )
