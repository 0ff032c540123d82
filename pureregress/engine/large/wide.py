"""The elimination for wide models, with its results read from passes in `Decimal`.

They have twice the digits that can be trusted. So a result that is all but 0, or all but a short
decimal, is taken to be just that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

from ...core import Matrix
from ...document.progress import tracked
from ..rank import Combination, RankRule, Remainder

_FEW_FITS = 8

_AGREEING_DIGITS = 20
SPARE_DIGITS = 30


class DecimalElimination:
    """An `Elimination` whose work grows with the digits that it needs, and skips zeros."""

    def __init__(self, table: Matrix, columns: Sequence[int], rule: RankRule) -> None:
        self._table, self._rule = table, rule
        self._pass = done = settled(table, columns, rule)
        self._trusted = done.digits // 2
        self._shift = done.digits + max(size.adjusted() for size in done.sizes)
        self.divisor: int = 10**self._shift
        self.doubt = Fraction(1, 10**self._trusted)
        self.grain: int = 10 ** max(SPARE_DIGITS, self._trusted - done.sizes[-1].adjusted())
        self.kept = sorted(done.kept.of)
        self.remainders = {k: self._remainder(k, *done.fits[k]) for k in sorted(done.fits)}

    def _remainder(self, k: int, amounts: Combination, squares: Any) -> Remainder:
        residual = {j: self._whole(a, self._pass.floor(j, k)) for j, a in amounts.items() if j != k}
        return Remainder({**residual, k: self.divisor}, self._whole(squares, 0) * self.divisor)

    def inverse(self, i: int, j: int) -> int:
        done = self._pass
        if i == j:
            return self._whole(done.diagonal[i], 0)
        with localcontext(done.context):
            size = (done.diagonal[i].adjusted() + done.diagonal[j].adjusted()) // 2
            return self._whole(done.kept.inverse(i, j), Decimal(10) ** (size - self._trusted))

    @cached_property
    def _in_order(self) -> Pass:
        """A pass that takes the columns from left to right, whatever that costs."""
        if list(self._pass.kept.of) == self.kept:
            return self._pass
        return settled(self._table, self.kept, self._rule, keep_order=True)

    def turn_of(self, k: int) -> Remainder:
        kept = self._in_order.kept
        return self._remainder(k, kept.of[k], self._pass.context.divide(1, kept.reciprocals[k]))

    def _whole(self, value: Any, floor: Any) -> int:
        """A result over the divisor."""
        with localcontext(self._pass.context):
            if abs(value) <= floor:
                return 0
            short = round(value, self._trusted - value.adjusted() - 1)
            is_short = abs(short - value).scaleb(self._trusted + 12) <= abs(value)
            return int((short if is_short else value).scaleb(self._shift))

    def missed_before(self, starts: Sequence[int]) -> list[Fraction]:
        runs = [[k for k in self.kept if k < start] for start in starts]
        if len(starts) <= _FEW_FITS:  # Each is quick, as it is free to choose its own order.
            return [DecimalElimination(self._table, run, self._rule)._missed() for run in runs]
        gains, missed, after = self._gain_of_each_column(), self._missed(), {}
        for k in reversed(self.kept):
            after[k], missed = missed, missed + gains[k]
        return [after[run[-1]] if run else missed for run in runs]

    def _missed(self) -> Fraction:
        return Fraction(self.remainders[len(self._table) - 1].squares, self.divisor**2)

    def _gain_of_each_column(self) -> dict[int, Fraction]:
        """(Σ residual·y)² / Σ residual², with the columns in their own order."""
        done, with_y = self._in_order, self._table[-1]
        gains = {}
        with localcontext(done.context):
            for k, residual in done.kept.of.items():
                product = sum([amount * with_y[j] for j, amount in residual.items()])
                gains[k] = Fraction(product**2 * done.kept.reciprocals[k])
        return gains


# One pass of elimination in `Decimal`, and the search for a precision that is enough.
#
# The exact sums are eliminated at some precision, and again at twice that, until two passes agree
# to 20 digits. The later pass is then right to far more digits than a float has. No fixed precision
# would do, since the digits that are lost depend on the data.


class _Unsettled(Exception):
    """What remains of a column is too small for this precision to tell from 0."""


class _OutOfTurn(Exception):
    """A column is lost in rounding. Which one goes depends on the order, so that must be kept."""


class Pass:
    """The fit of y, and of each column that is left out, to so many digits."""

    def __init__(self, table: Matrix, rule: RankRule, digits: int) -> None:
        self.digits, self.y = digits, len(table) - 1
        self.context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
        number = self.context.create_decimal
        self.kept = Residuals(table, number, lambda value: 1 / value)
        self.fits: dict[int, tuple[Combination, Any]] = {}  # A residual and its sum of squares.
        self.sizes = [number(row[k]) for k, row in enumerate(table)]
        errors = {i: {j: number(e) for j, e in row.items()} for i, row in rule.errors.items()}
        self._rule = RankRule(errors, rule.limits)

    def run(self, order: Sequence[int], ties: set[int], is_in_order: bool) -> Pass:
        """`ties` are the columns that are known to follow exactly from those to their left."""
        last = [] if self.y in order else [self.y]
        late = [] if is_in_order else sorted(ties.difference(last))
        with localcontext(self.context):
            for k in tracked([*(k for k in order if k not in late), *late, *last], "Solving"):
                residual, squares = self.kept.next(k)
                if squares <= self._doubt(residual):
                    if k not in ties:
                        raise _Unsettled
                    self.fits[k] = residual, 0
                elif k in last:
                    self.fits[k] = residual, squares
                elif not self._rule.adds_nothing(k, residual, squares):
                    self.kept.keep(k, residual, squares)
                elif is_in_order:
                    self.fits[k] = residual, squares
                else:
                    raise _OutOfTurn
            self.diagonal = {k: self.kept.inverse(k, k) for k in self.kept.of}
        return self

    def _doubt(self, residual: Combination) -> Any:
        """A sum of squares below this could be the error of this pass."""
        size = sum([amount * amount * self.sizes[k] for k, amount in residual.items()])
        return size * Decimal(10) ** (10 - self.digits)

    def results(self) -> Iterator[tuple[Any, Any]]:
        """Each number that is reported, with the size at or below which it is taken for 0."""
        for k, (residual, squares) in self.fits.items():
            yield squares, 0
            for j in self.kept.of:
                yield residual.get(j, 0), self.floor(j, k)
        for entry in self.diagonal.values():
            yield entry, 0

    def floor(self, j: int, k: int) -> Any:
        """That size for the coefficient of column j in the fit of column k. A power of 10 does."""
        exponent = (self.diagonal[j].adjusted() + self.sizes[k].adjusted()) // 2
        return Decimal(1).scaleb(exponent - self.digits // 2, self.context)

    def agrees_with(self, coarse: Pass) -> bool:
        with localcontext(self.context):
            return list(self.kept.of) == list(coarse.kept.of) and all(
                abs(value) <= floor or abs(rough - value) * 10**_AGREEING_DIGITS <= abs(value)
                for (rough, _), (value, floor) in zip(coarse.results(), self.results())
            )


def settled(
    table: Matrix, columns: Sequence[int], rule: RankRule, keep_order: bool = False
) -> Pass:
    """The first pass that agrees with the one before it."""
    order = list(columns) if keep_order else sparse_first(table, columns)
    digits_of_y = 0 if len(table) - 1 in columns else Decimal(table[-1][-1]).adjusted()
    digits = SPARE_DIGITS + max(digits_of_y, 8)
    coarse, ties = None, None
    while True:
        try:
            fine = Pass(table, rule, digits).run(order, ties or set(), order == list(columns))
        except _OutOfTurn:
            order, coarse = list(columns), None
        except _Unsettled:
            if ties is None:
                ties = exactly_aliased(table, columns)
            else:
                digits, coarse = 2 * digits, None
        else:
            if coarse and fine.agrees_with(coarse):
                return fine
            digits, coarse = 2 * digits, fine


# Elimination that skips zeros, in any arithmetic: the Gram–Schmidt process, done on the sums.
#
# Each column in turn has its fit on the earlier ones taken away. What is left, its residual, is
# kept as a combination of the columns. Two levels of a factor share no row, so if they go first
# each is its own residual, and costs next to nothing.


# Any large prime would do. This one is far from the powers of 2 and 10 that data is made of.
_PRIME = 3141592653589793239


class Residuals:
    """The residuals of the columns that have been kept, and their sums of squares."""

    def __init__(self, table: Matrix, reduce: Callable[[Any], Any], invert: Callable[[Any], Any]):
        """`reduce` brings an integer or a product into the arithmetic; `invert` gives 1 / x."""
        self.table, self.reduce, self.invert = table, reduce, invert
        self.of: dict[int, Combination] = {}
        self.reciprocals: dict[int, Any] = {}  # 1 over the sum of squares of each residual.
        self.holding: dict[int, Combination] = {}  # For each column, its amount in each residual.

    def next(self, k: int) -> tuple[Combination, Any]:
        """The residual of a column that has not been kept, and its sum of squares."""
        reduce = self.reduce
        if not any(map(self.table[k].__getitem__, self.of)):
            return {k: 1}, reduce(self.table[k][k])
        totals = [reduce(total) if total else 0 for total in self.table[k]]
        slopes = [0] * len(totals)
        for j, earlier in self.of.items():
            slopes[j] = reduce(-_dot(earlier, totals) * self.reciprocals[j])
        amounts = ((j, reduce(_dot(held, slopes))) for j, held in self.holding.items())
        residual = {j: amount for j, amount in amounts if amount}
        residual[k] = 1
        return residual, reduce(_dot(residual, totals))

    def keep(self, k: int, residual: Combination, squares: Any) -> None:
        self.of[k], self.reciprocals[k] = residual, self.invert(squares)
        for j, amount in residual.items():
            self.holding.setdefault(j, {})[k] = amount

    def inverse(self, i: int, j: int) -> Any:
        """An entry of (XᵀX)⁻¹, which is the sum of c·cᵀ / Σc² over the residuals c."""
        fewer, more = sorted([self.holding[i], self.holding[j]], key=len)
        return sum([a * more[k] * self.reciprocals[k] for k, a in fewer.items() if k in more])


def _dot(combination: Combination, values: Sequence[Any]) -> Any:
    return sum(map(mul, combination.values(), map(values.__getitem__, combination)))


def sparse_first(table: Matrix, columns: Iterable[int]) -> list[int]:
    """The columns, with those first that share rows with the fewest others."""
    size = len(table)
    # A column that meets most others gains nothing by moving, so it keeps its place.
    return sorted(columns, key=lambda k: min(size - table[k].count(0), size // 2))


def exactly_aliased(table: Matrix, columns: Sequence[int]) -> set[int]:
    """The columns that follow exactly from those to their left, and y if it does.

    Rounded arithmetic cannot tell 0 from very small. The remainders of division by a prime can:
    they never grow, and what is not 0 has a remainder of 0 only once in 10¹⁸ times.
    """
    done = Residuals(table, lambda value: value % _PRIME, lambda value: pow(value, -1, _PRIME))
    ties: dict[int, Combination] = {}  # Each by its rightmost column, whose amount is 1.
    for k in dict.fromkeys([*sparse_first(table, columns), len(table) - 1]):
        residual, squares = done.next(k)
        if squares:
            done.keep(k, residual, squares)
            continue
        while (last := max(residual)) in ties:
            residual = _without(residual, ties[last], residual[last])
        factor = done.invert(residual[last])
        ties[last] = {j: amount * factor % _PRIME for j, amount in residual.items()}
    return set(ties)


def _without(residual: Combination, tie: Combination, times: int) -> Combination:
    rest = dict(residual)
    for j, amount in tie.items():
        rest[j] = (rest.get(j, 0) - times * amount) % _PRIME
    return {j: amount for j, amount in rest.items() if amount}
