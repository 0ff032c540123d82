"""Known errors against a lab manual's closed forms, and HC1 against R's sandwich package."""

import math
import pickle
from statistics import NormalDist

import pytest
from helpers import command

import pureregress as pr

X, Y, S = [1, 2, 3, 4, 5, 6], [2.1, 2.5, 5.2, 4.4, 7.6, 6.9], [0.3, 0.3, 0.4, 0.4, 0.3, 0.5]
DATA = {"x": X, "y": Y, "s": S}
NORMAL = NormalDist()


def total(power_of_x, power_of_y=0):
    return sum(x**power_of_x * y**power_of_y / s**2 for x, y, s in zip(X, Y, S))


DELTA = total(0) * total(2) - total(1) ** 2
SLOPE = (total(0) * total(1, 1) - total(1) * total(0, 1)) / DELTA


def variance_at(x):
    return (total(2) - 2 * x * total(1) + x * x * total(0)) / DELTA


@pytest.fixture
def model():
    return pr.lm("y ~ x", DATA, y_error="s")


@pytest.mark.parametrize(
    "made",
    [
        lambda: pr.fit(X, Y, y_error=S),
        lambda: pr.lm("y ~ x", DATA, y_error="(s + s) / 2"),
        lambda: pickle.loads(pickle.dumps(pr.lm("y ~ x", DATA, y_error=S))),
        lambda: pickle.loads(pickle.dumps(pr.accumulate("y ~ x", DATA, y_error="s"))).fit(),
    ],
)
def test_the_errors_of_a_line_do_not_depend_on_its_scatter(made):
    model, error = made(), math.sqrt(total(0) / DELTA)
    assert model.slope == pytest.approx(SLOPE)
    assert list(model.standard_errors.values()) == pytest.approx([variance_at(0) ** 0.5, error])
    assert model.covariance["x"]["(Intercept)"] == pytest.approx(-total(1) / DELTA)
    reach = NORMAL.inv_cdf(0.975) * error
    assert model.confidence_intervals()["x"] == pytest.approx((SLOPE - reach, SLOPE + reach))
    z = model.t_values["(Intercept)"]
    assert model.p_values["(Intercept)"] == pytest.approx(2 * NORMAL.cdf(-z))


def test_a_quadratic_has_the_unscaled_errors_of_numpy():
    # From NumPy 2.4.6: polyfit(X, Y, 2, w=1 / S, cov="unscaled"), with the lowest power first.
    coefficients = [0.5185497150095005, 1.3174366687777073, -0.014279607346421853]
    errors = [0.5943613024258978, 0.43133518633976564, 0.06423426220880211]
    model = pr.fit(X, Y, degree=2, y_error=S)
    assert list(model.coefficients.values()) == pytest.approx(coefficients, rel=1e-11)
    assert list(model.standard_errors.values()) == pytest.approx(errors, rel=1e-11)


def test_chi_squared_and_the_likelihood(model):
    pulls = [e / s for e, s in zip(model.residuals, S)]
    chi_squared = sum(pull**2 for pull in pulls)
    assert model.chi_squared == model.sse == pytest.approx(chi_squared)
    tail = math.exp(-chi_squared / 2) * (1 + chi_squared / 2)  # For 4 degrees of freedom.
    assert model.to_dict()["chi_squared_p_value"] == pytest.approx(tail)
    likelihood = sum(math.log(NORMAL.pdf(pull) / s) for pull, s in zip(pulls, S))
    assert model.aic == pytest.approx(4 - 2 * likelihood)
    standardized = [pull / math.sqrt(1 - h) for pull, h in zip(pulls, model.leverage)]
    assert model.studentized_residuals == pytest.approx(standardized)
    assert model.standardized_residuals == model.studentized_residuals


@pytest.mark.parametrize(("size", "said"), [(0.3, ["far more"]), (1, []), (30, ["far less"])])
def test_a_scatter_that_the_errors_cannot_account_for_is_named(size, said):
    model = pr.fit(X, Y, y_error=size)
    for text in (" ".join(model.warnings), str(model.explain())):
        assert [words for words in ("far more", "far less") if words in text] == said


def test_a_perfect_fit_still_has_errors():
    mean = pr.fit([1, 2, 3], [10, 10, 10], degree=0, y_error=[1, 1, 3])
    assert mean.standard_errors["(Intercept)"] == pytest.approx(math.sqrt(9 / 19))
    two = pr.fit([1, 2], [10, 13], y_error=0.5)
    assert (two.test("x = 2").t, two.t_values["x"] / 3) == pytest.approx((2**0.5, 2**0.5))
    assert math.isnan(two.chi_squared_p_value) and "0.707107" in str(two.explain())


def test_a_new_value_needs_its_own_error(model):
    reach = NORMAL.inv_cdf(0.975) * math.sqrt(variance_at(3) + 0.2**2)
    fit, _, upper = model.interval(3, y_error=0.2)
    assert upper - fit == pytest.approx(reach)
    assert model.interval({"x": 3, "s": 0.2})[0][2] == pytest.approx(upper)
    assert model.inverse_predict(fit, y_error=0.2)[2] == pytest.approx(3 + reach / SLOPE)
    with pytest.raises(pr.RegressionError, match="error of each new y"):
        model.interval(3)


