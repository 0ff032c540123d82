"""Predictions, weights, warnings and the equation."""

import json
import math
import re
import warnings
from datetime import date
from fractions import Fraction
from math import isnan, nan

import pytest
from pytest import approx

import pureregress as pr

X, Y = [1, 2, 3, 4, 6], [2.1, 3.9, 6.2, 7.8, 12.3]
HOURS = [1_700_000_000 + 3600 * k for k in range(12)]
NOISE = [0.3, -0.1, 0.4, -0.1, 0.5, -0.9, 0.2, 0.6, -0.5, 0.3, -0.5, 0.8]


@pytest.fixture
def rents(examples):
    return pr.lm("rent ~ area + district", pr.read_csv(examples / "rent.csv"))


def test_one_value_gives_one_prediction_and_a_collection_a_list():
    model = pr.fit([1, 2, 3], [2, 3.9, 6.1])
    assert (model.predict(2), model.predict([2, 3]), model.predict([])) == (4, [4, 6.05], [])
    assert model.predict({"x": 2}) == model.predict([{"x": 2}]) == model.predict(iter([2])) == [4]
    assert model.interval(2) == model.interval([2])[0]


def test_a_missing_predictor_gives_nan_in_its_place(rents):
    new = {"area": [40, None, 40], "district": ["east", "east", None]}
    assert list(map(isnan, rents.predict(new))) == [False, True, True]
    assert [isnan(upper) for _, _, upper in rents.interval(new)] == [False, True, True]


def test_only_values_outside_the_range_warn():
    model = pr.fit([0.1, 0.2, 0.7], [1, 2, 4])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model.predict([0.1, 1 / 3, 0.7])
    with pytest.warns(
        pr.ExtrapolationWarning, match=r"x = 0.7000001 \(and 1 more value\) .* 0.1 to 0.7"
    ) as caught:
        model.predict([0.5, 0.7000001, -1])
    assert caught[0].filename == __file__


def test_predictions_say_which_scale_they_are_on():
    model = pr.lm("log(y) ~ x", {"x": X, "y": Y})
    with pytest.warns(pr.RegressionWarning, match=r"scale of log\(y\); for y itself, take exp"):
        model.predict(2)
    assert "scale of log(y)" in model.summary()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda m: m.predict({"area": 40, "district": "south"}),
            '"south" is not a level .* "east", "north"',
        ),
        (lambda m: m.predict(40), "2 predictors"),
        (lambda m: m.predict({"area": 40}), 'no column "district"'),
        (lambda m: m.predict({"area": date(2024, 1, 1), "district": "east"}), "holds dates"),
        (lambda m: m.interval({"area": 40, "district": "east"}, "wide"), "kind of interval"),
        (lambda m: m.confidence_intervals(95), "between 0 and 1"),
        (lambda m: m.confidence_intervals(0), "between 0 and 1"),
        (lambda m: m.confidence_intervals(1), "between 0 and 1"),
        (lambda m: m.slope, "no slope"),
        (lambda m: m.inverse_predict(900), "straight line"),
    ],
)
def test_what_cannot_be_answered_is_refused(rents, call, message):
    with pytest.raises(pr.RegressionError, match=message):
        call(rents)


def test_a_combination_that_the_data_cannot_estimate_is_refused():
    model = pr.lm("y ~ g * h", {"g": list("aabbaa"), "h": list("uuuuvv"), "y": [1, 2, 3, 5, 7, 8]})
    assert model.predict({"g": ["b", "a"], "h": ["u", "v"]}) == [4, 7.5]
    with pytest.raises(pr.RegressionError, match=r"cannot estimate .* gb:hv"):
        model.predict({"g": "b", "h": "v"})


@pytest.mark.parametrize("celsius", [[0, 5, 10, 25, 30], [0.3, 5.1, 11.7, 25.9, 33.1]])
def test_a_tie_must_be_kept_only_up_to_rounding(celsius):
    model = pr.lm("y ~ c + f", {"c": celsius, "f": [c * 1.8 + 32 for c in celsius], "y": Y})
    assert model.predict({"c": 21.3, "f": 21.3 * 1.8 + 32}) == [pr.fit(celsius, Y).predict(21.3)]
    with pytest.raises(pr.RegressionError, match="cannot estimate"):
        model.predict({"c": 21.3, "f": 70.3400001})


def test_a_calibration_line_is_read_backwards(examples):
    model = pr.lm("optden ~ carb", pr.read_csv(examples / "Formaldehyde.csv"))
    assert model.inverse_predict(0.5) == approx((0.564786, 0.535116, 0.594457), abs=5e-7)
    assert model.inverse_predict([0.5]) == [model.inverse_predict(0.5)]
    with pytest.warns(pr.ExtrapolationWarning):
        model.inverse_predict(2)
    falling = pr.fit(X, [-y for y in Y])
    assert falling.inverse_predict(-5) == pr.fit(X, Y).inverse_predict(5)
    with pytest.raises(pr.RegressionError, match="flat"):
        pr.fit([1, 2, 3], [1, 2, 1]).inverse_predict(1)


