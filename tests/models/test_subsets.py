"""The search for the best model of each size."""

import pytest
from helpers import table

import pureregress as pr
from pureregress.models import comparison

CARS, RENT = pr.example("cars"), pr.example("rent")


def refused(advice):
    return pytest.raises(pr.RegressionError, match=advice)


def test_of_equally_good_terms_a_search_takes_the_first():
    signs = [[(-1) ** bin(row & k).count("1") for row in range(16)] for k in range(1, 10)]
    data = {f"x{k}": column for k, column in enumerate(signs[:8])}
    search = pr.best_subsets("y ~ .", {**data, "y": list(map(sum, zip(*signs)))})
    assert [model.formula for model in search.models[:2]] == ["y ~ x0", "y ~ x0 + x1"]


def test_a_search_uses_the_same_rows_for_every_model():
    data = table("a,b,y\n1,,1\n2,5,2\n3,1,4\n4,7,4\n5,2,6\n6,6,6\n")
    assert [model.n for model in pr.best_subsets("y ~ a + b", data).models] == [5, 5]


def test_a_chosen_model_speaks_only_of_its_own_terms():
    best = pr.best_subsets("rent ~ area + scale(walk)", RENT).models[0]
    assert "scale" not in str(best)


def test_a_large_search_does_not_go_through_the_rows(monkeypatch):
    monkeypatch.setattr(comparison, "_MOST_FOR_LEAVE_ONE_OUT", 10)
    search = pr.best_subsets("rent ~ .", RENT)
    assert search.rows[0]["leave_one_out_rmse"] is None
    assert "LOO" not in str(search) and "lowest BIC" in str(search)


def test_a_search_that_cannot_be_done_is_refused():
    wide = {f"x{k}": [f"l{(row * (k + 1)) % 17}" for row in range(18)] for k in range(16)}
    with refused("from 1 to 15 terms"):
        pr.best_subsets("y ~ .", {**wide, "y": range(18)})
    with refused("too many to try"):
        pr.best_subsets("y ~ . - x0", {**wide, "y": range(18)})
    with refused("keep the intercept"):
        pr.best_subsets("rent ~ 0 + area + district + I(walk > 10)", RENT)
