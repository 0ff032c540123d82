"""A task is what a function is asked to do: its arguments, its results and the right answer.

No float code is exact, so each result also has a scale: the size that such a result has on data
of this height and width. A result is right if it is within TOLERANCE of that scale. The scale
follows the units, which makes a check as strict on nanometres as on kilometres.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from math import inf, prod
from typing import Any

from ..characters import subscript
from ..engine.basics import r_squared
from ..errors import RegressionError
from ..models.fitting import fit, lm
from .rows import Row, Rows, columns_of, reach, remoteness, span, y_of

TOLERANCE = 1e-7  # Far above what rounding does to honest code, and far below any slip.
MAX_PREDICTORS = 20

# Sums of raw powers lose about twice as many digits as these have, which leaves them enough.
_FAIR_REMOTENESS = 300
_FAIR_VIF = 30


class Task(ABC):
    argument_names = ("x", "y")
    widths: Sequence[int] = (1,)  # The numbers of predictors that the function must cope with.
    degree = 1

    def arguments(self, rows: Rows) -> list[Any]:
        """New lists to call the function with."""
        return columns_of(rows)

    @abstractmethod
    def result_names(self, rows: Rows) -> list[str]: ...

    @abstractmethod
    def answer(self, rows: Rows) -> list[float]:
        """The right results, or a RegressionError if the rows do not determine them."""

    @abstractmethod
    def scales(self, rows: Rows) -> list[float]: ...

    def is_fair(self, rows: Rows) -> bool:
        """Whether even the textbook's sums of raw powers get these rows right in floats."""
        return remoteness(columns_of(rows)[0]) <= _FAIR_REMOTENESS

    def distance(self, rows: Rows, got: Sequence[float], wanted: Sequence[float]) -> float:
        """The largest difference between two sets of results, as a share of the scale."""
        shares = [0.0]
        for one, other, scale in zip(got, wanted, self.scales(rows)):
            size = abs(other) + scale
            if one != other:
                shares.append(abs(one - other) / size if size else inf)
        return max(shares)


class RSquaredTask(Task):
    """f(measured, predicted) -> R²"""

    argument_names = ("measured", "predicted")

    def result_names(self, rows: Rows) -> list[str]:
        return ["R²"]

    def answer(self, rows: Rows) -> list[float]:
        measured, predicted = columns_of(rows)
        if len(set(measured)) < 2:
            raise RegressionError("R² is undefined, because measured is constant.")
        return [r_squared(measured, predicted)]

    def scales(self, rows: Rows) -> list[float]:
        return [1]


class FitTask(Task):
    """A task whose results are the coefficients of ŷ = b₀ + b₁·(a term) + b₂·(a term) + …"""

    @abstractmethod
    def terms(self, predictors: Row) -> list[float]: ...

    @abstractmethod
    def term_names(self, rows: Rows) -> list[tuple[str, str]]:
        """How each term is written, as it is and centered."""

    def rows_from(self, x: Iterable[Any], y: Iterable[Any]) -> Rows:
        """The reverse of `arguments`."""
        return tuple(zip(x, y))

    def constant_first(self, results: Sequence[float]) -> list[float]:
        """From the order of the results to b₀, b₁, …, or back."""
        return list(results)

    def fitted(self, rows: Rows, results: Sequence[float]) -> list[float]:
        constant, *slopes = self.constant_first(results)
        return [
            constant + sum(b * term for b, term in zip(slopes, self.terms(row[:-1])))
            for row in rows
        ]

    def scales(self, rows: Rows) -> list[float]:
        *predictors, y = columns_of(rows)
        # The constant is the fit carried back to x = 0, which magnifies any error in a slope.
        constant = reach(y) * max(map(remoteness, predictors))
        return self.constant_first([constant, *(2 * reach(y) / span(x) for x in predictors)])


