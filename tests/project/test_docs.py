"""Every example in the docs runs, and prints what the docs say it does."""

import doctest
import re
import shutil
import sys

import pytest
from helpers import ROOT, command, run
from refresh_docs import EXAMPLE, PAGES, matches, refreshed, words_of

import pureregress as pr
from pureregress import testing
from pureregress.cli import arguments


def blocks(language):
    """For each page that has blocks of this language, the page and the blocks."""
    pattern = rf"(?ms)^```{language}\n(.*?)^```"
    found = [(page, re.findall(pattern, page.read_text("utf-8"))) for page in PAGES]
    return [pytest.param(texts, id=page.name) for page, texts in found if texts]


@pytest.fixture(autouse=True)
def scratch_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")


def skip_without_extras(text):
    for package, signs in [("matplotlib", r"matplotlib|\.png|\.pdf"), ("dask", "dask")]:
        if re.search(rf"(import|save|output|render).*({signs})", text):
            pytest.importorskip(package)


@pytest.mark.parametrize("texts", blocks("pycon"))
def test_examples_at_the_prompt(texts):
    skip_without_extras("".join(texts))
    marked = [re.sub(r"\n(?=\n.)", "\n<BLANKLINE>", text) for text in texts]
    test = doctest.DocTestParser().get_doctest("\n".join(marked), {}, "page", None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "text", [pytest.param(t, id=p.id) for p in blocks("python") for t in p.values[0]]
)
def test_python_scripts(text, tmp_path):
    skip_without_extras(text)
    (tmp_path / "example.py").write_text(text, "utf-8")
    done = run(python=[sys.executable, "example.py"])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("texts", blocks("console"))
def test_commands(texts):
    skip_without_extras("".join(texts))
    examples = EXAMPLE.findall("".join(texts))
    assert len(examples) == len(re.findall(r"(?m)^\$ ", "".join(texts)))
    for line, shown in examples:
        done = command(*words_of(line))
        output = done.stderr if shown.startswith("error") else done.stdout
        # A suggested command begins as the program was started, which here was by a call.
        output = output.replace("\n    pureregress ", "\n    python3 -m pureregress ")
        assert matches(shown, output), f"{line}{output}\nSee tools/refresh_docs.py."
        assert done.returncode == shown.startswith("error")


def test_refreshing_an_example_keeps_its_gaps():
    assert refreshed("a\n...\nd\nx = 1...\n", "A\nb\nc\nd\nx = 12\n") == "A\n...\nd\nx = 1...\n"


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_docs_name_every_function_and_option():
    docs = "".join(page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md"))
    # argparse has no public list of a parser's options.
    parsers = map(arguments.parser_for, arguments.COMMANDS)
    options = {o for parser in parsers for o in parser._option_string_actions if o.startswith("--")}
    assert {"--degree", "--skip"} <= options
    words = set(re.findall(r"--[\w-]+|\w+", docs))
    assert {*pr.__all__, *testing.__all__, *options} - words == set()


def idioms(column):
    """The code in one column of every table that sets ours beside R's and pandas'."""
    page = (ROOT / "docs" / "from-r-and-pandas.md").read_text("utf-8")
    rows = "".join(re.findall(r"(?m)^\|[-|: ]+\|\n((?:\|.*\n)+)", page)).splitlines()
    found = [code for row in rows for code in re.findall("`(.*?)`", row.split("|")[column])]
    assert len(found) > 40
    return found


RENT = "docs/examples/rent.csv"


def test_our_idioms_run():
    t = pr.read_csv(RENT)
    names = {"pr": pr, "t": t, "m": pr.lm("rent ~ area", t), "larger": pr.lm("rent ~ .", t)}
    for idiom in idioms(4):
        eval(idiom, {**names, "f": RENT, "out": "out.csv"})


STATSMODELS = """
import numpy as np, pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm
f, out = "docs/examples/rent.csv", "out.csv"
t = pd.read_csv(f)
m, larger = (smf.ols(text, t).fit() for text in ["rent ~ area", "rent ~ area + walk + district"])
"""


def test_the_idioms_of_pandas_and_statsmodels_run():
    pytest.importorskip("statsmodels")
    lines = [f"smf.ols({code}, t).fit()" if code[0] == '"' else code for code in idioms(2)]
    done = run(
        python=[sys.executable, "-c", "\n".join([STATSMODELS, *lines])], env={"MPLBACKEND": "agg"}
    )
    assert done.returncode == 0, done.stderr


def test_the_idioms_of_r_run():
    packages = "library(broom); library(car); library(leaps); library(lmtest); library(sandwich)"
    if not shutil.which("Rscript") or run(python=["Rscript", "-e", packages]).returncode:
        pytest.skip("R is not installed with the packages that the page names")
    start = f'f <- "{RENT}"; out <- "out.csv"; t <- read.csv(f)'
    models = "m <- lm(rent ~ area, t); larger <- lm(rent ~ ., t)"
    done = run(python=["Rscript", "-"], input="\n".join([start, models, *idioms(1), ""]))
    assert done.returncode == 0, done.stderr
