"""Dates and times as numbers: days since 1970-01-01. Day and month order is never guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta, timezone
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ...characters import in_ascii, quoted
from ...core import Column
from ...engine.exact import reduced
from ...errors import CellError, NotANumber, RegressionError
from .clock import Clock, clock_text

EPOCH = datetime(1970, 1, 1)
HOURS_FIRST, MINUTES_FIRST = "%H:%M", "%M:%S"  # What 04:10 may mean.
_REMEMBERED = 8192
_FLAGS = re.ASCII | re.IGNORECASE
_MICROSECOND = timedelta(microseconds=1)
_SECOND = 10**9
_MINUTE, _HOUR, _DAY = 60 * _SECOND, 3600 * _SECOND, 86400 * _SECOND

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH_NAME = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_FORMS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
    r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])",
    r"(?P<month>0?[1-9]|1[0-2])[/.](?P<year>\d{4})",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?:(?P<day>\d\d?)[日일])?",
    rf"(?P<day>\d\d?)\.?[- ]?{MONTH_NAME},?[- ]?(?P<year>\d{{4}}|\d\d)",
    r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])",
    r"Q(?P<quarter>[1-4])[- /](?P<year>\d{4})",
    rf"{MONTH_NAME}[- ](?:(?P<day>\d\d?),? )?(?P<year>\d{{4}})",
)
# A cell is cut at its first colon. Both halves repeat down a column, and are read once each.
_UP_TO_COLON = r"(?:(?P<date>.+?),?[T ]+)?(?P<hour>(?(date)(?:[01]?\d|2[0-4])|\d{1,4}))"
_AFTER_COLON = (
    r"(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,9}))?)? ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|utc|gmt|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)


def _fields(pattern: str, text: str) -> dict[str, str]:
    match = len(text) < 60 and re.fullmatch(pattern, text, _FLAGS)
    return match.groupdict("") if match else {}


def _date_fields(text: str) -> dict[str, str]:
    return next(filter(None, (_fields(form, text) for form in _FORMS)), {})


def is_date(cell: str) -> bool:
    """Whether a stripped cell has the form of a date, a time, or both."""
    if not (cell[0].isdigit() or cell[:3].lower() in _MONTHS or cell[0] in "Qq"):
        return False
    start, colon, rest = in_ascii(cell).partition(":")
    if not colon:
        return bool(_date_fields(start))
    clock = _fields(_UP_TO_COLON, start)
    if not clock or not _fields(_AFTER_COLON, rest):
        return False
    return bool(_date_fields(clock["date"])) if clock["date"] else "-" not in rest  # 08:00-09:00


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
    if len(fields["year"]) < 4:  # Which part is the year, and of what century, has to be said.
        raise KeyError(text)
    if "quarter" in fields:
        fields["month"] = str(3 * int(fields["quarter"]) - 2)
    if "first" in fields:
        if order is None and int(fields["first"]) != int(fields["second"]):
            raise ValueError(
                'may have the day or the month first. Pass --dates "day-first" or "month-first", '
                "or write dates as 2024-01-31."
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
def _start_of(text: str, order: str | None) -> tuple[int | None, int]:
    """The day, if there is one, and the hour."""
    clock = _fields(_UP_TO_COLON, text)
    return _day_of(clock["date"], order) if clock["date"] else None, int(clock["hour"])


@lru_cache(maxsize=_REMEMBERED)
def _rest_of(text: str) -> tuple[int, str, int | None]:
    """Nanoseconds past the hour, "am" or "pm", and how far any zone is ahead of UTC."""
    fields = _fields(_AFTER_COLON, text)
    offset = int(fields["hours"] or 0) * _HOUR + int(fields["minutes"] or 0) * _MINUTE
    past = int(fields["minute"]) * _MINUTE + int(fields["second"] or 0) * _SECOND
    past += int(fields["fraction"].ljust(9, "0"))
    zone = (-offset if fields["sign"] == "-" else offset) if fields["zone"] else None
    return past, fields["half"].lower(), zone


def _by_format(cell: str, pattern: str) -> datetime:
    """`strptime`, but a date with no year is in 1970, and a week with no day is its Monday."""
    codes = set(re.findall("%(.)", pattern))
    if not codes & set("YyGcx"):
        cell, pattern = "1970 " + cell, "%Y " + pattern
    if codes & set("VUW") and not codes & set("aAuw"):
        cell, pattern = cell + " 1", pattern + " %u"
    return datetime.strptime(cell, pattern)


class DateReader:
    """Reads one column, whose cells must all have a day or all lack one; and so with a zone."""

    def __init__(self, order: str | None, pattern: str | None = None) -> None:
        self.order, self.pattern = order, pattern
        self.has_days: bool | None = None
        self.zones: set[int | None] = set()  # How far each is ahead of UTC. None is for no zone.
        self.has_short_clock = False  # Such as 04:10.
        self.has_seasons = False
        self.fitted: DateReader | None = None  # That of the column, if these are new values of it.
        self.clock = Clock()

    def for_more(self) -> DateReader:
        """A reader of new values of this column."""
        new = DateReader(self.order, self.pattern)
        new.has_days, new.fitted = self.has_days, self
        return new

    def has_guessed_clock(self) -> bool:
        return self.has_short_clock and not self.pattern

    def choose_format(self, patterns: Iterable[str], cells: Sequence[str]) -> bool:
        """Take up the first of the patterns that most of the cells fit."""
        for pattern in patterns:
            try:
                _by_format(EPOCH.replace(tzinfo=timezone.utc).strftime(pattern), pattern)
            except (ValueError, re.error):
                problem = 'is not a pattern for strptime, such as "%d/%m/%y %H:%M".'
                raise RegressionError(f"--date-format {quoted(pattern)} {problem}") from None
            fitting = list(filter(DateReader(None, pattern).can_read, cells))
            if pattern in (HOURS_FIRST, MINUTES_FIRST):
                fitting = [cell for cell in fitting if cell.count(":") == 1]
            elif any(map(str.isdigit, fitting)):  # strptime would take 12345 for a date.
                fitting = [c for c in fitting if _by_format(c, pattern).strftime(pattern) == c]
            if 2 * len(fitting) > len(cells) or (fitting and pattern == MINUTES_FIRST):
                self.pattern = pattern
                return True
        return False

    def settle(self, cells: Iterator[str]) -> None:
        """Learn the column's order from all its cells, and the rest from the first few."""
        first = list(islice(cells, 100))
        self.order = self.order or _order_shown(chain(first, cells))
        if self.has_days is None and first:
            clocks = [cell for cell in first if re.match(r"\d+:", in_ascii(cell))]
            has_date = re.search("%[dmbBjyYGcx]", self.pattern) if self.pattern else None
            self.has_days = bool(has_date) if self.pattern else 2 * len(clocks) <= len(first)
            self.has_seasons = not self.pattern and _are_seasons(first)

    def can_read(self, cell: str) -> bool:
        try:
            self._nanoseconds(in_ascii(cell))
        except KeyError:
            return False
        except ValueError:  # It is a time, and the trouble is another.
            pass
        return True

    def read(self, cells: Sequence[str]) -> Column:
        """Days since 1970-01-01 for stripped cells, with 0 for an empty one."""
        moments: list[int] = []
        try:
            for cell in map(in_ascii, cells):
                moments.append(self._nanoseconds(cell) if cell else 0)
        except KeyError:
            problem = "is not a date in a form that is read here."
            raise NotANumber(len(moments), quoted(cells[len(moments)]), problem) from None
        except ValueError as error:
            raise CellError(len(moments), quoted(cells[len(moments)]), str(error)) from None
        return reduced(Column(moments, _DAY))

    def _nanoseconds(self, cell: str) -> int:
        """A cell that is no date like the rest raises a KeyError."""
        if self.pattern and self.pattern not in (HOURS_FIRST, MINUTES_FIRST):
            try:
                time = _by_format(cell, self.pattern)
            except (ValueError, re.error):
                # A new value may also be written year first, if the column has years.
                if not (self.fitted and re.search("%[YyG]", self.pattern) and cell[:4].isdigit()):
                    raise KeyError(cell) from None
            else:
                ahead = time.utcoffset()
                zone = None if ahead is None else ahead // _MICROSECOND * 1000
                local = (time.replace(tzinfo=None) - EPOCH) // _MICROSECOND * 1000
                return local - self._ahead(zone)
        start, colon, rest = cell.partition(":")
        if not colon and self.has_days is not False and not self.has_seasons:
            return _day_of(cell, self.order) * _DAY - (self._ahead(None) if self.fitted else 0)
        (day, hour), (past, half, zone) = _start_of(start, self.order), _rest_of(rest)
        if self.has_days is (day is None):
            raise KeyError(cell)
        if zone not in self.zones:
            past -= self._ahead(zone)
        elif zone:
            past -= zone
        if half:
            hour = hour % 12 + 12 * (half == "pm")
        if day is None and len(rest) == 2:
            return self._short_clock(hour, past)
        return (day or 0) * _DAY + hour * _HOUR + past

    def _short_clock(self, hour: int, past: int) -> int:
        self.has_short_clock = True
        if hour > 24 and not self.pattern:
            raise ValueError(
                f'is no time of day. Pass --date-format "{MINUTES_FIRST}" if it is minutes and '
                f'seconds, or "{HOURS_FIRST}" if hours and minutes.'
            )
        return (hour * _HOUR + past) // (60 if self.pattern == MINUTES_FIRST else 1)

    def _ahead(self, zone: int | None) -> int:
        """How far a time is ahead of UTC. A new value with no zone is in that of its column."""
        zones = self.fitted.zones if self.fitted else self.zones
        if self.fitted and zone is None and len(zones) == 1:
            return next(iter(zones)) or 0
        if zones and (zone is None) != (None in zones):
            has = "has no time zone" if zone is None else "has a time zone"
            advice = "Give all a zone, as in 2024-01-31 09:30+01:00, or none."
            raise ValueError(f"{has}, unlike the other times. {advice}")
        self.zones.add(zone)
        return zone or 0

    def style(self) -> TimeStyle:
        zone = next(iter(self.zones)) if len(self.zones) == 1 else 0 if self.zones else None
        return TimeStyle(self.has_days is not False, zone)

    def choices(self) -> dict[str, str | None]:
        """What was settled, in words. None stands for what has not come up."""
        zone = "not given" if None in self.zones else "given"
        return {
            "the order of day and month": self.order,
            "the kind of time": {True: "dates", False: "clock times", None: None}[self.has_days],
            "the time zone": zone if self.zones else None,
            "the meaning of 04:10": (self.pattern or HOURS_FIRST) if self.has_short_clock else None,
        }


