"""URLs, against a server of the test's own on the loopback address."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import pureregress as pr

BODY = b"x,y\n1,2\n2,3.9\n3,6.1\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        route = self.path.partition("?")[0]
        self.send_response(404 if route == "/gone" else 200)
        if route == "/chunks":
            self.send_header("Transfer-Encoding", "chunked")
        else:
            self.send_header("Content-Length", str(len(BODY) + 50 * (route == "/cut")))
        self.end_headers()
        with suppress(OSError):
            for byte in b"ff\r\n" + BODY if route == "/chunks" else BODY:
                self.wfile.write(bytes([byte]))
                time.sleep(0.05 * (route == "/trickle"))

    def log_message(self, *_):
        pass


@pytest.fixture
def address(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_table_is_read_from_a_url(address):
    assert pr.lm("y ~ x", pr.read_csv(f"{address}/家賃 2024.csv")).slope == 2.05


@pytest.mark.parametrize(
    ("route", "message"),
    [("gone", "answered 404"), ("cut", "cut off"), ("chunks", "cut off"), ("trickle", "timed out")],
)
def test_a_failed_download_is_named_without_its_token(address, route, message):
    with pytest.raises(pr.RegressionError, match=message) as caught:
        pr.read_csv(f"{address}/{route}?token=secret", timeout=0.3 if route == "trickle" else 30)
    assert "secret" not in str(caught.value)
