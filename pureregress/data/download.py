"""Fetching a URL, within a time limit and to its very end."""

from __future__ import annotations

from collections.abc import Iterator
from http.client import HTTPException, IncompleteRead, InvalidURL
from string import punctuation
from time import monotonic
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from ..errors import RegressionError
from .source import BLOCK_SIZE


def download(url: str, name: str, timeout: float) -> Iterator[bytes]:
    """The body, in chunks. `timeout` bounds all the waiting added up, so a trickle ends too."""
    try:
        deadline = monotonic() + timeout
        with urlopen(quote(url, safe=punctuation), timeout=timeout) as response:
            chunk = b""
            while piece := response.read1(BLOCK_SIZE):
                if (now := monotonic()) > deadline:
                    raise TimeoutError("timed out")
                chunk += piece
                if len(chunk) >= BLOCK_SIZE:
                    yield chunk
                    chunk, deadline = b"", deadline + monotonic() - now
            if response.length:
                raise IncompleteRead(b"")
            if chunk:
                yield chunk
    except (OSError, HTTPException, ValueError) as error:
        raise RegressionError(f"{name}: {_cause(error, timeout)}") from None


def _cause(error: Exception, timeout: float) -> str:
    if isinstance(error, HTTPError):
        error.close()
        return f"the server answered {error.code} ({error.reason}). Check the address."
    if isinstance(error, (IncompleteRead, ConnectionResetError)):
        return "the download was cut off before its end. Try again."
    if isinstance(error, (InvalidURL, ValueError)) and not isinstance(error, OSError):
        return "this address cannot be used. Check it, and leave out any user name and password."
    reason = getattr(error, "reason", error)
    if "timed out" in str(reason):
        return f"the download timed out after {timeout:g} s. Try again, or raise --timeout."
    return f"the download failed ({reason}). Check the address and the connection."
