"""The sheets of an Excel workbook as cells of text, ready to be read as a text file's cells are."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import Element

from ...characters import folded, quoted
from ...document.progress import tracked
from ...document.wording import listed, option
from ...errors import Notice, RegressionError
from ..text.records import Record
from .archive import MAX_UNPACKED_BYTES, Archive
from .sheet_cells import (
    CellReader,
    SharedParts,
    Summaries,
    corners,
    find_styles,
    string_text,
    unescaped,
)

MAX_CELLS = 20_000_000  # Counting those that are empty but formatted, or lie among filled ones.

_LAST_ROW = 1_048_576  # Of any sheet that Excel can open.
_TRUE = ("1", "true")

Item = TypeVar("Item")


class Sheet(NamedTuple):
    """Columns of cells, with Excel's numbers for the rows and columns. Empty ones are left out."""

    name: str
    numbers: list[int]
    places: list[int]
    columns: list[list[str]]
    notices: list[Notice]
    columns_with_decimals: set[int]  # In true numbers, and not in text.
    summaries: Summaries

    def records(self, start: int, stop: int) -> list[Record]:
        """The rows at these positions, stripped."""
        rows = map(list, zip(*(column[start:stop] for column in self.columns)))
        return [row.stripped() for row in map(Record, self.numbers[start:stop], rows)]

    def within(self, spans: Sequence[range]) -> Sheet:
        """Only the rows whose numbers are in these spans."""
        numbers = self.numbers
        parts = [slice(bisect_left(numbers, s.start), bisect_left(numbers, s.stop)) for s in spans]

        def cut(values: list[Item]) -> list[Item]:
            return list(chain.from_iterable(values[part] for part in parts))

        return self._replace(numbers=cut(numbers), columns=list(map(cut, self.columns)))


class Tab(NamedTuple):
    """A sheet as the workbook lists it."""

    name: str
    part: str
    is_hidden: bool
    is_chart: bool


