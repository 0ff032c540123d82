"""A model's own numbers, with the symbols and the digits that the working shows them in."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil

from ..arithmetic.column import Column
from ..display.text import subscript
from ..models.equation import log10_of, log_size
from ..models.model import Model
from ..models.rows import Rows
from .calculation import DIGITS, Quantity

_FIRST_ROWS, _LAST_ROWS = 5, 3
_AS_GIVEN = 12  # Digits for the data itself, so that a typed number is shown in full.


def shown(value: Fraction, digits: int = DIGITS) -> str:
    return Quantity("", value, digits).shown()


def shortened(size: int) -> Sequence[int]:
    """The positions to show of a long list: its start and its end."""
    if size <= _FIRST_ROWS + _LAST_ROWS + 4:
        return range(size)
    return [*range(_FIRST_ROWS), *range(size - _LAST_ROWS, size)]


def with_gap(rows: list[list[str]], size: int) -> list[list[str]]:
    """The rows of a shortened table, with a mark where the others are left out."""
    if len(rows) == size:
        return rows
    return [*rows[:_FIRST_ROWS], ["⋮"] * len(rows[0]), *rows[_FIRST_ROWS:]]


def digits_to_subtract(size: Fraction, difference: Fraction) -> int:
    """Digits for numbers whose square is `size`, if their differences are to keep six."""
    if not size or not difference:
        return DIGITS
    return DIGITS + min(60, max(0, ceil((log10_of(size) - log10_of(difference)) / 2)))


class Worksheet:
    def __init__(self, model: Model) -> None:
        self.model, self.exact = model, model.solution
        self.design, self.y = self.exact.design, self.exact.y
        self.is_weighted = model.account.weights is not None
        self.w = "w·" * self.is_weighted  # Goes into the name of every sum.
        self.weight = Quantity("Σw" if self.is_weighted else "n", self.exact.cross_product(0, 0))
        self.plain = self.exact.relation(self.y)
        self.is_line = bool(model.line()) and (
            self.design.has_intercept or not self.design.mixtures
        )
        self.used = [k for k in range(self.y) if self.plain[k] or k in self.exact.kept]

        # ŷ must be known to more digits than y − ŷ, and so must each term that adds up to it.
        scatter = self.exact.residual_sum_of_squares
        if self.exact.is_perfect:
            scatter = self.exact.total_sum_of_squares * (not self.exact.is_constant)
        self.y_digits = digits_to_subtract(self.exact.cross_product(self.y, self.y), scatter)
        self._log_scatter = log10_of(scatter / self.weight.value) / 2 if scatter else None

    def coefficient(self, k: int) -> Quantity:
        """That of a plain product. A line has the slope a and the intercept b."""
        digits = DIGITS
        if self._log_scatter is not None and self.plain[k]:
            extra = log10_of(self.plain[k]) + log_size(self.exact, k) - self._log_scatter
            digits += min(60, max(0, ceil(extra)))
        symbol = "ba"[k] if self.is_line else "b" + subscript(k)
        return self.quantity(symbol, self.plain[k], digits)

    def quantity(self, symbol: str, value: Fraction, digits: int = DIGITS) -> Quantity:
        """A result of the elimination, which in a wide model is not an exact fraction."""
        quantity = Quantity(symbol, value, digits)
        quantity.is_exact = not self.exact.noise
        return quantity

    def symbol(self, k: int) -> str:
        """What the working calls a product."""
        return "y" if k == self.y else "1" if not k else "x" if self.is_line else "x" + subscript(k)

    def mean(self, k: int) -> Quantity:
        """x̄ or ȳ, with digits enough to center by."""
        square = self.exact.cross_product(k, k)
        digits = digits_to_subtract(square, self.centered_product(k, k))
        value = self.exact.cross_product(0, k) / self.weight.value
        return Quantity("ȳ" if k == self.y else "x̄", value, digits)

    def centered_product(self, i: int, j: int) -> Fraction:
        """Σw·(u − ū)(v − v̄)"""
        product = self.exact.cross_product
        return product(i, j) - product(0, i) * product(0, j) / self.weight.value

    def products(self, rows: Rows, k: int) -> Column:
        return rows.linear([int(j == k) for j in range(self.y)], 1)

    @cached_property
    def sample(self) -> Sample | None:
        """The rows that the tables show, unless the model was made from sums alone."""
        return Sample(self) if self.model.has_rows else None


class Sample:
    """The first and the last rows of the data."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.frame = sheet.model.frame.take(shortened(sheet.model.n))
        self.rows = Rows(sheet.design, self.frame)
        (self.y,) = self.frame.evaluate([sheet.design.plan.formula.response])
        self.weights = self.frame.weights or Column([1] * len(self.frame))

    def given(self, column: Column, digits: int = 0) -> list[str]:
        return [shown(column[row], max(_AS_GIVEN, digits)) for row in range(len(column))]

    def table(self, columns: dict[str, list[str]], totals: dict[str, Fraction]) -> list[list[str]]:
        """The columns beside the rows' numbers and any weights, over totals of all the rows."""
        if self.sheet.is_weighted:
            columns, totals = (
                {"w": self.given(self.weights), **columns},
                {"w": self.sheet.weight.value, **totals},
            )
        origin = self.frame.origin
        labels = [str(origin.number(row)) for row in self.frame.rows]
        body = with_gap([list(row) for row in zip(labels, *columns.values())], self.sheet.model.n)
        foot = [shown(totals[name]) if name in totals else "" for name in columns]
        return [["line" if origin.lines else "row", *columns], *body, ["total", *foot]]
