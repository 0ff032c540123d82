"""The names find the table, a command's output is one, and what is not data is not fitted."""

import gc
import io
import json
import os
import pickle
import random
import tracemalloc

import pytest
from helpers import command, table

import pureregress as pr
from pureregress.tables.text import source
from pureregress.tables.text.read_options import Options
from pureregress.tables.text.reader import Reader

X, Y = [1, 2, 3, 4], [2, 3, 5, 6]
ROWS = "1,2\n2,3\n3,5\n4,6\n"
RESULTS = "SUMMARY OUTPUT\n\nMultiple R,0.9\n\n,df,SS\nTotal,3,9\n\nCase,Predicted y\n1,2\n2,3\n"

LAYOUTS = {
    "a title that has the names": "y against x\nx y\n" + ROWS.replace(",", " "),
    "a title with another separator": "x and y\n\nx;y\n" + ROWS.replace(",", ";"),
    "under a fuller heading": "Spot,Total,More\nx,y,\n" + ROWS.replace("\n", ",7\n"),
    "results at the right": "x,y,,Mean,4\n1,2,,,\n2,3,,SD,1\n3,5,,,\n4,6,,Total,16\n,,,n,4\n",
    "the names again at the right": "x,y,,,\n1,2,,x,y\n2,3,,9,9\n3,5,,8,7\n4,6,,,\n",
    "the names again further down": "x,y,,,,\n1,2,,,,\n2,3,,,x,y\n3,5,,x,1,\n4,6,,y,0.9,1\n",
    "a calculator above": f"Predict,\nx,y\n4.5,7\n,\n,\nx,y\n{ROWS}",
    "results with no gap": "x,y,RESULTS,\n1,2,,\n2,3,R,0.9\n3,5,Residual,1\n4,6,Total,16\n",
    "notes at the left": "Notes,,x,y\nTotal,,1,2\n,,2,3\n,,3,5\nMean,,4,6\nsee above,,,\n",
    "notes that are not padded": "x,y\n1,2\n2,3,,check\n3,5\n4,6,,Total,16\n",
    "results below": f"x,y\n{ROWS}\n{RESULTS}",
    "results above": f"{RESULTS}\nx,y\n{ROWS}",
    "far down": "a,b\n" + "1,1\n" * 700 + f"\nx,y\n{ROWS}",
    "an empty column between": "x,,y\n" + ROWS.replace(",", ",,"),
    "one name in two blocks": "x,a,,x,y\n" + "".join(f"9,9,,{row}\n" for row in ROWS.split()),
    "files that were joined": "x,y\n1,2\n2,3\nx,y\n3,5\n4,6\n",
    "joined with their marks and capitals": "\ufeffx,y\n1,2\n2,3\n\ufeffX,Y\n3,5\n4,6\n",
    "joined with their units": "x,y\ns,m\n1,2\n2,3\nx,y\ns,m\n3,5\n4,6\n",
    "units with a number": "x,y\n1000 t,1000 t\n" + ROWS,
    "statistics above": f"stat,x,y\nmean,2.5,4\nsd,1.3,1.8\n\nx,y\n{ROWS}",
    "correlations above": f",x,y\nx,1,0.9\ny,0.9,1\n\nx,y\n{ROWS}",
    "statistics at the left": ",x,y,,x,y\nmean,2.5,4,,1,2\nsd,1.3,1.8,,2,3\n,,,,3,5\n,,,,4,6\n",
    "correlations at the left": ",x,y,,x,y\nx,1,,,1,2\ny,0.9,1,,2,3\n,,,,3,5\n,,,,4,6\n",
    "a note and then another table": f"x,y\n{ROWS}Source: a survey\n\na,b\n1,5\n2,7\n",
    "a repeat that lacks what is beside": "x,y,,n,2\n1,2\n2,3\nx,y\n3,5\n4,6\n",
    "last rows that end early": "g,x,y,n\na,1,2,ok\nb,2,3,ok\nc,3,5\nthe last of them all,4,6\n",
    "labels with blanks": "site    x  y  note\n"
    + "".join(f"Site 9  {x}  {y}  all well\n" for x, y in zip(X, Y)),
}
COMMANDS = {
    "vmstat": "procs io\n r  x  y\n 0  1  2\n 1  2  3\nprocs io\n r  x  y\n 0  3  5\n 0  4  6\n",
    "df and date": "".join(
        f"Sat Jan  2 10:0{x}:00 UTC 2027\nFilesystem 1K-blocks  x  y Use% Mounted on\n"
        f"/dev/a           900  {x}  {y}  21% /\n"
        for x, y in zip(X, Y)
    ),
    "ps": 'USER x y COMMAND\nu 1 2 sh -c "open\nv 2 3 [idle]\nu 3 5 "a b" c\nu 4 6 run -n 8 # 9\n',
    "sar": "Linux (box)\n\n09:00:00 CPU x y\n09:01:00 all 1 2\n09:02:00 all 2 3\n\n"
    "09:02:00 CPU x y\n09:03:00 all 3 5\n09:04:00 all 4 6\nAverage: all 2.5 4\n",
    "free": "".join(f"       x  y\nMem:   {x}  {y}\n\n" for x, y in zip(X, Y)),
    "two titles": "throws, made up\nfar(m), #tries, #hits\nx n y\n" + ROWS.replace(",", " 40 "),
    "tabs and blanks": "x\tn y\tname\n"
    + "".join(f'{x}.0   8   {y}\t"a b"\n' for x, y in zip(X, Y)),
}
JSON = [dict(zip("xy", row)) for row in zip(X, Y)]
OTHERS = {
    "an array": json.dumps(JSON),
    "an indented array": "\n" + json.dumps(JSON, indent=2),
    "lines": '{"x":1,"y":2.0}\n\n{"y":3e0,"x":"2"}\n{"x":3,"y":5,"a":true}\n{"x":4,"y":6,"a":null}',
}


