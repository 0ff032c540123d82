"""Eliminate the columns of a table of sums one by one, and so solve it and invert it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from typing import Protocol

from ..core import Column, Matrix, numerators, sweep
from .exact import PARTS
from .rank import RankRule, Remainder, nonzero_entries

_A_TENTH_OF_A_SECOND = 10**11


class Elimination(Protocol):
    """What a fit reads from an elimination. It is all in the integers of the table."""

    kept: list[int]
    remainders: dict[int, Remainder]  # Of each column that was left out, and of y.
    divisor: int
    doubt: Fraction  # The share by which a result may be off.
    grain: int  # If there is doubt: a fitted value is sure to one part in so many of y's unit.

    def inverse(self, i: int, j: int) -> int:
        """An entry of the inverse of the columns that were kept, over the divisor."""

    def turn_of(self, k: int) -> Remainder:
        """The remainder of a column that was kept."""

    def missed_before(self, starts: Sequence[int]) -> list[Fraction]:
        """What the columns to the left of each start leave of y's sum of squares."""


# It takes a table, the columns to eliminate, and a rule. The last column is y, if not among them.
Eliminate = Callable[[Matrix, Sequence[int], RankRule], Elimination]


class Sweeps:
    """The exact elimination: the core's `sweep`, for each column that adds something new."""

    doubt, grain = Fraction(0), 0

    def __init__(self, table: Matrix, columns: Sequence[int], rule: RankRule) -> None:
        self._rows, self.divisor = [list(row) for row in table], 1
        self.kept: list[int] = []
        self.remainders: dict[int, Remainder] = {}
        self._turns: dict[int, Remainder] = {}
        self._missed: dict[int, tuple[int, int]] = {}
        for k in columns:
            self._missed[k] = self._rows[-1][-1], self.divisor
            self._turns[k] = remainder = self._remainder(k)
            if rule.adds_nothing(k, *remainder):
                self.remainders[k] = remainder
            else:
                self.divisor = sweep(self._rows, k, self.divisor)
                self.kept.append(k)
        if (y := len(table) - 1) not in columns:
            self.remainders[y] = self._remainder(y)

    def _remainder(self, k: int) -> Remainder:
        """Column k has its coefficients in the rows that were swept, and its SSE in its own."""
        residual = {j: -self._rows[j][k] for j in self.kept}
        residual[k] = self.divisor
        return Remainder(residual, self._rows[k][k] * self.divisor)

    def inverse(self, i: int, j: int) -> int:
        return -self._rows[i][j]

    def turn_of(self, k: int) -> Remainder:
        return self._turns[k]

    def missed_before(self, starts: Sequence[int]) -> list[Fraction]:
        return [Fraction(*self._missed[start]) for start in starts]


def elimination_for(table: Matrix) -> Eliminate:
    """`Sweeps`, unless its integers would grow to thousands of digits."""
    if exact_cost(table) <= _A_TENTH_OF_A_SECOND:
        return Sweeps
    from .large.wide import DecimalElimination

    return DecimalElimination


def exact_cost(table: Matrix) -> int:
    """Exact sweeps take size³ products, of integers that grow to the bits of the diagonal."""
    bits = sum([row[k].bit_length() for k, row in enumerate(table[:-1])])
    return len(table) ** 3 * bits**2


def invert(matrix: Sequence[Column], noise: Sequence[Column] = ()) -> list[Column] | None:
    """The inverse of a covariance matrix, or None if it has none.

    If the matrix is not exact, `noise` is the covariance of its errors.

    >>> [row.integers for row in invert([Column([2, 1]), Column([1, 1])])]
    [[1, -1], [-1, 2]]
    """
    common, columns = lcm(*[row.denominator for row in matrix]), range(len(matrix))
    table = [list(numerators(row, common)) for row in matrix]
    errors = ([e * common * PARTS**2 // row.denominator for e in row.integers] for row in noise)
    done = elimination_for(table)(table, columns, RankRule(nonzero_entries(errors), {}))
    if done.remainders:
        return None
    return [Column([done.inverse(i, j) * common for j in columns], done.divisor) for i in columns]
