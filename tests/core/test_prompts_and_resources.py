import json

TOOLS = [{"name": "add_note"}, {"name": "find_note"}]
BEFORE = {"tools": TOOLS, "prompts": [{"name": "daily_note"}], "resources": [{"uri": "notes://inbox", "name": "inbox"}]}
TEXT = "Run /mcp__notes__daily_note, or /notes.daily_note, and read @notes:notes://inbox.\n"
TEXT += "mcp__notes__daily_note is no tool.\n"
CODE = """from mcp import ClientSession
async def go(session: ClientSession):
    await session.get_prompt("daily_note")
    await session.read_resource("notes://inbox")
"""


def test_a_dropped_prompt_or_resource_is_found_in_text_and_in_code(repo):
    repo.write(
        {
            ".upseam.toml": 'providers.notes.file = "list.json"',
            "list.json": json.dumps(BEFORE),
            "CLAUDE.md": TEXT,
            "a.py": CODE,
        }
    )
    repo.upseam("refresh", "notes")
    assert repo.findings() == []
    repo.write({"list.json": json.dumps({"tools": TOOLS, "prompts": [], "resources": []})})
    assert [(it["path"], it["line"], it["name"]) for it in repo.findings()] == [
        ("CLAUDE.md", 1, "daily_note"),
        ("CLAUDE.md", 1, "daily_note"),
        ("CLAUDE.md", 1, "notes://inbox"),
        ("a.py", 3, "daily_note"),
        ("a.py", 4, "notes://inbox"),
    ]
