"""A file as people save it gives the same table as a clean one, or a message with the cause."""

import io
import json
from contextlib import suppress
from datetime import date, datetime
from fractions import Fraction
from math import isnan

import pytest
from helpers import table
from hypothesis import given, settings
from hypothesis import strategies as st

import pureregress as pr
from pureregress.tables.text import source
from pureregress.tables.text.cells import read_plain

ROWS = "1.5,10\n2,20.25\n-3,1200\n4,7\n"
CLEAN = "x,y\n" + ROWS
X, Y = [1.5, 2, -3, 4], [10, 20.25, 1200, 7]
NAMED = "name,x,y\nAnn,1.5,10\nBo,2,20.25\nCy,-3,1200\nDi,4,7\n"

SAME = {
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "bom": "\ufeff" + CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": "   x        y\n 1.5       10\n   2    20.25\n  -3 \t1200\n   4        7\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "blanks and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'x,y\n"1,5",10\n2,"20,25"\n-3,"1.200"\n4,7\n',
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "all quoted": '"x","y"\n"1.5","10"\n"2","20.25"\n"-3", "1200"\n"4","7"\n',
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the rows only": "x,y\n" + ROWS.replace("\n", ",\n"),
    "trailing separator in the header only": "x,y,\n" + ROWS,
    "empty first column": "".join("," + line + "\n" for line in CLEAN.split()),
    "blank rows": "\n\nx,y\n\n1.5,10\n  \n2,20.25\n,\n-3,1200\n4,7\n,,\n\n",
    "title": "Rents in town\n\n" + CLEAN,
    "padded title": "Rents in town,\n,\n" + CLEAN,
    "title with a comma": "Rent survey, spring\n" + CLEAN,
    "title with a year": "Rents, 2024\n" + CLEAN,
    "title over blanks": "Rent survey\n" + CLEAN.replace(",", " "),
    "title over semicolons": "Rents, in euros, by size\n"
    + CLEAN.replace(",", ";").replace(".", ","),
    "details": "Source,Survey\nExported:,2024-01-05\nSamples,4\n" + CLEAN,
    "details set apart": "Town,Kyoto\nWard,Kita\n\n" + CLEAN,
    "comments": '# a "remark\n# 1,2\n' + CLEAN.replace("-3", "# checked\n-3"),
    "names in a comment": "# made today\n# x y\n" + ROWS.replace(",", " "),
    "group names": "flat,\n" + CLEAN,
    "repeated group names": "flat,flat\n" + CLEAN,
    "units": "x,y\nm²,EUR\n" + ROWS,
    "units in brackets": "x,y\n(furlong),[crowns]\n" + ROWS,
    "unknown units": "x,y,z\nFuss,Taler,Mass\n" + ROWS.replace("\n", ",0\n"),
    "units of one column": "x,y\n,kg\n" + ROWS,
    "totals": NAMED + "Total,4.5,1237.25\n",
    "totals in Japanese": NAMED + "合計,,1237.25\n",
    "totals among numbers": CLEAN + "Sum,1237.25\n",
    "subtotals": NAMED.replace("Cy", "Bo total,3.5,30.25\nCy") + "Sub-total,1,1207\n",
    "rounded totals and averages": NAMED + "Grand total,5,1237\nAverage,1.125,309.3\n",
    "totals above notes": NAMED + "Total,4.5,1237.25\nNotes,,\nSource: an office, 2024\n© 2024\n",
    "totals first": NAMED.replace("Ann", "Total,4.5,1237.25\nAnn"),
    "totals with a name": NAMED + "Total U.S.,4.5,1237\n",
    "totals with a spaced label": NAMED + "合\u3000計,4.5,1237.3\n",
    "a rounded average and more": NAMED + "Class average,1.1,309\nStd Dev,3,594\nMax,4,1200\n",
    "details of any name": "Date,2024-01-05\nUser,Bob\n" + CLEAN,
    "details with units": "Gain,10,dB\nRate,100,Hz\n\nx,y,z\n" + ROWS.replace("\n", ",0\n"),
    "many details": "".join(f"Setting {k},on\n" for k in range(90)) + "\n" + CLEAN,
    "names with commas over blanks": "# x,y\n" + ROWS.replace(",", " "),
    "footnotes": CLEAN + "\nSource: a survey\n* estimated\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "other case and spaces": " X ,Y\n" + ROWS,
    "exponents": "x,y\n15e-1,1E1\n2,2.025e+01\n-3,1200\n+4.,.7e1\n",
    "ornaments": 'x,y\n1.5%,$10\n2 %,"$20.25 "\n−3%,"$1,200"\n４％,$7\n',
    "accountants": "x,y\n1.5,10\n2,20.25\n(3),1'200\n4,7\n",
    "spaced thousands": "x;y\n1,5;10 €\n2;20,25 €\n-3;1\u00a0200 €\n4;7 €\n",
    "row names": '"","x","y"\n' + "".join(f'"{k}",{row}\n' for k, row in enumerate(ROWS.split())),
    "row names with no heading": '"x" "y"\n'
    + "".join(f'"{k}" {row}\n' for k, row in enumerate(ROWS.split())).replace(",", " "),
    "row names out of order": "      x        y\n7   1.5    10.00\n2   2.0    20.25\n"
    "31 -3.0  1200.00\n2   4.0     7.00\n",
    "row numbers with gaps": "      x       y\n17 1.50   10.00\n2   2.0   20.25\n"
    "31 -3.0 1200.00\n40  4.0    7.00\n",
    "unused rubbish": 'x,y,n,n\n1.5,10,"a\n# b",1e999\n2,20.25,5" a\n-3,1200\n4,7,\0,inf\n',
}


