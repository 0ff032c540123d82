"""The fit as an equation that a reader can use: with enough digits to give the same curve."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from math import ceil, comb, log10
from typing import NamedTuple

from ..characters import superscript
from ..document.wording import rounded, significant
from ..engine.exact import log10_of
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..formulas.design import Design
from ..formulas.syntax import Node

_FEWEST_DIGITS = 6
_MOST_PLAIN_DIGITS = 12  # Beyond this a calculator would lose the curve in cancellation.
_LARGEST_EXPONENT = 200  # Of e. Calculators end at 1e100, which is e²³⁰.


def sum_of_terms(terms: Iterable[tuple[str, str]]) -> str:
    """Coefficients and their labels, as a sum.

    >>> sum_of_terms([("4", ""), ("-2.5", "x"), ("1", "x²")])
    '4 − 2.5·x + x²'
    """
    text = ""
    for number, label in terms:
        size = number.removeprefix("-")
        term = label if size == "1" and label else "·".join(filter(None, [size, label]))
        if number != size:
            text += f" − {term}" if text else f"−{term}"
        else:
            text += f" + {term}" if text else term
    return text or "0"


class _Addend(NamedTuple):
    coefficient: Fraction
    label: str
    size: float  # log₁₀ of the typical value that the coefficient multiplies.

    def digits(self, tolerance: float) -> int:
        """The digits that the coefficient needs, or fewer if it has no more."""
        if not self.coefficient:
            return 0
        needed = ceil(log10_of(self.coefficient) // 1 + 0.7 + self.size - tolerance)
        is_short = rounded(self.coefficient, _MOST_PLAIN_DIGITS) == self.coefficient
        return max(_FEWEST_DIGITS, min(needed, _MOST_PLAIN_DIGITS) if is_short else needed)

    def shown(self, tolerance: float) -> tuple[str, str]:
        return significant(self.coefficient, max(1, self.digits(tolerance))), self.label


def equation(design: Design, sums: Sums, solution: LeastSquares, undoes_log: bool = False) -> str:
    """`sums` are those of the plain columns."""
    coefficients = enumerate(design.in_plain_powers(solution.b))
    parts = {k: [_Addend(c, design.label(k), log_size(design, sums, k))] for k, c in coefficients}
    tolerance = _tolerance(solution) - log10(len(parts))
    if undoes_log:
        (x,) = design.expressions.values()
        if abs(parts[0][0].coefficient) > _LARGEST_EXPONENT and x.kind == "name":
            _move_to_mean(design, sums, x.text, parts)
        curve = _undone(x, parts[0][0], parts[1][0], tolerance)
        return f"{design.response.parts[0].text} = {curve}"
    if max(addend.digits(tolerance) for (addend,) in parts.values()) > _MOST_PLAIN_DIGITS:
        for expression in design.expressions:
            _move_to_mean(design, sums, expression, parts)
    addends = [addend for group in parts.values() for addend in group if addend.coefficient]
    return f"{design.response.text} = {sum_of_terms(each.shown(tolerance) for each in addends)}"


def _undone(predictor: Node, constant: _Addend, slope: _Addend, tolerance: float) -> str:
    """log(y) = c + b·x is y = a·e^(b·x), and log(y) = c + b·log(x) is y = a·x^b, with a = e^c."""
    context = Context(prec=max(_FEWEST_DIGITS, ceil(0.7 - tolerance)), Emin=MIN_EMIN, Emax=MAX_EMAX)
    exponential = context.exp(rounded(constant.coefficient, 40))
    if abs(exponential.adjusted()) > 300:
        a = f"e^({significant(constant.coefficient, context.prec + 6)})"
    else:
        a = significant(Fraction(exponential), context.prec)
    b, x = slope.shown(tolerance)
    if predictor.kind == "name":
        return f"{a}·e^({sum_of_terms([(b, x)])})"
    power = f"({sum_of_terms([(b, '')])})" if slope.coefficient < 0 else b
    return f"{a}·{predictor.parts[0].text}^{power}"


def log_size(design: Design, sums: Sums, k: int) -> float:
    """log₁₀ of a plain column's root mean square. A level may have as few as one of the rows."""
    rows = sums.n if design.plain[k].levels else 1
    return (log10_of(sums.product(k, k) / sums.product(0, 0)) + log10(rows)) / 2


def _tolerance(solution: LeastSquares) -> float:
    """log₁₀ of the error that rounding may add: far less than the scatter, and than y's spread."""

    def log_root_mean(sum_of_squares: Fraction) -> float:
        return log10_of(sum_of_squares / solution.sums.product(0, 0)) / 2

    if solution.is_constant:
        return log_root_mean(solution.sums.product(solution.y, solution.y)) - 6
    spread, scatter = log_root_mean(solution.sst), log_root_mean(solution.sse)
    return spread - 6 if solution.is_perfect else min(spread - 4, scatter - 2)


def _move_to_mean(
    design: Design, sums: Sums, expression: str, parts: dict[int, list[_Addend]]
) -> None:
    """Rewrite the powers of one variable in x − m, if a round m near its mean is far from 0."""
    powers = {
        k: column.powers[0][1]
        for k, column in enumerate(design.plain)
        if [text for text, _ in column.powers] == [expression] and not column.levels
    }
    x = next((k for k, power in powers.items() if power == 1), None)
    if x is None:
        return
    mean, variance = sums.mean(x), sums.centered_product(x, x) / sums.product(0, 0)
    if not 0 < variance < mean**2:
        return
    spread = log10_of(variance) / 2
    digits = ceil(log10_of(mean) - spread) + 2
    center = Fraction(rounded(mean, digits))
    distance = significant(abs(center), max(digits, min(20, ceil(log10_of(mean)) + 1)))
    shift = f"({design.label(x)} {'−' if center > 0 else '+'} {distance})"

    shifted = [Fraction(0)] * (max(powers.values()) + 1)
    for k, power in powers.items():
        (addend,), parts[k] = parts[k], []
        for lower in range(power + 1):  # The binomial theorem, for xᵏ = ((x − m) + m)ᵏ.
            shifted[lower] += addend.coefficient * comb(power, lower) * center ** (power - lower)
    parts[0] = [_Addend(parts[0][0].coefficient + shifted[0], "", 0)]
    parts[x] = [
        _Addend(c, shift + superscript(power) if power > 1 else shift, (spread + 0.3) * power)
        for power, c in enumerate(shifted[1:], 1)
    ]
