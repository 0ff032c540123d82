"""A verdict shows the simplest data, and says only what is true of the code in hand."""

import pickle
import re
import statistics
import sys
import warnings

import pytest
from float_fits import line, multiple, raw_sums_line
from helpers import ROOT, run
from oracle import centered, dot, mean

import pureregress as pr
from pureregress.testing import check_line, check_multiple, check_r_squared, identities


def rejection(check, f, **options):
    with pytest.raises(AssertionError) as caught:
        check(f, **options)
    return caught.value


def test_a_verdict_has_the_data_both_answers_the_identity_and_the_slip():
    def my_line(x, y):
        slope = line(x, y)[0]
        return slope, mean(y) + slope * mean(x)

    assert str(rejection(check_line, my_line)).splitlines() == [
        "my_line is wrong for x = [1.0, 2.0], y = [1.0, 2.0].",
        "It gave slope = 1.0, intercept = 3.0.",
        "The right answer is slope = 1.0, intercept = 0.0.",
        "Broken identity: the residuals sum to zero, so the line passes through the means; "
        "but here Σ(y − ŷ) = -6.",
        "This intercept is ȳ + a·x̄, with the wrong sign. With a for the slope, "
        "it should be ȳ − a·x̄.",
    ]


def test_an_exception_is_shown_at_the_authors_own_line_and_not_in_a_library():
    def spread(x):
        return statistics.variance(x[:1])

    error = rejection(check_line, lambda x, y: (spread(x), 0))
    raised, place = str(error).splitlines()[1:3]
    assert raised.startswith("It raised statistics.StatisticsError: variance requires")
    assert place == (
        f"  in spread, line {spread.__code__.co_firstlineno + 1} of test_verdicts.py: "
        "return statistics.variance(x[:1])"
    )
    assert isinstance(error.__cause__, statistics.StatisticsError)


@pytest.mark.parametrize(
    ("f", "words"),
    [
        (lambda x: (0, 0), "It raised TypeError"),
        (lambda x, y: sys.exit("no"), "It raised SystemExit: no"),
        (lambda x, y: (1 / 0 for _ in x), "It raised ZeroDivisionError"),
        (lambda x, y: None, "It returned None. The shape is the trouble"),
        (lambda x, y: None, "return statement missing"),
        (lambda x, y: line(x, y)[0], "which is one number. The shape is the trouble"),
        (lambda x, y: (*line(x, y), 1), "it must return 2 numbers (slope, intercept)"),
        (lambda x, y: tuple(map(str, line(x, y))), "The shape is the trouble"),
        (lambda x, y: {1.0, 2.0}, "The shape is the trouble"),
        (lambda x, y: (1j, 0), "The shape is the trouble"),
    ],
)
def test_what_is_not_an_answer_is_described(f, words):
    assert words in str(rejection(check_line, f))


def test_r_squared_is_one_number():
    assert "must return one number (R²)" in str(rejection(check_r_squared, lambda m, p: (1, 1)))


def test_code_that_centers_is_not_told_to_center():
    def with_a_relative_guard(x, y):
        is_flat = dot(centered(x), centered(x)) < 1e-10 * dot(x, x)
        return (0, mean(y)) if is_flat else line(x, y)

    verdict = str(rejection(check_line, with_a_relative_guard, hard=True))
    assert verdict.endswith("It first failed when it was tried on data far from 0.")
    assert "Center" not in verdict


def test_raw_sums_are_told_to_center():
    assert str(rejection(check_line, raw_sums_line, hard=True)).endswith("Center the data first.")


def test_long_data_is_cut_short_in_the_message_and_whole_in_the_exception():
    def first_rows(x, y):
        return line(x[:200], y[:200])

    error = rejection(check_line, first_rows)
    assert "and 196 more]" in str(error)
    assert len(str(error)) < 600
    assert len(error.x) == len(error.y) == 201
    with pytest.raises(AssertionError, match="The right answer is"):
        identities.agrees_with_exact(first_rows, error.x, error.y)


