import json
import os
import re
from pathlib import Path

from tests.editors.conftest import INSTRUCTIONS, program
from tests.support import CHECKOUT, SCRIPTS


def test_the_snippet_in_the_docs_gives_diagnostics_fixes_hover_and_completion(project, tmp_path):
    [snippet] = re.findall(r"```lua\n(.*?)```", (CHECKOUT / "docs/editors.md").read_text(), re.DOTALL)
    (tmp_path / "init.lua").write_text(snippet)
    project.write({".cursor/rules/browser.mdc": "Café 🙂: never call mcp_playwright_browser_install.\n"})
    script = Path(__file__).with_name("neovim.lua")
    env = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

    done = project.run(program("nvim"), "--clean", "--headless", "-l", script, tmp_path / "init.lua", env=env)

    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["before"] == ["browser_install", "browser_run_code"]
    assert seen["after"] == seen["mdc"] == ["browser_install"]
    assert project.read("CLAUDE.md") == INSTRUCTIONS.replace("browser_run_code", "browser_run_code_unsafe")

    assert seen["removed_menu"] == ["Ignore browser_install on this line", "Fix all stale tool names in this file"]
    assert seen["rule"] == ["run_workflow"]
    assert seen["rule_menu"] == ["Ignore run_workflow in this file (.upseam.toml)"]
    assert "run_workflow" in project.read(".upseam.toml")

    assert "removed in" in seen["hover"]
    assert "No fix" in seen["hover"]
    assert "Then mcp__playwright__browser_navigate" in seen["completions"]
