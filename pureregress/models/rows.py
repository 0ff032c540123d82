"""The model's arithmetic on each row of a block, x·b and xᵀAx, in exact integers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import lcm
from operator import add, mul

from ..arithmetic.column import Column
from ..formulas.design import Design
from ..formulas.frame import Frame, multiply_out
from ..normal_equations import Matrix

Active = list[tuple[int, int]]  # Products, each with its monomial.
Columns = list[Sequence[int]]


class Rows:
    """The values of the monomials on a block of rows, grouped by their levels."""

    def __init__(self, design: Design, block: Frame) -> None:
        plan, self.size = design.plan, len(block)
        monomials = plan.monomials[1:-1]
        used = max((base + 1 for monomial in monomials for base, _ in monomial), default=0)
        columns = [
            Column([1] * self.size),
            *multiply_out(monomials, block.evaluate(plan.bases[:used])),
        ]
        self.denominator = lcm(*[column.denominator for column in columns])
        self.factors = [self.denominator // column.denominator for column in columns]
        integers = [column.integers for column in columns]

        self.groups: list[tuple[Active, Sequence[int], Columns]] = []
        for cell, rows in block.cells() if block.labels else [((), range(self.size))]:
            active = [(k, m) for k, m in design.active(cell) if m < len(columns)]
            values = [[column[row] for row in rows] for column in integers] if cell else integers
            self.groups.append((active, rows, [*values]))

    def _by_group(self, evaluate: Callable[[Active, Columns], list[int]]) -> list[int]:
        if len(self.groups) == 1:
            return evaluate(self.groups[0][0], self.groups[0][2])
        results = [0] * self.size
        for active, rows, columns in self.groups:
            for row, result in zip(rows, evaluate(active, columns)):
                results[row] = result
        return results

    def _by_monomial(self, coefficients: Sequence[int], active: Active) -> dict[int, int]:
        gathered: dict[int, int] = defaultdict(int)
        for k, monomial in active:
            gathered[monomial] += coefficients[k] * self.factors[monomial]
        return gathered

    def linear(self, coefficients: Sequence[int], denominator: int) -> Column:
        """x·b for each row, with b given for each product."""

        def evaluate(active: Active, columns: Columns) -> list[int]:
            return _combination(self._by_monomial(coefficients, active), columns)

        return Column(self._by_group(evaluate), denominator * self.denominator)

    def quadratic(self, matrix: Matrix, denominator: int) -> Column:
        """xᵀAx for each row, with A symmetric."""

        def evaluate(active: Active, columns: Columns) -> list[int]:
            gathered: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
            for k, monomial in active:
                for other, entry in self._by_monomial(matrix[k], active).items():
                    gathered[max(monomial, other)][min(monomial, other)] += (
                        entry * self.factors[monomial]
                    )
            totals = _combination(gathered.pop(0), columns)
            for monomial, entries in gathered.items():
                part = map(mul, columns[monomial], _combination(entries, columns))
                totals = list(map(add, totals, part))
            return totals

        return Column(self._by_group(evaluate), denominator * self.denominator**2)


def _combination(coefficients: Mapping[int, int], columns: Columns) -> list[int]:
    totals = [coefficients.get(0, 0)] * len(columns[0])
    for monomial, c in coefficients.items():
        if monomial and c:
            totals = [total + c * value for total, value in zip(totals, columns[monomial])]
    return totals
