"""The two ends of exact work: the integer dot product, and the one rounding to a float."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from operator import mul

from ..errors import RegressionError

# Data that went through floats can be trusted to one part in 10¹⁴, so its squares to one in 10²⁸.
TRUSTED_SQUARES = 10**28

if sys.version_info >= (3, 12):

    def dot(a: Iterable[int], b: Iterable[int]) -> int:
        """Σ aᵢbᵢ"""
        return int(math.sumprod(a, b))

else:

    def dot(a: Iterable[int], b: Iterable[int]) -> int:
        """Σ aᵢbᵢ"""
        return sum(map(mul, a, b))


def divide(numerator: int, denominator: int) -> float:
    """The float nearest to a ratio of integers, which is what Python's `/` gives."""
    try:
        return numerator / denominator
    except OverflowError:
        raise beyond_floats("A result", numerator, denominator) from None


def to_float(value: Fraction) -> float:
    """The float nearest to an exact value."""
    return divide(value.numerator, value.denominator)


def root_of_ratio(numerator: int, denominator: int) -> float:
    """The float nearest to √(numerator / denominator).

    `math.sqrt` of the quotient would round twice, and miss in one case out of eight.

    >>> root_of_ratio(10**400, 4)
    5e+199
    """
    # Take the integer root to 60 bits or more, and set its last bit if anything was cut off.
    # That bit lies below a float's 53, where it can only break a false tie.
    shift = max(0, (122 + denominator.bit_length() - numerator.bit_length()) // 2)
    scaled = numerator << 2 * shift
    root = math.isqrt(scaled // denominator)
    return divide(root | (root * root * denominator != scaled), 1 << shift)


def sqrt(value: Fraction) -> float:
    """The float nearest to the square root of an exact value."""
    return root_of_ratio(value.numerator, value.denominator)


def with_sign(size: float, of: Fraction | int) -> float:
    """Give a root back the sign that squaring took away."""
    return -size if of.numerator < 0 else size


def log_of_ratio(numerator: int, denominator: int) -> float:
    """The natural logarithm of a ratio that may be beyond the range of a float."""
    if abs(numerator.bit_length() - denominator.bit_length()) < 1000:
        return math.log(numerator / denominator)
    return math.log(numerator) - math.log(denominator)


def beyond_floats(what: str, numerator: int, denominator: int) -> RegressionError:
    """The error for an exact result that no float can hold."""
    exponent = round(math.log10(abs(numerator)) - math.log10(abs(denominator)))
    return RegressionError(
        f"{what} is about 1e{exponent}, which is beyond the range of a float. "
        "Rescale the data, for instance by changing its units."
    )
