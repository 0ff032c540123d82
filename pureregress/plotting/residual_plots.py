"""Plots of what a model misses, however many predictors it has."""

from __future__ import annotations

import math
from collections.abc import Sequence
from heapq import nlargest
from itertools import compress
from typing import Any

from ..characters import folded, quoted
from ..document.wording import listed, significant
from ..engine import diagnostics
from ..engine.exact import floats
from ..errors import RegressionError
from ..models.result import Result
from . import captions
from .data_plots import histogram_of
from .figure import Figure
from .layers import Label, Layer, Line, Points, Reference
from .panels import Panels, split_settings
from .variables import PlotVariable, error_bars, predictor

_MOST_LABELS = 5
_SLICES, _LEAST_IN_A_SLICE = 8, 4

_MOST_ROWS = 20_000  # More would change nothing in so small a plot.
_EXTREMES = 50
_MOST_LABELS_IN_A_PANEL = 3


def observed(results: Sequence[Result], settings: dict[str, Any]) -> Figure:
    """Measured against predicted. A perfect model puts every point on the 1:1 line."""
    response = results[0].response
    defaults = {"xlabel": f"predicted {response}", "ylabel": f"measured {response}"}
    clouds = [Points(result.fitted, result.observed) for result in results]
    line = Reference(slope=1, label="measured = predicted")
    figure = _captioned(results, clouds, line, {**defaults, **settings})
    bars = error_bars(results[0], results[0].fitted) if len(results) == 1 else []
    return figure.add(*bars) if bars else figure


def residuals(
    results: Sequence[Result], settings: dict[str, Any], against: str | None = None
) -> Figure:
    """What is left. A bend or a funnel in it shows what the model misses."""
    xs = [_horizontal(result, against) for result in results]
    clouds = [Points(x.values, result.residuals) for x, result in zip(xs, results)]
    defaults = {**xs[0].along_x(), "ylabel": "residual"}
    if len(results) == 1:
        defaults["notes"] = residual_notes(results[0])
    figure = _captioned(results, clouds, Reference(y=0), {**defaults, **settings})
    bars = error_bars(results[0], xs[0].values, clouds[0].y) if len(results) == 1 else []
    return figure.add(*bars) if bars else figure


def histogram(result: Result, settings: dict[str, Any], bins: int | None = None) -> Figure:
    """Normal errors make one hump, alike on both sides of 0."""
    figure = histogram_of(result.residuals, bins, {"xlabel": "residual", **settings})
    return figure.add(notes=settings.get("notes", [*residual_notes(result), *figure.notes]))


def residual_notes(result: Result) -> list[str]:
    notes = captions.notes(result)
    if result.solution.is_perfect:
        notes.append("the fit is perfect: any residual is rounding")
    return notes


def _captioned(
    results: Sequence[Result], clouds: list[Points], line: Reference, settings: dict[str, Any]
) -> Figure:
    if len(results) == 1:
        return Figure(*clouds, line, **{"notes": captions.notes(results[0]), **settings})
    labels = [f"{result.design.formula}, {captions.quality(result)}" for result in results]
    named = [cloud._replace(label=label) for cloud, label in zip(clouds, labels)]
    return Figure(*named, line, **settings)


def _horizontal(result: Result, against: str | None) -> PlotVariable:
    """The prediction, a predictor, or the order of the rows."""
    if against is None:
        return PlotVariable(f"predicted {result.response}", result.fitted)
    names = [name for name in result.predictors if folded(name) == folded(str(against))]
    if names:
        return predictor(result, against if against in names else names[0])
    if against == "order":
        origin = result.frame.origin
        return PlotVariable(origin.word, list(map(origin.number, result.frame.rows)), is_whole=True)
    choices = listed([quoted(name) for name in [*result.predictors, "order"]], 20, conjunction="or")
    raise RegressionError(
        f"{quoted(str(against))} is not a predictor of {result.design.formula}. "
        f"Plot against {choices}."
    )


def qq(result: Result, settings: dict[str, Any]) -> Figure:
    """The standardized residuals in order, against where normal errors would put them."""
    return qq_of(result, {"notes": standardized_notes(result, "qq"), **settings})


