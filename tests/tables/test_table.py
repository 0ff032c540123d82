import re
from decimal import Decimal
from fractions import Fraction
from math import inf, isnan, nan

import pytest
from helpers import table

import pureregress as pr
from pureregress.core import Column
from pureregress.tables.python_data import ValueField


@pytest.fixture
def flats():
    return table("area,ward,rent\n40,east,900\n50.50,west,\n60,east,1300\n")


def test_rows_columns_and_cells_can_be_picked(flats):
    assert (flats.columns, len(flats), next(iter(flats))) == (["area", "ward", "rent"], 3, flats[0])
    assert flats[-1] == {"area": 60, "ward": "east", "rent": 1300}
    assert flats[::-2]["area"] == [60, 40]
    assert (flats.head(1)["area"], flats.tail(1)["area"], len(flats.tail(0))) == ([40], [60], 0)
    assert flats.dropna()["area"] == [40, 60]


def test_a_column_that_is_handed_out_is_a_copy(flats):
    values = [1, 2, 3]
    flats["new"] = values
    values[0] = flats["new"][1] = flats["area"][0] = 99
    assert (flats["new"], flats["area"][0]) == ([1, 2, 3], 40)
    with pytest.raises(pr.RegressionError, match="has 3 values and short has 2"):
        flats["short"] = [1, 2]


def test_describing_and_centering_pass_over_gaps_and_text(flats):
    assert list(flats.describe()) == ["area", "rent"]
    assert (flats.describe()["rent"]["count"], flats.describe()["rent"]["mean"]) == (2, 1100)
    low, gap, high = flats.center()["rent"]
    assert (low, isnan(gap), high, flats.center()["ward"]) == (-200, True, 200, flats["ward"])


def test_a_slice_prints_with_its_place_in_the_whole(flats):
    assert str(flats[1:][1:]) == "   area  ward  rent\n2    60  east  1300"
    assert str(pr.Table({"x": range(100)})).endswith("99    99\n\n100 rows, 1 column")


def test_cells_stay_text_in_a_terminal_and_in_html():
    hostile = pr.Table({"<b>": ["\x1b[31m<script>"]})
    assert "\x1b" not in str(hostile)
    assert "&lt;b&gt;" in hostile._repr_html_()
    assert "<script>" not in hostile._repr_html_()


def test_data_may_be_rows_and_strings_are_read_like_cells():
    rows = [{"x": "1", "y": 2}, {"x": "2.0", "y": 3.9}, {"x": "3", "y": 6.1}, {"x": "4"}]
    assert pr.lm("y ~ x", rows).slope == 2.05
    with pytest.raises(pr.RegressionError, match="use read_csv"):
        pr.lm("y ~ x", "data.csv")


def test_a_wrong_way_to_pick_rows_or_columns_is_a_regression_error(flats):
    for use in (
        lambda: flats.dropna(["rent"]),
        lambda: flats.take([9]),
        lambda: flats.head(2.0),
        lambda: flats.tail("2"),
        lambda: flats[3],
        lambda: flats[0, 1],
    ):
        with pytest.raises(pr.RegressionError, match=r"name|whole numbers"):
            use()


