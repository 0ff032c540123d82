"""The table of sums, by whichever way is quickest for these columns on this Python."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from itertools import repeat
from operator import add, lshift, mul

from ...core import Matrix, dot
from ..sums import cross_products_with_ones

# From 3.12, `dot` is a loop in C, which is hard to beat on few columns.
_FEWEST_FOR_DISTANCES, _FEWEST_TO_PACK = (24, 24) if sys.version_info >= (3, 12) else (2, 9)
_HAS_ACCURATE_DISTANCES = sys.implementation.name == "cpython" and sys.version_info >= (3, 10)
_LONGEST = 2**24


def quick_cross_products(columns: Sequence[Sequence[int]], weights: Sequence[int] = ()) -> Matrix:
    if _HAS_ACCURATE_DISTANCES and len(columns) >= _FEWEST_FOR_DISTANCES and not weights:
        table = cross_products_by_distances(columns)
        if table:
            return table
    if len(columns) >= _FEWEST_TO_PACK:
        return packed_cross_products(columns, weights)
    return cross_products_with_ones(columns, weights)


def cross_products_of_powers(
    columns: Sequence[Sequence[int]], weights: Sequence[int] = ()
) -> Matrix:
    """The table for x, x², … and y. Σxⁱxʲ depends only on i + j, so most of its entries repeat."""
    *powers, y = columns
    ones = weights or [1] * len(y)
    highest, weighted_y = (list(map(mul, ones, column)) for column in (powers[-1], y))
    moments = [sum(ones), *(dot(u, power) for u in (ones, highest) for power in powers)]
    with_y = [sum(weighted_y), *(dot(weighted_y, column) for column in columns)]
    size = len(powers) + 1
    return [*([*moments[i : i + size], with_y[i]] for i in range(size)), with_y]


def cross_products_by_distances(columns: Sequence[Sequence[int]]) -> Matrix | None:
    """Σuv = (Σu² + Σv² − Σ(u − v)²) / 2, where each sum of squares is a squared distance.

    Python finds a distance in C, to within one part in 2⁵². Its square is a whole number here, and
    up to 2⁴⁸ it is then off by less than 1/6, so rounding gives it exactly. What is too long for
    that is multiplied out as usual. If many columns are, the answer is None.
    """
    # The first row shows at no cost whether the numbers are far too long, or beyond a float.
    points = [tuple(column) if abs(column[0]) <= _LONGEST else () for column in columns]
    try:
        squares = [_square(math.hypot(*point)) if point else None for point in points]
    except OverflowError:
        return None
    if squares.count(None) > len(columns) / 2:
        return None

    def product(i: int, j: int) -> int:
        first, second = squares[i], squares[j]
        if first is not None and second is not None:
            gap = _square(math.dist(points[i], points[j])) if i != j else 0
            if gap is not None:
                return (first + second - gap) // 2
        return dot(columns[i], columns[j])

    table = [[len(columns[0]), *map(sum, columns)]]
    for i in range(len(columns)):
        known = [row[i + 1] for row in table]
        table.append(known + [product(i, j) for j in range(i, len(columns))])
    return table


def _square(distance: float) -> int | None:
    return round(distance**2) if distance <= _LONGEST else None


# Many sums for the price of one, by packing the values of a row into one long integer.
#
# If 3, 5 and 7 are packed as 003 005 007, then twice that number is 006 010 014: one multiplication
# has done three. All that it takes is room enough between the values for their sums to grow into.


def bits_in(column: Sequence[int]) -> int:
    return max(max(column), -min(column)).bit_length()


def pack(rows: Sequence[int], column: Sequence[int], width: int) -> list[int]:
    """The packed rows, with one more value at the end of each."""
    return list(map(add, map(lshift, rows, repeat(width)), column))


def unpack(total: int, size: int, width: int) -> list[int]:
    """The values in a packed number, each of which may be negative."""
    half, values = 1 << width - 1, []
    for _ in range(size):
        total, last = divmod(total + half, 2 * half)
        values.append(last - half)
    return values[::-1]


def packed_cross_products(columns: Sequence[Sequence[int]], weights: Sequence[int] = ()) -> Matrix:
    """The table of sums, with one dot product for each of its rows."""
    count = sum(weights) if weights else len(columns[0])
    width = 2 * max(map(bits_in, columns)) + count.bit_length() + 2
    table, rows = [[count]], [1] * len(columns[0])
    for column in columns:
        rows = pack(rows, column, width)
        weighted = list(map(mul, weights, column)) if weights else column
        totals = unpack(dot(weighted, rows), len(table) + 1, width)
        for earlier, total in zip(table, totals):
            earlier.append(total)
        table.append(totals)
    return table
