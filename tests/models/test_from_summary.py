"""A line from summary statistics."""

import math
import pickle

import pytest

import pureregress as pr

CARS, RENT = pr.example("cars"), pr.example("rent")
SUMMARY = {"n": 20, "mean_x": 10, "mean_y": 50, "sd_x": 2, "sd_y": 8, "r": 0.5}


def refused(advice):
    return pytest.raises(pr.RegressionError, match=advice)


@pytest.mark.parametrize(
    ("name", "value"),
    [("n", 1), ("n", 2.5), ("sd_x", 0), ("sd_y", -1), ("r", 1.1), ("r", math.nan), ("r", "0.5")],
)
def test_an_impossible_summary_is_refused(name, value):
    with refused(f"^{name} must be"):
        pr.from_summary(**{**SUMMARY, name: value})


def test_a_model_from_a_summary_is_exact_but_has_no_rows():
    model = pickle.loads(pickle.dumps(pr.from_summary(**SUMMARY)))
    assert (model.predict(12), model.r_squared, model.f_statistic) == (54, 0.25, 6)
    with refused("needs the rows"):
        model.table()
