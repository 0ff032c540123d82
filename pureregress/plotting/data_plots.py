"""Plots of the data alone, which need no model: a scatter plot, histograms, and every pair."""

from __future__ import annotations

import math
import sys
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import compress, filterfalse
from typing import Any

from ..characters import quoted
from ..document.wording import counted, listed
from ..engine.basics import correlation
from ..engine.exact import log10_of
from ..errors import RegressionError, RegressionWarning
from ..models.intake import all_of
from ..tables.dataset import Dataset
from ..tables.fields import TEXT
from . import captions, framing
from .figure import Drawable, Figure
from .layers import Coordinates, Line, Points
from .panels import Panels, split_settings
from .variables import MOST_GROUPS, PlotVariable, grouped_points, variable_of

USUAL_COLUMNS, MOST_COLUMNS = 8, 12  # Drawn together if none are named, and at most.

MOST_BINS = 1000


def plottable(data: Dataset) -> list[str]:
    """The names of the columns of numbers and of dates."""
    fields = data.fields[len(data.names) - len(data.columns) :]
    return [name for name, field in zip(data.columns, fields) if field.kind() != TEXT]


def usual_kind(data: Dataset, columns: Sequence[str]) -> str:
    """A histogram of one column, a scatter plot of two and any groups, or else every pair."""
    names = columns or plottable(data)
    has_groups = len(names) == 3 and data.field(names[2]).kind() == TEXT
    if len(names) == 2 or has_groups:
        return "scatter"
    return "histogram" if len(names) == 1 else "pairs"


def scatter(data: Dataset, settings: dict[str, Any], columns: Sequence[str] = ()) -> Figure:
    """The second column against the first. A third puts the points in groups.

    A single column is drawn in the order of its rows.
    """
    names = columns or plottable(data)
    most = 3 if columns else 2  # A column makes groups only if it was named for that.
    if not 1 <= len(names) <= most:
        raise RegressionError(
            'The plot "scatter" needs a column for x and one for y, and may have a third for '
            f"groups. Name them from {_offer(data)}."
        )
    if len(names) == 1:
        order = list(map(data.origin.number, range(len(data))))
        x, y = PlotVariable(data.origin.word, order, is_whole=True), variable_of(data, names[0])
    else:
        x, y = variable_of(data, names[0]), variable_of(data, names[1])
    layers, notes = [Points(x.values, y.values)], []
    if len(names) == 3:
        by = variable_of(data, names[2], as_levels=True)
        if len(by.levels) > MOST_GROUPS:
            raise RegressionError(
                f"{quoted(by.name)} has {len(by.levels)} levels, and only {MOST_GROUPS} groups can "
                "be told apart. Choose another column, or fewer rows."
            )
        layers = grouped_points(x.values, y.values, by)
        if gaps := _gaps(by):
            notes.append(f"{counted(gaps, 'point')} not shown: no {by.name}")
    n = sum(len(_complete(points.x, points.y)[0]) for points in layers)
    defaults = {**x.along_x(), **y.along_y(), "notes": [_count(n, data), *notes]}
    return Figure(*layers, **{**defaults, **settings})


def histogram(
    values: Sequence[float], bins: int | None, settings: dict[str, Any], where: str | None = None
) -> Figure:
    figure = histogram_of(values, bins, settings)
    n = sum(not math.isnan(value) for value in values)
    return figure.add(notes=settings.get("notes", [captions.count(n, where), *figure.notes]))


def histograms(
    data: Dataset, settings: dict[str, Any], columns: Sequence[str] = (), bins: int | None = None
) -> Drawable:
    """A histogram of one column, or a panel for each of several."""
    variables, notes = _chosen(data, columns, 1, "histogram")
    if len(variables) == 1:
        (only,) = variables
        where = all_of(data.origin.conditions)
        return histogram(only.values, bins, {**only.along_x(), **settings}, where)
    together, each = split_settings(settings)
    figures = []
    for one in variables:
        present = list(filterfalse(math.isnan, one.values))
        figures.append(histogram_of(present, bins, {**one.along_x(), **each}))
    notes = [_count(len(data), data), *notes, *_gap_notes(variables)]
    return Panels(*figures, sharey=False, **{"notes": notes, **together})


