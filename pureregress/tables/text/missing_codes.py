"""Numbers such as −200 or 9999, which may stand for a missing value. They are only named."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import inf

from ..fields import Numeric

_SAMPLE = 5000  # rows


def possible_codes(numbers: Numeric, batches: Iterable[tuple[str, int, int]]) -> list[Fraction]:
    """The values that look like codes, and lie far from all the others.

    Going through a long column is slow, so a sample of it must first give some cause. That takes in
    each of the `batches` (its cells, size and start) that has a cell like 999 or -99.
    """
    integers, scale = numbers.column.integers, numbers.column.denominator
    sample = list(integers[:: len(integers) // _SAMPLE + 1])
    ends = min(sample, default=0), max(sample, default=0)
    for cells, size, start in batches:
        text, part = "\n" + cells, integers[start : start + size]
        if "\n999" in text or ("-" in text and "\n-99" in text):
            ends = min(ends[0], min(part)), max(ends[1], max(part))
    if not any(_may_be_code(Fraction(end, scale)) for end in ends):
        return []
    if not _far_out({*ends, *sample}, numbers):
        return []
    return _far_out(set(integers), numbers)


def _far_out(integers: set[int], numbers: Numeric) -> list[Fraction]:
    column, scale = numbers.column, numbers.column.denominator
    if numbers.missing and column.integers.count(0) == len(numbers.missing):
        integers.discard(0)  # It only holds their place.
    ordered = sorted(integers)
    outer = sorted({*ordered[:2], *ordered[-2:]})
    nines = {integer for integer in outer if _nines(Fraction(integer, scale)) > 1}
    codes = []
    for integer in outer:
        value, others = Fraction(integer, scale), integers - nines - {integer}
        if _may_be_code(value) and len(others) > 2:
            low, high = min(others), max(others)
            gap = Fraction(max(low - integer, integer - high), high - low)
            if gap > _least_gap(value, low, len(others)):
                is_plainly_a_code = gap > 10 and _nines(value) > 2
                if is_plainly_a_code or column.integers.count(integer) > 1:
                    codes.append(value)
    return codes


def _may_be_code(value: Fraction) -> bool:
    return _nines(value) > 1 or (value.denominator == 1 and not 0 <= value < 77)


def _least_gap(value: Fraction, lowest_other: int, others: int) -> float:
    """How many times their range a value must be from the others: less, if it is like a code."""
    if value <= -9 and lowest_other >= 0:
        return 10 / others
    if _nines(value) > 1:
        return 1
    return 10 if others > 3 else inf


def _nines(value: Fraction) -> int:
    """How many nines a value such as 999, −99.99 or 9998 is written with; 0 for any other."""
    digits = f"{float(abs(value)):.15g}".replace(".", "")
    return digits.count("9") if digits.strip("9") in ("", "8", "7") and digits[0] == "9" else 0
