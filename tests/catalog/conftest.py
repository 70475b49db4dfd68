import threading
import time

import pytest

from tests.catalog.vendors import Vendors


@pytest.fixture
def vendors(sealed, monkeypatch):
    """Online, with every request sent to a loopback server."""
    server = Vendors()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("UPSEAM_MIRROR", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("UPSEAM_OFFLINE")
    monkeypatch.setenv("CI", "1")  # no check starts a refresh unless its test asks for one
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def wait(monkeypatch):
    """Moves this process's clock forward by some seconds."""
    real, skipped = time.time, []
    monkeypatch.setattr(time, "time", lambda: real() + sum(skipped))
    return skipped.append
