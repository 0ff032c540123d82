"""From the XML of a sheet's cells to the text that a CSV file would hold for each.

<c r="B2"><v>0.10000000000000001</v></c>      a number: 0.1
<c r="C2" s="3"><v>45322</v></c>              one whose style, 3, shows a date: 2024-01-31
<c r="D2" t="s"><v>7</v></c>                  string 7 of those that all the sheets share
<c r="E2"><f>B2*2</f><v>0.2</v></c>           a formula, and the value it last had: 0.2
"""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..text.cells import SPREADSHEET_ERRORS
from ..text.clock import microseconds_text

_AS_EXCEL_SHOWS = "%.15g"  # It stores 17 digits, but shows and exports 15.
_TRUTHS = {"0": "FALSE", "1": "TRUE", "false": "FALSE", "true": "TRUE"}

CALENDAR, CLOCK, DURATION, PERCENT = "calendar", "clock", "duration", "percent"
# For a row and a column, the other rows that its formula sums up.
Summaries = dict[int, dict[int, range]]

# A formula such as ROUND(AVERAGE(B2:B9), 1), or one of two columns such as SLOPE(B2:B9, A2:A9).
_SUMMARY = (
    r"(?:ROUND\(|IFERROR\(|_xlfn\.)*(?:SUM|AVERAGE|SUBTOTAL|AGGREGATE|MEDIAN|MIN|MAX|COUNT|STDEV|VAR"
    r"|(?P<of_two>SLOPE|INTERCEPT|RSQ|CORREL|STEYX))[A-Z.]*\((?:\d+, ?)*\$?(?P<column>[A-Z]+)\$?"
    r"(?P<top>\d+):\$?(?P=column)\$?(?P<bottom>\d+)"
    r"(?(of_two), ?\$?(?P<other>[A-Z]{1,3})[$:\w]+)\)(?:.*\)|/.*)?"
)

_SECOND = 1000  # Excel keeps time to the millisecond.
_DAY = 86_400 * _SECOND
_DAY_ZERO = date(1899, 12, 30)
_DAY_ZERO_1904 = date(1904, 1, 1)
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900, which never was.

# The formats that a workbook names by number alone. Those past 22 are mostly Asian.
_BUILT_IN = {
    CALENDAR: [*range(14, 18), 22, *range(27, 32), 36, *range(50, 59), *range(71, 75), 77, 81],
    CLOCK: [*range(18, 22), *range(32, 36), 45, 47, 75, 76, 78, 80],
    DURATION: [46, 79],
    PERCENT: [9, 10, 67, 68],
}


class SharedParts(NamedTuple):
    """What the cells of every sheet refer to."""

    strings: list[str]
    styles: dict[str, str]  # Those that show more than a plain number, and what.
    counts_from_1904: bool
    awaits_calculation: bool  # The program that wrote it left the formulas for Excel to work out.


