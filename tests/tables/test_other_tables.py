"""The tables and columns of NumPy, pandas, polars and Arrow."""

import datetime as dt

import pytest

import pureregress as pr
from pureregress.tables.python_data import as_dataset

np, pd, pl, pa = map(pytest.importorskip, ["numpy", "pandas", "polars", "pyarrow"])

SIZES = ["low", "high", "mid", "low", "high", None, "mid"]
ORDER = ["low", "mid", "high"]
DATA = {
    "x": [1.5, 2, 3, 4, None, 6, 8],
    "day": [dt.date(2024, 1, day) for day in (1, 9, 3, 4, 5, 6, 20)],
    "size": SIZES,
    "y": [2, 4, 7, 8, 9, 14, 15],
}


@pytest.fixture
def frame():
    return pd.DataFrame({"x": [1, 2, 3, 4], "y": [9, 7, 4, 1]}, index=list("abcd"))


def test_a_dict_of_series_must_have_one_index(frame):
    for use in (pr.Table, lambda data: pr.lm("y ~ x", data)):
        with pytest.raises(pr.RegressionError, match='"x" and "y" have different pandas indexes'):
            use({"x": frame.x, "y": frame.y.sort_values()})
    assert pr.Table({"x": frame.x, "y": frame.y.sort_values().tolist()})["y"] == [1, 4, 7, 9]


def test_a_table_remembers_the_index_of_its_series(frame):
    grown = pr.Table()
    grown["x"] = frame.x
    for table in (pr.Table(frame), pr.Table(pr.Table({"x": frame.x})), grown, grown.center()):
        with pytest.raises(pr.RegressionError, match="different pandas indexes"):
            table["new"] = frame.y.sort_values()
        with pytest.raises(pr.RegressionError, match="different pandas indexes"):
            table[frame.y.sort_values() > 5]
        backwards = table[::-1]
        backwards["new"] = frame.y.sort_values()
        assert backwards["new"] == [1, 4, 7, 9]


def test_weights_must_have_the_index_of_the_data(frame):
    for data in (frame, pr.Table(frame), dict(frame)):
        with pytest.raises(pr.RegressionError, match="different pandas indexes"):
            pr.lm("y ~ x", data, weights=frame.y.sort_values())
        assert pr.lm("y ~ x", data, weights=frame.y).n == 4


def test_a_column_of_polars_or_arrow_stands_for_a_list():
    x, y = [1, 2, 3, None], [2, 3.9, 6.1, 7.0]
    for make in (pl.Series, pa.array, lambda values: pa.chunked_array([values])):
        assert pr.fit(make(x), make([float(value) for value in y])).slope == 2.05


def test_a_mask_may_come_from_any_library(frame):
    table, mask = pr.Table(frame), frame.y > 5
    for same in (
        mask,
        mask.astype("boolean"),
        mask.to_numpy(),
        pl.Series(mask.tolist()),
        pa.array(mask),
    ):
        assert table[same]["x"] == table.take(same)["x"] == [1, 2]
    assert (table[np.array([3, 0])]["x"], table[np.int64(1)]["x"]) == ([4, 1], 2)
    with pytest.raises(pr.RegressionError, match="A single True"):
        table[np.True_]


def arrow_dictionary(ordered):
    codes = pa.array([None if size is None else ORDER.index(size) for size in SIZES])
    return pa.DictionaryArray.from_arrays(codes, ORDER, ordered=ordered)


ORDERED = {
    "pandas": lambda: pd.Series(pd.Categorical(SIZES, ORDER)),
    "bare Categorical": lambda: pd.Categorical(SIZES, ORDER, ordered=True),
    "polars": lambda: pl.Series(SIZES, dtype=pl.Enum(ORDER)),
    "Arrow": lambda: arrow_dictionary(True),
    "Arrow chunks": lambda: pa.chunked_array(
        [arrow_dictionary(True)[:3], arrow_dictionary(True)[3:]]
    ),
    "Arrow in pandas": lambda: pd.Series(pd.arrays.ArrowExtensionArray(arrow_dictionary(True))),
}


@pytest.mark.parametrize("column", ORDERED.values(), ids=ORDERED)
def test_a_declared_order_of_levels_survives_copies_and_slices(column):
    table = pr.Table({"size": column()})
    for data in ({"size": column()}, table, pr.Table(table), table[1:], table.take([2, 1])):
        assert list(as_dataset(data).field("size").declared_levels()) == ORDER


@pytest.mark.parametrize("column", ORDERED.values(), ids=ORDERED)
def test_the_first_declared_level_that_occurs_is_the_baseline(column):
    table = pr.Table({"size": column(), "y": DATA["y"]})
    assert list(pr.lm("y ~ size", table).coefficients)[1:] == ["sizemid", "sizehigh"]
    without_low = table[[size != "low" for size in SIZES]]
    assert list(pr.lm("y ~ factor(size)", without_low).coefficients)[1:] == ["factor(size)high"]


def test_categories_with_no_order_declare_none():
    for column in (pl.Series(SIZES, dtype=pl.Categorical), arrow_dictionary(False), SIZES):
        field = as_dataset({"size": column}).field("size")
        assert (list(field.declared_levels()), field.kind()) == ([], "text")


def test_the_levels_of_a_categorical_are_named_as_a_lists_are():
    def levels(values):
        field = as_dataset({"g": pd.Categorical(values, values)}).field("g")
        assert list(field.factor().labels) == list(field.labels().labels)
        assert list(field.declared_levels()) == list(field.labels().labels)
        return list(field.declared_levels())

    assert levels([2.0, 1.0]) == levels([2, 1]) == ["2", "1"]
    assert levels(["1", "01"]) == ["1", "01"]


TABLES = {
    "pandas": pd.DataFrame,
    "polars": lambda data: pl.DataFrame(data, strict=False),
    "Arrow": pa.table,
    "Arrow batch": pa.RecordBatch.from_pydict,
}


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_each_librarys_table_gives_the_fit_of_the_lists(make):
    expected = pr.lm("y ~ x + day", DATA)
    for data in (make(DATA), pr.Table(make(DATA))):
        assert pr.lm("y ~ x + day", data).coefficients == expected.coefficients
    assert expected.predict(make(DATA)[:3]) == expected.predict(pr.Table(DATA)[:3])


def test_a_lazy_frame_is_told_to_collect():
    with pytest.raises(pr.RegressionError, match=r"collect\(\)"):
        pr.Table(pl.LazyFrame({"x": [1]}))


def test_float32_is_still_known_for_what_it_is_after_slicing_and_centering():
    celsius = np.arange(8, dtype="float32") * 5.3 - 9.1
    table = pr.Table({"c": celsius, "f": celsius * 1.8 + 32, "y": [1, 2, 4, 7, 3, 9, 8, 12]})
    for changed in (pr.Table(table)[1:], table.center()):
        assert pr.lm("y ~ c + f", changed).aliased == ["f"]


def test_pandas_takes_a_table_as_it_is():
    data = {"x": [1.5, 2.0], "g": ["a", "b"]}
    assert pd.DataFrame(pr.Table(data)).to_dict("list") == data
