"""Numbers, lists and advice as a report prints them."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

UNDEFINED = "undefined"
SMALLEST_P = 1e-300
WHOLE_DIGITS_OF_A_SUM = 16  # Sums of squares are large, and are added and compared digit by digit.

# What one of the three would still act on between double quotes.
_ACTIVE = r"""["“”„`]|!(?!=)|\$(?![ )\]/,]|$)|\\(?=[\\$]|$)|%[A-Za-z_]{3,}%"""


def rounded(value: Fraction | float, digits: int) -> Decimal:
    """The value to so many significant digits, with halves rounded up as they are by hand."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return context.divide(*value.as_integer_ratio()).normalize(context)


def nearest(value: Fraction | float, step: Fraction) -> Fraction:
    """The multiple of the step that is nearest to the value."""
    return round(Fraction(value) / step) * step


def significant(value: Fraction | float, digits: int = 6, whole: int = 10) -> str:
    """The value to so many digits, with an exponent only if it is very large or small.

    A number with up to `whole` digits before the point shows them all, and is not padded with 0.

    >>> significant(2 / 3), significant(4088484), significant(1.5e-7), significant(float("nan"))
    ('0.666667', '4088484', '1.5e-07', 'undefined')
    >>> significant(52612412345.5), significant(52612412344.5, whole=16), significant(-1e999)
    ('5.26124e+10', '52612412345', '-inf')
    """
    if value != value:
        return UNDEFINED
    if isinstance(value, float) and (abs(value) < 10**digits - 1 or math.isinf(value)):
        return f"{value or 0:.{digits}g}"  # The same as what follows, and quicker.
    number = rounded(value, digits)
    if digits <= number.adjusted() < whole:
        return f"{rounded(value, len(str(abs(int(value))))):f}"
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
    places = 5
    while round(value, places) == 1:
        places += 1
    return f"{value:.{places}f}"


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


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
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


# Advice that works when it is pasted into a POSIX shell, cmd or PowerShell.


def shell_word(text: str) -> str:
    """The text as one argument of a command.

    Double quotes mean the same in all three shells. For the rare text that they cannot protect,
    no spelling does, so that is quoted for the shell in use.

    >>> print(shell_word("about 40"), shell_word("3-8"))
    "about 40" 3-8
    """
    if re.fullmatch(r"-?[1-9][0-9]{0,8}(-[0-9]*)?", text):
        return text
    if not re.search(_ACTIVE, text):
        return f'"{text}"'
    if os.name != "nt":
        return "'" + text.replace("'", "'\\''") + "'"
    if "PROMPT" in os.environ:  # cmd sets this, and PowerShell does not.
        return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""') + '"'
    return "'" + re.sub("(['‘’])", r"\1\1", text) + "'"


def option(name: str, value: str) -> str:
    """An option and its value. A value that could pass for an option is tied to it with "=".

    >>> print(option("--missing", "-200"), option("--missing", "-x-"))
    --missing -200 --missing="-x-"
    """
    word = shell_word(value)
    is_dashed = value.startswith("-") and not word[1:].isdigit()
    return f"{name}={word}" if is_dashed else f"{name} {word}"


def told_apart(values: Sequence[float | Fraction], fewest: int = 6) -> list[str]:
    """So many digits of each, or more where those would make different values look the same."""
    for digits in range(fewest, 18):
        shown = [significant(value, digits) for value in values]
        if len(set(shown)) == len(set(values)):
            break
    return shown


def jsonable(value: Any) -> Any:
    """A copy with None for nan and infinity, and "2/3" for a fraction."""
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(jsonable, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Fraction):
        # Unlike str(), Decimal prints an integer of any length.
        above, below = (f"{Decimal(part):f}" for part in value.as_integer_ratio())
        return above if below == "1" else f"{above}/{below}"
    return value