class CellReader:
    """Reads the rows of one sheet, and notes what its formulas say of them."""

    def __init__(self, shared: SharedParts, decimal: str) -> None:
        self.shared, self.decimal = shared, decimal
        self.with_decimals: set[int] = set()
        self.summaries: Summaries = {}
        self._shared_summaries: dict[str, tuple[int, range]] = {}  # With their first row.
        self._not_calculated: set[int] = set()  # Rows.
        self._zeros: list[tuple[int, int]] = []  # The row and column of each result of 0.
        self._with_results: set[int] = set()  # Columns that have any other result.

    def filled_cells(self, row: Element, number: int) -> dict[int, str]:
        """The text of each cell that has any, by its column. Column A is 1."""
        value_tag, styles = _tag_beside(row.tag, "v"), self.shared.styles
        cells, column = {}, 0
        for cell in row:
            reference = cell.get("r")
            column = _column_number(reference.rstrip("0123456789")) if reference else column + 1
            stored = cell.findtext(value_tag)
            if not stored or len(cell) > 1:
                self._note_formula(cell, stored, number, column)
            if stored and cell.get("t", "n") == "n" and cell.get("s", "0") not in styles:
                is_whole = len(stored) <= 15 and stored.isdigit()
                cells[column] = stored if is_whole else self._number_text(float(stored), column)
            elif (text := self._other_text(cell, stored, column)).strip():
                cells[column] = text
        return cells

    def _note_formula(self, cell: Element, stored: str | None, number: int, column: int) -> None:
        formula = cell.find(_tag_beside(cell.tag, "f"))
        if formula is None:
            return
        if stored == "0" and self.shared.awaits_calculation:
            self._zeros.append((number, column))
        elif stored:
            self._with_results.add(column)
        elif stored is None or cell.get("t") != "str":
            self._not_calculated.add(number)
        rows = self._rows_summed((formula.text or "")[:200], number, column)
        if shared := formula.get("si"):  # It was filled across or down, from the first of them.
            origin, rows = self._shared_summaries.setdefault(shared, (number, rows))
            rows = range(rows.start + number - origin, rows.stop + number - origin)
        if rows:
            self.summaries.setdefault(number, {})[column] = rows

    def _rows_summed(self, formula: str, number: int, column: int) -> range:
        """The other rows that a formula is a statistic of, or that all the cells in it are."""
        if found := ":" in formula and re.fullmatch(_SUMMARY, formula):
            rows = range(int(found["top"]), int(found["bottom"]) + 1)
            is_own = column in map(_column_number, filter(None, found.group("column", "other")))
            return rows if is_own and number not in rows else range(0)
        cells = re.findall(r"\b([A-Z]{1,3})\$?(\d+)\b(?!\()", formula) if self.summaries else []
        if not cells or any(_column_number(letters) != column for letters, _ in cells):
            return range(0)
        parts = [self.summaries.get(int(row), {}).get(column, range(0)) for _, row in cells]
        return min(parts, key=len)

    def drop_false_zeros(self, rows: dict[int, dict[int, str]]) -> list[int]:
        """XlsxWriter stores 0 for every formula. Gives all the rows that were not calculated."""
        for number, column in self._zeros:
            if column not in self._with_results:
                rows[number][column] = ""
                self._not_calculated.add(number)
        return sorted(self._not_calculated)

    def _number_text(self, value: float, column: int) -> str:
        text = _AS_EXCEL_SHOWS % (value + 0.0)  # Adding 0.0 turns -0 into 0.
        if column not in self.with_decimals and "." in text:
            self.with_decimals.add(column)
        return text if self.decimal == "." else text.replace(".", self.decimal)

    def _other_text(self, cell: Element, stored: str | None, column: int) -> str:
        """The text of any cell but a plain number."""
        kind = cell.get("t", "n")
        if not stored or kind == "inlineStr":
            string = cell.find(_tag_beside(cell.tag, "is"))
            return (stored or "") if string is None else string_text(string)
        if kind == "s":
            return self._shared_string(int(stored))
        if kind == "n":
            return self._styled_text(float(stored), self.shared.styles[cell.get("s", "0")], column)
        if kind == "e":  # Its text depends on the program, and on the language.
            return stored if stored in SPREADSHEET_ERRORS else "#N/A"
        if kind == "d":
            return iso_time_text(stored)
        if kind == "b":
            return _TRUTHS[stored.strip()]
        return unescaped(stored)  # A formula's string.

    def _styled_text(self, value: float, meaning: str, column: int) -> str:
        if meaning == PERCENT:
            return self._number_text(100 * value, column) + "%"
        try:
            return time_text(value, meaning, self.shared.counts_from_1904)
        except (OverflowError, ValueError):  # No date is that far off.
            return self._number_text(value, column)

    def _shared_string(self, index: int) -> str:
        if index < 0:
            raise IndexError(index)
        return self.shared.strings[index]


@lru_cache
def _tag_beside(tag: str, name: str) -> str:
    """The name in this tag's "{namespace}". The ordinary and the strict .xlsx differ in that."""
    return tag[: tag.find("}") + 1] + name


@cache
def _column_number(letters: str) -> int:
    """A is 1, Z is 26 and AA is 27."""
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def corners(reference: str) -> tuple[int, int, int, int]:
    """The left column, top row, right column and bottom row of a range such as A2:B9."""
    cells = re.findall(r"([A-Z]+)\$?(\d+)", reference)
    (left, top), (right, bottom) = cells[0], cells[-1]
    return _column_number(left), int(top), _column_number(right), int(bottom)


