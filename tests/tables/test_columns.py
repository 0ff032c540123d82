"""A column is read as what it plainly is, or is refused with advice that loses nothing."""

import re
from datetime import date, datetime

import pytest
from helpers import table

import pureregress as pr
from pureregress.engine.exact import possible_rounding
from pureregress.errors import NotANumber


def data(cells, **options):
    rows = "".join(f"{k}\t{cell}\n" for k, cell in enumerate(cells.split("|")))
    return table("k\tv\n" + rows, **options)._dataset


def refusal(cells, **options):
    with pytest.raises(NotANumber) as caught:
        data(cells, **options).field("v").numbers()
    return str(caught.value)


@pytest.mark.parametrize(
    "cells",
    [
        "T1|T2|T3", "<18|18-24|25-34|65+", "0.5-1.0|1.0-1.5", "08:00-09:00|09:00-10:00", "1st|2nd",
        "1 - Poor|2 - Fair", "1 (low)|2 (high)", "1A|1B|2A|2B", "Jan|Feb", "Market 1|Decile 3",
        "1.1.|1.10.", "1990-1994|1995-1999", "12 Main St|14 Oak Ave", "0-5%|5-10%", "True|False",
    ],
)  # fmt: skip
def test_labels_stay_categories(cells):
    assert data(cells).field("v").kind() == "text"


@pytest.mark.parametrize(
    "cells",
    [
        "3. März 2024|4. März 2024", "January 1st, 2024|January 2nd, 2024", "1h 30m|2h 5m",
        "1 days 02:00:00|2 days 03:00:00", "2015-16|2016-17", "2005-06|2006-07", "5'11|6'0",
        "1/2|3/4", "1.2 ± 0.1|1.4 ± 0.2", "1.2 (0.3)|1.5 (0.2)", "1.2×10^3|3.4×10^4", "0x1F|0x2A",
        "12 kg|500 g|3 kg", "1.2k|900|3.4M", "1|2|1O", "40.7 N|3.1 S",
    ],
)  # fmt: skip
def test_what_cannot_be_read_is_no_category_and_gets_no_advice_that_would_spoil_it(cells):
    assert data(cells).field("v").kind() != "text"
    assert "pass --" not in refusal(cells).lower()


def test_the_refusal_lists_the_endings_and_never_calls_good_values_missing():
    assert '"g" and "kg"' in refusal("12 kg|500 g|3 kg")
    assert "--missing" not in refusal("yes|no|yes") + refusal("100|250 b|400")


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        ("Sun Dec 04 04:47:44 2005|Mon Dec 05 04:47:45 2005", datetime(2005, 12, 5, 4, 47, 45)),
        ("04/Dec/2005:04:47:44 +0100|05/Dec/2005:04:47:44 +0100", datetime(2005, 12, 5, 3, 47, 44)),
        ("Monday, January 1, 2024|Wednesday, May 1, 2024", date(2024, 5, 1)),
        ("1/13/24 9:30 AM|1/14/24 10:30 PM", datetime(2024, 1, 14, 22, 30)),
        ("20240101T100000|20240102T110000", datetime(2024, 1, 2, 11)),
        ("Dec 4 04:47:44|Dec 14 04:48:44", datetime(1970, 12, 14, 4, 48, 44)),
        ("2024-W01|2024-W02", date(2024, 1, 8)),
        ("2024M01|2024M02", date(2024, 2, 1)),
        ("13:02.5|14:10.25", datetime(1970, 1, 1, 0, 14, 10, 250000)),
    ],
)
def test_the_advised_date_format_reads_the_column(cells, last):
    (pattern,) = re.findall(r'Pass --date-format "(.*)"\.', refusal(cells))
    assert data(cells, date_format=pattern).field("v").as_list()[-1] == last


def test_a_date_format_takes_only_the_columns_that_fit_it():
    read = table("day,n,iso\n20240131,202411,2024-01-01\n", date_format="%Y%m%d")
    assert read[0] == {"day": date(2024, 1, 31), "n": 202411, "iso": date(2024, 1, 1)}
    with pytest.raises(pr.RegressionError, match="not a pattern"):
        table("x\n1\n", date_format="%Q")["x"]


@pytest.mark.parametrize(
    ("cells", "options", "seconds"),
    [
        ("04:10|24:00", {}, [15000, 86400]),
        ("31:05:00|100:00:01", {}, [111900, 360001]),
        ("75:10|1:02:03", {"date_format": "%M:%S"}, [4510, 3723]),
        ("37:30|8:00", {"date_format": "%H:%M"}, [135000, 28800]),
    ],
)
def test_a_clock_time_is_a_share_of_a_day(cells, options, seconds):
    column = data(cells, **options).numbers("v").column
    assert [column[0] * 86400, column[1] * 86400] == seconds


