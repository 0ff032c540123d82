"""What is true of every least-squares fit, so that code can be tested without the right answer.

>>> def flat(x, y):
...     return 0, sum(y) / len(y)
>>> residuals_sum_to_zero(flat, [1, 2, 3], [2, 4, 9])
>>> residuals_are_orthogonal(flat, [1, 2, 3], [2, 4, 9])
Traceback (most recent call last):
AssertionError: flat is wrong for x = [1, 2, 3], y = [2, 4, 9].
Broken identity: the residuals are orthogonal to x; but here Σ(y − ŷ)·(x − x̄) = 7.

Each is stated in the fitted values ŷ, and so reads the same for a line, a curve and a plane.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from copy import copy, deepcopy
from fractions import Fraction
from functools import cache
from math import isfinite
from numbers import Integral
from typing import Any

from ..errors import RegressionError
from .attempts import Candidate, Function
from .rows import Rows, centered, columns_of, reach, span, with_each_x, with_y, y_of
from .tasks import FitTask, fit_task

__tracebackhide__ = True

# Far from 0, a fitted value is the small difference of huge terms, each rounded to a float.
_ROUNDING = 1e-13

Complaints = Iterator[str]  # There are none if the identity holds.


class Fitter:
    """A function under test, as an identity sees it: its fitted values for any rows."""

    def __init__(self, candidate: Candidate, task: FitTask, rows: Rows) -> None:
        self.candidate, self.task, self.fitted = candidate, task, cache(self._fitted)
        rounding = _ROUNDING * task.constant_first(task.scales(rows))[0]
        in_floats = candidate.tolerance * reach(y_of(rows)) + rounding
        self.allowance = 0 if candidate.exact else in_floats  # How far a fitted value may be out.

    def _fitted(self, rows: Rows) -> list[float]:
        attempt = self.candidate.call(rows)
        if attempt.fault:
            raise self.candidate.failure(rows, attempt.complaint) from attempt.error
        return self.task.fitted(rows, attempt.numbers)

    def residuals(self, rows: Rows) -> list[float]:
        return [row[-1] - fitted for row, fitted in zip(rows, self.fitted(rows))]

    def expect(
        self, statement: str, quantity: str, value: float, weight: float, expected: float = 0
    ) -> Complaints:
        """`weight` is how far the value can move when each fitted value moves by 1."""
        if not abs(value - expected) <= self.allowance * weight:
            found = f"{float(value):.10g}, not {float(expected):.10g}"
            shown = found if expected else f"{float(value):.6g}"
            yield f"Broken identity: {statement}; but here {quantity} = {shown}."

    def expect_fit(self, statement: str, rows: Rows, expected: Iterable[float]) -> Complaints:
        for number, (value, wanted) in enumerate(zip(self.fitted(rows), expected), 1):
            # Two fits are compared, and one may be three times as tall.
            yield from self.expect(statement, f"ŷ of row {number}", value, 6, wanted)


class Identity:
    """A property of every least-squares fit. Call it to test a function on some data."""

    def __init__(self, complaints: Callable[[Fitter, Rows], Complaints]) -> None:
        self.complaints = complaints
        self.__name__, self.__doc__ = complaints.__name__, complaints.__doc__

    def __repr__(self) -> str:
        return f"<identity {self.__name__}>"

    def __call__(
        self,
        f: Function,
        x: Any,
        y: Any,
        kind: str = "line",
        exact: bool = False,
        *,
        tolerance: float | None = None,
    ) -> None:
        """Raise an AssertionError unless the identity holds for f on this data.

        With `exact`, f is given Fractions, and no rounding at all is allowed.
        """
        task = fit_task(kind)
        given = [v if isinstance(v, tuple) or hasattr(v, "ndim") else list(v) for v in (x, y)]
        rows = _checked_rows(task, given[0], given[1], Fraction if exact else _plain)

        def as_given(wanted: Rows) -> list[Any]:
            if wanted is rows:
                return list(map(deepcopy if kind == "multiple" else copy, given))
            return list(map(_in_the_form_of, given, task.arguments(wanted)))

        candidate = Candidate(f, task, tolerance, exact, None if exact else as_given)
        if complaint := first_complaint([self], candidate, task, rows):
            raise candidate.failure(rows, complaint)


def first_complaint(
    identities: Iterable[Identity], candidate: Candidate, task: FitTask, rows: Rows
) -> str:
    """What the first of the identities to be broken on these rows has to say, if any is."""
    f = Fitter(candidate, task, rows)
    return next((said for identity in identities for said in identity.complaints(f, rows)), "")


@Identity
def residuals_sum_to_zero(f: Fitter, rows: Rows) -> Complaints:
    """Σ(y − ŷ) = 0"""
    statement = "the residuals sum to zero"
    if len(f.task.term_names(rows)) == 1:
        statement += ", so the line passes through the means"
    yield from f.expect(statement, "Σ(y − ŷ)", sum(f.residuals(rows)), weight=len(rows))


@Identity
def residuals_are_orthogonal(f: Fitter, rows: Rows) -> Complaints:
    """Σ(y − ŷ)·(x − x̄) = 0, and likewise for every other term."""
    residuals = f.residuals(rows)
    # Centered, or for x far from 0 this would only say again that the residuals sum to zero.
    terms = zip(*(f.task.terms(row[:-1]) for row in with_each_x(rows, centered)))
    for (name, centered_name), term in zip(f.task.term_names(rows), terms):
        yield from f.expect(
            f"the residuals are orthogonal to {name}",
            f"Σ(y − ŷ)·{centered_name}",
            sum(e * value for e, value in zip(residuals, term)),
            weight=sum(map(abs, term)),
        )


@Identity
def variation_splits_in_two(f: Fitter, rows: Rows) -> Complaints:
    """Σ(y − ȳ)² = Σ(ŷ − ȳ)² + Σ(y − ŷ)²"""
    y, residuals = y_of(rows), f.residuals(rows)
    deviations = centered(y)
    sst, sse = _squares(deviations), _squares(residuals)
    ssr = _squares(deviation - e for deviation, e in zip(deviations, residuals))
    weight = 4 * (sum(map(abs, y)) + sum(map(abs, residuals)))
    yield from f.expect("SST = SSR + SSE", "SSR + SSE", ssr + sse, weight, sst)


@Identity
def perfect_fit_is_found(f: Fitter, rows: Rows) -> Complaints:
    """If the points lie on a curve of the right kind, then ŷ = y."""
    height = reach(y_of(rows))
    shares = with_each_x(rows, _as_shares_of_the_span)
    y = [height * (1 + sum(f.task.terms(row[:-1]))) for row in shares]
    statement = "points that lie on the curve are fitted perfectly"
    yield from f.expect_fit(statement, with_y(rows, y), y)


@Identity
def shifting_x_changes_nothing(f: Fitter, rows: Rows) -> Complaints:
    """ŷ(x + d, y) = ŷ(x, y)"""
    shifted = with_each_x(rows, _shifted)
    yield from f.expect_fit("shifting x changes no fitted value", shifted, f.fitted(rows))


@Identity
def scaling_x_changes_nothing(f: Fitter, rows: Rows) -> Complaints:
    """ŷ(c·x, y) = ŷ(x, y)"""
    scaled = with_each_x(rows, lambda x: [-3 * value / 4 for value in x])
    statement = "multiplying x by −0.75 changes no fitted value"
    yield from f.expect_fit(statement, scaled, f.fitted(rows))


@Identity
def shifting_y_shifts_the_fit(f: Fitter, rows: Rows) -> Complaints:
    """ŷ(x, y + d) = ŷ(x, y) + d"""
    d = 2 * reach(y_of(rows))
    shifted = with_y(rows, [value + d for value in y_of(rows)])
    statement = f"adding {float(d):g} to y adds as much to each fitted value"
    yield from f.expect_fit(statement, shifted, [value + d for value in f.fitted(rows)])


@Identity
def scaling_y_scales_the_fit(f: Fitter, rows: Rows) -> Complaints:
    """ŷ(x, c·y) = c·ŷ(x, y)"""
    scaled = with_y(rows, [-3 * value for value in y_of(rows)])
    statement = "multiplying y by −3 does the same to each fitted value"
    yield from f.expect_fit(statement, scaled, [-3 * value for value in f.fitted(rows)])


@Identity
def order_of_rows_changes_nothing(f: Fitter, rows: Rows) -> Complaints:
    """Sums do not depend on their order, so the fit does not."""
    places = list(range(len(rows)))
    for order in (places[::-1], places[1::2] + places[::2]):
        by_place = dict(zip(order, f.fitted(tuple(rows[i] for i in order))))
        statement = "the order of the rows changes no fitted value"
        yield from f.expect_fit(statement, rows, [by_place[i] for i in places])


@Identity
def repeating_rows_changes_nothing(f: Fitter, rows: Rows) -> Complaints:
    """With every row given twice, both sides of the normal equations double."""
    statement = "giving every row twice changes no fitted value"
    yield from f.expect_fit(statement, rows + rows, f.fitted(rows))


ALL = (
    residuals_sum_to_zero,
    residuals_are_orthogonal,
    variation_splits_in_two,
    perfect_fit_is_found,
    shifting_x_changes_nothing,
    scaling_x_changes_nothing,
    shifting_y_shifts_the_fit,
    scaling_y_scales_the_fit,
    order_of_rows_changes_nothing,
    repeating_rows_changes_nothing,
)


@Identity
def agrees_with_exact(f: Fitter, rows: Rows) -> Complaints:
    """The results are the right ones. It is not among `ALL`, which need no right answer."""
    attempt = f.candidate.judge(rows)
    if attempt.error:
        raise f.candidate.failure(rows, attempt.complaint) from attempt.error
    if attempt.fault:
        yield attempt.complaint


def _as_shares_of_the_span(column: list[float]) -> list[float]:
    width = span(column)
    return [value / width for value in centered(column)]


def _shifted(column: list[float]) -> list[float]:
    """By a share of the column's span, which neither swamps it nor is lost in it."""
    step = span(column) / 8
    return [value + step for value in column]