@pytest.mark.parametrize("name", SAME)
@pytest.mark.parametrize("block_size", [7, 1 << 16])
def test_the_same_numbers_come_out(name, block_size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    read = table(SAME[name])
    assert (read["x"], read["y"]) == (X, Y)


@pytest.mark.parametrize(
    "name", ["trailing separators", "row names", "row names with no heading", "empty first column"]
)
def test_only_real_columns_stand_for_the_dot(name):
    assert list(pr.lm("y ~ .", table(SAME[name])).coefficients) == ["(Intercept)", "x"]


def test_oddities_far_down_a_long_file_are_read_like_those_at_the_top():
    rows = [f"{k},{k}.5,plain" for k in range(30_000)]
    rows[9_000], rows[15_000] = '9000,9000.5,"a\nb"\n\n,,', '15000,"15,000.50",c'
    rows[20_000], rows[29_000] = "20000,NA,d", "29000,29000.500000000000000000001"
    read = table("x,y,note\n" + "\n".join(rows))
    model = pr.lm("y ~ x", read)
    assert (len(read), model.slope, model.intercept) == (30_000, 1, 0.5)
    assert any("line 20005" in warning for warning in model.warnings)
    assert read._dataset.numbers("y").column[29_000] == Fraction("29000.500000000000000000001")


def test_the_real_files_give_the_answers_of_r(reference_data):
    for case in json.loads((reference_data / "wild" / "expected.json").read_text("utf-8")):
        read = pr.read_csv(reference_data / "wild" / case["file"], encoding=case.get("encoding"))
        model = pr.lm(case["formula"], read)
        assert (len(read), model.n) == (case["rows"], case["n"])
        assert model.coefficients == pytest.approx(
            dict(zip(case["terms"], case["coefficients"])), rel=1e-9
        )
        assert model.r_squared == pytest.approx(case["r_squared"], rel=1e-12)


@pytest.mark.parametrize(
    ("text", "columns", "size"),
    [
        (ROWS, ["V1", "V2"], 4),
        ("Rents in town\n" + ROWS, ["V1", "V2"], 4),
        ("a,1\nb,2\nc,3\n", ["V1", "V2"], 3),
        ("1,\n2,4\n3,6\n", ["V1", "V2"], 3),
        ("x,y\n1,2\n2,4\n3,6\n", ["x", "y"], 3),
        ("g,x,y\na,1,2\nb,2,4\nc,3,6\n", ["g", "x", "y"], 3),
        ("name,y\nAnn,10\nBo,20\nCy,30\nDi,60\n", ["name", "y"], 4),
        ("sex,y\nm,1\nf,2\nTotal,3\nm,1\nf,2\nTotal,9\n", ["sex", "y"], 4),
        ("country,2019,2020\nA,1,2\nB,3,5\n", ["country", "2019", "2020"], 2),
        ("dose,1,2\n5,1,2\n6,3,5\n", ["dose", "1", "2"], 2),
        ("#,x,y\n1,1,2\n2,3,5\n", ["#", "x", "y"], 2),
        ("id,y\n#1,2\n#2,4\n#N/A,5\n", ["id", "y"], 3),
        ("room size   monthly rent\n40.5   900\n50   1000\n", ["room size", "monthly rent"], 2),
        ("length, cm;mass, kg\n1,5;2,5\n2,5;3,5\n", ["length, cm", "mass, kg"], 2),
        ("x,y,note\n1,2,a 10 20 30 b\n2,3,c 10 20 30 d\n", ["x", "y", "note"], 2),
        ("x\n40,5\n41,5\n", ["x"], 2),
        ("when\n2024-01-01 10:00\n2024-01-02 11:00\n", ["when"], 2),
        ("town\nNew York\nKyoto\n", ["town"], 2),
        ("x,y\n", ["x", "y"], 0),
        ("1,2\n2,4\n3,7,1,1\n4,8,1,1\n5,9,1,2\n", ["V1", "V2", "V3", "V4"], 5),
        ("ctl,NA\nctl,2\ntrt,3\ntrt,5\n", ["V1", "V2"], 4),
        ("0,1,2\n1.5,2.1,0.5\n2.5,3.9,0.5\n", ["0", "1", "2"], 2),
        ("0,1\n0.5,1.6\n1.0,2.7\n", ["V1", "V2"], 3),
        ("0,1\n1,3\n2,5\n", ["V1", "V2"], 3),
        ("1850,2100\n900,1100\n1200,1500\n", ["V1", "V2"], 3),
        ("1,ND\n2,4.1\n3,6\n", ["V1", "V2"], 3),
        ("name,y\nAnn,1\nBo,2\nMax,7\n", ["name", "y"], 3),
        ("x y\n1 2.5 3\n2 3.5 4\n", ["x", "y"], 2),
    ],
)
def test_the_header_and_the_rows_are_found(text, columns, size):
    read = table(text)
    assert (read.columns, len(read)) == (columns, size)


def column(*cells, separator=",", **options):
    rows = (f'{k}{separator}"{cell}"' for k, cell in enumerate(cells))
    return table(f"k{separator}v\n" + "\n".join(rows), **options)["v"]


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1,234", "0,232"], {}, [1.234, 0.232]),
        (["1,234", "1,234,567"], {}, [1234, 1234567]),
        (["1,234", "2.5"], {}, [1234, 2.5]),
        (["1,234", "3,80,41,754"], {}, [1234, 38041754]),
        (["1.234", "1.234.567"], {}, [1234, 1234567]),
        (["1.234", "2.345"], {}, [1.234, 2.345]),
        (["1,234", "5"], {"decimal": "."}, [1234, 5]),
        (["1,234", "5"], {"decimal": ","}, [1.234, 5]),
        (["1.234", "5"], {"decimal": ","}, [1234, 5]),
        (["9007199254740993", "1"], {}, [9007199254740993, 1]),
        (
            ["2024-01-31", "2024/2/1", "3 Feb 2024", "Feb 4, 2024", "2024年2月5日"],
            {},
            [date(2024, 1, 31)] + [date(2024, 2, d) for d in (1, 3, 4, 5)],
        ),
        (["01/02/2024", "13/02/2024"], {}, [date(2024, 2, 1), date(2024, 2, 13)]),
        (["01/02/2024", "2/13/2024"], {}, [date(2024, 1, 2), date(2024, 2, 13)]),
        (["01.02.2024", ""], {"dates": "day-first"}, [date(2024, 2, 1), None]),
        (
            ["2024-01-31T09:30:00+09:00", "2024-01-31 00:30:00.25Z"],
            {},
            [datetime(2024, 1, 31, 0, 30), datetime(2024, 1, 31, 0, 30, 0, 250000)],
        ),
        (
            ["1/31/2024 12:05 AM", "1/31/2024 1:05 pm"],
            {},
            [datetime(2024, 1, 31, 0, 5), datetime(2024, 1, 31, 13, 5)],
        ),
        (["a", "b", "NA", "None", "Na", "1"], {}, ["a", "b", None, "None", "Na", "1"]),
        (["EU", "NA", ""], {"keep": "NA"}, ["EU", "NA", None]),
        (["1st", "2nd", "1.1.", "1.2."], {}, ["1st", "2nd", "1.1.", "1.2."]),
    ],
)
def test_a_column_is_decided_as_a_whole(cells, options, values):
    assert column(*cells, **options) == values


