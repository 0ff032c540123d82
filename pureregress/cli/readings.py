"""Values of x that were read back from measured values of y. A date is shown as a date."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..document import Document, Grid
from ..document.wording import nearest, significant, told_apart
from ..models.model import Model
from ..models.prediction import Interval
from ..models.trends import UNITS
from ..tables.dataset import Dataset
from ..tables.text.kinds import DATE

_CALENDAR = -719_162, 2_932_896  # The days from 1970 to the start of year 1 and the end of 9999.


class Readings(NamedTuple):
    model: Model
    intervals: Sequence[Interval]  # For each measured y: x and its bounds.
    level: float
    replicates: int
    fitted: Dataset

    @property
    def predictor(self) -> str:
        return next(iter(self.model.predictors))

    def document(self, measured: Dataset) -> Document:
        """`measured` is each y as it was typed."""
        rows = [[measured.names[0], self.predictor, "lower", "upper"]]
        rows += [
            [y, *self._shown(interval)]
            for y, interval in zip(measured.fields[0].cells(), self.intervals)
        ]
        what = "one reading" if self.replicates == 1 else f"the mean of {self.replicates} readings"
        note = f"The bounds are those of the {100 * self.level:g}% interval for {what}."
        return Document([Grid(rows), note])

    def columns(self) -> list[list[Any]]:
        """x and its two bounds, for a file: numbers, or dates as text."""
        rows: list[Any] = list(self.intervals)
        if self._has_dates:
            rows = list(map(self._dates, self.intervals))
        return [list(column) for column in zip(*rows)]

    def values(self, measured: Sequence[float]) -> dict[str, Any]:
        keys = ["y", "x", "lower", "upper"]
        return {
            "response": self.model.response,
            "predictor": self.predictor,
            "level": self.level,
            "replicates": self.replicates,
            "readings": [dict(zip(keys, row)) for row in zip(measured, *self.columns())],
        }

    @property
    def _has_dates(self) -> bool:
        return self.model.predictors[self.predictor] == DATE

    def _shown(self, interval: Interval) -> list[str]:
        if self._has_dates:
            dates = zip(self._dates(interval), interval)
            return [date or _in_words(days) for date, days in dates]
        finite = iter(told_apart([value for value in interval if math.isfinite(value)]))
        return [next(finite) if math.isfinite(v) else _in_words(v) for v in interval]

    def _dates(self, interval: Interval) -> list[str | None]:
        """To the day, minute or second: the longest that is small beside the data and bounds."""
        first, last = self.model.ranges[self.predictor]
        _, lower, upper = interval
        width = min(last - first, upper - lower) if upper > lower else last - first
        units = (UNITS[unit] for unit in ("day", "minute", "second"))
        step = next((unit for unit in units if 4 * unit <= width), UNITS["second"] / 10**6)
        column = self.fitted.field(self.predictor)
        return [
            column.time_style().text(nearest(days, step))
            if _CALENDAR[0] <= days <= _CALENDAR[1]
            else None
            for days in interval
        ]


def _in_words(value: float) -> str:
    if math.isfinite(value):
        return "after 9999" if value > 0 else "before year 1"
    return "no bound" if math.isinf(value) else significant(value)
