"""A value that is typed is read as its column is, or is refused."""

import json
import pickle
import shlex
import warnings

import pytest
from helpers import command, table

import pureregress as pr
from pureregress.tables.text.clock import Clock


def column(cells, **options):
    rows = "".join(f"{k}\t{cell}\n" for k, cell in enumerate(cells.split("|")))
    return table("k\tt\n" + rows, **options)


def run(line, cells):
    name, *words = shlex.split(line)
    rows = "".join(f"{cell}\t{k}\n" for k, cell in enumerate(cells.split("|")))
    return command(name, "-", *words, input="t\ty\n" + rows)


LAPS, MINUTES = "04:10|06:20|07:40", {"date_format": "%M:%S"}
TOKYO = "2024-01-31T22:00+09:00|2024-01-31T23:00+09:00|2024-02-01T00:00+09:00"
DAYS = "2024-01-01|2024-01-30|2024-02-09"
NIGHT = "23:59:58|23:59:59|00:00:00|00:00:01"


@pytest.mark.parametrize(
    ("cells", "options", "condition", "kept"),
    [
        (LAPS, MINUTES, "t < '06:30'", [0, 1]),
        (TOKYO, {}, "t < '2024-02-01'", [0, 1]),
        (TOKYO, {}, "t < '2024-01-31 14:00Z'", [0]),
        (DAYS, {}, "t - 7 > '2024-01-20'", [1, 2]),
        (DAYS, {}, "t >= '2024-02'", [2]),
        ("2024-01|2024-02", {}, "t != '2024-01'", [1]),
        ("13/01/2024|02/02/2024", {}, "t > '01/02/2024'", [1]),
        ("13/01/24|02/02/24", {"date_format": "%d/%m/%y"}, "t > '2024-02-01'", [1]),
        ("0|1|2", {"missing": "0"}, "t > 0", [1, 2]),
        ("5%|15%|25%", {}, "t > '10%' & t < 20", [1]),
        ("1,5|2,5|1.200,5", {}, "t > '2,25' & t < 2.75", [1]),
        (NIGHT, {}, "t < '00:00:01'", [0, 1, 2]),
        (NIGHT, {}, "t %% 1 < '12:00'", [2, 3]),
    ],
)
def test_a_constant_is_read_as_its_column_is(cells, options, condition, kept):
    assert column(cells, **options).where(condition)["k"] == kept


@pytest.mark.parametrize(
    ("cells", "condition", "message"),
    [
        (DAYS, "t != '2024-01'", "whole month.*>= '2024-01-01' and < '2024-02-01'"),
        (DAYS, "t <= '2024Q1'", "whole quarter"),
        ("2024-01-01 09:00|2024-01-02 09:00", "t != '2024-01-01'", "whole day"),
        (DAYS, "t > '09:30'", "date in quotes"),
        (DAYS, "t - 7 > 2024-01-20", "date in quotes"),
        (LAPS, "t > '2024-01-01'", "like those of its column"),
        (TOKYO + "|2024-02-01T09:00Z", "t < '2024-02-01'", "no time zone"),
        (DAYS, "t < '2024-02-01 00:00Z' & t > 0", "date in quotes"),
        ("5%|15%", "t > 0.1", "share or a percentage"),
        ("0.05|0.15", "t > '10%'", "sign that the column lacks"),
        ("$5|$15", "t > '€10'", "sign that the column lacks"),
        ("1,5|1.200,5", "t > 1.100", "ambiguous"),
    ],
)
def test_a_constant_that_its_column_cannot_read_is_refused(cells, condition, message):
    with pytest.raises(pr.RegressionError, match=message):
        column(cells).where(condition)


def test_a_formula_takes_only_a_constant_that_needs_no_column():
    laps = column(LAPS, **MINUTES)
    with pytest.raises(pr.RegressionError, match="If it means '00:06:30', write that"):
        pr.lm("k ~ I(t < '06:30')", laps)
    assert pr.lm("k ~ I(t < '00:06:30')", laps).fitted == [0.5, 0.5, 2]


