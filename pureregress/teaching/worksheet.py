"""A fit's own numbers, with the symbols and the digits that the working shows them in."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from ..characters import subscript, superscript
from ..core import Column
from ..document import Block, Document, Grid, Heading, Math, Picture, Title, reworded
from ..document.blocks import Renderable
from ..document.wording import rounded
from ..engine.exact import log10_of
from ..errors import RegressionError
from ..formulas.design import Design
from ..models.equation import log_size
from ..models.result import Result
from .calculation import FLOAT_DIGITS, Calculation, Quantity

_LETTER = "([A-Za-zαβ])([0-9]?)"
USUAL_DIGITS = 6
MOST_ROWS_TO_DRAW = 10_000  # Beyond this the misses are one blot, and take longer than the fit.
_DIGITS_TO_FINISH = 3  # A number that ends within so many more is shown in full.
_MOST_GUARD_DIGITS = 60
_LONGEST_UNCUT = 20  # rows
_FIRST_ROWS, _LAST_ROWS = 5, 3
_TAKEN = frozenset("enprtwxy")


class Letters(NamedTuple):
    """What a textbook calls the two coefficients of a line."""

    slope: str = "a"
    intercept: str = "b"

    @classmethod
    def of(cls, given: Any) -> Letters:
        """Digits are lowered, so that b0 is b₀."""
        pair = given if isinstance(given, (list, tuple)) else ()
        found = [re.fullmatch(_LETTER, unicodedata.normalize("NFKC", str(each))) for each in pair]
        letters = [own[1] + (own[2] and subscript(int(own[2]))) for own in found if own]
        if len(pair) != 2 or len(set(letters)) != 2 or not _TAKEN.isdisjoint(letters):
            raise RegressionError(
                "Give two different letters, for the slope and then the intercept, such as b and "
                f"a, or b1 and b0. The working itself uses {', '.join(sorted(_TAKEN))}, so add a "
                f"digit to any of those. These are {given!r}."
            )
        return cls(*letters)

    def terms(self) -> list[str]:
        """In the order that goes with the letters: a·x + b and m·x + c, but a + b·x."""
        terms = [f"{self.slope}·x", self.intercept]
        return terms if self.slope in ("a", "k", "m") else terms[::-1]


class WorkingOptions(NamedTuple):
    """How the reader wants the working shown. `explain` says what each means."""

    digits: int | None
    all_rows: bool
    plot: bool
    letters: Letters


class Worksheet:
    """Columns are known by their positions among the design's plain ones, with y as the last."""

    def __init__(self, result: Result, options: WorkingOptions) -> None:
        self.result, self.options = result, options
        self.design, self.sums, self.fit = result.design, result.sums, result.solution
        self.letters = options.letters
        self.y = len(self.design.plain)
        self.used = _columns_used(self.design, self.fit.kept)
        self.is_line = result.line is not None and self.used == self.fit.kept
        self.is_polynomial = _is_polynomial(self.design)
        self.is_from_summary = self.is_line and not result.has_rows and not result.ranges
        self.is_weighted = result.record.weights is not None
        self.w = "w·" if self.is_weighted else ""  # Goes into the symbol of every sum.

        # ŷ must be known to more digits than y − ŷ, and so must each term that adds up to it.
        self._scatter = self.fit.sst if self.fit.is_perfect else self.fit.sse
        if self.fit.is_constant:
            self._scatter = Fraction(0)
        self.y_guard = _digits_lost(self.sums.product(self.y, self.y), self._scatter)

    # Numbers

    def quantity(self, symbol: str, value: Fraction | float, guard: int = 0) -> Quantity:
        """Unless the reader has chosen the digits, `guard` more are shown for a later step."""
        exact = Fraction(repr(value)) if isinstance(value, float) else Fraction(value)
        if self.options.digits:
            return Quantity(symbol, exact, self.options.digits)
        digits = USUAL_DIGITS + guard
        if rounded(exact, digits + _DIGITS_TO_FINISH) == exact:
            digits += _DIGITS_TO_FINISH
        return Quantity(symbol, exact, digits)

    def shown(self, value: Fraction | float, guard: int = 0) -> str:
        return self.quantity("", value, guard).shown()

    def given(self, symbol: str, value: Fraction, guard: int = 0) -> Quantity:
        """A number of the data. It is shown in full if it was typed, and not computed."""
        if rounded(value, FLOAT_DIGITS) == value:
            return Quantity(symbol, value, FLOAT_DIGITS)
        return self.quantity(symbol, value, guard)

    @property
    def n(self) -> Quantity:
        return self.quantity("n", self.sums.n)

    def coefficient(self, k: int) -> Quantity:
        """A line has its two letters. Any other fit has b₀, b₁, …"""
        b = self.result.plain_coefficients[k]
        guard = 0
        if b and self._scatter:
            scatter = log10_of(self._scatter / self.sums.product(0, 0)) / 2
            guard = _bounded(log10_of(b) + log_size(self.design, self.sums, k) - scatter)
        symbol = self.letters[1 - k] if self.is_line else "b" + subscript(k)
        return self.quantity(symbol, b, guard)

    @property
    def slope(self) -> Quantity:
        """A line's, without the further digits that only its intercept needs."""
        return self.quantity(self.letters.slope, self.result.plain_coefficients[1])

    def mean(self, k: int) -> Quantity:
        return self.quantity("ȳ" if k == self.y else "x̄", self.sums.mean(k), self.guard_of(k))

    def line_sums(self) -> list[Quantity]:
        """Σdx², Σdx·dy and Σdy²; or for a line through the origin, the same of x and y."""
        if self.design.has_intercept:
            product, symbols = self.sums.centered_product, ["dx²", "dx·dy", "dy²"]
        else:
            product, symbols = self.sums.product, ["x²", "x·y", "y²"]
        values = [product(1, 1), product(1, self.y), product(self.y, self.y)]
        return [self.quantity(f"Σ{self.w}{name}", value) for name, value in zip(symbols, values)]

    def sums_of_squares(self) -> list[Quantity]:
        sums = {"SST": self.fit.sst, "SSR": self.fit.ssr, "SSE": self.fit.sse}
        return [self.quantity(symbol, value) for symbol, value in sums.items()]

    def guard_of(self, k: int) -> int:
        """The leading digits that cancel when a column is centered."""
        return _digits_lost(self.sums.product(k, k), self.sums.centered_product(k, k))

    # Symbols

    def symbol(self, k: int) -> str:
        """1, x₁, x₂, … and y; or for a polynomial 1, x, x², …"""
        if k == self.y:
            return "y"
        if self.is_line or self.is_polynomial:
            return power_of_x(k)
        return "x" + subscript(k) if k else "1"

    # Long lists

    def positions(self, size: int) -> Sequence[int]:
        """Those to show of a list: all, or of a long one the start and the end."""
        if size <= _LONGEST_UNCUT or self.options.all_rows:
            return range(size)
        return [*range(_FIRST_ROWS), *range(size - _LAST_ROWS, size)]

    def chosen(self, columns: Sequence[int]) -> list[int]:
        return [columns[position] for position in self.positions(len(columns))]

    # Figures

    def picture(self, kind: str) -> list[Picture]:
        """The figure, if the reader wants figures and there are points to draw."""
        if self.options.plot and self.result.has_rows and self.sums.n <= MOST_ROWS_TO_DRAW:
            return [Picture(partial(_figure, self.result, kind))]
        return []