def test_how_a_short_clock_time_was_read_is_told_unless_it_was_said():
    (notice,) = data("04:10|05:20").notices(["v"])
    assert "hours and minutes" in notice.message
    assert data("04:10|05:20", date_format="%H:%M").notices(["v"]) == []
    assert data("04:10:00|2:00:00").notices(["v"]) == []


@pytest.mark.parametrize("cells", ["2024-01-01|2024-01-02|16:00", "09:00|10:00|2024-01-01"])
def test_dates_and_bare_clock_times_do_not_mix(cells):
    assert f'--missing "{cells.split("|")[-1]}"' in refusal(cells)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("1.5|2|3.1|-200|-200.0", ["-200"]),
        ("|".join([*map(str, range(2, 1500, 3)), "-200", "-200"]), ["-200"]),
        ("|".join([*(str(k % 70 + 0.5) for k in range(900)), "9999", "9999"]), ["9999"]),
        ("-3.5|2|7|999.9|999.9|-999|-999|NA", ["-999", "999.9"]),
        ("|".join(["1", "9999", "2", "9999", *map(str, list(range(70)) * 80)]), ["9999"]),
        ("1|2|3|4|5|99|99", ["99"]),
        ("1.5|2|3|-9999", ["-9999"]),
        ("0|0|1|1", []),
        ("0|0|1000|1010|1020|1030", []),
        ("0.1|0.1|1|1|10|10|100|100|1000|1000", []),
        ("-10|-10|0|10|20|30", []),
        ("1|2|3|4|500", []),
        ("70|85|92|99|99", []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_code_far_from_the_other_values_is_named(cells, codes):
    notices = data(cells).notices(["v"])
    assert [re.search(r'--missing[ =]"?(.*?)"?\.$', text)[1] for _, text in notices] == codes
    assert data(cells, missing=codes).notices(["v"]) == data(cells, keep=codes).notices(["v"]) == []


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("3.1|3.10|2.0", ["3.1", "3.10", "2"]),
        ("01|1|02", ["01", "1", "2"]),
        ("1.0|2.0|NA", ["1", "2", ""]),
        ("1.0|a|b", ["1.0", "a", "b"]),
    ],
)
def test_spellings_of_one_value_are_levels_of_their_own(cells, levels):
    field = data(cells).field("v")
    assert field.take([1]).factor().labels == levels[1:2]
    assert field.factor().labels == levels


@pytest.mark.parametrize(
    ("cells", "is_exact"),
    [("9007199254740993|1.0", True), ("1e3|2e5", True), ("1e20|3", False), ("$1.0e20|$3", False)],
)
def test_a_large_number_with_an_exponent_came_from_a_float(cells, is_exact):
    assert (possible_rounding(data(cells).numbers("v").column) == 0) == is_exact


def disagreements(first, second, use):
    choices = []
    for cells in (first, second):
        field = data(cells).field("v")
        getattr(field, use)()
        choices.append(field.conventions())
    return [key for key, value in choices[0].items() if choices[1].get(key, value) != value]


@pytest.mark.parametrize(
    ("first", "second", "use", "phrase"),
    [
        ("1.250|2.500", "980,0", "numbers", "the decimal mark"),
        ("13/01/2024", "01/13/2024", "numbers", "the order of day and month"),
        ("$5", "€5", "numbers", "the unit"),
        ("5%", "0.07", "numbers", "the way to write a share"),
        ("2024-01-01 10:00Z", "2024-01-01 10:00", "numbers", "the time zone"),
        ("2024-01-01", "10:00:00", "numbers", "the kind of time"),
        ("1|2", "1.0", "factor", "the spelling of level 1"),
        ("1.0", "a|b", "factor", "the naming of levels"),
        ("1|2|None", "a|b", "factor", "the naming of levels"),
        ("3.10", "3.10|3.100", "factor", "the name of level 3.10"),
        ("1.5|2", "3|4", "numbers", None),
        ("1,5", "3", "numbers", None),
        ("1|2", "1|X", "factor", None),
        ("3.1", "3.1|3.10", "factor", None),
    ],
)
def test_batches_that_were_read_differently_say_how(first, second, use, phrase):
    found = disagreements(first, second, use)
    assert phrase in found if phrase else not found


def test_new_values_are_read_as_the_fitted_ones_were():
    fitted = table("d;x;v\n13/01/2024;1,5;3,1\n14/01/2024;2;3,10\n")._dataset
    fitted.field("v").factor()
    assert fitted.field("d").more(["01/02/2024"]).as_list() == [date(2024, 2, 1)]
    assert fitted.field("x").more(["1,250"]).as_list() == [1.25]
    assert fitted.field("x").more(["40.5"]).as_list() == [40.5]
    assert fitted.field("v").more(["3,10"]).factor().labels == ["3,10"]
    assert fitted.field("v").more(["3,100"]).factor().labels == ["3.1"]
