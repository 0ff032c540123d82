"""One pass of sweeps from left to right, which leaves out any column that adds nothing new."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..display.progress import tracked
from ..normal_equations import Matrix, sweep

# Given a residual written in the columns, and its sum of squares: is it as good as nothing?
RankRule = Callable[[list[int], int], bool]

# About a tenth of a second. Exact sweeps cost size³ products of integers that grow to `bits`.
_EXACT_BUDGET = 10**11
_TOO_FEW_TO_TRACK = 8


class Step(NamedTuple):
    """How things stood when a column's turn came. Every number is over `divisor`."""

    residual: list[int]  # What the columns kept so far leave of it, as a combination of columns.
    remainder: int  # The sum of squares of that.
    unexplained: int  # The sum of squares that they leave of y.
    divisor: int


class Elimination(NamedTuple):
    """The swept matrix, over `divisor`. Only its upper triangle is read.

    Where the rows of the kept columns meet y's are the coefficients; where they meet each other,
    minus the inverse of XᵀX; and in the corner is the residual sum of squares.
    """

    swept: Matrix
    divisor: int
    kept: list[int]
    steps: dict[int, Step]  # For each column that had a turn, and last for y.
    noise: Fraction | int = 0  # The share of a quantity's scale that is too small to be sure of.


def eliminate(
    matrix: Matrix, columns: Sequence[int], is_negligible: RankRule, keep_order: bool = False
) -> Elimination:
    """Sweep these columns of a cross-product matrix: exactly, unless that would be slow.

    A wide matrix may be swept in a quicker order, where that leaves the same columns in.
    """
    bits = sum([matrix[k][k].bit_length() for k in columns])
    if len(matrix) ** 3 * bits**2 <= _EXACT_BUDGET:
        return eliminate_exactly(matrix, columns, is_negligible)

    from .wide import eliminate_in_decimals, sparse_first

    if not keep_order and (order := sparse_first(matrix, columns)) != list(columns):
        done = eliminate_in_decimals(matrix, order, is_negligible, bits)
        if done and len(done.kept) == sum(1 for k in columns if matrix[k][k]):
            return done._replace(kept=sorted(done.kept))
    done = eliminate_in_decimals(matrix, columns, is_negligible, bits)
    return done or eliminate_exactly(matrix, columns, is_negligible)


def eliminate_exactly(
    matrix: Matrix, columns: Sequence[int], is_negligible: RankRule
) -> Elimination:
    return left_to_right(list(map(list, matrix)), columns, is_negligible, sweep)


def left_to_right(
    rows: list[list[Any]],
    columns: Sequence[int],
    is_negligible: RankRule,
    sweep: Callable[[list[list[Any]], int, int], int],
) -> Elimination:
    """Give each column its turn, in whichever arithmetic `rows` and `sweep` use."""
    kept: list[int] = []
    steps, divisor = {}, 1

    def step(k: int) -> Step:
        residual = [0] * len(rows)
        for j in kept:
            residual[j] = -(rows[j][k] if j < k else rows[k][j])
        residual[k] = divisor
        return Step(residual, rows[k][k], rows[-1][-1], divisor)

    for k in tracked(columns, "Solving") if len(rows) > _TOO_FEW_TO_TRACK else columns:
        steps[k] = turn = step(k)
        if not is_negligible(turn.residual, turn.remainder * divisor):
            divisor = sweep(rows, k, divisor)
            kept.append(k)
    steps[len(rows) - 1] = step(len(rows) - 1)
    return Elimination(rows, divisor, kept, steps)


def eliminate_among(matrix: Matrix, columns: Sequence[int], keep_order: bool = False) -> list[Step]:
    """The steps of a smaller fit, on only these columns. The last step is that of y."""
    picked = [*columns, len(matrix) - 1]
    smaller = [[matrix[i][j] for j in picked] for i in picked]
    done = eliminate(smaller, range(len(columns)), lambda _, squares: squares <= 0, keep_order)
    return [done.steps[k] for k in range(len(picked))]