def test_weights_are_a_list_a_column_or_an_expression():
    data = {"x": [1, 2, 4, 8], "y": [1, 3, 4, 9], "my w": [1, 0.25, 0.0625, 0.015625]}
    models = [pr.lm("y ~ x", data, w) for w in (data["my w"], "my w", "1/x^2")]
    assert models[0].to_dict() == models[1].to_dict() == models[2].to_dict()
    expected = models[2].interval(2)
    assert (
        models[0].interval(2, weights=0.25)
        == models[1].interval({"x": 2, "my w": 0.25})[0]
        == expected
    )
    assert models[0].interval(2, "confidence") == models[2].interval(2, "confidence")
    for model in models[:2]:
        with pytest.raises(pr.RegressionError, match="weight of each new point"):
            model.interval(2)
    with pytest.raises(pr.RegressionError, match="weight of 0"):
        models[0].interval(2, weights=0)


def test_odd_weights():
    model = pr.fit(X, Y, weights=[1, 0, 1, None, 1])
    assert (model.n, model.rows, model.dropped_rows, len(model.residuals)) == (3, [0, 2, 4], [3], 3)
    for weights, message in [
        ([1, 1, -2, 1, 1], "Row 2 .* -2 is negative"),
        ([1], "lengths"),
        ([0] * 5, "weight of 0"),
    ]:
        with pytest.raises(pr.RegressionError, match=message):
            pr.fit(X, Y, weights=weights)


def test_dates_are_days_since_1970():
    model = pr.lm("y ~ day", {"day": [date(1970, 1, d) for d in (2, 3, 4)], "y": [2, 3.9, 6.1]})
    assert (model.intercept, model.predict(date(1970, 1, 3)), model.predict("1970-01-03")) == (
        -0.1,
        4,
        4,
    )
    assert "days since 1970-01-01" in model.summary()
    with pytest.warns(pr.ExtrapolationWarning, match="1970-01-02 to 1970-01-04"):
        model.predict(date(1971, 1, 1))


def test_an_outlier_beside_a_perfect_line_has_no_studentized_residual():
    for step in (1, 0.1):
        x = [k * step for k in range(1, 7)]
        model = pr.fit(x, [3 * v + (v == x[2]) for v in x])
        assert list(map(isnan, model.studentized_residuals)) == [k == 2 for k in range(6)]


def test_what_is_undefined_in_a_perfect_fit():
    model = pr.fit([1, 2, 3], [2, 4, 6])
    assert (model.sigma, model.r_squared, model.standard_errors["x"]) == (0, 1, 0)
    assert all(map(isnan, [model.aic, model.bic, model.f_p_value, *model.cooks_distance]))
    assert all(map(isnan, pr.fit([1, 2], [2, 5]).interval(1)[1:]))


def test_without_an_intercept_a_constant_y_is_an_ordinary_one():
    assert pr.fit([1, 2], [3, 3], intercept=False).r_squared == 0.9


@pytest.mark.parametrize(("relative", "aliased"), [(1e-15, ["b"]), (1e-13, [])])
def test_the_rank_rule_draws_the_line_at_one_part_in_1e14(relative, aliased):
    a = [Fraction(k) + Fraction(1, 2) for k in range(12)]
    b = [v * (1 + Fraction(relative) * (-1) ** k) for k, v in enumerate(a)]
    assert pr.lm("y ~ a + b", {"a": a, "b": b, "y": NOISE}).aliased == aliased


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ poly(t, 6, raw = TRUE)",
        "y ~ t + I(t^2/2) + I(t * t * t) + I(-t^4)",
        "y ~ g * t",
        "y ~ 0 + g + t",
    ],
)
def test_powers_and_products_of_one_variable_are_kept_without_a_warning(formula):
    model = pr.lm(formula, {"t": [h + 0.5 for h in HOURS], "g": list("ab") * 6, "y": NOISE})
    assert (model.aliased, model.warnings) == ([], [])


@pytest.mark.parametrize(("noise", "warns"), [(0.01, True), (1, False)])
def test_nearly_collinear_variables_warn_and_name_the_partner(noise, warns):
    a = list(range(12))
    data = {
        "a": a,
        "z": [k % 3 for k in a],
        "b": [k + noise * e for k, e in zip(a, NOISE)],
        "y": NOISE[::-1],
    }
    found = pr.lm("y ~ a + z + b", data).warnings
    assert [message.partition(",")[0] for message in found] == [
        "b is nearly collinear with a"
    ] * warns


