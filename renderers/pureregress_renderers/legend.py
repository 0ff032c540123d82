"""What the legend says, and how it is fitted into rows of limited width."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pureregress.plotting.toolkit import Figure, Label, Layer, Line, Points, shorten, width, wrap

GAP = 3
_NO_BREAK = "\N{NO-BREAK SPACE}"
_UNBROKEN = r"[\[(][^\])]{1,22}[\])]|(?<= )[-+−] "  # A short bracket, or a term and its sign.

# When the room runs out, the last of these goes first. A key to a series tells it from others
# like it; any other key says what a reader could guess.
OMISSION, FINDING, SERIES, KEY, HINT = range(5)


class Entry(NamedTuple):
    text: str
    rank: int
    layers: tuple[Layer, ...] = ()  # What to show a sample of.
    note: str = ""


class Placed(NamedTuple):
    """One line of an entry. Only an entry's first line has its layers."""

    column: int
    layers: tuple[Layer, ...]
    text: str


def entries(figure: Figure) -> list[Entry]:
    """One entry for each distinct label, then the notes, then what could not be shown."""
    named: dict[tuple[str, str], list[Layer]] = {}
    for layer in figure.layers:
        if not isinstance(layer, Label) and layer.label:
            note = layer.note if isinstance(layer, Line) else ""
            named.setdefault((layer.label, note), []).append(layer)
    has_series = sum(map(_is_series, named.values())) > 1
    keys = []
    for (label, note), layers in named.items():
        rank = SERIES if has_series and _is_series(layers) else KEY
        keys.append(Entry(label, FINDING if note else rank, tuple(layers), note))
    omissions = [Entry(omission, OMISSION) for omission in figure.omissions]
    return with_notes(keys, figure.notes) + omissions


def with_notes(items: list[Entry], notes: Iterable[str]) -> list[Entry]:
    return items + [Entry(note, FINDING) for note in notes]


def with_hints(items: list[Entry], hints: Iterable[str]) -> list[Entry]:
    """Hints are about the marks, so they follow the last entry that shows any."""
    after = 0
    for position, entry in enumerate(items, 1):
        if any(isinstance(layer, Points) for layer in entry.layers):
            after = position
    return [*items[:after], *(Entry(hint, HINT) for hint in hints), *items[after:]]


def _is_series(layers: list[Layer]) -> bool:
    return any(isinstance(layer, Points) and layer.marker == "dot" for layer in layers)


def arrange(
    items: list[Entry],
    columns: int,
    rows: int,
    indent: Callable[[tuple[Layer, ...]], int],
    ellipsis: str = "…",
) -> list[list[Placed]]:
    """Flow the entries into at most `rows` rows. `indent` gives the width of a sample.

    What matters least gives way first, and long entries are cut before series lose their keys.
    """
    for kept, lines in _ever_shorter(items, rows):
        flowed = _flow(kept, columns, lines, indent, ellipsis)
        if len(flowed) <= rows:
            break
    return flowed[:rows]


def _ever_shorter(items: list[Entry], rows: int) -> Iterator[tuple[list[Entry], int]]:
    """Legends to try in turn: the entries to keep, and how many lines each may take."""
    yield items, rows
    kept = [entry for entry in items if entry.rank < HINT]
    yield from ((kept, lines) for lines in range(rows, 1, -1))
    for rank, lines in ((KEY, 2), (SERIES, 1), (FINDING, 1)):
        yield kept, lines
        for index in reversed(range(len(kept))):
            if kept[index].rank == rank and len(kept) > 1:
                kept = kept[:index] + kept[index + 1 :]
                yield kept, lines


def _flow(
    items: list[Entry],
    columns: int,
    most: int,
    indent: Callable[[tuple[Layer, ...]], int],
    ellipsis: str,
) -> list[list[Placed]]:
    rows: list[list[Placed]] = []
    used = columns  # Of the last row. With no row yet, there is no room.
    for before, entry in zip(items[:1] + items, items):
        sample = indent(entry.layers)
        starts_notes = entry.rank == FINDING and not entry.layers and before.rank > FINDING
        first, *rest = lines_of(entry, columns - sample, most, ellipsis)
        start = used + GAP
        if rest or starts_notes or start + sample + width(first) > columns:
            rows.append([])
            start = 0
        rows[-1].append(Placed(start, entry.layers, first))
        used = start + sample + width(first)
        for line in rest:
            rows.append([Placed(sample, (), line)])
            used = sample + width(line)
    return rows


def lines_of(entry: Entry, columns: int, most: int, ellipsis: str = "…") -> list[str]:
    """The entry's text on at most `most` lines, and then its note in full."""
    text = entry.text[: 4 * columns * (most + 1)]  # More could never be shown, and takes time.
    text = re.sub(_UNBROKEN, lambda match: match[0].replace(" ", _NO_BREAK), text)
    lines = [line.replace(_NO_BREAK, " ") for line in wrap(text, columns)]
    if len(lines) > most:
        lines[most - 1 :] = [shorten(" ".join(lines[most - 1 :]), columns, ellipsis)]
    if not entry.note:
        return lines
    joined = f"{lines[-1]}, {entry.note}"
    if width(joined) <= columns:
        return [*lines[:-1], joined]
    return lines + wrap(entry.note, columns)


# What panels have in common, so that a page need say it only once.


class Slot(NamedTuple):
    """A figure's place in the grid, and which labels it needs there."""

    figure: Figure
    row: int
    column: int
    labels_x: bool  # False if the panel below has the same x axis.
    labels_y: bool  # False if the panel to the left has the same y axis.


def slots(rows: Sequence[Sequence[Figure | None]]) -> list[Slot]:
    found = {
        (row, column): figure
        for row, figures in enumerate(rows)
        for column, figure in enumerate(figures)
        if figure
    }
    placed = []
    for (row, column), figure in found.items():
        below, left = found.get((row + 1, column)), found.get((row, column - 1))
        # In a single long column, the label at its foot may be out of sight.
        labels_x = not below or below.x != figure.x or len(rows[0]) == 1
        labels_y = not left or left.y != figure.y
        placed.append(Slot(figure, row, column, labels_x, labels_y))
    return placed


def _kinds_and_groups(nth: int, entry: Entry) -> object:
    return {(type(layer), getattr(layer, "group", None)) for layer in entry.layers}


def divided(
    legends: Sequence[list[Entry]], looks: Callable[[int, Entry], object] = _kinds_and_groups
) -> tuple[list[Entry], list[list[Entry]]]:
    """The entries that every legend has, taken from the first, and what is left of each.

    `looks` tells how an entry's sample looks in the nth legend.
    """
    keys = [
        [(entry.text, entry.note, looks(nth, entry)) for entry in entries]
        for nth, entries in enumerate(legends)
    ]
    common = [key for key in keys[0] if all(key in others for others in keys)]
    own = [
        [entry for entry, key in zip(entries, own_keys) if key not in common]
        for entries, own_keys in zip(legends, keys)
    ]
    return [entry for entry, key in zip(legends[0], keys[0]) if key in common], own
