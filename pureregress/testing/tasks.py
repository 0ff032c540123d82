"""A task is what a function is asked to do: its arguments, its results and the right answer.

No float code is exact, so each result also has a scale: the size that such a result has on data
of this height and width. A result is right if it is within a small share of that scale. The scale
follows the units, which makes a check as strict on nanometres as on kilometres.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import inf, prod
from typing import Any

from ..characters import subscript
from ..core import Column
from ..engine.conversion import complete_column
from ..engine.exact import to_float
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..errors import RegressionError
from .rows import Rows, columns_of, reach, remoteness, y_of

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
    def scales(self, rows: Rows) -> list[float]: ...

    @abstractmethod
    def exact_answer(self, rows: Rows) -> list[Fraction]: ...

    def answer(self, rows: Rows) -> list[float]:
        """The right results, or a RegressionError if the rows do not determine them."""
        return list(map(to_float, self.exact_answer(rows)))

    def has_answer(self, rows: Rows) -> bool:
        try:
            return len(rows) > 1 and bool(self.exact_answer(rows))
        except RegressionError:
            return False

    def is_fair(self, rows: Rows) -> bool:
        """Whether even the textbook's sums of raw powers get these rows right in floats."""
        # The losses in the predictors multiply, and so do those in x and in x².
        loss: float = prod(map(remoteness, columns_of(rows)[:-1])) ** (2 * self.degree - 1)
        return loss <= _FAIR_REMOTENESS

    def distance(self, rows: Rows, got: Sequence[Any], wanted: Sequence[Any]) -> float:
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

    def scales(self, rows: Rows) -> list[float]:
        return [1]

    def exact_answer(self, rows: Rows) -> list[Fraction]:
        measured, predicted = _exact_columns(rows)
        errors, deviations = measured - predicted, measured.centered()
        if not any(deviations.integers):
            raise RegressionError("R² is undefined, because measured is constant.")
        return [1 - errors.dot(errors) / deviations.dot(deviations)]


class FitTask(Task):
    """A task whose results are the coefficients of ŷ = b₀ + b₁·(a term) + b₂·(a term) + …"""

    def terms(self, predictors: Sequence[Any]) -> list[Any]:
        """The powers of each predictor, which is a number or a whole column."""
        return [x**power for x in predictors for power in range(1, self.degree + 1)]

    def term_names(self, rows: Rows) -> list[tuple[str, str]]:
        """How each term is written, as it is and centered."""
        return [("x", "(x − x̄)"), ("x²", "(x − x̄)²")][: self.degree]

    def rows_from(self, x: Iterable[Any], y: Iterable[Any]) -> Rows:
        """The reverse of `arguments`."""
        return tuple(zip(x, y))

    def constant_first(self, results: Sequence[Any]) -> list[Any]:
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
        heights = [reach(y) * remoteness(x) ** self.degree for x in predictors]
        slopes = [h / size for h, x in zip(heights, predictors) for size in self.terms([reach(x)])]
        return self.constant_first([max(heights), *slopes])

    def exact_answer(self, rows: Rows) -> list[Fraction]:
        return self.constant_first(self._solved(rows).b)

    def _solved(self, rows: Rows) -> LeastSquares:
        *predictors, y = _exact_columns(rows)
        solution = LeastSquares(Sums.of([*self.terms(predictors), y]))
        if solution.left_out:
            raise RegressionError(
                "This data has no single best fit: x has too few different values, or one "
                "predictor follows from the others. Give more varied rows."
            )
        return solution


class LineTask(FitTask):
    """f(x, y) -> (slope, intercept)"""

    def result_names(self, rows: Rows) -> list[str]:
        return ["slope", "intercept"]

    def constant_first(self, results: Sequence[Any]) -> list[Any]:
        return list(reversed(results))


class QuadraticTask(FitTask):
    """f(x, y) -> (a, b, c), for y = a + b·x + c·x²"""

    degree = 2

    def result_names(self, rows: Rows) -> list[str]:
        return ["a", "b", "c"]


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

    def term_names(self, rows: Rows) -> list[tuple[str, str]]:
        return [(f"x{k}", f"(x{k} − x̄{k})") for k in _subscripts(rows)]

    def is_fair(self, rows: Rows) -> bool:
        """And no predictor may nearly follow from the others."""
        vifs = map(self._solved(rows).inflation, range(1, len(rows[0])))
        return super().is_fair(rows) and max(vifs) <= _FAIR_VIF


def fit_task(kind: str) -> FitTask:
    tasks = {"line": LineTask(), "quadratic": QuadraticTask(), "multiple": MultipleTask()}
    if kind not in tasks:
        raise RegressionError(f'kind must be "line", "quadratic" or "multiple", not {kind!r}.')
    return tasks[kind]


def _subscripts(rows: Rows) -> list[str]:
    return [subscript(k) for k in range(1, len(rows[0]))]


def _exact_columns(rows: Rows) -> list[Column]:
    return [complete_column(column, "The data") for column in columns_of(rows)]
