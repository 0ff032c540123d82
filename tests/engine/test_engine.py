"""The engine's own parts, on numbers that can be checked by hand."""

import math
import statistics
from fractions import Fraction

import pytest

import pureregress as pr
from pureregress.core import Column
from pureregress.engine import elimination
from pureregress.engine.exact import (
    DOUBLE,
    PARTS,
    concatenate,
    floats,
    known_rounding,
    marked,
    over,
    reduced,
    take,
)
from pureregress.engine.hypotheses import Statement, wald_test
from pureregress.engine.inference import Inference
from pureregress.engine.least_squares import LeastSquares
from pureregress.engine.matrix import ModelMatrix
from pureregress.engine.rank import RankRule, is_constant, rounding_errors
from pureregress.engine.sums import Sums

X, Z, Y = Column([1, 2, 4, 7]), Column([5, 10, 30, 15], 10), Column([200, 325, 600, 750], 100)


def solved(*columns, has_intercept=True):
    return LeastSquares(Sums.of(columns), has_intercept)


def test_a_column_of_x_comes_back_as_it_went_in():
    x = ModelMatrix([X, Z], 4)
    assert [floats(x.column(k)) for k in range(3)] == [[1] * 4, floats(X), floats(Z)]


def test_the_sums_of_two_parts_are_those_of_the_whole():
    parts = [Sums.of([reduced(take(c, rows)) for c in (X, Z, Y)]) for rows in ([0], [1, 2, 3])]
    total, whole = parts[0].plus(parts[1]), Sums.of([X, Z, Y])
    assert total.n == 4
    assert [floats(row) for row in total.rows()] == [floats(row) for row in whole.rows()]


def test_a_smaller_fit_has_an_intercept_only_if_the_larger_has():
    through_origin = solved(X, Z, Y, has_intercept=False)
    assert through_origin.only([1]).b == [0, X.dot(Y) / X.dot(X)]
    assert through_origin.only([1], with_ones=True).b == solved(X, Y).b


def test_sample_covariances_and_the_likelihood_are_their_definitions():
    inference = Inference(solved(X, Y), ["1", "x"])
    assert inference.sample_covariance(1, 1) == statistics.variance(X.integers)
    assert inference.sample_covariance(1, 2) == X.centered().dot(Y) / 3
    normal = statistics.NormalDist(0, math.sqrt(inference.fit.sse / 4))
    residuals = floats(Y - inference.fit.fitted(ModelMatrix([X], 4)))
    assert inference.log_likelihood == pytest.approx(
        sum(math.log(normal.pdf(e)) for e in residuals)
    )


def test_a_constant_has_no_correlation():
    assert math.isnan(pr.fit([1, 2, 3], [0.3, 0.1 + 0.2, 0.3]).correlation)
    assert math.isnan(pr.fit([1, 2, 3], [2, 2, 2], intercept=False).correlation)


@pytest.mark.parametrize("budget", [0, 10**11])
def test_statements_that_share_coefficients_test_what_they_say_together(budget, monkeypatch):
    monkeypatch.setattr(elimination, "_A_TENTH_OF_A_SECOND", budget)
    data = {"a": [1, 2, 4, 7, 3, 9], "b": [5, 1, 3, 2, 8, 4], "y": [2, 3.5, 6, 7.5, 4, 12]}
    model = pr.lm("y ~ a + b", data)
    assert model.test("2*a + 3*b = 8", "a - 4*b = -7") == {
        **model.test("a = 1", "b = 2"),
        "statements": ["2*a + 3*b = 8", "a - 4*b = -7"],
    }


@pytest.mark.parametrize("budget", [0, 10**11])
def test_a_robust_test_is_undefined_where_the_rows_show_no_scatter(budget, monkeypatch):
    monkeypatch.setattr(elimination, "_A_TENTH_OF_A_SECOND", budget)
    data = {"g": list("aaabbbccc"), "y": [1, 2, 4, 5, 5, 5, 7, 7, 7]}
    model = pr.lm("y ~ g", data, robust=True)
    assert math.isnan(model.f_statistic)
    assert model.test("gb = 0").f_statistic == pytest.approx(model.t_values["gb"] ** 2)


def test_rounding_errors_add_up_over_the_variables_in_a_column():
    sums = Sums.of([X, X**2 * Z, Z, Y])
    x, z = (3, {1: 1, 2: 2}), (5, {2: 1, 3: 1})
    errors = rounding_errors(sums, [x, z], logarithms=[(7, 3)])
    plain, rows = sums.rows(), errors.rows()

    def share(i, j):
        return exact(rows[i], j) * PARTS**2 / exact(plain[i], j)

    assert (share(1, 1), share(1, 2), share(1, 3)) == (3**2, 3**2 * 2, 0)
    assert share(2, 2) == (3 * 2) ** 2 + 5**2
    assert share(3, 3) == 5**2 + 7**2 * 4 / Z.dot(Z)


def exact(column, k):
    return Fraction(column.integers[k], column.denominator)


