"""Standard output as a command needs it: it loses nothing, and it knows what it has shown."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

from ..characters import encoding_of, to_ascii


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