def pairs(data: Dataset, settings: dict[str, Any], columns: Sequence[str] = ()) -> Panels:
    """Each column against each one before it."""
    variables, notes = _chosen(data, columns, 2, "pairs")
    return pairs_of(variables, settings, [_count(len(data), data), *notes])


def pairs_of(
    variables: Sequence[PlotVariable], settings: dict[str, Any], notes: list[str]
) -> Panels:
    """A triangle of panels, with one x for each column of it and one y for each row."""
    together, each = split_settings(settings)
    places: list[Figure | None] = []
    for row, y in enumerate(variables[1:], 1):
        places += [_pair(x, y, each) for x in variables[:row]]
        places += [None] * (len(variables) - 1 - row)
    notes = [*notes, *_gap_notes(variables)]
    return Panels(*places, columns=len(variables) - 1, **{"notes": notes, **together})


def _pair(x: PlotVariable, y: PlotVariable, settings: dict[str, Any]) -> Figure:
    x.refuse_categories()
    xs, ys = _complete(x.values, y.values)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RegressionWarning)  # The title says so.
        r = correlation(xs, ys) if len(xs) > 1 else math.nan
    title = "r undefined"
    if not math.isnan(r):
        title = f"r = {r:.2f}".replace("-0.00", "0.00").replace("-", "−")
    return Figure(Points(xs, ys), **{**x.along_x(), **y.along_y(), "title": title, **settings})


def _chosen(
    data: Dataset, columns: Sequence[str], least: int, kind: str
) -> tuple[list[PlotVariable], list[str]]:
    """The columns that were named, or else the first that can be drawn, and a note of the rest."""
    if len(columns) > MOST_COLUMNS:
        raise RegressionError(
            f'The plot "{kind}" takes up to {MOST_COLUMNS} columns, not {len(columns)}. Name fewer.'
        )
    if columns:
        variables, rest = [variable_of(data, name) for name in columns], []
    else:
        names = plottable(data)
        first = [variable_of(data, name) for name in names[:USUAL_COLUMNS]]
        variables = [one for one in first if _gaps(one) < len(data)]
        rest = names[USUAL_COLUMNS:]
    if len(variables) < least:
        raise RegressionError(
            f'The plot "{kind}" needs at least {counted(least, "column")} of numbers. '
            f"The data has {_offer(data)}."
        )
    return variables, left_out(rest)


def left_out(names: Sequence[str]) -> list[str]:
    return [f"further columns, not shown: {listed(names, 6)}"] if names else []


def _count(n: int, data: Dataset) -> str:
    return captions.count(n, all_of(data.origin.conditions))


def _offer(data: Dataset) -> str:
    return listed([quoted(name) for name in data.columns[:21]], 20, len(data.columns)) or "none"


def _gap_notes(variables: Sequence[PlotVariable]) -> list[str]:
    gaps = [f"{_gaps(one)} in {one.name}" for one in variables if _gaps(one)]
    return [f"missing, and not shown: {listed(gaps)}"] if gaps else []


def _gaps(variable: PlotVariable) -> int:
    return sum(map(math.isnan, variable.values))


def _complete(xs: Sequence[float], ys: Sequence[float]) -> tuple[Sequence[float], Sequence[float]]:
    """The pairs in which neither value is missing."""
    if not any(map(math.isnan, xs)) and not any(map(math.isnan, ys)):
        return xs, ys
    keep = [not (math.isnan(x) or math.isnan(y)) for x, y in zip(xs, ys)]
    return list(compress(xs, keep)), list(compress(ys, keep))


# How many values fall in each of some bins, as a bar for each.


