"""Each technique of a first course is another in disguise. Most agree to the last bit."""

import math
import pickle
import random
from fractions import Fraction
from itertools import combinations

import pytest

import pureregress as pr

FULL = "y ~ a + b + g"


@pytest.fixture(params=range(8))
def data(request):
    """Rows with weights. In some tables the numbers are computed floats, far from 0 or tiny."""
    generator = random.Random(request.param)
    size, digits = generator.randint(15, 24), generator.choice([1, 3, 17])
    shift, unit = generator.choice([0, 10**6]), generator.choice([1, 1, 1e-100, 1e100])

    def noise():
        return [round(generator.gauss(0, 5), digits) for _ in range(size)]

    a, b = noise(), noise()
    return {
        "a": [value + shift for value in a],
        "b": [value * unit for value in b],
        "g": ["pqr"[row % 3] for row in range(size)],
        "w": [generator.randint(1, 4) for _ in range(size)],
        "y": [100 + 3 * u - v + e for u, v, e in zip(a, b, noise())],
    }


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def sse(model):
    return model.anova()["Residuals"]["sum_of_squares"]


def test_selecting_rows_is_fitting_a_table_of_just_those(data):
    rows = [k for k, (g, w) in enumerate(zip(data["g"], data["w"])) if g != "p" or w > 1]
    table = pr.Table(data)
    selected = pr.lm("y ~ a + b", table, "w", where="!(g == 'p' & w <= 1)")
    assert selected.rows == rows
    assert selected.p_values == pr.lm("y ~ a + b", table.take(rows), "w").p_values


def test_another_baseline_changes_the_names_but_not_the_fit(data):
    first, last = pr.lm(FULL, data), pr.lm("y ~ a + b + relevel(g, 'r')", data)
    assert last.fitted == first.fitted
    assert last.t_values['relevel(g, "r")p'] == -first.t_values["gr"]


def test_a_condition_is_a_column_of_zeros_and_ones(data):
    ones = pr.lm("y ~ a * d", {**data, "d": [int(b > 0) for b in data["b"]]})
    model = pr.lm("y ~ a * I(b > 0)", data)
    assert list(model.coefficients.values()) == list(ones.coefficients.values())


def test_the_slope_is_covariance_over_variance_and_in_standard_units_r(data):
    a, y = data["a"], data["y"]
    r = pr.Table(data).correlations()["y"]["a"]
    assert pr.lm("scale(y) ~ scale(a)", data).slope == r == pr.correlation(a, y)
    assert pr.covariance(a, y) / pr.covariance(a, a) == close(pr.slope(a, y))


def test_each_correlation_is_that_of_the_rows_with_both_values(data):
    data["a"][:3], data["y"][2:5] = [None] * 3, [None] * 3
    found = pr.Table(data).correlations()
    assert found["a"]["y"] == found["y"]["a"] == pr.lm("y ~ a", data).correlation
    assert found["w"]["y"] == pr.lm("y ~ w", data).correlation


@pytest.mark.parametrize("robust", [False, True])
def test_a_test_of_zeros_is_the_one_in_the_report(data, robust):
    model = pr.lm(FULL, data, "w", robust=robust)
    single = model.test("a = 0")
    assert (single.t, single.p_value) == (model.t_values["a"], model.p_values["a"])
    assert single.standard_error**2 == close(model.covariance["a"]["a"])
    assert model.test("a = b = gq = gr = 0").f_statistic == model.f_statistic
    assert model.test("gq", "gr").p_value == model.anova("marginal")["g"]["p_value"]


@pytest.mark.parametrize("robust", [False, True])
def test_an_interval_ends_where_the_test_begins_to_reject(data, robust):
    model = pr.lm(FULL, data, robust=robust)
    for bound in model.confidence_intervals(0.9)["b"]:
        assert model.test(f"b = {bound}").p_value == close(0.1)


def test_a_test_compares_the_model_with_one_in_which_it_holds(data):
    model = pr.lm(FULL, data, "w")
    tied = pr.lm("y ~ a + b + I(g != 'p')", data, "w")
    assert model.test("gq = gr").f_statistic == pr.compare(tied, model).tests[0]["f_statistic"]


def test_the_marginal_row_of_a_term_is_its_sequential_row_when_it_comes_last(data):
    marginal = pr.lm("y ~ g + a + b", data, "w").anova("marginal")
    assert marginal["g"] == pr.lm(FULL, data, "w").anova()["g"]
    assert marginal["a"] == pr.lm("y ~ g + b + a", data, "w").anova()["a"]


