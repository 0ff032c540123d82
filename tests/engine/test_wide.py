"""Elimination in Decimal gives the very floats that exact elimination does."""

import math
import random
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pureregress as pr
from pureregress.core import Column
from pureregress.engine import elimination
from pureregress.engine.large.summation import (
    cross_products_by_distances,
    cross_products_of_powers,
    packed_cross_products,
    quick_cross_products,
)
from pureregress.engine.large.wide import Pass, exactly_aliased, sparse_first
from pureregress.engine.rank import NO_ROUNDING
from pureregress.engine.sums import Sums, cross_products_with_ones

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
    covariance
"""


@pytest.mark.parametrize(
    "formula",
    [
        f"y ~ {EIGHT}",
        f"y ~ {EIGHT} + f",
        f"f ~ {EIGHT}",
        f"y ~ {EIGHT} + poly(t, 9, raw = TRUE)",
        "y ~ x0 + poly(t, 5)",
        "y ~ x0 + pair + g",
        "y ~ g * pair",
        "y ~ pair * cell + x0 + f",
        "y ~ pair * x0 + t + end + level + by_cell + k0 + k1 + k2 + cell",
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
        monkeypatch.setattr(elimination, "_A_TENTH_OF_A_SECOND", budget)
        models.append(pr.lm(formula, DATA))
    exact, rounded = models
    assert (is_exact(exact), is_exact(rounded)) == (True, False)
    for key in STATISTICS.split():
        assert repr(getattr(rounded, key)) == repr(getattr(exact, key)), key
    for kind in ("sequential", "marginal"):
        assert repr(dict(rounded.anova(kind))) == repr(dict(exact.anova(kind)))
    assert rounded.predict(DATA) == exact.fitted


def is_exact(model):
    return not model._result.solution.doubt


def test_a_balanced_design_has_coefficients_of_exactly_zero():
    levels = [f"g{k:03}" for k in range(120)]
    model = pr.lm("y ~ g", {"g": levels * 3, "y": [0.1] * 120 + [0.2] * 120 + [0.4] * 120})
    slopes = set(list(model.coefficients.values())[1:])
    assert (is_exact(model), slopes, model.r_squared, model.f_p_value) == (False, {0}, 0, 1)


def test_means_that_lie_halfway_between_two_floats_round_as_exact_ones_do():
    y = [rng.uniform(1, 2) for _ in range(240)]
    model = pr.lm(
        "y ~ 0 + g + x", {"g": [f"g{k // 2:03}" for k in range(240)], "x": [0] * 240, "y": y}
    )
    means = [float((Fraction(a) + Fraction(b)) / 2) for a, b in zip(y[::2], y[1::2])]
    assert (is_exact(model), list(model.coefficients.values())) == (False, means)


def test_of_nested_categories_the_last_in_each_group_is_left_out():
    school = [k % 260 for k in range(800)]
    data = {
        "town": [f"t{s // 20:02}" for s in school],
        "school": [f"s{s:03}" for s in school],
        "x": [rng.randrange(100) for _ in school],
        "y": [rng.randrange(100) for _ in school],
    }
    nested, plain = pr.lm("y ~ x + town + school", data), pr.lm("y ~ x + school", data)
    assert nested.aliased == [f"schools{s:03}" for s in range(39, 260, 20)]
    assert (nested.fitted, nested.coefficients["x"]) == (plain.fitted, plain.coefficients["x"])


def test_the_columns_that_share_the_fewest_rows_go_first():
    levels = [[int(row % 8 == level) for row in range(16)] for level in range(1, 8)]
    table = cross_products_with_ones([range(1, 17), *levels, [5] * 16])
    assert sparse_first(table, range(9)) == [*range(2, 9), 0, 1]


def test_exact_ties_are_found_whatever_the_size_of_their_coefficients():
    a, b, c = ([rng.randrange(10**30) for _ in range(6)] for _ in range(3))
    tied = [10**40 * u - 7 * v for u, v in zip(a, b)]
    all_but = [*tied[:-1], tied[-1] + 1]
    assert exactly_aliased(cross_products_with_ones([a, tied, b, c]), range(4)) == {3}
    assert exactly_aliased(cross_products_with_ones([a, all_but, b, tied]), range(4)) == {4}


@pytest.mark.parametrize(("change", "agrees"), [("1e-21", True), ("1e-19", False)])
@pytest.mark.parametrize("pick", [lambda done: done.diagonal, lambda done: done.fits[2][0]])
def test_two_passes_must_agree_to_twenty_digits(pick, change, agrees):
    sums = Sums.of([Column([1, 2, 3]), Column([2, 4, 7])])
    coarse, fine = (Pass(sums.table, NO_ROUNDING, 60).run(range(2), set(), True) for _ in range(2))
    pick(coarse)[1] *= 1 + Decimal(change)
    assert fine.agrees_with(coarse) == agrees


@pytest.mark.parametrize(("columns", "stays_exact"), [(20, True), (45, False)])
def test_integers_give_way_only_where_they_would_be_slow(columns, stays_exact):
    data = {f"x{k}": [rng.randrange(10**5) for _ in range(SIZE)] for k in range(columns)}
    assert is_exact(pr.lm("x0 ~ .", data)) == stays_exact


@given(st.data(), st.integers(1, 6), st.sampled_from([1, 9, 2**20, 2**31, 2**70]), st.booleans())
def test_quick_sums_are_the_plain_ones(data, rows, largest, is_weighted):
    values = st.integers(-largest, largest) | st.sampled_from([-largest, largest])
    column = st.lists(values, min_size=rows, max_size=rows)
    columns = data.draw(st.lists(column, min_size=1, max_size=14))
    weights = list(map(abs, data.draw(column))) if is_weighted else ()
    expected = cross_products_with_ones(columns, weights)
    assert packed_cross_products(columns, weights) == expected
    powers = [*([x**k for x in columns[0]] for k in range(1, len(columns) + 1)), columns[-1]]
    assert cross_products_of_powers(powers, weights) == cross_products_with_ones(powers, weights)
    assert quick_cross_products(columns * 4, weights) == cross_products_with_ones(
        columns * 4, weights
    )


@pytest.mark.skipif(sys.version_info < (3, 10), reason="distances are less accurate there")
@pytest.mark.parametrize("rows", [1, 2, 17, 4096])
def test_sums_by_distances_are_exact_right_up_to_their_limit(rows):
    largest = math.isqrt(2**48 // rows)
    first = [largest - rng.randrange(50) for _ in range(rows)]
    columns = [[sign * (v - rng.randrange(50)) for v in first] for sign in (1, -1) * 10]
    columns += [[v // 2 for v in column] for column in columns]
    columns += [[3 * v for v in first]]
    assert cross_products_by_distances(columns) == cross_products_with_ones(columns)
    assert cross_products_by_distances([[0, 2**24 + 1]]) is None
    assert cross_products_by_distances([[1, 2], [0, 10**400]]) is None
