"""Check your own regression code against the exact answers. This module needs Hypothesis.

>>> def through_origin(x, y):
...     return sum(a * b for a, b in zip(x, y)) / sum(a * a for a in x), 0
>>> check_line(through_origin)  # doctest: +ELLIPSIS
Traceback (most recent call last):
AssertionError: through_origin is wrong for x = [...
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .basics import correlation, mean, r_squared
from .errors import RegressionWarning
from .models.fitting import fit

try:
    from hypothesis import HealthCheck, find, settings
    from hypothesis import strategies as st
    from hypothesis.errors import NoSuchExample
except ImportError as error:
    raise ImportError("pureregress.testing needs Hypothesis: pip install hypothesis") from error

Data = tuple[list[float], list[float]]
Function = Callable[[list[float], list[float]], Any]
Answer = Callable[[list[float], list[float]], Sequence[float]]

_TOLERANCE = 1e-7  # Far above what rounding does to honest code, and far below any slip.
_OFFSETS = (0, 2000, 10**6, 1_700_000_000)  # Years, meter readings and timestamps.
_PROBE = [1.0, 2.0, 3.0, 5.0], [2.0, 3.9, 6.1, 7.0]  # No two slips agree on these.


def values() -> st.SearchStrategy[float]:
    """Numbers as people type them: one decimal, from −100 to 100."""
    return st.one_of(st.integers(-9, 9).map(float), st.integers(-1000, 1000).map(lambda n: n / 10))


@st.composite
def points(draw: st.DrawFn, degree: int = 1, hard: bool = False) -> Data:
    """Lists x and y that determine a polynomial of this degree, with y not constant.

    With `hard`, the data may lie far from 0, where sums of raw powers lose their digits.
    """
    reach = max(5, degree)
    places = st.integers(-reach, reach).map(float) | st.integers(-2 * reach, 2 * reach).map(
        lambda n: n / 2
    )
    distinct = max(2, degree + 1)
    x = draw(st.lists(places, min_size=distinct, max_size=distinct, unique=True))
    x += draw(st.lists(places, max_size=15))
    y = draw(st.lists(values(), min_size=len(x), max_size=len(x)).filter(lambda y: len(set(y)) > 1))
    offset = draw(st.sampled_from(_OFFSETS)) if hard else 0
    return [value + offset for value in x], y


def predictions(hard: bool = False) -> st.SearchStrategy[Data]:
    """Lists of measured values, not all the same, and of predictions for them."""
    return points(1, hard).map(_moved_together)


def _moved_together(data: Data) -> Data:
    measured, errors = data
    return measured, [value + round(error * 2) / 2 for value, error in zip(measured, errors)]


class _Task(NamedTuple):
    arguments: tuple[str, str]
    results: tuple[str, ...]
    exact: Answer
    scales: Answer  # Of each result's error.
    broken: Callable[[list[float], list[float], Sequence[float]], str]
    slips: dict[str, Answer]


def check_line(f: Function, hard: bool = False) -> None:
    """Raise an AssertionError unless f(x, y) gives the least-squares (slope, intercept)."""
    slips: dict[str, Answer] = {
        "This is the uncentered slope, Σxy / Σx² of the raw values, which belongs to the line "
        "through the origin. Subtract the means first.": lambda x, y: [fit(x, y, 1, False).slope],
        "The two are swapped: return the slope first.": lambda x, y: _coefficients(x, y, 1),
        "This is the slope of x on y. Divide by Σx², not Σy².": lambda x, y: [fit(y, x).slope],
        "This is the correlation. The slope is r·sy / sx.": lambda x, y: [correlation(x, y)],
    }
    task = _Task(
        ("x", "y"),
        ("slope", "intercept"),
        lambda x, y: _coefficients(x, y, 1)[::-1],
        lambda x, y: _scales(x, y, 1)[::-1],
        lambda x, y, got: _broken_normal_equation(x, y, got[::-1]),
        slips,
    )
    _check(f, task, points(1, hard))


def check_quadratic(f: Function, hard: bool = False) -> None:
    """Raise an AssertionError unless f(x, y) gives the (a, b, c) of y = a + b·x + c·x²."""
    slips: dict[str, Answer] = {
        "The order is reversed: return the constant first.": lambda x, y: _coefficients(x, y, 2)[
            ::-1
        ],
        "This is the best straight line.": lambda x, y: _coefficients(x, y, 1),
    }
    task = _Task(
        ("x", "y"),
        ("a", "b", "c"),
        lambda x, y: _coefficients(x, y, 2),
        lambda x, y: _scales(x, y, 2),
        _broken_normal_equation,
        slips,
    )
    _check(f, task, points(2, hard))


def check_r_squared(f: Function, hard: bool = False) -> None:
    """Raise an AssertionError unless f(measured, predicted) gives R²."""
    slips: dict[str, Answer] = {
        "This is the squared correlation, which is R² only for least-squares predictions.": (
            lambda m, p: [correlation(m, p) ** 2]
        ),
        "The arguments are swapped: measured comes first.": lambda m, p: [r_squared(p, m)],
        "This is SSE / SST. Subtract it from 1.": lambda m, p: [1 - r_squared(m, p)],
    }
    task = _Task(
        ("measured", "predicted"),
        ("R²",),
        lambda m, p: [r_squared(m, p)],
        lambda m, p: [1],
        lambda m, p, got: "R² = 1 − Σ(m − p)² / Σ(m − m̄)²",
        slips,
    )
    _check(f, task, predictions(hard))


def _coefficients(x: list[float], y: list[float], degree: int) -> list[float]:
    return list(fit(x, y, degree).coefficients.values())


def _scales(x: list[float], y: list[float], degree: int) -> list[float]:
    """A lower coefficient is the curve carried back to x = 0, which magnifies rounding."""
    height, reach = max(map(abs, y)), max(1.0, *map(abs, x))
    return [height * reach ** (degree - power) for power in range(degree + 1)]


def _broken_normal_equation(x: list[float], y: list[float], got: Sequence[float]) -> str:
    def curve(at: float) -> Fraction:
        return sum((Fraction(c) * Fraction(at) ** k for k, c in enumerate(got)), Fraction(0))

    errors = [Fraction(b) - curve(a) for a, b in zip(x, y)]
    statements = [
        "the residuals sum to zero" + ", so the line passes through the means" * (len(got) == 2),
        "the residuals are orthogonal to x",
        "the residuals are orthogonal to x²",
    ]
    middle, height = Fraction(mean(x)), Fraction(max(map(abs, y)))
    # Around the middle of x, so that an offset does not make every equation look like the first.
    moments = [
        [e * (Fraction(a) - middle) ** k for a, e in zip(x, errors)] for k in range(len(got))
    ]
    totals: list[Fraction] = [sum(terms, Fraction(0)) for terms in moments]
    worst = max(range(len(got)), key=lambda k: abs(totals[k]))
    power = next((k for k, total in enumerate(totals) if abs(total) > height * _TOLERANCE), worst)
    factor = ["", "·(x − x̄)", "·(x − x̄)²"][power]
    return f"{statements[power]}; but here Σ(y − ŷ){factor} = {float(totals[power]):.6g}"


def _call(f: Function, task: _Task, data: Data) -> list[float] | str:
    """The function's results, or what went wrong instead."""
    try:
        result = f(list(data[0]), list(data[1]))
    except Exception as error:
        return f"It raised {error!r}"
    try:
        numbers = [float(value) for value in ([result] if len(task.results) == 1 else result)]
    except (TypeError, ValueError, OverflowError):
        numbers = []
    is_finite = all(abs(number) < 1e300 for number in numbers)
    return numbers if len(numbers) == len(task.results) and is_finite else f"It returned {result!r}"


