"""Columns that are 0 in all but one level's rows, without writing out the zeros.

A factor of 200 levels has 199 columns, but each row is in only one. So such columns are handled
together, as a *bundle*: one column of numbers, and the factors whose levels switch it on. The
product of two bundles is summed by the levels of their factors alone, so that the sums grow with
the levels and the pairs of levels, and never with the combinations of all the factors.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, repeat
from math import lcm
from operator import getitem, mul
from typing import NamedTuple

from ...core import Column, numerators
from ..matrix import ModelMatrix
from ..sums import Sums
from .summation import bits_in, cross_products_of_powers, pack, quick_cross_products, unpack

Factors = tuple[str, ...]  # In sorted order.
Cell = tuple[str, ...]  # A level of each.
Labels = Mapping[str, Sequence[str]]  # For each factor, its level in each row.
Pair = tuple[Factors, int, int]  # Two columns of numbers, to be multiplied and summed by cell.


class Bundle(NamedTuple):
    factors: Factors
    numbers: int  # The position of a column of numbers. 0 is the ones.
    copy: int = 0  # A formula may ask for one column twice, as x + I(x) does.


Layout = Mapping[Bundle, Mapping[Cell, int]]  # For each bundle, the column of X for each cell.


def pair_of(first: Bundle, second: Bundle) -> Pair:
    low, high = sorted([first.numbers, second.numbers])
    return tuple(sorted({*first.factors, *second.factors})), low, high


def pairs_among(bundles: Iterable[Bundle], y: int) -> set[Pair]:
    """What has to be summed by level for these bundles, with the ones and with y."""
    every = {Bundle((), 0), *bundles, Bundle((), y)}
    if not any(bundle.factors for bundle in every):
        return set()
    pairs = combinations_with_replacement(every, 2)
    return {pair_of(first, second) for first, second in pairs if first.factors or second.factors}


class LevelSums(NamedTuple):
    """The sums of a model whose levels need not all be known yet."""

    overall: Sums  # Of the columns of numbers.
    by_level: dict[Pair, dict[Cell, int]]  # In the same integers.

    @classmethod
    def of(
        cls,
        numbers: Sequence[Column],
        weights: Column | None,
        labels: Labels,
        pairs: set[Pair],
        are_powers: bool = False,
    ) -> LevelSums:
        """`numbers` are the columns after the ones, which may be x, x², … The last is y."""
        summation = cross_products_of_powers if are_powers else quick_cross_products
        overall = Sums.of(numbers, weights, summation)
        return cls(overall, _sum_by_level(numbers, weights, labels, pairs) if pairs else {})

    def plus(self, other: LevelSums) -> LevelSums:
        overall = self.overall.plus(other.overall)
        by_level = {}
        for pair in self.by_level:
            totals = dict(self._over(overall, pair))
            for cell, total in other._over(overall, pair).items():
                totals[cell] = totals.get(cell, 0) + total
            by_level[pair] = totals
        return LevelSums(overall, by_level)

    def _over(self, other: Sums, pair: Pair) -> dict[Cell, int]:
        _, i, j = pair
        new, old = (s.scales[i] * s.scales[j] * s.weight_scale for s in (other, self.overall))
        totals = self.by_level[pair]
        return totals if new == old else {cell: t * (new // old) for cell, t in totals.items()}

    def levels(self, factor: str) -> set[str]:
        """The levels that have occurred."""
        pair = min(pair for pair in self.by_level if factor in pair[0])
        return {cell[pair[0].index(factor)] for cell in self.by_level[pair]}

    def laid_out(self, layout: Layout) -> Sums:
        """The sums of the columns of X, and of y."""
        y = sum(map(len, layout.values()))
        layout = {**layout, Bundle((), len(self.overall.table) - 1): {(): y}}
        numbers = {k: b.numbers for b, columns in layout.items() for k in columns.values()}
        if not self.by_level:
            return self.overall.take([numbers[k] for k in range(y + 1)])
        table = [[0] * (y + 1) for _ in range(y + 1)]
        for first, second in combinations_with_replacement(layout, 2):
            for mine, theirs, total in self._products(first, second):
                if mine in layout[first] and theirs in layout[second]:
                    i, j = layout[first][mine], layout[second][theirs]
                    table[i][j] = table[j][i] = total
        scales = [self.overall.scales[numbers[k]] for k in range(y + 1)]
        return self.overall._replace(table=table, scales=scales)

    def _products(self, first: Bundle, second: Bundle) -> Iterator[tuple[Cell, Cell, int]]:
        """Each sum for two bundles, with the cell of either that it belongs to."""
        factors, i, j = pair = pair_of(first, second)
        totals = self.by_level[pair] if factors else {(): self.overall.table[i][j]}
        mine, theirs = ([factors.index(name) for name in b.factors] for b in (first, second))
        for cell, total in totals.items():
            yield tuple([cell[k] for k in mine]), tuple([cell[k] for k in theirs]), total


def _cells(labels: Labels, factors: Factors) -> Iterable[Cell]:
    return zip(*[labels[name] for name in factors])


def _sum_by_level(
    numbers: Sequence[Column], weights: Column | None, labels: Labels, pairs: set[Pair]
) -> dict[Pair, dict[Cell, int]]:
    columns = [[1] * len(numbers[0]), *[column.integers for column in numbers]]
    count = sum(weights.integers) if weights else len(numbers[0])
    bits = list(map(bits_in, columns))
    partners: dict[tuple[Factors, int], list[int]] = defaultdict(list)
    for factors, i, j in sorted(pairs):
        partners[factors, i].append(j)

    by_level: dict[Pair, dict[Cell, int]] = {pair: {} for pair in pairs}
    packed: dict[tuple[int, ...], Sequence[int]] = {}
    for (factors, i), others in partners.items():
        if others == [0] and not weights:
            by_level[factors, 0, 0] = dict(Counter(_cells(labels, factors)))
            continue
        width = bits[i] + max(bits[j] for j in others) + count.bit_length() + 2
        if (key := (width, *others)) not in packed:
            rows = columns[others[0]]
            for j in others[1:]:
                rows = pack(rows, columns[j], width)
            packed = {key: rows}  # Factors that need the same rows come one after another.
        products: Iterable[int] = map(mul, packed[key], columns[i]) if i else packed[key]
        if weights:
            products = map(mul, products, weights.integers)
        totals: dict[Cell, int] = defaultdict(int)
        for cell, product in zip(_cells(labels, factors), products):
            totals[cell] += product
        for cell, total in totals.items():
            for j, part in zip(others, unpack(total, len(others), width)):
                by_level[factors, i, j][cell] = part
    return by_level


class LevelMatrix(ModelMatrix):
    """X as bundles. `columns` are the columns of numbers, after the ones."""

    def __init__(self, columns: Sequence[Column], size: int, labels: Labels, layout: Layout):
        super().__init__(columns, size)
        self.labels, self.layout = labels, layout
        self._width = sum(map(len, layout.values()))
        self._common = lcm(*[column.denominator for column in columns])
        numbers = [
            [self._common] * size,
            *[list(numerators(column, self._common)) for column in columns],
        ]
        # For each bundle, the column of X that each row is in, and the row's number there.
        self._bundles = [(self._positions(bundle), numbers[bundle.numbers]) for bundle in layout]

    def _positions(self, bundle: Bundle) -> list[int]:
        """A row at the baseline is in no column, and is sent to one past the last."""
        if not bundle.factors:
            return [self.layout[bundle][()]] * self.size
        cells = _cells(self.labels, bundle.factors)
        return list(map(self.layout[bundle].get, cells, repeat(self._width)))

    def _padded(self, b: Column) -> list[int]:
        return [*b.integers, *[0] * (self._width + 1 - len(b))]

    def times(self, b: Column) -> Column:
        amounts, totals = self._padded(b), [0] * self.size
        for columns, (positions, values) in zip(self.layout.values(), self._bundles):
            if any(amounts[k] for k in columns.values()):
                totals = [t + amounts[k] * v for t, k, v in zip(totals, positions, values)]
        return Column(totals, b.denominator * self._common)

    def quadratic(self, matrix: Sequence[Column]) -> Column:
        entries = [*map(self._padded, matrix), [0] * (self._width + 1)]
        totals = [0] * self.size
        for turn, (positions, values) in enumerate(self._bundles):
            rows = list(map(entries.__getitem__, positions))
            across = [0] * self.size  # With the earlier bundles, and so to be counted twice.
            for others, numbers in self._bundles[:turn]:
                across = [t + a * v for t, a, v in zip(across, map(getitem, rows, others), numbers)]
            each = zip(totals, across, map(getitem, rows, positions), values)
            totals = [total + (2 * mixed + own * v) * v for total, mixed, own, v in each]
        return Column(totals, matrix[0].denominator * self._common**2)

    def sums(self, y: Column, weights: Column | None) -> Sums:
        pairs = pairs_among(self.layout, len(self.columns) + 1)
        return LevelSums.of([*self.columns, y], weights, self.labels, pairs).laid_out(self.layout)
