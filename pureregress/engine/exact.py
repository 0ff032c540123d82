"""What the package needs of exact numbers beyond the core: to round them, and to rearrange them."""

from __future__ import annotations

import math
import struct
from array import array
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, repeat
from operator import iadd, truediv
from typing import Any

from ..core import Column, numerators, root
from ..errors import BeyondFloats

# How far rounding may have moved a value before it came to us, in parts per 10¹⁴.
PARTS = 10**14
EXACT, DOUBLE, SINGLE = 0, 1, 10**8  # Whole numbers; floats and decimals; float32.

# One number


def divide(numerator: int, denominator: int) -> float:
    """The float nearest to a ratio of integers, which is what Python's `/` gives."""
    try:
        return numerator / denominator
    except OverflowError:
        raise beyond_floats("A result", numerator, denominator) from None


def to_float(value: Fraction) -> float:
    """The float nearest to an exact value."""
    return divide(value.numerator, value.denominator)


def close_root(value: Fraction, bits: int = 128) -> Fraction:
    """A square root to work on with: exact if it is a fraction, and else good to so many bits."""
    roots = [math.isqrt(part) for part in value.as_integer_ratio()]
    if Fraction(*roots) ** 2 == value:
        return Fraction(*roots)
    shift = Fraction(2) ** (bits + roots[1].bit_length() - roots[0].bit_length())
    return math.isqrt(int(value * shift**2)) / shift


def with_sign(size: float, of: Fraction | int) -> float:
    """Give a root back the sign that squaring took away."""
    return -size if of.numerator < 0 else size


def log_of_ratio(numerator: int, denominator: int) -> float:
    """The natural logarithm of a ratio that may be beyond the range of a float."""
    if abs(numerator.bit_length() - denominator.bit_length()) < 1000:
        return math.log(numerator / denominator)
    return math.log(numerator) - math.log(denominator)


def beyond_floats(what: str, numerator: int, denominator: int) -> BeyondFloats:
    """The error for an exact result that no float can hold."""
    exponent = round(math.log10(abs(numerator)) - math.log10(abs(denominator)))
    return BeyondFloats(
        f"{what} is about 1e{exponent}, which is beyond the range of a float. "
        "Rescale the data, for instance by changing its units."
    )


def log10_of(value: Fraction) -> float:
    """log₁₀|value|, for any size. 0 is taken as very small."""
    return math.log10(abs(value.numerator)) - math.log10(value.denominator) if value else -1e9


def sqrt(value: Fraction) -> float:
    """The float nearest to the square root of an exact value.

    >>> sqrt(Fraction(10**400, 4))
    5e+199
    """
    try:
        return root(value)
    except OverflowError:
        raise beyond_floats("A result", math.isqrt(int(value)), 1) from None


# A column


def floats(column: Column) -> list[float]:
    """Each value, rounded once."""
    try:
        return list(map(truediv, column.integers, repeat(column.denominator)))
    except OverflowError:  # Again, slowly, for the sake of the message.
        return [divide(value, column.denominator) for value in column.integers]


def ratios(column: Column, divisors: Column) -> list[float]:
    """Each value over its divisor, rounded once; nan where the divisor is 0."""
    common = math.lcm(column.denominator, divisors.denominator)
    try:
        return list(map(truediv, numerators(column, common), numerators(divisors, common)))
    except ArithmeticError:  # Again, slowly, to find where.
        pairs = zip(numerators(column, common), numerators(divisors, common))
        return [divide(value, divisor) if divisor else math.nan for value, divisor in pairs]


def over(column: Column, unit: Fraction) -> list[float]:
    """Each value in a unit that is itself only good to 64 bits or so, rounded once."""
    divisor = unit * column.denominator
    if divisor < 2**64:  # Too small to be rounded to a whole number.
        return floats(column * (1 / unit))
    return floats(Column(column.integers, round(divisor)))


def extent(column: Column) -> tuple[Fraction, Fraction]:
    """The smallest and the largest value."""
    lowest, highest = min(column.integers), max(column.integers)
    return Fraction(lowest, column.denominator), Fraction(highest, column.denominator)


def is_whole(column: Column) -> bool:
    return column.denominator == 1 or not any(map(column.denominator.__rmod__, column.integers))


def reduced(column: Column) -> Column:
    """The same values over the smallest denominator."""
    shared = math.gcd(column.denominator, *column.integers)
    return Column([value // shared for value in column.integers], column.denominator // shared)


def take(column: Column, rows: Sequence[int]) -> Column:
    """The given rows, in the given order."""
    taken = picked(column.integers, rows)
    if isinstance(column.integers, array):
        if isinstance(rows, range) and isinstance(taken, array):
            taken = taken.tolist()  # A run of rows is about to be worked on, and a list is quicker.
        else:
            taken = _compact(taken)
    return marked(Column(taken, column.denominator), known_rounding(column))


class AllBut(array):  # type: ignore[type-arg]  # It takes no type before Python 3.12.
    """All the positions but for some `gaps`. The `runs` between those are quick to copy."""

    gaps: list[int]
    runs: list[slice]


def without(rows: Iterable[int], size: int) -> Sequence[int]:
    """The positions below `size` that are not among `rows`."""
    kept = AllBut("q")
    kept.gaps = sorted(rows)
    if not kept.gaps:
        return range(size)
    kept.runs = [slice(a + 1, b) for a, b in zip([-1, *kept.gaps], [*kept.gaps, size]) if b > a + 1]
    for run in kept.runs:
        kept.extend(range(run.start, run.stop))
    return kept


def picked(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    """The values at these positions."""
    if isinstance(rows, range) and rows.step == 1:
        return values[rows.start : rows.stop]
    if values == range(len(values)):
        return rows[:]
    if isinstance(rows, AllBut) and isinstance(values, (list, array)):
        return reduce(iadd, map(values.__getitem__, rows.runs), values[:0])
    return [values[row] for row in rows]


def concatenate(parts: Iterable[Column]) -> Column:
    """One column from several, at eight bytes a value where they fit."""
    kept, rounding = [], EXACT
    for part in parts:
        kept.append(Column(_compact(part.integers), part.denominator))
        rounding = max(rounding, known_rounding(part))
    common = math.lcm(*[part.denominator for part in kept])
    pieces = [
        part.integers if part.denominator == common else _compact(list(numerators(part, common)))
        for part in kept
    ]
    if not all(isinstance(piece, array) for piece in pieces):
        return marked(Column(list(chain.from_iterable(pieces)), common), rounding)
    joined = array("q")
    for piece in pieces:
        joined.extend(piece)
    return marked(Column(joined, common), rounding)


def _compact(integers: Sequence[int]) -> Sequence[int]:
    if isinstance(integers, array):
        return integers
    try:  # Twice as fast as handing the list to `array`.
        return array("q", struct.pack(f"{len(integers)}q", *integers))
    except struct.error:
        return integers


# The rounding that a column came with


class _Marked(Column):
    rounding: int


def marked(column: Column, rounding: int) -> Column:
    """The column, with a note of what its source is known to have done to the values."""
    if rounding == EXACT:
        return column
    same = _Marked(column.integers, column.denominator)
    same.rounding = rounding
    return same


def known_rounding(column: Column) -> int:
    return column.rounding if isinstance(column, _Marked) else EXACT


def possible_rounding(column: Column) -> int:
    """Whole numbers are taken to be exact. Any others may have been through a float."""
    return known_rounding(column) or (EXACT if is_whole(column) else DOUBLE)
