"""Elimination that skips zeros, in any arithmetic: the Gram–Schmidt process, done on the sums.

Each column in turn has its fit on the earlier ones taken away. What is left, its residual, is
kept as a combination of the columns. Two levels of a factor share no row, so if they go first
each is its own residual, and costs next to nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import mul
from typing import Any

from ...core import Matrix
from ..rank import Combination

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
