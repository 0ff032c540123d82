"""Each number that is read aloud is held against the fit's own predictions or intervals."""

import datetime
import math
import re

import pytest

import pureregress as pr
from pureregress.teaching.meaning import meaning

pytestmark = pytest.mark.filterwarnings("ignore::pureregress.RegressionWarning")
RENT = pr.example("rent")


def aloud(formula, data=RENT, **options):
    model = pr.lm(formula, data, **options)
    return model, " ".join(meaning(model._result))


def number_after(words, text):
    return float(re.search(re.escape(words) + r" (-?[0-9.]+[0-9](e[-+]\d+)?|\d)", text)[1])


def close(value, digits=3):
    return float(f"{value:.{digits}g}")


def at(model, **values):
    return model.predict({name: [value] for name, value in values.items()})[0]


def test_a_line_has_its_slope_its_intercept_and_its_closeness():
    _, text = aloud("dist ~ speed", pr.example("cars"))
    assert (
        "Where speed is one unit higher, dist is on average about 3.93 higher "
        "(95% interval: 3.1 to 4.77)."
    ) in text
    assert "With speed = 0, the fit gives an average dist of -17.6. That lies outside" in text
    assert "R² is 0.651:" in text and "σ is 15.4:" in text
    assert not re.search("cause|effect|leads to|increases", text)


@pytest.mark.parametrize(("log", "base"), [("log", math.e), ("log2", 2), ("log10", 10)])
def test_a_logarithm_of_y_is_read_as_a_percentage(log, base):
    model, text = aloud(f"{log}(rent) ~ area")
    assert number_after("rent is typically about", text) == close(100 * (base**model.slope - 1), 2)
    assert number_after("typical rent of", text) == close(base**model.intercept)
    assert number_after("factor of about", text) == close(base**model.sigma)


@pytest.mark.parametrize(
    ("log", "words", "ratio"),
    [("log", "1% higher", 1.01), ("log2", "twice as high", 2), ("log10", "ten times as high", 10)],
)
def test_a_logarithm_of_x_is_read_as_a_ratio(log, words, ratio):
    model, text = aloud(f"rent ~ {log}(area)")
    said = number_after(f"Where area is {words}, rent is on average about", text)
    assert said == close(at(model, area=30 * ratio) - at(model, area=30))
    assert "With area = 1," in text


def test_a_power_trendline_is_read_in_percentages():
    model, text = aloud("rent ~ area", curve="power")
    said = number_after("Where area is 1% higher, rent is typically about", text)
    assert said == close(100 * (at(model, area=50.5) / at(model, area=50) - 1), 2)


@pytest.mark.parametrize("right", ["poly(x, 2)", "x + I(x^2)", "poly(x, 2, raw = TRUE)"])
def test_a_parabola_has_its_slopes_at_the_ends_and_its_turn(right):
    xs = range(11)
    _, text = aloud(f"y ~ {right}", {"x": xs, "y": [20 - (x - 4) ** 2 for x in xs]})
    assert "Its slope is about 8 at x = 0 and -12 at x = 10. It is highest at x = 4." in text
    assert "average y of 4." in text


@pytest.mark.parametrize("right", ["district", "0 + district", "relevel(district, ref = 'west')"])
def test_levels_are_set_against_the_baseline_however_they_are_coded(right):
    model, text = aloud(f"rent ~ area + {right}")
    baseline, *others = model.levels["district"]
    for level in others:
        gap = at(model, area=40, district=level) - at(model, area=40, district=baseline)
        words = f"district is {level} rather than the baseline, {baseline}, rent is on average"
        assert number_after(f"{words} about", text) == close(abs(gap))
        assert re.search(f"{words} about [0-9.]+ {'higher' if gap > 0 else 'lower'}", text)


def test_an_interaction_has_a_slope_for_each_level():
    model, text = aloud("rent ~ area * district")
    for level in model.levels["district"]:
        words = f"With district = {level}, where area is one unit higher, rent is on average about"
        slope = at(model, area=41, district=level) - at(model, area=40, district=level)
        assert number_after(words, text) == close(slope)


def test_two_numbers_that_interact_are_read_at_each_others_mean():
    model, text = aloud("rent ~ area * walk")
    mean = sum(RENT["walk"][row] for row in model.rows) / model.n
    slope = at(model, area=41, walk=mean) - at(model, area=40, walk=mean)
    assert number_after("where area is one unit higher, rent is on average about", text) == close(
        slope
    )


def test_a_scaled_predictor_goes_by_its_standard_deviation():
    model, text = aloud("rent ~ scale(area)")
    assert "area is one standard deviation (15) higher" in text and "With area at its mean" in text
    assert number_after("on average about", text) == close(model.slope)


def test_dates_go_by_a_unit_that_suits_them():
    days = [datetime.date(2000 + k, 1, 1) for k in range(6)]
    model, text = aloud("y ~ day", {"day": days, "y": [1, 3, 4, 7, 9, 10]})
    said = number_after("Where day is one year later, y is on average about", text)
    assert said == close(model.rates["day"]["slope"])
    assert "1970" not in text


def test_robust_errors_give_the_interval():
    model, text = aloud("rent ~ area", robust=True)
    assert number_after("interval:", text) == close(model.confidence_intervals()["area"][0])


def test_weights_and_a_missing_intercept_change_what_r_squared_and_sigma_say():
    _, text = aloud("rent ~ 0 + area", weights="1/area")
    assert "weighted variation of rent around 0" in text and "a row of weight 1" in text


@pytest.mark.parametrize(
    "right", ["area + log(area)", "area + I(area > 50)", "area + I(2 * area)", "area + double"]
)
def test_what_cannot_change_alone_is_not_read(right):
    data = {"rent": [5, 7, 8, 12, 13, 17], "area": [20, 30, 45, 55, 70, 80]}
    _, text = aloud(f"rent ~ {right}", {**data, "double": [2 * a for a in data["area"]]})
    assert "goes with" not in text and "R² is" in text


def test_a_model_from_summary_statistics_is_read_too():
    model = pr.from_summary(n=20, mean_x=10, mean_y=50, sd_x=2, sd_y=8, r=-0.1)
    text = " ".join(meaning(model._result))
    assert "0.4 lower" in text and "the direction is not sure" in text


@pytest.mark.parametrize("right", ["a * b", "a + a:b"])
def test_a_column_of_zeros_and_ones_is_read_as_no_and_yes(right):
    data = {"a": [0, 1] * 6, "b": [0, 0, 1, 1] * 3, "y": [1, 4, 2, 9, 2, 5, 1, 8, 1, 4, 3, 9]}
    model, text = aloud(f"y ~ {right}", data)
    words = "With b = yes, where a is yes (1) rather than no (0), y is on average about"
    assert number_after(words, text) == close(at(model, a=1, b=1) - at(model, a=0, b=1))
    assert "With a = no and b = no, the fit" in text and "its mean (" not in text


def test_a_share_from_zero_to_one_is_not():
    assert "one unit higher" in aloud("y ~ a", {"a": [0, 0.5, 1, 1], "y": [1, 3, 2, 5]})[1]
