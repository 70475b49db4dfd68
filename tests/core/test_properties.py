"""Seeded properties of the readers, the fixes and the incremental updates."""

import json
import tomllib

import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.helpers import catalog, findings, fixed, project, said, tree
from tests.core.samples import NEW, OLD, SAMPLES
from tests.support import GITHUB, PLAYWRIGHT, github_at, mcp_json, rules
from upseam_core.compare import added_errors
from upseam_core.document import READER_FAILED
from upseam_core.project import Project
from upseam_core.syntax.jsonc import parse_json
from upseam_core.syntax.located import Text
from upseam_core.syntax.toml import parse_toml
from upseam_core.syntax.yaml import parse_yaml
from upseam_core.trees import MemoryTree

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)

WORDS = st.sampled_from(
    ["a", "get_issue", "two words", "é🚀", "@x/y", "a: b", "#1", "https://x.example/a", "-x", "[", "a,b"]
)
DATA = st.recursive(
    WORDS | st.booleans(), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3)
)
TABLES = st.dictionaries(WORDS, DATA, min_size=1, max_size=4)
PIECES = [
    "`get_issue`",
    "mcp__playwright__browser_run_code",
    "**browser_install**",
    "`get_me`",
    "🚀 é",
    "\r\n",
    "\n",
    " ",
    "\n```\n",
    "`",
    "x",
    ".",
]
PROSE = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
SERVERS = {".mcp.json": mcp_json(github=GITHUB, playwright=PLAYWRIGHT)}


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return (
        [it for item in value for it in strings_in(item)]
        if isinstance(value, list)
        else [value] * isinstance(value, str)
    )


def assert_located(value, text):
    assert all(isinstance(it, Text) and text[it.start : it.end] == it for it in strings_in(value))


@seeded
@given(TABLES, st.sampled_from([True, False, None]), st.sampled_from([2, 4]))
def test_valid_yaml_reads_as_pyyaml_reads_it(data, flow, indent):
    text = yaml.safe_dump(data, default_flow_style=flow, indent=indent, allow_unicode=True, width=10_000)
    assert parse_yaml(text) == data
    assert_located(parse_yaml(text), text)


@seeded
@given(TABLES)
def test_json_and_toml_keep_their_values_and_gain_positions(data):
    text = json.dumps(data, ensure_ascii=False)
    assert parse_json(text, located=True) == data
    assert_located(parse_json(text, located=True), text)
    text = tomlkit.dumps(data)
    assert parse_toml(text, located=True) == tomllib.loads(text)
    assert_located(parse_toml(text, located=True), text)


@seeded
@given(
    st.sampled_from([it for it in SAMPLES if ".json" in it[0]]),
    st.sampled_from([None, 1, "\t"]),
    st.booleans(),
    st.booleans(),
)
def test_reformatting_a_config_changes_no_finding(sample, indent, sort_keys, untidy):
    path, text, _ = sample
    other = json.dumps(json.loads(text), indent=indent, sort_keys=sort_keys)
    if untidy:
        other = f'// "{OLD}"\n' + other.replace("]", ",/* ] */]").replace("}", ",}")
    assert said({path: other}) == said({path: text})


@seeded
@given(PROSE)
def test_a_fix_changes_nothing_but_names_and_is_idempotent(text):
    def skeleton(it):
        return it.replace(NEW, OLD).replace("issue_read", "get_issue")

    once = fixed(SERVERS | {"CLAUDE.md": text})
    assert skeleton(once["CLAUDE.md"]) == text
    assert fixed(once) == once
    assert not any(finding.fixable for finding in findings(once))


@seeded
@given(st.sampled_from(SAMPLES), st.data())
def test_a_half_typed_file_never_crashes_and_every_span_holds_its_name(sample, data):
    path, text, _ = sample
    cut = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:cut]
        + data.draw(st.sampled_from(["", '"', "[", "\n", "🚀", ": ", "\\"]))
        + text[cut + data.draw(st.integers(0, 9)) :]
    )
    made = project({path: damaged}, editing=True)
    assert all(damaged[it.start : it.end] == it.name and READER_FAILED not in it.message for it in made.check())
    assert all(
        typed.start <= min(cut, len(damaged)) <= typed.end for typed, _ in made.offers(path, min(cut, len(damaged)))
    )


VERSIONS = {
    ".mcp.json": [
        None,
        mcp_json(github=GITHUB),
        mcp_json(github=github_at("v0.17.1")),
        mcp_json(x={"url": "https://x.example"}),
    ],
    ".upseam.toml": [None, 'servers.github = "github-mcp"', 'ignore.paths = ["AGENTS.md"]'],
    ".claude/settings.json": [
        None,
        rules(allow=["mcp__github__get_me"]),
        rules(deny=["mcp__github__get_issue_comments"]),
    ],
    ".claude/agents/a.md": [None, "---\ntools: mcp__github__get_issue\n---\n", "Nothing."],
    "AGENTS.md": [None, "mcp__github__get_me", "`list_workflows`", "mcp__jira__get_issue", "mcp__github__issue_read"],
    "CLAUDE.md": [None, "`get_issue`", "mcp__github__get_issue\nmcp__github__get_issue", "Nothing."],
}
STATES = st.fixed_dictionaries({path: st.sampled_from(texts) for path, texts in VERSIONS.items()})
EDITS = st.lists(
    st.sampled_from([(path, text) for path, texts in VERSIONS.items() for text in texts]), min_size=1, max_size=4
)


def present(state):
    return {path: text for path, text in state.items() if text is not None}


@seeded
@given(STATES, EDITS)
def test_updating_a_project_gives_what_a_fresh_one_gives(state, edits):
    disk = {path: text.encode() for path, text in present(state).items()}
    made = Project(MemoryTree(disk), catalog(), editing=True)
    for path, text in edits:
        others = [it for it in made.check() if it.path != path]
        if text is None:
            disk.pop(path, None)
        else:
            disk[path] = text.encode()
        affects_others = made.update(path, None)
        assert made.check() == project(disk).check()
        assert affects_others or others == [it for it in made.check() if it.path != path]


@seeded
@given(STATES, EDITS)
def test_the_gates_short_cut_agrees_with_counting_everything(state, edits):
    before, after = present(state), present(state | dict(edits))

    def errors(files):
        return [(it.provider, it.name, it.role) for it in findings(files) if it.severity == "error"]

    expected = errors(after)
    for old in errors(before):
        if old in expected:
            expected.remove(old)
    added = added_errors(Project(tree(after), catalog()), [project(before)], list(dict(edits)))
    assert sorted((it.provider, it.name, it.role) for it in added) == sorted(expected)
