"""What a cell is, and numbers as people write them: with thousands, either mark, and signs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from functools import cache, lru_cache
from itertools import compress, repeat
from math import trunc

from ...characters import in_ascii, quoted
from ...core import Column
from ...engine.conversion import INFINITE, OUT_OF_RANGE, decimal_ratio, from_ratios
from ...engine.exact import DOUBLE, marked, reduced
from ...errors import CellError, NotANumber
from ..fields import DATE, NUMBER, TEXT

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "<NA>", "?", "-", "–", "—", "***"]
).union(SPREADSHEET_ERRORS, "…")
# Among words, "Na" is sodium and "None" is an answer. Among numbers they can only be gaps.
MISSING_NUMBER = MISSING.union(
    ["na", "Na", "N/a", "n.a.", "N.A.", "NAN", "Nan", "NaT", "Null", "None", "none", "NONE"],
    [".", "..", "...", "--", "---", "−", "*", "**", "****", "*****", "\\N", ":"],
    ["#SPILL!", "#CALC!", "#ERROR!", "#NV", "#WERT!", "#ZAHL!", "#BEZUG!", "Err:502"],
)

_UNITS = (
    r"[(\[（].*[)\]）]|.*[%°℃$€£¥²³µμΩ].*|\w{1,5}[/^]\w{1,5}|in \w+|[円歳人個]"
    r"|[kMGmcnu]?(m[23]?|g|s|l|L|W|Wh|Pa|Hz|V)|[kmM]?[JNK]|[mun]A|[kKMGT]i?B|h|hPa|mol|dB|m?AU"
    r"|(?i:min|sec|ft|lbs?|oz|mph|ppm|ppb|psi|bar|rpm|kcal|deg ?[cf]?|usd|eur|gbp|jpy|yen|euros?"
    r"|dollars|sq ?(m|ft)|met(er|re)s?|inch(es)?|years?|yrs?|months?|weeks?|days?|hours?|hrs?"
    r"|minutes?|seconds?|units|percent|volts?|counts|miles?)"
)
_CURRENCIES = "$€£¥₹₩₽₺₪฿₫₱¢円元"
_ORNAMENTS = _CURRENCIES + "% ')"
_TO_PLAIN = {
    ".": str.maketrans("(Dd", "-ee", _ORNAMENTS + ","),
    ",": str.maketrans("(Dd,", "-ee.", _ORNAMENTS + "."),
}
_TO_SHAPE = str.maketrans("\0" + "0123456789", "0" + "1111111111")

_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_BLANK_TO_ZERO = bytes.maketrans(b" ", b"0")
_SLIPS = b"..", b".-", b".+"  # Among the signs of a cell, once its digits are gone.
_LONG = b"0" * 50  # Such numbers are checked against the limits, one by one.


@cache
def _number(mark: str) -> re.Pattern[str]:
    """A number with this decimal mark. Brackets around it are an accountant's minus."""
    group = "[. ']" if mark == "," else "[, ']"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d\d\d)+|[1-9]\d?(?:{group}\d\d)+{group}\d\d\d"
    digits = rf"(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:(?:[eE][-+]?|[dD][-+])\d+)?"
    before, after = rf"[-+]?(?:[{_CURRENCIES}] *)?", rf"(?: *[{_CURRENCIES}%])?"
    return re.compile(rf"{before}(\()?{before}{digits}{after}(?(1)\)){after}", re.ASCII)


def is_number(cell: str) -> bool:
    """Whether a stripped cell is a number, with either decimal mark."""
    if cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdigit():
        return True
    if not has_digit(cell) or (cell[0].isascii() and cell[0].isalpha()):
        return False
    return any(_number(mark).fullmatch(in_ascii(cell)) for mark in ".,")


