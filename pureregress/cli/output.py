"""Results on their way to a file, a pipe or a terminal: in full, or with an error."""

from __future__ import annotations

import errno
import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

from ..characters import encoding_of, printable, quoted, to_ascii
from ..document import Document
from ..document.printing import FORMATS, format_of
from ..document.wording import listed
from ..errors import RegressionError
from ..tables.dataset import Dataset
from .options import ASCII, OptionTable

DOCUMENT: OptionTable = {
    "--output": {"metavar": "FILE", "help": "write a .html, .md, .tex or .txt file"},
    "--format": {
        "choices": list(FORMATS.values()),
        "help": "default: what the ending of --output says, or else text",
    },
    **ASCII,
}


def json_text(value: Any) -> str:
    import json

    from ..document.wording import jsonable

    return json.dumps(jsonable(value), indent=2, allow_nan=False)


def inputs(arguments: Namespace) -> list[str]:
    """The files that the command reads, and so must not write."""
    names = [getattr(arguments, option, None) for option in ("file", "new")]
    return [name for name in names if name]


def deliver(arguments: Namespace, document: str | bytes) -> None:
    """Send a document to --output, or else to stdout. It is UTF-8 whatever the locale."""
    content = document.encode(errors="backslashreplace") if isinstance(document, str) else document
    if getattr(arguments, "output", None) is not None:
        from ..tables.saving import save

        save(arguments.output, content, inputs(arguments))
    elif sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        _show(content)
    else:
        sys.stdout.flush()  # What was printed before comes first.
        sys.stdout.buffer.write(content)


def deliver_table(arguments: Namespace, parts: Iterable[Dataset]) -> None:
    """Send a table as CSV: to --output in the encoding of its file, or else to stdout as UTF-8."""
    from ..tables.writer import csv_text, save_csv

    if arguments.output is not None:
        save_csv(parts, arguments.output, inputs(arguments))
        return
    for turn, part in enumerate(parts):
        deliver(arguments, csv_text(part, has_header=not turn))


def _show(content: bytes) -> None:
    """Print for a reader, with control characters spelled out so that a terminal obeys none."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise RegressionError(
            "A picture cannot be printed here. Name a file with --output."
        ) from None
    print(re.sub(r"[^\t\n]+", lambda stretch: printable(stretch[0]), text), end="")


# The options of a command whose result is a document, and the document's way out.


def deliver_document(arguments: Namespace, document: Document) -> None:
    """Text on standard output suits the console. All else is UTF-8, of which ASCII is a part."""
    is_printed = arguments.output is None
    format = arguments.format or ("text" if is_printed else format_of(arguments.output))
    if format == "text" and is_printed:
        print(document)
    elif format == "text" and arguments.ascii:  # The option has made standard output ASCII.
        deliver(arguments, f"{document}\n")
    else:
        deliver(arguments, document.content(format))


def bare_value(values: dict[str, Any], path: str, undefined: str = "") -> str:
    """The value at a path such as p_values.speed, in full precision and without quotes."""
    found: Any = values
    rest = path
    while rest:
        inside = dict(enumerate(found)) if isinstance(found, (list, tuple)) else found
        parts = {str(key): part for key, part in inside.items()} if isinstance(inside, dict) else {}
        # A name may have dots of its own, so the longest that fits is the one.
        fitting = [key for key in parts if f"{rest}.".startswith(f"{key}.")]
        if not fitting:
            choices = (
                f"Use {listed(list(parts), 50, conjunction='or')}" if parts else "Leave it out"
            )
            raise RegressionError(f"--print {path}: there is no {quoted(rest)}. {choices}.")
        key = max(fitting, key=len)
        found, rest = parts[key], rest[len(key) + 1 :]
    if found is None and undefined:
        return undefined
    if found is None:
        raise RegressionError(f"--print {path}: this fit has no such value. --json shows the rest.")
    if isinstance(found, str):
        return printable(found)
    from json import dumps

    return dumps(found)


# Standard output as a command needs it: it loses nothing, and it knows what it has shown.


class _ClosedOutput(io.TextIOBase):
    """Stands in for a stdout that the shell has closed, where `print` would say nothing."""

    def write(self, text: str) -> int:
        raise OSError(errno.EBADF, "standard output is closed")


@contextmanager
def dependable_stdout() -> Iterator[None]:
    """Within this, whatever is printed arrives in full or raises an OSError."""
    stream = sys.stdout or _ClosedOutput()
    with ExitStack() as at_the_end:
        if isinstance(stream, io.TextIOWrapper):
            # With PYTHONUNBUFFERED there is no buffer, and only a buffer sees to a partial write.
            if isinstance(stream.buffer, io.RawIOBase):
                stream = at_the_end.enter_context(
                    open(stream.fileno(), "w", encoding=stream.encoding, closefd=False)
                )
            stream.reconfigure(errors="backslashreplace")
        at_the_end.callback(stream.flush)
        with redirect_stdout(stream):
            yield


class Screen:
    """Passes text on to stdout, and remembers it if stderr goes to the same place.

    Many reports hold their warnings, and one screen need not have them twice.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_shared = _streams_are_one()
        self._shown: list[str] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if self._is_shared:
            self._shown.append(text)
        return self._stream.write(text)

    def not_yet_shown(self, messages: list[str]) -> list[str]:
        """Those of the messages that someone reading stderr has not just seen."""
        if not (messages and self._shown):
            return messages
        from json import dumps

        shown = _without_layout("".join(self._shown))
        unseen = []
        for message in messages:
            spellings = [message, to_ascii(message, encoding_of(self._stream)), dumps(message)]
            if not any(_without_layout(spelling) in shown for spelling in spellings):
                unseen.append(message)
        return unseen


def _without_layout(text: str) -> str:
    """A report breaks its lines where it must, and Markdown puts in backslashes."""
    return "".join(text.split()).replace("\\", "")


def _streams_are_one() -> bool:
    """Whether stdout and stderr go to one terminal, or to one file or pipe as after 2>&1."""
    with suppress(OSError, AttributeError):
        if sys.stdout.isatty() and sys.stderr.isatty():
            return True
        if os.name == "posix":  # To Windows, all pipes are the same file.
            return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    return False
