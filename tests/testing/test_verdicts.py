"""A verdict shows the simplest data, and says only what is true of the code in hand."""

import statistics
import sys
import warnings

import pytest
from float_fits import line, multiple
from helpers import run
from oracle import centered, dot, mean

import pureregress as pr
from pureregress.testing import check_line, check_multiple, check_r_squared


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
    assert "Look for a limit or a threshold" in verdict
    assert "Center" not in verdict


def test_code_that_needs_sorted_rows_is_told_so():
    def from_the_ends(x, y):
        return line(x, y) if x[-1] > x[0] else (0, 0)

    assert "right when these rows are sorted" in str(rejection(check_line, from_the_ends))


def test_long_data_is_shown_by_its_start_and_length():
    verdict = str(rejection(check_line, lambda x, y: line(x[:200], y[:200])))
    assert "and 196 more]" in verdict
    assert len(verdict) < 500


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
        "import pureregress as pr, pureregress.testing as testing; "
        "print(testing.check_r_squared(pr.r_squared)); testing.points"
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
