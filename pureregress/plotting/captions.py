"""What the legend says about a model."""

from __future__ import annotations

import math

from ..characters import shorten
from ..document.wording import share, significant
from ..models.result import Result

_LONGEST_EQUATION = 150
_LONGEST_CONDITION = 80


def equation(result: Result) -> str:
    """The equation, or the formula where the equation would crowd out the plot."""
    return result.equation if len(result.equation) <= _LONGEST_EQUATION else result.design.formula


def count(n: int, where: str | None) -> str:
    """How many rows there are, and any condition that selected them.

    >>> count(50, None), count(41, "speed > 10")
    ('n = 50', 'n = 41 where speed > 10')
    """
    return f"n = {n} where {shorten(where, _LONGEST_CONDITION)}" if where else f"n = {n}"


def rows_fitted(result: Result) -> str:
    return count(result.sums.n, result.record.where)


def quality(result: Result) -> str:
    if result.knows_errors:
        chi_squared = significant(result.known_errors.chi_squared, 4)
        return f"{rows_fitted(result)}, χ² = {chi_squared} on {result.inference.df} df"
    r_squared = result.inference.r_squared
    if math.isnan(r_squared):
        return f"{rows_fitted(result)}, R² undefined"
    scale = f" for {result.design.response.text}" if result.undoes_log else ""
    return f"{rows_fitted(result)}, R² = {share(r_squared)}{scale}"


def notes(result: Result) -> list[str]:
    """Both, for a plot in which no single line stands for the model."""
    return [equation(result), quality(result)]
