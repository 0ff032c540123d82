import pickle
import random
from pathlib import Path

import pytest
from helpers import run
from hypothesis import given
from hypothesis import strategies as st

import pureregress as pr
from pureregress.models import storage
from pureregress.models.pickling import FORMAT

rng = random.Random(5)
ROWS = [
    {"x": round(rng.uniform(1, 9), k % 4), "g": "abc"[k // 10], "y": round(rng.gauss(0, 9), k % 3)}
    for k in range(30)
]
ROWS[7]["g"] = ROWS[20]["x"] = None
STORED = Path(__file__).parent.parent / "fixtures" / "format1.pickle"


@given(
    st.permutations(ROWS),
    st.integers(1, 30),
    st.sampled_from(["y ~ g * x + I(x^2)", "y ~ 0 + log(x) + g"]),
    st.sampled_from([None, "1/x"]),
)
def test_batches_of_any_size_and_order_give_the_whole_fit(rows, size, formula, weights):
    parts = [pr.accumulate(formula, rows[k : k + size], weights) for k in range(0, 30, size)]
    total = sum(pickle.loads(pickle.dumps(part)) for part in parts).fit()
    whole = pr.lm(formula, rows, weights)
    assert total.to_dict() == {**whole.to_dict(), "leave_one_out_rmse": None}  # It needs the rows.
    assert total.coefficients == pr.lm(formula, ROWS, weights).coefficients
    assert (total.ranges, total.interval(ROWS[:2])) == (whole.ranges, whole.interval(ROWS[:2]))


def test_what_needs_the_rows_or_the_whole_column_says_so():
    model = pr.accumulate("y ~ x", ROWS).fit()
    for use in (lambda: model.residuals, model.plot, lambda: pr.compare(model, model)):
        with pytest.raises(pr.RegressionError, match="needs the rows"):
            use()
    assert "SSE" in str(model.explain(at=2))
    with pytest.raises(pr.RegressionError, match=r"poly\(x, 2, raw = TRUE\)"):
        pr.accumulate("y ~ poly(x, 2)", ROWS)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (("y ~ 0 + x", ROWS), "formulas"),
        (("y ~ x", ROWS, "x"), "weights"),
        (("y ~ x", [{"x": "a", "y": 1}]), "x holds numbers in one"),
    ],
)
def test_sums_of_different_things_do_not_add(other, message):
    with pytest.raises(pr.RegressionError, match=message):
        pr.accumulate("y ~ x", ROWS) + pr.accumulate(*other)


def test_a_streamed_file_gives_the_same_bits_as_a_whole_one():
    cents = [(k * 7919) % 100_003 for k in range(150_000)]
    rows = [
        f"{'ab'[k > 90_000]};{k % 50 or 'NA' if k % 9999 == 0 else k % 50};{c // 100},{c % 100:02}"
        for k, c in enumerate(cents)
    ]
    text = "\n".join(["g;x;y", *rows, f"Total;;{sum(cents) / 100:.2f}".replace(".", ",")])
    whole, streamed = (
        run("fit", "-", "y ~ g * x", "--json", *more, input=text) for more in ([], ["--stream"])
    )
    assert "line 150002: left out" in streamed.stderr
    assert (streamed.returncode, streamed.stdout, streamed.stderr) == (
        0,
        whole.stdout,
        whole.stderr,
    )


def stored_objects():
    return pr.lm("y ~ poly(x, 2) + g", ROWS, "1/x"), pr.accumulate("y ~ . + I(x^2)", ROWS)


@pytest.mark.parametrize(
    "load", [lambda: pickle.dumps(stored_objects()), STORED.read_bytes], ids=["new", "format 1"]
)
def test_a_pickle_opens_whole(load):
    (model, sums), (expected, expected_sums) = pickle.loads(load()), stored_objects()
    assert (model.summary(), model.interval(ROWS[:3])) == (
        expected.summary(),
        expected.interval(ROWS[:3]),
    )
    assert model.cooks_distance == pytest.approx(expected.cooks_distance, rel=1e-12)
    assert (sums + expected_sums).fit().coefficients == expected_sums.fit().coefficients


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(pr.RegressionError, match="Upgrade"):
        storage.load_model({"format": FORMAT + 1})


@pytest.mark.parametrize(
    ("first", "last", "message"),
    [("01,1", "X,1", '"X" in column "g"')],
)
def test_what_a_stream_learns_too_late_is_an_error(first, last, message):
    rows = "01,0\n02,2\n" * 75_000 if first == "01,1" else "a,0\nb,2\n" * 75_000
    done = run("fit", "-", "y ~ factor(g)", "--stream", input=f"g,y\n{first}\n{rows}{last}\n")
    assert (done.returncode, message in done.stderr) == (1, True)


def test_a_variable_is_inexact_if_it_is_in_any_batch():
    whole, computed = {"c": [0, 5, 10]}, {"c": [0.3, 11.7, 33.1]}
    parts = [
        {**part, "f": [1.8 * c + 32 for c in part["c"]], "y": [1, 3, 2]}
        for part in (whole, computed)
    ]
    assert sum(pr.accumulate("y ~ c + f", part) for part in parts).fit().aliased == ["f"]


HALVES = [{"x": [1, 2, 3, 4], "y": [2, 4, 7, 9]}, {"x": [5, 6, 7, 8], "y": [9, 13, 13, 17]}]


def test_row_numbers_in_a_condition_are_those_of_the_whole_or_are_refused():
    with pytest.raises(pr.RegressionError, match="each batch counts its own"):
        sum(pickle.loads(pickle.dumps(pr.accumulate("y ~ x", h, where="row != 3"))) for h in HALVES)
    whole = pr.Table({name: HALVES[0][name] + HALVES[1][name] for name in "xy"})
    model = sum(pr.accumulate("y ~ x", part, where="row != 3") for part in (whole[:4], whole[4:]))
    assert model.fit().coefficients == pr.lm("y ~ x", whole, where="row != 3").coefficients


@pytest.mark.parametrize("other", ["x > 2", None])
def test_batches_add_only_under_one_condition(other):
    first = pr.accumulate("y ~ x", HALVES[0], where="x > 1")
    assert (first + pr.accumulate("y ~ x", HALVES[1], where="x>1")).fit().where == "x > 1"
    with pytest.raises(pr.RegressionError, match="different conditions"):
        first + pr.accumulate("y ~ x", HALVES[1], where=other)