@pytest.mark.parametrize("name", [*LAYOUTS, *COMMANDS, *OTHERS])
@pytest.mark.parametrize("block_size", [7, 1 << 16])
def test_the_names_find_the_table(name, block_size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    read = table({**LAYOUTS, **COMMANDS, **OTHERS}[name], columns=["y", "X"])
    assert (read["x"], read["y"]) == (X, Y)


@pytest.mark.parametrize("name", [*COMMANDS, *OTHERS])
def test_a_command_or_json_needs_no_names(name):
    read = table({**COMMANDS, **OTHERS}[name])
    assert (read["x"], read["y"]) == (X, Y)


def test_the_last_column_takes_the_rest_of_the_line():
    assert table(COMMANDS["ps"])["COMMAND"] == ['sh -c "open', "[idle]", '"a b" c', "run -n 8 # 9"]
    assert table(COMMANDS["df and date"])["Mounted on"] == ["/"] * 4
    with pytest.raises(pr.RegressionError, match="6 columns, but this row has 5"):
        table("sample id x y z w\na 1 2 3 4\nb 2 4 1 1\n", columns=["x", "y"])


def test_what_a_shell_prints_for_time_is_in_seconds():
    assert table("10 real\t0m0.250s\n20 real\t1m2.500s\n")["V3"] == [0.25, 62.5]


def test_what_was_chosen_is_said():
    with pytest.warns(pr.RegressionWarning, match="line 1: the table was found in columns C to D"):
        assert table(LAYOUTS["notes at the left"], columns=["x", "y"]).columns == ["x", "y"]
    with pytest.warns(pr.RegressionWarning, match="line 4: left out, as a repeat of the header"):
        table(LAYOUTS["files that were joined"])


def test_a_name_that_lacks_its_unit_is_suggested_from_the_table_that_has_the_other_names():
    text = f"{RESULTS}\nHeight,Weight (kg),y\n1,2,3\n2,3,5\n"
    assert 'Did you mean "Weight (kg)"?' in command("fit", "-", "y ~ Weight", input=text).stderr


@pytest.mark.parametrize("title", ["", "Height against Weight\n"])
@pytest.mark.parametrize("separator", [",", "\t", "   "])
def test_names_are_not_found_by_tearing_their_units_off(title, separator):
    text = (title + "Weight (kg),Height (cm)\n" + ROWS).replace(",", separator)
    said = command("fit", "-", "Height ~ Weight", input=text).stderr
    assert 'Did you mean "Height (cm)"?' in said


def test_blanks_in_an_earlier_column_of_every_row_are_not_given_to_the_last():
    rows = "".join(f"Mon Jan  4 10:00:0{x} 2027    {y} sh\n" for x, y in zip(X, Y))
    with pytest.raises(pr.RegressionError, match="columns, but this row has 7"):
        table("                 STARTED    y COMMAND\n" + rows, columns=["y"])


def test_a_new_date_in_the_other_order_gets_no_option_that_would_spoil_the_file():
    text = "d,y\n01/03/2024,1\n05/03/2024,2\n13/03/2024,4\n"
    said = command("predict", "-", "--at", "03/14/2024", input=text).stderr
    assert "Write it as the dates that were fitted" in said and "--date-format" not in said


def test_the_lines_that_are_advised_keep_a_header_of_years():
    text = ",2019,2020\nA,1,2\nB,2,4\n\nMore\n,2019,2020\nC,5,5\n"
    with pytest.raises(pr.RegressionError, match="pass --lines 1-3 --header"):
        table(text)
    assert table(text, lines="1-3", header=True)["2020"] == [2, 4]


def test_no_row_is_offered_up_where_others_would_follow():
    with pytest.raises(pr.RegressionError, match=r"write NA in its place\.$"):
        table("x y z\n1 2 3\n4 5\n6 7 8\n9 1\n2 3 4\n5 6 7\n")


@pytest.mark.parametrize(
    "text",
    [
        "name x y note\nAnn 1 2 ok\nBob 2 4 not ok\nMary Ann 3 6 ok\nDan 4 8 ok\n",
        "run x y note\nA 1 2 ok\nB 2 4 ok\nRun 9 3 6 ok\nD 4 8.5 ok\n",
        "run x y at note\nA 1 2 NY ok\nB 2 4 LA ok\nRun 9 3 6 NY ok\nD 4 8.5 LA ok\n",
        "id name y note\n1 Ann 2 ok\n2 Bob 4 ok\n3 Mary Ann - ok\n4 Dan 8 ok\n",
        "Fs   y  Use% Mounted on\n/a   1  5%   /a\n/b   2  5%   /b\n"
        "m n  3  5%   /c\n/d   4  5%   /d\n",
    ],
)
def test_a_blank_in_an_earlier_cell_does_not_shift_the_numbers(text):
    with pytest.raises(pr.RegressionError, match=r'line 4: .*pass --lines "1-3,5-"'):
        table(text, columns=["y"])


def test_a_last_column_of_text_may_open_with_a_number():
    text = "x y name\n1 2 a.txt\n2 3 my file.txt\n3 5 2024 report.txt\n4 6 - b\n5 7 c.txt\n"
    assert table(text)["name"][2:4] == ["2024 report.txt", "- b"]


@pytest.mark.parametrize("size", [20, 100, 150, 300])
@pytest.mark.parametrize("label", ["", "r{},"])
def test_columns_that_count_are_not_subtotals(size, label):
    rows = "".join(f"{label.format(k)}{k},{2 * k}\n" for k in range(1, size + 1))
    assert len(table(f"{label.format('')}x,y\n{rows}")) == size


@pytest.mark.parametrize("foot", ["3.5,11.2\n21000,67000\n", "21000,67000\n3.5,11.2\n"])
def test_sums_and_means_are_refused_under_a_long_table(foot):
    with pytest.raises(pr.RegressionError, match="lines 6002 and 6003"):
        table("x,y\n" + SIX * 1000 + foot)


def test_a_remark_may_follow_a_column_that_starts_with_gaps():
    assert table("x y z\n1 2 ---\n2 3 ---\n3 5 ---\n4 6 7.5 Provisional\n")["y"] == Y


def test_the_decimal_option_leaves_the_numbers_of_json_as_they_are():
    text = '{"y": 1.500}\n{"y": "2,25"}\n{"y": 3e2}\n'
    assert table(text, decimal=",")["y"] == [1.5, 2.25, 300]


def test_yen_have_no_decimals():
    assert table('x,y\n1,"¥4,300"\n2,"¥9,600"\n')["y"] == [4300, 9600]
    assert table("x;y\n1,5;¥1.200\n2,5;¥950\n", decimal=",")["y"] == [1200, 950]
    with pytest.raises(pr.RegressionError, match="ambiguous"):
        table("x;y\n1,5;¥1.200\n2,5;¥950\n")["y"]


SIX = "1,12\n2,9\n3,14\n4,10\n5,13\n6,9\n"
LARGE = "1000,5000\n2000,1000\n3000,7000\n4000,2000\n5000,3000\n"


@pytest.mark.parametrize(
    ("rows", "lines", "keep", "size"),
    [
        (SIX + "21,67\n", "1-7", "21", 6),
        ("21,67\n" + SIX, "1,3-8", "21", 6),
        (LARGE + "15001,17999\n", "1-6", "15001", 5),
        ("151,305\n10,21\n20,39\n30,62\n40,80\n50,103\n", "1,3-7", "151", 5),
        ("2021,2021\n" + SIX, "1,3-8", "2021", 6),
        ("2019,2020\n" + SIX, "1,3-8", "2019", 6),
        ("(1),(2)\n" + SIX, "1,3-8", "(1)", 6),
        (SIX * 2000 + "42000,134000\n", "1-12001", "42000", 12000),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("more", [[], ["--stream"]])
def test_a_total_or_a_row_of_years_is_refused_with_both_ways_on(rows, lines, keep, size, more):
    def fit(*options):
        return command("fit", "-", "--json", *more, *options, input="x,y\n" + rows)

    said = fit().stderr.replace('"', "")
    assert f"pass --lines {lines}. If it is data, --keep {keep} keeps it" in said
    assert json.loads(fit("--lines", lines).stdout)["n"] == size
    assert json.loads(fit("--keep", keep).stdout)["n"] == size + 1


@pytest.mark.parametrize("foot", ["21,67\n3.5,11.2\n", "3.5,11.2\n21,67\n"])
def test_a_total_beside_the_means_is_refused(foot):
    with pytest.raises(pr.RegressionError, match=r"lines 8 and 9: .*pass --lines 1-7\."):
        table("x,y\n" + SIX + foot)


EAST, WEST = "a,2,4.3\nb,5,9.6\nc,7,15.2\nd,10,19.1\n", "e,9,29.4\nf,9,29.9\ng,19,39.2\nh,23,45.8\n"
OF_EAST, OF_WEST, OF_ALL = "E,24,48.2\n", "W,60,144.3\n", "U,84,192.5\n"


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (EAST + OF_EAST + WEST + OF_WEST, "1-5,7-10"),
        (EAST + OF_EAST + WEST + OF_WEST + OF_ALL, "1-5,7-10"),
        (OF_EAST + EAST + OF_WEST + WEST + "Grand Total,84,192.5\n", "1,3-6,8-11"),
        (OF_ALL + OF_EAST + OF_WEST + EAST + WEST, "1,5-12"),
        (EAST + WEST + OF_ALL + "Share,12,15\n", "1-9"),
        (EAST + WEST + "MW,10.5,24.06\nStabw,7.1,14.4\n", "1-9"),
        (EAST + WEST + ",10.5,24.1\n", "1-9"),
        (EAST + WEST + ",84,192.5\n", "1-9"),
        (EAST + WEST + ",84,\n", "1-9"),
    ],
    ids=range(9),
)
def test_subtotals_and_statistics_are_known_by_their_arithmetic(rows, lines):
    with pytest.raises(pr.RegressionError, match=f'pass --lines "?{lines}"?\\. If it is data'):
        table("name,x,y\n" + rows)
    assert table("name,x,y\n" + rows, lines=lines)["name"] == list("abcdefgh")


def test_a_labelled_mean_takes_the_statistics_below_it_along():
    read = table("name,x,y\n" + EAST + WEST + "Mean,10.5,24.1\nSD,7.1,14.4\n%RSD,68,60\n")
    assert read["name"] == list("abcdefgh")
    assert "lines 10, 11 and 12: left out" in read._dataset.notices([])[0].message


def test_a_last_row_that_is_only_named_like_a_total_is_never_lost():
    text = "name,x,y\n" + EAST + WEST + "Total hardness,12,30\nTotal solids,500,41\n"
    keep = '--keep "Total hardness" --keep "Total solids" keeps'
    with pytest.raises(pr.RegressionError, match=f"lines 10 and 11: .*--lines 1-9.*{keep}"):
        table(text)
    assert len(table(text, keep=["Total hardness", "Total solids"])) == 10
    assert len(table(text + "Iron,1,2\n")) == 11


def test_a_row_below_the_only_total_is_doubted():
    read = table("name,x,y\n" + EAST + WEST + "Total,84,192.5\nShare,12,15\n")
    assert [notice.kind for notice in read._dataset.notices([])] == ["total", "possible total"]


@pytest.mark.parametrize(
    "row",
    [
        "name,2020,2021",
        ",(2020),(2021)",
        ",2020,2015-2020",
        "-1,-2,-3",
        "A,1,2",
        ",(1),(2)",
        ",1000,1000",
    ],
)
def test_a_second_heading_of_numbers_is_refused(row):
    with pytest.raises(pr.RegressionError, match="line 2: this row holds only"):
        table(f"name,x,y\n{row}\n" + "".join(f"the {line}\n" for line in EAST.split()))


@pytest.mark.parametrize(
    "rows",
    [
        [(x, 10 * x, round(0.02 * x + 0.003 * (x % 3), 3)) for x in (0, 5, 10, 15, 20, 50)],
        [(x, x / 10, 0.02 * x + 0.1) for x in (0, 1, 2, 3, 4, 5, 10, 25, 50, 100)],
        [*zip([1, 0, 0, 0.5, 0.5, 0, 0.333], [0, 1, 0, 0.5, 0, 0.5, 0.333], range(9, 16))],
        [(2000, 2001, 2002), (3000, 2998, 3004), (4000, 4003, 3999)],
    ],
    ids=["a dilution", "a longer one", "a mixture", "speeds near 2000"],
)
def test_a_designed_experiment_is_not_refused(rows):
    assert len(table("a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rows))) == len(rows)


@pytest.mark.parametrize("seed", range(4))
def test_ordinary_tables_are_not_taken_for_sums(seed):
    rng = random.Random(seed)
    for _ in range(150):
        top, digits, size = rng.choice([5, 20, 500]), rng.choice([0, 1]), rng.randint(12, 30)
        xs = [round(rng.uniform(1, top), digits) for _ in range(size)]
        rows = "".join(f"{x},{round(2 * x + rng.gauss(0, top / 20), digits)}\n" for x in xs)
        assert len(table("x,y\n" + rows)) == size


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        ("sep=~\nx~y\n1~2\n2~3\nMore\nx~y\n5~5\n", '2-4 --separator "~"', {"separator": "~"}),
        ('x,y,n\n1,2,a\n2,3,"b\nc"\nRun 2\nx,y,n\n5,5,d\n', "1-4", {}),
    ],
)
def test_advice_that_would_not_work_gives_way_to_advice_that_does(text, advice, options):
    with pytest.raises(pr.RegressionError, match=rf"pass --lines {advice}\."):
        table(text)
    assert table(text, lines=advice.split()[0], **options)["y"] == [2, 3]


@pytest.mark.parametrize(
    ("rows", "useless"),
    [
        ("1,2,3,4\n" + SIX * 3000 + "5,1,2,3\n", "--lines"),
        (SIX + "Total,67\n", "--keep"),
        (SIX + "y,x\n" + SIX, "more of that table"),
    ],
    ids=range(3),
)
def test_advice_that_leads_nowhere_is_not_given(rows, useless):
    said = command("fit", "-", "y ~ x", "--json", input="x,y\n" + rows).stderr
    assert ", line " in said and useless not in said


def test_one_message_names_all_that_a_column_needs():
    with pytest.raises(pr.RegressionError, match=r'pass --strip "\*" --missing "ND"\.'):
        table(f"x,y\n{SIX}7,ND\n8,4*\n")["y"]


def test_the_predictors_find_the_table_of_new_values(tmp_path):
    (new := tmp_path / "new.csv").write_text("a,b\n1,2\n3,4\n5,6\n\nid;x\np;10\nq;20\n")
    shown = command("predict", "-", "y ~ x", "--new", new, input="x,y\n1,2\n2,4\n3,6\n").stdout
    assert shown.split()[-2:] == ["p;10;20.0", "q;20;40.0"]


def test_row_in_a_condition_never_changes_its_count_with_the_formula():
    data = {"x": [1, 2, 3, 4, 5], "y": [9, 9, 1, 2, 4]}
    assert pr.lm("y ~ x", data, where="row > 1").n == 3
    assert pr.lm("y ~ row", data, where=".row > 1").n == 3
    for ask in (pr.lm, pr.accumulate, pr.best_subsets):
        with pytest.raises(pr.RegressionError, match=r"counts from 1 in the formula.*\.row"):
            ask("y ~ row + I(x^2)", data, where="row > 1")


@pytest.mark.parametrize(
    ("rows", "kinds"),
    [
        (ROWS + "10,16\n", ["possible total"]),
        ("".join(f"{2**k},{3 * 2**k}\n" for k in range(14)), []),
        ("0,0\n" + "".join(f"{2**k},{3 * 2**k}\n" for k in range(9)), []),
        ("0,0\n1,0\n0,0\n0,1\n0,0\n1,1\n", []),
        ("1850,2100\n900,1100\n1200,1500\n", []),
    ],
)
def test_what_may_be_chance_is_fitted(rows, kinds):
    read = table("x,y\n" + rows)
    assert len(read) == rows.count("\n")
    assert [notice.kind for notice in read._dataset.notices([])] == kinds


def test_a_different_text_in_every_row_is_categories_only_if_asked():
    data = table("d,y\nH31.4.24,1\nH31.4.25,2\nR1.5.7,4\n")
    with pytest.raises(pr.RegressionError, match=r"different text in every row.*factor\(d\)"):
        pr.lm("y ~ d", data)
    assert len(pr.lm("y ~ factor(d)", data).coefficients) == 3


@pytest.mark.parametrize("text", ['y\n10\n""\n30\n""\n50\n', "y\n---- \n10\n\n# late\n30\n40\n"])
def test_an_empty_cell_in_a_single_column_keeps_its_row(text):
    assert pr.lm("y ~ row", table(text)).coefficients == {"(Intercept)": 0, "row": 10}


def test_row_counts_from_one_in_any_table_and_in_its_parts():
    data = {"a": [4, 1, 1, 3, 2], "y": [3, 5, 7, 9, 11]}
    whole, line = table(pr.Table(data).to_csv()), {"(Intercept)": 1, "row": 2}
    for rows in (data, pr.Table(data)[2:], whole, whole.where("a < 3")):
        assert pr.lm("y ~ row", rows).coefficients == line
    assert pickle.loads(pickle.dumps(pr.lm("y ~ row", data))).predict(6) == 13
    assert pr.best_subsets("y ~ a + row", data).models[0].coefficients == line
    assert sum(pr.accumulate("y ~ row", part) for part in (whole[:2], whole[2:])).fit().slope == 2
    with pytest.raises(pr.RegressionError, match="each batch counts its own"):
        pr.accumulate("y ~ row", data) + pr.accumulate("y ~ row", data)
    assert pr.lm("y ~ row", {"row": [2, 4, 6], "y": [1, 2, 3]}).slope == 0.5


@pytest.mark.parametrize(
    "words",
    ["fit --stream", "predict --at 5", "check", "explain", "plot", "compare y~row+x"],
)
def test_every_command_takes_row(words):
    name, *more = words.split()
    done = command(name, "-", "y ~ row", *more, input="x,y\n1,2\n5,3\n2,5\n4,6\n1,9\n")
    assert (done.returncode, "row" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"x": [1, 2], "y": [2, 3]}', 'line 1: this JSON is nested, as "x"'),
        ('{\n"x": 1\n}', "a single JSON value"),
        ("[1, 2, 3]", r"row 0 \(from 0\): this JSON is a bare value"),
        ("[[1, 2], [3, 4]]", "this JSON is an array"),
        ("[]", "an empty array"),
        ('{"x": 1}\n{"x":', "line 2: this is not valid JSON"),
        ("[" * 100_000, "deeply nested"),
        ('[{"x": 1}, {"x": "a"}, {"x": 2}]', r'row 1 \(from 0\): "a" in column "x"'),
    ],
    ids=lambda value: value[:20],
)
def test_other_json_is_refused_as_what_it_is(text, message):
    with pytest.raises(pr.RegressionError, match=message):
        table(text)["x"]


