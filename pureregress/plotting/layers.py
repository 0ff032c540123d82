"""What a figure is made of. Coordinates are in the units of the data.

A layer's `label` is its entry in the legend; layers with the same label share one entry.
Its `group` stands for a colour and a shape of point, which the renderer chooses.
A layer that names no group gets the next free one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from typing import Any, NamedTuple, Union

from ..characters import printable, quoted
from ..engine.conversion import as_list, check_lengths, is_missing
from ..errors import RegressionError

MARKERS = ("dot", "cross", "star")
STYLES = ("curve", "strokes", "bars")

_AXIS_OF_FIELD = {"x": "x", "y": "y", "lower": "y", "upper": "y", "slope": ""}


class Points(NamedTuple):
    """One mark for each pair. Dots are data, crosses predictions, and stars new values."""

    x: Sequence[float]
    y: Sequence[float]
    label: str = ""
    group: int | None = None
    marker: str = "dot"


class Line(NamedTuple):
    """A path through the pairs, broken where one is missing.

    The `note` follows the label in the legend, and stays whole when the label is shortened.
    The `style` says what the unbroken pieces are: parts of a curve, upright strokes, or the
    outlines of bars. A renderer that draws them all as plain paths still gives a true picture.
    """

    x: Sequence[float]
    y: Sequence[float]
    label: str = ""
    group: int | None = None
    dashed: bool = False
    note: str = ""
    style: str = "curve"


class Band(NamedTuple):
    """The shaded area between two curves."""

    x: Sequence[float]
    lower: Sequence[float]
    upper: Sequence[float]
    label: str = ""
    group: int | None = None


class Reference(NamedTuple):
    """A straight grey line across the whole plot.

    `x` alone is upright and `y` alone is level. With a `slope` it passes through (x, y),
    where either may be left at zero.
    """

    x: float | None = None
    y: float | None = None
    slope: float | None = None
    label: str = ""


class Label(NamedTuple):
    """Text beside the point (x, y)."""

    x: float
    y: float
    text: str


class Axis(NamedTuple):
    """An axis as a renderer finds it in `figure.x` and `figure.y`."""

    label: str
    scale: str  # "linear", "log", "date" (days since 1970-01-01) or "category"
    low: float  # The limit that was asked for, or else the least value to be shown.
    high: float
    fixed: tuple[bool, bool] = (False, False)  # Whether low and high were asked for.
    levels: tuple[str, ...] = ()  # The names of the categories at 0, 1, 2, …
    whole: bool = False  # Whether only whole numbers make sense, as for counts.

    @property
    def limits(self) -> tuple[float | None, float | None]:
        """The ends that were asked for, with None for one that was left to the data."""
        return self.low if self.fixed[0] else None, self.high if self.fixed[1] else None


Layer = Union[Points, Line, Band, Reference, Label]


# Layers as people write them, turned into layers of plain floats and harmless text.


class Coordinates:
    """Reads values as floats, and remembers on which axes it met dates."""

    def __init__(self) -> None:
        self.dated: set[str] = set()

    def layer(self, layer: Layer) -> Layer:
        """A checked copy, so that the caller's lists can change without changing the figure."""
        if not isinstance(layer, (Points, Line, Band, Reference, Label)):
            raise RegressionError(
                f"A figure cannot hold a {type(layer).__name__}. Pass each layer by itself, "
                "as in Figure(Points(x, y), Line(x, y))."
            )
        fields: dict[str, Any] = layer._asdict()
        for name, value in fields.items():
            if name in ("label", "note", "text"):
                fields[name] = as_text(value)
            elif name not in _AXIS_OF_FIELD or (value is None and isinstance(layer, Reference)):
                continue
            elif isinstance(layer, (Reference, Label)):
                fields[name] = self.number(value, name, f"The {name} of a {type(layer).__name__}")
            else:
                fields[name] = self.numbers(value, name)
        _check(type(layer).__name__, fields)
        return type(layer)(**fields)

    def numbers(self, values: Iterable[Any], name: str) -> list[float]:
        """The values as floats, with nan for the missing ones."""
        items = as_list(values, name)
        # The usual case needs no look at each value: a sum is finite only if they all are.
        if all(issubclass(kind, (int, float)) for kind in set(map(type, items))):
            with suppress(OverflowError):
                floats = list(map(float, items))
                if math.isfinite(sum(floats)) or not any(map(math.isinf, floats)):
                    return floats
        return [self.number(item, name, f"{name}[{index}]") for index, item in enumerate(items)]

    def number(self, value: Any, name: str, place: str) -> float:
        """One value of the field `name`. A message calls it `place`."""
        if type(value).__name__ == "datetime64":
            value = value.astype("datetime64[us]").item()
        if is_missing(value):
            return math.nan
        if isinstance(value, date):
            self.dated.add(_AXIS_OF_FIELD.get(name, name))
            return _days_since_1970(value)
        try:
            if isinstance(value, (str, bytes)):
                raise TypeError
            number = float(value)
        except (TypeError, ValueError):
            raise RegressionError(
                f"{place} is {quoted(str(value))}, which is not a number. Plot numbers or dates."
            ) from None
        except OverflowError:
            number = math.inf
        if math.isinf(number):
            raise RegressionError(f"{place} is infinite or too large to plot. Leave it out.")
        return number

    def limits(self, limits: Any, name: str) -> tuple[float, float]:
        """The two ends of an axis, with nan for an end that is left to the data."""
        try:
            ends = (None, None) if limits is None else tuple(limits)
        except TypeError:
            ends = ()
        if len(ends) == 2:
            low, high = (self.number(end, name, f"An end of {name}lim") for end in ends)
            if not low >= high:
                return low, high
        raise RegressionError(
            f"{name}lim is {quoted(str(limits))}. Give the lower end and then the higher, "
            "as in (0, 10); either may be None."
        )


def as_text(value: object) -> str:
    """A title or a label, on one line and with no control characters."""
    return "" if value is None else printable(str(value))


def as_texts(values: object) -> tuple[str, ...]:
    """Several such texts, or one, or none."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(as_text, values))
    return (as_text(values),) if values else ()


def _days_since_1970(moment: date) -> float:
    if not isinstance(moment, datetime):
        return float((moment - date(1970, 1, 1)).days)
    epoch = datetime(1970, 1, 1, tzinfo=moment.tzinfo and timezone.utc)
    return (moment - epoch) / timedelta(days=1)


def _check(kind: str, fields: dict[str, Any]) -> None:
    if kind not in ("Reference", "Label"):
        check_lengths({name: len(fields[name]) for name in fields if name in _AXIS_OF_FIELD})
    group = fields.get("group")
    if group is not None and not (isinstance(group, int) and group >= 0):
        raise RegressionError(f"{kind}: the group is {group!r}. Use a whole number from 0 up.")
    for name, known in (("marker", MARKERS), ("style", STYLES)):
        if name in fields and fields[name] not in known:
            raise RegressionError(
                f"{kind}: there is no {name} {fields[name]!r}. Use {', '.join(known)}."
            )
    if kind == "Reference":
        given = [fields[name] for name in ("x", "y", "slope") if fields[name] is not None]
        if any(map(math.isnan, given)) or (fields["slope"] is None and len(given) != 1):
            raise RegressionError("A Reference needs numbers: x alone, y alone, or a slope.")
