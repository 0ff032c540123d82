"""One sheet of an Excel workbook as cells of text, ready to be read as a text file's cells are."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import Element

from ...characters import folded, quoted
from ...document.progress import tracked
from ...document.wording import listed, option
from ...errors import Notice, RegressionError
from ..fields import pack
from ..text.records import ROWS_IN_A_BATCH, Batch, Record
from .archive import MAX_UNPACKED_BYTES, Archive
from .sheet_cells import CellReader, SharedParts, find_time_styles, string_text, unescaped

MAX_CELLS = 20_000_000  # Counting those that are empty but formatted, or lie among filled ones.

_LAST_ROW = 1_048_576  # Of any sheet that Excel can open.
_TRUE = ("1", "true")

Item = TypeVar("Item")


class Sheet(NamedTuple):
    """Columns of cells, and Excel's number for each row. Empty rows and columns are left out."""

    name: str
    numbers: list[int]
    columns: list[list[str]]
    notices: list[Notice]
    other_sheets: list[str]

    @property
    def rows(self) -> Iterator[list[str]]:
        return map(list, zip(*self.columns))


class _Tab(NamedTuple):
    """A sheet as the workbook lists it."""

    name: str
    part: str
    is_hidden: bool
    is_chart: bool


def read_sheet(
    content: bytes, name: str, sheet: str | int | None = None, decimal: str = "."
) -> Sheet:
    """The sheet with this name or number, or else the first with cells. `name` is the file's.

    Numbers are written with the `decimal` mark, to match any that the sheet holds as text.
    """
    workbook = _Workbook(Archive(content, name), decimal)
    if sheet is not None:
        return workbook.read(workbook.tab_called(sheet))
    first, *others = workbook.tabs_with_cells()
    found = workbook.read(first)
    if others:
        message = f"{name}: sheet {quoted(first.name)} was read. {_how_to_choose(others)}"
        found.notices.insert(0, Notice("sheet", message))
    return found


class _Workbook:
    def __init__(self, archive: Archive, decimal: str) -> None:
        self.archive, self.name, self.decimal = archive, archive.name, decimal
        part = archive.main_part()
        self.root, self.links = archive.tree(part), archive.links(part)
        self.tabs = [self._tab(sheet) for sheet in self.root.iterfind("{*}sheets/{*}sheet")]
        if not self.tabs:
            raise archive.damaged("it lists no sheets")

    def _tab(self, sheet: Element) -> _Tab:
        ids = [value for key, value in sheet.items() if key.endswith("}id")]
        role, part = self.links.get(ids[0] if ids else "", ("", ""))
        is_hidden = sheet.get("state", "visible") != "visible"
        return _Tab(unescaped(sheet.get("name", "")), part, is_hidden, role == "chartsheet")

    def tab_called(self, sheet: str | int) -> _Tab:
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

    def tabs_with_cells(self) -> list[_Tab]:
        candidates = [tab for tab in self.tabs if not (tab.is_hidden or tab.is_chart)]
        if len(candidates) > 1:
            candidates = list(filter(self._may_have_cells, candidates))
        if not candidates:
            raise RegressionError(
                f"{self.name} shows no sheet with cells in it. It has {_names(self.tabs)}. "
                "To read a hidden sheet, pass --sheet and its name."
            )
        return candidates

    def _may_have_cells(self, tab: _Tab) -> bool:
        try:
            return any(len(cell) for row in self._row_elements(tab) for cell in row)
        except RegressionError:  # That matters only if this is the sheet to be read.
            return True

    def _row_elements(self, tab: _Tab) -> Iterator[Element]:
        return self.archive.children(tab.part, "{*}sheetData")

    def _others(self, tab: _Tab) -> list[_Tab]:
        return [other for other in self.tabs if other != tab and not other.is_chart]

    def _no_table(self, tab: _Tab, cause: str) -> RegressionError:
        advice = "Give a workbook with a table in it."
        if others := self._others(tab):
            advice = _how_to_choose(others)
        return RegressionError(f"{self.name}: sheet {quoted(tab.name)} {cause}. {advice}")

    def read(self, tab: _Tab) -> Sheet:
        reader = CellReader(self._shared_parts(), self.decimal)
        rows: dict[int, dict[int, str]] = {}
        number, size, hidden = 0, 0, []
        for row in tracked(self._row_elements(tab), "Reading the workbook"):
            try:
                number = _row_number(row, number)
                cells = reader.filled_cells(row, number)
            except (ValueError, LookupError, OverflowError):
                place = f"sheet {quoted(tab.name)} cannot be read near row {max(number, 1)}"
                raise self.archive.damaged(place) from None
            size += len(row)
            if size > MAX_CELLS:
                raise self._too_many_cells()
            if cells:
                rows[number] = cells
                if row.get("hidden") in _TRUE:
                    hidden.append(number)
        if not rows:
            raise self._no_table(tab, "has no values in it")
        notices = self._notices(sorted(set(reader.rows_not_calculated)), hidden)
        others = [other.name for other in self._others(tab)]
        return Sheet(tab.name, list(rows), self._columns_of(rows.values()), notices, others)

    def _columns_of(self, rows: Collection[dict[int, str]]) -> list[list[str]]:
        """Only columns that hold something count, so a stray cell far away adds just one."""
        used = sorted(set(chain.from_iterable(rows)))
        if len(rows) * len(used) > MAX_CELLS:
            raise self._too_many_cells()
        columns = [[cells.get(column, "") for cells in rows] for column in used]
        # A long string takes little room in the file, however many cells share it.
        if sum(map(len, chain.from_iterable(columns))) > MAX_UNPACKED_BYTES:
            raise self.archive.too_large(f"more than {MAX_UNPACKED_BYTES // 10**6} MB of text")
        return columns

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
            styles = find_time_styles(archive.tree(parts["styles"]))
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


def _how_to_choose(others: list[_Tab]) -> str:
    example = option("--sheet", others[0].name)
    if len(others) == 1:
        return f"For the other one, pass {example}."
    return f"The others are {_names(others)}. Choose one as in {example}."


def _names(tabs: list[_Tab]) -> str:
    names = [f"{quoted(tab.name)} (hidden)" if tab.is_hidden else quoted(tab.name) for tab in tabs]
    return listed(names, 20)


# A sheet's rows in the shapes that the reader takes. Most are cut straight from the columns.


def rows_within(sheet: Sheet, spans: Sequence[range]) -> Sheet:
    """Only the rows whose numbers are in these spans."""
    numbers = sheet.numbers
    parts = [slice(bisect_left(numbers, s.start), bisect_left(numbers, s.stop)) for s in spans]

    def cut(values: list[Item]) -> list[Item]:
        return list(chain.from_iterable(values[part] for part in parts))

    return sheet._replace(numbers=cut(numbers), columns=list(map(cut, sheet.columns)))


def first_rows(sheet: Sheet, count: int) -> list[Record]:
    return list(map(Record, sheet.numbers[:count], sheet.rows))


def sheet_batches(sheet: Sheet, first_number: int) -> Iterator[Batch]:
    """The rows from this number on."""
    first = bisect_left(sheet.numbers, first_number)
    for start in range(first, len(sheet.numbers), ROWS_IN_A_BATCH):
        part = slice(start, start + ROWS_IN_A_BATCH)
        yield Batch(sheet.numbers[part], [pack(column[part]) for column in sheet.columns], {})