def test_json_keeps_every_digit_and_a_bracket_alone_is_no_json():
    assert table('{"x": 9007199254740993}\n{"x": 1}\n')["x"] == [9007199254740993, 1]
    assert table("[s],[m]\n1,2\n").columns == ["[s]", "[m]"]


@pytest.mark.parametrize("columns", [["y"], []])
@pytest.mark.parametrize(
    ("start", "more"),
    [
        ("procs\n x y\n 1 2\n 2 3\n 3 5\n", "procs\n x y\n 4 6\n"),
        ('{"y":2}\n{"y":3}\n{"y":5}\n', '{"y":6}\n'),
    ],
)
def test_a_live_source_is_never_waited_for(start, more, columns):
    out, into = os.pipe()
    os.set_blocking(out, False)  # So that a read which would wait ends the table instead.
    with open(out, "rb") as pipe, open(into, "wb", buffering=0) as writer:
        writer.write(start.encode())
        parts = Reader(pipe, Options(columns=columns), is_live=True).parts()
        assert next(parts).field("y").as_list() == Y[:3]
        writer.write(more.encode())
        assert next(parts).field("y").as_list() == Y[3:]


class Endless(io.RawIOBase):
    def read1(self, size):
        return b"procs\n x y\n 1 2\n 2 3\n 3 5\n"


def test_a_live_source_takes_bounded_memory():
    parts, used = Reader(Endless(), Options(), is_live=True).parts(), []
    tracemalloc.start()
    for _ in range(3):
        assert sum(len(next(parts)) for _ in range(700)) == 2100
        gc.collect()
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[2] - used[1] < 20_000
