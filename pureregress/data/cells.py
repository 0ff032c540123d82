"""Numbers as people write them, read exactly and a batch of cells at a time.

A batch is handled as one text with a cell on each line, so that the work for each cell is done
by string methods and not by a Python loop.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from functools import cache
from itertools import repeat
from math import trunc

from ..arithmetic.column import Column
from ..arithmetic.conversion import INFINITE, OUT_OF_RANGE, decimal_ratio, from_ratios
from ..display.text import quoted
from ..errors import CellError

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "<NA>", "?", "-", "–", "—", "***"]
).union(SPREADSHEET_ERRORS)
# Among words, "Na" is sodium and "None" is an answer. Among numbers they can only be gaps.
MISSING_NUMBER = MISSING.union(
    ["na", "Na", "N/a", "n.a.", "N.A.", "NAN", "Nan", "NaT", "Null", "None", "none", "NONE"],
    [".", "..", "...", "--", "---", "−", "*", "**", "****", "*****", "\\N"],
    ["#SPILL!", "#CALC!", "#ERROR!", "#NV", "#WERT!", "#ZAHL!", "#BEZUG!", "Err:502"],
)

_CURRENCIES = "$€£¥₹₩₽₺₪฿₫₱¢円元"
_LOOKALIKES = str.maketrans(
    "０１２３４５６７８９．，＋－％＄￥￡（）：／−–\u00a0\u202f\u2009\u3000’",
    "0123456789.,+-%$¥£():/--    '",
)
_ORNAMENTS = _CURRENCIES + "% ')"
_TO_PLAIN = {
    ".": str.maketrans("(", "-", _ORNAMENTS + ","),
    ",": str.maketrans("(,", "-.", _ORNAMENTS + "."),
}
_TO_ZEROS = bytes.maketrans(b"123456789E", b"000000000e")
_TO_SHAPE = str.maketrans("\0" + "0123456789", "0" + "1111111111")


@cache
def _number(mark: str) -> re.Pattern[str]:
    """A number with this decimal mark. Brackets around it are an accountant's minus."""
    group = "[. ']" if mark == "," else "[, ']"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d\d\d)+|[1-9]\d?(?:{group}\d\d)+{group}\d\d\d"
    digits = rf"(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    before, after = rf"[-+]?(?:[{_CURRENCIES}] *)?", rf"(?: *[{_CURRENCIES}%])?"
    return re.compile(rf"{before}(\()?{before}{digits}{after}(?(1)\)){after}", re.ASCII)


def in_ascii(text: str) -> str:
    """Full-width digits, typographic minus signs and odd spaces as their ASCII twins."""
    return text if text.isascii() else text.translate(_LOOKALIKES)


def is_number(cell: str) -> bool:
    """Whether a stripped cell is a number, with either decimal mark."""
    if cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdigit():
        return True
    if not has_digit(cell) or (cell[0].isascii() and cell[0].isalpha()):
        return False
    return any(_number(mark).fullmatch(in_ascii(cell)) for mark in ".,")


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


def read_plain(text: str, mark: str) -> Column | None:
    """The column, if the cells hold only digits, signs, exponents and the decimal mark.

    >>> column = read_plain("1.5\\n-2.25\\n3", ".")
    >>> column.integers, column.denominator
    ([150, -225, 300], 100)
    """
    data = text.encode("ascii", "replace")
    if data.translate(None, b"0123456789+-eE\n" + mark.encode()):
        return None
    data = data.replace(b",", b".")
    shape, decimals = data.translate(_TO_ZEROS, b"+-"), 0
    while decimals < 16 and b"." + b"0" * (decimals + 1) in shape:
        decimals += 1
    try:
        if b"e" not in shape and b"\n" + b"0" * (16 - decimals) not in b"\n" + shape:
            # "1.5e2" is the integer 150, and a float holds any integer of 15 digits exactly.
            scaled = (data + b"\n").replace(b"\n", b"e%d\n" % decimals)[:-1].split(b"\n")
            return Column(list(map(trunc, map(float, scaled))), 10**decimals)
        return _read_long(data.decode().split("\n"), shape)
    except (ValueError, ArithmeticError):
        return None


def _read_long(cells: list[str], shape: bytes) -> Column | None:
    """Cells with exponents or many digits."""
    if b"0" * 50 in shape or b"e000" in shape:
        return None  # Such numbers are checked against the limits, one by one.
    numbers = list(map(Decimal, cells))
    decimals = next(count for count in range(50) if b"." + b"0" * (count + 1) not in shape)
    if b"e" in shape:  # No number has more digits after its first than its cell has characters.
        decimals = max(0, max(map(len, cells)) - min(map(Decimal.adjusted, numbers)))
    shifted = map(Context(prec=200).scaleb, numbers, repeat(Decimal(decimals)))
    column = Column(list(map(int, shifted)), 10**decimals)
    return column.reduced() if b"e" in shape else column


def read_numbers(cells: Sequence[str], mark: str) -> Column:
    """The column for stripped cells of any spelling, of which none is missing."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        raise stray(cells, next(i for i, cell in enumerate(cells) if "\n" in cell))
    if (column := read_plain(text, mark)) is not None:
        return column
    text = in_ascii(text)
    shapes = _shapes(text)
    if misfits := {shape for shape in set(shapes) if not _number(mark).fullmatch(shape)}:
        raise stray(cells, next(i for i, shape in enumerate(shapes) if shape in misfits))
    text = text.translate(_TO_PLAIN[mark])
    return read_plain(text, ".") or from_ratios(list(_ratios(text.split("\n"), cells)))


def _ratios(plain: list[str], cells: Sequence[str]) -> Iterable[tuple[int, int]]:
    for index, cell in enumerate(plain):
        try:
            number = Decimal(cell)
        except ArithmeticError:
            if re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", cell):
                raise CellError(index, quoted(cells[index]), OUT_OF_RANGE) from None
            raise stray(cells, index) from None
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
    for index, cell in enumerate(cells if "%" in seen else ()):
        if cell.startswith(("0.", "0,")) and "%" not in in_ascii(cell) and cell.strip("0.,"):
            raise CellError(index, quoted(cell), "may be a share or a percentage. Write it with %.")


def is_infinite(cell: str) -> bool:
    return in_ascii(cell).lstrip("+-").lower() in ("inf", "infinity", "∞")


def stray(cells: Sequence[str], index: int, expected: str = "a number") -> CellError:
    """The error for a cell that is not what the rest of its column is."""
    cell = cells[index]
    if is_infinite(cell):
        problem = INFINITE
    elif is_number(cell) and expected == "a number":
        problem = "has another decimal mark than the rest. Fix the cell, or pass --decimal."
    else:
        problem = f"is not {expected}. Fix the cell, or pass --missing {quoted(cell)}."
    return CellError(index, quoted(cell), problem)
