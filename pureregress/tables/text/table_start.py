"""A text file or a sheet, read as far as its header: all that the first rows tell."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from ...errors import RegressionError
from ..dataset import FileDetails
from . import source as sources
from .header import Header, TableShape, find_header
from .kinds import is_value, is_word
from .read_options import BLANKS, WIDE_BLANKS, Options
from .records import Batch, Record, Splitter, is_comment
from .separator import find_decimal_mark, find_separator, sample_rows

_SAMPLE_LINES, _USUAL_SAMPLE_LINES = 300, 60


class TableStart(NamedTuple):
    name: str
    options: Options
    splitter: Splitter
    shape: TableShape
    header: Header
    batches: Iterator[Batch]  # The rows below the header, not yet read.
    decimal_mark: str | None  # As the first rows suggest it.
    file_details: FileDetails
    text: str  # The top of the file, where a name that is not found is looked for.


def open_table(source: sources.Source, options: Options, is_workbook: bool | None) -> TableStart:
    """`is_workbook` is what the caller expects, if it expects either."""
    name = sources.name_of(source)
    chunks = sources.chunks_of(source, name, options.timeout)
    first = next(chunks, b"")
    if isinstance(first, bytes) and first.startswith(sources.WORKBOOK_SIGNATURES):
        if is_workbook is False:
            raise RegressionError(f"{name} is a workbook or a zip file. Use read_excel().")
        return _open_sheet(name, b"".join([first, *chunks]), options)
    if is_workbook or options.sheet is not None:
        advice = "Use read_csv(), or binary mode" if is_workbook else "Leave out --sheet"
        raise RegressionError(f"{name} is not an .xlsx workbook. {advice}.")
    return _open_text(name, first, chunks, options)


def _shape_of(rows: list[Record], name: str, options: Options) -> TableShape:
    if not rows:
        advice = "Check --lines and --skip" if options.lines or options.skip else "Give a table"
        raise RegressionError(f"{name} is empty. {advice}.")
    return TableShape(rows)


def _open_sheet(name: str, content: bytes, options: Options) -> TableStart:
    from ..excel.workbook import first_rows, read_sheet, rows_within, sheet_batches

    mark = options.decimal or "."
    options = options._replace(decimal=mark)
    sheet = read_sheet(content, name, options.sheet, mark)
    chosen = rows_within(sheet, options.spans())
    rows = [row.stripped() for row in first_rows(chosen, _SAMPLE_LINES)]
    shape = _shape_of([row for row in rows if any(row.cells)], name, options)
    header = find_header(shape, options)
    if header.line:  # A cell of several lines still takes only one row.
        header = header._replace(data_line=max([header.line, *header.units]) + 1)
    batches = sheet_batches(chosen, header.data_line)
    details = FileDetails(
        separator=";" if mark == "," else ",", decimal=mark, has_bom=True,
        sheet=sheet.name, other_sheets=sheet.other_sheets, notices=sheet.notices,
    )  # fmt: skip
    top = {row.line: row.cells for row in first_rows(sheet, _SAMPLE_LINES)}
    text = "\n".join("\t".join(top.get(k + 1, ())).replace("\n", " ") for k in range(max(top)))
    splitter = Splitter(name, "\t")
    return TableStart(name, options, splitter, shape, header, batches, mark, details, text)


def _open_text(name: str, first: bytes | str, rest: Iterator[Any], options: Options) -> TableStart:
    encoding, has_bom = sources.encoding_of(first, options.encoding or "utf-8")
    blocks = sources.text_blocks(chain([first], rest), name, options.encoding)
    text = next(blocks, "\n")
    blocks = chain([text], blocks)
    if options.lines or options.skip:
        blocks = sources.within(options.spans(), blocks)
    lines, count = _first_lines(blocks)
    declared = lines[0].strip('"')[4:5] if lines[0].strip('"')[:4].lower() == "sep=" else ""
    if declared:
        lines[0] = ""
    separator = options.separator or declared or find_separator(lines[:count])
    splitter = Splitter(name, separator, has_comments=not options.lines)
    rows = sample_rows(lines[:count], separator)
    if not rows:  # The sample passes over rows that cannot be split. This names any such.
        list(splitter.batches(iter(["\n".join(lines) + "\n"]), 1, 1))
    shape = _shape_of(rows, name, options)
    header = find_header(shape, options)
    header = _header_in_comment(lines, separator, shape, header, options) or header
    if len(header.names) == shape.width - 1 and _has_row_names(shape, lines, separator):
        header = header._replace(names=["", *header.names])

    line, width = header.data_line, len(header.names)
    body = ["\n".join(lines[line - 1 :]) + "\n"] if line <= len(lines) else []
    batches = splitter.batches(chain(body, blocks), line, width)
    mark = find_decimal_mark([row.cells for row in rows if row.line >= line], separator)
    is_unseparated = splitter.is_aligned or (width == 1 and mark != ",")
    details = FileDetails(
        separator="," if is_unseparated else separator,
        decimal=options.decimal or ("," if mark == "," else "."),
        encoding=encoding, has_bom=has_bom,
        found_separator=separator, declares_separator=bool(declared),
    )  # fmt: skip
    return TableStart(name, options, splitter, shape, header, batches, mark, details, text)


def _header_in_comment(
    lines: list[str], separator: str, shape: TableShape, header: Header, options: Options
) -> Header | None:
    """Names may stand in the last comment above the data, or in the first of --lines."""
    line = options.spans()[0].start if options.lines else header.data_line - 1
    may_be_named = options.header is not False and (options.lines or not header.line)
    if not (may_be_named and line and is_comment(comment := lines[line - 1])):
        return None
    # The "#" may itself be a name. Over blanks, names may hold spaces or be parted by commas.
    attempts = [(comment.lstrip("# \t"), separator), (comment, separator)]
    if separator == BLANKS:
        attempts[1:] = [(comment.lstrip("# \t"), mark) for mark in (WIDE_BLANKS, "\t", ",")]
    for text, mark in attempts:
        names = [cell.strip() for cell in Splitter("", mark).cells_of(text)]
        if len(names) == shape.width and all(names) and not any(map(is_value, names)):
            return Header(names, line, line + 1)
    return None


def _has_row_names(shape: TableShape, lines: list[str], separator: str) -> bool:
    """Whether the first column only labels the rows. R's write.table gives it no heading."""
    if not any(row.cells[-1] for row in shape.body):
        return False  # The extra cell comes from a separator at the end of each row.
    labels, line = [row.cells[0] for row in shape.body], lines[shape.body[0].line - 1]
    if all(map(is_word, labels)):
        return len(set(labels)) == len(labels)
    # Numbers are labels if R quoted them, or if they count and cannot be half of a decimal.
    is_counting = labels == [str(k + 1) for k in range(len(labels))]
    is_quoted = line.startswith('"') and line.count('"') < 2 * shape.width
    return is_quoted or (is_counting and (separator != "," or '"' in line))


def _first_lines(blocks: Iterator[str]) -> tuple[list[str], int]:
    """The lines of the first blocks, and how many of them to judge the file by.

    Fewer will do if they are long, or are plainly rows of numbers.
    """
    lines: list[str] = []
    filled = size = numeric = 0
    for block in blocks:
        start = len(lines)
        lines += block[:-1].split("\n")
        for count, line in enumerate(lines[start:], start):
            if line and not is_comment(line):
                filled, size = filled + 1, size + len(line)
                numeric = numeric + 1 if line.lstrip(' "-')[:1].isdigit() else 0
                is_long = size > 20_000 and filled > 15
                if is_long or filled > _SAMPLE_LINES or numeric > _USUAL_SAMPLE_LINES:
                    return lines, count
    return lines, len(lines)
