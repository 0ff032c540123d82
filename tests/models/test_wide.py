"""Elimination in Decimal gives the very floats that exact elimination does."""

import random
from decimal import Context, Decimal, localcontext

import pytest

import pureregress as pr
from pureregress.models import elimination, wide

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
    "by_cell": [k % 12 / 2 for k in range(SIZE)],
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
        f"y ~ {EIGHT} + by_cell + cell",
        "y ~ x0 + x1 + cell + end",
        "y ~ x0 + poly(I(t + 0.5), 8)",
        "level ~ cell + I(k0 * 0)",
        "level ~ cell + t",
        "I(level * 1e40) ~ x0 + cell + t",
        "I(level / 1e40) ~ x0 + cell + t",
        "I(y / 1e60) ~ I(x1 * 1e70) + g + I(x2 / 1e70) + x3",
        "I(t * 1e40 + end) ~ x0 + x1 + t",
        "I(t + end / 1e5) ~ x0 + I(t^2) + t + k0",
        "y ~ x0 + t + k0 + I((t + k0 * 12345) * 6789) + I(t * 1234567 + k0 * 7654321) + k1",
        "y ~ x0 + I(t * 1234567) + I(k0 * 7654321) + I(t + k0)",
        "y ~ 0 + " + " + ".join(f"k{j}" for j in range(12)) + " + end",
    ],
)
def test_the_results_are_those_of_exact_elimination(formula, monkeypatch):
    models = []
    for budget in (float("inf"), 0):
        monkeypatch.setattr(elimination, "_EXACT_BUDGET", budget)
        models.append(pr.lm(formula, DATA))
    exact, rounded = models
    assert rounded.solution.noise or "x0" not in formula
    for key in STATISTICS.split():
        assert repr(getattr(rounded, key)) == repr(getattr(exact, key)), key
    assert repr(dict(rounded.anova())) == repr(dict(exact.anova()))
    assert rounded.predict(DATA) == exact.fitted


def test_a_balanced_design_has_coefficients_of_exactly_zero():
    levels = [f"g{k:03}" for k in range(120)]
    model = pr.lm("y ~ g", {"g": levels * 3, "y": [0.1] * 120 + [0.2] * 120 + [0.4] * 120})
    assert model.solution.noise
    assert (set(list(model.coefficients.values())[1:]), model.r_squared, model.f_p_value) == (
        {0},
        0,
        1,
    )
    assert not model.solution.is_in_order


def test_the_longest_run_of_levels_goes_first_if_it_is_long():
    def order(*runs):
        """Columns are orthogonal within a run, and not between runs."""
        run_of = [number for number, size in enumerate(runs) for _ in range(size)]
        matrix = [
            [int(i == j or a != b) for j, b in enumerate(run_of)] for i, a in enumerate(run_of)
        ]
        return wide.sparse_first(matrix, range(len(matrix)))

    assert order(2, 10, 3) == [*range(2, 12), 0, 1, 12, 13, 14]
    assert order(2, 9, 3) == list(range(14))


@pytest.mark.parametrize(
    ("entry", "change", "agrees"),
    [
        ((0, 2), "1e-21", True),
        ((0, 2), "1e-19", False),
        ((1, 2), "1e-19", False),
        ((1, 1), "1e-19", False),
    ],
)
def test_two_passes_must_agree_to_twenty_digits(entry, change, agrees):
    matrix = [[3, 6, 13], [6, 14, 31], [13, 31, 69]]
    with localcontext(Context(prec=60)):
        coarse, fine = (wide._attempt(matrix, range(2), lambda *_: False, 60) for _ in range(2))
        coarse.swept[entry[0]][entry[1]] *= 1 + Decimal(change)
        assert wide._agree(coarse, fine, matrix, Decimal("1e-30")) == agrees
        assert not wide._agree(fine._replace(kept=[0]), fine, matrix, Decimal("1e-30"))


@pytest.mark.parametrize(("columns", "is_exact"), [(20, True), (45, False)])
def test_integers_give_way_only_where_they_would_be_slow(columns, is_exact):
    data = {f"x{k}": [rng.randrange(10**5) for _ in range(SIZE)] for k in range(columns)}
    assert (pr.lm("x0 ~ .", data).solution.noise == 0) == is_exact