def qq_of(rows: Result, settings: dict[str, Any], ranks: Sequence[float] = ()) -> Figure:
    """If these are only some of the rows, `ranks` are their places among all, from 0 to 1."""
    from statistics import NormalDist

    ordered = sorted(compress(rows.each_row(diagnostics.standardized_residuals), _defined(rows)))
    n = len(ordered)
    shift = 3 / 8 if n <= 10 else 1 / 2  # As R's ppoints().
    shares = ranks or [(rank - shift) / (n + 1 - 2 * shift) for rank in range(1, n + 1)]
    return Figure(
        Points(list(map(NormalDist().inv_cdf, shares)), ordered),
        Reference(slope=1, label="normal errors"),
        **{"xlabel": "normal quantile", "ylabel": "standardized residual", **settings},
    )


def spread(result: Result, settings: dict[str, Any], against: str | None = None) -> Figure:
    """The size of the residuals, which stays level if all rows scatter alike."""
    notes = standardized_notes(result, "spread")
    return spread_of(result, _horizontal(result, against), {"notes": notes, **settings})


def spread_of(rows: Result, x: PlotVariable, settings: dict[str, Any]) -> Figure:
    defined = _defined(rows)
    xs = list(compress(x.values, defined))
    # The root makes the sizes of normal errors about symmetric.
    sizes = [
        math.sqrt(abs(r))
        for r in compress(rows.each_row(diagnostics.standardized_residuals), defined)
    ]
    layers = [Points(xs, sizes), *([] if x.levels else _local_mean(xs, sizes))]
    return Figure(*layers, **{**x.along_x(), "ylabel": "√|standardized residual|", **settings})


