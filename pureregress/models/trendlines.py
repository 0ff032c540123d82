"""A spreadsheet's trendlines. Each is a formula in y ~ x, with one way back to the units of y."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ..document.wording import listed
from ..errors import BeyondFloats, RegressionError
from ..formulas.terms import Formula
from ..tables.dataset import Dataset
from ..tables.fields import DATE, TEXT

TRENDLINES = {
    "exponential": "log({y}) ~ {x}",  # y = a·e^(b·x)
    "power": "log({y}) ~ log({x})",  # y = a·x^b
    "logarithmic": "{y} ~ log({x})",  # y = a + b·log(x)
}


def takes_log_of_y(curve: str | None) -> bool:
    return curve is not None and "log({y})" in TRENDLINES[curve]


def straightened(formula: Formula, curve: str, table: Dataset) -> Formula:
    """The straight line that stands for a trendline of y ~ x."""
    if curve not in list(TRENDLINES):
        names = listed([f'"{each}"' for each in TRENDLINES], conjunction="or")
        raise RegressionError(f"The curve is {names}, not {curve!r}. For a polynomial, use degree.")
    x, y, line = formula.only_predictor(), formula.response, TRENDLINES[curve]
    is_plain = x and x.kind == y.kind == "name" and table.field(x.value).kind() != TEXT
    if not (x and is_plain and formula.has_intercept):
        raise RegressionError(
            f"The {curve} curve is for two plain columns of numbers and an intercept, "
            f'unlike "{formula.text}". For more than that, write log() in the formula.'
        )
    for column, logarithm in [(x, "log({x})"), (y, "log({y})")]:
        if logarithm in line and table.field(column.value).kind() == DATE:
            raise RegressionError(
                f"The {curve} curve takes the logarithm of {column.text}, and dates have "
                "none. Use a column with the time that has passed since the start."
            )
    return Formula(line.format(x=x.text, y=y.text))


def exponentials(values: Iterable[float], curve: str | None) -> list[float]:
    """Values of log(y), in the units of y."""
    try:
        return list(map(math.exp, values))
    except OverflowError:
        raise BeyondFloats(
            f"The {curve} curve passes the range of a float here. Stay nearer the data."
        ) from None
