"""A column of exact numbers: integers over one denominator.

1.5, 2.25 and 3 are 150, 225 and 300 over 100. Work on each row is then work on integers, which
Python does exactly and quickly. `Fraction`, tens of times slower, is kept for the few results.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain, repeat
from math import gcd, lcm
from operator import add, mul, sub, truediv

from .exact import TRUSTED_SQUARES, divide, dot


class Column:
    """Exact numbers. No method changes a column.

    >>> x = Column([150, 225, 300], 100)
    >>> x.mean(), x.centered().floats()
    (Fraction(9, 4), [-0.75, 0.0, 0.75])
    """

    __slots__ = ("denominator", "integers")

    def __init__(self, integers: Sequence[int], denominator: int = 1) -> None:
        self.integers = integers
        self.denominator = denominator

    def __len__(self) -> int:
        return len(self.integers)

    def __getitem__(self, row: int) -> Fraction:
        return Fraction(self.integers[row], self.denominator)

    def total(self) -> Fraction:
        """Σx"""
        return Fraction(sum(self.integers), self.denominator)

    def mean(self) -> Fraction:
        """x̄ = Σx / n"""
        return self.total() / len(self)

    def dot(self, other: Column) -> Fraction:
        """Σxy"""
        return Fraction(dot(self.integers, other.integers), self.denominator * other.denominator)

    def centered(self) -> Column:
        """x − x̄, kept in integers as (n·x − Σx) / n."""
        n, total = len(self), sum(self.integers)
        return Column([n * value - total for value in self.integers], n * self.denominator)

    def sorted(self) -> Column:
        return Column(sorted(self.integers), self.denominator)

    def range(self) -> tuple[Fraction, Fraction]:
        """The smallest and the largest value."""
        lowest, highest = min(self.integers), max(self.integers)
        return Fraction(lowest, self.denominator), Fraction(highest, self.denominator)

    def __add__(self, other: Column) -> Column:
        common = lcm(self.denominator, other.denominator)
        return Column(list(map(add, self.over(common), other.over(common))), common)

    def __sub__(self, other: Column) -> Column:
        common = lcm(self.denominator, other.denominator)
        return Column(list(map(sub, self.over(common), other.over(common))), common)

    def __mul__(self, other: Column) -> Column:
        products = list(map(mul, self.integers, other.integers))
        return Column(products, self.denominator * other.denominator)

    def __pow__(self, power: int) -> Column:
        if power == 1:
            return self
        if power == 2:
            return self * self
        return Column([value**power for value in self.integers], self.denominator**power)

    def over(self, denominator: int) -> Sequence[int]:
        """The numerators over another denominator, a multiple of this column's."""
        factor = denominator // self.denominator
        return self.integers if factor == 1 else [value * factor for value in self.integers]

    def reduced(self) -> Column:
        """The same values over the smallest denominator."""
        shared = gcd(self.denominator, *self.integers)
        return Column([value // shared for value in self.integers], self.denominator // shared)

    def take(self, rows: Sequence[int]) -> Column:
        """The given rows, in the given order."""
        if isinstance(rows, range) and rows.step == 1:
            part = self.integers[rows.start : rows.stop]
            return Column(part.tolist() if isinstance(part, array) else part, self.denominator)
        taken = map(self.integers.__getitem__, rows)
        is_compact = isinstance(self.integers, array)
        return Column(array("q", taken) if is_compact else list(taken), self.denominator)

    def floats(self) -> list[float]:
        """Each value, rounded once."""
        try:
            return list(map(truediv, self.integers, repeat(self.denominator)))
        except OverflowError:  # Again, slowly, for the sake of the message.
            return [divide(value, self.denominator) for value in self.integers]

    def is_whole(self) -> bool:
        """Whether all are whole numbers, which are taken to be free of rounding error."""
        return self.denominator == 1 or not any(map(self.denominator.__rmod__, self.integers))

    def is_constant(self, spread: Fraction) -> bool:
        """Whether the spread, Σ(x − x̄)², is nothing, or no more than rounding would leave."""
        if self.is_whole():
            return spread == 0
        return spread * TRUSTED_SQUARES <= spread + self.total() ** 2 / len(self)


def repeated(value: Fraction, size: int) -> Column:
    """A column with the same value in every row."""
    return Column([value.numerator] * size, value.denominator)


def concatenate(parts: Iterable[Column]) -> Column:
    """One column from several, at eight bytes a value where they fit."""
    kept = [Column(_compact(part.integers), part.denominator) for part in parts]
    common = lcm(*[part.denominator for part in kept])
    pieces = [_compact(part.over(common)) for part in kept]
    if not all(isinstance(piece, array) for piece in pieces):
        return Column(list(chain.from_iterable(pieces)), common)
    joined = array("q")
    for piece in pieces:
        joined.extend(piece)
    return Column(joined, common)


def _compact(integers: Sequence[int]) -> Sequence[int]:
    if isinstance(integers, array):
        return integers
    try:  # Twice as fast as handing the list to `array`.
        return array("q", struct.pack(f"{len(integers)}q", *integers))
    except struct.error:
        return integers