def _squares(values: Iterable[float]) -> float:
    return sum(value * value for value in values)


# The user's own data


def _in_the_form_of(given: Any, values: list[Any]) -> Any:
    """Changed values as a tuple, a pandas Series or a NumPy array, if the user's own were one."""
    if type(given) is tuple or hasattr(given, "iloc"):
        return type(given)(values)
    return sys.modules["numpy"].array(values) if hasattr(given, "ndim") else values


def _plain(value: Any) -> Any:
    """Python's own kind of number, in which the identities can do their arithmetic."""
    if type(value) in (float, int, Fraction):
        return value
    return int(value) if isinstance(value, Integral) else float(value)


def _checked_rows(task: FitTask, x: Any, y: Any, number_type: Callable[[Any], Any]) -> Rows:
    if len(x) != len(y):
        raise RegressionError(f"x has {len(x)} values and y has {len(y)}. Give one y for each x.")
    try:
        rows = tuple(tuple(map(number_type, row)) for row in task.rows_from(x, y))
        is_data = all(len(row) == len(rows[0]) and all(map(isfinite, row)) for row in rows)
    except (TypeError, ValueError, OverflowError):
        is_data = False
    if not is_data:
        raise RegressionError(
            'x and y must be lists of finite numbers. With kind="multiple", x must be a list of '
            "rows, all of one length."
        )
    if not rows or not all(map(span, columns_of(rows)[:-1])):
        raise RegressionError("x is constant, so there is no fit to test. Give different values.")
    return rows
