"""A refit is the fit that `lm` gives for the same change."""

import pytest
from stored import ROWS

import pureregress as pr
from pureregress.models.model import Model
from pureregress.models.refitting import refit


@pytest.mark.parametrize("weights", [None, "1/x"])
@pytest.mark.parametrize("gone", [[], [0, 7], [k for k in range(39) if k % 3 == 0], range(25)])
@pytest.mark.parametrize(
    "formula",
    ["y ~ x + c + h", "y ~ c", "sqrt(y) ~ x * g", "y ~ poly(x, 2) + scale(c)", "y ~ factor(size)"],
)
def test_other_terms_another_response_and_fewer_rows(formula, gone, weights):
    model = pr.lm("y ~ x + c + h", ROWS, weights)
    keep = [k for k in range(model.n) if k not in gone]
    again = Model(refit(model._result, formula, keep=keep))
    fresh = pr.lm(formula, [ROWS[model.rows[k]] for k in keep], weights)
    assert (again.coefficients, again.aic) == (fresh.coefficients, fresh.aic)
    assert again.cooks_distance == pytest.approx(fresh.cooks_distance, nan_ok=True, rel=0, abs=0)
    assert again.rows == [model.rows[keep[row]] for row in fresh.rows]


def test_the_weights_can_be_taken_off():
    again = Model(refit(pr.lm("y ~ x + c", ROWS, "1/x")._result, weighted=False))
    fresh = pr.lm("y ~ x + c", ROWS)
    assert (again.coefficients, again.aic) == (fresh.coefficients, fresh.aic)