@lru_cache(maxsize=4096)
def kind_of_cell(cell: str) -> str:
    if is_number(cell) or is_infinite(cell):
        return NUMBER
    if sum(map(str.isdigit, cell[:80])) < 3:  # As few as 1:30 has.
        return TEXT
    from .dates import is_date

    return DATE if is_date(cell) else TEXT


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date."""
    return kind_of_cell(cell) != TEXT


def is_figure(cell: str) -> bool:
    """Whether a cell is a value, or starts like one, as "9.2*" does."""
    return cell.lstrip("-+<>")[:1].isdecimal() or is_value(cell)


def is_word(cell: str) -> bool:
    """Whether a cell is neither a figure nor a sign for a missing one."""
    return cell not in MISSING_NUMBER and not is_figure(cell)


def is_unit(word: str) -> bool:
    return bool(re.fullmatch(_UNITS, word[:40]))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _shapes(text: str) -> list[str]:
    """Each cell with its digits as 1, but for a leading 0. A column has only a few shapes."""
    return re.sub(r"0(?<![\d.,]0)", "\0", text).translate(_TO_SHAPE).split("\n")


def marks_shown(text: str) -> Counter[str]:
    """How many cells can only be read with a decimal point, and how many only with a comma.

    >>> marks_shown("0,232\\n1,234,567\\n1,234\\n2,5")
    Counter({',': 2, '.': 1})
    """
    shown: Counter[str] = Counter()
    for shape, count in Counter(_shapes(in_ascii(text))).items():
        marks = [mark for mark in ".," if _number(mark).fullmatch(shape.strip())]
        if len(marks) == 1:
            shown[marks[0]] += count
    return shown


def read_numbers(cells: Sequence[str], mark: str) -> Column:
    """The column for stripped cells of any spelling, of which none is missing."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        raise _stray(cells, next(i for i, cell in enumerate(cells) if "\n" in cell))
    if (column := read_plain(text, mark)) is not None:
        return column
    text = in_ascii(text)
    shapes = _shapes(text)
    if misfits := {shape for shape in set(shapes) if not _number(mark).fullmatch(shape)}:
        raise _stray(cells, next(i for i, shape in enumerate(shapes) if shape in misfits))
    text = text.translate(_TO_PLAIN[mark])
    if column := read_plain(text, "."):
        return column
    plain = text.split("\n")
    return with_rounding(from_ratios(list(_ratios(plain, cells))), plain)


def _ratios(plain: list[str], cells: Sequence[str]) -> Iterable[tuple[int, int]]:
    for index, cell in enumerate(plain):
        try:
            number = Decimal(cell)
        except ArithmeticError:
            if re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", cell):
                raise CellError(index, quoted(cells[index]), OUT_OF_RANGE) from None
            raise _stray(cells, index) from None
        yield decimal_ratio(number, index)


def check_signs(cells: Sequence[str], seen: set[str]) -> None:
    """Refuse a column that mixes currencies. `seen` carries its sign from batch to batch."""
    text = in_ascii("".join(cells))
    signs = {sign for sign in _CURRENCIES + "%" if sign in text}
    if len(seen | signs) > 1:
        so_far = set(seen)
        for index, cell in enumerate(cells):
            so_far |= signs.intersection(in_ascii(cell))
            if len(so_far) > 1:
                problem = "has another currency or unit than the cells above. Convert it."
                raise CellError(index, quoted(cell), problem)
    seen |= signs


def check_percentages(cells: Sequence[str], is_from_sheet: bool) -> None:
    """Among percentages, 0.07 may be 7%. In a workbook, any plain number may be a share."""
    for index, cell in enumerate(cells):
        may_be_share = is_from_sheet or cell.lstrip("-").startswith(("0.", "0,"))
        if may_be_share and "%" not in in_ascii(cell) and cell.strip("-0.,"):
            raise CellError(index, quoted(cell), "may be a share or a percentage. Write it with %.")


def refuse_open_mark(cells: Sequence[str]) -> None:
    """Raise for the first number whose value hangs on a decimal mark that nothing has settled."""
    for index, cell in enumerate(cells):
        mark = "," if "," in in_ascii(cell) else "."
        if mark in in_ascii(cell) and is_number(cell):
            other, whole = ".,".replace(mark, ""), cell.replace(mark, "")
            problem = (
                f'is ambiguous. If it means {whole}, pass --decimal "{other}". If "{mark}" is the '
                "decimal mark, give that instead."
            )
            raise CellError(index, quoted(cell), problem)