def test_rounding_excuses_a_ten_thousandth_of_a_column_or_its_own_errors():
    sums = Sums.of([X, Y])
    none, huge = rounding_errors(sums, []), rounding_errors(sums, [(PARTS, {1: 1})])
    assert Fraction(RankRule.of(sums, none, True).limits[1], PARTS**2) == Fraction(21, 10_000)
    assert Fraction(RankRule.of(sums, none, False).limits[1], PARTS**2) == Fraction(70, 10_000)
    assert Fraction(RankRule.of(sums, huge, True).limits[1], PARTS**2) == 70


def test_a_variable_is_constant_up_to_its_rounding_and_no_further():
    assert is_constant(Fraction(9, PARTS**2), Fraction(1), rounding=3)
    assert not is_constant(Fraction(10, PARTS**2), Fraction(1), rounding=3)


def test_two_points_have_a_slope():
    assert pr.slope([1, 3], [2, 5]) == 1.5


def test_a_joined_column_is_as_rounded_as_its_roughest_part():
    assert known_rounding(concatenate([Column([1]), marked(Column([25], 10), DOUBLE)])) == DOUBLE


def test_a_matrix_times_its_inverse_is_the_identity():
    matrix = [Column([4, 2, 1], 3), Column([4, 10, 6], 6), Column([1, 3, 7], 3)]
    products = [[row.dot(other) for other in matrix] for row in elimination.invert(matrix)]
    assert products == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_matrix_has_no_inverse_if_its_noise_could_make_it_singular():
    matrix = [Column([100, 99], 100), Column([99, 100], 100)]  # One row leaves 0.0199 of the other.
    assert elimination.invert([Column([1, 2]), Column([2, 4])]) is None
    assert elimination.invert(matrix, [Column([0, 0]), Column([0, 199], 10_000)]) is None
    assert elimination.invert(matrix, [Column([0, 0]), Column([0, 198], 10_000)]) is not None


def test_three_independent_statements_about_three_coefficients_fix_them_all():
    columns = [[1, 2, 4, 7, 3, 9], [5, 1, 3, 2, 8, 4], [0, 1, 1, 5, 2, 2], [2, 3, 6, 7, 4, 12]]
    model = pr.lm("y ~ a + b + c", dict(zip("abcy", columns)))
    test = model.test("a + b + c = 0", "6*a + 3*b + 2*c = 0", "6*a + 4*b + 3*c = 0")
    assert test.f_statistic == model.f_statistic


def test_as_many_statements_as_the_limit_are_taken():
    inference = Inference(solved(X, X), ["1", "x"])
    statements = [Statement({k: Fraction(1)}) for k in range(251)]
    assert wald_test(inference, statements[:250]).df == 250
    with pytest.raises(pr.RegressionError, match="at most 250 statements"):
        wald_test(inference, statements)


def test_long_integers_in_any_predictor_make_a_model_wide_and_those_in_y_do_not():
    long = Column([1, 2, 4, 2**40_000])
    assert [bool(solved(*c).doubt) for c in ([X, long, Y], [X, Z, long])] == [True, False]


def test_a_wide_model_holds_new_rows_to_an_exact_tie(monkeypatch):
    monkeypatch.setattr(elimination, "_A_TENTH_OF_A_SECOND", 0)
    a = [value * 10**22 for value in X.integers]
    model = pr.lm("y ~ a + twice", {"a": a, "twice": [2 * v for v in a], "y": floats(Y)})
    assert model.predict({"a": [0], "twice": [0]}) == [model.coefficients["(Intercept)"]]
    with pytest.raises(pr.RegressionError, match="cannot estimate"):
        model.predict({"a": [0], "twice": [1]})


def test_the_sums_of_the_whole_less_a_part_are_those_of_the_rest():
    first, others = (Sums.of([take(c, rows) for c in (X, Z, Y)]) for rows in ([0], [1, 2, 3]))
    assert Sums.of([X, Z, Y]).minus(first) == others


def test_the_robust_variance_of_a_mean_is_that_of_its_leave_one_out_errors():
    """The errors are −3, −1 and 4, each over 1 − 1/3. Their squares sum to 58.5, over n² = 9."""
    model = pr.lm("y ~ 1", {"y": [1, 3, 8]}, robust=True)
    assert model.covariance == {"(Intercept)": {"(Intercept)": 6.5}}


@pytest.mark.parametrize(("limit", "has_test"), [(2, True), (1, False)])
def test_the_robust_f_test_takes_slopes_up_to_the_limit(limit, has_test, monkeypatch):
    monkeypatch.setattr("pureregress.engine.robust.MAX_STATEMENTS", limit)
    data = {"a": [1, 2, 4, 7, 3, 9], "b": [5, 1, 3, 2, 8, 4], "y": [2, 3.5, 6, 7.5, 4, 12]}
    assert math.isfinite(pr.lm("y ~ a + b", data, robust=True).f_statistic) == has_test


@pytest.mark.parametrize("unit", [Fraction(7, 3), Fraction(2**200, 3**100), Fraction(2**400, 7)])
@pytest.mark.parametrize("denominator", [1, 10, 10**30])
def test_a_column_in_another_unit_has_the_floats_of_exact_division(unit, denominator):
    column = Column([1, -22, 333 * denominator], denominator)
    assert over(column, unit) == [float(column[row] / unit) for row in range(3)]
