"""The techniques of a first course agree with R, whose answers tools/r_course.R wrote down."""

import json
import math
import re
from itertools import chain
from pathlib import Path

import pytest
from helpers import command

import pureregress as pr

FOLDER = Path(__file__).parent.parent / "fixtures" / "r"
CASES = [json.loads(line) for line in (FOLDER / "course.jsonl").read_text().splitlines()]
ADDED = "fitted residual leverage standardized_residual studentized_residual cooks_distance"


def cases(kind):
    found = [case for case in CASES if case["kind"] == kind]
    names = [case.get("formula") or case.get("where") or case.get("curve", kind) for case in found]
    return pytest.mark.parametrize("r", found, ids=names)


def agreeing(expected, rel=1e-9):
    """Where the exact answer is 0, R has rounding error."""
    values = [math.nan if value is None else value for value in expected]
    return pytest.approx(values, rel=rel, abs=1e-13, nan_ok=True)


def read(name):
    return pr.read_csv(FOLDER / f"{name}.csv")


def fitted(r, robust=False):
    table, weights, where = read(r["data"]), r["weights"] or None, r["where"] or None
    return pr.lm(r["formula"], table, weights, where=where, robust=robust)


def across(rows, keys):
    return [row[key] for row in rows for key in keys.split()]


def coefficient_table(model):
    columns = model.coefficients, model.standard_errors, model.t_values, model.p_values
    return [column[name] for name in model.coefficients for column in columns]


@cases("selection")
def test_a_condition_selects_the_same_rows(r):
    table = read(r["data"])
    table["position"] = range(len(table))
    assert table.where(r["where"])["position"] == r["rows"]


@cases("model")
@pytest.mark.parametrize("errors", ["usual", "robust"])
def test_errors_intervals_and_tests_agree(r, errors):
    model, answers = fitted(r, errors == "robust"), r[errors]
    assert list(model.coefficients) == r["names"]
    assert coefficient_table(model) == agreeing(answers["coefficients"])
    assert [*chain(*model.confidence_intervals(0.9).values())] == agreeing(answers["intervals"])
    covariances = [value for row in model.covariance.values() for value in row.values()]
    assert covariances == agreeing(answers["covariance"])
    assert [model.f_statistic, model.f_p_value] == agreeing(answers["overall"][::3])
    for key, statements in [("first", r["statements"][:1]), ("all", r["statements"])]:
        found = across([model.test(*statements)], "f_statistic df df_residual p_value")
        assert found == agreeing(answers[key])
    band = model.interval(read(r["data"]).take(r["new"]), "confidence", 0.9)
    assert [*chain(*band)] == agreeing(answers["band"])


@cases("model")
def test_the_marginal_table_is_drop1_or_its_robust_counterpart(r):
    for robust, key, columns in [
        (False, "drop1", "df sum_of_squares f_statistic p_value"),
        (True, "robust_drop1", "df f_statistic p_value"),
    ]:
        table = fitted(r, robust).anova("marginal")
        assert list(table) == [*r["dropped"], "Residuals"]
        assert across([table[term] for term in r["dropped"]], columns) == agreeing(r[key])


@cases("model")
def test_the_printed_total_is_the_sum_of_the_rows_in_r(r):
    options = [f"--{name}={r[name]}" for name in ("weights", "where") if r[name]]
    done = command("fit", FOLDER / f"{r['data']}.csv", r["formula"], *options, "--anova")
    total = re.search(r"(?m)^Total +(\S+) +(\S+)", done.stdout).groups()
    assert list(map(float, total)) == agreeing(r["total"], rel=1e-5)


@cases("model")
def test_each_row_of_the_data_gets_its_diagnostics_or_gaps(r):
    table = fitted(r).table()
    assert len(table) == len(read(r["data"]))
    found = across([table[row] for row in range(10)], ADDED)
    assert [math.nan if value is None else value for value in found] == agreeing(r["rows"])


@cases("correlation")
def test_correlations_are_from_the_rows_that_have_both_values(r):
    table = read(r["data"])
    found = [value for row in table.correlations().values() for value in row.values()]
    assert [*found, pr.covariance(table["Wind"], table["Temp"])] == agreeing([*r["cor"], r["cov"]])


@cases("summary")
def test_summary_statistics_give_the_fit_of_points_that_have_them(r):
    model = pr.from_summary(**r["given"])
    found = [*coefficient_table(model), model.sigma, *model.interval(180)]
    assert found == agreeing([*r["coefficients"], r["sigma"], *r["at_180"]])


@cases("subsets")
def test_the_best_model_of_each_size_is_the_same(r):
    models = pr.best_subsets(r["formula"], read(r["data"]), r["weights"] or None).models
    assert [model.formula.split(" ~ ")[1].split(" + ") for model in models] == r["terms"]
    assert [model.sigma**2 * model.df_residual for model in models] == agreeing(r["sse"])


@cases("trendline")
def test_a_trendline_is_the_line_in_logarithms_taken_back(r):
    trees = read("trees")
    model = pr.fit(trees["Girth"], trees["Volume"], curve=r["curve"])
    found = [*model.coefficients.values(), model.r_squared, *model.fitted[:4]]
    assert found == agreeing([*r["coefficients"], r["r_squared"], *r["fitted"]])
    for kind in ("prediction", "confidence"):
        assert [*chain(*model.interval([9, 20], kind))] == agreeing(r[kind])


@cases("inverse")
def test_reading_back_agrees_with_the_delta_method(r):
    formula, y = r["formula"], r["y"]
    if r["curve"]:
        y = math.exp(y) if formula.startswith("log") else y
        formula = re.sub(r"log\((\w+)\)", r"\1", formula)
    model = pr.lm(formula, read(r["data"]), r["weights"] or None, curve=r["curve"])
    assert list(model.inverse_predict(y, replicates=r["replicates"])) == agreeing(r["x"])
