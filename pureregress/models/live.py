"""A stream that can be drawn while it grows: its exact sums, and an even sample of its rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..engine.exact import concatenate
from ..errors import RegressionError
from ..formulas.frame import Frame
from ..tables.dataset import Dataset
from .fitting import announce
from .model import Model
from .streaming import SummedBatch, batch_of

if TYPE_CHECKING:
    from ..plotting.figure import Figure

_MOST_DRAWN = 2000


class LiveFit:
    """The fit is always that of all the rows. The options are those of `accumulate`."""

    def __init__(self, formula: str, **options: Any) -> None:
        self._formula, self._options = formula, options
        self._batch: SummedBatch | None = None
        self._sample = self._newest = Frame({}, [])
        self._count, self._step = 0, 1  # Of the usable rows, one in every `_step` is drawn.

    def add(self, part: Dataset) -> None:
        batch, rows = batch_of(self._formula, part, **self._options)
        self._batch = self._batch.plus(batch) if self._batch else batch
        if not rows.size:
            return
        due = rows.take(range(-self._count % self._step, rows.size, self._step))
        self._sample, self._newest = _stacked(self._sample, due), rows.take([rows.size - 1])
        self._count += rows.size
        while self._sample.size > _MOST_DRAWN:
            self._sample = self._sample.take(range(0, self._sample.size, 2))
            self._step *= 2

    def _summed(self) -> SummedBatch:
        if self._batch is None:
            raise RegressionError("No row has arrived. Wait for some before you stop.")
        return self._batch

    def model(self) -> Model:
        result = self._summed().fit()
        announce(result)
        return Model(result)

    def plot(self, **options: Any) -> Figure:
        has_newest = (self._count - 1) % self._step == 0
        rows = self._sample if has_newest else _stacked(self._sample, self._newest)
        figure: Figure = Model(self._summed().fit(rows)).plot(**options)
        notes = [f"1 row in {self._step} is drawn"] if self._step > 1 else []
        return figure.add(notes=[*figure.notes, *notes])


def _stacked(upper: Frame, lower: Frame) -> Frame:
    """Without the weights, which a plot does not need."""
    parts = [frame for frame in (upper, lower) if frame.size] or [lower]
    return Frame(
        {name: concatenate(part.numbers[name] for part in parts) for name in lower.numbers},
        range(upper.size + lower.size),
        {name: [cell for part in parts for cell in part.labels[name]] for name in lower.labels},
    )
