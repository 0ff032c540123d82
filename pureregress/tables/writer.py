"""A table as CSV that opens rightly wherever its file did. Cells go back as they were."""

from __future__ import annotations

import codecs
import csv
import io
import os
from collections.abc import Iterable
from itertools import chain
from math import isnan
from numbers import Number
from typing import Any

from ..characters import quoted
from ..document.progress import tracked
from ..errors import RegressionError, warn
from .dataset import Dataset, FileDetails
from .fields import Field
from .python_data import ValueField
from .saving import file_name, save
from .text.cells import is_number

_BOM = "\ufeff"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".ods")


def save_csv(
    parts: Iterable[Dataset], path: str | os.PathLike[str], inputs: Iterable[str] = ()
) -> None:
    """Write the parts of a table in the encoding of the file it came from, but never over that."""
    name, parts = file_name(path), iter(parts)
    if name.lower().endswith(_WORKBOOK_ENDINGS):
        raise RegressionError(
            f"A table is written as CSV, which Excel would not open under the name {name}. "
            "End the name with .csv."
        )
    first = next(parts)
    text, details = csv_text(first), first.file_details
    if details.declares_separator:
        text = f"sep={details.separator}\n{text}"
    encoding, start = _encoding_for(text, details, name)
    texts = chain([start + text], (csv_text(part, has_header=False) for part in parts))
    content = codecs.iterencode(texts, encoding, "backslashreplace")
    save(name, content, [*inputs, details.path] if details.path else inputs)


def _encoding_for(text: str, details: FileDetails, name: str) -> tuple[str, str]:
    """The encoding, and any mark of it that goes before the text."""
    try:
        text.encode(details.encoding)
    except UnicodeEncodeError as error:
        lacking = quoted(error.object[error.start])
        warn(f"{name} is written as UTF-8, because {details.encoding} has no {lacking}.")
        return "utf-8", _BOM  # Excel knows UTF-8 by its BOM.
    return details.encoding, _BOM if details.has_bom else ""


def csv_text(table: Dataset, has_header: bool = True) -> str:
    """The text, with the separator and the decimal mark of the file that the table came from."""
    file_details = table.file_details
    names = [_kept_as_text(file_details.headings.get(name, name)) for name in table.columns]
    if file_details.row_names is not None:
        names.insert(0, file_details.row_names)
    texts = [_lines([[name] for name in names], file_details.separator)] if has_header else []
    for fields in in_blocks(table):
        columns = [_cells(field, file_details) for field in fields]
        texts.append(_lines(columns, file_details.separator))
    return "".join(texts)


def _lines(columns: list[list[str]], separator: str) -> str:
    """Where no cell needs quotes, joining them is several times as quick as the csv module."""
    joined, rows = "\n".join(map(separator.join, zip(*columns))) + "\n", len(columns[0])
    is_plain = (joined.count("\n"), joined.count(separator)) == (rows, rows * (len(columns) - 1))
    if len(columns) > 1 and is_plain and '"' not in joined and "\r" not in joined:
        return joined
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(zip(*columns))
    return text.getvalue()


def in_blocks(table: Dataset, size: int = 8192) -> Iterable[list[Field]]:
    """The fields, some rows at a time, so that not every cell need be a string at once."""
    rows = range(len(table))
    if 0 < len(rows) <= size:
        yield table.fields
        return
    for start in tracked(rows[::size], "Writing"):
        yield [field.take(rows[start : start + size]) for field in table.fields]


def _cells(field: Field, file_details: FileDetails) -> list[str]:
    if isinstance(field, ValueField) and set(map(type, field.values)) == {float}:
        cells = list(map(repr, field.values))
        if file_details.decimal == "." and not isnan(sum(field.values)):
            return cells
        return "\n".join(cells).replace("nan", "").replace(".", file_details.decimal).split("\n")
    if isinstance(field, ValueField):
        pairs = zip(field.values, field.cells())
        return [_new_cell(value, cell, file_details.decimal) for value, cell in pairs]
    # What was harmless in a workbook, or in a line laid out with blanks, may not be so in CSV.
    was_laid_out = file_details.found_separator not in (None, file_details.separator)
    if file_details.sheet is not None or was_laid_out:
        return list(map(_kept_as_text, field.cells()))
    return field.cells()


def _new_cell(value: Any, cell: str, decimal: str) -> str:
    if isinstance(value, (float, Number)):
        return cell.replace(".", decimal)
    return _kept_as_text(cell)


def _kept_as_text(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula, but not behind an apostrophe."""
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    bare = cell.strip()
    if len(bare) > 1 and bare.startswith(_FORMULA_STARTS) and not is_number(bare):
        return "'" + cell
    return cell
