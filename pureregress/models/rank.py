"""The rank rule: when is what remains of a column no more than rounding error?

Fahrenheit computed from Celsius in floats is not exactly a line, and an exact solver would fit
the rounding with coefficients of 1e15. So a residual c counts as nothing if changing the input
variables by one part in 10¹⁴ could explain it:

    cᵀGc ≤ 10⁻²⁸ · Σᵥ dᵥᵀG·dᵥ,   where dᵥ[k] = c[k] × the power of variable v in column k.

G is the cross-product matrix. Indicators and whole numbers carry no rounding, and are not among
the variables v. As all the powers of x change together, a quartic in timestamps is kept.
A logarithm is a variable of its own, which also moves by 10⁻¹⁴ however small it is itself.
"""

from __future__ import annotations

from ..arithmetic.exact import TRUSTED_SQUARES
from ..formulas.design import Design
from ..normal_equations import Matrix
from .sums import Sums


class Rounding:
    """What rounding in the input variables could do to a combination of the design's products."""

    def __init__(self, design: Design, matrix: Matrix, sums: Sums) -> None:
        self._terms = [
            (i, j, p * q * matrix[i][j])
            for name, appearances in design.appearances.items()
            if name in sums.inexact
            for i, p in appearances
            for j, q in appearances
            if matrix[i][j]
        ]
        for k in design.logarithms:
            self._terms.append((k, k, sums.scales[design.products[k].monomial] ** 2 * matrix[0][0]))

    def sensitivity(self, c: list[int]) -> int:
        """Σᵥ dᵥᵀG·dᵥ"""
        return sum([c[i] * c[j] * weight for i, j, weight in self._terms])

    def explains(self, c: list[int], sum_of_squares: int) -> bool:
        """The rule itself, given cᵀGc."""
        return sum_of_squares * TRUSTED_SQUARES <= self.sensitivity(c)
