"""The identities of least squares that need a model: its statistics, weights and formulas.

Those of the coefficients alone are in `test_core`.
"""

from fractions import Fraction
from math import fsum

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import centered, dot, meaning, root

import pureregress as pr
from pureregress.testing import identities, points, tables


def exactly(strategy):
    return strategy.map(lambda pair: tuple(map(meaning, pair)))


lines = exactly(points(1, hard=True))
curves = exactly(points(2, hard=True))
roomy = exactly(points(3, hard=True))  # Enough distinct x that no row has leverage 1.
amounts = st.fractions(-50, 50, max_denominator=9)


def coefficients(x, y, degree=1, **options):
    return list(pr.fit(x, y, degree, **options).exact_coefficients.values())


def residuals(x, y, b):
    return [v - sum(c * u**k for k, c in enumerate(b)) for u, v in zip(x, y)]


def squares(v):
    return dot(v, v)


def same_length(x, elements):
    return st.lists(elements, min_size=len(x), max_size=len(x))


def exact_plane(rows, y):
    columns = {f"x{k}": column for k, column in enumerate(zip(*rows))}
    return pr.lm("y ~ .", {"y": y, **columns}).exact_coefficients


KINDS = {
    "line": (lambda x, y: coefficients(x, y)[::-1], lines),
    "quadratic": (lambda x, y: coefficients(x, y, 2), curves),
    "multiple": (exact_plane, tables(2, hard=True)),
}


@pytest.mark.parametrize("kind", KINDS)
@given(more=st.data())
def test_the_public_identities_hold_exactly(kind, more):
    """Xᵀe = 0, SST = SSR + SSE, and what shifts, scales, repeats and the order of rows do."""
    f, strategy = KINDS[kind]
    x, y = more.draw(strategy)
    for identity in identities.ALL:
        identity(f, x, y, kind, exact=True)


@given(curves)
def test_the_analysis_of_variance_splits_the_variation_in_two(data):
    """SST = SSR + SSE"""
    x, y = data
    e = residuals(x, y, coefficients(x, y, 2))
    ssr, sse = squares(centered([v - miss for v, miss in zip(y, e)])), squares(e)
    table = pr.lm("y ~ poly(x, 2)", {"x": x, "y": y}).anova()
    assert [row["sum_of_squares"] for row in table.values()] == [float(ssr), float(sse)]


@given(lines)
def test_r_squared_is_the_square_of_r(data):
    """R² = r²"""
    x, y = data
    r_squared = 1 - squares(residuals(x, y, coefficients(x, y))) / squares(centered(y))
    assert (pr.fit(x, y).r_squared, abs(pr.correlation(x, y))) == (
        float(r_squared),
        root(r_squared),
    )


@given(lines)
def test_the_two_slopes_multiply_to_r_squared(data):
    """a(y on x) · a(x on y) = R²"""
    x, y = data
    assert float(coefficients(x, y)[1] * coefficients(y, x)[1]) == pr.fit(x, y).r_squared


@given(lines, amounts.filter(bool), amounts.filter(bool))
def test_r_squared_has_no_units(data, p, q):
    """For p·x and q·y, R² is the same."""
    x, y = data
    assert pr.fit([p * u for u in x], [q * v for v in y]).r_squared == pr.fit(x, y).r_squared


@given(curves, st.data())
def test_the_order_of_the_rows_changes_no_statistic(data, more):
    """Sums do not depend on their order, so no result does."""
    shuffled = zip(*more.draw(st.permutations(list(zip(*data)))))
    assert pr.fit(*shuffled, 2).to_dict() == pr.fit(*data, 2).to_dict()


@given(roomy)
def test_r_squared_never_falls_with_the_degree(data):
    """A higher degree can always do what a lower one did."""
    shares = [pr.fit(*data, degree).r_squared for degree in range(4)]
    assert shares == sorted(shares)


@given(lines, st.data())
def test_whole_weights_are_repeated_rows(data, more):
    """A row of weight w counts as w copies of itself."""
    x, y = data
    weights = more.draw(same_length(x, st.integers(1, 4)))
    copies = [[value for value, w in zip(column, weights) for _ in range(w)] for column in data]
    assert coefficients(x, y, weights=weights) == coefficients(*copies)
    assert pr.fit(x, y, weights=weights).r_squared == pr.fit(*copies).r_squared


@given(roomy, st.integers(0, 3))
def test_the_leverages_sum_to_the_number_of_coefficients(data, degree):
    """Σh = p. Each h is rounded, so this holds to the last few bits."""
    assert fsum(pr.fit(*data, degree).leverage) == pytest.approx(degree + 1, rel=1e-15)


@given(roomy)
def test_f_is_t_squared(data):
    """For a line F = t², and the two tests are one."""
    x, y = data
    b = coefficients(x, y)
    sse = squares(residuals(x, y, b))
    assume(sse)
    model, f = pr.fit(x, y), b[1] ** 2 * squares(centered(x)) / (sse / (len(x) - 2))
    assert (model.f_statistic, abs(model.t_values["x"])) == (float(f), root(f))
    assert model.f_p_value == model.p_values["x"]


@given(roomy)
def test_leaving_one_out_needs_no_refitting(data):
    """The error in predicting a row from the others is e / (1 − h)."""
    x, y = data
    refits = [coefficients(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :]) for i in range(len(x))]
    errors = [residuals([u], [v], b)[0] for u, v, b in zip(x, y, refits)]
    assert pr.fit(x, y).leave_one_out_residuals == list(map(float, errors))


@given(roomy, st.data())
def test_frisch_waugh_lovell(data, more):
    """The coefficient of z is the slope of what x leaves of y, on what x leaves of z."""
    x, y = data
    z = more.draw(same_length(x, st.integers(-9, 9).map(Fraction)))
    z_left, y_left = (residuals(x, v, coefficients(x, v)) for v in (z, y))
    assume(any(z_left))
    both = pr.lm("y ~ x + z", {"x": x, "y": y, "z": z})
    assert both.exact_coefficients["z"] == coefficients(z_left, y_left)[1]


@given(curves)
def test_orthogonal_polynomials_give_the_same_curve(data):
    """poly(x, 2) spans what 1, x and x² span."""
    x, y = data
    model = pr.lm("y ~ poly(x, 2)", {"x": x, "y": y})
    assert list(model.exact_coefficients.values()) == coefficients(x, y, 2)


@given(curves, st.data())
def test_the_sums_of_batches_add_up_to_those_of_the_whole(data, more):
    """XᵀX = X₁ᵀX₁ + X₂ᵀX₂"""
    table = pr.Table(dict(zip("xy", data)))
    cut = more.draw(st.integers(0, len(table)))
    first, second = (pr.accumulate("y ~ x + I(x^2)", part) for part in (table[:cut], table[cut:]))
    whole = {**pr.fit(*data, 2).to_dict(), "leave_one_out_rmse": None}  # That needs the rows.
    assert (second + first).fit().to_dict() == whole