class Workbook:
    """Numbers are written with the `decimal` mark, to match any that a sheet holds as text."""

    def __init__(self, archive: Archive, decimal: str) -> None:
        self.archive, self.name, self.decimal = archive, archive.name, decimal
        part = archive.main_part()
        self.root, self.links = archive.tree(part), archive.links(part)
        self.tabs = [self._tab(sheet) for sheet in self.root.iterfind("{*}sheets/{*}sheet")]
        if not self.tabs:
            raise archive.damaged("it lists no sheets")

    def _tab(self, sheet: Element) -> Tab:
        ids = [value for key, value in sheet.items() if key.endswith("}id")]
        role, part = self.links.get(ids[0] if ids else "", ("", ""))
        is_hidden = sheet.get("state", "visible") != "visible"
        return Tab(unescaped(sheet.get("name", "")), part, is_hidden, role == "chartsheet")

    def tab_called(self, sheet: str | int) -> Tab:
        """A name comes before a number. Numbers count the tabs that Excel shows, from 1."""
        shown = [tab for tab in self.tabs if not tab.is_hidden]
        matches = []
        if isinstance(sheet, str):
            matches += [tab for tab in self.tabs if tab.name == sheet]
            matches += [tab for tab in self.tabs if folded(tab.name) == folded(sheet)]
        matches += [tab for number, tab in enumerate(shown, 1) if str(number) == str(sheet)]
        if not matches:
            raise RegressionError(
                f"{self.name} has no sheet {quoted(str(sheet))}. Give a sheet's name, or its "
                f"number counting from 1. The workbook has {_names(self.tabs)}."
            )
        if matches[0].is_chart:
            raise self._no_table(matches[0], "is a chart")
        return matches[0]

    def tabs_with_cells(self) -> list[Tab]:
        candidates = [tab for tab in self.tabs if not (tab.is_hidden or tab.is_chart)]
        if len(candidates) > 1:
            candidates = list(filter(self._may_have_cells, candidates))
        if not candidates:
            raise RegressionError(
                f"{self.name} shows no sheet with cells in it. It has {_names(self.tabs)}. "
                "To read a hidden sheet, pass --sheet and its name."
            )
        return candidates

    def _may_have_cells(self, tab: Tab) -> bool:
        try:
            return any(len(cell) for row in self._row_elements(tab) for cell in row)
        except RegressionError:  # That matters only if this is the sheet to be read.
            return True

    def _row_elements(self, tab: Tab) -> Iterator[Element]:
        return self.archive.children(tab.part, "{*}sheetData")

    def others(self, tab: Tab) -> list[Tab]:
        return [other for other in self.tabs if other != tab and not other.is_chart]

    def _no_table(self, tab: Tab, cause: str) -> RegressionError:
        others = self.others(tab)
        advice = how_to_choose(others) if others else "Give a workbook with a table in it."
        return RegressionError(f"{self.name}: sheet {quoted(tab.name)} {cause}. {advice}")

    def read(self, tab: Tab, most_rows: int | None = None) -> Sheet:
        """The sheet, or with `most_rows` only its top."""
        if most_rows is None and self.archive.has_more(tab.part, b"<c", MAX_CELLS):
            raise self._too_many_cells()
        reader = CellReader(self._shared_parts, self.decimal)
        rows: dict[int, dict[int, str]] = {}
        used: set[int] = set()  # Only columns that hold something count.
        number, size, hidden = 0, 0, []
        try:
            for row in tracked(islice(self._row_elements(tab), most_rows), "Reading the workbook"):
                number, size = _row_number(row, number), size + len(row)
                if cells := reader.filled_cells(row, number):
                    rows[number] = cells
                    used.update(cells)
                    if row.get("hidden") in _TRUE:
                        hidden.append(number)
                if size > MAX_CELLS or len(rows) * len(used) > MAX_CELLS:
                    raise self._too_many_cells()
            not_calculated = reader.drop_false_zeros(rows)
            if most_rows is None:
                self._spread_merged(tab, rows)
                self._add_total_rows(tab, reader.summaries)
        except RegressionError:
            raise
        except (ValueError, LookupError, OverflowError):
            place = f"sheet {quoted(tab.name)} cannot be read near row {max(number, 1)}"
            raise self.archive.damaged(place) from None
        if not rows:
            raise self._no_table(tab, "has no values in it")
        places = sorted(used)
        columns = [[cells.get(column, "") for cells in rows.values()] for column in places]
        # A long string takes little room in the file, however many cells share it.
        if sum(map(len, chain.from_iterable(columns))) > MAX_UNPACKED_BYTES:
            raise self.archive.too_large(f"more than {MAX_UNPACKED_BYTES // 10**6} MB of text")
        notices = self._notices(not_calculated, hidden)
        return Sheet(
            tab.name, list(rows), places, columns, notices, reader.with_decimals, reader.summaries
        )

    def _spread_merged(self, tab: Tab, rows: dict[int, dict[int, str]]) -> None:
        """A cell that is merged downwards holds its value in each of its rows."""
        numbers, size = list(rows), 0
        for merged in self.archive.remains[tab.part].iterfind("{*}mergeCells/{*}mergeCell"):
            column, top, _, bottom = corners(merged.get("ref", ""))
            below = numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]
            if (size := size + len(below)) > MAX_CELLS:
                raise self._too_many_cells()
            if value := rows.get(top, {}).get(column):
                for number in below:
                    rows[number][column] = value

    def _add_total_rows(self, tab: Tab, summaries: Summaries) -> None:
        """Those of the ranges that were formatted as tables."""
        for role, part in self.archive.links(tab.part).values():
            if role == "table" and part in self.archive:
                table = self.archive.tree(part)
                left, top, right, bottom = corners(table.get("ref", ""))
                if table.get("totalsRowCount", "0") != "0":
                    summed = dict.fromkeys(range(left, right + 1), range(top, bottom))
                    summaries.setdefault(bottom, {}).update(summed)

    def _too_many_cells(self) -> RegressionError:
        return self.archive.too_large(f"more than {MAX_CELLS:,} cells, counting empty ones")

    def _notices(self, not_calculated: list[int], hidden: list[int]) -> list[Notice]:
        notices = []
        if not_calculated:
            message = (
                f"{self.name}: formulas that have no stored value were read as missing "
                f"({_rows(not_calculated)}). Open the workbook in Excel and save it."
            )
            notices.append(Notice("formulas without values", message))
        if hidden:
            message = (
                f"{self.name}: rows that are hidden or filtered out in Excel were read too "
                f"({_rows(hidden)})."
            )
            notices.append(Notice("hidden rows", message))
        return notices

    @cached_property
    def _shared_parts(self) -> SharedParts:
        archive = self.archive
        parts = {role: part for role, part in self.links.values() if part in archive}
        strings, styles = [], {}
        if "sharedStrings" in parts:
            elements = archive.children(parts["sharedStrings"], ".")
            strings = list(map(string_text, islice(elements, MAX_CELLS + 1)))
            if len(strings) > MAX_CELLS:
                raise self._too_many_cells()
        if "styles" in parts:
            styles = find_styles(archive.tree(parts["styles"]))
        counts_from_1904 = self._is_set("workbookPr", "date1904")
        awaits_calculation = self._is_set("calcPr", "fullCalcOnLoad")
        return SharedParts(strings, styles, counts_from_1904, awaits_calculation)

    def _is_set(self, tag: str, setting: str) -> bool:
        return any(found.get(setting) in _TRUE for found in self.root.iterfind("{*}" + tag))


def _row_number(row: Element, previous: int) -> int:
    number = int(row.get("r", previous + 1))
    if not previous < number <= _LAST_ROW:
        raise ValueError(number)
    return number


def _rows(numbers: list[int]) -> str:
    return f"rows {listed(numbers)}" if len(numbers) > 1 else f"row {numbers[0]}"


def how_to_choose(others: list[Tab]) -> str:
    example = option("--sheet", others[0].name)
    if len(others) == 1:
        return f"For the other one, pass {example}."
    return f"The others are {_names(others)}. Choose one as in {example}."


def _names(tabs: list[Tab]) -> str:
    names = [f"{quoted(tab.name)} (hidden)" if tab.is_hidden else quoted(tab.name) for tab in tabs]
    return listed(names, 20)