def _is_close(got: Sequence[float] | str, right: Sequence[float], scales: Sequence[float]) -> bool:
    return not isinstance(got, str) and all(
        abs(a - b) <= _TOLERANCE * (abs(b) + scale) for a, b, scale in zip(got, right, scales)
    )


def _check(f: Function, task: _Task, strategy: st.SearchStrategy[Data]) -> None:
    def is_wrong(data: Data) -> bool:
        return not _is_close(_call(f, task, data), task.exact(*data), task.scales(*data))

    seeded = settings(
        max_examples=300, derandomize=True, database=None, deadline=None,
        suppress_health_check=list(HealthCheck),
    )  # fmt: skip
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RegressionWarning)
        try:
            data = find(strategy, is_wrong, settings=seeded)
        except NoSuchExample:
            return
        raise AssertionError(_report(f, task, data))


def _report(f: Function, task: _Task, data: Data) -> str:
    def named(names: Sequence[str], numbers: Sequence[Any]) -> str:
        return ", ".join(f"{name} = {number!r}" for name, number in zip(names, numbers))

    got, probed = _call(f, task, data), _call(f, task, _PROBE)
    lines = [
        f"{getattr(f, '__name__', 'The function')} is wrong for {named(task.arguments, data)}.",
        f"{got}." if isinstance(got, str) else f"It gave {named(task.results, got)}.",
        f"The right answer is {named(task.results, task.exact(*data))}.",
    ]
    if not isinstance(got, str):
        lines.append(f"Broken identity: {task.broken(*data, got)}.")
    lines += [
        slip for slip, answer in task.slips.items() if _is_close(probed, answer(*_PROBE), [1] * 3)
    ]
    if min(data[0]) > _OFFSETS[1] / 2 and _is_close(probed, task.exact(*_PROBE), [1] * 3):
        lines.append(
            "It is right near 0, so rounding is the cause. Center the data before summing."
        )
    return "\n".join(lines)
