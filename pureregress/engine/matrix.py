"""X itself: the model's columns on some rows, whether those that were fitted or new ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import lcm

from ..core import Column, numerators
from .sums import Sums


class ModelMatrix:
    """A column of ones, and then the given columns.

    >>> x = ModelMatrix([Column([1, 2, 3])], 3)
    >>> x.times(Column([10, 2])).integers
    [12, 14, 16]
    """

    def __init__(self, columns: Sequence[Column], size: int) -> None:
        self.columns, self.size = columns, size

    def times(self, b: Column) -> Column:
        """X·b. Columns beyond the end of b count for nothing."""
        constant, *amounts = b.integers
        return combination(constant, zip(amounts, self.columns), b.denominator, self.size)

    def column(self, k: int) -> Column:
        return self.times(Column([0] * k + [1]))

    def quadratic(self, matrix: Sequence[Column]) -> Column:
        """xᵀ·A·x for each row x, given the rows of a symmetric A over one denominator."""
        common = lcm(*[column.denominator for column in self.columns])
        xs = [Column(list(numerators(column, common))) for column in self.columns]
        totals = [matrix[0].integers[0] * common**2] * self.size
        for k, (row, x) in enumerate(zip(matrix[1:], xs), 1):
            # Each entry to the left of the diagonal stands for its mirror image too.
            first, *others = [2 * entry for entry in row.integers[:k]]
            left, own = combination(first * common, zip(others, xs), 1, self.size), row.integers[k]
            totals = [t + u * (v + own * u) for t, u, v in zip(totals, x.integers, left.integers)]
        return Column(totals, matrix[0].denominator * common**2)

    def sums(self, y: Column, weights: Column | None) -> Sums:
        """The sums for a fit of y on these columns."""
        return Sums.of([*self.columns, y], weights)


def combination(
    constant: int, terms: Iterable[tuple[int, Column]], denominator: int, size: int
) -> Column:
    """(constant + Σ amount·column) / denominator"""
    used = [(amount, column) for amount, column in terms if amount]
    common = lcm(*[column.denominator for _, column in used])
    totals = [constant * common] * size
    for amount, column in used:
        factor = amount * (common // column.denominator)
        totals = [total + factor * value for total, value in zip(totals, column.integers)]
    return Column(totals, denominator * common)
