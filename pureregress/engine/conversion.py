"""From Python's numbers to an exact column: what each kind of number is taken to mean.

An int, a Decimal and a Fraction mean themselves. Floats that all print with at most 15 digits
were typed by someone, and mean those decimals: 0.1 is one tenth. Any other floats were computed,
and mean their binary values. That is the rule of `core.exact`. This module gives the same columns
far more quickly, takes other libraries' arrays and missing values, and says where a bad value is.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from numbers import Integral, Rational, Real
from operator import mul, truediv
from typing import Any, Union

from ..characters import quoted
from ..core import Column
from ..errors import (
    MAX_DENOMINATOR_DIGITS,
    MAX_DIGITS,
    MAX_POWER,
    CellError,
    NotANumber,
    RegressionError,
)
from .exact import DOUBLE, SINGLE, is_whole, known_rounding, marked, reduced

Number = Union[float, Decimal, Fraction]
Numbers = Iterable[Number]

NOT_A_NUMBER = "is not a number. Fix the value, or put None for a missing one."
INFINITE = "is infinite. Fix the value, or mark it as missing."
OUT_OF_RANGE = "is beyond the range of a float. Fix the value, or rescale the column."


class Float32(float):
    """A value that was stored with 24 bits, and so is good to only six or seven digits."""


def complete_column(values: Numbers, name: str) -> Column:
    """The exact column for numbers of which none may be missing."""
    try:
        column, missing = to_column(as_list(values, name))
        if missing:
            problem = "cannot be used here. Leave the row out, or use fit(), which does so itself."
            raise CellError(missing[0], "a missing value", problem)
    except CellError as error:
        raise error.at(f"Row {error.index} (from 0)", name) from None
    if not column:
        raise RegressionError(f"{name} is empty. Give at least one number.")
    return column


def paired_columns(x: Numbers, y: Numbers, names: str = "x y") -> tuple[Column, Column]:
    """Two complete columns of the same length."""
    x_name, y_name = names.split()
    check_same_index({x_name: x, y_name: y})
    first, second = complete_column(x, x_name), complete_column(y, y_name)
    check_lengths({x_name: len(first), y_name: len(second)})
    return first, second


def check_lengths(lengths: Mapping[str, int]) -> None:
    """Refuse columns that do not pair up row by row."""
    if len(set(lengths.values())) > 1:
        (first, expected), *others = lengths.items()
        name, length = next(other for other in others if other[1] != expected)
        raise RegressionError(
            f"The lengths differ: {first} has {expected} values and {name} has {length}. "
            "Give one value for each row."
        )


def checked_degree(degree: int) -> int:
    """The degree of a polynomial, if it is one that can be fitted."""
    if not (isinstance(degree, (int, Integral)) and 0 <= degree <= MAX_POWER):
        raise RegressionError(
            f"The degree must be a whole number from 0 to {MAX_POWER}, not {degree!r}."
        )
    return int(degree)


def as_list(values: Any, name: str) -> list[Any]:
    """Any iterable as a list, which may be the caller's own and must not be changed."""
    if type(values) is list:
        return values
    is_flat = isinstance(values, Iterable) and getattr(values, "ndim", 1) == 1
    if not is_flat or isinstance(values, (str, bytes, Mapping)):
        kind = type(values).__name__
        raise RegressionError(
            f"{name} must be one list of values, such as [1, 2.5], not this {kind}."
        )
    unpacked = _unpacked(values)
    if _is_float32(values):
        return [Float32(value) if type(value) is float else value for value in unpacked]
    return unpacked


def _unpacked(values: Any) -> list[Any]:
    # Arrays unpack themselves quickly, but NumPy turns its dates into bare integers.
    if getattr(getattr(values, "dtype", None), "kind", "") not in ("M", "m"):
        for method in ("tolist", "to_list", "to_pylist"):  # NumPy and pandas; polars; Arrow.
            if hasattr(values, method):
                return list(getattr(values, method)())
    return list(values)


