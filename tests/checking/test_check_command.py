"""`pureregress check`, and the findings that `fit` and a page carry."""

import json
import os
import random
import shlex
import sys

import pytest
import simulate_checks as made
from helpers import command, run

import pureregress as pr
from pureregress.checking.remedies import Remedy
from pureregress.cli.arguments import parse
from pureregress.cli.suggestions import command_for
from pureregress.tables.python_data import as_dataset


@pytest.fixture
def anscombe(examples):
    return examples / "anscombe.csv"


def findings(*arguments):
    code, out, err = command(*arguments, "--json")
    assert code == 0, err
    return json.loads(out)["findings"]


def pasted(finding):
    return shlex.split(finding["suggestion"])[1:]


def test_the_panels_come_before_the_findings_and_the_tests(anscombe):
    out = command("check", anscombe, "y2 ~ x2").stdout
    places = [out.index(words) for words in ("Is there a bend?", "1. Curvature", "Shapiro–Wilk")]
    assert places == sorted(places)
    assert "Is there a bend?" not in command("check", anscombe, "y2 ~ x2", "--no-plot").stdout


def test_json_has_the_findings_the_unusual_rows_and_the_four_tests(anscombe):
    values = json.loads(command("check", anscombe, "y3 ~ x3", "--json").stdout)
    (finding,) = values["findings"]
    assert list(finding) == ["kind", "message", "suggestion", "rows"]
    assert (finding["kind"], finding["rows"]) == ("outlier", [4])
    assert [row["row"] for row in values["unusual_rows"]] == [4] and values["vif"] == {}
    assert set(values["tests"]) == {"durbin_watson", "breusch_pagan", "shapiro_wilk", "lack_of_fit"}


@pytest.mark.skipif(sys.platform == "win32", reason="the words are split as a POSIX shell does")
@pytest.mark.parametrize("kind", made.FAULTY)
def test_a_suggestion_runs_as_pasted_with_the_options_in_use(kind, tmp_path):
    formula, data, _ = next(iter(made.FAULTY[kind].values()))(random.Random(4), 100)
    rows = [["line", *data], *([7, *row] for row in zip(*data.values())), ["gap"] * (len(data) + 1)]
    path = tmp_path / "my data.csv"
    path.write_text("notes\n" + "".join(";".join(map(str, row)) + "\n" for row in rows))
    options = ["--skip", "1", "--missing", "gap", "--header", "--where", "line > 0 | line < -5"]
    (finding,) = findings("check", path, formula, *options)
    words = pasted(finding)
    assert finding["kind"] == kind and {"--skip", "gap", "--header"} <= set(words)
    assert "line > 0 | line < -5" in words[words.index("--where") + 1]
    assert command(*words).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="the words are split as a POSIX shell does")
@pytest.mark.parametrize("is_on_the_path", [True, False])
def test_a_suggestion_starts_python_in_a_way_that_finds_it(is_on_the_path, anscombe, tmp_path):
    folder, name = os.path.split(sys.executable)
    env = {"PATH": folder if is_on_the_path else str(tmp_path)}
    out = run("check", anscombe, "y2 ~ x2", "--json", env=env).stdout
    program, *words = shlex.split(json.loads(out)["findings"][0]["suggestion"])
    assert program == (name if is_on_the_path else sys.executable)
    assert "poly(x2, 2)" in run(*words, python=[program], env=env).stdout


def test_a_trendline_or_a_degree_is_written_out_as_a_formula(anscombe):
    (finding,) = findings("check", anscombe, "y2 ~ x2", "--curve", "exponential", "--robust")
    assert "log(y2) ~ poly(x2, " in finding["suggestion"] and "--curve" not in finding["suggestion"]
    assert finding["suggestion"].endswith("--robust")


def test_fit_ends_with_a_line_for_each_finding(anscombe):
    *_, headline, _, pointer = command("fit", anscombe, "y4 ~ x4").stdout.splitlines()
    assert headline == "Influence: Line 9 alone decides the slope of x4."
    assert pointer.startswith("    pureregress check ") and pointer.endswith('"y4 ~ x4"')
    assert "no proof" in command("fit", anscombe, "y1 ~ x1").stdout.splitlines()[-1]


