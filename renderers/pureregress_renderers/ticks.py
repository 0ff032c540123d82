"""Round places to label an axis. Each kind of axis offers several sets; the page picks one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from pureregress.plotting.toolkit import shorten, width

from .axes import Scale

MOST_TICKS = 60  # No page wants more ticks than this,
_MOST_NUMBERS = 20  # or more than this where it is free to choose the step.
_COST_OF_FEW = {1: 20, 2: 0.5}  # One tick gives no sense of scale, and two give little.

_EPOCH = datetime(1970, 1, 1)
_MINUTE, _DAY = 60, 86400

# Where a label may begin in that text, and where it may end.
_MONTH, _HOURS, _SECONDS = len("2024-"), len("2024-03-05 "), len("2024-03-05 12:00:")
_TO_YEAR, _TO_MONTH, _TO_DAY = len("2024"), len("2024-03"), len("2024-03-05")
_TO_MINUTE, _TO_SECOND = len("2024-03-05 12:00"), len("2024-03-05 12:00:00")
_TO_MILLI, _TO_MICRO = _TO_SECOND + len(".000"), _TO_SECOND + len(".000000")

# Steps in seconds, by where their labels end.
_STEPS = {
    _TO_MICRO: (1e-5, 2e-5, 5e-5, 1e-4, 2e-4, 5e-4),
    _TO_MILLI: (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    _TO_SECOND: (1, 2, 5, 10, 15, 30),
    _TO_MINUTE: tuple(n * _MINUTE for n in (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)),
    _TO_DAY: tuple(n * _DAY for n in (1, 2, 7, 14)),
}  # fmt: skip
_MONTH_STEPS = (1, 2, 3, 6, *(12 * n * 10**power for power in range(4) for n in (1, 2, 5)))
_LONGEST_IN_HOURS = 4 * _DAY  # Across more than a few days, hours are no help.
_LONGEST_WITHOUT_DATES = 7  # Days. Times that have no date are counted from the start of 1970.
_MONDAY = 4 * _DAY  # Steps are counted from 1970-01-05, so that weeks start on a Monday.
_COST_OF_ENDS = 8
_MOST_STEPS_BETWEEN_ENDS = _LONGEST_IN_HOURS // _MINUTE


class Ticks(NamedTuple):
    values: list[float]
    labels: list[str]
    step: Fraction | None = None  # For evenly spaced numbers.
    remark: str = ""  # What the labels leave out, for the end of the axis label.
    cost: float = 0.0  # How much worse than plain labels these are.

    def title(self, scale: Scale) -> str:
        return f"{scale.axis.label} {self.remark}".strip()


def choose(scale: Scale, wanted: float, fits: Callable[[Ticks], bool]) -> Ticks:
    """Of the sets that fit the page, the one nearest to the wanted number of ticks."""
    ranked = sorted(candidates(scale), key=lambda ticks: badness(ticks, wanted))
    return next(filter(fits, ranked), Ticks([], []))


def badness(ticks: Ticks, wanted: float) -> float:
    count = len(ticks.values)
    return abs(math.log(count / wanted)) + ticks.cost + _COST_OF_FEW.get(count, 0)


def candidates(scale: Scale) -> Iterator[Ticks]:
    offers: dict[str, Callable[[Scale], Iterator[Ticks]]] = {
        "linear": _numbers, "log": _decades, "date": _dates, "category": _categories,
    }  # fmt: skip
    for ticks in offers[scale.axis.scale](scale):
        if _are_clear(ticks, scale):
            yield ticks
            # For a narrow page, just the outer two.
            if 2 < len(ticks.values) < 8 and ticks.labels[0] != ticks.labels[-1]:
                values = [ticks.values[0], ticks.values[-1]]
                labels = [ticks.labels[0], ticks.labels[-1]]
                yield Ticks(values, labels, None, ticks.remark, ticks.cost + 2)


def _are_clear(ticks: Ticks, scale: Scale) -> bool:
    """Whether there are any, each with a place and a label of its own."""
    count = len(ticks.values)
    if scale.axis.whole and not all(value.is_integer() for value in ticks.values):
        return False
    # A time of day may come round again, but no other label may.
    repeats = len(set(ticks.labels)) < count and scale.axis.scale != "date"
    return count > 0 and len(set(ticks.values)) == count and not repeats


def _numbers(scale: Scale, cost: float = 0.0) -> Iterator[Ticks]:
    span = Fraction(scale.high) - Fraction(scale.low)
    order = math.floor(math.log10(span.numerator) - math.log10(span.denominator))
    for power in range(order - 1, order + 2):
        for step in (digit * Fraction(10) ** power for digit in (1, 2, 5)):
            if span / _MOST_NUMBERS <= step <= 2 * span:
                ticks = multiples(scale, step)
                yield ticks._replace(cost=cost)
                if max(map(len, ticks.labels), default=0) > 7:
                    yield multiples(scale, step, offset=True)._replace(cost=cost + 5)


def multiples(scale: Scale, step: Fraction, offset: bool = False) -> Ticks:
    """Every multiple of the step. With `offset`, the labels count from the roundest of them."""
    # The ends as they print, so that an axis that ends at 0.3 has a tick there.
    low, high = Fraction(repr(scale.low)), Fraction(repr(scale.high))
    exact = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    origin = Fraction(0)
    if offset and exact:
        origin = min(exact, key=lambda n: len(_decimal(n).as_tuple().digits))
    sign = "+" if origin > 0 else ""
    remark = f"({sign}{spell([origin])[0]})" if origin else ""
    return Ticks(list(map(float, exact)), spell(n - origin for n in exact), step, remark)


def spell(numbers: Iterable[Fraction | int]) -> list[str]:
    """Numbers written alike: all in full, or all with exponents where that is much shorter.

    >>> spell([0, Fraction(1, 2), 1]), spell([0, 5 * 10**8, 10**9])
    (['0.0', '0.5', '1.0'], ['0', '5e8', '1e9'])
    """
    decimals = list(map(_decimal, numbers))
    places = max((len(f"{number:f}".partition(".")[2]) for number in decimals), default=0)
    plain = [f"{number:.{places}f}" for number in decimals]
    short = [f"{number:e}".replace("e+", "e") if number else "0" for number in decimals]
    longest = max((len(label.lstrip("-")) for label in plain), default=0)
    return plain if longest <= max([7, *map(len, short)]) else short


def _decimal(number: Fraction | int) -> Decimal:
    context = Context(prec=40)  # The caller's own context may hold fewer digits.
    return context.normalize(context.divide(number.numerator, number.denominator))


def _decades(scale: Scale) -> Iterator[Ticks]:
    powers = range(math.floor(math.log10(scale.low)), math.ceil(math.log10(scale.high)) + 1)

    def at(digits: tuple[int, ...], stride: int, cost: float) -> Ticks:
        pairs = [(d, p) for p in powers if p % stride == 0 for d in digits]
        pairs = [(d, p) for d, p in pairs if scale.low <= float(f"{d}e{p}") <= scale.high]
        labels = [f"{d}e{p}" for d, p in pairs]
        values = list(map(float, labels))
        if all(-4 <= p <= 6 for _, p in pairs):
            labels = [f"{Decimal(label):f}" for label in labels]
        return Ticks(values, labels, cost=cost)

    for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200):
        yield at((1,), stride, 0)
    if len(powers) < 5:  # With fewer than two decades in sight, something must lie between.
        yield at((1, 2, 5), 1, 3)
        yield from _numbers(scale, 3.5)


def _categories(scale: Scale) -> Iterator[Ticks]:
    """Every name in full if there is room; else shorter names, and then fewer."""
    levels = scale.axis.levels
    shown = [place for place in range(len(levels)) if scale.low <= place <= scale.high]
    longest = max(map(width, levels))
    for count in range(1, min(len(shown), MOST_TICKS) + 1):
        places = shown[:: math.ceil(len(shown) / count)]
        for room in {min(longest, room) for room in (40, 20, 14, 10, 8, 6, 4)}:
            labels = [shorten(levels[place], room) for place in places]
            cost = 9 * math.log(len(shown) / len(places)) + math.log((longest + 1) / (room + 1))
            yield Ticks(list(map(float, places)), labels, cost=cost)


# Round moments on an axis of dates, each labelled with a slice of "2024-03-05 12:00:00.000000".


def _dates(scale: Scale) -> Iterator[Ticks]:
    """Each set of ticks comes with long labels, and with shorter ones."""
    yield from _numbers(scale, 30)  # For what no calendar holds.
    _, low, high = scale
    try:
        first, last = _EPOCH + timedelta(days=low), _EPOCH + timedelta(days=high)
    except OverflowError:
        return
    span = (last - first).total_seconds()
    for end, steps in _STEPS.items():
        for step in steps:
            if step < span < MOST_TICKS * step and (step >= _DAY or span < _LONGEST_IN_HOURS):
                yield from _labellings(_every(low, high, step), end)
    for months in _MONTH_STEPS:
        if span < MOST_TICKS * months * 28 * _DAY:
            end = _TO_MONTH if months < 12 else _TO_YEAR
            yield from _labellings(_month_starts(first, last, months), end)
    yield from _ends_only(low, high)


def _ends_only(low: float, high: float) -> Iterator[Ticks]:
    """For a narrow axis, on which no two round moments lie far enough apart for their labels."""
    for end, steps in _STEPS.items():
        multiples = _multiples(low, high, steps[0])
        if 1 < multiples.stop - multiples.start < _MOST_STEPS_BETWEEN_ENDS:
            ends = [_moment(n, steps[0]) for n in (multiples[0], multiples[-1])]
            for ticks in _labellings(ends, end):
                yield ticks._replace(cost=ticks.cost + _COST_OF_ENDS)


def _every(low: float, high: float, seconds: float) -> list[datetime]:
    return [_moment(n, seconds) for n in _multiples(low, high, seconds)]


def _multiples(low: float, high: float, seconds: float) -> range:
    """The numbers of steps that lead to a moment between the two days."""
    first, last = ((end * _DAY - _MONDAY) / seconds for end in (low, high))
    return range(math.ceil(first), math.floor(last) + 1)


def _moment(steps: int, seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=_MONDAY) + steps * timedelta(seconds=seconds)


def _month_starts(first: datetime, last: datetime, step: int) -> list[datetime]:
    """Months are numbered from January of the year 0, so every twelfth begins a year."""
    start, end = (12 * moment.year + moment.month - 1 for moment in (first, last))
    months = range(step * math.ceil(start / step), end + 1, step)
    starts = [datetime(month // 12, month % 12 + 1, 1) for month in months]
    return [moment for moment in starts if moment >= first]


def _labellings(moments: list[datetime], end: int) -> Iterator[Ticks]:
    """The moments in full, and without their year, their date or their minute."""
    days = [(moment - _EPOCH) / timedelta(days=1) for moment in moments]
    texts = [moment.isoformat(" ", "microseconds")[:end] for moment in moments]
    if days and min(days) >= -1 and max(days) < _LONGEST_WITHOUT_DATES and end > _TO_DAY:
        yield Ticks(days, [text[_HOURS:] for text in texts])
        return
    yield Ticks(days, texts, cost=0.5 if end > _TO_DAY else 0)
    # For each place where a label may begin, how much harder that makes it to read.
    costs = {_MONTH: 6 if end == _TO_MONTH else 2, _HOURS: 0, _SECONDS: 4}
    for start, cost in costs.items():
        if texts and start < end:
            labels, left_out = [text[start:] for text in texts], texts[0][: start - 1]
            if texts[-1].startswith(left_out):
                yield Ticks(days, labels, remark=f"({left_out})", cost=cost)
            else:
                yield Ticks(days, labels, remark=f"(from {left_out})", cost=cost + 2)
