"""From a path, a URL, a pipe or an open file to blocks of text that end with a whole line."""

from __future__ import annotations

import codecs
import io
import os
import sys
from collections.abc import Iterator
from typing import IO, Any, Union

from ..errors import RegressionError
from ..limits import MAX_LINE_LENGTH
from .options import Options

Source = Union[str, "os.PathLike[str]", IO[Any]]

BLOCK_SIZE = 1 << 16  # Small enough for the cells of a block to stay in the processor's cache.

_SIGNATURES = {
    b"PK\x03\x04": "an Excel workbook or another zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "a compressed (gzip) file",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PAR1\x15": "a Parquet file",
    b"SQLite format 3": "an SQLite database",
}
_OPENINGS = {"<!doctype html": "a web page", "<html": "a web page", "<?xml": "an XML document"}
_PASS_ENCODING = "pass --encoding, for example cp932, cp1252 or utf-16"


def is_url(source: Source) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def name_of(source: Source) -> str:
    """What messages call the source."""
    if is_url(source):  # Without the parts that may hold a password or a token.
        scheme, _, rest = str(source).partition("://")
        host, slash, path = rest.partition("?")[0].partition("/")
        return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"
    if isinstance(source, (str, os.PathLike)):
        return "standard input" if source == "-" else os.fspath(source)
    if not hasattr(source, "read"):
        raise RegressionError(
            f"Give a path, a URL or an open file, not this {type(source).__name__}."
        )
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "the file"


def text_blocks(source: Source, options: Options) -> Iterator[str]:
    """The text, with every kind of line end as a newline."""
    name, unfinished = name_of(source), ""
    for text in _decoded(_chunks(source, name, options), name, options.encoding):
        lines, newline, unfinished = (unfinished + text).rpartition("\n")
        if len(unfinished) > MAX_LINE_LENGTH:
            raise RegressionError(
                f"{name} has a line of more than {MAX_LINE_LENGTH:,} characters, which is the "
                "limit. Check that it is a table with one row to a line."
            )
        if newline:
            yield lines + newline
    if unfinished:
        yield unfinished + "\n"


def _chunks(source: Source, name: str, options: Options) -> Iterator[bytes | str]:
    if is_url(source):
        from .download import download

        yield from download(str(source), name, options.timeout)
        return
    try:
        if not isinstance(source, (str, os.PathLike)):
            yield from _read(source)
        elif source == "-":
            yield from _read(getattr(sys.stdin, "buffer", sys.stdin or io.BytesIO()))
        else:
            with open(os.path.expanduser(source), "rb") as file:
                yield from _read(file)
    except UnicodeDecodeError as error:
        raise RegressionError(
            f"{name} is not {error.encoding} text. Open it in binary mode and {_PASS_ENCODING}."
        ) from None
    except FileNotFoundError:
        raise RegressionError(f"{name}: there is no such file. Check the name.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RegressionError(f"{name} cannot be read: {cause}. Give a readable file.") from None


def _read(file: IO[Any]) -> Iterator[bytes | str]:
    while chunk := file.read(BLOCK_SIZE):
        yield chunk


def _decoded(chunks: Iterator[bytes | str], name: str, encoding: str | None) -> Iterator[str]:
    chunk = next(chunks, b"")
    decoder = None
    if isinstance(chunk, bytes):
        _refuse_other_formats(name, [k for s, k in _SIGNATURES.items() if chunk.startswith(s)])
        decoder = _decoder(encoding or "utf-8")
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    line, is_start = 1, True
    while True:
        try:
            text = newlines.decode(chunk, not chunk)
        except UnicodeError as error:
            line += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
            raise RegressionError(
                f"{name}, line {line}: this is not {encoding or 'UTF-8'} text. If it is text and "
                f"not a binary file, {_PASS_ENCODING}."
            ) from None
        if is_start:
            text, is_start = _checked_start(text.lstrip("\ufeff"), name), False
        yield text.replace("\0", " ")  # Fixed-width exports pad with NUL.
        if not chunk:
            return
        line += text.count("\n")
        chunk = next(chunks, chunk[:0])


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Fails for codecs that are not about text, too.
    except (LookupError, TypeError, ValueError):
        raise RegressionError(f"{encoding!r} is no known encoding; {_PASS_ENCODING}.") from None
    return codecs.getincrementaldecoder(encoding)()


def _checked_start(text: str, name: str) -> str:
    if text.count("\0") > len(text) / 5:
        raise RegressionError(f"{name} looks like a binary file. If it is text, {_PASS_ENCODING}.")
    opening = text[:200].lstrip().lower()
    _refuse_other_formats(name, [k for s, k in _OPENINGS.items() if opening.startswith(s)])
    return text


def _refuse_other_formats(name: str, kinds: list[str]) -> None:
    if kinds:
        raise RegressionError(f"{name} is {kinds[0]}, not a text table. Save the table as CSV.")