@pytest.mark.parametrize(
    ("cells", "value", "options"),
    [
        ("5%|10%|15%", "15%", ""),
        ("04:00|05:00|06:00", "06:00", "--date-format %M:%S"),
        (TOKYO, "2024-02-01", ""),
        (NIGHT, "00:00:00", ""),
        ("1.000,5|1.001,5|1.002,5", "1.002,5", ""),
    ],
)
def test_a_new_value_is_read_as_its_column_is(cells, value, options, tmp_path):
    (tmp_path / "new.csv").write_text(f"t\n{value}\n")
    for new in (f"--at {value}", f"--new '{tmp_path / 'new.csv'}'"):
        shown = run(f"predict {new} {options} --json", cells).stdout
        assert json.loads(shown)["predictions"][0]["fit"] == pytest.approx(2)


def test_a_new_file_does_not_settle_a_mark_that_the_fitted_one_contradicts(tmp_path):
    (tmp_path / "new.csv").write_text("t\n1.002\n")
    assert "ambiguous" in run(f"predict --new '{tmp_path / 'new.csv'}'", "0,5|1.001|2,5").stderr


def test_a_value_is_read_back_as_its_column_has_it():
    assert "2024-01-31 23:30:00 +09:00" in run("predict --inverse 1.5", TOKYO).stdout
    done = run("predict --inverse 3", "10:00:00|20:00:00|30:00:00")
    assert "40:00:00" in done.stdout
    assert "1970" not in done.stdout + done.stderr


@pytest.mark.parametrize(("value", "x"), [("y=100", 2), ("log10(y)=1", 1), ("3", 3)])
def test_the_name_says_whether_a_value_is_of_the_column_or_of_the_response(value, x):
    words = "predict", "-", "log10(y) ~ x", "--inverse", value, "--json"
    shown = command(*words, input="x,y\n1,10\n2,100\n3,1000\n").stdout
    assert json.loads(shown)["readings"][0]["x"] == pytest.approx(x)


def test_a_trend_that_moves_away_is_said_to():
    assert "moves away from -5: it rises" in run("predict --inverse -5", DAYS).stderr
    assert "moves away" not in run("predict --inverse 1 5", DAYS).stderr
    assert "moves away" not in run("predict --inverse -5", "1|2|4").stderr


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        ("22:00|NA|23:00|00:00|01:00", [22, 0, 23, 24, 25]),
        ("23:00|00:00|22:00", [23, 24, 22]),
        ("01:00|00:00|23:00", [1, 0, -1]),
        ("10:00|22:00|02:00|12:00|23:00|01:00", [10, 22, 26, 36, 47, 49]),
        ("20:00|22:00|06:00|07:00", [20, 22, 30, 31]),
        ("09:00|08:00|08:30", [9, 8, 8.5]),
        ("08:00|17:00|07:00|16:00", [8, 17, 7, 16]),
        ("18:00|06:00|23:00|01:00", [18, 6, 23, 1]),
        ("01:00|02:00|22:00", [1, 2, 22]),
        ("30:00:00|05:00:00", [30, 5]),
    ],
)
def test_the_times_of_a_log_count_on_past_midnight(cells, hours):
    data = column(cells)._dataset
    last = data.take([len(hours) - 1]).numbers("t").column[0]
    assert [data.numbers("t").column[k] * 24 for k in range(len(hours))] == hours
    assert last * 24 == hours[-1]


def test_midnight_is_passed_alike_in_a_stream():
    cells = "|".join(f"{k // 3600 % 24:02}:{k // 60 % 60:02}:{k % 60:02}" for k in range(120_000))
    found = json.loads(run("fit --stream --json", cells).stdout)
    assert found["coefficients"] == {"(Intercept)": 0, "t": 86400}
    assert "pass midnight" in " ".join(found["warnings"])


@pytest.mark.parametrize(
    "cells", ["23:59:58|23:59:59|00:00:00|00:00:01", "21:00|22:00|06:00|07:00"]
)
def test_midnight_is_passed_alike_when_the_times_come_one_by_one(cells):
    times, clock = [column(cell)._dataset.numbers("t").column for cell in cells.split("|")], Clock()
    whole = column(cells)._dataset.numbers("t").column
    assert [clock.counted_on(time)[0] for time in times] == [whole[k] for k in range(4)]


def test_batches_on_both_sides_of_midnight_are_not_added():
    late = pr.accumulate("y ~ t", {"t": ["23:59:58", "23:59:59"], "y": [1, 2]})
    early = pr.accumulate("y ~ t", {"t": ["00:00:00", "00:00:01"], "y": [3, 4]})
    with pytest.raises(pr.RegressionError, match="midnight"):
        late + early


