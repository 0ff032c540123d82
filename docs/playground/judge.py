"""Judges a learner's own `my_line`. It runs in a Python of its own, so that it can be stopped."""

from __future__ import annotations

import io
import json
import traceback
from contextlib import redirect_stdout
from typing import Any

from pureregress.testing import check_line

_FILE = "your code"
_MOST_PRINTED = 2000  # characters
_RIGHT = "✓ Right! my_line gave the least-squares line on every set of data that it was tried on."


class _Printed(io.StringIO):
    """Keeps only the start, as an endless loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


def _place(error: BaseException | None) -> str:
    frames = traceback.extract_tb(error.__traceback__) if error else []
    lines = [frame.lineno for frame in frames if frame.filename == _FILE]
    return f"\nSee line {lines[-1]} of your code." if lines else ""


def _verdict(code: str) -> str:
    names: dict[str, Any] = {"__name__": "__main__"}
    try:
        exec(compile(code, _FILE, "exec"), names)
        if not callable(names.get("my_line")):
            return "There is no function called my_line. Start with: def my_line(x, y):"
        try:
            check_line(names["my_line"])
        except AssertionError as error:
            return f"{error}{_place(error.__cause__)}"
    except BaseException as error:  # Even exit() is only a slip here.
        return "".join(traceback.format_exception_only(type(error), error)).strip() + _place(error)
    return _RIGHT


def judge(code: str) -> str:
    """The verdict and what the code printed, as JSON."""
    with redirect_stdout(_Printed()) as printed:
        verdict = _verdict(code)
    text = f"{verdict}\n\nIt printed:\n{printed.getvalue()}" if printed.tell() else verdict
    return json.dumps({"verdict": text, "isRight": verdict == _RIGHT})