def _is_float32(values: Any) -> bool:
    """NumPy, pandas and polars have a dtype, Arrow a type, and Python's own array a typecode."""
    kinds = [getattr(values, name, "") for name in ("dtype", "type", "typecode")]
    names = [str(kind).lower().removesuffix("[pyarrow]") for kind in kinds]
    return any(name in ("float32", "float", "f") for name in names)


def is_missing(value: Any) -> bool:
    """Whether the value is None, a NaN, or the NA or NaT of pandas and NumPy."""
    if isinstance(value, (float, Decimal)):
        return value.is_nan() if isinstance(value, Decimal) else value != value
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return getattr(value, "ndim", None) == 0 and bool(value != value)


def is_truth(value: Any) -> bool:
    """Whether the value is True or False, Python's or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def to_column(values: Sequence[Any]) -> tuple[Column, list[int]]:
    """The exact column, with 0 for each missing value, and the positions of those."""
    kinds = set(map(type, values))
    # Among floats, an int of up to 15 digits is one more short float.
    if kinds == {int, float} and all(abs(value) < 10**15 for value in values):
        values, kinds = list(map(float, values)), {float}
    if kinds == {float} and math.isfinite(sum(values)):
        return from_floats(values), []
    if kinds == {int} and max(map(abs, values)) <= sys.float_info.max:
        return Column(list(values)), []
    singles = {kind for kind in kinds if kind.__name__ in ("Float32", "float32")}
    if singles:
        column, missing = to_column([float(v) if type(v) in singles else v for v in values])
        return _from_floats_of(column, 24, SINGLE), missing

    # A mixture: the floats are judged together, and each of the others stands for itself.
    inexact, exact, missing = [0.0] * len(values), {}, []
    for index, value in enumerate(values):
        if type(value) is float and math.isfinite(value):
            inexact[index] = value
        elif is_missing(value):
            missing.append(index)
        elif isinstance(number := _plain_number(value, index), float):
            inexact[index] = number
        else:
            exact[index] = number
    column = from_floats(inexact)
    if exact:
        total = column + from_ratios([exact.get(index, (0, 1)) for index in range(len(values))])
        column = marked(total, known_rounding(column))
    return column, missing


def _plain_number(value: Any, index: int) -> float | tuple[int, int]:
    """A float, or the numerator and denominator of any other number."""
    if isinstance(value, Decimal):
        return decimal_ratio(value, index)
    if is_truth(value):
        return int(value), 1
    if isinstance(value, (int, Rational)) and type(value).__name__ != "timedelta64":
        numerator, denominator = int(value.numerator), int(value.denominator)
        if abs(numerator).bit_length() - denominator.bit_length() > sys.float_info.max_exp - 1:
            raise CellError(index, "a number", OUT_OF_RANGE)
        return numerator, denominator
    if isinstance(value, Real) and not isinstance(value, Rational):
        if math.isinf(value):
            raise CellError(index, str(value), INFINITE)
        return float(value)
    raise NotANumber(index, quoted(str(value)), NOT_A_NUMBER)


def decimal_ratio(value: Decimal, index: int) -> tuple[int, int]:
    """A Decimal's numerator and denominator. 1e99999999 is refused before it is multiplied out."""
    text = str(value)
    if value.is_infinite():
        raise CellError(index, quoted(text), INFINITE)
    if len(text) > MAX_DIGITS:
        raise CellError(index, quoted(text), f"has more than {MAX_DIGITS} digits. Round it.")
    if value and abs(value.adjusted()) > 300 and abs(float(text)) in (0, math.inf):
        raise CellError(index, quoted(text), OUT_OF_RANGE)
    return value.as_integer_ratio() if value else (0, 1)