def power_of_x(power: int) -> str:
    if power < 2:
        return "x" if power else "1"
    return "x" + superscript(power)


def with_gap(rows: list[list[str]], size: int) -> list[list[str]]:
    """The rows that are shown of `size`, with a mark where the others are left out."""
    if len(rows) == size:
        return rows
    return [*rows[:_FIRST_ROWS], ["⋮"] * len(rows[0]), *rows[_FIRST_ROWS:]]


def _figure(result: Result, kind: str) -> Renderable:
    from ..plotting.plots import plot_model

    return plot_model(result, kind)


def _columns_used(design: Design, kept: list[int]) -> list[int]:
    """The plain columns of the equation. Each column of a poly() is a mixture of several."""
    return sorted({j for k in kept for j, amount in design.amounts(k).items() if amount})


def _is_polynomial(design: Design) -> bool:
    """Whether the columns after the ones are x, x², … for a single x."""
    if len(design.expressions) != 1 or design.factors:
        return False
    (x,) = design.expressions
    return all(column.powers == ((x, k),) for k, column in enumerate(design.plain[1:], 1))


def _digits_lost(squares: Fraction, squared_differences: Fraction) -> int:
    """How many leading digits cancel when numbers are subtracted, judging by sums of squares."""
    if not squares or not squared_differences:
        return 0
    return _bounded(log10_of(squares / squared_differences) / 2)


