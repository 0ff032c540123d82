"""Both lessons on their original data, step for step. The figures were checked in R."""

import pytest
from helpers import run
from pytest import approx

import pureregress as pr


@pytest.fixture
def rents(reference_data):
    return pr.read_csv(reference_data / "tutorials" / "sample.csv")


@pytest.fixture
def carpets(reference_data):
    return pr.read_csv(reference_data / "tutorials" / "carpet_age.csv")


def test_the_warm_up_comes_out_as_it_does_by_hand():
    x, y = [1, 2, 3], [2, 3.9, 6.1]
    assert (pr.center(x), pr.center(y)) == ([-1, 0, 1], [-2, -0.1, 2.1])
    assert (pr.slope(x, y), pr.intercept(x, y)) == (2.05, -0.1)
    assert pr.fit(x, y, intercept=False).slope == approx(2.007142857142857, rel=1e-15)


def test_a_quadratic_in_calendar_years_is_exact():
    model = pr.fit([2020, 2021, 2022, 2023, 2024], [4, 1, 0, 1, 4], degree=2)
    assert model.coefficients == {"(Intercept)": 4088484, "x": -4044, "I(x^2)": 1}
    assert model.equation == "y = 4088484 − 4044·x + x²"


def test_the_rent_table_can_be_looked_at(rents):
    assert (len(rents), rents.columns, rents["y"][1]) == (100, ["x", "y"], 132500)
    assert rents.head(3)["x"] == rents["x"][:3]
    assert rents.tail(3)["y"] == [151500, 173000, 174500]
    assert rents[10:16]["y"] == rents["y"][10:16]


def test_the_rent_table_is_described(rents):
    x = [100, 37.62222, 4.08755, 29.418, 35.151, 36.909, 39.4395, 50.25]
    y = [100, 121065, 47174.01, 59000, 90375, 104250, 147250, 250000]
    assert list(rents.describe()["x"].values()) == approx(x, abs=5e-6)
    assert list(pr.describe(rents["y"]).values()) == approx(y, abs=5e-3)


def test_the_rent_table_is_centered(rents):
    assert rents.center()[0] == approx({"x": 2.73978, "y": 16435})


def test_a_rent_is_predicted_by_undoing_the_centering(rents):
    x, y = rents["x"], rents["y"]
    assert pr.slope(x, y) == approx(10069.0225192840, abs=1e-10)
    assert pr.slope(x, y) * (40 - pr.mean(x)) + pr.mean(y) == approx(145006.920365903, abs=1e-9)
    assert pr.lm("y ~ x", rents).predict(40) == approx(145006.920365903, abs=1e-9)


def test_extrapolation_states_the_range(rents):
    with pytest.warns(pr.ExtrapolationWarning, match=r"29\.418 to 50\.25"):
        pr.lm("y ~ x", rents).predict(60)


def test_the_undated_carpets_are_left_out(carpets):
    with pytest.warns(pr.RegressionWarning, match="2 rows were left out .* lines 25 and 26"):
        model = pr.lm("age ~ tyr", carpets)
    assert (model.n, len(carpets), model.dropped_rows) == (23, 25, [23, 24])
    assert (model.intercept, model.slope) == approx(
        (1772.33495724570, -601.167440826155), rel=1e-14
    )


def test_predictions_become_a_column_and_give_r_squared(carpets):
    model = pr.lm("age ~ tyr", carpets)
    carpets["predicted"] = model.predict(carpets)
    first = [1772.335, 1772.335, 1682.160, 1652.101, 1652.101, 1591.985]
    assert carpets["predicted"][:6] == approx(first, abs=5e-4)
    dated = carpets.dropna()
    assert pr.r_squared(dated["age"], dated["predicted"]) == approx(0.9805863, abs=5e-8)
    assert model.r_squared == approx(0.9805863, abs=5e-8)


def test_the_quadratic_is_better(carpets):
    line, quadratic = pr.lm("age ~ tyr", carpets), pr.lm("age ~ poly(tyr, 2)", carpets)
    assert quadratic.r_squared == approx(0.98508, abs=5e-6)
    assert pr.r_squared(carpets[:23]["age"], quadratic.predict(carpets[:23])) == approx(
        0.98508, abs=5e-6
    )
    assert pr.compare(line, quadratic).tests[0]["p_value"] < 0.05


def test_the_main_job_runs_from_the_command_line(reference_data):
    done = run("fit", reference_data / "tutorials" / "carpet_age.csv", "age ~ poly(tyr, 2)")
    assert done.returncode == 0
    assert "age = 1707.98 − 404.727·tyr − 69.9286·tyr²" in done.stdout
    assert "R² 0.98508" in done.stdout
    assert "2 rows were left out" in done.stdout
    assert any("\u2801" <= character <= "\u28ff" for character in done.stdout)
