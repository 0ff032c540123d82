"""What only size needs: samples, shortlists, and floats where those are safe.

A reader who wants the statistics can skip this.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, compress, count, repeat
from operator import gt, mul, sub, truediv

from ..core import Column
from ..engine.conversion import from_binary
from ..engine.diagnostics import Influence
from ..engine.exact import floats, to_float
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..formulas.design import Design
from ..formulas.frame import Frame

# Any pattern that is large enough to matter is beyond doubt in so many rows.
_FEWEST_IN_A_SAMPLE, _MOST_IN_A_SAMPLE = 3000, 10_000
_RUN = 100  # Neighbours stay together in a sample, so that their dependence shows.
_MOST_CHEAP_COLUMNS = 40
_LEVERAGE_PRODUCTS = 20_000
_FEWEST_SUSPECTS = 30
_MOST_CANCELLATION = 10**5  # Of a float's 16 digits, this leaves a residual 11.


def sample_size(design: Design) -> int:
    """Each predictor is gone through in turn, so the more of them, the fewer rows."""
    rows = _MOST_IN_A_SAMPLE * 2 // max(2, len(design.expressions))
    return max(rows, _FEWEST_IN_A_SAMPLE, 10 * len(design.names))


def sample_of(frame: Frame, size: int, including: Iterable[int] = ()) -> Frame:
    """Runs of rows from all through the data, and the rows at the given positions in it."""
    if frame.size <= size:
        return frame
    runs = size // _RUN
    starts = [run * (frame.size - _RUN) // (runs - 1) for run in range(runs)]
    chosen = {start + step for start in starts for step in range(_RUN)}
    return frame.take(sorted(chosen.union(indices_of(including, frame))))


def is_costly(fit: LeastSquares) -> bool:
    """Whether one more fit would be felt. Then only those that decide something are made."""
    return len(fit.kept) > _MOST_CHEAP_COLUMNS


def indices_of(rows: Iterable[int], frame: Frame) -> list[int]:
    """Where the rows at these positions in the data stand in the frame."""
    return [bisect_left(frame.rows, row) for row in rows]


def residuals_over(
    unit: Fraction, design: Design, b: Sequence[Fraction], sums: Sums, frame: Frame
) -> list[float]:
    """e / unit in each row, for the coefficients and the sums of the plain columns."""
    amounts = [*(each / unit for each in b), -1 / unit]  # The last is that of y.
    in_floats = not design.factors and _is_safe_in_floats(amounts, sums)
    exact, residuals = Column.of(b), []
    for rows in frame.blocks("Checking"):
        x, y = design.plain_matrix(rows), design.y(rows)
        if in_floats:
            residuals += _in_floats(-amounts[0], list(zip(amounts[1:], [*x.columns, y])))
        else:
            residuals += _over(unit, y - x.times(exact))
    return residuals


def _is_safe_in_floats(amounts: Sequence[Fraction], sums: Sums) -> bool:
    """Not if the terms are far larger than what they leave, or their integers would overflow."""
    squares = sum(amount**2 * sums.product(k, k) for k, amount in enumerate(amounts))
    bits = max(row[k].bit_length() for k, row in enumerate(sums.table))
    return squares < _MOST_CANCELLATION**2 * sums.product(0, 0) and bits < 1000


def _over(unit: Fraction, column: Column) -> list[float]:
    divisor = unit * column.denominator
    if divisor < 2**60:  # Too small to be rounded to a whole number.
        return floats(column * (1 / unit))
    return floats(Column(column.integers, round(divisor)))


def _in_floats(start: Fraction, terms: Sequence[tuple[Fraction, Column]]) -> list[float]:
    """start − Σ amount·column"""
    totals = [to_float(start)] * len(terms[0][1])
    for amount, column in terms:
        factor = to_float(amount / column.denominator)
        totals = [total - factor * value for total, value in zip(totals, column.integers)]
    return totals


def standardized(column: Column) -> list[float]:
    """Moved and scaled to lie from −1 to 1, which makes floats safe even for timestamps."""
    low, high = min(column.integers), max(column.integers)
    offsets = map(sub, column.integers, repeat((low + high) // 2))
    return list(map(truediv, offsets, repeat((high - low + 1) // 2 or 1)))


def inner(a: Iterable[float], b: Iterable[float]) -> float:
    """Σ aᵢbᵢ"""
    return float(sum(map(mul, a, b)))


def influence_of(fit: LeastSquares, design: Design, rows: Frame) -> Influence:
    """A few rows are in few of many levels, and so need only a corner of (XᵀX)⁻¹."""
    x = design.matrix(rows)
    influence = Influence(fit, x, design.y(rows), rows.weights)
    if is_costly(fit) and design.factors:
        used = [k for k in fit.kept if any(x.column(k).integers)]
        if len(used) < len(fit.kept) / 2:
            factors = x.quadratic(_corner_of_inverse(fit, used))
            # As floats, since the inverse of a wide model is itself not exact.
            influence.h = from_binary(floats(factors * (rows.weights or 1)))
    return influence


def _corner_of_inverse(fit: LeastSquares, used: list[int]) -> list[Column]:
    pairs = list(combinations_with_replacement(used, 2))
    entries = Column.of([fit.inverse(i, j) for i, j in pairs])
    table = [[0] * fit.y for _ in range(fit.y)]
    for (i, j), entry in zip(pairs, entries.integers):
        table[i][j] = table[j][i] = entry
    return [Column(row, entries.denominator) for row in table]


def large_residuals(residuals: list[float]) -> list[int]:
    """The rows that are more than 2σ from the fit, the farthest first."""
    large = compress(count(), map(gt, map(abs, residuals), repeat(2.0)))
    return sorted(large, key=lambda row: abs(residuals[row]), reverse=True)


def suspects(design: Design, frame: Frame, large: list[int]) -> list[int]:
    """The rows whose leverage is worth its cost, which grows with the square of the columns.

    Of a large table, those are the first of the `large` ones, and those at either end of a
    predictor.
    """
    width = len({column.powers for column in design.plain}) + len(design.factors)
    if frame.size <= max(_FEWEST_SUSPECTS, _LEVERAGE_PRODUCTS // width**2):
        return list(range(frame.size))
    chosen = set(large[:_FEWEST_SUSPECTS])
    for name in design.numeric_names:
        values = frame.numbers[name].integers
        chosen.update([values.index(min(values)), values.index(max(values))])
    return sorted(chosen) or [0]