class TimeStyle(NamedTuple):
    """How a column writes its times."""

    has_days: bool = True
    zone: int | None = None  # How far it is ahead of UTC. Several zones are shown as UTC.

    def text(self, days: Fraction | float) -> str:
        """A count of days as the column would have it: in its zone, or as a time with no date.

        >>> TimeStyle().text(19753), TimeStyle(has_days=False).text(0.5)
        ('2024-01-31', '12:00:00')
        """
        days, zone = Fraction(days) + Fraction(self.zone or 0, _DAY), ""
        if self.zone is not None:
            hours, minutes = divmod(abs(self.zone) // _MINUTE, 60)
            sign = "-" if self.zone < 0 else "+"
            zone = f" {sign}{hours:02}:{minutes:02}" if self.zone else " UTC"
        if not self.has_days:
            return clock_text(days) + zone
        return str(moment(days)) + zone if zone else str(moment(days)).removesuffix(" 00:00:00")


def _are_seasons(cells: Sequence[str]) -> bool:
    """Whether cells like 2005-06 each run from a year to the next, and so are no months."""
    found = [re.fullmatch(r"(\d{4})[-/](\d\d)", cell) for cell in set(cells)]
    return len(found) > 1 and all(m and (int(m[1]) + 1) % 100 == int(m[2]) for m in found)


def moment(days: Fraction | float) -> datetime:
    """The date and time that a count of days stands for, to the microsecond."""
    microseconds = round(Fraction(days) * (_DAY // 1000))
    limits = [(end - EPOCH) // timedelta(microseconds=1) for end in (datetime.min, datetime.max)]
    return EPOCH + timedelta(microseconds=min(max(microseconds, limits[0]), limits[1]))


def period_of(cell: str) -> tuple[str, int]:
    """What a date stands for, such as "month", and how many days that has."""
    fields = _date_fields(in_ascii(cell.strip()))
    if not fields or fields.get("day") or "first" in fields:
        return ("day", 1) if fields else ("moment", 0)
    start, months = moment(_day_of(in_ascii(cell.strip()), None)), 3 if "quarter" in fields else 1
    end = (start + timedelta(31 * months)).replace(day=1) if start.year < 9999 else start
    return "quarter" if months == 3 else "month", (end - start).days
