"""Where the standard errors come from: one scatter, each row's own, or errors that are known."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..document.wording import counted, p_value, significant
from ..engine.conversion import complete_column, is_single
from ..engine.inference import FTest, KnownErrors
from ..errors import RegressionError
from ..formulas.frame import Frame, weights_node
from ..formulas.syntax import parse_expression, spelled
from ..tables.dataset import Dataset
from ..tables.python_data import ValueField, with_column

ROBUST_KINDS = ("HC3", "HC1")
GIVEN_ERRORS = "(y_error)"  # The name that errors go by when they are given as a list.
_UNLIKELY = 0.01


class Uncertainty(NamedTuple):
    """With neither, the errors are the usual ones."""

    robust: str | None = None  # The kind.
    y_error: str | None = None  # An expression.


USUAL = Uncertainty()


def robust_kind(robust: Any) -> str | None:
    if isinstance(robust, str) and robust.upper() in ROBUST_KINDS:
        return robust.upper()
    if isinstance(robust, str) or robust not in (True, False):
        raise RegressionError(f'robust is True or False, or "HC3" or "HC1", not {robust!r}.')
    return "HC3" if robust else None


def with_y_error(table: Dataset, y_error: Any, weights: Any) -> tuple[Dataset, str]:
    """Known errors as an expression. A list of them becomes a column, so that it has a name."""
    if weights is not None:
        raise RegressionError(
            "Known errors set the weights, to 1/error². Give only one of the two."
        )
    if isinstance(y_error, str):
        return table, weights_node(y_error, table).text
    if is_single(y_error):
        complete_column([y_error], "y_error")  # It refuses what is not a number.
        return table, parse_expression(str(y_error)).text
    return with_column(table, GIVEN_ERRORS, ValueField(y_error, "y_error")), spelled(GIVEN_ERRORS)


def error_of_log(y_error: str, y: str) -> str:
    """An error s in y is one of s/y in log(y), which is what a trendline is fitted to."""
    return f"({y_error})/{y}"


def weights_for(y_error: str, logged: str | None = None) -> str:
    """1/s², or that of the `error_of_log`."""
    return f"({logged}/({y_error}))^2" if logged else f"1/({y_error})^2"


def refuse_bad_errors(y_error: str, frame: Frame) -> None:
    (errors,) = frame.evaluate([parse_expression(y_error)])
    if min(errors.integers, default=1) <= 0:
        row = next(row for row, error in enumerate(errors.integers) if error <= 0)
        raise RegressionError(
            f"{frame.place(row)}: the error of y is {significant(errors[row])}. "
            "Give an error above 0."
        )


def scatter_against_errors(inference: KnownErrors) -> Iterator[str]:
    """A sentence, if the scatter is far more or far less than the errors allow."""
    chance, ratio = inference.chi_squared_p_value, significant(inference.sigma, 2)
    if chance < _UNLIKELY:
        yield (
            f"The scatter is far more than the errors allow: {ratio} times as much. Either the "
            "errors are too small or the model is wrong, and so the intervals are too narrow."
        )
    elif chance > 1 - _UNLIKELY:
        yield (
            "The scatter is far less than the errors allow. They may be overstated, or be shared "
            "by all the rows and not random."
        )


def in_words(test: FTest) -> str:
    """F 3.2 on 1 and 48 degrees of freedom, p 0.08; or for known errors the same as a χ²."""
    f, df, df_residual, p = test
    if math.isinf(df_residual):
        return f"χ² {significant(f * df)} on {counted(df, 'degree')} of freedom, p {p_value(p)}"
    return f"F {significant(f)} on {df} and {df_residual} degrees of freedom, p {p_value(p)}"
