"""Cells that cannot be read: what they plainly are, and a way out that throws no good value away.

"12 kg" is a number and "Sun Dec 04 04:47:44 2005" a time, so a column of them is an error and
never becomes categories. "T1", "18-24" and "2 (agree)" are labels.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from ...characters import in_ascii, quoted
from ...document.wording import listed, option, shell_word
from ..fields import DATE, NUMBER, TEXT, pack
from .cells import MISSING_NUMBER, has_digit, is_number, is_unit, is_value, kind_of_cell
from .column_format import ColumnFormat
from .dates import MONTH_NAME, DateReader

# Without one of these, a number would be another number. The letters are slips for 0 and 1.
_PART_OF_THE_NUMBER = r"[kKMBGTgm]|[bm]n|(?i:thousand|million|billion)|[万億千Oo]+|[lI]"
# The forms of --date-format that are tried. Any of _MARKS may stand for "/".
_DAYS = (
    "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d", "%Y%m%d", "%Y/%j",
    "%d/%b/%Y", "%d/%b/%y", "%b/%d/%Y", "%Y/%b/%d", "%Y/%b", "%d/%b", "%b/%d", "%b/%y",
    "%A, %B %d, %Y", "%B %d, %Y", "%a, %d %b %Y", "%GW%V", "%G/W%V", "%YM%m",
)  # fmt: skip
_MARKS = "/-. "
_CLOCKS = (
    "", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %H:%M:%S %z", ":%H:%M:%S %z", " %I:%M %p",
    " %I:%M:%S %p", " %H%M%S", "T%H%M%S", "_%H%M%S",
)  # fmt: skip
_OTHER_FORMS = ("%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S %Z %Y", "%M:%S.%f", "%Hh%M", "%I %p")

_AFFIXED = (
    r"([<>≤≥~≈±]=?|[A-Z]{1,3}[$€£¥]|USD|EUR|GBP|CHF|JPY|CNY|INR|kr\.?|R[sp]\.?)? ?"
    r"([-+]?[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d+)?) ?(\D{0,16}(?:(?<=[a-z^])[23])?)"
)
_LIKE_A_NUMBER = (
    r"[-+]?[\d.,]+ ?(±|\+/?-|\(|\[|[x×*·] ?10) ?[-^\d⁻].*",  # 1.2 ± 0.1, 1.2 (0.3), 3×10^4
    r"(\d+ )?\d+/\d+",  # 1 1/2
    r"0x[\da-f]+|\d+(_\d{3})+",  # 0x1F, 1_000
    r"""\d+ ?(°|'|ft)[\d.,'"′″ ]+([nsew]|in)?""",  # 40°42'N, 5'11"
)
_LIKE_A_TIME = (
    r".{0,24}\d:\d\d([:.]\d.{0,40}| ?([ap]\.?m\.?|uhr|h|[a-z]{1,3}t|utc|z)?)",  # Mon 9:30 EST
    r"\d\d?h\d\d|\d\d? ?[ap]m",  # 9h30, 9 pm
    r"\d+[-/.]\d+[-/.]\d{4}\b.*|\d{4}[-/.]\d+[-/.]\d.*|\d{8}[t_ -]\d{4,6}\S*",  # 20240131T0930
    r"\d\d?(st|nd|rd|th|\.)? (\w{2} )?[^\W\d]{3,}\.?,? (\w{2} )?\d{4}",  # 3 de marzo de 2024
    r"\w*\d+年\d+月.*|\d+月\d+日",
    r"\d{4} ?-?[mwqh]\d\d?|[qh]\d[- /]\d\d(\d\d)?|\dq\d\d(\d\d)?",  # 2024-W05, Q1 24, 1Q24
    r"(19|20)\d\d([-/]\d{1,3}|/\d{4})",  # 2015-16
    r"(pt?)?(\d+(\.\d+)? ?(d|days?|h|hr|m|min|s|sec),? ?){2,4}",  # 1h 30m
)
_WEEKDAY = r"(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
_CALENDAR_WORD = rf"(?<![a-z])({MONTH_NAME}|{_WEEKDAY})(?![a-z])"
_REST_OF_A_DATE = r"([-\d/.,:+' ]|st|nd|rd|th|[ap]m|[a-z]{2,3}t|utc)+"
_RANGE_OF_TIMES = r"\d\d?:\d\d ?(-|to) ?\d\d?:\d\d"
_VOTERS, _DISTINCT_VOTERS = 20_000, 1000


def advice_for(cell: str, column: ColumnFormat) -> str:
    """What to do about a cell that is not of its column's kind."""
    kind = DATE if column.kind == DATE else NUMBER
    cells = list(dict.fromkeys(column.filled_cells()))
    if kind == DATE and column.dates.has_seasons:
        return "It runs from one year to the next. Write only the first year."
    if kind == DATE and column.dates.fitted and kind_of_cell(cell) == DATE:
        return "Write it as the dates that were fitted are written, or as 2024-01-31."
    if kind == DATE:
        strays = [other for other in cells if not column.dates.can_read(other)]
        if has_digit(cell) and 2 * len(strays) >= len(cells):
            return _format_advice(strays[:300])
    else:
        strays = [other for other in cells if kind_of_cell(other) != NUMBER]
    words = [stray for stray in strays if kind == DATE or not affix_of(stray)]
    affixes = sorted(set(filter(None, map(affix_of, set(strays).difference(words)))))
    carried = listed([quoted(affix) for affix in affixes], 20)
    found = f"The column's numbers carry {carried}. " if affixes else ""
    if _changes_numbers(affixes, is_on_all=len(strays) == len(cells)):
        return f"{found}Fix the cell, or use one unit. --strip takes off what is only a flag."
    # To call many cells missing would throw good values away.
    figures = sum(map(has_digit, words))
    is_few = len(words) < min(9, len(cells)) and figures <= min(3, len(cells) / 3)
    trial = ColumnFormat(column.options._replace(strip=affixes, missing=words))
    trial.evidence = [pack(strays)]
    if not (strays and is_few and all(map(is_number, trial.filled_cells()))):
        return f"{found}Write each value of the column as a plain {kind}."
    options = [option("--strip", a) for a in affixes] + [option("--missing", w) for w in words]
    purpose = "To read the numbers without that," if affixes else "Fix the cell, or"
    if "-" in affixes:
        purpose = "If a minus at the end makes a number negative,"
    return f"{found}{purpose} pass {' '.join(options)}."


