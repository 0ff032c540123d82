"""A slope over time, which is per day, in a unit that suits the span of the data."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..engine.exact import to_float
from ..formulas.design import PlainColumn
from ..formulas.syntax import spelled
from .result import Result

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


def rates(result: Result) -> dict[str, dict[str, Any]]:
    """For each column of dates that has a single slope, with no curve and no interaction."""
    design, found = result.design, {}
    for name in result.record.dates:
        columns = [k for term in design.terms.values() if name in term.names for k in term.columns]
        if len(columns) != 1 or columns[0] not in result.solution.kept:
            continue
        (k,) = columns
        if design.plain[k] == PlainColumn(((spelled(name), 1),)):
            unit = unit_for(*result.ranges[name])
            slope = to_float(result.plain_coefficients[k] * UNITS[unit])
            found[name] = {"per": unit, "slope": slope}
    return found


def unit_for(first: float, last: float) -> str:
    suited = (unit for unit, days in UNITS.items() if last - first >= _FEWEST_IN_THE_SPAN * days)
    return next(suited, "second")
