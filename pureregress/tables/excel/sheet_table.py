"""Which sheet of a workbook has the table, and where on it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from ...characters import quoted
from ...document.wording import listed, option
from ...errors import Notice, RegressionError
from ..dataset import FileDetails
from ..fields import pack
from ..text.cells import is_figure
from ..text.column_format import OPEN, ColumnFormat
from ..text.read_options import Options
from ..text.records import ROWS_IN_A_BATCH, Batch
from ..text.table_start import LINES_SEARCHED, ROWS_TRIED, SAMPLE_LINES, Names, Rank, TableStart
from .archive import Archive
from .workbook import Sheet, Tab, Workbook, how_to_choose


def chosen_sheet(name: str, content: bytes, options: Options, details: FileDetails) -> Sheet:
    """The one that was asked for or has the names. The `details` are told of it and the others."""
    details.decimal, details.has_bom = options.decimal or ".", True
    details.separator = ";" if details.decimal == "," else ","
    book, advice = Workbook(Archive(content, name), details.decimal), None
    if options.sheet is None:
        tab, advice = _first_with_names(book, options)
    else:
        tab = book.tab_called(options.sheet)
    sheet = book.read(tab)
    details.sheet, details.sheet_advice, details.notices = tab.name, advice or "", sheet.notices
    details.other_sheets = [other.name for other in book.others(tab) if not other.is_hidden]
    if advice is not None:
        message = f"{name}: sheet {quoted(tab.name)} was read. {advice}"
        details.notices = [Notice("sheet", message.strip()), *sheet.notices]
    return sheet


def open_sheet(name: str, sheet: Sheet, options: Options) -> TableStart:
    sheet, names = sheet.within(options.spans()), Names(options)
    (held, _), at = _search(sheet, names)
    above, rows = sheet.records(0, at), sheet.records(at, at + SAMPLE_LINES)
    layout = names.layout(above, rows, sheet.places) if held else names.guessed_layout(rows, name)
    if layout.header_line:  # A cell of several lines still takes only one row.
        layout.data_line = max([layout.header_line, *layout.units]) + 1
    first, formats = bisect_left(sheet.numbers, layout.data_line), []
    for place, cells in zip(sheet.places[layout.block], sheet.columns[layout.block]):
        # A true number shows the mark. Numbers that were typed as text have to show their own.
        own_mark = OPEN if any(map(str.isdigit, cells[first : first + SAMPLE_LINES])) else None
        formats.append(ColumnFormat(options, own_mark, is_from_sheet=True))
        if place in sheet.columns_with_decimals:
            formats[-1].mark = options.decimal or "."
    named = set(names.places(layout.names)).intersection(layout.value_columns)
    judged = [(layout.block.start or 0) + k for k in named or layout.value_columns]
    layout.totals = _totals(sheet, judged, first)
    return layout, _batches(sheet, first), formats


def _first_with_names(book: Workbook, options: Options) -> tuple[Tab, str | None]:
    """The sheet to read, and what to say of the others if there was a choice."""
    names, tabs = Names(options), book.tabs_with_cells()
    first, *others = tabs
    if not (others and names.needed):
        return first, how_to_choose(others) if others else None

    def rank(tab: Tab, rows: int) -> Rank:
        try:
            held, data = _search(book.read(tab, rows).within(options.spans()), names)[0]
        except RegressionError:  # That matters only if this is the sheet to be read.
            return 0, 0
        return held, min(data, 1)

    best = len(names.needed), 1
    having = [tab for tab in tabs if rank(tab, 2 * ROWS_TRIED) == best]
    if having[:1] != [first]:  # The names may be further down.
        ranks = {tab: best if tab in having else rank(tab, LINES_SEARCHED) for tab in tabs}
        having = [tab for tab in tabs if ranks[tab] == best] or [max(tabs, key=ranks.__getitem__)]
    chosen, *rivals = having
    if not rivals:
        return chosen, ""
    also, example = listed([quoted(tab.name) for tab in rivals]), option("--sheet", rivals[0].name)
    return chosen, f"The names are also on {also}. If that was meant, pass {example}."


def _search(sheet: Sheet, names: Names) -> tuple[Rank, int]:
    rows = zip(range(LINES_SEARCHED), map(list, zip(*sheet.columns)))
    splits = ((at, {"": cells}) for at, cells in rows if names.may_be_in(" ".join(cells)))
    return names.search(splits, lambda at, _: sheet.records(at, at + ROWS_TRIED))[:2]


def _batches(sheet: Sheet, first: int) -> Iterator[Batch]:
    for start in range(first, len(sheet.numbers), ROWS_IN_A_BATCH):
        part = slice(start, start + ROWS_IN_A_BATCH)
        yield Batch(sheet.numbers[part], [pack(column[part]) for column in sheet.columns], {})


def _totals(sheet: Sheet, judged: list[int], first: int) -> set[int]:
    """The rows whose numbers all sum up other rows of the table.

    In a last row half of them will do, if they take in their columns from the top.
    """
    numbers, found = sheet.numbers, set[int]()

    def figures(at: int) -> list[int]:
        return [sheet.places[k] for k in judged if is_figure(sheet.columns[k][at])]

    for number in sorted(sheet.summaries, reverse=True):
        at = bisect_left(numbers, number)
        if at < first or numbers[at : at + 1] != [number] or not (places := figures(at)):
            continue
        spans = filter(None, map(sheet.summaries[number].get, places))
        inside = [rows for rows in spans if rows.stop > numbers[first]]
        from_the_top = sum(rows.start <= numbers[first] for rows in inside)
        has_data_below = numbers[at + 1 : at + 2] == [number + 1] and figures(at + 1)
        is_last = number + 1 in found or not has_data_below
        if len(inside) == len(places) or (is_last and 2 * from_the_top >= len(places)):
            found.add(number)
    return found
