"""Every honest way to fit passes, however it returns its results."""

import statistics
from collections import namedtuple
from decimal import Decimal
from types import SimpleNamespace

import float_fits as honest
import pytest
from float_fits import cramer, line, through_the_means
from oracle import centered, dot, mean

import pureregress as pr
from pureregress.testing import (
    check_identities,
    check_line,
    check_multiple,
    check_quadratic,
    check_r_squared,
)


def running_line(x, y):
    x_mean = y_mean = sxx = sxy = 0.0
    for n, (u, v) in enumerate(zip(x, y), 1):
        step = u - x_mean
        x_mean, y_mean = x_mean + step / n, y_mean + (v - y_mean) / n
        sxx, sxy = sxx + step * (u - x_mean), sxy + step * (v - y_mean)
    return sxy / sxx, y_mean - sxy / sxx * x_mean


def only_x_centered(x, y):
    return through_the_means(x, y, dot(centered(x), y) / dot(centered(x), centered(x)))


def means_of_products(x, y):
    covariance = dot(x, y) / len(x) - mean(x) * mean(y)
    return through_the_means(x, y, covariance / (dot(x, x) / len(x) - mean(x) ** 2))


def on_sorted_pairs(x, y):
    return line(*zip(*sorted(zip(x, y))))


def refusing_constant_x(x, y):
    if len(set(x)) == 1:
        raise ValueError("x is constant")
    return line(x, y)


CAREFUL = {
    "centered": (check_line, line),
    "running means": (check_line, running_line),
    "only x centered": (check_line, only_x_centered),
    "sorted pairs": (check_line, on_sorted_pairs),
    "an exact guard": (check_line, refusing_constant_x),
    "statistics": (check_line, getattr(statistics, "linear_regression", line)),
    "our line": (check_line, pr.fit),
    "centered quadratic": (check_quadratic, honest.centered_quadratic),
    "our quadratic": (check_quadratic, lambda x, y: pr.fit(x, y, 2)),
    "centered multiple": (check_multiple, honest.centered_multiple),
    "R²": (check_r_squared, honest.r_squared),
}
TEXTBOOK = {
    "raw sums": (check_line, honest.raw_sums_line),
    "means of products": (check_line, means_of_products),
    "elimination": (check_quadratic, honest.quadratic),
    "Cramer": (check_quadratic, lambda x, y: honest.quadratic(x, y, cramer)),
    "multiple elimination": (check_multiple, honest.multiple),
    "raw sums R²": (check_r_squared, honest.raw_sums_r_squared),
}
Backwards = namedtuple("Backwards", "intercept slope")
SHAPES = {
    "attributes": lambda a, b: SimpleNamespace(intercept=b, slope=a),
    "names before order": lambda a, b: Backwards(b, a),
    "keys": lambda a, b: {"r": None, "intercept": b, "slope": a},
    "lists of one": lambda a, b: ([[a]], [b]),
    "a generator": lambda a, b: (Decimal(value) for value in (a, b)),
    "an estimator": lambda a, b: SimpleNamespace(coef_=[a], intercept_=b),
}


@pytest.mark.parametrize(("check", "f"), CAREFUL.values(), ids=list(CAREFUL))
def test_careful_code_passes_even_the_hard_level(check, f):
    assert check(f, hard=True) is None


@pytest.mark.parametrize(("check", "f"), TEXTBOOK.values(), ids=list(TEXTBOOK))
def test_sums_of_raw_powers_pass_until_the_data_is_hard(check, f):
    check(f)
    with pytest.raises(AssertionError, match=r"Center the data first|tried on data far from 0"):
        check(f, hard=True)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=list(SHAPES))
def test_results_are_taken_as_people_return_them(shape):
    assert check_line(lambda x, y: shape(*line(x, y))) is None


def test_code_for_a_fixed_number_of_predictors_passes_when_that_is_said():
    def plane(rows, y):
        return honest.multiple([[u, v] for u, v in rows], y, cramer)

    check_multiple(plane, predictors=2)
    with pytest.raises(AssertionError, match="predictors= fixes their number"):
        check_multiple(plane)


def test_slow_code_is_spared_the_longest_samples(monkeypatch):
    lengths = []

    def counted(x, y):
        lengths.append(len(x))
        return line(x, y)

    monkeypatch.setattr("pureregress.testing.checks.process_time", lambda: sum(lengths) / 1000)
    check_line(counted)
    assert max(lengths) == 110


SOLVERS = {
    "lstsq": lambda la, X, y: la.lstsq(X, y, rcond=None)[0],
    "solve": lambda la, X, y: la.solve(X.T @ X, X.T @ y),
    "inverse": lambda la, X, y: la.inv(X.T @ X) @ X.T @ y[:, None],
    "pseudo-inverse": lambda la, X, y: la.pinv(X.T @ X) @ X.T @ y,
}


@pytest.mark.parametrize("solver", SOLVERS.values(), ids=list(SOLVERS))
def test_numpy_passes_with_any_solver(solver):
    np = pytest.importorskip("numpy")

    def multiple(rows, y):
        return solver(np.linalg, np.column_stack([np.ones(len(y)), rows]), np.array(y))

    assert check_multiple(multiple) is None
    assert check_line(lambda x, y: multiple(x, y)[::-1]) is None
    assert check_quadratic(lambda x, y: multiple([[u, u * u] for u in x], y)) is None


def test_polyfit_passes():
    np = pytest.importorskip("numpy")
    assert check_line(lambda x, y: np.polyfit(x, y, 1), hard=True) is None
    assert check_quadratic(lambda x, y: np.polyfit(x, y, 2)[::-1]) is None


def test_scipy_passes():
    assert check_line(pytest.importorskip("scipy.stats").linregress, hard=True) is None


def descent(x, y, steps=450):
    """Gradient descent with a fixed step, which is right to about four digits."""
    a = b = 0.0
    for _ in range(steps):
        misses = [a * u + b - v for u, v in zip(x, y)]
        a, b = a - 0.02 * dot(misses, x) / len(x), b - 0.02 * mean(misses)
    return a, b


def test_a_search_is_judged_by_its_tolerance():
    check_line(descent, tolerance=1e-3)
    with pytest.raises(AssertionError, match="pass tolerance="):
        check_line(descent)
    with pytest.raises(AssertionError, match=r"off by \d\.\de-0[12] .* 1.0e-03 is allowed"):
        check_line(lambda x, y: descent(x, y, steps=50), tolerance=1e-3)


def test_a_search_keeps_the_identities_within_its_tolerance():
    check_identities(descent, tolerance=1e-2)
    with pytest.raises(AssertionError, match="Broken identity"):
        check_identities(descent, tolerance=1e-6)


@pytest.mark.parametrize(
    ("check", "f"),
    [
        (check_line, line),
        (check_quadratic, honest.quadratic),
        (check_multiple, honest.multiple),
        (check_r_squared, lambda m, p: [honest.r_squared(m, p)]),
    ],
)
def test_every_check_takes_a_tolerance(check, f):
    def close(x, y):
        return [value * (1 + 1e-4) for value in f(x, y)]

    check(close, tolerance=1e-4)
    with pytest.raises(AssertionError, match=r"1\.0e-06 is allowed"):
        check(close, tolerance=1e-6)