def from_ratios(ratios: Sequence[tuple[int, int]]) -> Column:
    """Numerators and denominators, brought over their least common denominator."""
    denominators, common = {denominator for _, denominator in ratios}, 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        if math.log10(common) > MAX_DENOMINATOR_DIGITS:
            raise RegressionError(
                f"The fractions have no common denominator within {MAX_DENOMINATOR_DIGITS} "
                "digits. Convert them to floats."
            )
    factors = {denominator: common // denominator for denominator in denominators}
    return Column([numerator * factors[denominator] for numerator, denominator in ratios], common)


def from_floats(values: Sequence[float]) -> Column:
    """Finite floats: as the decimals they print as if all are short, else as they are stored."""
    are_typed = bool(values) and all(map(_is_short, values[:4]))
    column = _from_typed(values) if are_typed else from_binary(values)
    return _from_floats_of(column, 53, DOUBLE)


def _from_floats_of(column: Column, bits: int, rounding: int) -> Column:
    """Floats of so many bits hold whole numbers exactly up to 2ᵇⁱᵗˢ, and round everything else."""
    if is_whole(column) and max(map(abs, column.integers), default=0) <= column.denominator << bits:
        return column
    return marked(column, rounding)


def _from_typed(values: Sequence[float]) -> Column:
    room = 15 - len(str(int(max(map(abs, values)))))  # For decimals, within 15 digits.
    usual = max([len(repr(value).partition(".")[2].rstrip("0")) for value in values[:4]])
    if usual <= room and (column := _scaled(values, usual)):
        return column
    if room >= 0 and (column := _scaled(values, room)):
        return reduced(column)
    if all(map(_is_short, values)):  # Short, but too unlike in size to share one scale.
        return from_ratios([Decimal(repr(value)).as_integer_ratio() for value in values])
    return from_binary(values)


def _is_short(value: float) -> bool:
    return float(f"{value:.15g}") == value


def _scaled(values: Sequence[float], decimals: int) -> Column | None:
    # No two decimals of 15 digits share a float. So if dividing back gives the same floats, these
    # are the decimals that `repr` would print, found ten times as fast.
    scale = 10.0**decimals
    integers = [math.floor(value * scale + 0.5) for value in values]
    is_same = list(map(truediv, integers, repeat(scale))) == list(values)
    return Column(integers, 10**decimals) if is_same else None


def from_binary(values: Sequence[float]) -> Column:
    """Finite floats as they are stored: 53-bit integers times powers of two."""
    smallest = min(map(abs, values), default=1.0) or min(map(abs, filter(None, values)), default=1)
    shift = max(0, 53 - math.frexp(smallest)[1])
    try:  # Multiplying by a power of two is exact, and this one makes every value whole.
        scale = 2.0**shift
        return Column(list(map(math.trunc, map(mul, values, repeat(scale)))), 1 << shift)
    except OverflowError:
        return from_ratios([value.as_integer_ratio() for value in values])


# Values are paired by position, but pandas pairs them by index. Where the two differ, refuse.


def index_of(data: Any) -> Any:
    """The row labels of a Series, a DataFrame, or a dict or Table made of them. Otherwise None."""
    if isinstance(data, Mapping):
        indexes = map(_own_index, data.values())
        return next((index for index in indexes if index is not None), None)
    return _own_index(data)


def _own_index(data: Any) -> Any:
    index = getattr(data, "index", None)  # On a list, this is a method.
    return index if hasattr(index, "equals") else getattr(data, "_pandas_index", None)


def check_same_index(named: Mapping[str, Any]) -> None:
    """Refuse Series and DataFrames whose rows are labelled differently. Lists pass."""
    first_name, first_index = "", None
    for name, values in named.items():
        index = index_of(values)
        if index is None:
            continue
        if first_index is None:
            first_name, first_index = name, index
        elif not first_index.equals(index) and list(first_index) != list(index):
            raise RegressionError(
                f"{quoted(first_name)} and {quoted(name)} have different pandas indexes, so their "
                "rows may not belong together. To pair them by index, put them in one DataFrame. "
                "To pair them by position, give each Series as a list, with .tolist()."
            )


def is_single(value: Any) -> bool:
    """Whether this is one value and not a collection."""
    if hasattr(value, "columns"):
        return False
    return (
        isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    )
