"""Every example in the docs runs, and prints what the docs say it does."""

import doctest
import re
import shlex
import shutil
import sys

import pytest
from helpers import ROOT, run

import pureregress as pr
from pureregress.cli import arguments

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS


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
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(test)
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
    for example in re.split(r"(?m)^\$ ", "".join(texts).replace("\\\n", ""))[1:]:
        line, _, shown = example.partition("\n")
        assert line.startswith("python3 -m pureregress ")
        done = run(*shlex.split(line)[3:])
        output = done.stderr if shown.startswith("error") else done.stdout
        assert doctest.OutputChecker().check_output(shown, output, FLAGS), f"{line}\n{output}"
        assert done.returncode == shown.startswith("error")


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_reference_names_every_function_and_option():
    reference = "".join(
        (ROOT / "docs" / name).read_text("utf-8") for name in ("library.md", "commands.md")
    )
    options = [name for name in [*arguments._OPTIONS, *arguments._READING] if name.startswith("--")]
    assert [name for name in [*pr.__all__, *options] if name not in reference] == []


def test_the_idioms_beside_those_of_r_and_pandas_run():
    f = "docs/examples/rent.csv"
    t = pr.read_csv(f)
    m, larger = pr.lm("rent ~ area", t), pr.lm("rent ~ .", t)
    names = {"pr": pr, "f": f, "t": t, "m": m, "larger": larger, "out": "out.csv"}
    rows = re.findall(
        r"(?m)\| (`[^|]*`) \|$", (ROOT / "docs/from-r-and-pandas.md").read_text("utf-8")
    )
    results = [eval(row.replace("`", ""), names) for row in rows]
    assert (len(results), results.count(None)) == (26, 1)
