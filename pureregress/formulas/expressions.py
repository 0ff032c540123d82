"""Arithmetic on columns: what stands inside I(), log() and the weights.

Sums, products, whole powers and division by a constant are exact. The rest is done in floats,
whose binary values are then taken as they are.
"""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from ..arithmetic.column import Column, repeated
from ..arithmetic.conversion import from_binary
from ..display.numbers import listed, significant
from ..errors import CellError, RegressionError
from ..limits import MAX_POWER
from .syntax import Node, pointing

_ROUNDED: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
}
FUNCTIONS = ("I", "abs", *_ROUNDED)


def names_in(node: Node) -> list[str]:
    """The columns that an expression uses, in order."""
    names, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        names += [part.value] if part.kind == "name" else []
        waiting += reversed(part.parts)
    return list(dict.fromkeys(names))


def check(node: Node, text: str) -> float:
    """Refuse what is not arithmetic, and return the degree, which bounds the size of the integers.

    A constant counts as a small part of a degree, by its length.
    """
    if node.kind in (".", ":"):
        raise pointing(
            text, node.at, f'"{node.kind}" has no meaning in arithmetic. Use names and *.'
        )
    if node.kind == "call" and node.value not in FUNCTIONS:
        problem = (
            f"{node.value}() cannot be used here. The functions are {listed(FUNCTIONS)}, and "
            "around a whole term poly and factor. A name with brackets goes in backticks."
        )
        raise pointing(text, node.at, problem)
    if node.kind == "call" and node.marks != ("",):
        raise pointing(text, node.parts[-1].at, f"{node.value}() takes just one argument.")

    degrees = []
    for part in node.parts:  # A comprehension would double the depth of the recursion.
        degrees.append(check(part, text))
    if node.kind == "number":
        degree = max(1, math.log2(max(Decimal(node.text).as_integer_ratio()))) / 1100
    elif node.kind == "^":
        power = constant(node.parts[1], text)
        is_exact = power is not None and power.denominator == 1
        too_high = power is not None and abs(power) > MAX_POWER
        degree = math.inf if too_high else degrees[0] * abs(float(power or 0)) if is_exact else 1
    elif node.kind == "name" or node.value in _ROUNDED:
        degree = 1
    else:
        degree = sum(degrees) if node.kind == "*" else max(degrees)
    if degree >= MAX_POWER + 1:
        raise power_too_high(node, text)
    return degree


def power_too_high(node: Node, text: str) -> RegressionError:
    problem = f"this is a power above {MAX_POWER}, which is the limit. Use a lower one."
    return pointing(text, node.at, problem)


def constant(node: Node, text: str = "") -> Fraction | None:
    """The value of an expression that uses no column."""
    if names_in(node):
        return None
    try:
        return Evaluator({}, 1).value(node)[0]
    except CellError as error:
        raise pointing(text or node.text, node.at, f"{error.shown} has no finite value.") from None


def whole_power(node: Node) -> int | None:
    """The exponent of a ^, if it is a constant whole number and not negative."""
    power = constant(node.parts[1])
    return int(power) if power is not None and power.denominator == 1 and power >= 0 else None


def powers_in(node: Node, variables: dict[str, Node]) -> Counter[str]:
    """The expression as a product of powers: x²·z is {x: 2, z: 1}. The rank rule asks for this.

    A part that is no such product, like log(x), is a variable of its own. Each variable is
    entered in `variables`.
    """
    if not names_in(node):
        return Counter()
    if node.kind == "sign" or (node.kind == "call" and node.value == "I"):
        return powers_in(node.parts[0], variables)
    if node.kind == "^" and (power := whole_power(node)) is not None:
        return Counter({v: k * power for v, k in powers_in(node.parts[0], variables).items()})
    divides = any(mark == "/" and names_in(part) for mark, part in zip(node.marks, node.parts))
    if node.kind == "*" and not divides:
        powers: Counter[str] = Counter()
        for part in node.parts:
            powers += powers_in(part, variables)
        return powers
    variables[node.text] = node
    return Counter({node.text: 1})


class Evaluator:
    """The values of checked expressions on some rows, each worked out once."""

    def __init__(self, columns: Mapping[str, Column], size: int) -> None:
        self.columns, self.size = columns, size
        self.known: dict[str, Column] = {}

    def value(self, node: Node) -> Column:
        if node.kind == "name":
            return self.columns[node.value]
        if node.text not in self.known:
            values = []
            for part in node.parts:
                values.append(self.value(part))
            self.known[node.text] = self._apply(node, values)
        return self.known[node.text]

    def _apply(self, node: Node, values: list[Column]) -> Column:
        if node.kind == "number":
            return repeated(Fraction(Decimal(node.text)), self.size)
        result = values[0]
        if node.kind == "^":
            power = whole_power(node)
            return _in_floats(node, math.pow, *values) if power is None else result**power
        if node.value in _ROUNDED:
            return _in_floats(node, _ROUNDED[node.value], result)
        if node.value in ("-", "abs"):
            change = abs if node.value == "abs" else operator.neg
            return Column(list(map(change, result.integers)), result.denominator)
        for mark, part, value in zip(node.marks[1:], node.parts[1:], values[1:]):
            if mark != "/":
                result = {"+": operator.add, "-": operator.sub, "*": operator.mul}[mark](
                    result, value
                )
            elif divisor := constant(part):
                result *= repeated(1 / divisor, self.size)
            else:
                result = _quotient(node, result, value)
        return result


def _quotient(node: Node, top: Column, bottom: Column) -> Column:
    """Rounded once: exact quotients would need a denominator that grows with every row."""
    common = top.denominator * bottom.denominator
    try:
        return from_binary(list(map(operator.truediv, top.over(common), bottom.over(common))))
    except ArithmeticError:
        return _in_floats(node, operator.truediv, top, bottom)


def _in_floats(node: Node, function: Callable[..., float], *columns: Column) -> Column:
    arguments = [column.floats() for column in columns]
    results: list[float] = []
    try:
        results.extend(map(function, *arguments))  # What came before a failure is kept.
        if math.inf not in results and -math.inf not in results:
            return from_binary(results)
        row = next(row for row, result in enumerate(results) if math.isinf(result))
    except (ArithmeticError, ValueError) as error:
        if isinstance(error, RegressionError):
            raise
        row = len(results)
    given = significant(arguments[-1 if function is operator.truediv else 0][row])
    problem = f"has no finite value for {given}. Fix or remove the row, or change the expression."
    raise CellError(row, node.text, problem)
