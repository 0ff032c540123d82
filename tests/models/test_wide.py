"""Elimination in Decimal gives the very floats that exact elimination does."""

import random

import pytest

import pureregress as pr
from pureregress.models import elimination

rng = random.Random(3)
SIZE = 60
DATA = {f"x{k}": [rng.gauss(0, 1) for _ in range(SIZE)] for k in range(8)}
EIGHT = " + ".join(DATA)
DATA |= {
    "y": [rng.gauss(0, 1) for _ in range(SIZE)],
    "t": [1_700_000_000 + k for k in range(SIZE)],
    "g": [f"g{k % 12}" for k in range(SIZE - 1)] + ["alone"],
    "pair": [f"p{k % 12 // 2}" for k in range(SIZE - 1)] + ["alone"],
    "f": [1.8 * c + 32 for c in DATA["x0"]],
    "near": [k % 12 + rng.gauss(0, 1e-4) for k in range(SIZE)],
    "level": [k // 12 / 10 for k in range(SIZE)],
    "cell": [f"c{k % 12}" for k in range(SIZE)],
    # Each column is nearly a multiple of the last: the pivots are tiny, but not zero.
    **{f"k{j}": [10**6 * (i == j + 1) + (i == j) for i in range(SIZE)] for j in range(12)},
    "end": [int(i == 12) for i in range(SIZE)],
}
STATISTICS = """
    coefficients standard_errors t_values p_values r_squared sigma f_statistic aic aliased warnings
    vif fitted residuals leverage cooks_distance studentized_residuals exact_coefficients
"""


@pytest.mark.parametrize(
    "formula",
    [
        f"y ~ {EIGHT}",
        f"y ~ {EIGHT} + f",
        f"f ~ {EIGHT}",
        f"y ~ {EIGHT} + poly(t, 9, raw = TRUE)",
        "y ~ x0 + poly(t, 5)",
        f"y ~ {EIGHT} + g + pair",
        f"y ~ {EIGHT} + g:x0",
        f"y ~ x7 + g + {EIGHT}",
        f"y ~ 0 + {EIGHT} + g",
        f"y ~ {EIGHT} + near + g",
        "y ~ x0 + poly(I(t + 0.5), 8)",
        "level ~ cell + I(k0 * 0)",
        "level ~ cell + t",
        "y ~ 0 + " + " + ".join(f"k{j}" for j in range(12)) + " + end",
    ],
)
def test_the_results_are_those_of_exact_elimination(formula, monkeypatch):
    models = []
    for budget in (float("inf"), 0):
        monkeypatch.setattr(elimination, "_EXACT_BUDGET", budget)
        models.append(pr.lm(formula, DATA))
    exact, wide = models
    assert wide.solution.noise or "x0" not in formula
    for key in STATISTICS.split():
        assert repr(getattr(wide, key)) == repr(getattr(exact, key)), key
    assert repr(dict(wide.anova())) == repr(dict(exact.anova()))
    assert wide.predict(DATA) == exact.fitted


def test_a_balanced_design_has_coefficients_of_exactly_zero():
    levels = [f"g{k:03}" for k in range(120)]
    model = pr.lm("y ~ g", {"g": levels * 3, "y": [0.1] * 120 + [0.2] * 120 + [0.4] * 120})
    assert model.solution.noise
    assert (set(list(model.coefficients.values())[1:]), model.r_squared, model.f_p_value) == (
        {0},
        0,
        1,
    )
