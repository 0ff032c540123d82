"""The working is right, can be followed with a calculator, and is safe in every format."""

import math
import re
import shutil
import subprocess
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from xml.etree import ElementTree

import oracle
import pytest
from helpers import command
from hypothesis import given, settings
from oracle import centered, dot, meaning
from pytest import approx

import pureregress as pr
from pureregress.characters import width
from pureregress.document import Document, Equation, Grid, Picture
from pureregress.teaching.calculation import Calculation
from pureregress.testing import points

HOSTILE = r"\input{x} $a_b^c$ 50% #1 & ~[<b>]|* `é` 年度 µ σ² {x} 😀" + "\x1b"
MODELS = [
    ("rent ~ area", {}),
    ("rent ~ area", {"weights": "1/area"}),
    ("rent ~ area", {"robust": True}),
    ("rent ~ area", {"curve": "exponential"}),
    ("rent ~ area", {"curve": "power"}),
    ("rent ~ area", {"curve": "logarithmic"}),
    ("rent ~ area", {"where": "walk < 17"}),
    ("rent ~ 0 + area", {}),
    ("log(rent) ~ poly(area, 1)", {}),
    ("rent ~ poly(area, 2)", {"weights": "walk"}),
    ("rent ~ 0 + poly(area, 2)", {}),
    ("rent ~ area + district", {"robust": True}),
    ("rent ~ area + I(2 * area) + walk", {}),
    ("rent ~ scale(area) + I(walk > 5)", {}),
    ("rent ~ area * factor(walk)", {}),
    ("rent ~ 1", {}),
]
SUMMARY = {"n": 20, "mean_x": 10, "mean_y": 50, "sd_x": 3, "sd_y": 8, "r": -0.55}


@pytest.fixture(scope="module")
def cars():
    return pr.lm("dist ~ speed", pr.example("cars"))


@pytest.fixture(scope="module")
def rent():
    return pr.example("rent")


def results_of(explanation):
    items = [item for step in explanation.steps for item in step.items]
    return {item.result.symbol: item.result.value for item in items if type(item) is Calculation}


def items_of(explanation, title, kind):
    (items,) = [step.items for step in explanation.steps if step.title == title]
    return [item for item in items if isinstance(item, kind)]


def tables_of(explanation, title):
    return [grid.rows for grid in items_of(explanation, title, Grid)]


def equations_of(explanation):
    return [" ".join(block.sides) for block in explanation.blocks if isinstance(block, Equation)]


def assert_a_calculator_agrees(explanation):
    """Type in each line as it is printed. The answer must match to the last digit shown."""
    typed_in = 0
    for equation in equations_of(explanation):
        *sides, shown = re.split(" [=≈] ", equation)
        for text in sides:
            python = text.translate(str.maketrans({"−": "-", "·": "*", "√": "sqrt", "²": "**2"}))
            if re.fullmatch(r"(sqrt|exp|[-+*/() \d.]|(?<=\d)e)+", python):
                typed = re.sub(r"(?<!\*\*)(?<![\d.])[\d.]+(e[-+]\d+)?", r'D("\g<0>")', python)
                with localcontext(Context(prec=150)):
                    value = eval(typed, {"D": Decimal, "sqrt": Decimal.sqrt, "exp": Decimal.exp})
                allowed = Decimal(10) ** Decimal(shown).as_tuple().exponent
                if shown == "0":
                    allowed = max(map(Decimal, re.findall(r'"(.*?)"', typed))) / 10**5
                assert abs(value - Decimal(shown)) <= allowed, equation
                typed_in += 1
    assert typed_in


