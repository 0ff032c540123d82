"""Choosing rows by a condition, and the functions that a formula borrows from conditions."""

import pickle
import warnings

import pytest
from helpers import table

import pureregress as pr

FILE = """id,x,y,g,ok,day
1,0,1.5,a,TRUE,2024-01-01
2,1,2.5,b,FALSE,2024-01-02
3,2,,a,TRUE,2024-01-03 12:00
4,3,4.0,,,
5,4,7.5,b c,FALSE,2024-02-01
6,5,8.5,a,TRUE,2024-03-01
"""


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("g == 'a' & y > 2.5", [6]),
        ('"b c" == g', [5]),
        ("g != 'a'", [2, 5]),
        ("y < 2 | x == 2", [1, 3]),
        ("!(y < 8 & x < 2)", [3, 4, 5, 6]),
        ("ok", [1, 3, 6]),
        ("!ok", [2, 5]),
        ("ok == FALSE", [2, 5]),
        ("ok == 1", [1, 3, 6]),
        ("day >= '2024-01-03' & day < '2024-03-01'", [3, 5]),
        ("day == '2024-01-03 12:00'", [3]),
        ("line != 2 && line <= 4", [2, 3]),
        ("line %% 3 == 0", [2, 5]),
        ("2 * x %% 3 == 4", [3, 6]),
        ("is.na(y) | is.na(g)", [3, 4]),
        ("!is.na(day) & x > 2", [5, 6]),
        ("x > 0 & log(x) < 1", [2, 3]),
        ("x == 0 | 1/x < 0.3", [1, 5, 6]),
        ("x/10 == 0.3", [4]),
        ("x * 1e300 * 1e300 > 0.5", [2, 3, 4, 5, 6]),
    ],
)
def test_a_condition_keeps_the_rows_where_it_is_known_to_hold(condition, kept):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert table(FILE).where(condition)["id"] == kept


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ("", "is empty"),
        ([True], "must be text"),
        ("g = 'a'", "write =="),
        ("g == a", "g == 'a'"),
        ("g == “a”", "g == 'a'"),
        ("g == 'a", "not closed"),
        ("g %in% c('a', 'b')", r"g == 'a' \| g == 'b'"),
        ("g == 'a' | 'b'", r"g == 'a' \| g == 'b'"),
        ("x == 1 | 2", "not a condition"),
        ("x", "not a condition"),
        ("g", "Compare it with a level"),
        ("x > 1 AND y < 2", "write &"),
        ("not x > 1", "write &"),
        ("x <> 1", "comparisons are"),
        ("y > 2,5", "decimal point"),
        ("x % 2 == 0", "%%"),
        ("x %% 0 == 1", "line 2: x%%0 divides by 0"),
        ("1 < x < 3", "two values at a time"),
        ("y != NA", r"is\.na\(y\)"),
        ("is.na(x + 1)", "one column"),
        ("x > mean(x)", "not supported"),
        ("scale(x) > 1", "only in a formula"),
        ("xx > 1", 'Did you mean "x"'),
        ("row != 1", "go by line"),
        ("g > 1", "text with numbers"),
        ("x == 'a'", "not clearly one"),
        ("day > 2024-01-02", "date in quotes"),
        ("day > '2024'", "date in quotes"),
        ("day > '1/2/2024'", "day or the month first"),
        ("x > '2024-01-02'", "holds numbers, not dates"),
        ("log(x) < 1", "line 2.*above 0"),
    ],
)
def test_a_slip_in_a_condition_gets_advice(condition, advice):
    with pytest.raises(pr.RegressionError, match=advice):
        table(FILE).where(condition)


@pytest.mark.parametrize(
    ("condition", "warning"),
    [("g != 'A'", 'never "A". Its values are "a", "b" and "b c"'), ("line != 9", "from 2 to 7")],
)
def test_a_level_or_a_line_that_no_row_has_is_pointed_out(condition, warning):
    with pytest.warns(pr.RegressionWarning, match=warning):
        table(FILE).where(condition)
    assert warning in pr.lm("y ~ x", table(FILE), where=condition).warnings[0]


def test_a_batch_may_lack_a_level_or_have_no_dates_at_all():
    where, lines = "g != 'b' & day > '2023-01-01'", FILE.splitlines()
    parts = [table("\n".join([lines[0], *lines[a:b]])) for a, b in [(1, 4), (4, 5), (5, 7)]]
    model = sum(pr.accumulate("id ~ I(x^2)", part, where=where) for part in parts).fit()
    whole = pr.lm("id ~ I(x^2)", table(FILE), where=where)
    assert (model.coefficients, model.warnings, model.where) == (whole.coefficients, [], where)


def test_rows_keep_their_numbers_in_a_part_of_a_table():
    whole = pr.Table({"x": [0, 1, 2, 3, 4, 5], "y": [1, 3, 2, None, 4, 9]})
    part = whole.where("row != 0")
    assert part.where("row != 1")["x"] == whole[1:].where("row > 1")["x"] == [2, 3, 4, 5]
    model = pickle.loads(pickle.dumps(pr.lm("y ~ x", part)))
    assert "row 3, counting from 0" in model.warnings[0]
    assert model.dropped_rows == [2]


def test_a_line_with_a_bad_cell_can_be_dropped():
    data = table("x,y\n1,2\n2,about 4\n3,7\n4,8\n5,9\n")
    assert pr.lm("y ~ x", data, where="line != 3").n == 4


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("y ~ x > 2", r"I\(x > 2\)"),
        ("y ~ x %% 2", "inside I"),
        ("y ~ I(x > 9)", "is constant"),
        ("y ~ I(x == 1 | 2)", "not a condition"),
        ("y ~ x + (1 | g)", "random effects"),
        ("y ~ relevel(g, ref = 'z')", 'use one of "a", "b" and "b c"'),
        ("y ~ relevel(g, ref = b)", "in quotes"),
        ("y ~ relevel(g)", "ref ="),
        ("y ~ scale(x, center = 3)", "only to center"),
        ("y ~ scale(x - x)", "divide by 0"),
        ("y ~ offset(x)", r"I\(y - z\)"),
        ("y ~ log(x, 2)", "log2"),
        ("y ~ sin(x)", "add a column"),
    ],
)
def test_a_formula_that_cannot_be_used_gets_the_way_round(formula, advice):
    with pytest.raises(pr.RegressionError, match=advice):
        pr.lm(formula, table(FILE))
