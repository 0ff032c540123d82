"""A line on the terminal that shows long work is getting somewhere."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sized
from time import monotonic
from typing import TypeVar

from ..characters import printable, width

Item = TypeVar("Item")

PATIENCE = 1.0  # seconds
_BETWEEN_UPDATES = 0.1
_command_began: float | None = None
_is_showing = False  # Work within work leaves the line to the outer one.


def begin_command() -> None:
    """Count the wait from now on, so that many short stages add up to a long one."""
    global _command_began
    _command_began = monotonic()


def tracked(items: Iterable[Item], doing: str) -> Iterable[Item]:
    """The same items. Once they have taken a second, a terminal shows how far along they are."""
    if _is_showing or not (sys.stderr and sys.stderr.isatty()):
        return items
    return _showing(items, doing, len(items) if isinstance(items, Sized) else 0)


def _showing(items: Iterable[Item], doing: str, total: int) -> Iterator[Item]:
    global _is_showing
    _is_showing, began = True, _command_began or monotonic()
    due, line = began + PATIENCE, ""
    try:
        for done, item in enumerate(items):
            if (now := monotonic()) >= due:
                line = f"{printable(doing)}: " + (
                    f"{done / total:.0%}" if total else f"{now - began:.0f} s"
                )
                # The cursor goes back to the start, so that an error is written over the line.
                print(line, end="\r", file=sys.stderr, flush=True)
                due = now + _BETWEEN_UPDATES
            yield item
    finally:
        _is_showing = False
        if line:
            print(" " * width(line), end="\r", file=sys.stderr, flush=True)