@settings(max_examples=30)
@given(points(2, hard=True))
def test_the_numbers_of_a_line_match_an_independent_calculation(data):
    x, y = map(meaning, data)
    right, explanation = oracle.Fit(oracle.powers(x, 1), y), pr.fit(*data).explain(at=7)
    dx, dy, results = centered(x), centered(y), results_of(explanation)
    exact = {
        "x̄": oracle.mean(x),
        "ȳ": oracle.mean(y),
        "b": right.b[0],
        "a": right.b[1],
        "cov(x, y)": dot(dx, dy) / (len(x) - 1),
        "var(x)": dot(dx, dx) / (len(x) - 1),
        "SSE": right.sse,
        "SST": right.sst,
        "SSR": right.sst - right.sse,
        "dx": 7 - oracle.mean(x),
        "ŷ": right.b[0] + 7 * right.b[1],
    }
    assert {symbol: results[symbol] for symbol in exact} == exact
    close = {"R²": 1 - right.sse / right.sst, "sy": oracle.root(right.sst / (len(x) - 1))}
    if "σ" in results:
        close["σ"] = oracle.root(right.sse / right.df)
        close["SE"] = oracle.root(right.variances()[1])
    assert {symbol: float(results[symbol]) for symbol in close} == approx(close, rel=1e-14, abs=0)

    (table,) = tables_of(explanation, "Center the data")
    first = [x[0], y[0], dx[0], dy[0], dx[0] ** 2, dx[0] * dy[0], dy[0] ** 2]
    total = [sum(x), sum(y), 0, 0, dot(dx, dx), dot(dx, dy), dot(dy, dy)]
    assert list(map(float, table[1][1:] + table[-1][1:])) == approx(first + total, rel=1e-5)
    assert_a_calculator_agrees(explanation)


def numbers_of(system):
    def number(cell):
        size = re.sub(r"·?b.$", "", cell.replace("− ", "-").replace("+ ", ""))
        return float(size + "1" if cell and size in ("", "-") else size or 0)

    return [[number(cell) for cell in row[1:] if cell != "="] for row in system]


@settings(max_examples=30)
@given(points(2))
def test_each_system_of_the_elimination_follows_from_the_one_before(data):
    x, y = map(meaning, data)
    right, explanation = oracle.Fit(oracle.powers(x, 2), y), pr.fit(*data, 2).explain(at=1)
    tables = tables_of(explanation, "The normal equations") + tables_of(explanation, "Eliminate")
    systems = list(map(numbers_of, tables))
    assert [row[:3] for row in systems[0]] == [approx(row, rel=1e-6) for row in right.gram]
    for k, (before, after) in enumerate(zip(systems, systems[1:])):
        pivot = [value / before[k][k] for value in before[k]]
        by_hand = [[a - row[k] * b for a, b in zip(row, pivot)] for row in before]
        by_hand[k] = pivot
        for row, shown, old in zip(by_hand, after, before):
            assert row == approx(shown, rel=1e-5, abs=1e-6 * max(map(abs, old)))
    assert [row[-1] for row in systems[-1]] == approx(right.b, rel=1e-5)
    assert [results_of(explanation)[symbol] for symbol in ("b₀", "b₁", "b₂")] == right.b
    assert_a_calculator_agrees(explanation)


def test_the_elimination_says_what_to_add_and_what_to_subtract():
    explanation = pr.fit([1, 2, 3, 4, 5], [2, 1, 4, 9, 30], 2).explain()
    assert items_of(explanation, "Eliminate", str)[::2] == [
        "Divide (1) by 5, then subtract 15 times it from (2), and subtract 55 times it from (3):",
        "Divide (3) by 14, then add 7 times it to (1), and subtract 6 times it from (2):",
    ]


@pytest.mark.parametrize("intercept", [True, False])
def test_the_columns_of_the_residuals_add_up_to_any_total_that_is_shown(intercept):
    model = pr.fit([1, 2, 3, 5], [2, 1, 4, 9], intercept=intercept)
    _, *rows, total = tables_of(model.explain(), "The residuals")[0]
    assert sum(map(bool, total[1:])) == (4 if intercept else 1)
    for shown, column in list(zip(total, zip(*rows)))[1:]:
        assert not shown or float(shown) == approx(sum(map(float, column)), abs=1e-4)


def test_the_total_of_the_data_has_all_of_its_digits():
    explanation = pr.fit([1700000000.1, 1700000000.2, 1700000000.4], [1, 3, 2]).explain()
    assert tables_of(explanation, "Center the data")[0][-1][1] == "5100000000.7"


