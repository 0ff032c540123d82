"""The ways in: a plot of plain values, of a table, of a model, or of several models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..document.wording import listed
from ..engine.conversion import is_single
from ..errors import RegressionError
from ..models.result import Result, unquoting
from ..tables.dataset import Dataset
from ..tables.python_data import as_dataset
from . import data_plots, fits, lessons, residual_plots
from .figure import SETTINGS, Drawable, Figure, Points
from .layers import Coordinates
from .panels import Panels
from .variables import has_legible_curves

# The ways to name a table's columns. Together they make one list, in this order.
_COLUMN_OPTIONS = ("columns", "column", "x", "y", "by")


def scatter(x: Any, y: Any, *, label: str = "", **settings: Any) -> Figure:
    """The pairs (x, y) as points, with a `Figure`'s settings such as `title` and `xlabel`."""
    figure = Figure(Points(x, y, label), **settings)
    if not figure.omissions and not figure.layers[0].x:
        raise RegressionError("x and y are empty. Give at least one point.")
    return figure


def histogram(values: Any, *, bins: int | None = None, **settings: Any) -> Figure:
    """How many of the numbers or dates fall in each bin. By default the bins have a round width."""
    reader = Coordinates()
    numbers = reader.numbers(values, "values")
    return data_plots.histogram(numbers, bins, {"xdates": bool(reader.dated), **settings})


def pairs(table: Any, columns: Iterable[str] | None = None, **settings: Any) -> Panels:
    """A scatter plot for each pair of the table's columns of numbers, or of the named ones."""
    data = as_dataset(table)
    return data_plots.pairs(data, {"sources": _files(data), **settings}, _names(columns))


def plot_table(data: Dataset, kind: str | None = None, **options: Any) -> Drawable:
    """A kind that needs no model. The default suits the number of columns."""
    named = {name: _names(options.pop(name, None)) for name in _COLUMN_OPTIONS}
    if (named["x"] or named["y"] or named["by"]) and not (named["x"] and named["y"]):
        raise RegressionError("Name both x and y, or give one column as column=.")
    columns = [column for names in named.values() for column in names]
    if kind is None:
        kind = data_plots.usual_kind(data, columns)
    drawings = {name: own.of_table for name, own in KINDS.items() if own.of_table}
    _check_kind(kind, list(drawings), "a table")
    settings, own = _split_options(kind, options, _files(data))
    return drawings[kind](data, settings, columns, **own)


def plot_model(result: Result, kind: str | None = None, **options: Any) -> Drawable:
    """One of the `KINDS`. The default is "fit" where that is legible, and else "observed"."""
    kind = _usual_kind([result], options) if kind is None else kind
    _check_kind(kind, list(KINDS), "a model")
    settings, own = _split_options(kind, options, result.record.files)
    plot = KINDS[kind].of_model([result] if KINDS[kind].compares else result, settings, **own)
    return plot.reworded(result.unquoted)


def plot_models(results: Sequence[Result], kind: str | None = None, **options: Any) -> Drawable:
    """Models of the same data on one plot: as curves if they share their one predictor."""
    kind = _usual_kind(results, options) if kind is None else kind
    _check_kind(kind, [name for name in KINDS if KINDS[name].compares], "several models")
    files = [file for result in results for file in result.record.files]
    settings, own = _split_options(kind, options, files)
    names = [name for result in results for name in result.names]
    return KINDS[kind].of_model(results, settings, **own).reworded(unquoting(names))


def _files(data: Dataset) -> list[str]:
    return [data.file_details.path] if data.file_details.path else []


def _names(columns: Any) -> list[Any]:
    if columns is None:
        return []
    return [columns] if is_single(columns) else list(columns)


def _usual_kind(results: Sequence[Result], options: dict[str, Any]) -> str:
    """The first kind that takes an option that was given, or else the clearest for the models."""
    for name in sorted(_given(options).keys() - {"level"}):
        if kinds := _kinds_with(name):
            return kinds[0]
    return "fit" if has_legible_curves(results) else "observed"


def _check_kind(kind: str, known: list[str], subject: str) -> None:
    if kind not in known:
        raise RegressionError(
            f"There is no plot of the kind {kind!r} for {subject}. Use {', '.join(known)}."
        )


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in options.items() if v is not None and v is not False}


def _kinds_with(option: str) -> list[str]:
    return [name for name, kind in KINDS.items() if option in kind.options]


def _split_options(
    kind: str, options: dict[str, Any], files: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options as a figure's settings, and as those of the kind itself."""
    known = [*KINDS[kind].options, *SETTINGS]
    given = _given(options)
    for name in sorted(options.keys() - known):
        others = [f'"{other}"' for other in _kinds_with(name)]
        if not others:
            raise RegressionError(
                f"A plot has no option {name!r}. This one has {', '.join(known)}."
            )
        if name in given and name != "level":  # A level alone asks for nothing.
            raise RegressionError(
                f'The plot "{kind}" cannot show {name}. '
                f"Use the kind {listed(others, conjunction='or')}, or leave it out."
            )
    settings = {name: value for name, value in given.items() if name in SETTINGS}
    own = {name: value for name, value in given.items() if name in KINDS[kind].options}
    return {"sources": files, **settings}, own


# The kinds of plot. A new kind is one function, and one entry here.


class Kind(NamedTuple):
    """Each function takes its subject, then a dict of a figure's settings, then the `options`."""

    shows: str
    of_model: Callable[..., Drawable]
    options: tuple[str, ...] = ()
    compares: bool = False  # Whether `of_model` takes a list of models.
    of_table: Callable[..., Drawable] | None = None  # It takes `columns` too.


KINDS = {
    "scatter": Kind("the data alone", fits.scatter, of_table=data_plots.scatter),
    "centered": Kind("the data with its means at the origin", lessons.centered),
    "fit": Kind(
        "the data and the curve",
        fits.fit,
        ("band", "level", "weights", "predictions", "at"),
        compares=True,
    ),
    "misses": Kind("each residual as a stroke", lessons.misses, ("guess",)),
    "loss": Kind("the sum of squares for each slope", lessons.loss, ("guess",)),
    "observed": Kind("measured against predicted", residual_plots.observed, compares=True),
    "residuals": Kind("what the fit misses", residual_plots.residuals, ("against",), compares=True),
    "spread": Kind("the size of the residuals", residual_plots.spread, ("against",)),
    "qq": Kind("the residuals against normal quantiles", residual_plots.qq),
    "leverage": Kind("the rows that pull the fit", residual_plots.leverage),
    "diagnostics": Kind("residuals, qq, spread and leverage together", residual_plots.overview),
    "histogram": Kind(
        "a column, or a model's residuals",
        residual_plots.histogram,
        ("bins",),
        of_table=data_plots.histograms,
    ),
    "pairs": Kind("each column against each other one", fits.pairs, of_table=data_plots.pairs),
}