def test_the_rest_of_the_file_settles_a_comma_and_a_slice_remembers_its_column():
    assert table("x;y\n1,234;2,5\n2,345;3\n")["x"] == [1.234, 2.345]
    assert table('x,y\n"1,234",1\n"0,5",2\n')[:1]["x"] == [1.234]


@pytest.mark.parametrize(
    "mark",
    ["", " ", "NA", "N/A", "NaN", "null", "?", "-", "***", "#DIV/0!", "None", "-999.0", "lost"],
)
def test_a_missing_number(mark):
    first, gap, last = column("1.5", mark, "3", missing=["lost", "-999"])
    assert (first, isnan(gap), last) == (1.5, True, 3)


def test_a_level_that_was_taken_as_missing_is_reported():
    model = pr.lm("y ~ g", table("g,y\nEU,1\nNA,2\nEU,3\nAS,5\nAS,4\n"))
    assert "line 3" in model.warnings[0]
    assert '--keep "NA"' in model.warnings[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "x,y\n1,2\nabout 40,3\n5,6\n",
            'line 3: "about 40" in column "x" is not a number.*--missing "about 40"',
        ),
        ("x,y\nabout 40,3\n1,2\n5,6\n", 'line 2: "about 40"'),
        ("x,y\n1,2\n5,6\nabout 40,3\n", 'line 4: "about 40"'),
        ("x,y\n<5,1\n<5,2\n<5,3\n7,4\n8,5\n", 'line 2: "<5"'),
        ("x,y\n12 kg,1\n13 kg,2\n15 kg,4\n", 'line 2: "12 kg".*factor'),
        ("x,y\n1,2\n10²,3\n5,6\n", '"10²"'),
        ("x,y\n1,2\n1_000,3\n5,6\n", '"1_000"'),
        ("x,y\n1,2\n1e999,3\n5,6\n", "line 3: .* beyond the range"),
        ("x,y\n1,2\n1e99999999999999999999,3\n5,6\n", "line 3: .* beyond the range"),
        ("x,y\n1,2\n-Inf,3\n5,6\n", "line 3: .* infinite"),
        ('x,y\n"1,234",2\n"2,345",3\n', 'line 2: "1,234" .* ambiguous.*--decimal'),
        ("x;y\n1.234;2\n950;3\n", "ambiguous.*--decimal"),
        ('x,y\n1.5,2\n2.5,3\n"3,5",4\n', 'line 4: "3,5" .* another decimal mark'),
        ('x,y\n1.5,2\n2.5,3\n"0,232",4\n', 'line 4: "0,232"'),
        ("x,y\n$5,2\n$6,3\n€7,4\n", 'line 4: "€7" .* another'),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "line 2: the table has 2 columns, but this row has 4"),
        ("x,y\n1,2,5\n2,3,5\n3,4,5\n", "line 2: the table has 2 columns, but this row has 3"),
        ("x\ty\n2001\t14.1\t1\n2002\t14.3\t0\n", "line 2: .* Give each column one name"),
        ("New York 1 2\nBoston 2 4\nDallas 3 7\nMiami 4 8\n", "line 1: the table has 3"),
        ("x,y,a,b\n1,2,,\n2,4,,\ny,x,a,b\n4,8,1,1\n5,9,1,2\n6,7,1,2\n", 'line 4: "y"'),
        ("x\ty\n950 €\t1\n1.012 €\t2\n", "ambiguous"),
        ("x,y\n5%,1\n0.07,2\n9%,4\n", "line 3: .* share or a percentage"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "line 3: .* write NA"),
        ('x,y,n\n1,2,"a\n3,4,"b"\n5,6,c\n', "line 2: .* not closed"),
        ('x,y,n\n1,2,a\n3,4,"b\n5,6,c\n', "line 3: .* not closed"),
        ("x,y\n01/02/2024,1\n03/04/2024,2\n", "line 2: .* --dates"),
        ("x,y\n13/02/2024,1\n02/13/2024,2\n", "line 3: .* not a date"),
        ("x,y\n2024-02-30,1\n2024-03-01,2\n", "line 2: .* not a date"),
        ("x,y\n13/02/24,1\n14/02/24,2\n", "--date-format"),
        ("x,y\n2024-01-01 10:00Z,1\n2024-01-01 11:00,2\n", "line 3: .* no time zone"),
        ("xs,y\n1,2\n2,3\n", 'no column "x". Did you mean "xs"'),
        ("x,y\n", "is empty: it has no rows"),
        ("\n# nothing\n", "is empty"),
        ("<!DOCTYPE html>\n<html>", "a web page"),
        ("x,y\n1,2\n3," + "4" * 200_000, "line 3: a cell has more than 131,072"),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(pr.RegressionError, match=message):
        pr.lm("y ~ x", table(text))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "x,y\n1,2\n年,3".encode("cp932"),
            "line 3: this is not UTF-8 .* --encoding, for example cp932, cp1252 or utf-16",
        ),
        (CLEAN.encode("utf-16"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "binary file.*--encoding"),
        (b"PK\x03\x04\x14\0", "a workbook.*read_excel"),
        (b"1" * 5_000_000, "a line of more than"),
    ],
    ids=range(5),
)
def test_what_is_not_utf_8_text_is_named(content, message):
    with pytest.raises(pr.RegressionError, match=message):
        pr.read_csv(io.BytesIO(content))


