"""The exact coefficients of a wide model, without the exact elimination that would take minutes.

What the rounded coefficients miss of the equations can be worked out exactly, and the rounded
inverse turns that into a correction. Each round adds digits. Once there are twice as many as the
determinant has, only one fraction with so small a denominator is close enough: the exact one.
"""

from __future__ import annotations

from fractions import Fraction

from ...core import dot
from ...document.progress import tracked
from ..least_squares import LeastSquares

_BITS_A_ROUND = 60  # The inverse is good to more than the 20 digits that two passes agreed on.


def exact_coefficients(fit: LeastSquares) -> list[Fraction]:
    kept, table, scales = fit.kept, fit.sums.table, fit.sums.scales
    matrix = [[table[i][j] for j in kept] for i in kept]
    unit = fit.inverse_rows[0].denominator * fit.sums.weight_scale
    inverse = [  # Back in the columns' integers, over `unit`.
        [fit.inverse_rows[i].integers[j] // (scales[i] * scales[j]) for j in kept] for i in kept
    ]
    determinant_bits = sum(table[k][k].bit_length() for k in kept)  # At most, by Hadamard.
    # Rounding a correction to whole numbers leaves a miss, whose own correction is under 1.
    found, missed = [0] * len(kept), [table[k][fit.y] for k in kept]
    rounds = range((2 * determinant_bits + 8) // _BITS_A_ROUND + 2)
    for _ in tracked(rounds, "Solving exactly"):
        missed = [miss << _BITS_A_ROUND for miss in missed]
        correction = [dot(row, missed) // unit for row in inverse]
        found = [(value << _BITS_A_ROUND) + more for value, more in zip(found, correction)]
        missed = [miss - dot(row, correction) for miss, row in zip(missed, matrix)]

    b, common = [Fraction(0)] * fit.y, 1  # The denominator that has been found so far.
    for k, value in zip(kept, found):
        rest = Fraction(value * common, 1 << _BITS_A_ROUND * len(rounds))
        rest = rest.limit_denominator(max(1, (1 << determinant_bits) // common))
        b[k] = rest / common * scales[k] / scales[fit.y]
        common *= rest.denominator
    return b
