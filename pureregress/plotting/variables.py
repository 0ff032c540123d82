"""A column as places on an axis, whether it holds numbers, dates or categories."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import add, sub
from typing import Any, NamedTuple

from ..characters import quoted
from ..engine.exact import floats, without
from ..errors import RegressionError
from ..formulas.plan import by_value
from ..formulas.syntax import parse_expression
from ..models.result import Result
from ..tables.dataset import Dataset
from ..tables.fields import DATE, TEXT
from .layers import Line, Points

MOST_GROUPS = 6  # More cannot be told apart by colour or shape.


class PlotVariable(NamedTuple):
    """Its values are numbers, days since 1970-01-01, or the positions of its levels."""

    name: str
    values: Sequence[float]  # With nan for a missing one.
    is_date: bool = False
    levels: Sequence[str] = ()
    is_whole: bool = False
    zone: int | None = None  # How far its times were written ahead of UTC.

    @property
    def label(self) -> str:
        """An axis of times is in UTC, and must say so if the table is not."""
        return f"{self.name} in UTC" if self.zone else self.name

    def name_of(self, level: str) -> str:
        return f"{self.name}: {level}"

    def along_x(self) -> dict[str, Any]:
        return {
            "xlabel": self.label,
            "xdates": self.is_date,
            "xlevels": self.levels,
            "xwhole": self.is_whole,
        }

    def along_y(self) -> dict[str, Any]:
        self.refuse_categories()
        return {"ylabel": self.label, "ydates": self.is_date}

    def refuse_categories(self) -> None:
        if self.levels:
            raise RegressionError(
                f"{quoted(self.name)} holds categories, which this plot has no axis for. "
                "Choose a column of numbers."
            )


def categories(name: str, labels: Sequence[str], levels: Sequence[str]) -> PlotVariable:
    """A label that is not among the levels is missing."""
    places = {level: float(place) for place, level in enumerate(levels)}
    return PlotVariable(name, [places.get(label, math.nan) for label in labels], levels=levels)


def variable_of(data: Dataset, name: str, as_levels: bool = False) -> PlotVariable:
    name, field = data.names[data.index(name)], data.field(name)
    if as_levels or field.kind() == TEXT:
        labels, missing, _ = field.factor()
        levels = by_value({labels[row] for row in without(missing, len(labels))})
        variable = categories(name, labels, field.declared_levels() or levels)
        return variable._replace(values=_with_gaps(list(variable.values), missing))
    column, missing, kind = data.numbers(name)
    zone = field.time_style().zone if kind == DATE else None
    return PlotVariable(name, _with_gaps(floats(column), missing), kind == DATE, zone=zone)


def _with_gaps(values: list[float], missing: Sequence[int]) -> list[float]:
    for row in missing:
        values[row] = math.nan
    return values


def strip_numbers(values: Sequence[float], count: int) -> list[int]:
    """In which of `count` equal strips of their range the values lie.

    >>> strip_numbers([10, 14, 16, 20], 2)
    [0, 0, 1, 1]
    """
    low, high = min(values), max(values)
    width = high / count - low / count or 1  # Dividing first keeps huge values from overflowing.
    return [min(int(value / width - low / width), count - 1) for value in values]


def rows_by_level(by: PlotVariable) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {level: [] for level in by.levels}
    for row, place in enumerate(by.values):
        if not math.isnan(place):
            rows[by.levels[int(place)]].append(row)
    return rows


def grouped_points(xs: Sequence[float], ys: Sequence[float], by: PlotVariable) -> list[Points]:
    """A layer for each level."""
    return [
        Points([xs[row] for row in rows], [ys[row] for row in rows], by.name_of(level), group)
        for group, (level, rows) in enumerate(rows_by_level(by).items())
    ]


# How a model's predictors lie on a plot: one runs along x, and one may make groups.


class Arrangement(NamedTuple):
    x: PlotVariable
    y: PlotVariable
    by: PlotVariable | None

    @property
    def has_groups(self) -> bool:
        """Whether each level gets a colour and a shape of its own."""
        return self.by is not None and len(self.by.levels) <= MOST_GROUPS

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.x.along_x(), **self.y.along_y()}

    def points(self, heights: Sequence[float], label: str, group: int) -> list[Points]:
        """A height for each row, as one layer, or as a layer for each group under its own name."""
        if not (self.by and self.has_groups):
            return [Points(self.x.values, heights, label, group)]
        return grouped_points(self.x.values, heights, self.by)


def predictor(result: Result, name: str) -> PlotVariable:
    """A predictor in the rows that were fitted."""
    if name in result.frame.numbers:
        values = floats(result.frame.numbers[name])
        is_date = result.predictors.get(name) == DATE
        zone = result.time_style(name).zone if is_date else None
        return PlotVariable(name, values, is_date, zone=zone)
    return categories(name, result.frame.labels[name], _levels(result, name))


def _levels(result: Result, name: str) -> list[str]:
    # A column that appears only in a condition, as in I(g == "a"), has no levels in the model.
    return result.levels.get(name) or sorted(set(result.frame.labels[name]))


def widest(results: Sequence[Result]) -> Result:
    return max(results, key=lambda result: len(result.predictors))


def _roles(results: Sequence[Result]) -> list[str]:
    """The predictor for x, and any for the groups. Empty if there is no room for them all."""
    result = widest(results)
    numbers = [name for name in result.predictors if name in result.frame.numbers]
    levelled = [name for name in result.predictors if name in result.frame.labels]
    # The lists are equal if there is no predictor, or one that is both a number and a category.
    if len(numbers) > 1 or len(levelled) > 1 or numbers == levelled:
        return []
    if len(results) > 1:
        are_alike = all(other.predictors in ({}, result.predictors) for other in results)
        return numbers + levelled if are_alike and len(result.predictors) == 1 else []
    return numbers + levelled


def has_legible_curves(results: Sequence[Result]) -> bool:
    """Whether the models can be drawn as curves that can be told apart."""
    roles = _roles(results)
    return bool(roles) and all(len(_levels(results[0], by)) <= MOST_GROUPS for by in roles[1:])


def arrangement(results: Sequence[Result], kind: str) -> Arrangement:
    roles, result = _roles(results), widest(results)
    if roles:
        by = predictor(result, roles[1]) if len(roles) > 1 else None
        y = PlotVariable(result.response, result.observed)
        return Arrangement(predictor(result, roles[0]), y, by)
    needs = "one predictor, or one of numbers and one of categories"
    if len(results) > 1:
        needs = "models with the same single predictor"
    found = "; ".join(other.design.formula for other in results)
    raise RegressionError(
        f'The plot "{kind}" needs {needs}, unlike {found}. Use the kind "observed".'
    )


def strokes(
    xs: Sequence[float], starts: Sequence[float], ends: Sequence[float], group: int | None
) -> Line:
    across = [x for x in xs for _ in range(3)]
    up = [y for start, end in zip(starts, ends) for y in (start, end, math.nan)]
    return Line(across, up, group=group, style="strokes")


def error_bars(
    result: Result, xs: Sequence[float], heights: Sequence[float] | None = None
) -> list[Line]:
    """Any known errors, around y or other heights. As strokes, every renderer can draw them."""
    if not result.uncertainty.y_error:
        return []
    errors = result.values_of(parse_expression(result.uncertainty.y_error))
    ys = result.observed if heights is None else heights
    bars = strokes(xs, list(map(sub, ys, errors)), list(map(add, ys, errors)), group=0)
    return [bars._replace(label="error bars")]
