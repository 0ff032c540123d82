"""The working is right, can be followed with a calculator, and is safe in every format."""

import math
import re
import shutil
import subprocess
from decimal import Decimal
from fractions import Fraction

import oracle
import pytest
from hypothesis import given
from oracle import centered, dot, meaning
from pytest import approx

import pureregress as pr
from pureregress.display.text import width
from pureregress.testing import points
from pureregress.working.calculation import Line
from pureregress.working.steps import TEXT

HOSTILE = r"\input{x} $a_b^c$ 50% #1 & ~[<b>]|* `é` 年度 µ σ² 😀" + "\x1b"
FORMULAS = [
    ("rent ~ area", None),
    ("rent ~ area", "1/area"),
    ("rent ~ 0 + area", None),
    ("log(rent) ~ poly(area, 1)", None),
    ("rent ~ poly(area, 2)", "walk"),
    ("rent ~ 0 + poly(area, 2)", None),
    ("rent ~ area + district", None),
    ("rent ~ area + I(2 * area) + walk", None),
    ("rent ~ area * factor(walk)", None),
    ("rent ~ 1", None),
]


def lines_of(explanation):
    return [item for step in explanation.steps for item in step.items if isinstance(item, Line)]


def results_of(explanation):
    return {line.result.symbol: line.result.value for line in lines_of(explanation)}


def tables_of(explanation, title):
    items = next(step.items for step in explanation.steps if step.title == title)
    return [item for item in items if isinstance(item, list)]


def assert_a_calculator_agrees(explanation):
    """Type in each line as it is printed. The answer must match to the last digit shown."""
    for line in lines_of(explanation):
        *sides, (_, shown) = line.sides(TEXT)
        for _, text in sides:
            python = text.translate(str.maketrans({"−": "-", "·": "*", "√": "sqrt", "²": "**2"}))
            if re.fullmatch(r"(sqrt|[-+*/() \d.]|(?<=\d)e)+", python):
                typed = re.sub(r"(?<!\*\*)(?<![\d.])[\d.]+(e[-+]\d+)?", r'F("\g<0>")', python)
                value = eval(typed, {"F": Fraction, "sqrt": math.sqrt})
                unit = Fraction(10) ** Decimal(shown).as_tuple().exponent
                slack = max(map(abs, map(Fraction, re.findall(r'"(.*?)"', typed)))) / 10**5
                assert abs(Fraction(value) - Fraction(shown)) <= (
                    unit if float(shown) else slack
                ), text


@given(points(2, hard=True))
def test_the_numbers_of_a_line_match_an_independent_calculation(data):
    x, y = map(meaning, data)
    right, explanation = oracle.Fit(oracle.powers(x, 1), y), pr.fit(*data).explain(at=7)
    expected = {
        "x̄": oracle.mean(x),
        "ȳ": oracle.mean(y),
        "b": right.b[0],
        "a": right.b[1],
        "SSE": right.sse,
        "SST": right.sst,
        "SSR": right.sst - right.sse,
        "R²": 1 - right.sse / right.sst,
        "dx": 7 - oracle.mean(x),
        "ŷ": right.b[0] + 7 * right.b[1],
    }
    if right.sse:
        expected |= {
            "σ": oracle.root(right.sse / right.df),
            "SE": oracle.root(right.variances()[1]),
        }
    assert {symbol: results_of(explanation)[symbol] for symbol in expected} == expected

    (table,) = tables_of(explanation, "Center the data")
    dx, dy = centered(x), centered(y)
    first, total = (
        [x[0], y[0], dx[0], dy[0], dx[0] ** 2, dx[0] * dy[0]],
        [sum(x), sum(y), 0, 0, dot(dx, dx), dot(dx, dy)],
    )
    assert list(map(float, table[1][1:] + table[-1][1:])) == approx(first + total, rel=1e-5)
    assert_a_calculator_agrees(explanation)


