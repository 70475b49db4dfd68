import pytest

from tests.lsp.editor import Editor


@pytest.fixture
def start(repo):
    """Starts editors, on `repo` unless told otherwise. Each server must exit cleanly, with no traceback on the way."""
    editors = []

    def start_editor(root=repo.root, **options):
        editors.append(Editor(root, **options))
        return editors[-1]

    yield start_editor
    for editor, (status, stderr) in [(editor, editor.stop()) for editor in editors]:
        assert status == 0
        assert not [message for message in editor.messages() if not message.startswith("Upseam: ")], stderr
        assert "Traceback" not in stderr, stderr