def test_more_terms_than_rows_leaves_the_last_ones_out():
    data = {f"x{k}": [(k + 2) ** i % 11 for i in range(3)] for k in range(9)}
    model = pr.lm("y ~ .", {**data, "y": [1, 5, 2]})
    assert (len(model.aliased), model.fitted) == (7, [1, 5, 2])
    assert "left out too: x7 and x8" in model.warnings[5]


@pytest.mark.parametrize(
    "x",
    [
        HOURS,
        list(range(2000, 2012)),
        [k / 7 for k in range(-12, 0)],
        [-1e9 - k / 10 for k in range(12)],
    ],
)
@pytest.mark.parametrize("degree", [1, 2, 4])
def test_the_printed_equation_reproduces_the_fit(x, degree):
    model = pr.fit(x, NOISE, degree)
    python = model.equation.partition("=")[2].translate(
        str.maketrans({"−": "-", "·": "*", "²": "**2", "³": "**3", "⁴": "**4"})
    )
    assert [eval(python, {"x": value}) for value in x] == approx(
        model.fitted, abs=model.sigma / 100
    )


def test_the_summary_fits_80_columns_and_ends_with_its_warnings():
    from pureregress.characters import width

    name = "日最高気温の平均" * 6 + "\x1b[2J"
    model = pr.lm("y ~ .", {name: [*X, 7], "幅": [1, 0, 2, 0, 5, 1], "y": [*Y, nan]})
    lines = model.summary().splitlines()
    assert max(map(width, lines)) <= 80
    assert (
        len({width(line) for line in lines if re.search(r"^(\(Intercept|幅| +estimate)", line)})
        == 1
    )
    assert lines[-1].startswith("Warning: 1 row was left out")
    assert "\x1b" not in model.summary()


def test_a_p_value_too_small_for_a_float_prints_as_a_bound():
    model = pr.fit(range(500), [k + k % 2 / 10 for k in range(500)])
    assert (model.p_values["x"], model.summary().count("< 1e-300")) == (0, 2)


def test_the_dict_is_strict_json_with_the_names_of_the_attributes():
    model = pr.fit([1, 2, 3], [2, 4, 6.0])
    result = json.loads(json.dumps(model.to_dict(), allow_nan=False))
    assert all(hasattr(model, key) for key in result)
    assert (result["slope"], result["f_statistic"], result["exact_coefficients"]["x"]) == (
        2,
        None,
        "2",
    )


def test_many_rows_go_block_by_block_to_the_same_result():
    x = [k % 97 + 1 for k in range(70_000)]
    data = {
        "x": x,
        "g": ["abc"[k % 3] for k in range(70_000)],
        "y": [v + k % 5 for k, v in enumerate(x)],
    }
    model = pr.lm("y ~ g + log(x)", data, "1/x")
    assert sum(model.leverage) == approx(4)
    assert model.fitted[-3:] == model.predict(pr.Table(data)[-3:])
    assert sum(e / v for e, v in zip(model.residuals, x)) == approx(0, abs=1e-7)


def test_levels_that_differ_only_in_spelling_are_pointed_out():
    model = pr.lm("y ~ g", {"g": ["east", "East.", "west", "west", "east"], "y": Y})
    assert model.warnings[0].startswith('"East." and "east" are separate levels of g.')


@pytest.mark.parametrize("twin", ["log(c^2)", "log(sqrt(c))", "log10(1/c)"])
def test_logarithms_near_zero_are_tied_up_to_rounding_too(twin):
    model = pr.lm(f"y ~ log(c) + {twin}", {"c": [1.0013, 1.0027, 1.0031, 1.0048, 1.0052], "y": Y})
    assert (model.aliased, len(model.warnings)) == ([twin], 1)


def test_new_cells_are_matched_to_levels_as_the_fitted_ones_were():
    mixed = pr.lm("y ~ factor(g)", {"g": ["01", "02", "X", "01", "X"], "y": Y})
    assert (
        mixed.predict("02")
        == pr.lm("y ~ factor(g)", {"g": [1, 2, 3, 1, 3], "y": Y}).predict("02")
        == 3.9
    )


def test_a_coefficient_may_round_to_zero_only_if_it_makes_no_difference():
    assert pr.fit([0, 4], [0, 5e-324]).slope == 0
    assert pr.fit([0, 4e20], [0, 1e-308]).slope == 0
    assert pr.fit([0, 1e300], [Fraction(1, 10**15), Fraction(10**15 + 1, 10**30)]).slope == 0
    for y in ([0, 1e-306], [Fraction(1, 10**15), Fraction(10**13 + 1, 10**28)]):
        with pytest.raises(pr.RegressionError, match="beyond the range"):
            pr.fit([0, 1e300], y)