@pytest.mark.parametrize(
    ("cells", "new"),
    [
        ("23:59:58|23:59:59|00:00:00|00:00:01", "00:00:01"),
        ("|".join(f"2024-01-01T0{k}:00+09:00" for k in range(4)), "2024-01-01 03:00"),
        ("13/01/2024|20/01/2024|27/01/2024|03/02/2024", "03/02/2024"),
    ],
)
def test_the_library_reads_a_new_time_as_its_column_was_read(cells, new):
    data = {"t": cells.split("|"), "y": [1, 2, 3, 4]}
    for given in (data, table("t,y\n" + "".join(f"{t},{y}\n" for t, y in zip(*data.values())))):
        model = pr.lm("y ~ t", given)
        assert model.predict(new) == model.predict(table(f"t\n{new}\n"))[0] == 4
        assert model.predict(given) == [1, 2, 3, 4]


@pytest.mark.parametrize(("cells", "new"), [(NIGHT, "00:00:00"), ("04:10|05:10|06:10", "06:10")])
def test_a_model_without_its_table_still_reads_a_time_of_day(cells, new):
    data = column(cells)
    for model in (
        pickle.loads(pickle.dumps(pr.lm("k ~ t", data))),
        pr.accumulate("k ~ t", data).fit(),
    ):
        assert model.predict(new) == 2


def test_a_zoned_column_keeps_its_meaning_as_a_list_and_in_a_pickle():
    data = column(TOKYO)
    model = pr.lm("k ~ t", data)
    assert model.predict(data["t"]) == [0, 1, 2]
    assert pickle.loads(pickle.dumps(model)).predict("2024-01-31 23:00") == 1


def test_a_time_in_a_condition_may_not_change_its_meaning_within_a_stream():
    whole = column("22:00|23:00|00:00|02:00")
    early = pr.accumulate("k ~ t", column("22:00|23:00"), where="t <= '01:00'")
    with pytest.raises(pr.RegressionError, match="is 01:00:00 in one and 25:00:00 in the other"):
        early + pr.accumulate("k ~ t", whole, where="t <= '01:00'")


def test_the_time_of_day_of_a_zoned_column_is_not_taken_in_utc():
    with pytest.raises(pr.RegressionError, match=r"write \(t \+ 9/24\) %% 1"):
        column(TOKYO).where("t %% 1 > '22:30'")
    assert column(TOKYO).where("(t + 9/24) %% 1 > '22:30'")["k"] == [1]


def test_a_short_time_among_minutes_and_seconds_is_refused():
    said = run("fit --where \"t < '12:00'\"", "00:02:00|00:09:30|00:23:00").stderr
    assert "may be hours and minutes, or minutes and seconds" in said


def test_every_where_holds():
    shown = run("fit --json --where 't > 1 | t < 0' --where 't < 5'", "1|2|3|4|5").stdout
    assert json.loads(shown)["n"] == 3


def test_line_is_not_taken_for_a_column_of_another_case():
    data = table("Line,x\n4,1\n5,2\n6,3\n")
    with pytest.raises(pr.RegressionError, match=r"write Line for that column, or \.line"):
        data.where("line != 4")
    assert (data.where("Line != 4")["x"], data.where(".line != 4")["x"]) == ([2, 3], [1, 2])


@pytest.mark.parametrize(
    ("terms", "dropped"),
    [("I(a & b)", [3]), ("I(a | b)", [1, 5]), ("I(!(a & b))", [3]), ("I(a & b) + a", [3, 5])],
)
def test_a_gap_counts_only_where_the_answer_hangs_on_it(terms, dropped):
    data = table("a,b,y\n1,1,5\n0,,2\n1,0,1\n1,,9\n1,1,6\n,0,3\n0,0,4\n")
    assert pr.lm(f"y ~ {terms}", data).dropped_rows == dropped


def test_full_width_operators_are_operators_and_a_unit_stays_in_its_name():
    data = {"気温（℃）": [1, 4, 9, 17, 20], "年": [1, 2, 3, 4, 5]}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model = pr.lm("気温（℃）～年＋I（年＾２）", data, where="年＜＝４")
    assert model.coefficients == {"(Intercept)": 0.75, "年": -0.95, "I(年^2)": 1.25}


def test_japanese_signs_are_read():
    assert column("△0.6|▲ 1.3|2")["t"] == [-0.6, -1.3, 2]
    assert column("\\1,200.5|¥30|…").dropna()["t"] == [1200.5, 30]