@pytest.mark.parametrize("weights", [None, [1, 2, 3, 2, 1]])
def test_the_columns_of_a_quadratic_add_up_to_their_totals(weights):
    model = pr.fit([1, 2, 3, 5, 7], [2, 1, 4, 9, 30], 2, weights=weights)
    heading, *rows, total = tables_of(model.explain(), "Form the sums")[0]
    assert heading[-1] == ("w·x²·y" if weights else "x²·y")
    assert rows[-1][-5:] == ["49", "343", "2401", "210", "1470"]
    sums = [str(sum(map(int, column))) for column in zip(*rows)]
    assert [shown or own for shown, own in zip(total, sums)][1:] == sums[1:]


@pytest.mark.parametrize(("formula", "options"), MODELS)
def test_every_kind_of_model_can_be_followed(rent, formula, options):
    model = pr.lm(formula, rent, **options)
    point = rent[model.rows[0] : model.rows[0] + 1]
    for digits in (2, 15, None):
        explanation = model.explain(point, digits=digits)
        assert_a_calculator_agrees(explanation)
    results = results_of(explanation)
    assert float(results.get("exp(ŷ)", results["ŷ"])) == model.fitted[0]
    text = str(explanation)
    assert max(map(width, text.splitlines())) <= 80
    assert ("weight" in text) == ("weights" in options)
    assert "A figure is left out" not in text
    assert ("HC3" in text) == ("robust" in options)
    assert options.get("where", "") in " ".join(text.split())
    assert model.equation in " ".join(text.split())


def test_the_warm_up_reads_as_it_would_on_a_blackboard():
    explanation = pr.fit([1, 2, 3], [2, 3.9, 6.1]).explain(at=[2.5, 9])
    assert set(equations_of(explanation)) >= {
        "a = Σdx·dy / Σdx² = 4.1 / 2 = 2.05",
        "b = ȳ − a·x̄ = 4 − 2.05·2 = -0.1",
        "a = cov(x, y) / var(x) = 2.05 / 1 = 2.05",
        "R² = SSR / SST = 8.405 / 8.42 = 1681/1684 ≈ 0.998219",
        "sy = √(Σdy² / (n − 1)) = √(8.42 / (3 − 1)) ≈ 2.05183",
    }
    assert "stands for" not in str(explanation)
    assert re.search("interpolation.*extrapolation", str(explanation), re.DOTALL)


def test_a_line_names_its_columns_in_a_sentence_and_its_rows_by_their_word(cars):
    explanation = cars.explain()
    assert explanation.steps[0].items == ["Below, x stands for speed, and y stands for dist."]
    assert [row[0] for row in tables_of(explanation, "The residuals")[0][:2]] == ["line", "2"]
    in_python = pr.lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]}, where="x > 1").explain()
    assert [row[0] for row in tables_of(in_python, "The residuals")[0][:2]] == ["row", "1"]


def test_the_working_ends_by_reading_the_fit_aloud(cars):
    last = cars.explain(at=9).steps[-1]
    assert last.title == "What it means"
    assert "speed" in last.why
    assert "3.93 higher" in last.why


def test_the_reader_chooses_the_digits(cars):
    assert "R² = SSR / SST = 21185 / 32539 ≈ 0.651" in equations_of(cars.explain(digits=3))
    assert re.search(r"(?m)^    a = Σ.* ≈ 3\.93$", str(cars.explain(digits=3, plot=False)))
    assert re.search(r"≈ 3\.93240875912$", str(cars.explain(digits=12, plot=False)), re.MULTILINE)


@pytest.mark.parametrize("digits", [0, 16, -1, 2.5, "3"])
def test_impossible_digits_are_refused(cars, digits):
    with pytest.raises(pr.RegressionError, match="from 1 to 15"):
        cars.explain(digits=digits)