@pytest.mark.parametrize(
    ("check", "x", "y"),
    [
        (check_line, [1, 2], [1, 2]),
        (check_multiple, [[1, 1], [1, 2], [2, 1]], [1, 1, 2]),
        (check_r_squared, [1, 2], [1, 2]),
    ],
)
def test_the_exception_has_the_two_arguments(check, x, y):
    error = pickle.loads(pickle.dumps(rejection(check, lambda x, y: None)))
    assert (error.x, error.y) == (x, y)


@pytest.fixture
def slowly(monkeypatch):
    """Makes a function whose every call takes two seconds, on the clocks that the checks read."""
    calls = []
    for clock in ("checks.monotonic", "checks.process_time", "verdict.monotonic"):
        monkeypatch.setattr(f"pureregress.testing.{clock}", lambda: 2 * len(calls))

    def slowed(f):
        def search(x, y):
            calls.append(x)
            return f(x, y)

        return search, calls

    return slowed


def test_a_slow_check_says_what_it_is_trying(slowly, capsys):
    search, calls = slowly(line)
    check_line(search, tolerance=1e-3)
    said = capsys.readouterr().err.splitlines()
    assert said[:2] == ["Trying search on everyday numbers...", "Trying search on sorted rows..."]
    assert len(calls) < 20


def test_slow_code_that_is_wrong_gets_its_verdict_after_a_few_calls(slowly):
    search, calls = slowly(lambda x, y: [1.001 * value for value in line(x, y)])
    assert "pass tolerance=" in str(rejection(check_line, search))
    assert len(calls) < 10


def test_a_quick_check_says_nothing(monkeypatch, capsys):
    monkeypatch.setattr("pureregress.testing.checks.monotonic", lambda: 0)
    check_line(line)
    assert capsys.readouterr() == ("", "")


def test_code_that_is_interrupted_is_told_what_it_was_working_on(capsys):
    def endless(x, y):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_line(endless)
    assert capsys.readouterr().err.startswith("endless was stopped on x = [-6.6, 6.3,")


@pytest.mark.parametrize("tolerance", [0, -0.1, 1, float("nan"), "0.01", True])
def test_a_bad_tolerance_is_refused(tolerance):
    with pytest.raises(pr.RegressionError, match="tolerance must be between 0 and 1"):
        check_line(line, tolerance=tolerance)


def test_no_warning_escapes_or_fails_the_check():
    def noisy(x, y):
        warnings.warn("careful", stacklevel=1)
        return line(x, y)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert check_line(noisy) is None


@pytest.mark.parametrize("predictors", [0, 21, 1.5, "2"])
def test_a_bad_number_of_predictors_is_refused(predictors):
    with pytest.raises(pr.RegressionError, match="whole number from 1 to 20"):
        check_multiple(multiple, predictors=predictors)


def test_only_the_strategies_need_hypothesis():
    script = (
        "import pureregress as pr; from pureregress.testing import *; "
        "print(check_r_squared(pr.r_squared)); points()"
    )
    done = run(python=[sys.executable, "-S", "-c", script])
    assert done.stdout == "None\n"
    assert done.stderr.endswith("need Hypothesis: pip install hypothesis\n")


def test_no_range_is_too_long_for_a_32_bit_python(monkeypatch):
    def short_range(*limits):
        assert len(range(*limits)) < 2**31
        return range(*limits)

    for name, module in list(sys.modules.items()):
        if name.startswith("pureregress.testing."):
            monkeypatch.setattr(module, "range", short_range, raising=False)
    assert check_line(line, hard=True) is None


@pytest.mark.parametrize("page", ["testing.md", "properties.md"])
def test_the_manuals_examples_raise_no_warning(page, tmp_path):
    text = (ROOT / "docs" / page).read_text("utf-8")
    (tmp_path / page).write_text(text.replace("```", "\n"), "utf-8")
    strict = [sys.executable, "-X", "utf8", "-W", "error"]
    runs = [["-m", "doctest", "-o", "ELLIPSIS", page]]
    for number, script in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", text)):
        (tmp_path / f"example{number}.py").write_text(script, "utf-8")
        runs.append([f"example{number}.py"])
    for arguments in runs:
        done = run(*arguments, python=strict, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