def test_a_table_shows_only_its_documented_names(root):
    manual = "".join(page.read_text("utf-8") for page in (root / "docs").glob("*.md"))
    names = [name for name in dir(pr.Table()) if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", manual)] == []


def test_a_mask_selects_rows(flats):
    mask = [True, False, True]
    assert flats.take(mask)["area"] == flats[mask]["area"] == [40, 60]
    assert str(flats[mask]) == str(flats.take([0, -1]))
    assert (len(flats[[False] * 3]), len(flats.take([]))) == (0, 0)
    assert flats.take(ward == "west" for ward in flats["ward"])["area"] == [50.5]


@pytest.mark.parametrize("mask", [[True, False], [True, 0, True], [True, None, False]])
def test_a_mask_needs_a_bool_for_every_row(flats, mask):
    with pytest.raises(pr.RegressionError, match="True or False for each of the table's 3 rows"):
        flats[mask]


def test_a_lone_bool_is_an_error_that_shows_the_way(flats):
    for use in (flats.__getitem__, flats.take):
        with pytest.raises(pr.RegressionError, match="x == 1 for x in table"):
            use(flats["area"] == 40)


def test_a_range_of_rows_is_checked_like_a_list(flats):
    assert flats.take(range(-2, 0))["area"] == [50.5, 60]
    with pytest.raises(pr.RegressionError, match="3 is not the position"):
        flats.take(range(9))


def test_a_copy_keeps_exact_cells_and_their_lines_and_changes_on_its_own():
    read = table("x;y\n1;0,10000000000000000001\n2;0,10000000000000000002\n0;0,1\n7;?!\n")
    copy = pr.Table(read)
    assert copy.to_csv() == read.to_csv()
    assert pr.Table(read[:3]).center()["y"] == [0, 1e-20, -1e-20]
    with pytest.raises(pr.RegressionError, match="line 5"):
        copy["y"]
    copy["y"] = copy["z"] = [1, 2, 3, 4]
    assert (read.columns, read[:1]["y"]) == (["x", "y"], [0.1])


def test_equal_numbers_are_one_level_and_unlike_strings_are_not():
    def levels(values):
        return list(ValueField(values).factor().labels)

    assert levels([1, 1.0, Decimal("1.00"), Fraction(1), 2.5]) == ["1", "1", "1", "1", "2.5"]
    assert levels(["01", "1", "3.1", "3.10"]) == ["01", "1", "3.1", "3.10"]
    assert levels([1.0, "other", True, inf]) == ["1", "other", "TRUE", "inf"]
    assert ValueField([1.0, None, nan]).factor().missing == [1, 2]


def test_batches_name_a_level_alike_whether_it_is_an_int_or_a_float():
    first, second = {"g": [1, 1, 2], "y": [1, 2, 4]}, {"g": [1.0, 2.0, 2.0], "y": [3, 6, 9]}
    whole = {name: first[name] + second[name] for name in first}
    added = pr.accumulate("y ~ factor(g)", first) + pr.accumulate("y ~ factor(g)", second)
    assert added.fit().coefficients == pr.lm("y ~ factor(g)", whole).coefficients


def test_some_rows_of_strings_are_read_as_in_the_whole_column():
    whole = pr.Table({"x": ["1.250", "2.500", "980,0"]})
    assert whole[:2][::-1].describe()["x"]["mean"] == 1875


def test_exact_numbers_stay_exact_in_some_of_their_rows():
    thirds = ValueField.of_column(Column([1, 2, 4], 3))
    assert thirds.take([2, 0]).numbers().column[0] == Fraction(4, 3)


@pytest.mark.parametrize(
    ("first", "second", "choice"),
    [
        (["1.250", "2.500"], ["980,0", "7,5"], "decimal mark"),
        (["13/01/2024", "01/02/2024"], ["01/13/2024", "01/02/2024"], "day"),
    ],
)
def test_batches_of_strings_that_were_read_differently_cannot_be_added(first, second, choice):
    sums = [pr.accumulate("y ~ x", {"x": cells, "y": [1, 2]}) for cells in (first, second)]
    with pytest.raises(pr.RegressionError, match=choice):
        sums[0] + sums[1]


def test_a_stray_string_is_named_with_a_way_out_that_python_has():
    for cells, kind in (
        (["1", "2", "n.b."], "number"),
        (["2024-01-01", "2024-01-02", "soon"], "date"),
    ):
        with pytest.raises(pr.RegressionError, match=f"not a {kind}.*put None"):
            pr.lm("y ~ x", {"x": cells, "y": [1, 2, 4]})


def test_a_copy_keeps_what_reading_left_out():
    with pytest.warns(pr.RegressionWarning):
        read = table("name,x,y\na,1,2\nb,2,3\nc,3,7\nTotal,6,12\n")
        assert "line 5" in pr.lm("y ~ x", pr.Table(read)).warnings[0]


def test_a_table_plots_its_columns(flats):
    drawing = flats.plot("histogram", columns=["area"]).render("svg")
    assert ("area" in drawing, "rent" in drawing) == (True, False)