def test_options_settle_what_the_file_does_not():
    assert pr.read_csv(io.BytesIO(CLEAN.encode("utf-16")), encoding="utf-16")["x"] == X
    assert table("9,9\n8,8\n" + CLEAN, skip=2)["x"] == X
    assert table("0,1\n" + ROWS, header=True)["0"] == X
    assert table(CLEAN, header=False).columns == ["V1", "V2"]
    assert table(CLEAN.replace(",", ":"), separator=":")["y"] == Y
    for wrong in [
        {"separator": "::"},
        {"decimal": ";"},
        {"skip": -1},
        {"encoding": "hex"},
        {"dates": "dmy"},
    ]:
        with pytest.raises(pr.RegressionError, match=next(iter(wrong))):
            table(CLEAN, **wrong)


def test_names_match_in_any_normal_form_but_the_exact_one_wins():
    read = table("gro\u0308sse,t,T\n1,2,3\n")
    assert (read["GRÖSSE"], read["t"], read["T"]) == ([1], [2], [3])


CHARACTERS = ',,,;;\t  \n\n\n\r""#.-+e%$():/\0xy１²0123456789'
PIECES = st.sampled_from([*CHARACTERS, "NA", "Total", "2024-01-", "sep=", "kg"])


@settings(max_examples=settings().max_examples * 10)
@given(
    st.binary(max_size=40) | st.lists(PIECES, max_size=60).map(lambda p: "".join(p).encode()),
    st.sampled_from([b"", b"x,y\n", b"x;y\n1;2\n", b"x y\n"]),
    st.sampled_from([[], ["x", "y"], ["y"]]),
)
def test_any_bytes_give_a_table_or_a_regression_error(content, start, columns):
    with suppress(pr.RegressionError):
        read = pr.read_csv(io.BytesIO(start + content), columns=columns)
        assert all(len(field) == len(read) for field in read._dataset.fields)
        assert "\0" not in str(read) + read.to_csv()
        for use in (
            read.describe,
            read.center,
            read.dropna,
            lambda: pr.lm("y ~ .", read).summary(),
        ):
            with suppress(pr.RegressionError):
                use()


