"""Times with no date. Where they follow each other, as in a log, they count on past midnight."""

from __future__ import annotations

from fractions import Fraction
from itertools import compress, count
from math import lcm
from operator import sub

from ...core import Column, numerators
from ...engine.exact import extent
from ...errors import CellError


class Clock:
    """The times of one column, a part after another.

    A step of 18 hours or more passes midnight, if the times are a log: either they never go back
    otherwise, or all other steps are within 6 hours. So does the only step back, of over 12 hours,
    if no time after it reaches the first. Any others are times of day in no order.
    """

    def __init__(self) -> None:
        self.span: tuple[Fraction, Fraction] | None = None  # Once midnight has been passed.
        self._first = self._last = Fraction(-1)
        self._is_log = True

    def counted_on(self, times: Column) -> Column:
        """The next times of the column, of which none is missing."""
        day = lcm(times.denominator, self._last.denominator)
        values = list(numerators(times, day))
        if not (self._is_log and values and min(values) >= 0 and max(values) <= day):
            return times
        if self._first < 0:
            self._first = self._last = times[0]
        steps = list(map(sub, values, [int(self._last % 1 * day), *values]))
        is_rising = not self.span and min(steps) >= 0
        is_long = ((3 * day - 1) // 4).__lt__
        turns = [] if is_rising else list(compress(count(), map(is_long, map(abs, steps))))
        if not (is_rising or turns or self.span) and self._has_one_night(times, steps, day):
            turns = [steps.index(min(steps))]
        days, counted = int(self._last // 1), list[int]()
        for row, end in zip([None, *turns], [*turns, len(values)]):
            if row is not None:
                turn = 1 if steps[row] < 0 else -1
                days, steps[row] = days + turn, steps[row] + turn * day
            counted += map((days * day).__add__, values[row:end])
        back, on = -min(steps), max(steps)
        self._is_log = back <= 0 or 4 * max(back, on) <= day
        if self._is_log and (self.span or turns):
            times = Column(counted, day)
            ends = [*(self.span or [self._first]), *extent(times)]
            self.span = min(ends), max(ends)
        elif self.span:
            row = next(k for k, step in enumerate(steps) if step < 0 or 4 * step > day)
            problem = "is out of order among times that have passed midnight. Give each its date."
            raise CellError(row, clock_text(times[row]), problem)
        self._last = times[len(times) - 1]
        return times

    def _has_one_night(self, times: Column, steps: list[int], day: int) -> bool:
        """As in 21:00, 22:00, 06:00. Two times alone are too few to tell."""
        is_enough = len(times) > 2 or self._last > self._first
        is_one = 2 * min(steps) < -day and sum(step < 0 for step in steps) == 1
        return is_enough and is_one and times[len(times) - 1] < self._first

    def placed(self, times: Column) -> Column:
        """New times of day, each on the day that brings it nearest to those of the column."""
        if not self.span:
            return times
        (first, last), day, values = self.span, times.denominator, list(times.integers)
        for row, value in enumerate(values):
            if value < day and last - first >= 1:
                problem = (
                    "could be on any of several days. Count the hours on, as in 30:00:00. In a "
                    "condition, t %% 1 is the time of day."
                )
                raise CellError(row, clock_text(times[row]), problem)
            values[row] += day * round((first + last) / 2 - times[row]) if value < day else 0
        return Column(values, day)


def clock_text(days: Fraction) -> str:
    """A time of day, or a duration, to the microsecond.

    >>> clock_text(Fraction(1, 48)), clock_text(Fraction(-3, 2) - Fraction(1, 4 * 86400))
    ('00:30:00', '-36:00:00.250')
    """
    return microseconds_text(round(days * 86_400_000_000))


def microseconds_text(time: int) -> str:
    seconds, part = divmod(abs(time), 10**6)
    decimals = f".{part:06}".removesuffix("000") if part else ""
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (time < 0) + clock + decimals
