"""The usual slips, each with the formula that makes it. Code that agrees with one has made it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import floor, sqrt
from operator import mul, neg
from statistics import fmean as mean
from statistics import median
from typing import NamedTuple, Optional

from ..core import correlation, r_squared, slope
from ..document.wording import counted
from .rows import (
    Rows,
    centered,
    columns_of,
    from_columns,
    with_each_column,
    with_each_x,
    with_y,
    y_of,
)
from .tasks import LineTask, MultipleTask, QuadraticTask, RSquaredTask, Task

Results = Sequence[Optional[float]]  # None stands for a result that the slip says nothing about.


class Slip(NamedTuple):
    advice: str
    results: Callable[[Rows], Results]
    to_the_last_bit: bool = False  # A slip in rounding is too small to be told any other way.


def slips_for(task: Task, example: Rows) -> Iterator[Slip]:
    if isinstance(task, LineTask):
        yield from _in_a_line()
    elif isinstance(task, QuadraticTask):
        yield from _in_a_quadratic(task)
    elif isinstance(task, MultipleTask):
        yield from _in_a_multiple_regression(task)
    elif isinstance(task, RSquaredTask):
        yield from _in_r_squared()
    yield from _in_the_data(task, len(example))
    yield from _in_the_results(task)


class _LineSums:
    """x and y, and the sums that a line is made from."""

    def __init__(self, rows: Rows) -> None:
        self.x, self.y = x, y = columns_of(rows)
        self.n, self.x_mean, self.y_mean = len(rows), mean(x), mean(y)
        xc, yc = centered(x), centered(y)
        self.sxx, self.sxy, self.syy = _dot(xc, xc), _dot(xc, yc), _dot(yc, yc)
        self.sx, self.sy, self.raw_xx, self.raw_xy = sum(x), sum(y), _dot(x, x), _dot(x, y)
        self.slope = self.sxy / self.sxx


def _dot(u: Sequence[float], v: Sequence[float]) -> float:
    return float(sum(map(mul, u, v)))


def _in_a_line() -> Iterator[Slip]:
    sums = cache(_LineSums)

    def in_slope(advice: str, formula: Callable[[_LineSums], float], bits: bool = False) -> Slip:
        return Slip(advice, lambda rows: [formula(sums(rows)), None], to_the_last_bit=bits)

    def in_intercept(mistake: str, formula: Callable[[_LineSums], float]) -> Slip:
        advice = f"This intercept is {mistake}. With a for the slope, it should be ȳ − a·x̄."
        return Slip(advice, lambda rows: [sums(rows).slope, formula(sums(rows))])

    yield Slip(
        "The two are swapped: return the slope first.", lambda rows: LineTask().answer(rows)[::-1]
    )
    yield in_slope(
        "This is the uncentered slope, Σxy / Σx² of the raw values, which belongs to the line "
        "through the origin. Subtract the means first.",
        lambda s: s.raw_xy / s.raw_xx,
    )
    yield in_slope(
        "The numerator is right, but it is divided by Σx² of the raw values. Divide by Σ(x − x̄)².",
        lambda s: s.sxy / s.raw_xx,
    )
    yield in_slope(
        "The denominator is right, but the numerator is Σxy of the raw values. "
        "It should be Σ(x − x̄)(y − ȳ).",
        lambda s: s.raw_xy / s.sxx,
    )
    yield in_slope(
        "The slope is too large by n / (n − 1): the covariance is divided by n − 1, and the "
        "variance by n. Divide both by the same. (NumPy's cov uses n − 1, and its var uses n.)",
        lambda s: s.slope * s.n / (s.n - 1),
    )
    yield in_slope(
        "The slope is too small by n / (n − 1): the covariance is divided by n, and the variance "
        "by n − 1. Divide both by the same.",
        lambda s: s.slope * (s.n - 1) / s.n,
    )
    one_average = "Only one of the slope's two sums was divided by n. Divide both, or neither."
    yield in_slope(one_average, lambda s: s.slope * s.n)
    yield in_slope(one_average, lambda s: s.slope / s.n)
    yield in_slope(
        "This is the slope of x on y. Divide by Σ(x − x̄)², not Σ(y − ȳ)².", lambda s: s.sxy / s.syy
    )
    yield in_slope(
        "The slope is upside down. Σ(x − x̄)² goes below the line.", lambda s: s.sxx / s.sxy
    )
    yield in_slope(
        "This is the correlation. The slope is r·sy / sx.", lambda s: correlation(s.x, s.y)
    )
    yield in_slope(
        "This is sy / sx, without the correlation. The slope is r·sy / sx.",
        lambda s: sqrt(s.syy / s.sxx),
    )
    yield in_slope(
        "This is the covariance over the standard deviation of x. Divide by the variance.",
        lambda s: s.sxy / sqrt(s.sxx * (s.n - 1)),
    )
    yield in_slope(
        "This is the slope from the first point to the last. Every point must count.",
        lambda s: (s.y[-1] - s.y[0]) / (s.x[-1] - s.x[0]),
    )
    yield in_slope(
        "This is ȳ / x̄. The slope is Σxy / Σx², centered.", lambda s: s.y_mean / s.x_mean
    )
    for one_pass in (
        lambda s: (s.n * s.raw_xy - s.sx * s.sy) / (s.n * s.raw_xx - s.sx * s.sx),
        lambda s: (s.raw_xy - s.sx * s.sy / s.n) / (s.raw_xx - s.sx * s.sx / s.n),
    ):
        advice = "The formula is right, but its raw sums lose their digits. Center the data first."
        yield in_slope(advice, one_pass, bits=True)
    for guard in (float(f"1e-{power}") for power in range(1, 21)):
        advice = f"{guard:g} is added to Σ(x − x̄)². That spoils the fit when x is in small units."
        yield in_slope(advice, partial(lambda added, s: s.sxy / (s.sxx + added), guard), bits=True)
    yield in_intercept("ȳ + a·x̄, with the wrong sign", lambda s: s.y_mean + s.slope * s.x_mean)
    yield in_intercept("a·x̄ − ȳ, the wrong way round", lambda s: s.slope * s.x_mean - s.y_mean)
    yield in_intercept("x̄ − a·ȳ, with the means swapped", lambda s: s.x_mean - s.slope * s.y_mean)
    yield in_intercept("ȳ, the height of the line at x̄ and not at 0", lambda s: s.y_mean)
    yield in_intercept("ȳ − x̄, without the slope", lambda s: s.y_mean - s.x_mean)
    yield in_intercept("Σy − a·Σx, with sums for means", lambda s: s.sy - s.slope * s.sx)
    yield in_intercept("taken from the first point", lambda s: s.y[0] - s.slope * s.x[0])
    yield in_intercept("taken from the medians", lambda s: median(s.y) - s.slope * median(s.x))


def _in_a_quadratic(task: QuadraticTask) -> Iterator[Slip]:
    def straight(rows: Rows) -> Results:
        return [*reversed(LineTask().answer(rows)), 0]

    def around_the_mean(rows: Rows) -> Results:
        x, y = columns_of(rows)
        return task.answer(from_columns([centered(x), y]))

    yield Slip(
        "The order is reversed: return the constant first.", lambda rows: task.answer(rows)[::-1]
    )
    yield Slip("This is the best straight line.", straight)
    yield Slip(
        "These are the coefficients of 1, (x − x̄) and (x − x̄)². Multiply them out to get those of "
        "1, x and x².",
        around_the_mean,
    )


def _in_a_multiple_regression(task: MultipleTask) -> Iterator[Slip]:
    def intercept_last(rows: Rows) -> Results:
        intercept, *slopes = task.answer(rows)
        return [*slopes, intercept]

    def one_at_a_time(rows: Rows) -> Results:
        *predictors, y = columns_of(rows)
        return [None, *(slope(x, y) for x in predictors)]

    def with_mean_for_intercept(rows: Rows) -> Results:
        return [mean(y_of(rows)), *task.answer(rows)[1:]]

    def with_plus_in_intercept(rows: Rows) -> Results:
        intercept, *slopes = task.answer(rows)
        return [2 * mean(y_of(rows)) - intercept, *slopes]

    def through_the_origin(rows: Rows) -> Results:
        # With each row's opposite added, the means are 0, and so is the intercept.
        return [None, *task.answer(rows + with_each_column(rows, partial(map, neg)))[1:]]

    should_be = "It should be ȳ − b₁·x̄₁ − b₂·x̄₂ − …"
    yield Slip("The intercept is last: return it first.", intercept_last)
    yield Slip("The order is reversed: the intercept is first.", lambda r: task.answer(r)[::-1])
    yield Slip(
        "Each slope is that of a line on one predictor alone. Predictors overlap, so the normal "
        "equations must be solved together.",
        one_at_a_time,
    )
    yield Slip(f"This intercept is ȳ. {should_be}", with_mean_for_intercept)
    yield Slip(f"This intercept is ȳ + b₁·x̄₁ + b₂·x̄₂ + … {should_be}", with_plus_in_intercept)
    yield Slip("This is the fit through the origin. Give X a column of ones.", through_the_origin)


def _in_r_squared() -> Iterator[Slip]:
    def slip(advice: str, formula: Callable[[list[float], list[float]], float]) -> Slip:
        return Slip(advice, lambda rows: [formula(*columns_of(rows))])

    def squares(values: Sequence[float], around: float) -> float:
        return sum((value - around) ** 2 for value in values)

    def missed(m: list[float], p: list[float]) -> float:
        return 1 - r_squared(m, p)

    yield slip(
        "This is the squared correlation, which is R² only for least-squares predictions.",
        lambda m, p: correlation(m, p) ** 2,
    )
    yield slip("This is the correlation r, not R².", correlation)
    yield slip("The arguments are swapped: measured comes first.", lambda m, p: r_squared(p, m))
    yield slip("This is SSE / SST. Subtract it from 1.", missed)
    yield slip(
        "This is SSR / SST, which is R² only for least-squares predictions. Use 1 − SSE / SST.",
        lambda m, p: squares(p, mean(m)) / squares(m, mean(m)),
    )
    yield slip(
        "SST is taken around 0. Take it around the mean of the measured values.",
        lambda m, p: 1 - missed(m, p) * squares(m, mean(m)) / squares(m, 0),
    )
    yield slip(
        "SST is taken around the mean of the predictions. Use that of the measured values.",
        lambda m, p: 1 - missed(m, p) * squares(m, mean(m)) / squares(m, mean(p)),
    )
    yield slip(
        "This uses the variance of the errors, which forgives a constant bias. Sum their squares.",
        lambda m, p: r_squared(centered(m), centered(p)),
    )
    yield slip(
        "SSE / SST is off by n / (n − 1): SSE is divided by n, and SST by n − 1. Divide neither.",
        lambda m, p: 1 - missed(m, p) * (len(m) - 1) / len(m),
    )
    yield slip(
        "This is the adjusted R² of a line. Plain R² is 1 − SSE / SST.",
        lambda m, p: 1 - missed(m, p) * (len(m) - 1) / (len(m) - 2),
    )


def _in_the_data(task: Task, length: int) -> Iterator[Slip]:
    """The right formula, on data other than what was given."""

    def slip(advice: str, change: Callable[[Rows], Rows]) -> Slip:
        return Slip(advice, lambda rows: task.answer(change(rows)))

    def each_value(change: Callable[[float], float]) -> Callable[[Rows], Rows]:
        return lambda rows: with_each_column(rows, partial(map, change))

    def one_for_each_x(rows: Rows) -> Rows:
        return tuple({row[:-1]: row for row in rows}.values())

    kept = length - 1  # The example is the shortest that fails, so it is one row too long.
    repeats = "Rows with the same x were merged, as a dict does. Every row must count."
    yield slip("The last row is left out. Check where the loop ends.", lambda rows: rows[:-1])
    yield slip("The first row is left out. Check where the loop starts.", lambda rows: rows[1:])
    yield slip(f"Only the first {kept:,} rows are used.", lambda rows: rows[:kept])
    yield slip(f"Only the last {kept:,} rows are used.", lambda rows: rows[-kept:])
    yield slip(
        "Repeated rows were dropped, as a set does. Every row must count.",
        lambda rows: tuple(set(rows)),
    )
    yield slip(repeats, one_for_each_x)
    yield slip(repeats, lambda rows: one_for_each_x(rows[::-1]))
    unpaired = "A list was sorted on its own, which breaks up the pairs. A fit needs no sorting."
    yield slip(unpaired, lambda rows: with_each_column(rows, sorted))
    yield slip(unpaired, lambda rows: with_y(tuple(sorted(rows)), y_of(rows)))
    yield slip(unpaired, lambda rows: with_y(rows, sorted(y_of(rows))))
    zero = "is 0 are left out, as `if value` would do. 0 is a value like any other."
    yield slip(f"Rows in which a value {zero}", lambda rows: tuple(filter(all, rows)))
    yield slip(f"Rows in which y {zero}", lambda rows: tuple(row for row in rows if row[-1]))
    unsigned = "The data lost its signs. Look for abs()."
    yield slip(unsigned, each_value(abs))
    yield slip(unsigned, lambda rows: with_each_x(rows, partial(map, abs)))
    yield slip(unsigned, lambda rows: with_y(rows, map(abs, y_of(rows))))
    yield slip("The data was cut to whole numbers. Look for int().", each_value(int))


def _in_the_results(task: Task) -> Iterator[Slip]:
    """The right answer, spoiled on its way out."""

    answer = cache(task.answer)

    def slips(advice: str, change: Callable[[float], float], bits: bool = False) -> Iterator[Slip]:
        yield Slip(advice, lambda rows: [change(value) for value in answer(rows)], bits)
        if isinstance(task, LineTask):
            yield Slip(advice, lambda rows: [change(answer(rows)[0]), None], bits)
            yield Slip(advice, lambda rows: [None, change(answer(rows)[1])], bits)

    def rounded(style: str, value: float) -> float:
        return float(format(value, style))

    yield from slips("The sign is wrong. Look for a subtraction that is the wrong way round.", neg)
    yield from slips("The sign is lost. Look for abs(), or the square root of a square.", abs)
    yield from slips("A result may be negative. Do not stop it at 0.", lambda v: max(v, 0))
    yield from slips("This is rounded down to a whole number. Divide with /, not //.", floor)
    yield from slips("This is cut to a whole number. Look for int().", int)
    for unit, style, fewest in (("decimal", "f", 0), ("significant digit", "g", 1)):
        for digits in range(fewest, 13):
            advice = f"A result is rounded to {counted(digits, unit)}. Round only when you print."
            yield from slips(advice, partial(rounded, f".{digits}{style}"), bits=True)
