"""What a user can say about a file, to settle what the file itself leaves open."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import RegressionError

BLANKS = " "  # As a separator: any run of spaces and tabs.
DATE_ORDERS = ("day-first", "month-first")
TIMEOUT = 30.0
_NICKNAMES = {"tab": "\t", "\\t": "\t", "space": BLANKS, "comma": ",", "semicolon": ";"}


class Options(NamedTuple):
    """The keywords of `read_csv`. None means that the file decides."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip: int = 0
    header: bool | None = None
    missing: Iterable[str] = ()
    keep: Iterable[str] = ()
    dates: str | None = None
    timeout: float = TIMEOUT

    def checked(self) -> Options:
        """The options in their usual form, if each has a value that it can have."""
        separator = _NICKNAMES.get(str(self.separator), self.separator)
        is_character = separator is None or (
            isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n\0'
        )
        is_time = isinstance(self.timeout, (int, float)) and 0 < self.timeout < 1e6
        for name, is_valid, expected in [
            ("separator", is_character, 'one character, "tab" or "space"'),
            ("decimal", self.decimal in (None, ".", ","), '"." or ","'),
            ("skip", isinstance(self.skip, int) and self.skip >= 0, "a number of lines"),
            ("header", self.header is None or isinstance(self.header, bool), "True or False"),
            ("dates", self.dates in (None, *DATE_ORDERS), '"day-first" or "month-first"'),
            ("timeout", is_time, "a number of seconds"),
        ]:
            if not is_valid:
                raise RegressionError(f"{name} must be {expected}, not {getattr(self, name)!r}.")
        missing, keep = _words(self.missing), _words(self.keep)
        return self._replace(separator=separator, missing=missing, keep=keep)


def _words(words: object) -> tuple[str, ...]:
    if isinstance(words, str) or not isinstance(words, Iterable):
        words = [] if words is None else [words]
    return tuple(str(word).strip() for word in words)