def test_the_quick_ways_to_fit_load_no_check(anscombe):
    script = (
        "import sys; from pureregress.cli import main\n"
        "for option in '--no-plot', '--json', '--stream': main([*sys.argv[1:], option])\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    loaded = run("fit", anscombe, "y2 ~ x2", python=[sys.executable, "-c", script]).stderr.split()
    assert "pureregress.models.streaming" in loaded and "pureregress.checking" not in loaded


@pytest.mark.parametrize("name", ["fit", "check"])
def test_a_saved_page_has_the_findings_and_the_plots_but_no_folder(name, anscombe, tmp_path):
    command(name, anscombe, "y2 ~ x2", "--output", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "1. Curvature" in page and page.count("<svg") >= 4
    assert "The most unusual rows" in page
    assert "check anscombe.csv" in page and str(anscombe.parent) not in page


def test_a_suggestion_never_has_the_secrets_of_a_url():
    arguments = parse(["check", "https://me:secret@example.org/a.csv?token=secret"])
    result = pr.fit([1, 2, 3], [1, 2, 4])
    assert "check https://example.org/a.csv " in command_for(
        arguments, result, as_dataset({}), Remedy()
    )


def test_a_notebook_shows_the_findings():
    model = pr.lm("y3 ~ x3", pr.example("anscombe"))
    assert "1. Outlier" in model._repr_html_() and "Shapiro" in model.check()._repr_html_()


def test_a_robust_fit_gets_the_marginal_anova_by_default(anscombe):
    plain = command("fit", anscombe, "y1 ~ x1", "--robust", "--no-plot", "--anova")
    assert plain == command("fit", anscombe, "y1 ~ x1", "--robust", "--no-plot", "--anova=marginal")
    assert plain.returncode == 0


def test_a_test_that_misses_a_finding_is_said_to(examples):
    def report(formula):
        return command("check", examples / "rent.csv", formula, "--no-plot")[1]

    assert "Lack of fit misses the curvature" in report("rent ~ area")
    assert "misses the" not in report("rent ~ poly(area, 2)")


@pytest.mark.parametrize(
    "words",
    [
        ["predict", "--at", 9, "--interval", "prediction"],
        ["predict", "--inverse", 7],
        ["predict", "--at", 9, "--json"],
        ["predict", "--inverse", 7, "--print", "x"],
        ["explain", "--no-plot"],
    ],
)
def test_a_doubt_travels_with_the_answer(anscombe, words):
    bent, sound = (command(words[0], anscombe, f"y{k} ~ x{k}", *words[1:]) for k in (2, 1))
    is_data = "--json" in words or "--print" in words
    assert ("Curvature" in bent.stdout, "Curvature" in bent.stderr) == (not is_data, is_data)
    assert "check" not in sound.stdout + sound.stderr


@pytest.mark.parametrize("curve", [None, "exponential"])
@pytest.mark.parametrize("y_error", ["s", [0.2] * 30])
def test_a_suggestion_keeps_the_known_errors(y_error, curve):
    data = {"x": range(30), "y": [50 + k + k * 7 % 5 / 5 for k in range(30)], "s": [0.2] * 30}
    data["y"][20] = 300
    model = pr.lm("y ~ x", data, y_error=y_error, curve=curve)
    names = {"pr": pr, "model": model, "y_error": y_error}
    mended = eval(model.check().findings[0].suggestion, names)
    expected = pr.lm("y ~ x", data, y_error=y_error, curve=curve, where="row != 20")
    assert mended.standard_errors == pytest.approx(expected.standard_errors)


def test_a_suggestion_keeps_the_kind_of_robust_errors(anscombe):
    assert (
        "--robust-kind HC1" in command("check", anscombe, "y2 ~ x2", "--robust-kind", "HC1").stdout
    )
    model = pr.lm("y2 ~ x2", pr.example("anscombe"), robust="HC1")
    assert 'robust="HC1"' in model.check().findings[0].suggestion
