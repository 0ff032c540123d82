"""Every wrong way to fit is caught, and its author is told the slip, or else only what was seen."""

import re
from math import sqrt
from statistics import median

import pytest
from float_fits import (
    determinant,
    eliminate,
    line,
    multiple,
    on_columns,
    quadratic,
    r_squared,
    sse,
    sst,
    through_the_means,
)
from oracle import centered, dot, mean

import pureregress as pr
from pureregress.testing import check_line, check_multiple, check_quadratic, check_r_squared


def slope(formula):
    return lambda x, y: line(x, y, formula)


def slope_from_data(formula):
    return lambda x, y: through_the_means(x, y, formula(x, y, line(x, y)[0]))


def intercept(formula):
    return lambda x, y: (line(x, y)[0], formula(x, y, line(x, y)[0]))


def on_pairs(change):
    return lambda x, y: line(*zip(*change(list(zip(x, y)))))


def each_result(change):
    return lambda x, y: [change(value) for value in line(x, y)]


def by_correlation(x, y):
    r = dot(centered(x), centered(y)) / sqrt(sst(x) * sst(y))
    return through_the_means(x, y, r * sqrt(sst(y) / sst(x)))


def without_outliers(pairs):
    y = [v for _, v in pairs]
    middle, deviation = mean(y), sqrt(sst(y) / len(y))
    return [(u, v) for u, v in pairs if abs(v - middle) <= 4 * deviation]


def centering_in_place(x, y):
    answer = line(x, y)
    x[:] = centered(x)
    return answer


def adding_ones_in_place(rows, y):
    for row in rows:
        row.insert(0, 1.0)
    return on_columns(list(zip(*rows)), y)


def guarded(matrix, rhs):
    return [0, 0, 0] if abs(determinant(matrix)) < 1e-12 else eliminate(matrix, rhs)


def ridge(matrix, rhs):
    for k, row in enumerate(matrix):
        row[k] += 1e-10
    return eliminate(matrix, rhs)


def distinct_rows_only(rows, y):
    return multiple(*zip(*dict.fromkeys(zip(map(tuple, rows), y))))


def one_at_a_time(rows, y):
    return mean(y), *(line(x, y)[0] for x in zip(*rows))


