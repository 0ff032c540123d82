"""All that a fit needs to know of its rows: XᵀX, Xᵀy and yᵀy, in one table of integers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import add
from typing import NamedTuple

from ..core import Column, Matrix, cross_products, dot

Summation = Callable[[Sequence[Sequence[int]], Sequence[int]], Matrix]


def cross_products_with_ones(
    columns: Sequence[Sequence[int]], weights: Sequence[int] = ()
) -> Matrix:
    """The core's table, bordered by that of a column of ones, whose products are plain totals.

    >>> cross_products_with_ones([[1, 2, 3], [2, 4, 7]])
    [[3, 6, 13], [6, 14, 31], [13, 31, 69]]
    """
    count = sum(weights) if weights else len(columns[0])
    totals = [dot(weights, u) if weights else sum(u) for u in columns]
    inner = cross_products(columns, weights)
    return [[count, *totals], *[[total, *row] for total, row in zip(totals, inner)]]


class Sums(NamedTuple):
    """The sums of products of some columns. Column 0 is the ones, and the last is y.

    >>> sums = Sums.of([Column([1, 2, 3]), Column([20, 39, 61], 10)])
    >>> sums.product(1, 2), sums.mean(2)
    (Fraction(281, 10), Fraction(4, 1))
    """

    table: Matrix  # The cross-products of the columns' integers.
    scales: list[int]  # The denominator of each column.
    weight_scale: int
    n: int

    @classmethod
    def of(
        cls,
        columns: Sequence[Column],
        weights: Column | None = None,
        summation: Summation = cross_products_with_ones,
    ) -> Sums:
        """The sums of a column of ones and these columns, of which the last is y."""
        table = summation([c.integers for c in columns], weights.integers if weights else ())
        scales = [1, *[column.denominator for column in columns]]
        return cls(table, scales, weights.denominator if weights else 1, len(columns[0]))

    def product(self, i: int, j: int) -> Fraction:
        """Σw·u·v for columns i and j."""
        return Fraction(self.table[i][j], self.scales[i] * self.scales[j] * self.weight_scale)

    def mean(self, k: int) -> Fraction:
        """ū = Σw·u / Σw"""
        return Fraction(self.table[0][k], self.table[0][0] * self.scales[k])

    def centered_product(self, i: int, j: int) -> Fraction:
        """Σw·(u − ū)(v − v̄) = Σw·u·v − Σw·u·Σw·v / Σw"""
        count, totals = self.table[0][0], self.table[0]
        centered = count * self.table[i][j] - totals[i] * totals[j]
        return Fraction(centered, count * self.scales[i] * self.scales[j] * self.weight_scale)

    def varying_share(self, k: int) -> float:
        """Σw·(u − ū)² / Σw·u², in which the scales cancel."""
        whole = self.table[0][0] * self.table[k][k]
        return (whole - self.table[0][k] ** 2) / whole

    def rows(self) -> list[Column]:
        """Every `product`, over one denominator."""
        common = lcm(*self.scales)
        table = self._over([common] * len(self.scales), self.weight_scale)
        return [Column(row, common**2 * self.weight_scale) for row in table]

    def take(self, columns: Sequence[int]) -> Sums:
        """The sums of only these columns."""
        table = [[self.table[i][j] for j in columns] for i in columns]
        return self._replace(table=table, scales=[self.scales[k] for k in columns])

    def plus(self, other: Sums) -> Sums:
        """The sums of two batches of rows together."""
        scales = list(map(lcm, self.scales, other.scales))
        weight_scale = lcm(self.weight_scale, other.weight_scale)
        tables = self._over(scales, weight_scale), other._over(scales, weight_scale)
        table = [list(map(add, mine, theirs)) for mine, theirs in zip(*tables)]
        return Sums(table, scales, weight_scale, self.n + other.n)

    def minus(self, other: Sums) -> Sums:
        """The sums without those of some of the rows."""
        negated = [[-total for total in row] for row in other.table]
        return self.plus(other._replace(table=negated, n=-other.n))

    def _over(self, scales: list[int], weight_scale: int) -> Matrix:
        if (scales, weight_scale) == (self.scales, self.weight_scale):
            return self.table
        factors = [new // old for new, old in zip(scales, self.scales)]
        shared = weight_scale // self.weight_scale
        return [
            [total * shared * own * other for total, other in zip(row, factors)]
            for row, own in zip(self.table, factors)
        ]

    def combined(self, recipes: Sequence[Mapping[int, Fraction]]) -> Sums:
        """The sums of new columns. A recipe gives the amount of each old column in a new one."""
        amounts = [
            Column.of([amount / self.scales[j] for j, amount in recipe.items()])
            for recipe in recipes
        ]

        def mixed(totals: Sequence[int]) -> list[int]:
            return [
                dot(own.integers, [totals[j] for j in recipe])
                for own, recipe in zip(amounts, recipes)
            ]

        table = [mixed(column) for column in zip(*map(mixed, self.table))]
        return self._replace(table=table, scales=[own.denominator for own in amounts])
