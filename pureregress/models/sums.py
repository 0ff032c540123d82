"""The sums of products over the rows: all that a fit needs to know of the data.

They are exact, so those of two batches add up to those of the whole, in any order.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce
from itertools import repeat
from operator import add
from typing import NamedTuple

from ..arithmetic.column import Column
from ..arithmetic.conversion import from_binary
from ..arithmetic.exact import log_of_ratio
from ..formulas.design import Design
from ..formulas.frame import Frame, multiply_out
from ..formulas.plan import Plan
from ..normal_equations import Matrix, cross_products


class Sums(NamedTuple):
    """For each combination of levels, the cross-products of the monomials' integers."""

    cells: dict[tuple[str, ...], Matrix]
    scales: list[int]  # The denominator of each monomial.
    weight_scale: int
    n: int
    log_weights: Fraction | int  # Σ log w, for the likelihood.
    inexact: frozenset[str]  # The input variables that are not all whole numbers.

    def plus(self, other: Sums) -> Sums:
        scales = list(map(math.lcm, self.scales, other.scales))
        weight_scale = math.lcm(self.weight_scale, other.weight_scale)
        cells = dict(self._over(scales, weight_scale))
        for cell, table in other._over(scales, weight_scale).items():
            if cell in cells:
                table = [list(map(add, *rows)) for rows in zip(cells[cell], table)]
            cells[cell] = table
        n, log_weights = self.n + other.n, self.log_weights + other.log_weights
        return Sums(cells, scales, weight_scale, n, log_weights, self.inexact | other.inexact)

    def _over(self, scales: list[int], weight_scale: int) -> dict[tuple[str, ...], Matrix]:
        if scales == self.scales and weight_scale == self.weight_scale:
            return self.cells
        factors = [new // old for new, old in zip(scales, self.scales)]
        by = [[weight_scale // self.weight_scale * a * b for b in factors] for a in factors]
        return {
            cell: [[total * f for total, f in zip(*rows)] for rows in zip(table, by)]
            for cell, table in self.cells.items()
        }

    def matrix(self, design: Design) -> Matrix:
        """The cross-products of the design's products."""
        if design.is_monomials:
            return self.cells[()]
        matrix = [[0] * len(design.products) for _ in design.products]
        for cell, table in self.cells.items():
            active = design.active(cell)
            for i, monomial in active:
                row, totals = matrix[i], table[monomial]
                for j, other in active:
                    row[j] += totals[other]
        return matrix


def sum_rows(plan: Plan, frame: Frame) -> Sums:
    """The sums of a frame that has at least one row."""
    return reduce(Sums.plus, map(sum_block, repeat(plan), frame.blocks("Summing")))


def sum_block(plan: Plan, block: Frame, response: Column | None = None) -> Sums:
    """The sums of a few thousand rows, with another response if one is given."""
    values = block.evaluate([*plan.bases, *plan.inputs.values()])
    inputs = zip(plan.inputs, values[len(plan.bases) :])
    inexact = frozenset([name for name, column in inputs if not column.is_whole()])
    columns = multiply_out(plan.monomials[1:], values)
    columns[-1] = response or columns[-1]
    integers = [column.integers for column in columns]
    weights = block.weights

    if block.labels:
        cells = {
            cell: cross_products(
                [[column[row] for row in rows] for column in integers],
                [weights.integers[row] for row in rows] if weights else None,
            )
            for cell, rows in block.cells()
        }
    else:
        cells = {(): cross_products(integers, weights.integers if weights else None)}
    scales = [1, *[column.denominator for column in columns]]
    if not weights:
        return Sums(cells, scales, 1, len(block), 0, inexact)
    return Sums(cells, scales, weights.denominator, len(block), _sum_of_logs(weights), inexact)


def _sum_of_logs(weights: Column) -> Fraction:
    try:
        logs = list(map(math.log, weights.floats()))
    except ValueError:  # Some weight is beyond the range of a float.
        logs = [log_of_ratio(weight, weights.denominator) for weight in weights.integers]
    return from_binary(logs).total()
