"""What can go wrong, and how much is too much. A message names place, cause and way out."""

from __future__ import annotations

import sys
import warnings
from typing import NamedTuple

from .characters import printable, quoted

# Each limit is above real use, and is checked before the work begins.
MAX_POWER = 30
MAX_NESTING = 100
MAX_FORMULA_LENGTH = 100_000
MAX_MODEL_COLUMNS = 500
MAX_ROBUST_COLUMNS = 250  # Of numbers. The levels of a category cost far less.

MAX_LINE_LENGTH = 4_000_000
MAX_CELL_LENGTH = 131_072  # The csv module's own limit.
MAX_DIGITS = 1_100  # Enough to write out any float in full.
MAX_DENOMINATOR_DIGITS = 5_000


class RegressionError(ValueError):
    """Input that cannot give an answer."""

    def __init__(self, message: str) -> None:
        # Messages quote users' text, and end up in a terminal.
        super().__init__("\n".join(map(printable, message.split("\n"))))


class BeyondFloats(RegressionError):
    """An exact result that no float can hold."""


class Unavailable(RegressionError, AttributeError):
    """Something that this model does not have, such as the slope of a curve."""


class RegressionWarning(UserWarning):
    """An answer that comes with something the reader should know."""


class ExtrapolationWarning(RegressionWarning):
    """A prediction outside the range of the data."""


class Notice(NamedTuple):
    """Something that the reader of a result should know. Code goes by its kind, not its words."""

    kind: str
    message: str


def warn(message: str, category: type[RegressionWarning] = RegressionWarning) -> None:
    """Issue a warning that points at the caller's own line, however deep the package is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("pureregress"):
        frame, level = frame.f_back, level + 1
    warnings.warn(printable(message), category, stacklevel=level)


class CellError(RegressionError):
    """One bad value, raised where only its position is known. A caller adds the place."""

    def __init__(self, index: int, shown: str, problem: str) -> None:
        super().__init__(f"{shown} {problem}")
        self.index, self.shown, self.problem = index, shown, problem

    def at(self, place: str, column: str) -> RegressionError:
        return RegressionError(f"{place}: {self.shown} in column {quoted(column)} {self.problem}")


class NotANumber(CellError):
    """A word, where a number or a date is needed."""
