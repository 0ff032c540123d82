"""The identities and the strategies, as people use them on functions of their own."""

import re
import warnings
from decimal import Decimal
from fractions import Fraction

import pytest
from float_fits import centered_multiple, centered_quadratic, line, quadratic, raw_sums_line
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from oracle import dot, mean

import pureregress as pr
from pureregress.testing import check_identities, identities, points, predictions, tables

X, Y = [1, 2, 3, 5], [2, 3.9, 6.1, 7]
# For each identity, a function that breaks it.
BREAKERS = {
    "residuals_sum_to_zero": lambda x, y: (line(x, y)[0], 0),
    "residuals_are_orthogonal": lambda x, y: (0, mean(y)),
    "variation_splits_in_two": lambda x, y: (1, mean(y) - mean(x)),
    "perfect_fit_is_found": lambda x, y: (0, mean(y)),
    "shifting_x_changes_nothing": lambda x, y: (dot(x, y) / dot(x, x), 0),
    "scaling_x_changes_nothing": lambda x, y: line(x, y, lambda sxy, sxx: sxy / (sxx + 0.01)),
    "shifting_y_shifts_the_fit": lambda x, y: (dot(x, y) / dot(x, x), 0),
    "scaling_y_scales_the_fit": lambda x, y: line(x, y, lambda sxy, sxx: abs(sxy) / sxx),
    "order_of_rows_changes_nothing": lambda x, y: line(x[1:], y[1:]),
    "repeating_rows_changes_nothing": lambda x, y: line(x[1:], y[1:]),
}
CAREFUL = {
    "line": (line, points(1, hard=True, any_size=True)),
    "quadratic": (centered_quadratic, points(2, hard=True, any_size=True)),
    "multiple": (centered_multiple, tables(hard=True, any_size=True)),
}


@pytest.mark.parametrize("identity", identities.ALL, ids=lambda identity: identity.__name__)
def test_each_identity_can_be_broken(identity):
    identity(line, X, Y)
    with pytest.raises(AssertionError, match=r"is wrong for x = \[1, 2, 3, 5\].*\nBroken identity"):
        identity(BREAKERS[identity.__name__], X, Y)


@pytest.mark.parametrize("kind", CAREFUL)
@settings(max_examples=max(1, settings().max_examples // 4))
@given(more=st.data())
def test_careful_floats_keep_every_identity_on_any_data(kind, more):
    f, strategy = CAREFUL[kind]
    x, y = more.draw(strategy)
    for identity in (*identities.ALL, identities.agrees_with_exact):
        identity(f, x, y, kind)


def test_exact_means_fractions_in_and_no_rounding_out():
    identities.residuals_are_orthogonal(line, X, Y, exact=True)
    with pytest.raises(AssertionError, match="Broken identity"):
        identities.residuals_are_orthogonal(lambda x, y: map(float, line(x, y)), X, Y, exact=True)


def test_all_the_identities_can_be_checked_at_once():
    check_identities(quadratic, "quadratic")
    with pytest.raises(AssertionError, match=re.escape("x = [1e-05, 2e-05], y = [1.0, 2.0]")):
        check_identities(lambda x, y: line(x, y, lambda sxy, sxx: sxy / (sxx + 1e-9)))
    with pytest.raises(AssertionError, match="Broken identity"):
        check_identities(raw_sums_line, hard=True)


def test_an_identity_shows_the_functions_own_exception():
    with pytest.raises(AssertionError, match="It raised ZeroDivisionError"):
        identities.residuals_sum_to_zero(lambda x, y: Fraction(1, 0), X, Y)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((X, Y, "cubic"), "kind must be"),
        ((X, Y[1:]), "x has 4 values and y has 3"),
        (([1, 1], [2, 3]), "x is constant"),
        (([], []), "x is constant"),
        ((X, Y, "multiple"), "x must be a list of rows"),
        (([[1, 2], [2], [4, 1]], [1, 2, 3], "multiple"), "x must be a list of rows"),
        (([1, float("nan")], [1, 2]), "finite numbers"),
    ],
)
def test_data_without_a_fit_is_refused(arguments, words):
    with pytest.raises(pr.RegressionError, match=words):
        identities.residuals_sum_to_zero(line, *arguments)


