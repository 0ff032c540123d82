"""Every statistic agrees with R, whose answers tools/r_fixtures.R has written down."""

import json
from itertools import chain, permutations
from math import nan
from pathlib import Path

import pytest

import pureregress as pr

FOLDER = Path(__file__).parent.parent / "fixtures" / "r"
CASES = [json.loads(line) for line in (FOLDER / "models.jsonl").read_text().splitlines()]


def agreeing(expected, floor=0.0):
    """R works in floats, and is not right to the last digit."""
    if isinstance(expected, dict):
        return pytest.approx(expected, rel=1e-8, abs=floor)
    values = [nan if v is None else v for v in expected] if isinstance(expected, list) else expected
    return pytest.approx(nan if values is None else values, rel=1e-8, abs=floor, nan_ok=True)


@pytest.fixture(params=CASES, ids=lambda case: f"{case['formula']} {case['weights']}".strip())
def fitted(request):
    table = pr.read_csv(FOLDER / f"{request.param['data']}.csv")
    return (
        pr.lm(request.param["formula"], table, request.param["weights"] or None),
        request.param,
        table,
    )


def test_the_terms_have_the_same_names_and_order(fitted):
    model, r, _ = fitted
    assert (list(model.coefficients), model.aliased) == (list(r["coefficients"]), r["aliased"])


def test_the_statistics_of_the_model_agree(fitted):
    model, r, _ = fitted
    for key in [
        "n",
        "df_residual",
        "sigma",
        "r_squared",
        "adjusted_r_squared",
        "f_statistic",
        "f_p_value",
        "aic",
        "bic",
    ]:
        assert getattr(model, key) == agreeing(r[key]), key


def test_the_statistics_of_each_coefficient_agree(fitted):
    model, r, _ = fitted
    for key in ["coefficients", "standard_errors", "t_values", "p_values"]:
        assert getattr(model, key) == agreeing(r[key]), key
    assert model.vif == agreeing({k: v for k, v in r["vif"].items() if k != "(Intercept)"})
    for side, key in enumerate(["lower", "upper"]):
        assert {k: v[side] for k, v in model.confidence_intervals(0.9).items()} == agreeing(r[key])


def test_the_sequential_anova_agrees(fitted):
    model, r, _ = fitted
    table, keys = model.anova(), ["df", "sum_of_squares", "mean_square", "f_statistic", "p_value"]
    assert list(table) == r["anova_terms"]
    assert [row.get(key, nan) for row in table.values() for key in keys] == agreeing(r["anova"])


def test_the_diagnostics_agree(fitted):
    model, r, _ = fitted
    for key in [
        "fitted",
        "residuals",
        "leverage",
        "cooks_distance",
        "standardized_residuals",
        "studentized_residuals",
    ]:
        assert getattr(model, key) == agreeing(r[key], floor=1e-10), key
    assert model.leave_one_out_rmse == agreeing(r["leave_one_out_rmse"])


@pytest.mark.parametrize("kind", ["confidence", "prediction"])
def test_the_intervals_agree(fitted, kind):
    model, r, table = fitted
    intervals = model.interval(table.take(model.rows[:4]), kind, level=0.9)
    assert list(chain(*intervals)) == agreeing(r[kind])


def test_a_chain_of_nested_models_has_the_same_f_tests_in_any_order():
    r = json.loads((FOLDER / "comparison.json").read_text())
    table = pr.read_csv(FOLDER / "mtcars.csv")
    for models in permutations(pr.lm(formula, table) for formula in r["formulas"]):
        tests = pr.compare(*models).tests
        assert [models[test["larger"]].formula for test in tests] == r["formulas"][1:]
        for key in ["f_statistic", "p_value"]:
            assert [test[key] for test in tests] == agreeing(r[key])
