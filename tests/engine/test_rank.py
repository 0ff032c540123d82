"""How much rounding a column may hold follows from what it is, and each message is true."""

import random
from array import array
from datetime import datetime, timedelta

import pytest

import pureregress as pr
from pureregress import core
from pureregress.engine import elimination
from pureregress.engine.exact import DOUBLE
from pureregress.engine.rank import varies_in_last_digits

Y = [3.1, 4.0, 7.2, 6.4, 5.9, 9.3]
CELSIUS = [5.5, 11.8, 19.7, 33.1, 27.3, -2.9]


def in_numpy(values):
    return pytest.importorskip("numpy").array(values, "float32")


@pytest.mark.parametrize(
    "store",
    [
        lambda values: array("f", values),
        in_numpy,
        lambda values: list(in_numpy(values)),
        lambda values: pytest.importorskip("pandas").Series(values, dtype="float32"),
        lambda values: pytest.importorskip("pandas").Series(values, dtype="Float32"),
        lambda values: pytest.importorskip("polars").Series(in_numpy(values)),
        lambda values: pytest.importorskip("pyarrow").array(in_numpy(values)),
    ],
)
def test_float32_is_trusted_to_six_digits(store):
    data = {"c": store(CELSIUS), "f": store([1.8 * c + 32 for c in CELSIUS]), "y": Y}
    for table in (data, pr.Table(data), pr.Table(pr.Table(data))[:6]):
        model = pr.lm("y ~ c + f", table)
        assert model.aliased == ["f"]
        assert "in every row, f = 32 + 1.8·c, up to rounding" in model.warnings[0]
        assert model.predict(table) == model.fitted
    assert pr.accumulate("y ~ c + f", data).fit().aliased == ["f"]


def test_float32_that_really_varies_is_fitted():
    model = pr.fit(array("f", [2000.5 + k for k in range(6)]), Y, degree=3)
    assert (model.aliased, model.warnings) == ([], [])


def test_whole_floats_are_exact_only_while_floats_hold_every_whole_number():
    big = [c * 1e20 for c in CELSIUS]
    assert pr.lm("y ~ a + b", {"a": big, "b": [a / 3 for a in big], "y": Y}).aliased == ["b"]
    with pytest.raises(pr.RegressionError, match="constant up to rounding"):
        pr.fit([2.0**60 + 256 * k for k in range(6)], Y)
    steps = pr.slope(range(6), Y)
    assert pr.fit([2**60 + k for k in range(6)], Y).slope == steps
    assert pr.fit([2.0**53 - 6 + k for k in range(6)], Y).slope == steps


def test_times_are_exact():
    times = [datetime(2024, 5, 1, 12) + timedelta(microseconds=10 * k) for k in range(6)]
    for x in (times, [time.isoformat() for time in times]):
        model = pr.fit(x, Y)
        assert (model.warnings, model.r_squared) == ([], pr.fit(range(6), Y).r_squared)


@pytest.mark.parametrize("start", [100, 1e4, 1e6, 3e7, 1.7e9, 1e11])
def test_an_x_that_varies_only_in_its_last_digits_is_named(start):
    marks = [start + k * 0.1 for k in range(7)]
    steps = [after - before for before, after in zip(marks, marks[1:])]
    for call in (pr.fit, pr.slope, pr.intercept, lambda x, y: pr.lm("y ~ x", {"x": x, "y": y})):
        with pytest.warns(pr.RegressionWarning, match="x varies only in its last digits"):
            call(steps, Y)
    assert pr.fit([1e9 + k / 10 for k in range(6)], Y).warnings == []


@pytest.mark.parametrize("step", [0.5, 0.25, 1 / 1024, 0.001, 0.0001, 1 / 3])
def test_small_real_steps_far_from_0_are_not_taken_for_rounding(step):
    assert pr.fit([1e6 + k % 3 * step for k in range(6)], Y).warnings == []


@pytest.mark.parametrize("term", ["log(x)", "scale(x)", "poly(x, 1)", "I(x + 0.5)"])
def test_it_is_named_within_a_function_too(term):
    x = [0.1 + k % 3 * 1e-13 for k in range(6)]
    assert "varies only in its last digits" in pr.lm(f"y ~ {term}", {"x": x, "y": Y}).warnings[0]
    with pytest.warns(pr.RegressionWarning, match="y varies only in its last digits"):
        pr.correlation(Y, x)


