"""What an earlier release stored still opens, whole, and its sums still add."""

import copy
import pickle
from pathlib import Path

import pytest
import stored
from stored import ROWS, SUMMED

import pureregress as pr

FIXTURES = Path(__file__).parent.parent / "fixtures"
SOURCES = {
    "format 1": (FIXTURES / "format1_levels.pickle").read_bytes,
    "format 2": (FIXTURES / "format2.pickle").read_bytes,
    "format 3": (FIXTURES / "format3.pickle").read_bytes,
    "new": lambda: pickle.dumps(stored.objects(pr)),
}


@pytest.fixture(params=SOURCES)
def opened(request):
    return pickle.loads(SOURCES[request.param]())


def test_a_model_gives_all_that_it_gave(opened):
    for model, fresh in zip(opened[0], stored.objects(pr)[0]):
        assert (model.summary(), model.rows) == (fresh.summary(), fresh.rows)
        assert (model.residuals, model.leverage) == (fresh.residuals, fresh.leverage)
        assert model.interval(ROWS[:3], weights=1) == fresh.interval(ROWS[:3], weights=1)
        assert repr(model.table()["fitted"]) == repr(fresh.table()["fitted"])


def test_a_model_without_rows_does_too(opened):
    assert opened[1].to_dict() == stored.objects(pr)[1].to_dict()


def test_stored_sums_add_to_new_ones_from_either_side(opened):
    for sums, (formula, weights) in zip(opened[2], SUMMED):
        rest, whole = pr.accumulate(formula, ROWS[25:], weights), pr.lm(formula, ROWS, weights)
        for total in (sums + rest, pickle.loads(pickle.dumps(rest + sums))):
            model = total.fit()
            assert (model.coefficients, model.aic) == (whole.coefficients, whole.aic)
            assert (model.aliased, model.ranges) == (whole.aliased, whole.ranges)
    assert (opened[3] + pr.accumulate("y ~ x", ROWS[:4])).fit().dropped_rows == [0]


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("scale(y) ~ relevel(g, ref = 'b') + I(x > 2) + poly(scale(c), 2)", {"where": "size < 4"}),
        ("y ~ x + h", {"robust": True}),
        ("f ~ x", {"curve": "power"}),
    ],
)
def test_every_kind_of_model_survives_a_pickle_and_a_copy(formula, options):
    model = pr.lm(formula, ROWS, **options)
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert (twin.to_dict(), twin.predict(ROWS[:4])) == (
            model.to_dict(),
            model.predict(ROWS[:4]),
        )


def test_a_pickle_holds_no_column_that_was_not_used():
    model = pr.lm("y ~ x", {"x": [1, 2, 3], "y": [1, 3, 2], "name": ["Secret"] * 3})
    assert b"Secret" not in pickle.dumps(model)


def test_the_sums_do_not_grow_with_the_combinations_of_levels():
    def size(rows):
        data = {f"g{k}": ["ab"[row >> k & 1] for row in range(rows)] for k in range(10)}
        return len(pickle.dumps(pr.accumulate("y ~ .", {**data, "y": range(rows)})))

    assert size(1024) < 10_000


def with_an_outlier():
    y = [2 * k + (k * 7 % 5) / 4 for k in range(30)]
    y[2], y[20] = None, 300
    return pr.Table({"x": range(30), "y": y, "z": range(30)})


def reopened(model):
    return pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize("twin_of", [reopened, copy.deepcopy])
@pytest.mark.parametrize("where", [None, "z > 3"])
@pytest.mark.parametrize("from_a_file", [False, True])
def test_a_stored_model_knows_its_rows_by_their_own_numbers(twin_of, where, from_a_file, tmp_path):
    table = with_an_outlier()
    if from_a_file:
        table.to_csv(tmp_path / "data.csv")
        table = pr.read_csv(tmp_path / "data.csv")
    model = twin_of(pr.lm("y ~ x", table.dropna(), where=where))
    mended = eval(model.check().findings[0].suggestion, {"pr": pr, "model": model})
    assert (mended.n, max(mended.observed) < 300) == (model.n - 1, True)


@pytest.mark.parametrize("twin_of", [reopened, copy.deepcopy])
def test_a_stored_model_spares_its_file_from_any_folder(twin_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with_an_outlier().to_csv("data.txt")
    model = pr.lm("y ~ x", pr.read_csv("data.txt"))
    assert tmp_path.name.encode() not in pickle.dumps(model)
    twin = twin_of(twin_of(model))
    monkeypatch.chdir(tmp_path.parent)
    for save in (twin.table().to_csv, twin.summary().save, twin.plot().save):
        with pytest.raises(pr.RegressionError, match="came from"):
            save(tmp_path / "data.txt")


def test_a_pickle_names_no_inner_class():
    rows = pr.Table({"x": [1, 2, None, 4, 5], "y": [2, None, 3, 5, 9]})
    for model in (pr.lm("y ~ x", rows), pr.lm("y ~ x", rows.dropna())):
        assert pickle.dumps(model).count(b"pureregress") == 1