def is_infinite(cell: str) -> bool:
    return in_ascii(cell).lstrip("+-").lower() in ("inf", "infinity", "∞")


def _stray(cells: Sequence[str], index: int) -> CellError:
    """The error for a cell that is no number like the rest of its column."""
    cell = cells[index]
    if is_infinite(cell):
        return CellError(index, quoted(cell), INFINITE)
    if is_number(cell):
        problem = "has another decimal mark than the rest. Write it as they are, or pass --decimal."
        return CellError(index, quoted(cell), problem)
    return NotANumber(index, quoted(cell), "is not a number.")


def read_plain(text: str, mark: str) -> Column | None:
    """The column, if the cells hold only digits, signs, exponents and the decimal mark.

    They come as one text with a cell on each line, so that string methods do the work for each
    cell, and not a Python loop.

    >>> column = read_plain("1.5\\n-2.25\\n3", ".")
    >>> column.integers, column.denominator
    ([150, -225, 300], 100)
    """
    data = text.encode("ascii", "replace") + b"\n"
    signs = data.translate(None, b"0123456789")
    if signs.translate(None, b"+-eE\n" + mark.encode()):
        return None
    data = data.replace(b",", b".")
    shape, decimals = b"\n" + data.translate(_TO_ZEROS, b"+-"), 0
    while b"." + b"0" * (decimals + 1) in shape and decimals < len(_LONG):
        decimals += 1
    try:
        if b"e" not in signs.lower() and b"\n" + b"0" * (16 - decimals) not in shape:
            return Column(_short_numbers(data, decimals), 10**decimals)
        if _LONG in shape or any(slip in signs.replace(b",", b".") for slip in _SLIPS):
            return None
        is_ordinary = b"e" not in signs.lower() and b"0" * 16 + b"." not in shape
        if is_ordinary and shape.count(b"0\n") == signs.count(b"\n"):
            return Column(_long_numbers(data, decimals), 10**decimals)
        return _read_scientific(data.decode().split("\n")[:-1], shape)
    except (ValueError, ArithmeticError):
        return None


def _short_numbers(data: bytes, decimals: int) -> list[int]:
    """1.5 to two decimals is 1.5e2, or 150. A float holds a whole number of 15 digits exactly."""
    if b"." not in data:
        return list(map(int, data[:-1].split(b"\n")))
    return list(map(trunc, map(float, data.replace(b"\n", b"e%d " % decimals).split())))


def _long_numbers(data: bytes, decimals: int) -> list[int]:
    """The same for any length, by filling each cell out with zeros."""
    if data.count(b".") < data.count(b"\n"):
        no_decimals = "".join(rf"(?<!\.\d{{{count}}}\n)" for count in range(decimals, 0, -1))
        data = re.sub(rf"\n{no_decimals}".encode(), b".\n", data)
    # expandtabs fills up to a fixed distance from the last "\r", here the point. It always adds a
    # blank, so it fills one place too far, and the split takes that off again.
    filled = data.replace(b".", b"\r").replace(b"\n", b"\t\n").expandtabs(decimals + 1)
    return list(map(int, filled.translate(_BLANK_TO_ZERO, b"\r").split(b"0\n")[:-1]))


def _read_scientific(cells: list[str], shape: bytes) -> Column | None:
    if b"e000" in shape.lower():
        return None  # It may be beyond the range of a float.
    numbers = list(map(Decimal, cells))
    # No number has more digits after its first than its cell has characters.
    decimals = max(0, max(map(len, cells)) - min(map(Decimal.adjusted, numbers)))
    shifted = map(Context(prec=200).scaleb, numbers, repeat(Decimal(decimals)))
    return with_rounding(reduced(Column(list(map(int, shifted)), 10**decimals)), cells)


def with_rounding(column: Column, cells: Sequence[str]) -> Column:
    """Past 2⁵³, a cell with a point or an exponent came from a float, and only looks whole."""
    limit = 2**53 * column.denominator
    large = compress(cells, map(limit.__le__, map(abs, column.integers)))
    if all(cell.lstrip("+-").isdigit() for cell in large):
        return column
    return marked(column, DOUBLE)
