"""Numbers as a report prints them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

UNDEFINED = "undefined"
SMALLEST_P = 1e-300


def rounded(value: Fraction | float, digits: int) -> Decimal:
    """The value to so many significant digits, with halves rounded up as they are by hand."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return context.divide(*value.as_integer_ratio()).normalize(context)


def significant(value: Fraction | float, digits: int = 6) -> str:
    """The value to so many digits, with an exponent only if it is very large or small.

    >>> significant(2 / 3), significant(4088484), significant(1.5e-7), significant(float("nan"))
    ('0.666667', '4088484', '1.5e-07', 'undefined')
    """
    if value != value:
        return UNDEFINED
    if isinstance(value, float) and abs(value) < 10**digits - 1:  # Python's own "g" is the same.
        return f"{value or 0:.{digits}g}"
    number = rounded(value, digits)
    if digits <= number.adjusted() < 10:  # Whole digits are shown, never padded with zeros.
        return str(round(value))
    if -5 < number.adjusted() < digits:
        return f"{number:f}"
    mantissa, exponent = f"{number:e}".split("e")
    return f"{mantissa}e{int(exponent):+03d}"


def p_value(p: float) -> str:
    """A p-value, or a bound where it is too small for a float to hold its digits."""
    return f"< {SMALLEST_P}" if p < SMALLEST_P else significant(p, 3)


def share(value: float) -> str:
    """R² to five decimals, or to as many as it takes not to pass for 1.

    >>> share(0.985081), share(0.99999987), share(1.0)
    ('0.98508', '0.9999999', '1')
    """
    if value != value or value == 1 or abs(value) < 1e-4:
        return significant(value, 3)
    return next(text for places in range(5, 18) if float(text := f"{value:.{places}f}") != 1)


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(
    items: Sequence[object], most: int = 10, total: int = 0, conjunction: str = "and"
) -> str:
    """A list as a sentence has it. Of a long one, only the start.

    >>> listed(["a", "b", "c"]), listed(range(100), most=2)
    ('a, b and c', '0, 1 and 98 more')
    """
    words = [str(item) for item in items[:most]]
    if (more := max(total, len(items)) - len(words)) > 0:
        words.append(f"{more} more")
    return f" {conjunction} ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