def test_nested_models_differ_by_a_chi_squared(model):
    curve = pr.lm("y ~ x", DATA, y_error="s", degree=2)
    z = math.sqrt(model.chi_squared - curve.chi_squared)
    assert pr.compare(model, curve).tests[0]["p_value"] == pytest.approx(2 * NORMAL.cdf(-z))
    assert curve.anova()["I(x^2)"]["p_value"] == pytest.approx(2 * NORMAL.cdf(-z))
    with pytest.raises(pr.RegressionError, match="only one has known errors"):
        pr.compare(model, pr.lm("y ~ poly(x, 2)", DATA, weights="1/s^2"))


def test_a_trendline_takes_the_errors_into_the_logarithm():
    line = pr.lm("log(y) ~ x", DATA, y_error="s/y")
    curve = pr.fit(X, Y, y_error=S, curve="exponential")
    assert curve.standard_errors == pytest.approx(line.standard_errors)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"y_error": [1, 1, -2, 1, 1, 1]}, "Row 2 .* is -2"),
        ({"y_error": [1, 1, 0, 1, 1, 1]}, "Row 2 .* is 0"),
        ({"y_error": 0}, "is 0"),
        ({"y_error": math.inf}, "infinite"),
        ({"y_error": [1, 2]}, "lengths differ"),
        ({"y_error": "s", "weights": "x"}, "only one"),
        ({"y_error": "s", "robust": True}, "Choose one"),
        ({"robust": "HC2"}, "HC1"),
    ],
)
def test_what_makes_no_sense_is_refused(options, advice):
    with pytest.raises(pr.RegressionError, match=advice):
        pr.lm("y ~ x", DATA, **options)


def test_weights_say_where_their_errors_come_from():
    model = pr.lm("y ~ x", DATA, weights="1/s^2")
    assert "come from the scatter" in model.summary() and not hasattr(model, "chi_squared")
    assert model.sst == pytest.approx(model.ssr + model.sse)


def test_error_bars_are_plain_lines_to_any_renderer(model):
    for kind in ("fit", "scatter", "residuals", "observed"):
        (bars,) = [layer for layer in model.plot(kind).layers if layer.label == "error bars"]
        assert isinstance(bars, pr.Line)
        assert [b - a for a, b in zip(bars.y[::3], bars.y[1::3])] == pytest.approx(
            [2 * s for s in S]
        )


@pytest.mark.parametrize(
    ("weights", "errors"),
    [
        (None, [5.65614960587274, 0.40690196476753]),
        ("1/speed", [4.198304532281568, 0.328791297153825]),
    ],
)
def test_hc1_is_that_of_the_sandwich_package(weights, errors):
    model = pickle.loads(
        pickle.dumps(pr.lm("dist ~ speed", pr.example("cars"), weights, robust="HC1"))
    )
    assert list(model.standard_errors.values()) == pytest.approx(errors, rel=1e-12)
    assert "(HC1)" in model.summary() and "(HC1)" in str(model.explain())


def test_the_check_shows_the_models_own_diagnostics(model):
    for row in model.check().unusual_rows:
        assert row.cooks_distance == model.cooks_distance[row.row]
        assert row.studentized_residual == model.studentized_residuals[row.row]
    assert max(model.cooks_distance) in [row.cooks_distance for row in model.check().unusual_rows]


def test_a_scatter_beyond_the_errors_is_a_finding():
    (finding,) = pr.lm("y ~ x", DATA, y_error=0.1).check().findings
    assert finding.kind == "spread" and "as their errors allow" in finding.message
    assert not pr.lm("y ~ x", DATA, y_error=1).check().findings


def test_the_command_reads_back_with_the_error_of_the_reading(model):
    text = "x,y,s\n" + "".join(f"{x},{y},{s}\n" for x, y, s in zip(X, Y, S))
    words = "predict", "-", "--y-error", "s", "--print", "upper", "--inverse", "4", "5"
    assert "Add --at s=VALUE" in command(*words, input=text).stderr
    printed = command(*words, "--at", "s=0.2", input=text).stdout.split()
    expected = [upper for *_, upper in model.inverse_predict([4, 5], y_error=0.2)]
    assert list(map(float, printed)) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(("name", "y_error"), [("s", "s"), ("± y", "± y"), ("± y", "`± y`")])
def test_a_dot_does_not_stand_for_the_errors(model, name, y_error):
    data = {"x": X, "y": Y, name: S}
    assert pr.lm("y ~ .", data, y_error=y_error).coefficients == model.coefficients
    assert pr.accumulate("y ~ .", data, y_error=y_error).fit().coefficients == model.coefficients


def test_a_column_that_is_named_or_only_enters_the_errors_stays_a_predictor():
    assert list(pr.lm("y ~ . + s", DATA, y_error="s").predictors) == ["x", "s"]
    assert list(pr.lm("y ~ .", DATA, y_error="x/10").predictors) == ["x", "s"]


def test_the_brief_summary_says_that_weights_are_not_errors():
    assert "come from the scatter" in pr.lm("y ~ x", DATA, "1/s^2").summary(brief=True)