def _bounded(digits: float) -> int:
    return min(_MOST_GUARD_DIGITS, max(0, ceil(digits)))


# A table with a line for each row of the data, as one would rule it on paper.


class RowTable:
    """Columns are added one by one. They hold the rows that are shown; totals are of all rows."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.rows = sheet.result.frame.take(sheet.positions(sheet.sums.n))
        self.y = sheet.design.y(self.rows)
        self._columns: dict[str, list[str]] = {}
        self._totals: list[str] = []
        if self.rows.weights:
            self.add_given("w", self.rows.weights, sheet.sums.product(0, 0))

    def x(self) -> Column:
        """The first column after the ones."""
        return self.sheet.design.plain_matrix(self.rows).column(1)

    def add_data(self, symbol: str, column: Column, k: int) -> None:
        """Column k of the data. With weights, its own total is of no use."""
        total = None if self.sheet.is_weighted else self.sheet.sums.product(0, k)
        self.add_given(symbol, column, total, self.sheet.guard_of(k))

    def add_given(
        self, symbol: str, column: Column, total: Fraction | None = None, guard: int = 0
    ) -> None:
        cells = [self.sheet.given(symbol, column[row], guard).shown() for row in range(len(column))]
        foot = "" if total is None else self.sheet.given("", total, guard).shown()
        self._add(symbol, cells, foot)

    def add(
        self, symbol: str, column: Column, total: Fraction | None = None, guard: int = 0
    ) -> None:
        cells = [self.sheet.shown(column[row], guard) for row in range(len(column))]
        self._add(symbol, cells, "" if total is None else self.sheet.shown(total, guard))

    def add_weighted(self, symbol: str, column: Column, total: Fraction) -> None:
        """What goes into a sum: the column, times any weights."""
        weights = self.rows.weights
        self.add(self.sheet.w + symbol, column * weights if weights else column, total)

    def _add(self, symbol: str, cells: list[str], total: str) -> None:
        self._columns[symbol] = cells
        self._totals.append(total)

    def grid(self) -> Grid:
        origin = self.rows.origin
        numbers = [str(origin.number(row)) for row in self.rows.rows]
        body = [list(row) for row in zip(numbers, *self._columns.values())]
        heading = [origin.word, *map(Math, self._columns)]
        rows = [heading, *with_gap(body, self.sheet.sums.n), ["total", *self._totals]]
        return Grid(rows, has_total=True)


# The working as data: numbered steps, which make a document.


class Step(NamedTuple):
    title: str
    why: str
    items: Sequence[Calculation | Block] = ()


class Explanation(Document):
    """The steps of a solution. It prints as text, and is typeset in a notebook or on a page."""

    def __init__(
        self,
        title: str,
        steps: list[Step],
        preface: Iterable[Block] = (),
        inputs: Iterable[str] = (),
        unquoted: Callable[[str], str] = str,
    ) -> None:
        self.title, self.steps = title, steps
        super().__init__(reworded([Title(title), *preface, *_blocks(steps)], unquoted), inputs)

    def _repr_markdown_(self) -> str:
        """For a notebook that is exported to a format without HTML."""
        return self.render("markdown")


def _blocks(steps: list[Step]) -> Iterator[Block]:
    for number, step in enumerate(steps, 1):
        yield Heading(f"{number}. {step.title}")
        yield step.why
        for item in step.items:
            yield item.equation() if isinstance(item, Calculation) else item
