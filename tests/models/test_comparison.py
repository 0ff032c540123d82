import json

import pytest

import pureregress as pr

DATA = {
    "x": [1, 2, 3, 4, 1, 2, 3, 4, 5, 5],
    "z": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3],
    "gappy": [None, 1, 4, 1, 5, 9, 2, 6, 5, 3],
    "y": [1.2, 3.9, 9.3, 15.8, 0.9, 4.4, 8.7, 16.1, 25.3, 24.6],
}


def compare(*rights):
    return pr.compare(*(pr.lm(f"y ~ {right}", DATA) for right in rights))


@pytest.mark.parametrize(
    ("smaller", "larger", "df"),
    [
        ("x", "poly(x, 2)", 1),
        ("1", "x + z", 2),
        ("x", "factor(x)", 3),
        ("I(x + z)", "x + z", 1),
        ("0 + x", "x", 1),
        ("log(x * z)", "log10(x) + log2(z)", 1),
    ],
)
def test_nesting_is_found_whatever_the_names_or_the_order(smaller, larger, df):
    (forward,), (backward,) = compare(smaller, larger).tests, compare(larger, smaller).tests
    assert (forward["smaller"], forward["larger"], forward["df"]) == (0, 1, df)
    assert backward == {**forward, "smaller": 1, "larger": 0}


@pytest.mark.parametrize(
    "rights", [("z", "poly(x, 2)"), ("x", "z"), ("x", "I(2 * x)"), ("x", "0 + x + z + I(z^2)")]
)
def test_models_that_are_not_nested_get_no_f_test(rights):
    assert compare(*rights).tests == []
    assert "no F test" in str(compare(*rights))


def test_a_cubic_in_timestamps_does_not_pass_for_part_of_a_quadratic():
    data = {**DATA, "x": [1_700_000_000 + x for x in DATA["x"]]}
    cubic = pr.lm("y ~ x + I(x^2) + I(x^3)", data)
    assert pr.compare(cubic, pr.lm("y ~ x + I(x^2) + z + I(z^2)", data)).tests == []


def test_one_more_term_is_tested_as_its_t_is():
    line, quadratic = pr.fit(DATA["x"], DATA["y"]), pr.lm("y ~ poly(x, 2)", DATA)
    comparison = pr.compare(line, quadratic)
    assert comparison.tests[0]["p_value"] == quadratic.p_values["poly(x, 2)2"]
    assert "model 2 is significantly better" in " ".join(str(comparison).split())
    assert json.loads(json.dumps(comparison.to_dict()))["models"][1]["aic"] == quadratic.aic


@pytest.mark.parametrize(
    ("formula", "weights", "message"),
    [
        ("y ~ gappy", None, "different rows"),
        ("log(y) ~ x", None, r"responses differ \(y and log\(y\)\)"),
        ("y ~ x", "z", "weights differ"),
    ],
)
def test_models_of_different_things_are_refused(formula, weights, message):
    with pytest.raises(pr.RegressionError, match=message):
        pr.compare(pr.lm("y ~ x", DATA), pr.lm(formula, DATA, weights))
