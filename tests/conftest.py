import os

import pytest

from tests.support import Repo


@pytest.fixture(autouse=True)
def sealed(tmp_path_factory, monkeypatch):
    """No test sees the developer's home folder, cache or git state, or reaches past loopback."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_", "UPSEAM_", "PRE_COMMIT"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("UPSEAM_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("UPSEAM_OFFLINE", "1")
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "test")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")