@pytest.mark.parametrize(
    ("n", "all_rows", "shown"), [(20, False, 20), (21, False, 9), (21, True, 21)]
)
def test_only_a_table_of_more_than_20_rows_is_cut(n, all_rows, shown):
    explanation = pr.fit(range(n), [k * k % 7 for k in range(n)]).explain(all_rows=all_rows)
    for title in ("Center the data", "The residuals"):
        _, *rows, _ = tables_of(explanation, title)[0]
        assert (len(rows), rows[-1][0]) == (shown, str(n - 1))


def test_every_row_of_too_many_is_refused(cars, monkeypatch):
    monkeypatch.setattr("pureregress.teaching.working.MOST_ROWS", 49)
    with pytest.raises(pr.RegressionError, match="at most 49 rows"):
        cars.explain(all_rows=True)


def test_a_large_sum_of_squares_shows_its_digits():
    explanation = pr.fit([1, 2, 3], [100_000, 400_000, 250_000]).explain()
    assert "SST = Σ(y − ȳ)² = 45000000000" in equations_of(explanation)


def test_the_ends_of_a_narrow_interval_differ():
    model = pr.fit([1, 2, 3, 4], [1, 2.00000001, 3, 4])
    *_, lower, upper = [text.split()[-1] for text in equations_of(model.explain())]
    assert (float(lower), float(upper)) == approx(model.confidence_intervals()["x"], abs=1e-10)


def test_the_figures_stand_at_their_steps(cars, monkeypatch):
    def titles(explanation):
        return [step.title for step in explanation.steps if Picture in map(type, step.items)]

    assert titles(cars.explain()) == ["Center the data", "The residuals"]
    centered, misses = re.findall("(?s)<svg.*?</svg>", cars.explain().render("html"))
    assert "speed − mean" in centered
    assert "Σe² = 11353.5" in misses
    assert titles(cars.explain(plot=False)) == []
    monkeypatch.setattr("pureregress.teaching.worksheet.MOST_ROWS_TO_DRAW", 49)
    assert titles(cars.explain()) == []


def test_summary_statistics_are_worked_as_a_textbook_does():
    model = pr.from_summary(**SUMMARY)
    explanation = model.explain(at=12)
    assert "a = r·sy / sx = (-0.55)·8 / 3 = -22/15 ≈ -1.466667" in equations_of(explanation)
    assert float(results_of(explanation)["SE"]) == approx(model.standard_errors["x"])
    assert "may be extrapolation" in " ".join(str(explanation).split())
    assert_a_calculator_agrees(explanation)


def test_a_stream_shows_its_sums_in_place_of_its_rows(cars):
    streamed = pr.accumulate("dist ~ speed", pr.example("cars")).fit().explain(at=9)
    assert results_of(streamed).items() >= results_of(cars.explain(at=9)).items()
    assert {"Σdx² = 1370", "Σdx·dy = 5387.4"} <= set(equations_of(streamed))
    assert "interpolation" in str(streamed)


@pytest.mark.parametrize("weights", [None, [1, 2, 3, 2, 1]])
def test_the_formula_shown_for_a_robust_error_gives_that_error(weights):
    x, w = [1, 2, 3, 5, 9], weights or [1] * 5
    model = pr.lm("y ~ x", {"x": x, "y": [2, 1, 4, 9, 30]}, weights, robust=True)
    dx = [value - dot(w, x) / sum(w) for value in x]
    terms = [a * b * e / (1 - h) for a, b, e, h in zip(w, dx, model.residuals, model.leverage)]
    error = math.hypot(*terms) / dot(w, [value**2 for value in dx])
    assert float(results_of(model.explain())["SE"]) == approx(error)
    assert "dx·e / (1 − h))²) / Σ" in str(model.explain())


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize(
    ("x_size", "y_size"), [(1, 1.7e308), (1.7e308, 1.7e308), (1e-150, 1e-320), (1e150, 1e300)]
)
def test_nothing_overflows_near_the_ends_of_the_float_range(degree, x_size, y_size):
    x, y = [-1, -0.5, 0, 0.5, 1], [0.9, -1, 1, -1, 0.1]
    model = pr.fit([x_size * v for v in x], [y_size * v for v in y], degree)
    explanation = model.explain(at=x_size)
    assert not re.search(r"\b(inf|nan)\b", str(explanation) + explanation.render("html"))
    sigma = results_of(explanation)["σ"] / Fraction(y_size)
    assert float(sigma) == approx(pr.fit(x, y, degree).sigma, rel=1e-3)


