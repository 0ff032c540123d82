"""A learner's work, and the table and the model that follow from it.

The work is a dict of strings, mostly named after the page's controls. So the same plain thing
fills a form, goes into a link, survives a reload and can be undone.
"""

from __future__ import annotations

import base64
import csv
import io
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import Any

import pureregress as pr
from pureregress.formulas.syntax import names_in, parse_formula, spelled
from pureregress.models.result import unquoting
from pureregress.tables.text.source import WORKBOOK_SIGNATURES

Work = defaultdict[str, str]
Point = tuple[float, float]

MOST_POINTS = 1000  # A larger table is drawn as a picture, whose points cannot be dragged.
_LARGEST = 1e150  # So that the square of a miss is still a float.


def _marks(text: str) -> list[str]:
    return [mark for mark in text.split(";") if mark.strip()]


# Each keyword of the reader: the label of its control, and how that control's text is read.
READING: dict[str, tuple[str, Callable[[str], Any]]] = {
    "sheet": ("Sheet", str),
    "header": ("Header", lambda text: text == "yes"),
    "decimal": ("Decimal mark", str),
    "separator": ("Separator", str),
    "dates": ("Date order", str),
    "missing": ("Missing marks", _marks),
    "keep": ("Words to keep", _marks),
    "strip": ("Units to strip", _marks),
    "date_format": ("Date format", _marks),
    "skip": ("Lines to skip", lambda text: int(text) if text.strip().isdecimal() else text),
    "lines": ("Lines to read", str),
    "encoding": ("Encoding", str),
}


def is_workbook(content: bytes) -> bool:
    return content.startswith(WORKBOOK_SIGNATURES)


@lru_cache(maxsize=1)
def _read(name: str, text: str, file: str, settings: tuple[tuple[str, str], ...]) -> pr.Table:
    options = {key: READING[key][1](value) for key, value in settings}
    content = base64.b64decode(file) if file else text.encode(errors="replace")
    source = io.BytesIO(content)
    source.name = name or "The table"
    if not file or is_workbook(content):
        options.pop("encoding", None)
    if is_workbook(content):
        options.pop("separator", None)
        return pr.read_excel(source, **options)
    options.pop("sheet", None)
    return pr.read_csv(source, **options)


# How `as_csv` is read where that is in doubt: 2023 can be a name, and 1,2 one number.
AS_WRITTEN = {"header": "yes", "separator": ",", "decimal": "."}


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


