"""`upseam fix`."""

import json

from tests.cli.samples import REMOVED, RENAMED, REPAIRED
from tests.support import rules

MERGED = "Start it with `mcp__github__run_workflow`.\n"


def test_fix_renames_and_keeps_every_other_byte(project):
    project.write({"CLAUDE.md": b"\xef\xbb\xbf\xff\r\n" + RENAMED.encode()})
    done = project.upseam("fix")
    assert done.returncode == 0
    assert "CLAUDE.md:2:33: get-library-docs -> query-docs" in done.stdout
    assert (project.root / "CLAUDE.md").read_bytes() == b"\xef\xbb\xbf\xff\r\n" + REPAIRED.encode()
    assert project.upseam("fix").stdout == "Nothing was fixed.\n"


def test_what_needs_a_person_is_listed_and_fails(project):
    done = project.write({"CLAUDE.md": RENAMED + REMOVED}).upseam("fix")
    assert done.returncode == 1
    assert "CLAUDE.md:2:6: browser_install" in done.stdout
    assert project.read("CLAUDE.md") == REPAIRED + REMOVED
    assert project.upseam("fix", "--exit-zero").returncode == 0


def test_diff_writes_nothing(project):
    done = project.write({"CLAUDE.md": RENAMED}).upseam("fix", "--diff")
    assert done.returncode == 1
    assert done.stdout.startswith(f"--- CLAUDE.md\n+++ CLAUDE.md\n@@ -1 +1 @@\n-{RENAMED}+{REPAIRED}")
    assert project.read("CLAUDE.md") == RENAMED


def test_only_the_named_paths_change(project):
    project.write({"CLAUDE.md": RENAMED, "AGENTS.md": RENAMED}).upseam("fix", "AGENTS.md")
    assert (project.read("CLAUDE.md"), project.read("AGENTS.md")) == (RENAMED, REPAIRED)


def test_a_group_waits_for_a_rule_in_a_file_that_was_not_named(project):
    project.write({"CLAUDE.md": MERGED, ".claude/settings.json": rules(deny=["mcp__github__run_workflow"])})
    done = project.upseam("fix", "CLAUDE.md")
    assert done.stdout.startswith("Waiting: `run_workflow` at .claude/settings.json:4") and "--partial" in done.stdout
    assert project.read("CLAUDE.md") == MERGED
    project.upseam("fix", "--partial")
    assert "mcp__github__actions_run_trigger" in project.read("CLAUDE.md")
    assert json.loads(project.read(".claude/settings.json"))["permissions"]["deny"] == ["mcp__github__run_workflow"]


def test_nothing_under_dot_github_is_written(project):
    done = project.write({".github/copilot-instructions.md": RENAMED}).upseam("fix", "--partial")
    assert done.returncode == 1
    assert done.stdout.startswith("Waiting: ") and "--partial" not in done.stdout
    assert project.read(".github/copilot-instructions.md") == RENAMED


def test_a_link_and_its_target_are_fixed_once(project):
    (project.root / "AGENTS.md").symlink_to("CLAUDE.md")
    done = project.write({"CLAUDE.md": RENAMED}).upseam("fix")
    assert (done.returncode, done.stderr) == (0, "")
    assert project.read("CLAUDE.md") == REPAIRED
    assert (project.root / "AGENTS.md").is_symlink()


def test_nothing_outside_the_repository_is_written(project, tmp_path):
    (tmp_path / "outside.md").write_text(RENAMED)
    (project.root / "AGENTS.md").symlink_to(tmp_path / "outside.md")
    project.write({"CLAUDE.md": RENAMED}).upseam("fix")
    assert (tmp_path / "outside.md").read_text() == RENAMED
    assert project.read("CLAUDE.md") == REPAIRED
