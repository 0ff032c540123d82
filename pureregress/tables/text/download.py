"""Fetching a URL, within a time limit and to its very end."""

from __future__ import annotations

import socket
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException, IncompleteRead, InvalidURL
from queue import Empty, SimpleQueue
from string import punctuation
from threading import Thread
from time import monotonic
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

from ...errors import RegressionError

_CHUNK_SIZE = 1 << 16


class _PartialContent(HTTPException):
    """The server sent a part of the file, though the whole was asked for."""


def download(url: str, name: str, timeout: float) -> Iterator[bytes]:
    """The body, in chunks. `timeout` bounds all the waiting added up, so a trickle ends too."""
    chunks, waited = _body(url, timeout), 0.0
    try:
        while True:
            began = monotonic()
            chunk = _next_within(timeout - waited, chunks)
            waited += monotonic() - began
            if not chunk:
                return
            yield chunk
    except (OSError, HTTPException, ValueError) as error:
        raise RegressionError(f"{name}: {_cause(error, timeout)}") from None


def _body(url: str, timeout: float) -> Iterator[bytes]:
    if "@" in urlsplit(url).netloc:  # urlopen would look the password up as part of a host's name.
        raise InvalidURL
    with urlopen(quote(url, safe=punctuation), timeout=timeout) as response:
        if response.status == HTTPStatus.PARTIAL_CONTENT:
            raise _PartialContent
        while chunk := response.read(_CHUNK_SIZE):
            yield chunk
        if getattr(response, "length", None):  # The bytes that were promised and never came.
            raise IncompleteRead(b"")


def _next_within(seconds: float, chunks: Iterator[bytes]) -> bytes:
    """The next chunk, from a thread that can be given up on.

    A socket's own timeout starts anew with every byte and every redirect, so it bounds nothing.
    """
    outcomes: SimpleQueue[bytes | Exception] = SimpleQueue()

    def fetch() -> None:
        try:
            outcomes.put(next(chunks, b""))
        except Exception as error:
            outcomes.put(error)

    Thread(target=fetch, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=max(seconds, 0))
    except Empty:
        raise TimeoutError from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _cause(error: Exception, timeout: float) -> str:
    if isinstance(error, HTTPError):
        error.close()
        return f"the server answered {error.code} ({error.reason}). Check the address."
    if isinstance(error, _PartialContent):
        return "the server sent only a part of the file (206). Download it whole, and read that."
    if isinstance(error, (IncompleteRead, ConnectionResetError)):
        return "the download was cut off before its end. Try again."
    if isinstance(error, (InvalidURL, ValueError)) and not isinstance(error, OSError):
        return "this address cannot be used. Check it, and leave out any user name and password."
    reason = error.reason if isinstance(error, URLError) else error
    if isinstance(reason, (TimeoutError, socket.timeout)):  # One class, from Python 3.10 on.
        return f"the download timed out after {timeout:g} s. Try again, or raise --timeout."
    return f"the download failed ({reason}). Check the address and the connection."
