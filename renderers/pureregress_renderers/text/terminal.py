"""What standard output can show: how much, in which characters, and whether in colour."""

from __future__ import annotations

import os
import shutil
import sys

from pureregress.plotting.toolkit import can_encode, encoding_of

_STANDARD_OUTPUT, _PROCESSES_ESCAPES = -11, 0x4  # As the Windows console's API numbers them.


def columns() -> int:
    return min(max(shutil.get_terminal_size().columns, 30), 160)


def lines(width: int) -> int:
    """A height in proportion to the width, which leaves room for the prompt."""
    return max(10, min(shutil.get_terminal_size().lines - 2, max(20, width * 3 // 10)))


def encoding() -> str:
    return encoding_of(sys.stdout)


def has_braille() -> bool:
    return can_encode("⣿┤○", sys.stdout) and not _is_classic_console()


def has_color() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if forced := os.environ.get("FORCE_COLOR"):
        return forced != "0"
    return _is_terminal() and os.environ.get("TERM") != "dumb" and not _is_classic_console()


def _is_terminal() -> bool:
    return hasattr(sys.stdout, "isatty") and sys.stdout.isatty()


def _is_classic_console() -> bool:
    """The old Windows console claims UTF-8, but prints escapes as text and braille as boxes."""
    return sys.platform == "win32" and _is_terminal() and not _console_mode() & _PROCESSES_ESCAPES


def _console_mode() -> int:
    """The flags that CPython consults before it colours a traceback, or 0 if there are none."""
    try:
        from ctypes import WinDLL, byref, c_ulong, c_void_p  # type: ignore[attr-defined]
    except ImportError:
        return 0
    kernel, mode = WinDLL("kernel32"), c_ulong(0)
    kernel.GetStdHandle.restype = c_void_p
    kernel.GetConsoleMode(c_void_p(kernel.GetStdHandle(_STANDARD_OUTPUT)), byref(mode))
    return mode.value
