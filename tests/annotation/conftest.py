import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from support import shared


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder. `server.faults` maps a piece of a file's name to what goes wrong with it."""

    def do_GET(self):
        if self.server.busy:
            self.send_response(self.server.busy.pop(0))
            self.send_header("Retry-After", "7")
            self.end_headers()
        else:
            super().do_GET()

    def copyfile(self, source, output):
        self.server.served.append(self.path)
        data = source.read()
        fault = next((fault for part, fault in self.server.faults.items() if part in self.path), None)
        if fault == "cut":
            data = data[: len(data) // 2]
        elif fault == "changed":
            data = data[:1000] + bytes([data[1000] ^ 1]) + data[1001:]
        output.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    """Nothing here may reach a host other than the loopback mirror."""
    for name in ("METHYLFILL_OFFLINE", "METHYLFILL_ANNOTATION_DIR", "METHYLFILL_MIRROR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("methylfill.annotation.pins.ZHOU_URL", "/no-such-host")
    monkeypatch.setattr("methylfill.annotation.pins.UCSC_URL", "/no-such-host")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that downloads would have waited."""
    waited = []
    monkeypatch.setattr("methylfill.annotation.download.time", SimpleNamespace(sleep=waited.append))
    return waited


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=shared("data/annotation"))) as server:
        server.served, server.faults, server.busy = [], {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