def string_text(string: Element) -> str:
    """A string's own text and that of its runs, but not the reading aids set above Japanese."""
    text_tag = _tag_beside(string.tag, "t")
    text = string.findtext(text_tag, "")
    for run in string.findall(_tag_beside(string.tag, "r")) if len(string) > bool(text) else ():
        text += run.findtext(text_tag, "")
    return unescaped(text)


def unescaped(text: str) -> str:
    """Characters that XML cannot hold are stored by their UTF-16 codes, as in _x000D_."""
    if "_x" not in text:
        return text
    text = re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def find_styles(styles: Element) -> dict[str, str]:
    """Each style that shows its number as a date, a time or a percentage. Nothing else tells."""
    meanings: dict[str | None, str | None] = {
        str(number): meaning for meaning, numbers in _BUILT_IN.items() for number in numbers
    }
    for form in styles.iterfind("{*}numFmts/{*}numFmt"):
        meanings[form.get("numFmtId")] = meaning_of_format(form.get("formatCode", ""))
    shown = (meanings.get(xf.get("numFmtId", "0")) for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): meaning for index, meaning in enumerate(shown) if meaning}


def meaning_of_format(code: str) -> str | None:
    """CALENDAR, CLOCK, DURATION or PERCENT; or None for a format of plain numbers.

    >>> [meaning_of_format(code) for code in ("d mmm", "mm:ss", "[h]:mm", '[Red]0.0 "days"')]
    ['calendar', 'clock', 'duration', None]
    """
    code = re.sub(r'"[^"]*"|[\\_*].', "", code[:255].lower())  # Text that is printed as it is.
    code = code.partition(";")[0]  # The rest is for negative numbers, zero and text.
    if re.search(r"\[(h+|m+|s+)\]", code):
        return DURATION
    code = re.sub(r"\[[^\]]*\]", "", code)  # Colours, conditions and currencies.
    if "%" in code:
        return PERCENT
    if "#" in code or "?" in code or re.search(r"(?<![.,0])0", code):
        return None  # It has places for digits, so any letters are a unit.
    if "y" in code or "d" in code:
        return CALENDAR
    if "h" in code or "s" in code:
        return CLOCK
    return CALENDAR if "m" in code else None


@lru_cache(maxsize=4096)  # Dates repeat down a column.
def time_text(days: float, meaning: str, counts_from_1904: bool) -> str:
    """The date or time in ISO form. One past the ends of the calendar raises OverflowError.

    >>> time_text(45322.5, CALENDAR, False), time_text(1.5, DURATION, False)
    ('2024-01-31 12:00:00', '36:00:00')
    """
    milliseconds = round(days * _DAY)
    day, time = divmod(milliseconds, _DAY)
    # Times that were added up run past midnight, and are still no dates in January 1900.
    if meaning == DURATION or (meaning == CLOCK and day <= _FALSE_LEAP_DAY):
        return microseconds_text(1000 * milliseconds)
    if counts_from_1904:
        return _moment_text(_DAY_ZERO_1904, milliseconds)
    if day == 0:
        return microseconds_text(1000 * time)
    if day == _FALSE_LEAP_DAY:
        return "1900-02-29"
    if 0 < day < _FALSE_LEAP_DAY:
        milliseconds += _DAY
    return _moment_text(_DAY_ZERO, milliseconds)


def iso_time_text(stored: str) -> str:
    """The same for a strict workbook, which stores ISO text, often with too many decimals.

    >>> iso_time_text("2024-01-31T08:29:59.99999999999"), iso_time_text("PT36H5M")
    ('2024-01-31 08:30:00', '36:05:00')
    """
    moment = r"(\d{4}-\d\d-\d\d)?T?(?:(\d\d):(\d\d)(?::([\d.]+))?)?Z?"
    duration = r"()PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?"
    match = re.fullmatch(moment, stored) or re.fullmatch(duration, stored)
    if not match:
        return stored
    day, hours, minutes, seconds = match.groups()
    whole_minutes = 60 * int(hours or 0) + int(minutes or 0)
    milliseconds = round((60 * whole_minutes + float(seconds or 0)) * _SECOND)
    if not day:
        return microseconds_text(1000 * milliseconds)
    return _moment_text(date.fromisoformat(day), milliseconds)


def _moment_text(start: date, milliseconds: int) -> str:
    days, time = divmod(milliseconds, _DAY)
    day = (start + timedelta(days)).isoformat()
    return f"{day} {microseconds_text(1000 * time)}" if time else day
