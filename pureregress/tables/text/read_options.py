"""What a user can say about a file, to settle what the file itself leaves open."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...errors import RegressionError

BLANKS = " "  # As a separator: any run of spaces and tabs.
WIDE_BLANKS = "  "  # Two or more, so that a cell may hold single ones.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
SEPARATORS |= {"space": BLANKS, "spaces": WIDE_BLANKS}
DATE_ORDERS = ("day-first", "month-first")
TIMEOUT = 30.0
END = sys.maxsize  # As a line: wherever the file ends.


class Options(NamedTuple):
    """The keywords of `read_csv` and `read_excel`. None means that the file decides."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int = 0
    header: bool | None = None
    missing: Iterable[str] = ()
    keep: Iterable[str] = ()
    dates: str | None = None
    timeout: float = TIMEOUT
    lines: str | None = None
    strip: Iterable[str] = ()
    date_format: Iterable[str] = ()
    sheet: str | int | None = None
    columns: Iterable[str] = ()

    def checked(self) -> Options:
        """The options in their usual form, if each has a value that it can have."""
        separator = {**SEPARATORS, "\\t": "\t"}.get(str(self.separator), self.separator)
        is_character = isinstance(separator, str) and len(separator) == 1
        is_separator = is_character or separator in (None, WIDE_BLANKS)
        is_time = isinstance(self.timeout, (int, float)) and 0 < self.timeout < 1e6
        for name, is_valid, expected in [
            ("separator", is_separator and separator not in list('"\r\n\0'), _A_SEPARATOR),
            ("decimal", self.decimal in (None, ".", ","), '"." or ","'),
            ("skip", isinstance(self.skip, int) and self.skip >= 0, "a number of lines"),
            ("header", self.header is None or isinstance(self.header, bool), "True or False"),
            ("dates", self.dates in (None, *DATE_ORDERS), '"day-first" or "month-first"'),
            ("timeout", is_time, "a number of seconds"),
            ("lines", self.lines is None or self.spans(), 'like "3-20", "3-" or "3,5-20"'),
        ]:
            if not is_valid:
                raise RegressionError(f"{name} must be {expected}, not {getattr(self, name)!r}.")
        return self._replace(
            separator=separator,
            missing=_words(self.missing),
            keep=_words(self.keep),
            strip=_words(self.strip),
            date_format=_words(self.date_format),
            columns=_words(self.columns),
        )

    def spans(self) -> list[range]:
        """The lines to read. There are none if `lines` does not name some, in order."""
        if self.lines is None:
            return [range(self.skip + 1, END)]
        spans: list[range] = []
        for part in str(self.lines).replace(" ", "").split(","):
            first, dash, last = part.partition("-")
            if not (first + last).isdecimal() or len(part) > 30:
                return []
            end = int(last or END - 1) if dash else int(first)
            if not (spans[-1].stop if spans else 1) <= int(first or 0) <= end < END:
                return []
            spans.append(range(int(first), end + 1))
        return spans


_A_SEPARATOR = 'one character, "tab", "space" or "spaces"'


def _words(words: object) -> tuple[str, ...]:
    if isinstance(words, str) or not isinstance(words, Iterable):
        words = [] if words is None else [words]
    return tuple(str(word).strip() for word in words)


def lines_text(spans: Sequence[range], without: Iterable[int], stop: int) -> str:
    """The value of `lines` that names those of the spans before `stop`, but for some.

    >>> lines_text([range(3, END)], [4, 9], END)
    '3,5-8,10-'
    """
    holes, parts = sorted(without), []
    for span in spans:
        start, end = span.start, min(span.stop, stop)
        for hole in [line for line in holes if start <= line < end] + [end]:
            if start == hole - 1:
                parts.append(str(start))
            elif start < hole:
                parts.append(f"{start}-{hole - 1 if hole < END else ''}")
            start = hole + 1
    return ",".join(parts)