def _local_mean(xs: Sequence[float], ys: Sequence[float]) -> list[Layer]:
    """A line through the mean point of each run of neighbours along x. Equal x stay together."""
    size = max(len(xs) // _SLICES, _LEAST_IN_A_SLICE)
    runs: list[list[int]] = [[]]
    for turn, row in enumerate(sorted(range(len(xs)), key=xs.__getitem__)):
        has_room = len(xs) - turn >= _LEAST_IN_A_SLICE
        if len(runs[-1]) >= size and has_room and xs[row] != xs[runs[-1][-1]]:
            runs.append([])
        runs[-1].append(row)
    if len(runs) < 2:
        return []
    across, up = ([sum(v[row] / len(run) for row in run) for run in runs] for v in (xs, ys))
    return [Line(across, up, "local mean")]


def leverage(result: Result, settings: dict[str, Any]) -> Figure:
    """A row moves the fit if it has both leverage and a residual. The worst are named."""
    notes = standardized_notes(result, "leverage")
    return leverage_of(result, result.sums.n, {"notes": notes, **settings})


def leverage_of(
    rows: Result, n: int, settings: dict[str, Any], most_labels: int = _MOST_LABELS
) -> Figure:
    h, r, cook = (
        rows.each_row(diagnostics.leverage),
        rows.each_row(diagnostics.standardized_residuals),
        rows.each_row(diagnostics.cooks_distance),
    )
    limit = 4 / n  # The usual rule of thumb.
    calm = [row for row, distance in enumerate(cook) if distance <= limit]
    influential = [row for row, distance in enumerate(cook) if distance > limit]

    def points(own: list[int], label: str, group: int) -> Points:
        return Points([h[row] for row in own], [r[row] for row in own], label, group)

    layers: list[Layer] = [Reference(y=0), points(calm, "", 0)]
    # The worst have a layer of their own, so that they keep their marks in a crowd.
    worst = nlargest(most_labels, influential, key=cook.__getitem__)
    others = [row for row in influential if row not in worst]
    layers += [points(own, "may be influential", 1) for own in (others, worst) if own]
    shown = calm + influential
    reach = max(h[row] for row in shown), max(abs(r[row]) for row in shown)
    layers += _contours(limit, len(rows.solution.kept), *reach)
    layers += [Label(h[row], r[row], rows.frame.row_name(row)) for row in worst]
    return Figure(*layers, **{"xlabel": "leverage", "ylabel": "standardized residual", **settings})


def _contours(distance: float, p: int, most_h: float, most_r: float) -> list[Layer]:
    """Where Cook's distance r²·h / (p·(1 − h)) has this value, as far as the points reach."""
    least_h = distance * p / (distance * p + most_r**2)
    if least_h >= most_h:
        return []
    hs = [least_h * (most_h / least_h) ** (step / 60) for step in range(61)]
    rs = [math.sqrt(distance * p * max(0, 1 - h) / h) for h in hs]
    label = f"Cook's distance 4/n = {significant(distance, 2)}"
    return [Line(hs, [sign * r for r in rs], label, 1, dashed=True) for sign in (1, -1)]


def _defined(rows: Result) -> list[bool]:
    return [not math.isnan(r) for r in rows.each_row(diagnostics.standardized_residuals)]


def standardized_notes(result: Result, kind: str) -> list[str]:
    """The notes for a plot of standardized residuals, if there are any to plot."""
    if result.solution.is_perfect:
        raise RegressionError(
            f'The plot "{kind}" needs standardized residuals, and {result.design.formula} fits '
            'perfectly, so they are undefined. Use the kind "observed".'
        )
    return captions.notes(result) + undefined_notes(result)


def undefined_notes(rows: Result) -> list[str]:
    gone = list(
        compress(
            rows.frame.rows, map(math.isnan, rows.each_row(diagnostics.standardized_residuals))
        )
    )
    return [f"leverage 1, not shown: {rows.frame.origin.row_names(gone)}"] if gone else []


# The four diagnostic plots of a model together, quickly however many rows it has.


def overview(result: Result, settings: dict[str, Any]) -> Panels:
    """Residuals, normal quantiles, spread and leverage, on the scale of the fit.

    A perfect fit has no standardized residuals, and so only the first.
    """
    together, each = split_settings(settings)
    rows, ranks = _sample(result) if result.sums.n > _MOST_ROWS else (result, [])
    response = result.design.response.text
    x = PlotVariable(f"predicted {response}", rows.each_row(diagnostics.fitted))
    y = f"residual of {response}" if result.undoes_log else "residual"
    first = {**x.along_x(), "ylabel": y, "title": "Is there a bend?", **each}
    e = rows.each_row(diagnostics.residuals)
    figures = [Figure(Points(x.values, e), Reference(y=0), *_local_mean(x.values, e), **first)]
    notes = residual_notes(result)
    if not result.solution.is_perfect:
        figures += [
            qq_of(rows, {"title": "Are the errors normal?", **each}, ranks),
            spread_of(rows, x, {"title": "Is the spread even?", **each}),
            leverage_of(
                rows,
                result.sums.n,
                {"title": "Does a row pull the fit?", **each},
                _MOST_LABELS_IN_A_PANEL,
            ),
        ]
        notes += undefined_notes(rows)
    if ranks:
        notes.append(f"{rows.frame.size} of the rows are drawn, with the most extreme ones")
    return Panels(*figures, columns=2, sharey=False, **{"notes": notes, **together})


def _sample(result: Result) -> tuple[Result, list[float]]:
    """Rows with evenly spaced residuals, and the extreme ones; and the ranks of those residuals."""
    n, sizes, leverage = (
        result.sums.n,
        result.each_row(diagnostics.residuals),
        result.each_row(diagnostics.leverage),
    )
    if weights := result.frame.weights:
        sizes = [e * math.sqrt(w) for e, w in zip(sizes, floats(weights))]
    order = sorted(range(n), key=sizes.__getitem__)
    chosen = {*order[:_EXTREMES], *order[:: math.ceil(n / _MOST_ROWS)], *order[-_EXTREMES:]}
    chosen.update(nlargest(_EXTREMES, range(n), key=leverage.__getitem__))
    positions = sorted(chosen)
    rows = result.looking_at(positions)
    ranked = {
        row
        for row, r in zip(positions, rows.each_row(diagnostics.standardized_residuals))
        if not math.isnan(r)
    }
    return rows, [(rank + 0.5) / n for rank, row in enumerate(order) if row in ranked]