class LineTask(FitTask):
    """f(x, y) -> (slope, intercept)"""

    def result_names(self, rows: Rows) -> list[str]:
        return ["slope", "intercept"]

    def answer(self, rows: Rows) -> list[float]:
        x, y = columns_of(rows)
        line = fit(x, y)
        return [line.slope, line.intercept]

    def terms(self, predictors: Row) -> list[float]:
        return list(predictors)

    def term_names(self, rows: Rows) -> list[tuple[str, str]]:
        return [("x", "(x − x̄)")]

    def constant_first(self, results: Sequence[float]) -> list[float]:
        return list(reversed(results))


class QuadraticTask(FitTask):
    """f(x, y) -> (a, b, c), for y = a + b·x + c·x²"""

    degree = 2

    def result_names(self, rows: Rows) -> list[str]:
        return ["a", "b", "c"]

    def answer(self, rows: Rows) -> list[float]:
        x, y = columns_of(rows)
        return list(fit(x, y, 2).coefficients.values())

    def scales(self, rows: Rows) -> list[float]:
        x, y = columns_of(rows)
        c = reach(y) / (span(x) / 2) ** 2
        return [c * reach(x) ** 2, c * reach(x), c]

    def is_fair(self, rows: Rows) -> bool:
        """The losses in x and in x² multiply."""
        return remoteness(columns_of(rows)[0]) ** 3 <= _FAIR_REMOTENESS

    def terms(self, predictors: Row) -> list[float]:
        return [predictors[0], predictors[0] ** 2]

    def term_names(self, rows: Rows) -> list[tuple[str, str]]:
        return [("x", "(x − x̄)"), ("x²", "(x − x̄)²")]


class MultipleTask(FitTask):
    """f(rows, y) -> (intercept, b₁, b₂, …)"""

    argument_names = ("rows", "y")

    def __init__(self, predictors: int | None = None) -> None:
        if predictors not in (None, *range(1, MAX_PREDICTORS + 1)):
            raise RegressionError(
                f"predictors must be a whole number from 1 to {MAX_PREDICTORS}, not {predictors!r}."
            )
        self.widths = (int(predictors),) if predictors else (2, 1, 3, 4, 6)

    def arguments(self, rows: Rows) -> list[Any]:
        return [[list(row[:-1]) for row in rows], y_of(rows)]

    def rows_from(self, x: Iterable[Any], y: Iterable[Any]) -> Rows:
        return tuple((*predictors, value) for predictors, value in zip(x, y))

    def result_names(self, rows: Rows) -> list[str]:
        return ["intercept", *(f"b{k}" for k in _subscripts(rows))]

    def answer(self, rows: Rows) -> list[float]:
        model = lm("y ~ .", _table(rows))
        if model.aliased:
            raise RegressionError("One predictor follows from the others.")
        return list(model.coefficients.values())

    def is_fair(self, rows: Rows) -> bool:
        """The losses in the predictors multiply, and none may nearly follow from the others."""
        *predictors, _ = columns_of(rows)
        if prod(map(remoteness, predictors)) > _FAIR_REMOTENESS:
            return False
        return all(vif <= _FAIR_VIF for vif in lm("y ~ .", _table(rows)).vif.values())

    def terms(self, predictors: Row) -> list[float]:
        return list(predictors)

    def term_names(self, rows: Rows) -> list[tuple[str, str]]:
        return [(f"x{k}", f"(x{k} − x̄{k})") for k in _subscripts(rows)]


def fit_task(kind: str) -> FitTask:
    tasks = {"line": LineTask(), "quadratic": QuadraticTask(), "multiple": MultipleTask()}
    if kind not in tasks:
        raise RegressionError(f'kind must be "line", "quadratic" or "multiple", not {kind!r}.')
    return tasks[kind]


def has_answer(task: Task, rows: Rows) -> bool:
    if len(rows) < 2:
        return False
    try:
        task.answer(rows)
    except RegressionError:
        return False
    return True


def _subscripts(rows: Rows) -> list[str]:
    return [subscript(k) for k in range(1, len(rows[0]))]


def _table(rows: Rows) -> dict[str, list[float]]:
    *predictors, y = columns_of(rows)
    return {"y": y, **{f"x{k}": x for k, x in enumerate(predictors, 1)}}
