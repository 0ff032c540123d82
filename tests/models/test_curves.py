"""Trendlines, and reading back along a curve."""

import math

import pytest
from helpers import table

import pureregress as pr

CARS, RENT = pr.example("cars"), pr.example("rent")


def refused(advice):
    return pytest.raises(pr.RegressionError, match=advice)


def test_a_trendline_needs_two_columns_that_have_logarithms():
    with refused("Row 1.*above 0"):
        pr.fit([1, 2, 3], [1, 0, 4], curve="exponential")
    with refused("two plain columns"):
        pr.lm("rent ~ area + walk", RENT, curve="power")
    with refused("dates have none"):
        pr.lm("y ~ d", table("d,y\n2024-01-01,1\n2024-01-02,2\n2024-01-04,5\n"), curve="power")
    with refused('"exponential", "power" or "logarithmic"'):
        pr.fit([1, 2, 3], [1, 2, 4], curve="quadratic")


def test_reading_back_finds_the_nearest_float():
    square = pr.fit([0, 1, 2, 3], [0, 1, 4, 9], 2)
    found = [x for x, _, _ in square.inverse_predict([0, 1e-40, 2, 4, 16])]
    assert found == pytest.approx([0, 1e-20, math.sqrt(2), 2, 4], rel=3e-16, abs=0)


@pytest.mark.parametrize(
    ("formula", "y", "advice"),
    [
        ("dist ~ I((speed - 8)^2)", 30, "turns within the data, near speed = 8"),
        ("dist ~ I(1/speed)", 90, "only as far as 71.7"),
        ("dist ~ I(speed + 30 * (speed > 15))", 45, "jumps from 29.45.* at speed = 15"),
        ("dist ~ factor(speed)", 30, "one predictor"),
    ],
)
def test_a_value_without_one_answer_is_not_read_back(formula, y, advice):
    with refused(advice):
        pr.lm(formula, CARS).inverse_predict(y)