class Analysis:
    """What the work comes to. Each part is found when it is asked for, or raises its error."""

    def __init__(self, work: Work) -> None:
        self.work = work

    @cached_property
    def table(self) -> pr.Table:
        work = self.work
        settings = tuple((key, work[key]) for key in READING if work[key])
        return _read(work["name"], "" if work["file"] else work["text"], work["file"], settings)

    def line_of(self, row: int) -> int:
        """The number that messages give to a row."""
        return self.table._dataset.origin.number(row)

    def sheets(self) -> list[str]:
        """The sheet that was read, and then the others."""
        details = self.table._dataset.file_details
        return [details.sheet, *details.other_sheets] if details.sheet else []

    def cells(self) -> list[list[str]]:
        """The names and the rows, written in the plainest way."""
        columns = []
        for name in self.table._dataset.names:  # With any column of row names.
            values = self.table._dataset.field(name).cells()
            is_id = all(map(str.isdigit, values)) and not self.work["date_format"]  # Such as 007.
            with suppress(pr.RegressionError):  # A bad cell stays as it was typed.
                values = values if is_id else list(map(cell, self.table[name]))
            columns.append([name if name in self.table.columns else "", *values])
        # An empty row would be passed over, and so move those after it.
        return [list(row) if any(row) else ["NA"] * len(row) for row in zip(*columns)]

    def _is_text(self, name: str) -> bool:
        try:
            return any(isinstance(value, str) for value in self.table[name])
        except pr.RegressionError:  # Numbers with a bad cell, which the fit will point out.
            return False

    @cached_property
    def axes(self) -> tuple[str, str]:
        """The columns x and y: those chosen, or else the first and the last that are not text."""
        names, x, y = self.table.columns, self.work["x"], self.work["y"]
        if len(names) < 2:
            raise pr.RegressionError(
                "The table has only one column. Give it one for x and one for y. If commas "
                'stand between them already, pass --separator ",".'
            )

        if not {x, y} <= {*names, ""}:  # They were chosen for another table.
            x = y = ""

        def first(columns: Iterable[str], taken: str) -> str:
            free = [name for name in columns if name != taken]
            return next((name for name in free if not self._is_text(name)), free[0])

        y = y if y in names else first(reversed(names), x)
        return x if x in names and x != y else first(names, y), y

    @property
    def aside(self) -> set[int]:
        """The positions of the rows that are set aside."""
        return {row for row in self._listed_aside() if row < len(self.table)}

    def _listed_aside(self) -> set[int]:
        """These are known even while the table cannot be read."""
        return {int(word[:9]) for word in self.work["aside"].split() if word.isdecimal()}

    def aside_in(self, text: str) -> set[int]:
        """The same rows in an edited text, but for any that were themselves edited."""
        old, new = (
            [line for line in each.splitlines() if line] for each in (self.work["text"], text)
        )
        rows = self._listed_aside()
        first = 1  # The position of the first row among those lines.
        with suppress(pr.RegressionError, IndexError):
            first = sum(map(bool, self.work["text"].splitlines()[: self.line_of(0) - 1]))
        same = SequenceMatcher(None, old, new).get_matching_blocks() if rows else []
        return {row + b - a for a, b, size in same for row in rows if a <= first + row < a + size}

    @cached_property
    def kept(self) -> list[int]:
        return sorted(set(range(len(self.table))) - self.aside)

    @property
    def is_guessing(self) -> bool:
        return self.work["mode"] == "guess"

    @property
    def is_hidden(self) -> bool:
        """Whether the best line, and all that would give it away, is kept from a guesser."""
        return self.is_guessing and not self.work["reveal"] and self.points is not None

    @property
    def typed_formula(self) -> str:
        return "" if self.is_guessing else self.work["formula"].strip()

    def fit(self, table: pr.Table) -> pr.Model:
        robust = bool(self.work["robust"])
        if self.typed_formula:
            return pr.lm(self.typed_formula, table, robust=robust)
        x, y = self.axes
        degree = 2 if self.work["shape"] == "quadratic" and not self.is_guessing else None
        if degree and self._is_text(x):
            raise pr.RegressionError(
                f"A quadratic needs numbers, and {x} holds words. Choose Line."
            )
        return pr.lm(f"{spelled(y)} ~ {spelled(x)}", table, robust=robust, degree=degree)

    @cached_property
    def model(self) -> pr.Model:
        return self.fit(self.table.take(self.kept) if self.aside else self.table)

    def plainly(self, text: str) -> str:
        """The text without the backticks that a formula needs around a name such as "Rent (€)"."""
        return unquoting(self.table.columns)(text)

    def follow_formula(self) -> None:
        """Show its columns in the lists of x and y, which the other buttons go by."""
        response = names_in(parse_formula(self.model.formula)[0])
        if self.typed_formula and self.model.predictors:
            columns = self.table._dataset
            x, y = next(iter(self.model.predictors)), response[0]
            if x in columns and y in columns:
                self.work["x"], self.work["y"] = (columns.names[columns.index(n)] for n in (x, y))

    @cached_property
    def plotted(self) -> tuple[str, ...]:
        """The predictors and then the response. Without a model, points are still shown."""
        with suppress(pr.RegressionError):
            return (*self.model.predictors, self.plainly(self.model.response))
        return self.axes

    @cached_property
    def points(self) -> dict[int, Point] | None:
        """The point of each row that has one, if the data is of a kind that can be dragged."""
        try:
            if len(self.table) > MOST_POINTS or len(self.plotted) != 2:
                return None
            if not set(self.plotted) <= set(self.table.columns):  # Such as log(y).
                return None
            xs, ys = (self.table[name] for name in self.plotted)
        except pr.RegressionError:
            return None
        if not all(isinstance(value, float) for value in xs + ys):
            return None
        if any(abs(value) > _LARGEST for value in xs + ys):
            return None
        return {row: (x, y) for row, (x, y) in enumerate(zip(xs, ys)) if not math.isnan(x + y)}