def test_the_tables_for_poly_hold_the_numbers_of_the_summary(rent):
    model = pr.lm("I(rent / 10) ~ walk + poly(area, 2)", rent, "1/walk")
    (mixtures,) = tables_of(model.explain(), "The coefficients of poly()")
    (errors,) = tables_of(model.explain(), "How sure are the coefficients?")
    coefficients = {row[0]: float(row[1].split("=")[1]) for row in mixtures[1:]}
    assert coefficients == approx(model.coefficients, rel=1e-5)
    from_v = {row[0]: model.sigma * float(row[2]) ** 0.5 for row in errors[1:]}
    assert from_v == approx(model.standard_errors, rel=1e-5)


def hostile_workings():
    y = [1e-9, 3, 2, 5, 7, 1e12]
    for data in ({"g": ["[a]", "*$b"] * 3}, {}):
        table = pr.Table({HOSTILE: [1, 2, 3, 5, 8, 9], **data, "y": y})
        yield pr.lm("y ~ .", table).explain(table[:1])


def test_names_stay_text_in_markdown_and_html():
    for explanation in hostile_workings():
        text = explanation.render("markdown")
        prose = re.sub(r"(?s)```text.*?\n```|\$\$.*?\$\$|\$.*?\$|</?span>|\n>", "", text)
        assert "年度" in prose
        assert not set(prose) & set("$<>\x1b")
        assert not re.search(r"(?<!\\)[*`\[_]", prose)
        assert r"\dfrac{\mathrm{SSR}}{\mathrm{SST}}" in text

        page = ElementTree.fromstring(explanation._repr_html_())
        assert page.find(".//b") is None
        assert not any("年" in "".join(formula.itertext()) for formula in page.iter("math"))


def test_latex_has_real_mathematics(cars):
    latex = cars.explain().render("latex")
    assert r"$\sum (y - \hat{y})^{2}$" in latex
    assert not re.search(r"\\Sigma|\\ensuremath|\\glyph", latex)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_whatever_the_model_and_the_names(rent, tmp_path):
    workings = [pr.lm(formula, rent, **options).explain(rent[:1]) for formula, options in MODELS]
    workings += [*hostile_workings(), pr.from_summary(**SUMMARY).explain(), pr.practice(seed=1)]
    Document(block for working in workings for block in working.blocks).save(tmp_path / "a.tex")
    words = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "a.tex"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Overfull" not in done.stdout


def test_the_command_writes_what_save_does(examples, tmp_path):
    file = examples / "cars.csv"
    explanation = pr.lm("dist ~ speed", pr.read_csv(file)).explain(9, digits=4, all_rows=True)
    for ending in ("html", "md", "tex", "txt"):
        saved, written = tmp_path / f"saved.{ending}", tmp_path / f"written.{ending}"
        explanation.save(saved)
        options = ["--at", 9, "--digits", 4, "--all-rows", "--output", written]
        assert command("explain", file, *options) == (0, "", "")
        assert written.read_bytes() == saved.read_bytes()


def test_text_is_ascii_on_request_even_in_a_file(tmp_path):
    file = tmp_path / "working.txt"
    assert command("explain", "cars", "--ascii", "--output", file).returncode == 0
    assert file.read_text("ascii") == command("explain", "cars", "--ascii").stdout


def test_neither_the_command_nor_save_replaces_the_data(tmp_path):
    file = tmp_path / "data.txt"
    file.write_text("x y\n1 2\n2 1\n3 5\n")
    assert "the data came from" in command("explain", file, "--output", file).stderr
    with pytest.raises(pr.RegressionError, match="the data came from"):
        pr.lm("y ~ x", pr.read_csv(file)).explain().save(file)
    assert file.read_text() == "x y\n1 2\n2 1\n3 5\n"
