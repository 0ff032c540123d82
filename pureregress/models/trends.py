"""Time is counted in days since 1970. A reader wants a unit and a start that suit the data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from ..document.wording import nearest
from ..engine.exact import log10_of, to_float
from ..formulas.design import Design, PlainColumn
from ..formulas.frame import Ranges
from ..formulas.syntax import spelled
from .equation import Origin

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
