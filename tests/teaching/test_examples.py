"""The example tables are at hand wherever the package is."""

import shlex
import sys

import pytest
from build_zipapp import archive, sources
from helpers import ROOT, command, run

import pureregress as pr
from pureregress.cli.arguments import COMMANDS
from pureregress.teaching.examples import NAMES, example_bytes


def test_the_package_and_the_docs_hold_the_same_tables(examples):
    in_docs = {path.stem: path.read_bytes() for path in examples.glob("*.csv")}
    assert {name: example_bytes(name) for name in NAMES} == in_docs
    assert {path.stem for path in (ROOT / "pureregress/teaching/examples").glob("*.csv")} == set(
        NAMES
    )


def test_an_example_is_found_by_its_name_or_its_file_name():
    assert pr.lm("dist ~ speed", pr.example("cars")).slope == pytest.approx(3.932408759)
    assert pr.example("formaldehyde.CSV").columns == ["carb", "optden"]


@pytest.mark.parametrize("name", ["car", "../cars", "examples/cars.csv", "files.py", "", None])
def test_any_other_name_is_answered_with_the_list(name):
    with pytest.raises(pr.RegressionError, match='"anscombe", "cars"'):
        pr.example(name)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_example_in_the_help_runs_in_an_empty_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = command(name, "--help").stdout.partition("examples:\n")[2].splitlines()
    assert lines
    for line in lines:
        program, *words = shlex.split(line)
        code, output, errors = command(*words)
        assert (program, code) == ("pureregress", 0), f"{line}\n{errors}"
        assert output or (tmp_path / words[words.index("--output") + 1]).stat().st_size


def test_the_single_file_has_the_examples(tmp_path):
    single = tmp_path / "pureregress.pyz"
    single.write_bytes(archive(sources()))
    script = (
        "import sys; sys.path.insert(0, sys.argv[1]); import pureregress as pr; "
        "print(len(pr.example('cars')), '.pyz' in pr.__file__)"
    )
    assert run(single, python=[sys.executable, "-I", "-c", script]).stdout.split() == ["50", "True"]
