"""URLs, against a server of the test's own on the loopback address."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import pureregress as pr
from pureregress.tables.text import download

BODY = b"x,y\n1,2\n2,3.9\n3,6.1\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        route = self.path.partition("?")[0].strip("/")
        status = {"gone": 404, "part": 206}.get(route, 200)
        framing, body = f"Content-Length: {len(BODY)}", BODY
        if route == "cut":
            body = BODY[:-6]
        if route == "chunks":
            framing, body = "Transfer-Encoding: chunked", b"ff\r\n" + BODY
        head = f"HTTP/1.0 {status} Reason\r\n{framing}\r\n\r\n".encode()
        with suppress(OSError):
            self.send(head, is_slow=route == "slow-head")
            self.send(body, is_slow=route == "slow-body")

    def send(self, content, is_slow):
        for byte in content:
            self.wfile.write(bytes([byte]))
            if is_slow:
                time.sleep(0.02)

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
    [
        ("gone", "answered 404"),
        ("part", "only a part"),
        ("cut", "cut off"),
        ("chunks", "cut off"),
        ("slow-head", "timed out"),
        ("slow-body", "timed out"),
    ],
)
def test_a_failed_download_is_named_without_its_token(address, route, message):
    with pytest.raises(pr.RegressionError, match=message) as caught:
        pr.read_csv(f"{address}/{route}?token=secret", timeout=0.1 if "slow" in route else 30)
    assert "secret" not in str(caught.value)


def test_time_spent_on_the_data_does_not_count_as_waiting(address, monkeypatch):
    now = [0]
    monkeypatch.setattr(download, "monotonic", lambda: now[0])
    monkeypatch.setattr(download, "_CHUNK_SIZE", 4)
    received = b""
    for chunk in download.download(f"{address}/slow-body", "the file", timeout=30):
        received += chunk
        now[0] += 1000
    assert received == BODY


def test_an_address_with_a_password_is_refused_before_anything_is_sent(monkeypatch):
    monkeypatch.setattr(download, "urlopen", lambda *_, **__: pytest.fail("it was sent"))
    with pytest.raises(pr.RegressionError, match="leave out any user name") as caught:
        pr.read_csv("http://ann:secret@127.0.0.1:1/rent.csv")
    assert "secret" not in str(caught.value)