@given(tables())
def test_a_drawn_table_determines_its_fit(data):
    rows, y = data
    columns = {f"x{k}": column for k, column in enumerate(zip(*rows))}
    assert len(pr.lm("y ~ .", {"y": y, **columns}).coefficients) == len(columns) + 1


@pytest.mark.parametrize("strategy", [points(any_size=True), predictions(any_size=True)])
def test_data_of_any_size_may_be_long_and_tiny(strategy):
    def is_long_and_tiny(data):
        return len(data[1]) > 50 and max(map(abs, data[1])) < 1e-6

    first_found = settings(phases=[Phase.generate], max_examples=200)
    assert is_long_and_tiny(find(strategy, is_long_and_tiny, settings=first_found))


def test_the_right_answer_is_a_property_too():
    with pytest.raises(AssertionError) as caught:
        identities.agrees_with_exact(lambda x, y: (0, 0), [1, 2, 3], [2, 3.9, 6.1])
    assert str(caught.value).splitlines() == [
        "<lambda> is wrong for x = [1, 2, 3], y = [2, 3.9, 6.1].",
        "It gave slope = 0.0, intercept = 0.0.",
        "The right answer is slope = 2.05, intercept = -0.1.",
    ]
    assert (caught.value.x, caught.value.y) == ([1, 2, 3], [2, 3.9, 6.1])


def test_far_from_0_the_right_answer_allows_for_the_rounding_of_x_and_no_more():
    x = [1700000000.1, 1700000000.2, 1700000000.4, 1700000000.7]
    identities.agrees_with_exact(line, x, Y)
    with pytest.raises(AssertionError, match="The right answer is"):
        identities.agrees_with_exact(lambda x, y: [1.001 * v for v in line(x, y)], x, Y)
    with pytest.raises(AssertionError, match="The right answer is"):
        identities.agrees_with_exact(quadratic, [20_000.0 + u for u in X], Y, "quadratic")


def test_the_right_answer_may_be_asked_for_exactly_or_roughly():
    def in_floats(x, y):
        return map(float, line(x, y))

    def close(x, y):
        return [value * 1.0001 for value in line(x, y)]

    identities.agrees_with_exact(line, X, Y, exact=True)
    identities.agrees_with_exact(close, X, Y, tolerance=1e-4)
    for f, options in [(in_floats, {"exact": True}), (close, {})]:
        with pytest.raises(AssertionError, match="The right answer is"):
            identities.agrees_with_exact(f, X, Y, **options)


def test_data_with_many_best_fits_has_no_right_answer():
    with pytest.raises(pr.RegressionError, match="no single best fit"):
        identities.agrees_with_exact(quadratic, [1, 2, 2], [1, 2, 3], "quadratic")


FORMS = {
    "ints": list,
    "a tuple": tuple,
    "Decimals": lambda values: list(map(Decimal, values)),
    "Fractions": lambda values: list(map(Fraction, values)),
    "NumPy": lambda values: pytest.importorskip("numpy").array(values, "uint8"),
    "pandas": lambda values: pytest.importorskip("pandas").Series(values, list("abcd")),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=list(FORMS))
def test_an_identity_hands_on_the_data_as_it_was_given(form):
    x, y, seen = form(X), form([2, 4, 200, 7]), []

    def watched(x, y):
        seen.append((x, y))
        return line(list(map(float, x)), list(map(float, y)))

    for identity in (identities.agrees_with_exact, *identities.ALL):
        identity(watched, x, y)
    assert repr(seen[0]) == repr((x, y))
    assert {type(argument) for call in seen for argument in call} == {type(x)}


def test_the_users_own_data_is_safe_from_a_function_that_changes_it():
    def sorting(x, y):
        y.sort(reverse=True)
        return line(x, y)

    y = list(Y)
    with pytest.raises(AssertionError, match="changed its caller's y") as caught:
        identities.residuals_sum_to_zero(sorting, X, y)
    assert y == caught.value.y == Y


def test_a_warning_from_the_function_breaks_no_identity():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for identity in identities.ALL:
            assert identity(pr.fit, [1, 2], [3, 5]) is None
