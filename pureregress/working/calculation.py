"""One line of working: a formula, the same with the numbers put in, and the result.

A formula is written once, in Python's operators, on quantities that have a symbol and a value.
The result is always the model's own. The formula is evaluated only to find how many digits the
numbers must show for a calculator to arrive there too.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from ..display.numbers import rounded, significant

DIGITS = 6
_MOST_DIGITS = 120
_LONGEST_FRACTION = 11  # characters

_OPERATIONS: dict[str, Callable[..., Fraction]] = {
    "+": operator.add,
    "−": operator.sub,
    "·": operator.mul,
    "/": lambda a, b: a / b if b else Fraction(10**400),
    "√": lambda a: precise_root(abs(a)),
}
_BINDING = {"+": 1, "−": 1, "·": 2, "/": 2, "√": 3}


def precise_root(value: Fraction) -> Fraction:
    """A square root to more digits than are ever shown."""
    top, bottom = value.as_integer_ratio()
    return Fraction(isqrt(top * bottom * 10**300), bottom * 10**150)


class Notation(NamedTuple):
    """How a format writes each part of a formula."""

    templates: Mapping[str, str]  # For each operation, and for "(".
    symbol: Callable[[str], str]
    number: Callable[[str], str]
    stacks_fractions: bool = False


class Expression:
    """An operation on other expressions."""

    def __init__(self, operation: str, *parts: Expression) -> None:
        self.operation, self.parts = operation, parts

    def __add__(self, other: Expression) -> Expression:
        return Expression("+", self, other)

    def __sub__(self, other: Expression) -> Expression:
        return Expression("−", self, other)

    def __mul__(self, other: Expression) -> Expression:
        return Expression("·", self, other)

    def __truediv__(self, other: Expression) -> Expression:
        return Expression("/", self, other)

    def root(self) -> Expression:
        return Expression("√", self)

    def quantities(self) -> Iterator[Quantity]:
        for part in self.parts:
            yield from part.quantities()

    def as_typed(self, digits: int) -> Fraction:
        """What a calculator gives from the numbers as they are shown."""
        return _OPERATIONS[self.operation](*(part.as_typed(digits) for part in self.parts))

    def written(self, notation: Notation, digits: int | None, binding: int = 0) -> str:
        """In numbers of so many digits, or in symbols; in brackets if its place binds tighter."""
        own = _BINDING[self.operation]
        is_enclosed = self.operation == "√" or (self.operation == "/" and notation.stacks_fractions)
        needs = [0, 0] if is_enclosed else [own - 1, own]
        parts = [part.written(notation, digits, need) for part, need in zip(self.parts, needs)]
        text = notation.templates[self.operation].format(*parts)
        is_bare = own > binding or is_enclosed
        return text if is_bare else notation.templates["("].format(text)


class Quantity(Expression):
    """A number with a symbol. `digits` are the fewest that it is shown with."""

    def __init__(self, symbol: str, value: Fraction | float, digits: int = DIGITS) -> None:
        self.symbol, self.value, self.digits = symbol, Fraction(value), digits
        self.is_exact = not isinstance(value, float)

    def quantities(self) -> Iterator[Quantity]:
        yield self

    def shown(self, digits: int = 0) -> str:
        digits = max(digits, self.digits)
        is_short = rounded(self.value, digits + 3) == self.value  # Then it is shown in full.
        return significant(self.value, digits + 3 * is_short)

    def as_typed(self, digits: int) -> Fraction:
        return Fraction(self.shown(digits))

    def written(self, notation: Notation, digits: int | None, binding: int = 0) -> str:
        if digits is None:
            return notation.symbol(self.symbol)
        text = notation.number(self.shown(digits))
        return notation.templates["("].format(text) if self.value < 0 and binding else text


class Line(NamedTuple):
    """result = formula. Without a formula, the line just states the value."""

    result: Quantity
    formula: Expression | None = None

    def digits_needed(self) -> int:
        assert self.formula
        result, shown = self.result, self.result.as_typed(0)
        places = max(result.digits, len(Decimal(result.shown()).as_tuple().digits))
        if result.value:  # Close enough to end the search at a result that sits on a rounding tie.
            error = abs(result.value) / 10 ** (places + 2)
        else:  # Rounded numbers may never cancel exactly.
            error = max(abs(part.value) for part in self.formula.quantities()) / 10 ** (DIGITS + 2)
        for digits in range(DIGITS, _MOST_DIGITS):
            typed = self.formula.as_typed(digits)
            if abs(typed - result.value) <= error or rounded(typed, places) == shown:
                return digits
        return _MOST_DIGITS

    def sides(self, notation: Notation) -> list[tuple[str, str]]:
        """Each side of the equation, with the sign that comes before it."""
        result, sides = self.result, [("", self.result.written(notation, None))]
        if self.formula:
            sides.append(("=", self.formula.written(notation, None)))
        if self.formula and not isinstance(self.formula, Quantity):
            sides.append(("=", self.formula.written(notation, self.digits_needed())))
        is_rounded = result.as_typed(0) != result.value
        top, bottom = result.value.as_integer_ratio()
        is_short = (
            abs(top) * bottom < 10**_LONGEST_FRACTION
            and len(f"{top}/{bottom}") <= _LONGEST_FRACTION
        )
        if is_rounded and result.is_exact and is_short and bottom > 1:
            stacked = "-" * (top < 0) + notation.templates["/"].format(abs(top), bottom)
            sides.append(("=", stacked.replace(" ", "")))
        sides.append(("≈" if is_rounded else "=", result.written(notation, 0)))
        bare = [text.replace(" ", "") for _, text in sides]
        return [side for k, side in enumerate(sides) if bare[k] not in bare[:k]]
