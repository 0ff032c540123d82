"""`core.py` against the closed-form identities of least squares, and by itself in an empty folder.

The arithmetic is exact and each result is rounded once, so most identities hold with `==`.
"""

import math
import shutil
import sys
from fractions import Fraction

import pytest
from helpers import ROOT, run
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import centered, dot, meaning, root

import pureregress as pr
from pureregress import core
from pureregress.testing import identities, points, tables


def exactly(strategy):
    return strategy.map(lambda pair: tuple(map(meaning, pair)))


lines = exactly(points(1, hard=True))
curves = exactly(points(2, hard=True))
roomy = exactly(points(3, hard=True))
amounts = st.fractions(-50, 50, max_denominator=9)


def coefficients(x, y, degree=1):
    return core.solve(*core.normal_equations(x, y, degree))


def residuals(x, y, b):
    return [v - sum(c * u**k for k, c in enumerate(b)) for u, v in zip(x, y)]


def squares(v):
    return dot(v, v)


KINDS = {
    "line": (core.best_line, lines),
    "quadratic": (lambda x, y: coefficients(x, y, 2), curves),
    "multiple": (
        lambda rows, y: core.least_squares([[1] * len(y), *zip(*rows)], y),
        tables(2, hard=True),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
@given(more=st.data())
def test_the_public_identities_hold_exactly(kind, more):
    """Xᵀe = 0, SST = SSR + SSE, and what shifts, scales, repeats and the order of rows do."""
    f, strategy = KINDS[kind]
    x, y = more.draw(strategy)
    for identity in identities.ALL:
        identity(f, x, y, kind, exact=True)


@given(lines)
def test_centered_values_sum_to_zero(data):
    """Σ(x − x̄) = 0. Times n and 10, the centered values are whole, so the floats are exact."""
    _, y = data
    assert sum(core.center([v * 10 * len(y) for v in y])) == 0


@given(lines)
def test_the_line_passes_through_the_means(data):
    """ŷ(x̄) = ȳ"""
    x, y = data
    assert core.predict(x, y, [sum(x) / len(x)]) == [core.mean(y)]


@given(lines)
def test_the_slope_solves_the_normal_equations(data):
    """Σxy / Σx² of the centered values is the b₁ of XᵀX·b = Xᵀy."""
    intercept, slope = core.solve(*core.normal_equations(*data))
    assert (core.intercept(*data), core.slope(*data)) == (float(intercept), float(slope))


@given(lines)
def test_the_deviation_is_the_root_of_the_sample_variance(data):
    """s = √(Σ(x − x̄)² / (n − 1))"""
    x, _ = data
    assert core.describe(x)["std"] == root(squares(centered(x)) / (len(x) - 1))


@given(lines)
def test_the_slope_is_r_times_the_ratio_of_deviations(data):
    """a = r·sy / sx. Three rounded roots go in, so this holds to the last few bits."""
    x, y = data
    product = core.correlation(x, y) * core.describe(y)["std"] / core.describe(x)["std"]
    assert core.slope(x, y) == pytest.approx(product, rel=1e-15, abs=0)


@given(curves, st.tuples(amounts, amounts, amounts).filter(any))
def test_no_other_coefficients_do_better(data, change):
    """Σ(y − Xb)² < Σ(y − X(b + d))² for every d ≠ 0."""
    best = coefficients(*data, 2)
    other = [b + d / 10**12 for b, d in zip(best, change)]
    assert squares(residuals(*data, best)) < squares(residuals(*data, other))


@given(roomy, st.lists(amounts, min_size=4, max_size=4))
def test_an_exact_cubic_is_recovered(data, b):
    """If y = Xb, the fit is b."""
    x, _ = data
    assert coefficients(x, [sum(c * u**k for k, c in enumerate(b)) for u in x], 3) == b


@given(curves)
def test_the_quadratic_follows_cramers_rule(data):
    """bₖ = det(XᵀX with column k replaced by Xᵀy) / det(XᵀX)"""

    def determinant(columns):
        (a, b, c), (d, e, f), (g, h, i) = columns
        return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)

    matrix, rhs = core.normal_equations(*data, 2)
    replaced = [[*matrix[:k], rhs, *matrix[k + 1 :]] for k in range(3)]
    assert coefficients(*data, 2) == [determinant(m) / determinant(matrix) for m in replaced]


@given(lines)
def test_r_squared_is_the_square_of_r_and_the_product_of_the_two_slopes(data):
    """R² = r² = a(y on x) · a(x on y)"""
    x, y = data
    product = coefficients(x, y)[1] * coefficients(y, x)[1]
    predicted = [v - e for v, e in zip(y, residuals(x, y, coefficients(x, y)))]
    assert core.r_squared(y, predicted) == float(product)
    assert core.correlation(x, y) == math.copysign(root(product), core.slope(x, y))


@given(roomy, st.data())
def test_frisch_waugh_lovell(data, more):
    """The coefficient of z is the slope of what x leaves of y, on what x leaves of z."""
    x, y = data
    z = more.draw(st.lists(st.integers(-9, 9), min_size=len(x), max_size=len(x)))
    z_left, y_left = (residuals(x, v, coefficients(x, v)) for v in (z, y))
    assume(any(z_left))
    slope = dot(centered(z_left), y_left) / squares(z_left)
    assert core.least_squares([[1] * len(x), x, z], y)[2] == slope


@given(points(2, hard=True), st.floats(-100, 100))
def test_the_package_gives_the_same_bits(data, at):
    model = pr.fit(*data, degree=2)
    assert core.polynomial(*data, degree=2) == list(model.coefficients.values())
    assert core.predict(*data, [at], degree=2) == [model.predict(at)]
    assert core.center(data[1]) == pr.center(data[1])


def test_the_first_lesson(reference_data):
    table = pr.read_csv(reference_data / "tutorials" / "sample.csv")
    x, y = table["x"], table["y"]
    assert float(core.least_squares([[1, 2, 3]], [2, 3.9, 6.1])[0]) == 2.007142857142857
    expected = [100, 37.62222, 4.08755, 29.418, 35.151, 36.909, 39.4395, 50.25]
    assert list(core.describe(x).values()) == pytest.approx(expected, abs=5e-6)
    assert (core.center(x)[0], core.center(y)[0]) == pytest.approx((2.73978, 16435), rel=1e-14)
    assert core.slope(x, y) == pytest.approx(10069.022519284, rel=1e-13)
    assert core.predict(x, y, [40]) == pytest.approx([145006.920365903], rel=1e-14)


def test_the_second_lesson(reference_data):
    table = pr.read_csv(reference_data / "tutorials" / "carpet_age.csv").dropna("age")
    tyr, age = table["tyr"], table["age"]
    line = [1772.33495724570, -601.167440826155]
    assert core.polynomial(tyr, age) == pytest.approx(line, rel=1e-14)
    shares = [core.r_squared(age, core.predict(tyr, age, tyr, degree)) for degree in (1, 2)]
    assert shares == pytest.approx([0.9805863, 0.98508], abs=5e-6)


@pytest.mark.parametrize(
    "function", [core.slope, core.intercept, core.correlation, core.polynomial]
)
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([], [], "empty"),
        ([1, 2, 3], [1, 2], "unequal"),
        ([2, 2, 2], [1, 2, 3], "constant"),
        ([1, math.nan], [1, 2], "Row 1 .* is nan"),
        ([1, 2], [-math.inf, 2], "Row 0 .* is -inf"),
        ([1, None], [1, 2], "Row 1 .* is None"),
    ],
)
def test_bad_input_is_a_value_error_that_says_why(function, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        function(x, y)


def test_numpys_numbers_do_not_overflow():
    numpy = pytest.importorskip("numpy")
    x, y = numpy.array([1, 2, 3]) * 10**10, numpy.array([1, 2, 4]) * 10**10
    assert core.slope(x, y) == core.slope(numpy.array([1, 2, 3], "f4"), [1, 2, 4]) == 1.5


def test_a_column_does_arithmetic_with_columns_and_with_numbers():
    x, z = core.exact([1.5, 2.25]), core.exact([Fraction(1, 3), 2])
    assert list(x + z) == [Fraction(11, 6), Fraction(17, 4)]
    assert list((x - 1) * z) == [Fraction(1, 6), Fraction(5, 2)]
    assert list(x**2 * Fraction(4, 9)) == [1, Fraction(9, 4)]


def test_it_works_alone_and_is_short(tmp_path):
    source = shutil.copy(ROOT / "pureregress" / "core.py", tmp_path / "alone.py")
    pasted = source.read_text("utf-8") + "print(polynomial([1, 2, 3], [2, 3.9, 6.1]))"
    source.write_text(pasted, "utf-8")
    assert run(python=[sys.executable, "-I", "-S", source]).stdout == "[-0.1, 2.05]\n"
    assert pasted.count("\n") <= 300
