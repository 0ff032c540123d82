"""Round places to label an axis. Each kind of axis offers several sets; the page picks one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from pureregress.display.text import shorten, width

from .axes import Scale

MOST_TICKS = 60  # No page wants more ticks than this.
_EPOCH = datetime(1970, 1, 1)
_DAY = 86400
_CLOCK_STEPS = (0.002, 0.01, 0.05, 0.2, 1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10800, 21600, 43200)
_MONTH_STEPS = (1, 2, 3, 6, *(12 * n * 10**power for power in range(4) for n in (1, 2, 5)))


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
    # One tick gives no sense of scale, and two give little.
    return abs(math.log(count / wanted)) + ticks.cost + {1: 20, 2: 0.5}.get(count, 0)


def candidates(scale: Scale) -> Iterator[Ticks]:
    offer = {"log": _decades, "date": _dates, "category": _categories}.get(scale.axis.scale)
    for ticks in offer(scale) if offer else _numbers(scale):
        if ticks.values and len(set(ticks.values)) == len(set(ticks.labels)) == len(ticks.values):
            yield ticks
            if 2 < len(ticks.values) < 8:  # For a narrow page, just the outer two.
                outer = slice(None, None, len(ticks.values) - 1)
                yield Ticks(
                    ticks.values[outer], ticks.labels[outer], None, ticks.remark, ticks.cost + 2
                )


def _numbers(scale: Scale, cost: float = 0.0) -> Iterator[Ticks]:
    span = Fraction(scale.high) - Fraction(scale.low)
    order = math.floor(math.log10(span.numerator) - math.log10(span.denominator))
    for power in range(order - 1, order + 2):
        for digit in (1, 2, 5):
            ticks = multiples(scale, digit * Fraction(10) ** power)
            yield ticks._replace(cost=cost)
            if max(map(len, ticks.labels), default=0) > 7:
                yield multiples(scale, digit * Fraction(10) ** power, True)._replace(cost=cost + 5)


def multiples(scale: Scale, step: Fraction, offset: bool = False) -> Ticks:
    """Every multiple of the step. With `offset`, the labels count from the roundest of them."""
    # The ends as they print, so that an axis that ends at 0.3 has a tick there.
    low, high = Fraction(repr(scale.low)), Fraction(repr(scale.high))
    exact = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    origin = Fraction(0)
    if offset and exact:
        origin = min(exact, key=lambda n: len(_decimal(n).as_tuple().digits))
    remark = f"({'+' * (origin > 0)}{spell([origin])[0]})" if origin else ""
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


def _dates(scale: Scale) -> Iterator[Ticks]:
    yield from _numbers(scale, 30)  # For what no calendar holds.
    try:
        first, last = (_EPOCH + timedelta(days=end) for end in (scale.low, scale.high))
    except OverflowError:
        return
    seconds = (last - first).total_seconds()
    for step in _CLOCK_STEPS:
        if seconds < min(MOST_TICKS * step, 4 * _DAY):
            moments = _every(scale, step)
            end = 16 if step >= 60 else 19 if step >= 1 else 23
            if first.date() == last.date():
                yield _dated(moments, 11, end, f"({first.date()})")
            elif moments:
                yield _dated(moments, 0, end)._replace(cost=0.5)
                yield _dated(moments, 11, end, f"(from {moments[0].date()})")._replace(cost=2)
    for days in (1, 2, 7, 14):
        if seconds < MOST_TICKS * days * _DAY:
            moments = _every(scale, days * _DAY)
            yield _dated(moments, 0, 10)
            if first.year == last.year:
                yield _dated(moments, 5, 10, f"({first.year})")._replace(cost=2)
    start, end = (12 * moment.year + moment.month - 1 for moment in (first, last))
    for step in _MONTH_STEPS:
        if end - start < MOST_TICKS * step:
            months = [n for n in range(start + -start % step, end + 1, step) if n >= 12]
            moments = [datetime(n // 12, n % 12 + 1, 1) for n in months]
            yield _dated([m for m in moments if m >= first], 0, 7 if step < 12 else 4)


def _every(scale: Scale, seconds: float) -> list[datetime]:
    monday = 4 * _DAY  # Weeks start on one, and 1970-01-05 was the first.
    first, last = ((end * _DAY - monday) / seconds for end in (scale.low, scale.high))
    steps = range(math.ceil(first), math.floor(last) + 1)
    return [_EPOCH + timedelta(seconds=round(monday + n * seconds, 3)) for n in steps]


def _dated(moments: list[datetime], start: int, end: int, remark: str = "") -> Ticks:
    """Ticks labelled with a slice of "2024-03-05 12:00:00.000"."""
    days = [(moment - _EPOCH) / timedelta(days=1) for moment in moments]
    return Ticks(
        days,
        [moment.isoformat(" ", "milliseconds")[start:end] for moment in moments],
        remark=remark,
    )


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