def histogram_of(values: Sequence[float], bins: int | None, settings: dict[str, Any]) -> Figure:
    """Only the values within `xlim` are binned, so that a closer look has narrower bins."""
    is_log = bool(settings.get("xlog"))
    limits = Coordinates().limits(settings.get("xlim"), "x")
    window = framing.Window("x", "log" if is_log else "linear", *limits)
    hidden = Counter[str]()
    if not window.holds_all(values):
        hidden.update(filter(None, map(window.reason_to_hide, values)))
        values = list(filter(window.holds, values))
    if not values:
        raise RegressionError("The histogram has no value to show. Give some, or widen xlim.")

    if levels := settings.get("xlevels"):
        edges = [place - 0.5 for place in range(len(levels) + 1)]
    elif is_log:
        powers = bin_edges(list(map(math.log10, values)), bins)
        edges = [10 ** min(power, 308.25) for power in powers]
    else:
        edges = bin_edges(values, bins)
    notes = [framing.report(*reason) for reason in hidden.items()]
    counts = bin_counts(values, edges)
    floor = 0.5 if settings.get("ylog") else 0  # A log axis has no 0 for the bars to stand on.
    defaults = {"ylabel": "count", "ylim": (floor, None), "ywhole": True, "notes": notes}
    return Figure(_bars(edges, counts, floor), **{**defaults, **settings})


def bin_edges(values: Sequence[float], bins: int | None = None) -> list[float]:
    """So many equal bins; or as in R, about 1 + log₂ n bins of a round width.

    >>> bin_edges([1.2, 3.5, 4.1, 8.8]), bin_edges([1, 2, 2, 3])
    ([0.0, 2.0, 4.0, 6.0, 8.0, 10.0], [0.5, 1.5, 2.5, 3.5])
    """
    if bins is not None and not (isinstance(bins, int) and 1 <= bins <= MOST_BINS):
        raise RegressionError(f"bins is {bins!r}. Give a whole number from 1 to {MOST_BINS}.")
    low, high = Fraction(repr(min(values))), Fraction(repr(max(values)))
    if low == high:
        margin = max(Fraction(1, 2), abs(low) / 1000)
        low, high, bins = low - margin, high + margin, 1
    if bins:
        width = (high - low) / bins
    else:
        width = _round_width((high - low) / math.ceil(1 + math.log2(len(values))))
        if width <= 1 and all(value % 1 == 0 for value in values):
            # Each whole number gets a bin of its own, and stands in the middle of it.
            width, low = Fraction(1), low - Fraction(1, 2)
        else:
            low = math.floor(low / width) * width
    largest = Fraction(sys.float_info.max)
    exact = (low + step * width for step in range(math.ceil((high - low) / width) + 1))
    return sorted({float(max(-largest, min(edge, largest))) for edge in exact})


def _round_width(rough: Fraction) -> Fraction:
    """1, 2 or 5 times a power of ten, chosen as by R's pretty()."""
    decade = Fraction(10) ** math.floor(log10_of(rough))
    for digit, most in ((1, 1.4), (2, 2.8), (5, 7)):
        if rough / decade <= most:
            return digit * decade
    return 10 * decade


def bin_counts(values: Sequence[float], edges: list[float]) -> list[int]:
    """As in R and Excel, a value on an edge counts in the bin to its left, if there is one.

    >>> bin_counts([0, 1, 2, 3], [0, 2, 4])
    [3, 1]
    """
    found = Counter(map(partial(bisect_left, edges[1:-1]), values))
    return [found[position] for position in range(len(edges) - 1)]


def _bars(edges: list[float], counts: list[int], floor: float) -> Line:
    xs: list[float] = []
    ys: list[float] = []
    for left, right, count in zip(edges, edges[1:], counts):
        if count:
            xs += [left, left, right, right, right]
            ys += [floor, count, count, floor, math.nan]
    return Line(xs, ys, style="bars")