LINES = {
    "uncentered": (slope_from_data(lambda x, y, a: dot(x, y) / dot(x, x)), "uncentered slope"),
    "raw denominator": (slope_from_data(lambda x, y, a: a * sst(x) / dot(x, x)), "numerator is ri"),
    "raw numerator": (slope_from_data(lambda x, y, a: dot(x, y) / sst(x)), "denominator is right"),
    "cov over var": (slope_from_data(lambda x, y, a: a * len(x) / (len(x) - 1)), "large by n / ("),
    "var over cov": (slope_from_data(lambda x, y, a: a * (len(x) - 1) / len(x)), "small by n / ("),
    "one average": (slope_from_data(lambda x, y, a: a / len(x)), "Only one of the slope's"),
    "x on y": (slope_from_data(lambda x, y, a: line(y, x)[0]), "slope of x on y"),
    "correlation": (slope_from_data(lambda x, y, a: pr.correlation(x, y)), "is the correlation"),
    "two deviations": (slope_from_data(lambda x, y, a: sqrt(sst(y) / sst(x))), "without the corr"),
    "upside down": (slope(lambda sxy, sxx: sxx / sxy), "upside down"),
    "floor division": (slope(lambda sxy, sxx: sxy // sxx), "not //"),
    "abs": (slope(lambda sxy, sxx: abs(sxy) / sxx), "sign is lost"),
    "negated": (slope(lambda sxy, sxx: -sxy / sxx), "sign is wrong"),
    "never negative": (slope(lambda sxy, sxx: max(0, sxy / sxx)), "may be negative"),
    "added epsilon": (slope(lambda sxy, sxx: sxy / (sxx + 1e-9)), "1e-09 is added to Σ(x − x̄)²"),
    "machine epsilon": (slope(lambda sxy, sxx: sxy / (sxx + 2.2e-16)), "tried on a tiny x"),
    "threshold": (slope(lambda sxy, sxx: 0 if sxx < 1e-6 else sxy / sxx), "x in small or large"),
    "low threshold": (slope(lambda sxy, sxx: 0 if sxx < 1e-24 else sxy / sxx), "on a tiny x"),
    "at least 1": (slope(lambda sxy, sxx: sxy / max(sxx, 1)), "tried on a few rows"),
    "guard on sxy": (slope(lambda sxy, sxx: sxy / sxx if abs(sxy) > 1e-15 else 0), "y in small"),
    "clipped": (slope(lambda sxy, sxx: max(-1e9, min(1e9, sxy / sxx))), "y in small or large"),
    "plus": (intercept(lambda x, y, a: mean(y) + a * mean(x)), "ȳ + a·x̄"),
    "means swapped": (intercept(lambda x, y, a: mean(x) - a * mean(y)), "means swapped"),
    "mean of y": (intercept(lambda x, y, a: mean(y)), "passes through the means"),
    "first point": (intercept(lambda x, y, a: y[0] - a * x[0]), "from the first point"),
    "medians": (intercept(lambda x, y, a: median(y) - a * median(x)), "from the medians"),
    "by way of x̄": (
        intercept(lambda x, y, a: (mean(y) / mean(x) - a) * mean(x)),
        "a mean of exactly 0",
    ),
    "never 0": (intercept(lambda x, y, a: mean(y) - a * mean(x) or 0.001), "intercept = 0.001"),
    "swapped": (lambda x, y: line(x, y)[::-1], "return the slope first"),
    "rounded": (each_result(lambda v: round(v, 3)), "rounded to 3 decimals"),
    "finely rounded": (each_result(lambda v: round(v, 12)), "rounded to 12 decimals"),
    "four digits": (each_result(lambda v: float(f"{v:.4g}")), "4 significant digits"),
    "first 20": (on_pairs(lambda pairs: pairs[:20]), "Only the first 20 rows"),
    "first 1000": (on_pairs(lambda pairs: pairs[:1000]), "Only the first 1,000 rows"),
    "last 50": (on_pairs(lambda pairs: pairs[-50:]), "Only the last 50 rows"),
    "thinned": (
        on_pairs(lambda pairs: pairs[:: 1 + len(pairs) // 100]),
        "tried on many rows",
    ),
    "no last row": (on_pairs(lambda pairs: pairs[:-1]), "last row is left out"),
    "no first row": (on_pairs(lambda pairs: pairs[1:]), "first row is left out"),
    "set": (on_pairs(set), "as a set does"),
    "dict": (on_pairs(lambda pairs: dict(pairs).items()), "as a dict does"),
    "dict by y": (on_pairs(lambda pairs: {p[1]: p for p in pairs}.values()), "repeated values"),
    "x capped": (lambda x, y: line([min(u, 1e9) for u in x], y), "tried on a huge x"),
    "x unsigned": (lambda x, y: line([abs(u) for u in x], y), "lost its signs"),
    "no zeros": (on_pairs(lambda pairs: [p for p in pairs if all(p)]), "a value is 0"),
    "no zero y": (on_pairs(lambda pairs: [p for p in pairs if p[1]]), "in which y is 0"),
    "no outliers": (on_pairs(without_outliers), "Broken identity"),
    "both sorted": (lambda x, y: line(sorted(x), sorted(y)), "sorted on its own"),
    "x sorted": (lambda x, y: line(sorted(x), y), "sorted on its own"),
    "whole data": (lambda x, y: line([int(u) for u in x], [int(v) for v in y]), "data was cut"),
    "rounded data": (lambda x, y: line(x, [round(v, 6) for v in y]), "y in small"),
    "constant y": (by_correlation, "tried on a constant y"),
    "needs three": (lambda x, y: line(x, y) if len(x) > 2 else (0, 0), "tried on a few rows"),
    "in place": (centering_in_place, "changed its caller's x"),
    "nan": (lambda x, y: (float("nan"), 0), "It gave slope = nan"),
    "huge": (lambda x, y: (1e308, -1e308), "It gave slope = 1e+308"),
}
QUADRATICS = {
    "reversed": (lambda x, y: quadratic(x, y)[::-1], "reversed"),
    "a line": (lambda x, y: (*line(x, y)[::-1], 0), "best straight line"),
    "left centered": (lambda x, y: quadratic(centered(x), y), "Multiply them out"),
    "guarded": (lambda x, y: quadratic(x, y, guarded), "tried on a tiny x"),
    "ridge": (lambda x, y: quadratic(x, y, ridge), "x in small or large units"),
}
MULTIPLES = {
    "one at a time": (one_at_a_time, "one predictor alone"),
    "intercept last": (lambda r, y: on_columns([*zip(*r), [1] * len(y)], y), "return it first"),
    "no ones": (lambda r, y: (0, *on_columns(list(zip(*r)), y)), "column of ones"),
    "no intercept": (lambda r, y: multiple(r, y)[1:], "must return 3 numbers (intercept, b₁, b₂)"),
    "mean of y": (lambda r, y: (mean(y), *multiple(r, y)[1:]), "This intercept is ȳ."),
    "ridge": (lambda r, y: multiple(r, y, ridge), "x in small or large units"),
    "distinct rows": (distinct_rows_only, "as a set does"),
    "in place": (adding_ones_in_place, "changed its caller's rows"),
}
R_SQUAREDS = {
    "r squared": (lambda m, p: pr.correlation(m, p) ** 2, "squared correlation"),
    "swapped": (lambda m, p: r_squared(p, m), "measured comes first"),
    "the rest": (lambda m, p: sse(m, p) / sst(m), "Subtract it from 1"),
    "explained": (lambda m, p: sse(p, [mean(m)] * len(m)) / sst(m), "SSR / SST"),
    "uncentered": (lambda m, p: 1 - sse(m, p) / dot(m, m), "around 0"),
    "bias forgiven": (lambda m, p: r_squared(centered(m), centered(p)), "constant bias"),
    "never negative": (lambda m, p: max(0, r_squared(m, p)), "may be negative"),
    "epsilon": (lambda m, p: 1 - sse(m, p) / (sst(m) + 1e-12), "small or large units"),
}
GALLERY = [
    pytest.param(check, f, advice, id=f"{check.__name__}: {name}")
    for check, entries in [
        (check_line, LINES),
        (check_quadratic, QUADRATICS),
        (check_multiple, MULTIPLES),
        (check_r_squared, R_SQUAREDS),
    ]
    for name, (f, advice) in entries.items()
]


@pytest.mark.parametrize(("check", "f", "advice"), GALLERY)
def test_wrong_code_is_caught_and_its_slip_is_named(check, f, advice):
    with pytest.raises(AssertionError, match=re.escape(advice)) as caught:
        check(f)
    assert "Center the data" not in str(caught.value)


@pytest.mark.parametrize("key", [lambda x: len(x), tuple, lambda x: None])
def test_a_cache_with_a_poor_key_is_caught(key):
    answers = {}
    with pytest.raises(AssertionError, match="gave in an earlier call"):
        check_line(lambda x, y: answers.setdefault(key(x), line(x, y)))


def test_rows_kept_from_call_to_call_are_caught():
    seen = []

    def hoarding(x, y):
        seen.extend(zip(x, y))
        return line(*zip(*seen))

    with pytest.raises(AssertionError, match="depends on earlier calls"):
        check_line(hoarding)


def test_single_precision_is_caught():
    np = pytest.importorskip("numpy")
    with pytest.raises(AssertionError, match=r"off by .* 1\.0e-07 is allowed"):
        check_line(lambda x, y: line(np.float32(x), np.float32(y)))


def test_a_loose_test_for_a_constant_y_is_caught():
    def hasty(x, y):
        is_flat = all(abs(value - y[0]) <= 1e-5 * abs(y[0]) for value in y)
        return (0, y[0]) if is_flat else line(x, y)

    with pytest.raises(AssertionError, match="a nearly constant y"):
        check_line(hasty)


def test_significant_digits_are_not_taken_for_decimals():
    with pytest.raises(AssertionError, match="rounded to 6 significant digits"):
        check_line(lambda x, y: [float(f"{value:.6g}") for value in line(x, y)])


def test_a_result_that_is_only_close_is_called_so():
    with pytest.raises(AssertionError, match="only meant to come close, pass tolerance="):
        check_line(lambda x, y: [value * (1 + 1e-5) for value in line(x, y)])


def without(is_dropped):
    return on_pairs(lambda pairs: [(u, v) for u, v in pairs if not is_dropped(u, v)])


NO_USUAL_SLIP = {
    "a code for a missing y": without(lambda u, v: v == -999),
    "a code for a missing x": without(lambda u, v: u == 99),
    "a large y": without(lambda u, v: abs(v) > 100),
    "an x of 0": without(lambda u, v: u == 0),
    "a y of 0 beside an x of 0": without(lambda u, v: u == v == 0),
    "outliers": on_pairs(without_outliers),
    "thinned": on_pairs(lambda pairs: pairs[:: 1 + len(pairs) // 100]),
    "an odd row out": on_pairs(lambda pairs: pairs[:-1] if len(pairs) == 8 else pairs),
    "a repeated y": on_pairs(lambda pairs: {p[1]: p for p in pairs}.values()),
    "a threshold on sxy": slope(lambda sxy, sxx: sxy / sxx if abs(sxy) > 1e-15 else 0),
    "a threshold on sxx": slope(lambda sxy, sxx: 0 if sxx < 1e-24 else sxy / sxx),
    "small slopes lose their sign": slope(
        lambda sxy, sxx: abs(sxy / sxx) if sxx < 1 else sxy / sxx
    ),
}


@pytest.mark.parametrize("f", NO_USUAL_SLIP.values(), ids=list(NO_USUAL_SLIP))
def test_a_slip_that_fits_only_the_example_is_not_named(f):
    with pytest.raises(AssertionError) as caught:
        check_line(f)
    assert str(caught.value).splitlines()[-1].startswith("It first failed when it was tried on")


@pytest.mark.parametrize("truncated", ["x", "y"])
def test_code_that_keeps_whole_numbers_whole_is_caught(truncated):
    def into_the_same_type(values):
        return [type(values[0])(value) for value in centered(values)]

    def f(x, y):
        xc = into_the_same_type(x) if truncated == "x" else centered(x)
        yc = into_the_same_type(y) if truncated == "y" else centered(y)
        return through_the_means(x, y, dot(xc, yc) / dot(xc, xc))

    with pytest.raises(AssertionError, match="whole numbers of type int") as caught:
        check_line(f)
    assert set(map(type, getattr(caught.value, truncated))) == {int}


def test_centering_into_an_array_of_ints_is_caught():
    np = pytest.importorskip("numpy")

    def f(rows, y):
        xc = np.zeros_like(rows)
        xc[:] = rows - np.mean(rows, axis=0)
        slopes = np.linalg.solve(xc.T @ xc, xc.T @ (y - np.mean(y)))
        return np.mean(y) - np.mean(rows, axis=0) @ slopes, slopes

    with pytest.raises(AssertionError, match="whole numbers of type int"):
        check_multiple(f)