def _changes_numbers(affixes: list[str], is_on_all: bool) -> bool:
    """Whether numbers would not be on one scale without these, as with 5 kg and 300 g."""
    is_scaled = any(re.fullmatch(_PART_OF_THE_NUMBER, affix) for affix in affixes)
    if len(affixes) == 1:
        return is_scaled and not is_on_all
    return is_scaled or sum(map(is_unit, affixes)) > (0 if is_on_all else 1) or len(affixes) > 20


def _format_advice(cells: Sequence[str]) -> str:
    """The --date-format that reads all these cells, if it is a common one."""
    days = dict.fromkeys(day.replace("/", mark) for day in _DAYS for mark in _MARKS)
    forms = [*(day + clock for day in days for clock in _CLOCKS), *_OTHER_FORMS]
    forms = [form for form in forms if set(re.sub(r"%.", "", form)) <= set(cells[0])]
    formats = [form for form in forms if all(map(DateReader(None, form).can_read, cells))]
    if not formats:
        return "Write dates as 2024-01-31 09:30, or give the form to --date-format, as in strptime."
    if len(formats) == 1:
        return f"Pass {option('--date-format', formats[0])}."
    choices = listed([shell_word(made) for made in formats], conjunction="or")
    return f"Pass --date-format {choices}, whichever is meant (%d is the day, %y the year)."


def kind_by_vote(cells: Iterable[str]) -> str:
    """The kind that most cells have. A tie goes against text, so that a stray word is noticed."""
    counts = Counter(islice(cells, _VOTERS))
    distinct = list(counts)[:: len(counts) // _DISTINCT_VOTERS + 1]
    by_cell: Counter[str] = Counter()
    by_value: Counter[str] = Counter()
    for cell in distinct:
        kind = _apparent_kind(cell)
        by_cell[kind] += counts[cell]
        by_value[kind] += 1
    for kind in sorted([NUMBER, DATE], key=lambda kind: -by_cell[kind]):
        if by_cell[kind] and (by_cell[kind] >= by_cell[TEXT] or by_value[kind] >= by_value[TEXT]):
            return kind
    # An ending that most values share is a unit, even if it is not a known one.
    affixes = Counter(affix_of(cell) for cell in distinct if cell[0].isdigit())
    del affixes[None]
    return NUMBER if max(affixes.values(), default=0) > max(1, len(distinct) / 2) else TEXT


def _apparent_kind(cell: str) -> str:
    if is_value(cell) or not has_digit(cell):
        return kind_of_cell(cell)
    text = in_ascii(cell[:80]).lower()
    if _is_like_a_time(text):
        return DATE
    is_like_a_number = re.fullmatch("|".join(_LIKE_A_NUMBER), text)
    return NUMBER if is_like_a_number or _has_flag_or_unit(cell) else TEXT


def _is_like_a_time(text: str) -> bool:
    rest, words = re.subn(_CALENDAR_WORD, "", text)
    if words and len(text) > 4 and re.fullmatch(_REST_OF_A_DATE, rest):
        return True
    is_range = re.fullmatch(_RANGE_OF_TIMES, text)
    return not is_range and bool(re.fullmatch("|".join(_LIKE_A_TIME), text))


def _has_flag_or_unit(cell: str) -> bool:
    affix = affix_of(cell)
    if not affix or affix[0] in "+(":  # "65+" and "2 (agree)" are labels.
        return False
    has_decimals = bool(re.search(r"\d[.,]\d", cell))
    is_sign = not affix.strip("*#†‡")
    is_letter = f" {affix}" in cell and len(affix) < 3 and affix.islower()
    is_money = cell.startswith(affix) and affix[0].isalpha()
    return has_decimals or is_sign or is_letter or is_money or is_unit(affix)


def affix_of(cell: str) -> str | None:
    """The flag or unit on a number, or on the sign for a missing one.

    >>> affix_of("9.2*"), affix_of("12 m2"), affix_of("<5"), affix_of(": u"), affix_of("18-24")
    ('*', 'm2', '<', 'u', None)
    """
    gap, _, flag = cell.partition(" ")
    if gap in MISSING_NUMBER and flag.isalpha() and len(flag) < 4:
        return flag
    match = re.fullmatch(_AFFIXED, in_ascii(cell[:60]))
    if not match or not is_number(match[2]) or match[3] == "." or bool(match[1]) == bool(match[3]):
        return None
    return cell[: len(match[1])] if match[1] else cell[-len(match[3]) :].strip()
