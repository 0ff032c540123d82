"""The working for a prediction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import Any

from ..document import sentence
from ..document.wording import listed
from ..errors import RegressionError
from ..formulas.frame import Frame
from ..models.extrapolation import extrapolations, point_named, refuse_inestimable
from ..models.prediction import Prediction
from .calculation import Calculation, Expression, Quantity
from .line_steps import undone
from .worksheet import Step, Worksheet

MOST_POINTS = 10
_MOST_TERMS = 12


def prediction_steps(sheet: Worksheet, at: Any) -> Iterator[Step]:
    prediction = Prediction(sheet.result, at)
    count = len(prediction.table)
    if not 1 <= count <= MOST_POINTS:
        raise RegressionError(f"Give from 1 to {MOST_POINTS} points to explain, not {count}.")
    if prediction.frame.size < count:
        raise RegressionError("A point to explain has a missing value. Give every predictor.")
    refuse_inestimable(sheet.result, prediction.frame)
    for row in range(count):
        yield _step(sheet, prediction.frame.take([row]))


def _step(sheet: Worksheet, point: Frame) -> Step:
    result, design = sheet.result, sheet.design
    fitted = sheet.quantity("ŷ", sheet.fit.fitted(design.matrix(point))[0], sheet.y_guard)
    columns = design.plain_matrix(point)
    values = {k: sheet.given(sheet.symbol(k), columns.column(k)[0]) for k in sheet.used}
    why: str
    if sheet.is_line and design.has_intercept:
        why = sentence("Center $x$, apply the slope, and add $ȳ$ back.")
        calculations = _by_centering(sheet, values[1], fitted)
    else:
        why = "Multiply each column's value by its coefficient, and add. A column of 0 drops out."
        calculations = [Calculation(fitted, _sum_of_terms(sheet, values))]

    remarks = extrapolations(result, point) or list(_within_the_data(sheet))
    if result.undoes_log:
        calculations += undone(sheet, fitted)
        remarks.insert(0, sentence("In the units of the data, the prediction is $exp(ŷ)$."))
    if result.scale_note:
        remarks.append(result.scale_note)
    title = f"Predict at {point_named(result, point, 0) or 'any point'}"
    return Step(title, why, [*calculations, *remarks])


def _by_centering(sheet: Worksheet, x: Quantity, fitted: Quantity) -> list[Calculation]:
    x_mean, y_mean = sheet.mean(1), sheet.mean(sheet.y)
    dx = sheet.quantity("dx", x.value - x_mean.value)
    dy = sheet.quantity("dy", fitted.value - y_mean.value)
    return [
        Calculation(dx, x - x_mean),
        Calculation(dy, sheet.slope * dx),
        Calculation(fitted, dy + y_mean),
    ]


def _sum_of_terms(sheet: Worksheet, values: dict[int, Quantity]) -> Expression | str:
    terms = [
        sheet.coefficient(k) * x if k else sheet.coefficient(k)
        for k, x in values.items()
        if x.value
    ]
    return reduce(add, terms) if 1 <= len(terms) <= _MOST_TERMS else "Σb·x"


def _within_the_data(sheet: Worksheet) -> Iterator[str]:
    result, ranges = sheet.result, []
    for name, ends in result.ranges.items():
        low, high = result.shown(name, ends)
        ranges.append(f"{name} from {low} to {high}")
    if ranges:
        yield f"That is interpolation: the data has {listed(ranges)}."
    elif sheet.is_from_summary:
        yield "Summary statistics do not give the range of the data, so this may be extrapolation."
