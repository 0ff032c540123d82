"""A table as CSV that opens rightly wherever its file did. Cells go back as they were."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Iterable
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


def save_csv(table: Dataset, path: str | os.PathLike[str], inputs: Iterable[str] = ()) -> None:
    """Write the file, in the encoding of the one that the table came from, but never over it."""
    name, file_details = file_name(path), table.file_details
    if name.lower().endswith(_WORKBOOK_ENDINGS):
        raise RegressionError(
            f"A table is written as CSV, which Excel would not open under the name {name}. "
            "End the name with .csv."
        )
    text = csv_text(table)
    if file_details.declares_separator:
        text = f"sep={file_details.separator}\n{text}"
    if file_details.path:
        inputs = [*inputs, file_details.path]
    save(name, _encoded(text, file_details, name), inputs)


def _encoded(text: str, file_details: FileDetails, name: str) -> bytes:
    try:
        return (_BOM + text if file_details.has_bom else text).encode(file_details.encoding)
    except UnicodeEncodeError as error:
        lacking = quoted(error.object[error.start])
        warn(f"{name} is written as UTF-8, because {file_details.encoding} has no {lacking}.")
        return (_BOM + text).encode(errors="backslashreplace")  # Excel knows UTF-8 by its BOM.


def csv_text(table: Dataset) -> str:
    """The text, with the separator and the decimal mark of the file that the table came from."""
    file_details = table.file_details
    names = [_kept_as_text(file_details.headings.get(name, name)) for name in table.columns]
    if file_details.row_names is not None:
        names.insert(0, file_details.row_names)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=file_details.separator, lineterminator="\n")
    writer.writerow(names)
    for fields in in_blocks(table):
        writer.writerows(zip(*(_cells(field, file_details) for field in fields)))
    return text.getvalue()


def in_blocks(table: Dataset, size: int = 8192) -> Iterable[list[Field]]:
    """The fields, some rows at a time, so that not every cell need be a string at once."""
    rows = range(len(table))
    for start in tracked(rows[::size], "Writing"):
        yield [field.take(rows[start : start + size]) for field in table.fields]


def _cells(field: Field, file_details: FileDetails) -> Iterable[str]:
    if isinstance(field, ValueField):
        pairs = zip(field.values, field.cells())
        return [_new_cell(value, cell, file_details.decimal) for value, cell in pairs]
    # What was harmless in a workbook, or in a line laid out with blanks, may not be so in CSV.
    was_laid_out = file_details.found_separator not in (None, file_details.separator)
    if file_details.sheet is not None or was_laid_out:
        return map(_kept_as_text, field.cells())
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
