import os
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from services import Services

from refcheck.cli import command
from refcheck.sources import service


@pytest.fixture(scope="session")
def _server():
    server = Services()
    yield server
    server.shutdown()


@pytest.fixture(autouse=True)
def services(_server, monkeypatch, tmp_path):
    """Every test works in a folder of its own, with its own cache, and can reach only the stand-in services."""
    _server.reset()
    for name in [
        name for name in os.environ if name.startswith(("REFCHECK_", "OPENALEX_", "NCBI_", "OPENAI_", "GIT_"))
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REFCHECK_TEST_SERVER", _server.url)
    monkeypatch.setenv("REFCHECK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(service, "BACKOFF", 0)
    monkeypatch.setattr(service, "AFTER_A_REFUSAL", 0)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    connect, resolve = socket.socket.connect, socket.getaddrinfo

    def only_loopback(address):
        if isinstance(address, tuple) and address[0] != "127.0.0.1":
            raise OSError(f"the tests may not reach {address[0]}")

    monkeypatch.setattr(
        socket.socket, "connect", lambda self, address: only_loopback(address) or connect(self, address)
    )
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *address, **more: only_loopback(address) or resolve(*address, **more)
    )
    return _server


@pytest.fixture
def run():
    """The command, in this process."""
    return lambda *arguments, **more: CliRunner().invoke(
        command, list(map(str, arguments)), catch_exceptions=False, **more
    )


@pytest.fixture
def write():
    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
