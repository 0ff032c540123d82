import os
from math import isnan

import pytest
from helpers import table

import pureregress as pr


@pytest.fixture
def flats():
    return table("area,ward,rent\n40,east,900\n50.50,west,\n60,east,1300\n")


def test_rows_columns_and_cells_can_be_picked(flats):
    assert (flats.columns, len(flats), list(flats)) == (["area", "ward", "rent"], 3, flats.columns)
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
    assert str(pr.Table({"x": range(100)})).endswith("99    99\n100 rows, 1 column")


def test_cells_stay_text_in_a_terminal_and_in_html():
    hostile = pr.Table({"<b>": ["\x1b[31m<script>"]})
    assert "\x1b" not in str(hostile)
    assert "&lt;b&gt;" in hostile._repr_html_()
    assert "<script>" not in hostile._repr_html_()


def test_cells_go_back_as_they_were_and_new_ones_match():
    read = table('"";id;x\n"a";007;1,50\n"b";"p;q";NA\n')
    read["new"] = [0.25, None]
    assert read.to_csv() == ';id;x;new\na;007;1,50;0,25\nb;"p;q";NA;\n'


def test_new_text_cannot_become_a_spreadsheet_formula():
    assert pr.Table({"=a": ["=1+1", "-5", "@x"]}).to_csv() == "'=a\n'=1+1\n-5\n'@x\n"


def test_the_input_is_never_overwritten(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("x,y\n1,2\n")
    os.link(path, tmp_path / "twin.csv")
    for target in (path, tmp_path / "twin.csv"):
        with pytest.raises(pr.RegressionError, match="the file the data came from"):
            pr.read_csv(path).center().to_csv(target)
    assert path.read_text() == "x,y\n1,2\n"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, flats, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    flats.to_csv(path)
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(pr.RegressionError, match="No space left"):
        flats[:1].to_csv(path)
    assert (list(tmp_path.iterdir()), len(pr.read_csv(path))) == ([path], 3)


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
        lambda: flats[3],
    ):
        with pytest.raises(pr.RegressionError, match=r"name|whole numbers"):
            use()
