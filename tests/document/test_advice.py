"""Advice reaches the command as it was meant."""

import argparse
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from pureregress.document import wording

VALUES = ["about 40", "-200", "-9.5", "--", "*", "a,b", "007", "price ($)", "%H:%M", "it's", "<5"]
AWKWARD = ["$5", "`a b` ~ x", "#REF!", "it's 5\"", "a\\", "$(x)"]


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_posix_shell_hands_over_each_value_as_it_is():
    words = " ".join(map(wording.shell_word, VALUES + AWKWARD))
    done = subprocess.run(["sh", "-c", f"printf '%s\\n' {words}"], capture_output=True, text=True)
    assert done.stdout.splitlines() == VALUES + AWKWARD


def test_ordinary_values_use_no_quotes_that_cmd_lacks():
    assert all(wording.shell_word(value) in (value, f'"{value}"') for value in VALUES)


@pytest.mark.parametrize(("variables", "word"), [({"PROMPT": "$P$G"}, '"$5\'s"'), ({}, "'$5''s'")])
def test_on_windows_the_rest_is_quoted_for_the_shell_in_use(variables, word, monkeypatch):
    monkeypatch.setattr(wording, "os", SimpleNamespace(name="nt", environ=variables))
    assert wording.shell_word("$5's") == word


@pytest.mark.parametrize("value", ["-200", "-9,5", "-x", "-1-2", "x"])
def test_a_value_with_a_dash_is_not_taken_for_an_option(value):
    parser = argparse.ArgumentParser()
    parser.add_argument("--missing")
    words = wording.option("--missing", value).replace('"', "").split()
    assert parser.parse_args(words).missing == value
