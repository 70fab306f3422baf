import socket
import threading
import time

import pytest
from fake_services import SERVICES, FakeServices


@pytest.fixture
def server(monkeypatch):
    """The real client talks to this server. Its waits are noted, and not sat through."""
    server = FakeServices()
    poll_often = {"poll_interval": 0.01}
    threading.Thread(target=server.serve_forever, kwargs=poll_often, daemon=True).start()
    for service in SERVICES:
        monkeypatch.setenv(f"RECORD_{service.upper()}_URL", f"{server.url}/{service}")
    monkeypatch.setenv("RECORD_TIMEOUT", "5")
    monkeypatch.setattr(time, "sleep", server.waits.append)
    yield server
    server.stopped.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def dead_url():
    """The address of a port that this test holds, and on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        yield f"http://127.0.0.1:{port}"