@given(
    st.lists(
        st.decimals(-(10**20), 10**20, places=2) | st.decimals(-9, 9, places=17),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(["f", ",f", "e"]),
    st.booleans(),
)
def test_numbers_are_read_exactly_as_written(numbers, style, has_comma):
    cells = [format(number, style) for number in numbers]
    if has_comma:
        cells = [cell.translate(str.maketrans(".,", ",.")) for cell in cells]
    read = table("x\ty\n" + "".join(f"{cell}\t1\n" for cell in cells), decimal=".,"[has_comma])
    assert [read._dataset.numbers("x").column[row] for row in range(len(numbers))] == numbers


def test_months_are_told_from_decimals_by_the_rest_of_the_file():
    assert table("m;y\n12.2023;1\n01.2024;3,5\n")["m"] == [date(2023, 12, 1), date(2024, 1, 1)]
    assert table("m,y\n12.2023,1\n01.2024,3.5\n")["m"] == [12.2023, 1.2024]


@settings(max_examples=settings().max_examples * 10)
@given(
    st.lists(st.text("0123456789", max_size=18), max_size=5),
    st.lists(st.text("0012..-+e", max_size=7) | st.floats(-1e9, 1e9).map(repr)),
)
def test_the_quick_reading_of_decimals_agrees_with_fractions_or_declines(wholes, others):
    cells = [*others, *filter(None, wholes)] or ["1"]
    if (column := read_plain("\n".join(cells), ".")) is not None:
        assert [column[row] for row in range(len(column))] == list(map(Fraction, cells))


@pytest.mark.parametrize("digits", range(14, 19))
def test_the_quick_reading_is_exact_on_both_sides_of_what_a_float_holds(digits):
    for whole in range(digits):
        cells = ["9" * whole + "." + "9" * (digits - whole), "-" + "9" * whole + ".3", "7"]
        column = read_plain("\n".join(cells), ".")
        assert [column[row] for row in range(3)] == list(map(Fraction, cells))


@pytest.mark.parametrize("cell", ["", ".", "-", "-.", "1.2.3", ".-5", "1.-5", "1-2", "1_0", "--1"])
@pytest.mark.parametrize("others", ["1", "1.5", "1.5\n2.25", "1.5\n2", "1.", "1e2"])
def test_the_quick_reading_declines_what_is_no_number(cell, others):
    assert read_plain(others, ".") is not None
    assert read_plain(f"{others}\n{cell}", ".") is read_plain(f"{cell}\n{others}", ".") is None