@pytest.mark.parametrize("budget", [0, 10**11])
def test_a_variable_near_its_rounding_does_not_excuse_what_it_fails_to_explain(budget, monkeypatch):
    monkeypatch.setattr(elimination, "_A_TENTH_OF_A_SECOND", budget)
    data = {"t": [1.7e9 + k * 1e-5 for k in range(6)], "z": [1, 3, 2, 5, 4, 7], "y": Y}
    model, plain = pr.lm("y ~ t + z", data), pr.lm("y ~ t + z", {**data, "t": range(6)})
    assert (model.aliased, len(model.warnings)) == ([], 1)
    assert model.f_statistic == pytest.approx(plain.f_statistic)
    shares = {"a": [k / 7 for k in range(6)], "b": [1 - k / 7 + 1e-16 for k in range(6)]}
    assert pr.lm("y ~ 0 + a + b + one", {**shares, "one": [1] * 6, "y": Y}).aliased == ["one"]


def test_values_that_are_too_close_are_not_said_to_be_too_few():
    x = [1e-9 * k for k in range(1, 31)] + [1, 2]
    y = [k % 7 for k in range(32)]
    for call in (lambda: pr.fit(x, y, 5), lambda: pr.lm("y ~ poly(x, 5)", {"x": x, "y": y})):
        with pytest.raises(pr.RegressionError, match=r"too close together .* degree to 3"):
            call()
    assert pr.fit(x, y, 3).aliased == []
    with pytest.raises(
        pr.RegressionError, match="at least 3 distinct values other than 0, but x has only 2"
    ):
        pr.fit([0, 1, 2, 2], [1, 2, 3, 5], 3, intercept=False)


def test_a_tie_that_one_huge_row_makes_is_not_said_to_hold_in_every_row():
    data = {"c": [1e16, 1.5, 2.5, 0.5, 4.5, 3.5], "z": [1e16, 7.5, 1.5, 3.5, 2.5, 9.5], "y": Y}
    assert "in every row" not in " ".join(pr.lm("y ~ c + z", data).warnings)


def test_a_left_out_total_of_computed_floats_can_be_predicted_with():
    rng = random.Random(1)
    data = {name: [rng.gauss(0, 1) for _ in range(30)] for name in "abcdey"}
    data["total"] = [a + b for a, b in zip(data["a"], data["b"])]
    model = pr.lm("y ~ .", data)
    assert (model.aliased, model.predict(data)) == (["total"], model.fitted)
    with pytest.raises(pr.RegressionError, match="cannot estimate"):
        model.predict({**data, "total": data["c"]})


@pytest.mark.parametrize(("code", "bits"), [("f", 24), ("d", 53)])
def test_whole_floats_are_exact_up_to_the_last_that_has_both_neighbours(code, bits):
    assert pr.slope(array(code, [2**bits - 2, 2**bits]), [0, 1]) == 0.5
    with pytest.raises(pr.RegressionError, match="constant up to rounding"):
        pr.slope(array(code, [2**bits, 2**bits + 2]), [0, 1])


@pytest.mark.filterwarnings("ignore:x varies only")
def test_float32_is_constant_within_one_part_in_a_million_and_other_floats_are_not():
    assert pr.slope(array("f", [1.5, 1.5 + 2**-18]), [0, 1]) == 2**18
    assert pr.slope(array("d", [1.5, 1.5 + 2**-19]), [0, 1]) == 2**19
    with pytest.raises(pr.RegressionError, match="constant up to rounding"):
        pr.slope(array("f", [1.5, 1.5 + 2**-19]), [0, 1])


def test_small_units_are_not_taken_for_last_digits(recwarn):
    assert pr.slope([1e-9, 3e-9], [0, 1]) == 5e8
    assert not recwarn


@pytest.mark.parametrize(
    ("start", "steps", "step", "is_named"),
    [
        (1000, (1, 5), 2**-11, True),
        (1000, (1, 6), 2**-11, False),
        (1000, (0, 1), 2**-10, False),
        (4, (0, 1), 2**-11, True),
        (2, (0, 1), 2**-11, False),
    ],
)
def test_a_few_fine_binary_steps_far_from_0_are_named(start, steps, step, is_named, recwarn):
    assert pr.slope([start + k * step for k in steps], steps) == 1 / step
    assert bool(recwarn) == is_named


def test_a_constant_is_not_said_to_vary_in_its_last_digits():
    assert not varies_in_last_digits(0, DOUBLE, core.exact([0.1, 0.1]))