def test_the_sequential_rows_add_up_to_the_total(data):
    rows = pr.lm(FULL, data, "w").anova().values()
    assert sum(row["sum_of_squares"] for row in rows) == close(sse(pr.lm("y ~ 1", data, "w")))


def test_a_robust_variance_is_the_sum_of_the_squared_changes_as_each_row_is_left_out(data):
    model = pr.lm(FULL, data, "w", robust=True)
    others = [pr.lm(FULL, data, "w", where=f"row != {row}") for row in model.rows]
    for name, b in model.exact_coefficients.items():
        variance = sum((other.exact_coefficients[name] - b) ** 2 for other in others)
        assert model.covariance[name][name] == float(variance)


def test_the_table_of_rows_splits_y_into_fitted_value_and_residual(data):
    data["a"][4] = None
    rows = pr.lm(FULL, data, where="row != 7").table()
    used = rows.dropna()
    assert (len(rows), len(used)) == (len(data["y"]), len(data["y"]) - 2)
    assert [f + e for f, e in zip(used["fitted"], used["residual"])] == close(used["y"])
    assert sum(used["leverage"]) == close(5)


@pytest.mark.parametrize(
    "terms",
    [
        ["a", "I(a^2)", "I(a^3)", "b", "g"],
        ["a", "b", "w", "I(a/3 + 32)", "I(b/(1 + w) * (1 + w))"],
        ["g", "I(g == 'q')", "poly(b, 2)", "a"],
    ],
)
def test_no_set_of_terms_fits_better_than_the_best_of_its_size(data, terms):
    search = pickle.loads(pickle.dumps(pr.best_subsets("y ~ " + " + ".join(terms), data, "w")))
    assert len(search.models) == len(terms)
    for size, best in enumerate(search.models, 1):
        fits = [pr.lm("y ~ " + " + ".join(each), data, "w") for each in combinations(terms, size)]
        assert sse(best) == close(min(map(sse, fits)))
        assert best.p_values == pr.lm(best.formula, data, "w").p_values


def test_a_line_follows_from_its_summary(data):
    x, y = data["b"], data["y"]
    line = pr.fit(x, y)
    sd_x, sd_y = math.sqrt(pr.covariance(x, x)), math.sqrt(pr.covariance(y, y))
    model = pr.from_summary(
        n=len(x), mean_x=pr.mean(x), mean_y=pr.mean(y), sd_x=sd_x, sd_y=sd_y, r=line.correlation
    )
    assert model.t_values == close(line.t_values)
    assert model.interval(x[0]) == close(line.interval(x[0]))


def test_a_trendline_is_a_line_in_logarithms(data):
    curve, line = pr.lm("y ~ w", data, curve="power"), pr.lm("log(y) ~ log(w)", data)
    assert curve.p_values == line.p_values
    assert curve.interval(2) == tuple(map(math.exp, line.interval(2)))


@pytest.mark.parametrize("curve", [None, "exponential", "power", "logarithmic"])
def test_reading_back_undoes_a_prediction_and_more_readings_narrow_it(data, curve):
    x = [value - min(data["a"]) + 1e-9 for value in data["a"]]
    y = [Fraction(value) + 50 * Fraction(math.log(u) + 21) for u, value in zip(x, data["y"])]
    model = pr.fit(x, y, curve=curve)
    assert model.inverse_predict(model.predict(x[0]))[0] == pytest.approx(x[0], rel=1e-9, abs=1e-12)
    one, four, many = (
        model.inverse_predict(model.predict(5), 0.5, replicates=m) for m in (1, 4, 10**9)
    )
    spreads = [(upper - lower) ** 2 for _, lower, upper in (one, four, many)]
    assert spreads[0] - spreads[2] == pytest.approx(4 * (spreads[1] - spreads[2]), rel=1e-6)


def test_chi_squared_is_the_sum_of_the_squared_misses_counted_in_errors(data):
    model = pr.lm(FULL, data, y_error="w")
    misses = [miss / error for miss, error in zip(model.residuals, data["w"])]
    assert model.chi_squared == close(math.fsum(miss**2 for miss in misses))
    doubled = pr.lm(FULL, data, y_error="2 * w")
    assert doubled.coefficients == model.coefficients
    assert doubled.chi_squared == model.chi_squared / 4
