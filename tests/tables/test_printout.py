"""Tables as R and pandas print them."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pureregress as pr

X, Y = [1.5, 2, -3, 4], [10, 20.25, 1200, 7]


def table(text, **options):
    return pr.read_csv(io.StringIO(text), **options)


@pytest.mark.parametrize("columns", [(), ("x", "y")])
@pytest.mark.parametrize("index", ["shuffled", "dates", "repeated"])
def test_a_printout_of_pandas_is_read_whatever_its_index(index, columns):
    pandas = pytest.importorskip("pandas")
    labels = {"shuffled": [9, 130, 2, 4], "dates": pandas.date_range("2024-01-30", periods=4)}
    frame = pandas.DataFrame({"x": X, "y": Y}, labels.get(index, ["a", "b", "a", "b"]))
    read = table(str(frame), columns=columns)
    assert (read.columns, read["x"], read["y"]) == (["x", "y"], X, Y)


@pytest.mark.parametrize("columns", [(), ("x", "y")])
def test_a_printout_that_pandas_shortened_is_refused(columns):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": X * 50, "y": Y * 50, "g": "a"})
    with pytest.raises(pr.RegressionError, match="line 7: these dots stand for rows"):
        table(str(frame), columns=columns)
    assert table(frame.to_string(), columns=columns)["y"] == Y * 50


@pytest.mark.parametrize("columns", [(), ("x", "y")])
@pytest.mark.parametrize(
    "cells", [["1 140", "3 300", "2 250"], ["2024-01-31 09:00", "2024-02-01 08:00"] * 2]
)
def test_the_start_of_a_cell_with_a_blank_is_no_row_name(cells, columns):
    lined_up = "x".rjust(len(cells[0])) + "    y\n" + "".join(f"{x}  5.5\n" for x in cells)
    with_tabs = "x\ty\n" + "".join(f"{x}\t5.5\n" for x in cells)
    assert table(lined_up, columns=columns)["x"] == table(with_tabs)["x"]


def test_some_rows_as_r_prints_them_keep_their_columns_apart():
    text = "    len supp dose\n2  11.5   VC  0.5\n13 15.2   VC  1.0\n55 24.8   OJ  2.0\n"
    read = table(text, columns=["len", "dose"])
    assert (read["len"], read["dose"]) == ([11.5, 15.2, 24.8], [0.5, 1, 2])


@given(
    names=st.permutations(["x", "y", "home town", "mass (kg)"]),
    others=st.lists(
        st.sampled_from([["Los Angeles", "Rome", "", "Rome"], [5, -1, 30, 2], list("abab")]),
        min_size=2,
        max_size=2,
    ),
    index=st.sampled_from([range(4), [7, 130, 2, 2], ["Fiat 128", "Valiant", "Mazda RX4", "a"]]),
    index_name=st.sampled_from([None, "id"]),
    columns=st.sampled_from([(), ("x", "y")]),
)
def test_blanks_in_names_and_cells_shift_no_column(names, others, index, index_name, columns):
    pandas = pytest.importorskip("pandas")
    data = dict(zip(["x", "y", "home town", "mass (kg)"], [X, Y, *others]))
    text = str(pandas.DataFrame(data, index)[list(names)].rename_axis(index_name))
    read = table(text, columns=columns)
    assert read.columns == list(names)
    assert [[cell or "" for cell in read[name]] for name in data] == list(data.values())


def test_row_names_with_blanks_are_whole_also_beyond_the_first_rows():
    names = [f"Car {k}" for k in range(60)] + ["Lincoln Continental 2"]
    rows = [f"{name:21} {k * k:4} {k % 7:4}\n" for k, name in enumerate(names)]
    read = table(f"{'':21} {'mpg':>4} gear\n" + "".join(rows))
    assert (read["V1"], read["mpg"]) == (names, [k * k for k in range(61)])


def test_a_short_row_under_a_printout_is_not_passed_over():
    rows = "".join(f"Hornet Sportabout  {k}  {k * k}\n" for k in range(4))
    with pytest.raises(pr.RegressionError, match="line 6"):
        table(" " * 19 + "x  y\n" + rows + "5 7\n")


def test_a_row_number_that_may_be_thousands_is_refused():
    with pytest.raises(pr.RegressionError, match="line 2"):
        table("     x  y g\n12 140 60 a\n31 150 52 b\n47 120 71 a\n", columns=["x", "y"])


def test_a_name_of_two_words_over_cells_at_its_left_stays_one():
    assert table("Time (s)   y\n1.25      10\n2.50      21\n")["Time (s)"] == [1.25, 2.5]


@pytest.mark.parametrize("columns", [(), ("x", "y")])
def test_wide_characters_take_two_places_in_r(columns):
    text = "  x    y   都市\n2 2  5.5 大阪府\n3 3  6.0   東京\n6 7 15.0   東京\n"
    read = table(text, columns=columns)
    assert (read["x"], read["都市"]) == ([2, 3, 7], ["大阪府", "東京", "東京"])


@pytest.mark.parametrize("columns", [(), ("x", "y")])
@pytest.mark.parametrize(
    "text",
    [
        "      y     x  home town\n 0   81   2.5  Rome\n 1  222  21.9  Oslo\n 2  839  28.5  Rome\n",
        "      y     x  home town\n--  ---  ----  ---------\n"
        " 0   81   2.5  Rome\n 1  222  21.9  Oslo\n 2  839  28.5  Rome\n",
        "y\tx\thome town\n1\t81\t2.5\tRome\n2\t222\t21.9\tOslo\n3\t839\t28.5\tRome\n",
    ],
)
def test_row_numbers_do_not_make_up_for_a_blank_in_a_name(text, columns):
    read = table(text, columns=columns)
    assert (read["y"], read["x"]) == ([81, 222, 839], [2.5, 21.9, 28.5])


@pytest.mark.parametrize("columns", [(), ("x", "y")])
def test_a_rule_under_names_with_blanks_is_no_row(columns):
    text = "home town     x  y\n---------  ----  -\n New York     1  3\n     Rome     2  7\n"
    assert table(text, columns=columns)["y"] == [3, 7]


@pytest.mark.parametrize("columns", [(), ("x", "y")])
@pytest.mark.parametrize(
    "text",
    [
        "y    mass (kg)     x    g\n314  22.25         380  San Jose\n"
        "840  1.5           739  New York\n74   2.5           726  San Jose\n",
        "t                      y    x  home town\n2024-01-01 21:18:00  950  216  ab\n"
        "2024-01-01 07:12:00  848    2  ab\n2024-01-07 02:22:00  505  830  ab\n",
    ],
)
def test_cells_that_would_go_to_the_wrong_names_are_refused(text, columns):
    with pytest.raises(pr.RegressionError, match=r"line 2: .* do not stand under their names"):
        table(text, columns=columns)


@pytest.mark.parametrize("columns", [(), ("x", "y")])
@pytest.mark.parametrize("row", ['{} {} {} "San Jose"\n', "{}\t{}\t{}\tSan Jose\n"])
def test_row_numbers_are_seen_before_a_last_cell_with_a_blank(row, columns):
    header = "x\ty\tg\n" if "\t" in row else " x y g\n"
    read = table(header + "".join(map(row.format, range(4), X, Y)), columns=columns)
    assert (read["x"], read["y"]) == (X, Y)


def test_a_typed_table_need_not_be_lined_up():
    read = table("Time   Distance   Speed\n1   2   3\n2   5   4\n3   7   6\n")
    assert (read["Distance"], read["Speed"]) == ([2, 5, 7], [3, 4, 6])


@pytest.mark.parametrize(
    "text",
    [
        ' y x g z\n146 9.5 4.5 "New York" 16\n12 7.5 48.5 Rome 1\n133 42.5 31.5 Rome 22\n',
        "y\tx\tg\tz\n146\t9.5\t4.5\tNew York\t16\n12\t7.5\t48.5\tRome\t1\n3\t4.5\t3.5\tRome\t2\n",
        "   x      y   g         h\n0  -1.91  408  San Jose  San Jose\n1 -37.36  153  A b  C d\n",
        "     y     x    g         z\n146   9.5   4.5 New York  16\n12    7.5  48.5     Rome   1\n",
    ],
)
def test_an_unnamed_first_column_is_not_made_up_for_by_joining_the_last_two(text):
    with pytest.raises(pr.RegressionError, match="has 4 columns, but this row has 5"):
        table(text, columns=["x", "y"])
