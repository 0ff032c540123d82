"""Tests of statements about the coefficients, with the usual errors and robust ones."""

import math
import pickle

import pytest
from helpers import table

import pureregress as pr
from pureregress.engine import hypotheses, robust

CARS, RENT = pr.example("cars"), pr.example("rent")


def refused(advice):
    return pytest.raises(pr.RegressionError, match=advice)


def test_a_coefficient_may_be_spelled_as_one_would_type_it():
    data = table("a b,g,y\n1,p,1\n2,p,3\n3,p,4\n1,q-r,2\n2,q-r,7\n4,q-r,9\n")
    model = pr.lm("y ~ `a b` * g", data)
    expected = model.t_values["`a b`:gq-r"]
    for statement in ["`a b`:gq-r = 0", "a b:gq-r", "gq-r:`a b` == 0", ["2 * a b:gq-r / 4 = 0"]]:
        assert model.test(statement).t == expected
    assert model.test("intercept = 0").t == model.t_values["(Intercept)"]


@pytest.mark.parametrize(
    ("statements", "advice"),
    [
        ([], "as text"),
        (["aera = 1"], r"The coefficients are \(Intercept\), area"),
        (["area > 1"], "one-sided"),
        (["area >= 1"], "one-sided"),
        (["area = 1, districtwest = 0"], "each equation on its own"),
        (["area^2 = 1"], "sums and multiples"),
        (["area * districtwest = 1"], "sums and multiples"),
        (["area = "], "sums and multiples"),
        (["area - area = 1"], "says nothing"),
        (["district = 0"], "marginal"),
        (["districteast = 0"], "baseline"),
        (["I(2*area) = 0"], "left out"),
        (["area = 1", "2*area = 3"], "contradicts"),
        (["area = 1"] * 251, "at most 250"),
    ],
)
def test_a_statement_that_cannot_be_tested_gets_advice(statements, advice):
    with refused(advice):
        pr.lm("rent ~ area + I(2*area) + district", RENT).test(*statements)


@pytest.mark.parametrize("rows", [2, 4])
def test_a_perfect_fit_has_no_tests(rows):
    test = pr.fit(range(rows), range(0, 2 * rows, 2)).test("x = 1")
    assert test.estimate == 1
    assert all(map(math.isnan, [test.t, test.f_statistic, test.p_value]))


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_tests_do_not_depend_on_the_units(unit):
    x, y = [1, 2, 3, 5, 8], [1, 3, 2, 7, 9]
    scaled = {"x": [unit * value for value in x], "y": [unit * value for value in y]}
    models = [pr.lm("y ~ x", data, robust=True) for data in (scaled, {"x": x, "y": y})]
    assert models[0].test("x = 1").t == pytest.approx(models[1].test("x = 1").t, rel=1e-12)


def test_coefficients_that_all_but_cancel_can_be_tested_together():
    data = {"t": [10**12 + k for k in range(9)], "y": [1, 3, 2, 7, 9, 4, 8, 15, 11]}
    for is_robust in (False, True):
        raw = pr.lm("y ~ t + I(t^2) + I(t^3) + I(t^4)", data, robust=is_robust)
        orthogonal = pr.lm("y ~ poly(t, 4)", data, robust=is_robust)
        assert raw.test("t = I(t^2) = I(t^3) = I(t^4) = 0").f_statistic == orthogonal.f_statistic


def test_a_wide_model_has_the_same_tests():
    rows = range(300)
    data = {"g": [f"l{row % 110}" for row in rows], "y": [row**3 % 17 / 7 for row in rows]}
    model = pr.lm("y ~ x + g", {**data, "x": [row**2 % 23 * 1e-90 for row in rows]})
    assert model._result.solution.doubt
    test = model.test(" = ".join([*list(model.coefficients)[1:], "0"]))
    assert test.f_statistic == model.f_statistic


def test_robust_errors_refuse_what_rests_on_one_spread():
    model = pickle.loads(pickle.dumps(pr.lm("dist ~ speed", CARS, robust=True)))
    for use in [
        model.anova,
        lambda: model.interval(10),
        lambda: model.inverse_predict(30),
        lambda: pr.compare(model, pr.lm("dist ~ 1", CARS)),
    ]:
        with refused("rests on one σ"):
            use()
    with refused("line 9 has leverage 1"):
        pr.lm("y4 ~ x4", pr.example("anscombe"), robust=True)
    with refused("Take I.2 . area. out"):
        pr.lm("rent ~ area + I(2*area)", RENT, robust=True).anova("marginal")


def test_an_undefined_robust_test_comes_with_its_reason(monkeypatch):
    model = pr.lm("y ~ g", {"g": list("aabbcc"), "y": [1, 1, 2, 2, 3, 5]}, robust=True)
    assert math.isnan(model.t_values["gb"]) and "fitted exactly" in " ".join(str(model).split())
    for module in (hypotheses, robust):
        monkeypatch.setattr(module, "MAX_STATEMENTS", 1)
    model = pr.lm("rent ~ district", RENT, robust=True)
    assert math.isnan(model.f_statistic) and "not worked out" in str(model)
