"""The fit as an equation that a reader can use: with enough digits to give the same curve."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, comb, log10
from typing import NamedTuple

from ..display.numbers import rounded, significant
from ..display.text import superscript
from .solution import Solution

_FEWEST_DIGITS = 6
_MOST_PLAIN_DIGITS = 12  # Beyond this a calculator would lose the curve in cancellation.


def sum_of_terms(terms: Iterable[tuple[str, str]]) -> str:
    """Coefficients and their labels, as a sum.

    >>> sum_of_terms([("4", ""), ("-2.5", "x"), ("1", "x²")])
    '4 − 2.5·x + x²'
    """
    text = ""
    for number, label in terms:
        size = number.removeprefix("-")
        term = label if size == "1" and label else "·".join(filter(None, [size, label]))
        text += f" − {term}" if number != size else f" + {term}"
    return ("−" * text.startswith(" −") + text[3:]) or "0"


class _Term(NamedTuple):
    coefficient: Fraction
    label: str
    size: float  # log₁₀ of the typical value that the coefficient multiplies.


def equation(solution: Solution) -> str:
    design, y = solution.design, solution.y
    coefficients = enumerate(solution.relation(y)[:y])
    terms = {k: [_Term(c, design.label(k), log_size(solution, k))] for k, c in coefficients}
    tolerance = _tolerance(solution) - log10(y)
    if max(_digits(term, tolerance) for (term,) in terms.values()) > _MOST_PLAIN_DIGITS:
        for base in range(len(design.plan.bases)):
            _move_to_mean(solution, base, terms)
    shown = [
        (significant(term.coefficient, _digits(term, tolerance)), term.label)
        for group in terms.values()
        for term in group
        if term.coefficient
    ]
    return f"{design.plan.formula.response.text} = {sum_of_terms(shown)}"


def log10_of(value: Fraction) -> float:
    """log₁₀|value|, for any size. 0 is taken as very small."""
    return log10(abs(value.numerator)) - log10(value.denominator) if value else -1e9


def log_size(solution: Solution, k: int) -> float:
    """log₁₀ of a product's root mean square, over the rows where it is switched on."""
    matrix = solution.plain_matrix
    if not matrix[k][k]:
        return -1e9
    share = 0.0 if not solution.design.products[k].conditions else log10(solution.sums.n)
    return (log10(matrix[k][k]) - log10(matrix[0][0]) + share) / 2 - log10(solution.scales[k])


def _tolerance(solution: Solution) -> float:
    """log₁₀ of the error that rounding may add: far less than the scatter, and than y's spread."""
    if solution.is_constant:
        return log_size(solution, solution.y) - 6
    weight = log10(solution.matrix[0][0]) - log10(solution.sums.weight_scale)
    spread = (log10_of(solution.total_sum_of_squares) - weight) / 2
    scatter = (log10_of(solution.residual_sum_of_squares) - weight) / 2
    return spread - 6 if solution.is_perfect else min(spread - 4, scatter - 2)


def _digits(term: _Term, tolerance: float) -> int:
    """The digits that a coefficient needs, or fewer if it has no more."""
    if not term.coefficient:
        return 0
    needed = ceil(log10_of(term.coefficient) // 1 + 0.7 + term.size - tolerance)
    if (
        needed > _MOST_PLAIN_DIGITS
        and rounded(term.coefficient, _MOST_PLAIN_DIGITS) == term.coefficient
    ):
        return _MOST_PLAIN_DIGITS
    return max(_FEWEST_DIGITS, needed)


def _move_to_mean(solution: Solution, base: int, terms: dict[int, list[_Term]]) -> None:
    """Rewrite the powers of one variable in x − m, if a round m near its mean is far from 0."""
    design = solution.design
    powers = {}
    for k, (conditions, monomial) in enumerate(design.products[:-1]):
        factors = dict(design.plan.monomials[monomial])
        if list(factors) == [base] and not conditions:
            powers[k] = factors[base]
    x = next((k for k, power in powers.items() if power == 1), None)
    if x is None:
        return
    weight = solution.cross_product(0, 0)
    mean = solution.cross_product(0, x) / weight
    variance = solution.cross_product(x, x) / weight - mean**2
    if not 0 < variance < mean**2:
        return
    spread = log10_of(variance) / 2
    digits = ceil(log10_of(mean) - spread) + 2
    center = Fraction(rounded(mean, digits))
    distance = significant(abs(center), max(digits, min(20, ceil(log10_of(mean)) + 1)))
    shift = f"({design.label(x)} {'−' if center > 0 else '+'} {distance})"

    shifted = [Fraction(0)] * (max(powers.values()) + 1)
    for k, power in powers.items():
        for lower in range(power + 1):  # The binomial theorem, for xᵏ = ((x − m) + m)ᵏ.
            shifted[lower] += (
                terms[k][0].coefficient * comb(power, lower) * center ** (power - lower)
            )
        terms[k] = []
    terms[0] = [_Term(terms[0][0].coefficient + shifted[0], "", 0)]
    terms[x] = [
        _Term(c, shift + superscript(power) * (power > 1), (spread + 0.3) * power)
        for power, c in enumerate(shifted[1:], 1)
    ]
