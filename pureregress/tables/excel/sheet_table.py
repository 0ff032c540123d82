"""Which sheet of a workbook has the table, and where on it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from ...characters import quoted
from ...document.wording import listed, option
from ...errors import Notice, RegressionError
from ..dataset import FileDetails
from ..fields import pack
from ..text.column_format import OPEN, ColumnFormat
from ..text.kinds import is_figure
from ..text.named_header import LINES_SEARCHED, ROWS_TRIED, Names, Rank
from ..text.read_options import Options
from ..text.records import ROWS_IN_A_BATCH, Batch, Splitter, columns_within
from ..text.table_start import SAMPLE_LINES, TableStart, guessed_table, named_table
from .archive import Archive
from .workbook import Sheet, Tab, Workbook, how_to_choose


def open_sheet(name: str, content: bytes, options: Options) -> TableStart:
    mark, names = options.decimal or ".", Names(options)
    sheet, advice = _chosen_sheet(Workbook(Archive(content, name), mark), names, options)
    (held, _), at = _search(sheet, names)
    above, rows = sheet.records(0, at), sheet.records(at, at + SAMPLE_LINES)
    if held:
        found = named_table(above, rows, name, options, sheet.places)
    else:
        found = guessed_table(rows, name, options)
    shape, header, block = found.shape, found.header, found.block or slice(0, len(sheet.places))
    if header.line:  # A cell of several lines still takes only one row.
        header = header._replace(data_line=max([header.line, *header.units]) + 1)
    first, places = bisect_left(sheet.numbers, header.data_line), sheet.places[block]
    batches = _batches(sheet, first)
    if len(places) < len(sheet.places):
        batches = columns_within(block, batches)
    notices = [*sheet.notices, *found.notices]
    if advice is not None:
        message = f"{name}: sheet {quoted(sheet.name)} was read. {advice}"
        notices.insert(0, Notice("sheet", message.strip()))

    formats = []
    for place, cells in zip(places, sheet.columns[block]):
        # A true number shows the mark. Numbers that were typed as text have to show their own.
        own_mark = OPEN if any(map(str.isdigit, cells[first : first + SAMPLE_LINES])) else None
        formats.append(ColumnFormat(options, own_mark, is_from_sheet=True))
        if place in sheet.columns_with_decimals:
            formats[-1].mark = mark
    details = FileDetails(
        separator=";" if mark == "," else ",", decimal=mark, has_bom=True,
        sheet=sheet.name, sheet_advice=advice or "", notices=notices,
    )  # fmt: skip
    judged = set(names.places(header.names)).intersection(shape.value_columns)
    totals = set(_totals(sheet, [block.start + k for k in judged or shape.value_columns], first))
    return TableStart(
        name, options, shape, header, batches, formats, details, Splitter("\t"), bool(held), totals
    )


def _chosen_sheet(book: Workbook, names: Names, options: Options) -> tuple[Sheet, str | None]:
    """The first sheet that has the names, and what to say of the others if there was a choice."""
    if options.sheet is not None:
        return book.read(book.tab_called(options.sheet)).within(options.spans()), None
    first, *others = tabs = book.tabs_with_cells()
    if not (others and names.needed):
        return book.read(first).within(options.spans()), how_to_choose(others) if others else None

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
    advice = ""
    if rivals:
        example = option("--sheet", rivals[0].name)
        others_named = listed([quoted(tab.name) for tab in rivals])
        advice = f"The names are also on {others_named}. If that was meant, pass {example}."
    return book.read(chosen).within(options.spans()), advice


def _search(sheet: Sheet, names: Names) -> tuple[Rank, int]:
    rows = zip(range(LINES_SEARCHED), map(list, zip(*sheet.columns)))
    splits = ((at, {"": cells}) for at, cells in rows if names.may_be_in(" ".join(cells)))
    return names.search(splits, lambda at, _: sheet.records(at, at + ROWS_TRIED))[:2]


def _batches(sheet: Sheet, first: int) -> Iterator[Batch]:
    for start in range(first, len(sheet.numbers), ROWS_IN_A_BATCH):
        part = slice(start, start + ROWS_IN_A_BATCH)
        yield Batch(sheet.numbers[part], [pack(column[part]) for column in sheet.columns], {})


def _totals(sheet: Sheet, judged: list[int], first: int) -> Iterator[int]:
    """The rows in which half of the numbers, or more, sum up the cells above them."""
    for at, number in enumerate(sheet.numbers if sheet.summaries else ()):
        if at > first and (summing := sheet.summaries.get(number)):
            values = [sheet.places[k] for k in judged if is_figure(sheet.columns[k][at])]
            if values and 2 * len(summing.intersection(values)) >= len(values):
                yield number
