"""Wald's test of statements about the coefficients, such as b₁ = 4 or b₂ − b₃ = 0.

Write the statements as L·b = c, and let V be the covariance of b. The gaps d = L·b − c then have
the covariance M = L·V·Lᵀ, and for q statements F = dᵀ·M⁻¹·d / q.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ..core import Column
from ..errors import RegressionError
from .elimination import invert
from .inference import FTest, Inference
from .least_squares import LeastSquares

MAX_STATEMENTS = 250  # The work grows with the cube of their number.


class Statement(NamedTuple):
    """Σ amount·b = value, with an amount for each column that takes part."""

    amounts: Mapping[int, Fraction]
    value: Fraction = Fraction(0)

    def gap(self, fit: LeastSquares) -> Fraction:
        """How far the estimates are from making it true."""
        return sum((amount * fit.b[k] for k, amount in self.amounts.items()), -self.value)


def wald_test(inference: Inference, statements: Sequence[Statement]) -> FTest:
    fit, q = inference.fit, len(statements)
    _check_statements(statements)
    if not inference.can_test or not q:
        return inference.test_of(None, q)
    noise = _noise_in(inference, statements) if fit.doubt else []
    inverse = invert(covariance_of(inference, statements), noise)
    if inverse is None:
        return inference.test_of(None, q)
    gaps = Column.of([statement.gap(fit) for statement in statements])
    return inference.test_of(gaps.dot(Column.of([row.dot(gaps) for row in inverse])) / q, q)


def covariance_of(inference: Inference, statements: Sequence[Statement]) -> list[Column]:
    """M = L·V·Lᵀ"""
    covariance = cache(inference.covariance)

    def entry(first: Statement, second: Statement) -> Fraction:
        pairs = ((i, a, j, b) for i, a in first.amounts.items() for j, b in second.amounts.items())
        return sum((a * b * covariance(*sorted([i, j])) for i, a, j, b in pairs), Fraction(0))

    return [Column.of([entry(first, second) for second in statements]) for first in statements]


def _noise_in(inference: Inference, statements: Sequence[Statement]) -> list[Column]:
    """How far M may be off in a wide model, whose V is trusted to 56 digits."""
    return _overlaps(statements, cache(lambda k: inference.covariance(k, k) / 10**56))


def _overlaps(statements: Sequence[Statement], size: Callable[[int], Fraction]) -> list[Column]:
    """L·D·Lᵀ, where D has these sizes on its diagonal and nothing else."""

    def entry(first: Mapping[int, Fraction], second: Mapping[int, Fraction]) -> Fraction | int:
        return sum(a * second[k] * size(k) for k, a in first.items() if k in second)

    return [Column.of([entry(a.amounts, b.amounts) for b in statements]) for a in statements]


def _check_statements(statements: Sequence[Statement]) -> None:
    if len(statements) > MAX_STATEMENTS:
        raise RegressionError(
            f"One test takes at most {MAX_STATEMENTS} statements or robust coefficients, and this "
            f"has {len(statements)}. Compare the usual fits with and without those terms instead."
        )
    columns = [k for statement in statements for k in statement.amounts]
    share_a_column = len(set(columns)) < len(columns)
    if share_a_column and invert(_overlaps(statements, lambda _: Fraction(1))) is None:
        raise RegressionError(
            "One of the statements follows from the others, or contradicts them. Leave it out."
        )
