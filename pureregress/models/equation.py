"""The fit as an equation that a reader can use: with enough digits to give the same curve."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from math import ceil, comb, log10
from typing import Any, NamedTuple

from ..document.wording import nearest, rounded, significant
from ..engine.exact import log10_of, to_float
from ..engine.least_squares import LeastSquares
from ..engine.sums import Sums
from ..formulas.design import Design, PlainColumn
from ..formulas.frame import Ranges
from ..formulas.syntax import Node, spelled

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
    size: float  # log₁₀ of the typical value that the coefficient multiplies.

    def digits(self, tolerance: float) -> int:
        """The digits that the coefficient needs, or fewer if it has no more."""
        if not self.coefficient:
            return 0
        needed = ceil(log10_of(self.coefficient) // 1 + 0.7 + self.size - tolerance)
        is_short = rounded(self.coefficient, _MOST_PLAIN_DIGITS) == self.coefficient
        return max(_FEWEST_DIGITS, min(needed, _MOST_PLAIN_DIGITS) if is_short else needed)

    def shown(self, tolerance: float) -> str:
        return significant(self.coefficient, max(1, self.digits(tolerance)))


class Origin(NamedTuple):
    """A value that a variable is measured from, in place of 0."""

    value: Fraction
    label: str  # Such as (x − 2020).
    reach: float  # log₁₀ of how far the data lies from it.
    unit: Fraction = Fraction(1)


Addends = dict[PlainColumn, _Addend]


def equation(
    design: Design,
    sums: Sums,
    solution: LeastSquares,
    undoes_log: bool = False,
    origins: Mapping[str, Origin] = {},
) -> str:
    """`sums` are those of the plain columns. `origins` are for some of the expressions."""
    addends: Addends = {}
    for k, c in enumerate(design.in_plain_powers(solution.b)):
        _add(addends, design.plain[k], _Addend(c, log_size(design, sums, k)))
    tolerance = _tolerance(solution) - log10(len(design.plain))
    if undoes_log:
        is_awkward = abs(addends[PlainColumn()].coefficient) > _LARGEST_EXPONENT
        movable = [text for text, node in design.expressions.items() if node.kind == "name"]
    else:
        is_awkward = max(each.digits(tolerance) for each in addends.values()) > _MOST_PLAIN_DIGITS
        movable = list(design.expressions)
    labels = {}
    for text in movable:
        if origin := origins.get(text) or (is_awkward and _near_the_mean(design, sums, text)):
            addends, labels[text] = _measured_from(origin, text, addends), origin.label
    if undoes_log:
        (x,) = design.expressions.values()
        constant, slope = addends.values()
        curve = _undone(x, labels.get(x.text, x.text), constant, slope, tolerance)
        return f"{design.response.parts[0].text} = {curve}"
    terms = [
        (each.shown(tolerance), design.label_of(column, labels))
        for column, each in addends.items()
        if each.coefficient
    ]
    return f"{design.response.text} = {sum_of_terms(terms)}"


def _add(addends: Addends, column: PlainColumn, addend: _Addend) -> None:
    before = addends.get(column, addend._replace(coefficient=Fraction(0)))
    addends[column] = before._replace(coefficient=before.coefficient + addend.coefficient)


def _undone(predictor: Node, x: str, constant: _Addend, slope: _Addend, tolerance: float) -> str:
    """log(y) = c + b·x is y = a·e^(b·x), and log(y) = c + b·log(x) is y = a·x^b, with a = e^c."""
    context = Context(prec=max(_FEWEST_DIGITS, ceil(0.7 - tolerance)), Emin=MIN_EMIN, Emax=MAX_EMAX)
    exponential = context.exp(rounded(constant.coefficient, 40))
    if abs(exponential.adjusted()) > 300:
        a = f"e^({significant(constant.coefficient, context.prec + 6)})"
    else:
        a = significant(Fraction(exponential), context.prec)
    b = slope.shown(tolerance)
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


def _near_the_mean(design: Design, sums: Sums, expression: str) -> Origin | None:
    """A round number near a variable's mean, if that is far from 0."""
    if (alone := PlainColumn(((expression, 1),))) not in design.plain:
        return None
    x = design.plain.index(alone)
    mean, variance = sums.mean(x), sums.centered_product(x, x) / sums.product(0, 0)
    if not 0 < variance < mean**2:
        return None
    spread = log10_of(variance) / 2
    digits = ceil(log10_of(mean) - spread) + 2
    center = Fraction(rounded(mean, digits))
    distance = significant(abs(center), max(digits, min(20, ceil(log10_of(mean)) + 1)))
    label = f"({design.label(x)} {'−' if center > 0 else '+'} {distance})"
    return Origin(center, label, spread + 0.3)


def _measured_from(origin: Origin, expression: str, addends: Addends) -> Addends:
    """The same sum in x − m, by the binomial theorem for xᵏ = ((x − m) + m)ᵏ."""
    moved: Addends = {}
    for column, (coefficient, size) in addends.items():
        power = dict(column.powers).get(expression, 0)
        size_of_rest = size - power * max(log10_of(origin.value), origin.reach)
        for lower in range(power + 1):
            powers = {**dict(column.powers), expression: lower}
            part = column._replace(powers=tuple(sorted((+Counter(powers)).items())))
            amount = coefficient * comb(power, lower) * origin.value ** (power - lower)
            size = size_of_rest + lower * (origin.reach - log10_of(origin.unit))
            _add(moved, part, _Addend(amount * origin.unit**lower, size))
    return moved


# Time is counted in days since 1970. A reader wants a unit and a start that suit the data.


# In days, from the longest. A year is that of the Gregorian calendar.
UNITS = {
    "year": Fraction("365.2425"),
    "month": Fraction("365.2425") / 12,
    "week": Fraction(7),
    "day": Fraction(1),
    "hour": Fraction(1, 24),
    "minute": Fraction(1, 24 * 60),
    "second": Fraction(1, 24 * 60 * 60),
}
_FEWEST_IN_THE_SPAN = 2


def rates(
    design: Design, b: Sequence[Fraction], kept: Sequence[int], spans: Ranges
) -> dict[str, dict[str, Any]]:
    """For each column of dates that has a single slope, with no curve and no interaction."""
    found = {}
    for name, span in spans.items():
        columns = [k for term in design.terms.values() if name in term.names for k in term.columns]
        if len(columns) != 1 or columns[0] not in kept:
            continue
        (k,) = columns
        if design.plain[k] == PlainColumn(((spelled(name), 1),)):
            unit = unit_for(*span)
            slope = to_float(b[k] * UNITS[unit])
            found[name] = {"per": unit, "slope": slope}
    return found


def unit_for(first: float, last: float) -> str:
    suited = (unit for unit, days in UNITS.items() if last - first >= _FEWEST_IN_THE_SPAN * days)
    return next(suited, "second")


def first_moment(name: str, span: tuple[float, float], shown: Callable[[Fraction], str]) -> Origin:
    """Where an equation counts a column of times from. Months and years are too uneven for that."""
    first, last = span
    start = nearest(first, UNITS["second"])
    unit = min("day", unit_for(first, last), key=UNITS.__getitem__)
    label = f"({unit}s from {shown(start)} to {spelled(name)})"
    return Origin(start, label, log10_of(Fraction(last - first) or Fraction(1)), UNITS[unit])
