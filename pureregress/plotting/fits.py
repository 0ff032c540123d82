"""Plots of a model's data against its predictor: by itself, and with the fit through it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ..document.wording import significant
from ..engine.conversion import as_list, is_single
from ..engine.exact import floats
from ..errors import RegressionError
from ..models.prediction import INTERVALS
from ..models.result import Result
from ..tables.python_data import as_dataset
from . import captions, curves, data_plots
from .curves import Estimator, Extent
from .figure import Figure
from .layers import Coordinates, Label, Layer, Line, Points
from .panels import Panels
from .variables import (
    Arrangement,
    PlotVariable,
    arrangement,
    categories,
    error_bars,
    predictor,
    rows_by_level,
    widest,
)

DATA, CURVE = 0, 1  # The groups, and so the colours, of the points and of the first curve.
_MOST_LABELS = 8
_STEPS, _STEPS_AMONG_MANY = 160, 24  # The straight pieces that a curve is made of.


def scatter(result: Result, settings: dict[str, Any]) -> Figure:
    """The data alone."""
    plan = arrangement([result], "scatter")
    defaults = {**plan.settings, "notes": captions.rows_fitted(result)}
    layers: list[Layer] = [
        *plan.points(plan.y.values, "", DATA),
        *error_bars(result, plan.x.values),
    ]
    return Figure(*layers, **{**defaults, **settings})


def pairs(result: Result, settings: dict[str, Any]) -> Panels:
    """The predictors that are numbers and the response, each against each."""
    names = [name for name in result.predictors if name in result.frame.numbers]
    if not names:
        raise RegressionError(
            f'The plot "pairs" needs a predictor of numbers, and {result.design.formula} has none. '
            'Use the kind "fit".'
        )
    most = data_plots.MOST_COLUMNS - 1
    variables = [predictor(result, name) for name in names[:most]]
    variables.append(PlotVariable(result.response, result.observed))
    notes = [captions.rows_fitted(result), *data_plots.left_out(names[most:])]
    return data_plots.pairs_of(variables, settings, notes)


def fit(
    results: Sequence[Result],
    settings: dict[str, Any],
    band: str | None = None,
    level: float = 0.95,
    weights: Any = None,
    predictions: bool = False,
    at: Any = (),
) -> Figure:
    """The data, and a curve for each model or for each level of a single model."""
    if band and band not in INTERVALS:
        raise RegressionError(f'The band is "confidence" or "prediction", not {band!r}.')
    plan = arrangement(results, "fit")
    settings = {**plan.settings, **settings}
    new = _new_values(at, plan.x)
    heights = Extent.of(
        [*Extent.of(plan.y.values), *Coordinates().limits(settings.get("ylim"), "y")]
    )
    layers: list[Layer] = [*plan.points(plan.y.values, "observed", DATA)]
    layers += error_bars(results[0], plan.x.values)
    spare = CURVE + len(results)  # The first group that no curve has.
    for index, result in enumerate(results):
        for fixed, xs, style in _series(result, plan, CURVE + index):
            estimator = Estimator(result, fixed, band, level, weights)
            _check_band(estimator, plan.x, xs[0])
            if plan.x.levels:
                layers += _category_lines(estimator, plan.x, style)
            else:
                steps = _STEPS_AMONG_MANY if plan.by and not plan.has_groups else _STEPS
                parts = _stretches(Extent.of(xs), new, settings, steps)
                layers += curves.curve(estimator, plan.x.name, parts, heights, style)
            group = style.group if plan.has_groups else spare + 1
            layers += _stars(Estimator(result, fixed), plan.x, new, group)
        if predictions:
            crosses = plan.points(result.fitted, "", spare)
            layers += [own._replace(label="predicted", marker="cross") for own in crosses]
    if plan.has_groups:
        settings.setdefault("notes", captions.notes(widest(results)))
    elif plan.by:
        settings.setdefault("notes", f"one curve for each {plan.by.name}")
    return Figure(*_in_legend_order(layers), **settings)


def _series(
    result: Result, plan: Arrangement, group: int
) -> Iterator[tuple[dict[str, str], Sequence[float], Line]]:
    """For each of a model's curves: the level that it holds fixed, its own x, and its look."""
    whole = Line([], [], captions.equation(result), group, note=captions.quality(result))
    if not plan.by:
        yield {}, plan.x.values, whole
        return
    for nth, (level, rows) in enumerate(rows_by_level(plan.by).items()):
        own = Line([], [], plan.by.name_of(level), nth)
        xs = [plan.x.values[row] for row in rows]
        yield {plan.by.name: level}, xs, own if plan.has_groups else whole


def _in_legend_order(layers: list[Layer]) -> list[Layer]:
    """The data and the equations first, for the legend's sake, and no crowd of labels."""

    def is_extra(layer: Layer) -> bool:
        if isinstance(layer, Points):
            return layer.marker != "dot"
        return not isinstance(layer, Line) or layer.dashed

    if sum(isinstance(layer, Label) for layer in layers) > _MOST_LABELS:
        layers = [layer for layer in layers if not isinstance(layer, Label)]
    return sorted(layers, key=is_extra)


def _check_band(estimator: Estimator, x: PlotVariable, place: float) -> None:
    """A curve passes over places that have no estimate, so look for other faults first."""
    if not estimator.band:
        return
    if not is_single(estimator.weights) and not isinstance(estimator.weights, str):
        raise RegressionError('A band takes one weight, or an expression such as "1/x^2".')
    ((_, lower, _),) = estimator.at(x.name, [x.levels[int(place)] if x.levels else place])
    if math.isnan(lower):
        raise RegressionError(
            f"{estimator.result.design.formula} has as many coefficients as rows, so its error is "
            "unknown and it has no band. Add rows, or leave the band out."
        )


def _new_values(at: Any, x: PlotVariable) -> list[Any]:
    values = [at] if is_single(at) else as_list(at, "at")
    if x.levels or not values:
        return list(map(str, values))
    column, gaps, _ = as_dataset({"at": values}).numbers("at")  # As `predict` reads them.
    return [value for row, value in enumerate(floats(column)) if row not in gaps]


def _stretches(
    data: Extent, new: list[float], settings: dict[str, Any], steps: int
) -> list[curves.Stretch]:
    """The curve reaches the limits if there are any, and else its data and the new values."""
    low, high = Coordinates().limits(settings.get("xlim"), "x")
    start = min(*data, *new) if math.isnan(low) else low
    end = max(*data, *new) if math.isnan(high) else high
    return curves.stretches(data, Extent(start, end), bool(settings.get("xlog")), steps)


def _category_lines(estimator: Estimator, x: PlotVariable, style: Line) -> list[Layer]:
    """A short level line over each category."""
    trace: curves.Trace = {}
    for place, estimate in enumerate(estimator.at(x.name, x.levels)):
        trace.update({place - 0.3: estimate, place + 0.3: estimate, place + 0.5: curves.NOWHERE})
    line = style._replace(x=list(trace), y=[fit for fit, _, _ in trace.values()])
    return [line, *estimator.shade(trace, style.group)]


def _stars(estimator: Estimator, x: PlotVariable, new: list[Any], group: int | None) -> list[Layer]:
    """The predictions at new values, each with its number."""
    if not new:
        return []
    ys = [fit for fit, _, _ in estimator.at(x.name, new)]
    xs = categories(x.name, new, x.levels).values if x.levels else new
    labels = [Label(a, b, significant(b)) for a, b in zip(xs, ys)]
    return [Points(xs, ys, "new", group, "star"), *labels]