@given(points(2))
def test_each_system_of_the_elimination_follows_from_the_one_before(data):
    x, y = map(meaning, data)
    right, explanation = oracle.Fit(oracle.powers(x, 2), y), pr.fit(*data, 2).explain(at=1)

    def numbers(system):
        def number(cell):
            size = re.sub(r"·?b.$", "", cell.replace("− ", "-").replace("+ ", ""))
            return float(size + "1" if cell and size in ("", "-") else size or 0)

        return [[number(cell) for cell in row[1:] if cell != "="] for row in system[1:]]

    systems = list(
        map(
            numbers,
            tables_of(explanation, "The normal equations") + tables_of(explanation, "Eliminate"),
        )
    )
    assert [row[:3] for row in systems[0]] == [approx(row, rel=1e-6) for row in right.gram]
    for k, (before, after) in enumerate(zip(systems, systems[1:])):
        pivot = [value / before[k][k] for value in before[k]]
        by_hand = [
            pivot if i == k else [a - row[k] * b for a, b in zip(row, pivot)]
            for i, row in enumerate(before)
        ]
        for row, shown, old in zip(by_hand, after, before):
            assert row == approx(shown, rel=1e-5, abs=1e-6 * max(map(abs, old)))
    assert [row[-1] for row in systems[-1]] == approx(right.b, rel=1e-5)
    assert [results_of(explanation)[symbol] for symbol in ("b₀", "b₁", "b₂")] == right.b
    assert_a_calculator_agrees(explanation)


@pytest.mark.parametrize(("formula", "weights"), FORMULAS)
def test_every_kind_of_model_can_be_followed(examples, formula, weights):
    table = pr.read_csv(examples / "rent.csv")
    model = pr.lm(formula, table, weights)
    explanation = model.explain(table[:1])
    assert_a_calculator_agrees(explanation)
    assert float(results_of(explanation)["ŷ"]) == model.fitted[0]
    text = str(explanation)
    assert max(map(width, text.splitlines())) <= 80
    assert ("weight" in text, "baseline" in text) == (bool(weights), bool(model.levels))
    assert text.count("⋮") > 0


def test_the_warm_up_reads_as_it_would_on_a_blackboard():
    text = str(pr.fit([1, 2, 3], [2, 3.9, 6.1]).explain(at=[2.5, 9]))
    for line in [
        "a = Σdx·dy / Σdx² = 4.1 / 2 = 2.05",
        "b = ȳ − a·x̄ = 4 − 2.05·2 = -0.1",
        "= 1681/1684 ≈ 0.998219",
    ]:
        assert line in text
    assert re.search("interpolation.*extrapolation", text, re.DOTALL)


@pytest.fixture
def hostile():
    data = {HOSTILE: [1, 2, 3, 5, 8, 9], "g": ["[a]", "*b"] * 3, "y": [1e-9, 3, 2, 5, 7, 1e12]}
    return pr.lm("y ~ .", data).explain(pr.Table(data)[:1])


def test_names_stay_text_in_markdown(hostile):
    text = hostile._repr_markdown_()
    prose = re.sub(r"(?m)^\$\$.*\$\$$|</?span>", "", text)
    assert not set(prose) & set("$<>\x1b")
    assert not re.search(r"(?<!\\)[*`\[_]", prose)
    assert r"\dfrac{\mathrm{SSR}}{\mathrm{SST}}" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_whatever_the_names(hostile, examples, tmp_path):
    table = pr.read_csv(examples / "rent.csv")
    others = [
        pr.lm(formula, table, weights).explain(table[:1]) for formula, weights in FORMULAS[1:5]
    ]
    for explanation in [hostile, *others]:
        (tmp_path / "working.tex").write_text(explanation.render("latex"), "utf-8")
        command = [
            "pdflatex",
            "-halt-on-error",
            "-interaction=nonstopmode",
            "-draftmode",
            "working.tex",
        ]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
        )
        assert done.returncode == 0, done.stdout[-1000:]


def test_the_tables_for_poly_hold_the_numbers_of_the_summary(examples):
    model = pr.lm(
        "I(rent / 10) ~ walk + poly(area, 2)", pr.read_csv(examples / "rent.csv"), "1/walk"
    )
    (mixtures,) = tables_of(model.explain(), "The coefficients of poly()")
    (errors,) = tables_of(model.explain(), "How sure are the coefficients?")
    assert {row[0]: float(row[1].split("=")[1]) for row in mixtures[1:]} == approx(
        model.coefficients, rel=1e-5
    )
    assert {row[0]: model.sigma * float(row[2]) ** 0.5 for row in errors[1:]} == approx(
        model.standard_errors, rel=1e-5
    )
