"""From a path, a URL, a pipe or an open file to blocks of text that end with a whole line."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import IO, Any, Union

from ...errors import MAX_LINE_LENGTH, RegressionError

Source = Union[str, "os.PathLike[str]", IO[Any]]

BLOCK_SIZE = 1 << 16  # Small enough for the cells of a block to stay in the processor's cache.

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SIGNATURES = {
    b"\x1f\x8b": "a compressed (gzip) file",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PAR1\x15": "a Parquet file",
    b"SQLite format 3": "an SQLite database",
}
_OPENINGS = {"<!doctype html": "a web page", "<html": "a web page", "<?xml": "an XML document"}
_JSON_OPENING = r"""\s*(\{\s*(["'}]|$)|\[\s*([\[{"\]]|[-\d.e\s]+,|$))"""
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


def is_json(start: str) -> bool:
    """Whether text opens as JSON does, and not as a heading such as [Data] or [m] does."""
    is_bracketed = start.lstrip()[:1] in ("[", "{")
    return is_bracketed and bool(re.match(_JSON_OPENING, start))


def text_blocks(chunks: Iterator[bytes | str], name: str, encoding: str | None) -> Iterator[str]:
    """The text, with every kind of line end as a newline."""
    unfinished = ""
    for text in _decoded(chunks, name, encoding):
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


def within(spans: Sequence[range], blocks: Iterator[str]) -> Iterator[str]:
    """The text up to the end of the spans. Lines outside them are emptied, and so keep count."""
    number = 1
    for block in blocks:
        end = number + block.count("\n")
        if not any(number in span and end <= span.stop for span in spans):
            lines, kept = block.split("\n"), [""] * (end - number)
            for span in spans:
                part = slice(max(span.start - number, 0), max(min(span.stop, end) - number, 0))
                kept[part] = lines[part]
            block = "\n".join(kept) + "\n"
        yield block
        if (number := end) >= spans[-1].stop:
            return


def chunks_of(source: Source, name: str, timeout: float, is_live: bool) -> Iterator[Any]:
    """Bytes, or strings from a file that is open as text. If live, whatever has arrived."""
    if is_url(source):
        from .download import download

        yield from download(str(source), name, timeout)
        return
    try:
        if not isinstance(source, (str, os.PathLike)):
            yield from _read(source, is_live)
        elif source == "-":
            yield from _read(getattr(sys.stdin, "buffer", sys.stdin or io.BytesIO()), is_live)
        else:
            with open(os.path.expanduser(source), "rb") as file:
                yield from _read(file, is_live)
    except UnicodeDecodeError as error:
        raise RegressionError(
            f"{name} is not {error.encoding} text. Open it in binary mode and {_PASS_ENCODING}."
        ) from None
    except FileNotFoundError:
        raise RegressionError(f"{name}: there is no such file. Check the name.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RegressionError(f"{name} cannot be read: {cause}. Give a readable file.") from None


def _read(file: IO[Any], is_live: bool) -> Iterator[bytes | str]:
    read = getattr(file, "read1", file.readline) if is_live else file.read
    while chunk := read(BLOCK_SIZE):
        yield chunk


def _decoded(chunks: Iterator[bytes | str], name: str, encoding: str | None) -> Iterator[str]:
    chunk = next(chunks, b"")
    decoder = None
    if isinstance(chunk, bytes):
        _refuse_other_formats(name, [k for s, k in _SIGNATURES.items() if chunk.startswith(s)])
        decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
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
            text, is_start = _checked_start(text, name), False
        # Fixed-width exports pad with NUL, and files that were joined each bring a byte order mark.
        yield text.replace("\0", " ").replace("\ufeff", "")
        if not chunk:
            return
        line += text.count("\n")
        chunk = next(chunks, chunk[:0])


def encoding_of(start: bytes | str, encoding: str) -> tuple[str, bool]:
    """The codec that would write the file again, and whether a byte order mark opens it."""
    try:
        "a".encode(encoding)  # Fails for codecs that are not about text, too.
    except (LookupError, TypeError, ValueError):
        raise RegressionError(f"{encoding!r} is no known encoding; {_PASS_ENCODING}.") from None
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if start[:2] in (b"\xfe\xff", b"\0\0") else "-le"
    text = start if isinstance(start, str) else start[:4].decode(codec, "ignore")
    return codec, text.startswith("\ufeff")


def _checked_start(text: str, name: str) -> str:
    if text.count("\0") > len(text) / 5:
        raise RegressionError(f"{name} looks like a binary file. If it is text, {_PASS_ENCODING}.")
    opening = text[:200].lstrip("\ufeff").lstrip().lower()
    _refuse_other_formats(name, [k for s, k in _OPENINGS.items() if opening.startswith(s)])
    return text


def _refuse_other_formats(name: str, kinds: list[str]) -> None:
    if kinds:
        raise RegressionError(f"{name} is {kinds[0]}, not a text table. Save the table as CSV.")
