"""The table is found among titles, totals and notes, and what is left out is told."""

import io
import json
import pickle
from pathlib import Path

import pytest
from helpers import command, table

import pureregress as pr
from pureregress.tables.text import reader, source
from pureregress.tables.text.read_options import Options

WORKBOOK = Path(__file__).parent.parent / "fixtures" / "awkward" / "workbook.xlsx"
NAMED = "name,x,y\nAnn,1,2\nBo,2,3\nCy,4,7\n"

# A file; its columns; the lines of its data; and the kinds of notice that it gives.
SHAPES = {
    "logger": (
        '"TOA5","CR1","7","x.CR1"\n"t","n","v"\n"TS","RN","Volts"\n"","","Min"\n'
        '"2020-01-01 00:00:00",0,12.1\n"2020-01-01 01:00:00",1,12.2\n',
        "t n v",
        [5, 6],
        ["units"],
    ),
    "years across": (
        '"Data Source","Indicators",\n\n"Land","Code","1960","1961",\n"A","AA","","",\n'
        '"B","BB","1.2","1.3",\n"C","CC","2.2","2.3",\n',
        "Land Code 1960 1961",
        [4, 5, 6],
        [],
    ),
    "years under a group name": (
        ",Pop,Pop\nland,2019,2020\nA,1,2\nB,3,5\n",
        "land 2019 2020",
        [3, 4],
        [],
    ),
    "months across": ("n,2024-01,2024-02\na,1,2\nb,3,4\n", "n 2024-01 2024-02", [2, 3], []),
    "details only": (
        "Unit,%\nDate,17-04-2024\nNotes,\n1989,5.2\n1990,7\n",
        "V1 V2",
        [4, 5],
        ["title"],
    ),
    "format codes": (
        "a\tb\tc\n5s\t20d\t14n\n1\t2\t3\n4\t5\t6\n7\t8\t9\n",
        "a b c",
        [3, 4, 5],
        ["units"],
    ),
    "database": (" x | y\n---+---\n 1 | 2\n 2 | 4\n(2 rows)\n", "x y", [3, 4], ["note"]),
    "box": (
        "+---+---+\n| x | y |\n+---+---+\n| 1 | 2 |\n| 2 | 3 |\n+---+---+\n",
        "x y",
        [4, 5],
        [],
    ),
    "numbered footnotes": (
        NAMED + '\nFootnotes:\n1,"From the census."\n',
        "name x y",
        [2, 3, 4],
        ["note"],
    ),
    "spreadsheet subtotals": (
        "area,y\nEast,3\nEast,4\nEast Total,7\nWest,5\nWest Total,5\nGrand Total,12\n",
        "area y",
        [2, 3, 5],
        ["total"],
    ),
    "a total that is a level": (
        "type,y\nTotal,1\nTotal,2\nTotal,4\nRing,3\n",
        "type y",
        [2, 3, 4, 5],
        ["possible total"],
    ),
    "a total in another column": (
        "g,sex,y\na,m,1\na,Total,1\nb,m,2\n",
        "g sex y",
        [2, 3, 4],
        ["possible total"],
    ),
    "a rating": ("g,y\nAverage,1\nGood,5\nAverage,2\n", "g y", [2, 3, 4], ["possible total"]),
    "sums by chance": (NAMED + "Di,7,12\n", "name x y", [2, 3, 4, 5], ["possible total"]),
    "results": ("x,y\n1,2\n2,4\n3,7\n\nslope,2.5\nR²,0.99\n", "x y", [2, 3, 4], ["note"]),
    "names that start with digits": (
        "site,10 m,20 m\na,1,2\nb,3,4\n",
        "site 10 m 20 m",
        [2, 3],
        [],
    ),
    "units on every cell": ("Weights\nm,l\n12 kg,3 m\n13 kg,4 m\n", "m l", [3, 4], []),
    "a comment": ("x,y\n# 9,9\n1,2\n2,3\n", "x y", [3, 4], ["comment"]),
    "a remark": ("x y\n1 2\n2 3 Provisional\n3 5\n", "x y", [2, 3, 4], ["remark"]),
    "row numbers and text": ('"","a","b"\n"1","M","S"\n"2","M","B"\n', "a b", [2, 3], []),
    "row numbers and V1": ('"","V1"\n"1",5\n"2",7\n', "V1", [2, 3], []),
    "prose above blanks": (
        "From an office, in May,\n1929-1974, 2004\n\nx y\n" + "1.5 2\n" * 4,
        "x y",
        [5, 6, 7, 8],
        ["title"],
    ),
    "a disease": ("g,y\nALL,1\nALL,2\nALL,4\nAll-Bran,3\n", "g y", [2, 3, 4, 5], []),
    "a code fence": ("```\nx,y\n1,2\n2,3\n```\n", "x y", [3, 4], []),
    "one column with a rule": ("y\n-----\n1\n---\n2\n", "y", [3, 4, 5], []),
    "counting": ("1\n2\n3\n", "V1", [1, 2, 3], []),
    "one column": ("Gewicht (kg)\n1,5\n2,5\n", "Gewicht (kg)", [2, 3], []),
    "two columns with units": ("W (kg),H (cm)\n60,170\n70,175\n", "W (kg) H (cm)", [2, 3], []),
    "one column with a gap": ("y\n1\n2\n\n4\n", "y", [2, 3, 4, 5], []),
    "a second block": ("x,y\n1,2\n2,3\n\n1,5\n2,7\n", "x y", [2, 3, 5, 6], ["blank line"]),
    "a blank line after every row": ("x,y\n1,2\n\n2,3\n\n3,5\n\n", "x y", [2, 4, 6], []),
    "a second block among doubled lines": (
        "x,y\n\n1,2\n\n2,3\n\n\n\n1,5\n\n",
        "x y",
        [3, 5, 9],
        ["blank line"],
    ),
    "nutrients": ("g,y\nTotal P,1\nTotal N,2\nTotal C,4\n", "g y", [2, 3, 4], ["possible total"]),
    "clean": (NAMED + "Max,3,3\n", "name x y", [2, 3, 4, 5], []),
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("block_size", [7, 1 << 16])
def test_the_table_is_found_and_the_rest_is_told(name, block_size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    text, columns, lines, kinds = SHAPES[name]
    data = table(text)._dataset
    assert (" ".join(data.columns), list(data.origin.lines)) == (columns, lines)
    assert [notice.kind for notice in data.notices(data.columns)] == kinds


def test_a_notice_is_a_warning_and_outlives_a_slice_a_copy_and_a_pickle():
    with pytest.warns(pr.RegressionWarning, match='line 5: left out.*--keep "Total"') as caught:
        read = table(NAMED + "Total,7,12\n")
    for derived in (read[1:], pr.Table(read), pickle.loads(pickle.dumps(read))):
        assert derived._dataset.notices([]) == [("total", str(caught[0].message))]


@pytest.mark.parametrize("more", [[], ["--stream"]])
def test_what_was_left_out_is_in_the_summary_and_the_json(more):
    fit, text = ["fit", "-", "y ~ x", *more], NAMED + "Total,7,12\n"
    assert "line 5: left out" in command(*fit, "--no-plot", input=text).stdout
    (warning,) = json.loads(command(*fit, "--json", input=text).stdout)["warnings"]
    assert "line 5: left out" in warning


def test_a_stream_leaves_out_and_tells_what_a_whole_read_does(monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", 50)
    monkeypatch.setattr(reader, "_CELLS_IN_A_PART", 30)
    rows = "".join(f"r{k},{k}\n" for k in range(400))
    text = f"g,y\nTotal,9\n{rows}Subtotal,9\n{rows}Average,5\nMax,39\nSource: none,\n"
    whole = table(text)._dataset
    parts = list(reader.Reader(io.StringIO(text), Options()).parts())
    assert [line for part in parts for line in part.origin.lines] == list(whole.origin.lines)
    assert (len(whole), len(parts) > 3) == (800, True)
    assert [notice for part in parts for notice in part.notices(["y"])] == whole.notices(["y"])


@pytest.mark.parametrize("size", range(400, 414))
def test_a_stream_knows_a_total_wherever_its_parts_end(size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", 20)
    monkeypatch.setattr(reader, "_CELLS_IN_A_PART", 30)
    rows = "".join(f"ab,{k},{k * k % 17}\n" for k in range(size))
    total = f"World,{sum(range(size))},{sum(k * k % 17 for k in range(size))}\n"
    parts = reader.Reader(io.StringIO(f"g,x,y\n{rows}{total}"), Options(columns=["x", "y"])).parts()
    with pytest.raises(pr.RegressionError, match=f"line {size + 2}: this row holds the sums"):
        list(parts)


def test_a_named_total_is_added_up_in_a_long_table_whatever_follows_it():
    foot = "Total U.S.,1200000,2000000\nMin,100,100\nMax,500,900\n"
    assert len(table("g,x,y\n" + "a,100,900\nb,500,100\n" * 2000 + foot)) == 4000


@pytest.mark.parametrize("block_size", [7, 1 << 16])
def test_naming_the_lines_turns_the_guesses_off(block_size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    text = 'an "open quote\nn,y\nkg,s\n# of cats,1\n\nTotal,2\nn,y\nb,3\n"open again\n'
    read = table(text, lines="2,4-6,8")
    assert (read["n"], read["y"]) == (["# of cats", "Total", "b"], [1, 2, 3])
    assert [notice.kind for notice in read._dataset.notices([])] == ["possible total"]
    assert table(text, lines="2-3", skip=5)["y"] == ["s"]
    assert table("x,y\n1,2\n3,4\n", lines="2-")["V1"] == [1, 3]


@pytest.mark.parametrize("lines", ["", "0-3", "5-2", "-4", "1-3,2", "a", "1-2-3", "9" * 40, (1, 2)])
def test_lines_that_make_no_sense_are_refused(lines):
    with pytest.raises(pr.RegressionError, match="lines must be like"):
        table(NAMED, lines=lines)


def test_a_second_table_is_joined_only_by_naming_its_lines():
    text = "x,y\n1,2\n2,3\n\nRun 2\nx,y\n3,5\n"
    with pytest.raises(pr.RegressionError, match=r'pass --lines 1-3.*its lines are "1-4,7-"'):
        table(text)
    assert table(text, lines="1-4,7-")["x"] == [1, 2, 3]


def test_a_repeated_name_is_numbered_and_its_use_is_told():
    read = table("x,x,y,x\n1,2,3,4\n")
    assert (read.columns, read["x"], read["x.2"]) == (["x", "x.1", "y", "x.2"], [1], [4])
    (notice,) = read._dataset.notices(["x", "y"])
    assert '"x.1" or "x.2"' in notice.message
    assert read._dataset.notices(["x.1", "y"]) == []


def test_a_very_wide_file_is_read():
    rows = [
        [f"c{k}" for k in range(4000)],
        *([str(k + row) for k in range(4000)] for row in (0, 1)),
    ]
    assert table("\n".join(map(",".join, rows)))["c3999"] == [3999, 4000]


@pytest.mark.parametrize(
    ("codec", "named", "expected"),
    [
        ("utf-8", None, ("utf-8", False)),
        ("utf-8-sig", None, ("utf-8", True)),
        ("utf-16", "utf-16", ("utf-16-le", True)),
        ("cp932", "cp932", ("cp932", False)),
    ],
)
def test_the_encoding_is_remembered(codec, named, expected):
    details = pr.read_csv(io.BytesIO(NAMED.encode(codec)), encoding=named)._dataset.file_details
    assert (details.encoding, details.has_bom) == expected


def test_the_blank_that_disarms_a_formula_is_kept():
    assert table('a,b,c\n1, "x", =1+1\n')._dataset.field("c").cells() == [" =1+1"]


def test_a_workbook_is_known_by_its_first_bytes():
    assert len(pr.read_excel(io.BytesIO(WORKBOOK.read_bytes()), 1)) == 4
    assert command("fit", WORKBOOK, "price ~ age", "--sheet", "1").returncode == 0
    assert "Leave out --sheet" in command("fit", "-", "--sheet", "1", input=NAMED).stderr
    with pytest.raises(pr.RegressionError, match=r"Use read_csv"):
        pr.read_excel(io.BytesIO(NAMED.encode()))


def test_an_example_stands_in_only_for_a_file_that_does_not_exist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, shown, said = command("describe", "cars.csv")
    assert ("speed" in shown, "example table" in said) == (True, True)
    Path("cars.csv").write_text(NAMED)
    _, shown, said = command("describe", "cars.csv")
    assert ("speed" in shown, said) == (False, "")


def test_describe_shows_how_the_file_was_read_and_every_column():
    text = "Survey\nday;g;y;z\n;;kg;\n2024-01-01;a;1,5;1\n2024-01-03;b;;2*\n2024-01-04;a;2;3\nSumme;;3,5;\n"  # noqa: E501
    _, shown, said = command("describe", "-", input=text)
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert lines[:13] == [
        "standard input: 3 rows, 4 columns",
        "Separator: semicolon",
        "Decimal mark: comma",
        "Header: line 2",
        "Data: lines 4 to 6",
        "Skipped (title): line 1",
        "Skipped (units): line 3",
        "Skipped (total): line 7",
        "",
        "kind values missing",
        "day date 2024-01-01 to 2024-01-04 0",
        "g text a and b 0",
        "y number 1.5 to 2 1",
    ]
    assert '--strip "*"' in said
    assert list(json.loads(command("describe", "-", "--json", input=text).stdout)) == ["y"]
    assert command("describe", "-", input="g\na\nb\n").returncode == 0


def test_describe_takes_a_selection_and_gives_correlations():
    assert "Selected: x > 1" in command("describe", "-", "--where", "x > 1", input=NAMED).stdout
    shown = command(
        "describe", "-", "--correlations", "--json", input="x,y\n1,4\n2,2\n3,0\n"
    ).stdout
    assert json.loads(shown) == {"x": {"x": 1, "y": -1}, "y": {"x": -1, "y": 1}}
