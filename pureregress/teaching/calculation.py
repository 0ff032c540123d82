"""One line of working: a formula, the same with the numbers put in, and the result.

A formula is written once, in Python's operators, on quantities that have a symbol and a value.
The result is always the engine's own. The formula is evaluated only to find how many digits the
numbers must show for a calculator to arrive there too.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from ..document import Equation
from ..document.wording import WHOLE_DIGITS_OF_A_SUM, rounded, significant
from ..engine.exact import close_root

FLOAT_DIGITS = 15  # r, t and the intervals are floats, of which so many digits are sure.
_MOST_DIGITS = 120
_LONGEST_FRACTION = 11  # characters


def _exponential(power: Fraction) -> Fraction:
    return Fraction(rounded(power, _MOST_DIGITS).exp(Context(prec=30)))


class Operation(NamedTuple):
    template: str
    apply: Callable[..., Fraction]
    # For each operand, the operations that need brackets there. A number with a minus sign
    # counts as the operation "-", and one with an exponent as "e".
    bracketed: list[str]


_OPERATIONS = {
    "+": Operation("{} + {}", operator.add, ["", "-"]),
    "−": Operation("{} − {}", operator.sub, ["", "+−-"]),
    "·": Operation("{}·{}", operator.mul, ["+−/-", "+−/-"]),
    "/": Operation("{} / {}", operator.truediv, ["+−/", "+−·/-"]),
    "²": Operation("{}²", lambda base: base**2, ["+−·/-e"]),
    "√": Operation("√({})", lambda square: close_root(abs(square)), [""]),
    "exp": Operation("exp({})", _exponential, [""]),
}


class Expression:
    """An operation on other expressions."""

    def __init__(self, operation: str, *operands: Expression) -> None:
        self.operation, self.operands = operation, operands

    def __add__(self, other: Expression) -> Expression:
        return Expression("+", self, other)

    def __sub__(self, other: Expression) -> Expression:
        return Expression("−", self, other)

    def __mul__(self, other: Expression) -> Expression:
        return Expression("·", self, other)

    def __truediv__(self, other: Expression) -> Expression:
        return Expression("/", self, other)

    def squared(self) -> Expression:
        return Expression("²", self)

    def root(self) -> Expression:
        return Expression("√", self)

    def exp(self) -> Expression:
        return Expression("exp", self)

    def quantities(self) -> Iterator[Quantity]:
        for operand in self.operands:
            yield from operand.quantities()

    def as_typed(self, digits: int) -> Fraction:
        """What a calculator gives from the numbers, if each is shown to at least so many digits."""
        numbers = [operand.as_typed(digits) for operand in self.operands]
        return _OPERATIONS[self.operation].apply(*numbers)

    def written(self, write: Callable[[Quantity], str], bracketed: str = "") -> str:
        """The formula, with each quantity as `write` has it: by its symbol, or by its number."""
        operation = _OPERATIONS[self.operation]
        places = zip(self.operands, operation.bracketed)
        text = operation.template.format(*(each.written(write, need) for each, need in places))
        return f"({text})" if self.operation in bracketed else text


class Quantity(Expression):
    """A number with a symbol. `digits` are the fewest that it is shown with."""

    def __init__(self, symbol: str, value: Fraction, digits: int) -> None:
        self.symbol, self.value, self.digits = symbol, value, digits

    def shown(self, digits: int = 0) -> str:
        return significant(self.value, max(digits, self.digits), WHOLE_DIGITS_OF_A_SUM)

    def quantities(self) -> Iterator[Quantity]:
        yield self

    def as_typed(self, digits: int) -> Fraction:
        return Fraction(self.shown(digits))

    def written(self, write: Callable[[Quantity], str], bracketed: str = "") -> str:
        text = write(self)
        is_negative, has_exponent = text.startswith("-"), "e" in text
        if (is_negative and "-" in bracketed) or (has_exponent and "e" in bracketed):
            return f"({text})"
        return text


class Calculation(NamedTuple):
    """result = formula. A formula that is a string, such as "Σe²", has no numbers to put in."""

    result: Quantity
    formula: Expression | str = ""

    def equation(self) -> Equation:
        """a = Σdx·dy / Σdx² = 2 / 6 = 1/3 ≈ 0.333333, without any side that says nothing new."""
        result, formula = self.result, self.formula
        if isinstance(formula, str):
            steps = [formula]
        else:
            digits = _digits_needed(formula, result)
            steps = [formula.written(lambda each: each.symbol)]
            steps.append(formula.written(lambda each: each.shown(digits)))
        is_rounded = result.as_typed(0) != result.value
        if is_rounded:
            steps.append(_short_fraction(result.value))

        sides, seen = [result.symbol], {"", result.symbol, result.shown()}
        for step in steps:
            if step.replace(" ", "") not in seen:
                seen.add(step.replace(" ", ""))
                sides.append(f"= {step}")
        sign = "≈" if is_rounded else "="
        return Equation([*sides, f"{sign} {result.shown()}"])


def _short_fraction(value: Fraction) -> str:
    """The exact value, if it is short enough to be of use."""
    if abs(value.numerator) * value.denominator >= 10**_LONGEST_FRACTION:
        return ""
    return str(value) if len(str(value)) <= _LONGEST_FRACTION else ""


def _digits_needed(formula: Expression, result: Quantity) -> int:
    """The fewest digits with which the formula gives the result as it is shown."""
    shown = Fraction(result.shown())
    places = max(result.digits, len(Decimal(result.shown()).as_tuple().digits))
    # This close is close enough: a result may sit on a rounding tie, or be a 0 that rounded
    # numbers never quite cancel to.
    size = abs(result.value) or max(abs(each.value) for each in formula.quantities())
    tolerance = size / 10 ** (places + 2)
    for digits in range(min(each.digits for each in formula.quantities()), _MOST_DIGITS):
        try:
            typed = formula.as_typed(digits)
        except ZeroDivisionError:
            continue
        if rounded(typed, places) == shown or abs(typed - result.value) <= tolerance:
            return digits
    return FLOAT_DIGITS + 2  # The rounding of a float is in the way, so more would not help.