def test_the_sign_of_a_residual_survives_at_and_near_zero():
    model = pr.fit([1, 2, 3, 4, 5], [1, 0, 0, 0, -1])
    assert repr(model.standardized_residuals[2]) == "0.0"
    assert [r > 0 for r in pr.fit([0, 0, 1, 1], [0, 2, 0, 2]).standardized_residuals] == [
        0,
        1,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("x", "message"),
    [([1, 1, 1], "x is constant"), ([1, 2, 2], "at least 3 distinct values, but x has only 2")],
)
def test_poly_needs_one_more_distinct_value_than_its_degree(x, message):
    with pytest.raises(pr.RegressionError, match=message):
        pr.lm("y ~ poly(x, 2)", {"x": x, "y": [1, 2, 4]})


def test_two_polynomials_in_one_variable_multiply_out():
    model = pr.lm("y ~ poly(x, 1):poly(I(x), 1)", {"x": X, "y": Y})
    assert model.fitted == pr.fit([(x - Fraction(16, 5)) ** 2 for x in X], Y).fitted


def test_the_likelihood_takes_weights_of_any_size():
    plain, heavy = (
        pr.lm("y ~ x", {"x": X, "y": Y}, "x"),
        pr.lm("y ~ x", {"x": X, "y": Y}, "x * 1e300 * 1e300"),
    )
    assert heavy.aic == approx(plain.aic, abs=1e-9)


@pytest.mark.parametrize(("relative", "aliased"), [("5e-15", ["log(b)"]), ("5e-14", [])])
def test_a_logarithm_may_move_by_one_part_in_1e14_of_its_argument(relative, aliased):
    a = [1 + Fraction(k, 10**4) for k in range(1, 13)]
    b = [v * (1 + Fraction(relative) * (-1) ** k) for k, v in enumerate(a)]
    assert pr.lm("y ~ log(a) + log(b)", {"a": a, "b": b, "y": NOISE}).aliased == aliased


def test_only_a_formula_needs_backticks():
    data = {
        "room size": [1, 2, 3, 5, 6],
        "rent ($)": [2, 5, 5, 9, 13],
        "g": ["`a`", "b"] * 2 + ["b"],
    }
    model = pr.lm("log(`rent ($)`) ~ `room size`", data)
    shown = [model.summary(), model.explain(3).render("html"), model.plot().render("svg")]
    shown += [str(model.plot("diagnostics")), pr.compare(model, model).summary()]
    assert not [text for text in shown if "`" in text] and "`room size`" in model.coefficients
    assert "g = `a`" in pr.lm("`room size` ~ 0 + g", data).summary()


@pytest.mark.parametrize("right", ["day", "day * g", "poly(day, 2)", "day:g"])
def test_an_equation_in_dates_starts_from_the_first(right):
    days = [f"2024-03-{day:02}" for day in range(11, 19)]
    data = {"day": days, "y": [900, 880, 851, 830, 812, 779, 760, 741], "g": list("abababab")}
    model = pr.lm(f"y ~ {right}", data)
    text = model.equation.removeprefix("y = ").replace("(days from 2024-03-11 to day)", "days")
    text = text.replace("−", "-").replace("·", "*").replace("²", "**2")
    code = text.replace("[g = a]", "(g == 'a')").replace("[g = b]", "(g == 'b')")
    values = [eval(code, {"days": k, "g": g}) for k, g in enumerate(data["g"])]
    assert values == pytest.approx(model.fitted, abs=model.sigma / 100)


def test_studentized_residuals_take_two_degrees_of_freedom():
    assert all(map(math.isnan, pr.fit([1, 2, 3], [1, 3, 2]).studentized_residuals))
    # Without the first row, the line is 1/3 + x with σ² = 2/3, and it predicts with 10/3 of that.
    first = pr.fit([1, 2, 3, 4], [1, 2, 4, 4]).studentized_residuals[0]
    assert first == pytest.approx(-1 / 3 / math.sqrt(2 / 3 * 10 / 3))


def test_a_time_that_is_read_back_is_named_to_the_second():
    times = [f"2024-03-01 0{hour}:00" for hour in range(4)]
    model = pr.lm("free ~ t", {"t": times, "free": [100, 93, 85, 79]})
    with pytest.warns(pr.ExtrapolationWarning, match=r"t = 2024-03-01 14:04:14 is outside"):
        model.inverse_predict(0)


def test_a_weighted_row_on_the_line_has_a_standardized_residual_of_plain_zero():
    model = pr.fit([1, 1, 2, 3, 3], [0, 2, 2, 2, 4], weights=[1, 1, 5, 2, 2])
    assert repr(model.standardized_residuals[2]) == "0.0"
