"""The checks for users' own code pass honest floats, and catch and name the usual slips."""

import statistics

import oracle
import pytest
from oracle import centered, dot, mean

import pureregress as pr
from pureregress.testing import check_line, check_quadratic, check_r_squared


def centered_line(x, y):
    slope = dot(centered(x), centered(y)) / dot(centered(x), centered(x))
    return slope, mean(y) - slope * mean(x)


def raw_sums_line(x, y):
    n = len(x)
    slope = (n * dot(x, y) - sum(x) * sum(y)) / (n * dot(x, x) - sum(x) ** 2)
    return slope, mean(y) - slope * mean(x)


def uncentered_line(x, y):
    slope = dot(x, y) / dot(x, x)
    return slope, mean(y) - slope * mean(x)


def float_quadratic(x, y):
    columns = oracle.powers(x, 2)
    rows = [[dot(u, v) for v in [*columns, y]] for u in columns]
    for k in range(3):
        pivot = [value / rows[k][k] for value in rows[k]]
        rows = [
            pivot if i == k else [a - row[k] * b for a, b in zip(row, pivot)]
            for i, row in enumerate(rows)
        ]
    return [row[-1] for row in rows]


def float_r_squared(m, p):
    return 1 - sum((a - b) ** 2 for a, b in zip(m, p)) / dot(centered(m), centered(m))


def raw_sums_r_squared(m, p):
    return 1 - sum((a - b) ** 2 for a, b in zip(m, p)) / (dot(m, m) - sum(m) ** 2 / len(m))


@pytest.mark.parametrize(
    ("check", "f"),
    [
        (check_line, getattr(statistics, "linear_regression", centered_line)),
        (check_quadratic, lambda x, y: pr.fit(x, y, 2).coefficients.values()),
        (check_r_squared, float_r_squared),
    ],
)
def test_careful_code_passes_even_the_hard_level(check, f):
    assert check(f, hard=True) is None


@pytest.mark.parametrize(
    ("check", "f"),
    [
        (check_line, raw_sums_line),
        (check_quadratic, float_quadratic),
        (check_r_squared, raw_sums_r_squared),
    ],
)
def test_naive_floats_pass_until_the_data_is_hard(check, f):
    check(f)
    with pytest.raises(AssertionError, match="rounding is the cause"):
        check(f, hard=True)


@pytest.mark.parametrize(
    ("check", "f", "message"),
    [
        (
            check_line,
            uncentered_line,
            r"x = \[\S+, \S+\], y.*right answer is slope.*orthogonal to x.*uncentered slope",
        ),
        (check_line, lambda x, y: centered_line(x, y)[::-1], "swapped"),
        (check_line, lambda x, y: (centered_line(x, y)[0], mean(y)), "passes through the means"),
        (check_line, lambda x, y: [round(v, 3) for v in centered_line(x, y)], "right answer"),
        (check_line, lambda x, y: 1 / 0, "raised ZeroDivisionError"),
        (check_line, lambda x, y: None, "returned None"),
        (check_line, lambda x, y: (float("nan"), 0), "returned"),
        (check_quadratic, lambda x, y: float_quadratic(x, y)[::-1], "reversed"),
        (
            check_quadratic,
            lambda x, y: (*centered_line(x, y)[::-1], 0),
            "orthogonal to x².*straight line",
        ),
        (check_r_squared, lambda m, p: pr.correlation(m, p) ** 2, "squared correlation"),
    ],
)
def test_a_slip_is_caught_and_named(check, f, message):
    with pytest.raises(AssertionError, match="(?s)" + message):
        check(f)
