"""Files in the shapes of real ones are read rightly, at once or by following the advice."""

import json
import re
import shlex
from pathlib import Path

import pytest
from helpers import command

FOLDER = Path(__file__).parent.parent / "fixtures" / "awkward"
CASES = [
    {**case, "file": folder + case["file"]}
    for folder in ("", "misread/")
    for case in json.loads((FOLDER / folder / "cases.json").read_text("utf-8"))
]
ADVICE = r"""[Pp]ass((?: --[a-z-]+(?:[ =](?:"[^"]*"|'[^']*'|-?\d[\d-]*))?)+)"""


def attempt(path, formula, options):
    """The model, if there is one, and all that the command said."""
    code, shown, said = command("fit", path, formula, "--json", *options)
    if code:
        return None, said
    return json.loads(shown), said


def is_right(model, n, coefficients):
    found = model and (model["n"], list(model["coefficients"].values()))
    return found == (n, pytest.approx(coefficients, rel=1e-9, abs=1e-12))


def follow(path, formula, n, coefficients, options=()):
    """Add each piece of advice, just as it is written, until the fit is right."""
    options = list(options)
    for _ in range(4):
        model, said = attempt(path, formula, options)
        if is_right(model, n, coefficients):
            return options
        advice = shlex.split("".join(re.findall(ADVICE, said)))
        assert advice, said
        options += advice
    raise AssertionError(f"{options} did not help: {said}")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_case_does_what_it_expects(case):
    path, formula, options = FOLDER / case["file"], case["formula"], case.get("args", [])
    answer = case["n"], case["coefficients"]
    model, said = attempt(path, formula, options)
    if case["expect"] == "after its message":
        follow(path, formula, *answer, options)
    elif not is_right(model, *answer):
        assert (case["expect"], model) == ("named", None)
        assert case["mentions"] in said


@pytest.mark.parametrize(
    "name", ["false_total_trailing_minus.csv", "minutes_seconds_long.csv", "log_times.tsv"]
)
def test_a_refusal_has_a_way_out(name):
    (case,) = (case for case in CASES if case["file"] == name)
    assert follow(FOLDER / name, case["formula"], case["n"], case["coefficients"])


ROWS = "1,2\n2,3\n3,5\n4,6\n"
NAMED = "g,x,y\na,1,2\nb,2,3\nc,3,5\nd,4,6\n"
LONGER = "".join(f"{k},{k * k}\n" for k in range(20))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"x,y\n{ROWS}Again\nx,y\n7,1\n8,1\n", "--lines 1-5"),
        (f"x,y\n{ROWS}\na,b\n{LONGER}", ""),
        (f"x,y\n{ROWS}\n7,1,1\n8,1,1\n", "--lines 1-5"),
        (f"x,y\n{ROWS}Run 2\n7,1\n8,1\n", "--lines 1-5"),
        (f"x,y\n{ROWS}\n7,1\n8,1\n", "--lines 1-6"),
        (f"x,y\n{ROWS}# second run\n7,1\n8,1\n", "--lines 1-5"),
        (f"x,y\n{ROWS}\nMean,SD\n2.5,1.3\n", ""),
        (f"x,y\n{ROWS}\n\n7,1\n8,1\n", "--lines 1-7"),
        (f"Run 1\nx,y\nm,s\n{ROWS}Total,16\n,\nRun 2,\nx,y\n7,1\n", "--lines 2,4-7"),
        (f"a,b\n{LONGER}\nx,y\n{ROWS}\nc,d\n1,1\n", ""),
        (f"{NAMED}\nyear,p\n{LONGER}", ""),
        (f"{NAMED},,\nFit quality,2.5,0.3\nLOD,0.9,0.1\n", "--lines 1-6"),
        (f"{NAMED}Cyfanswm,10,16\n", "--lines 1-5"),
        (NAMED.replace("c,", "Total so far,3,5\nc,"), "--lines 1-3,5-6"),
        (NAMED.replace("b,", "Total,"), "--keep Total"),
        (f"x,y\n{ROWS}Samtals,16\n", "--missing Samtals"),
        (f"x,y\nFuss,Taler\n{ROWS}", ""),
        (f"#x y\n#m s\n{ROWS.replace(',', ' ')}", ""),
        (f"x,y\n{ROWS}5,1,2,3\n", "--lines 1-5,7-"),
        ("x,y\n1,2\n2,ND\n2,3\n3,5\n9,n.d.\n4,6\n", "--missing ND --missing n.d."),
        (f"x,y\n{ROWS}5,-9999\n6,-9999.0\n", "--missing -9999"),
        ("x;y\n1,0 m;2\n2,0 m;3\n3,0 m;USD 5\n4,0 m;6\n", "--strip m --strip USD"),
    ],
)
def test_the_advice_leads_to_the_table(text, advice, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(text)
    assert sorted(follow(path, "y ~ x", 4, [0.5, 1.4])) == sorted(advice.split())


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (f"Unit,nm\n{ROWS}", "V2 ~ V1"),
        (f"400,500\n{ROWS}", "`500` ~ `400`"),
        (f"x:y\n{ROWS}".replace(",", ":"), "y ~ x"),
        (f"Data: x y\n{ROWS}".replace(",", " "), "V2 ~ V1"),
        ("a,b\n0,1,2\n0,2,3\n0,3,5\n0,4,6\n", "V3 ~ V2"),
    ],
)
def test_the_names_say_where_the_header_is_or_that_there_is_none(text, formula, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(text)
    assert follow(path, formula, 4, [0.5, 1.4]) == []
