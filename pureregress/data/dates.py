"""Dates and times as numbers: days since 1970-01-01. Day and month order is never guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import cache, lru_cache

from ..arithmetic.column import Column
from ..display.text import quoted
from ..errors import CellError
from .cells import in_ascii, stray

EPOCH = datetime(1970, 1, 1)
_REMEMBERED = 8192
_SECOND = 10**9
_MINUTE, _HOUR, _DAY = 60 * _SECOND, 3600 * _SECOND, 86400 * _SECOND

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_FORMS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
    r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])",
    r"(?P<month>0?[1-9]|1[0-2])[/.](?P<year>\d{4})",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?:(?P<day>\d\d?)[日일])?",
    rf"(?P<day>\d\d?)\.?[- ]?{_MONTH},?[- ]?(?P<year>\d{{4}}|\d\d)",
    rf"{_MONTH}[- ](?:(?P<day>\d\d?),? )?(?P<year>\d{{4}})",
)
# A cell is cut at its first colon. Both halves repeat down a column, and are read once each.
_UP_TO_COLON = r"(?:(?P<date>.+?),?[T ]+)?(?P<hour>[01]?\d|2[0-4])"
_AFTER_COLON = (
    r"(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,9}))?)? ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|utc|gmt|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII | re.IGNORECASE)


def _fields(pattern: str, text: str) -> dict[str, str]:
    match = len(text) < 60 and _pattern(pattern).fullmatch(text)
    return match.groupdict("") if match else {}


def _date_fields(text: str) -> dict[str, str]:
    return next(filter(None, (_fields(form, text) for form in _FORMS)), {})


def is_date(cell: str) -> bool:
    """Whether a stripped cell has the form of a date, a time, or both."""
    start, colon, rest = in_ascii(cell).partition(":")
    if not colon:
        return bool(_date_fields(start))
    clock = _fields(_UP_TO_COLON, start)
    has_date = bool(clock) and (not clock["date"] or bool(_date_fields(clock["date"])))
    return has_date and bool(_fields(_AFTER_COLON, rest))


def _order_shown(cells: Iterable[str]) -> str | None:
    """Day-first or month-first, if some date like 31/01/2024 can be read only one way."""
    for cell in cells:
        if cell[:4].isdigit():  # The year comes first, and the rest of the column need not be read.
            return None
        if match := re.match(r"\s*(\d\d?)[-/.](\d\d?)[-/.]", in_ascii(cell)):
            first, second = map(int, match.groups())
            if (first > 12) != (second > 12):
                return "day-first" if first > 12 else "month-first"
    return None


@lru_cache(maxsize=_REMEMBERED)
def _day_of(text: str, order: str | None) -> int:
    """The day, counted from 1970. Text that is no date raises a KeyError."""
    fields = _date_fields(text)
    if len(fields["year"]) < 4:
        raise ValueError("has a year of two digits. Write the year in full, as in 2024-01-31.")
    if "first" in fields:
        if order is None and int(fields["first"]) != int(fields["second"]):
            raise ValueError(
                "may have the day or the month first. Pass --dates day-first or --dates "
                "month-first, or write dates as 2024-01-31."
            )
        step = 1 if order == "day-first" else -1
        fields["day"], fields["month"] = (fields["first"], fields["second"])[::step]
    name = fields["month"][:3].lower()
    month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name)
    try:
        day = date(int(fields["year"]), month, int(fields.get("day") or 1))
    except ValueError:
        raise KeyError(text) from None
    return day.toordinal() - EPOCH.toordinal()


@lru_cache(maxsize=_REMEMBERED)
def _start_of(text: str, order: str | None) -> tuple[int, int]:
    """The day and the hour."""
    clock = _fields(_UP_TO_COLON, text)
    return _day_of(clock["date"], order) if clock["date"] else 0, int(clock["hour"])


@lru_cache(maxsize=_REMEMBERED)
def _rest_of(text: str) -> tuple[int, str, bool]:
    """Nanoseconds past the hour (in UTC, given a zone), "am" or "pm", and whether a zone is."""
    fields = _fields(_AFTER_COLON, text)
    offset = int(fields["hours"] or 0) * _HOUR + int(fields["minutes"] or 0) * _MINUTE
    past = int(fields["minute"]) * _MINUTE + int(fields["second"] or 0) * _SECOND
    past += int(fields["fraction"].ljust(9, "0")) + (offset if fields["sign"] == "-" else -offset)
    return past, fields["half"].lower(), bool(fields["zone"])


class DateReader:
    """Reads the batches of one column, whose times must all have a zone or all lack one."""

    def __init__(self, order: str | None) -> None:
        self.order = order
        self.zoned: set[bool] = set()

    def settle_order(self, cells: Iterable[str]) -> None:
        self.order = self.order or _order_shown(cells)

    def read(self, cells: Sequence[str]) -> Column:
        """Days since 1970-01-01 for stripped cells, of which none is missing."""
        moments: list[int] = []
        order = self.order
        try:
            for cell in map(in_ascii, cells):
                start, colon, rest = cell.partition(":")
                if not colon:
                    moments.append(_day_of(cell, order) * _DAY)
                    continue
                (day, hour), (past, half, is_zoned) = _start_of(start, order), _rest_of(rest)
                if half:
                    hour = hour % 12 + 12 * (half == "pm")
                if is_zoned not in self.zoned:
                    self._meet(is_zoned)
                moments.append(day * _DAY + hour * _HOUR + past)
        except KeyError:
            raise stray(cells, len(moments), "a date like the rest") from None
        except ValueError as error:
            raise CellError(len(moments), quoted(cells[len(moments)]), str(error)) from None
        return Column(moments, _DAY).reduced()

    def _meet(self, is_zoned: bool) -> None:
        if self.zoned:
            has = "has a time zone" if is_zoned else "has no time zone"
            raise ValueError(f"{has}, unlike the other times. Give all a zone, or none.")
        self.zoned.add(is_zoned)


def moment(days: Fraction | float) -> datetime:
    """The date and time that a count of days stands for, to the microsecond."""
    microseconds = round(Fraction(days) * (_DAY // 1000))
    limits = [(end - EPOCH) // timedelta(microseconds=1) for end in (datetime.min, datetime.max)]
    return EPOCH + timedelta(microseconds=min(max(microseconds, limits[0]), limits[1]))


def date_text(days: Fraction | float) -> str:
    """A count of days as it is written.

    >>> date_text(19753), date_text(0.5)
    ('2024-01-31', '1970-01-01 12:00:00')
    """
    return str(moment(days)).removesuffix(" 00:00:00")
