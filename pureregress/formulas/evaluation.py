"""The value of an expression in each row.

Sums, products, whole powers, remainders and division by a constant are exact. The rest is done in
floats, whose binary values are then taken as they are.
A condition is 1 where it holds, and 0 elsewhere.
"""

from __future__ import annotations

import math
import operator
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from typing import Any

from ..characters import quoted
from ..core import Column, numerators
from ..document.wording import significant
from ..engine.conversion import from_binary
from ..engine.exact import floats
from ..errors import BeyondFloats, CellError, RegressionError
from ..tables.python_data import ValueField
from .syntax import TRUTHS, Node, names_in, pointing

IN_FLOATS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip

Scalings = Mapping[str, tuple[Fraction, Fraction]]  # For each scale(): its center and its divisor.


def constant(node: Node, source: str = "") -> Fraction | None:
    """The value of an expression that uses no column."""
    if names_in(node):
        return None
    try:
        return Evaluator({}, {}, 1, {}).value(node)[0]
    except CellError as error:
        problem = f"{error.shown} has no finite value."
        raise pointing(source or node.text, node.at, problem) from None


def whole_power(node: Node) -> int | None:
    """The exponent of a ^, if it is a constant whole number and not negative."""
    power = constant(node.parts[1])
    return int(power) if power is not None and power.denominator == 1 and power >= 0 else None


def divides_by_a_column(node: Node) -> bool:
    return any(mark == "/" and names_in(part) for mark, part in zip(node.marks, node.parts))


class Evaluator:
    """The values of checked expressions on some rows, each worked out once."""

    def __init__(
        self,
        numbers: Mapping[str, Column],
        labels: Mapping[str, Sequence[str]],
        size: int,
        scalings: Scalings,
    ) -> None:
        self.numbers, self.labels, self.size, self.scalings = numbers, labels, size, scalings
        self.known: dict[str, Column] = {}

    def value(self, node: Node) -> Column:
        if node.kind == "name":
            return self.numbers[node.value]
        if node.text not in self.known:
            self.known[node.text] = self._work_out(node)
        return self.known[node.text]

    def _work_out(self, node: Node) -> Column:
        if node.kind in ("number", "text", "truth", "exact"):
            number = number_in(node)
            return Column([number.numerator] * self.size, number.denominator)
        if node.kind in ("==", "&", "|", "!"):
            return Column(list(map(int, self.holds(node))))
        first = self.value(node.parts[0])
        if node.kind == "call":
            return self._call(node, first)
        if node.kind == "sign":
            return first * -1 if node.value == "-" else first
        if node.kind == "^":
            power = whole_power(node)
            if power is None:
                return _in_floats(node, math.pow, first, self.value(node.parts[1]))
            return first**power
        for mark, part in zip(node.marks[1:], node.parts[1:]):
            if mark == "%%":
                first = _remainder(node, first, self.value(part))
            elif mark != "/":
                first = _OPERATORS[mark](first, self.value(part))
            elif divisor := constant(part):
                first *= 1 / divisor
            else:
                first = _quotient(node, first, self.value(part))
        return first

    def _call(self, node: Node, argument: Column) -> Column:
        if node.value in IN_FLOATS:
            return _in_floats(node, IN_FLOATS[node.value], argument)
        if node.value == "abs":
            return Column(list(map(abs, argument.integers)), argument.denominator)
        if node.value == "scale":
            if node.text not in self.scalings:
                raise RegressionError(
                    f"{node.text} can be used only in a formula. Write the numbers out, as in "
                    f"({node.parts[0].text} - 50) / 10."
                )
            center, divisor = self.scalings[node.text]
            return (argument - center) * (1 / divisor)
        return argument

    def holds(self, node: Node) -> Iterable[bool]:
        """Whether a condition is true in each row."""
        if node.kind == "==":
            return map(_OPERATORS[node.marks[1]], *self._sides(node))
        if node.kind == "!":
            return map(operator.not_, self.holds(node.parts[0]))
        if node.kind in ("&", "|"):
            return map(all if node.kind == "&" else any, zip(*map(self.holds, node.parts)))
        if self._is_text(node):
            return self._truths(node)
        column = self.value(node)
        if not set(column.integers) <= {0, column.denominator}:
            raise RegressionError(
                f"{node.text} is not a condition, as it is not just 0 or 1. Compare it with "
                "something, as in x > 2."
            )
        return map(bool, column.integers)

    def _is_text(self, node: Node) -> bool:
        return node.kind == "name" and node.value not in self.numbers

    def _holds_truths(self, column: Node) -> bool:
        return all(map(TRUTHS.__contains__, self.labels[column.value]))

    def _truths(self, column: Node) -> Iterable[bool]:
        labels = self.labels[column.value]
        if not self._holds_truths(column):
            raise RegressionError(
                f"{column.text} holds text other than TRUE and FALSE. Compare it with a level, "
                f"as in {column.text} == '{min(set(labels).difference(TRUTHS))}'."
            )
        return map(TRUTHS.__getitem__, labels)

    def _sides(self, comparison: Node) -> Sequence[Iterable[Any]]:
        left, right = comparison.parts
        if self._is_text(left) and right.kind == "truth":
            return self._truths(left), repeat(TRUTHS[right.value])
        if self._is_text(left) and right.text in ("0", "1") and self._holds_truths(left):
            return self._truths(left), repeat(int(right.text))
        if self._is_text(left) or self._is_text(right):
            return [self._words(side, comparison) for side in comparison.parts]
        columns = self.value(left), self.value(right)
        common = math.lcm(*[column.denominator for column in columns])
        if common > 1:
            # As floats, so that a computed 0.1 equals the 0.1 that is typed in the condition.
            with suppress(BeyondFloats):
                return [floats(column) for column in columns]
        return [numerators(column, common) for column in columns]

    def _words(self, side: Node, comparison: Node) -> Iterable[str]:
        if self._is_text(side):
            return self.labels[side.value]
        if side.kind == "text":
            return repeat(unicodedata.normalize("NFC", side.value.strip()))
        if side.kind == "number" and comparison.marks[1] in ("==", "!="):
            return repeat(side.value)
        raise RegressionError(
            f"{comparison.text} compares text with numbers. Compare text with a level in quotes."
        )


def number_in(node: Node) -> Fraction:
    """The value of a constant. Text beside numbers must be a number or a date."""
    if node.kind == "number":
        return Fraction(Decimal(node.text))
    if node.kind == "truth":
        return Fraction(TRUTHS[node.value])
    if node.kind == "exact":
        return Fraction(node.value)
    try:
        read = ValueField([node.value]).numbers()
        if not read.missing:
            return read.column[0]
    except CellError:
        pass
    raise RegressionError(
        f"{quoted(node.value)} is compared with numbers or dates, but is not clearly one. "
        "Write a number without quotes, or a date like '2024-01-31'."
    )


def _remainder(node: Node, top: Column, bottom: Column) -> Column:
    """As in R and in Python, it has the sign of the divisor."""
    if 0 in bottom.integers:
        raise CellError(bottom.integers.index(0), node.text, "divides by 0. Change the divisor.")
    common = math.lcm(top.denominator, bottom.denominator)
    return Column(
        list(map(operator.mod, numerators(top, common), numerators(bottom, common))), common
    )


def _quotient(node: Node, top: Column, bottom: Column) -> Column:
    """Rounded once: exact quotients would need a denominator that grows with every row."""
    common = top.denominator * bottom.denominator
    try:
        return from_binary(
            list(map(operator.truediv, numerators(top, common), numerators(bottom, common)))
        )
    except ArithmeticError:
        return _in_floats(node, operator.truediv, top, bottom)


def _in_floats(node: Node, function: Callable[..., float], *columns: Column) -> Column:
    arguments = [floats(column) for column in columns]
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
    cause = f"has no finite value for {given}"
    if node.kind == "call" and node.value.startswith("log"):
        cause += ", as only a number above 0 has a logarithm"
    raise CellError(row, node.text, f"{cause}. Fix or remove the row, or change the model.")
