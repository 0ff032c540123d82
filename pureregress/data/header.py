"""Which line names the columns, and where the data begins.

The clue is in the columns that hold numbers or dates further down: a header has words there.
Above it may stand titles, export details and comments, and below it a row of units.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from .layout import is_value, is_word, sample_rows, usual_width
from .records import Record, Splitter, is_comment

_DETAILS = (
    r"(?i).*[:=]|(data )?source|title|author|report|description|notes?|file(name)?|version|units?"
    r"|(exported|created|generated|downloaded|updated)( on| at| by)?|instrument|operator|project"
)
_UNITS = (
    r"[(\[（].*[)\]）]|.*[%°℃$€£¥²³µμ].*|\w{1,5}[/^]\w{1,5}|in \w+"
    r"|[kMGmcn]?(m[23]?|g|s|l|L|W|Wh|Pa|Hz)"
    r"|[kmM]?[VJNK]|h|hPa|mol|(?i:min|sec|ft|lbs?|oz|mph|ppm|ppb|psi|bar|rpm|kcal|deg ?[cf]?|usd"
    r"|eur|gbp|jpy|yen|euros?|dollars|sq ?(m|ft)|met(er|re)s|inches|years|yrs?|months|days|hours"
    r"|minutes|seconds|units|percent)|[円歳人個]"
)


class Header(NamedTuple):
    names: list[str]  # "" where a column has no name.
    data_line: int
    units: list[int]  # Lines of units, between the names and the data.
    skipped: list[int]  # Lines above the names, other than comments.
    is_doubtful: bool = False  # The first row of data might be names.


class HeaderSearch:
    """A look at the first rows of a file."""

    def __init__(self, lines: Sequence[str], number: int, splitter: Splitter) -> None:
        self.lines = dict(enumerate(lines, number))
        self.splitter = splitter
        self.rows = sample_rows(lines, number, splitter.separator)
        if not self.rows:
            return
        self.width = usual_width(self.rows)
        alike = [row.cells for row in self.rows if len(row.cells) == self.width]
        self.body = alike[len(alike) // 2 :][-12:]
        self.value_columns = [
            k
            for k, column in enumerate(zip(*self.body))
            if sum(map(is_value, column)) >= max(1, sum(map(is_word, column)))
            or all(map(is_value, column[-3:]))
        ]
        self.half_full = max(map(_filled, self.body)) // 2

    def find(self, has_header: bool | None) -> Header:
        """The header. `has_header` says that the first row is one, or that there is none."""
        rows = self.rows
        if has_header is False:
            return Header([""] * self.width, rows[0].line, [], [])
        at = 0 if has_header or not self.value_columns else self._names_row()
        if at is None:
            first = next(k for k, row in enumerate(rows) if self._starts_bare_data(row.cells))
            names = self._names_in_comment(rows[first].line) or [""] * self.width
            is_doubtful = _may_be_numbered([row.cells for row in rows[first : first + 4]])
            return Header(
                names, rows[first].line, [], [row.line for row in rows[:first]], is_doubtful
            )
        end = at + 1
        while end < min(len(rows) - 1, at + 3) and self._is_units(rows[end].cells):
            end += 1
        names = rows[at].cells
        if self._lacks_name_for_row_names(names, rows[end:]):
            names = ["", *names]
        data_line = rows[end - 1].next_line
        lines = [row.line for row in rows]
        return Header(names, data_line, lines[at + 1 : end], lines[:at])

    def _where_values_belong(self, cells: list[str]) -> list[str]:
        return [cells[k] for k in self.value_columns if k < len(cells)]

    def _is_wordy(self, cells: list[str]) -> bool:
        if len(cells) == self.width - 1 and not any(map(is_value, cells)):
            return True
        telling = self._where_values_belong(cells)
        return any(map(is_word, telling)) and not any(map(is_value, telling))

    def _has_values(self, cells: list[str]) -> bool:
        return any(map(is_value, self._where_values_belong(cells)))

    def _is_ample(self, cells: list[str]) -> bool:
        """Whether a row has values, and is too much to be a detail such as "Samples,100"."""
        if not any(map(is_word, cells)):
            return self._has_values(cells) and _filled(cells) > 1
        is_pair = _filled(cells) == 2 and is_word(cells[0])
        is_prose = self.splitter.is_aligned and len(cells) != self.width
        is_slight = is_pair or is_prose or _filled(cells) <= self.half_full
        return self._has_values(cells) and not is_slight

    def _starts_bare_data(self, cells: list[str]) -> bool:
        if len(cells) == self.width:
            return any(cell and not is_word(cell) for cell in self._where_values_belong(cells))
        is_full = sum(map(is_value, cells)) >= max(2, len(self.value_columns))
        return is_full or self._is_ample(cells)

    def _names_row(self) -> int | None:
        rows = [row.cells for row in self.rows]
        ample = (k for k, row in enumerate(rows) if self._is_ample(row))
        pure = (k for k in ample if not any(map(is_word, self._where_values_belong(rows[k]))))
        solid = next(pure, len(rows))  # The first row that is surely data.
        wordy = [k for k in range(solid) if self._is_wordy(rows[k]) and self._can_name(rows[k])]
        full = [k for k in wordy if _filled(rows[k]) > self.half_full]
        if not full:
            first = next((k for k, row in enumerate(rows) if self._is_ample(row)), None)
            if first is not None and self._names_with_numbers(rows[first : first + 4]):
                return first
            return wordy[-1] if wordy else None
        full = [k for k in full[:-1] if not self._is_detail(k)] + full[-1:]
        # Details stand apart from the table. But where no row is ample, those may be the data.
        apart = [k for k in full if solid < len(rows) and self._stands_apart(k)]
        at = apart[-1] if apart else full[0]
        while at + 1 in full and self._is_heading_over(rows[at], rows[at + 1]):
            at += 1
        return at

    def _can_name(self, cells: list[str]) -> bool:
        if self.splitter.is_aligned:
            return len(cells) in (self.width, self.width - 1)
        return _filled(cells) > 1 or self.width == 1 or not cells[0]

    def _is_detail(self, k: int) -> bool:
        """Whether a row of two words is a key and its value, by its key or by the row above."""
        cells, above = self.rows[k].cells, self.rows[k - 1].cells if k else []
        follows_one = _filled(above) == 2 and is_word(above[0]) and self._has_values(above)
        is_keyed = follows_one or bool(re.fullmatch(_DETAILS, cells[0]))
        return _filled(cells) == 2 and is_keyed and not _units(self.rows[k + 1].cells)

    def _stands_apart(self, k: int) -> bool:
        if k == 0:
            return False
        above, cells = self.rows[k - 1], self.rows[k].cells
        has_gap = self.rows[k].line > above.next_line
        return (has_gap or not self._is_wordy(above.cells)) and not _units(cells)

    def _is_heading_over(self, upper: list[str], lower: list[str]) -> bool:
        """Of two rows of words, whether the upper is a title or a row of group names."""
        is_phrase = " " in "".join(upper) and " " not in "".join(lower)
        is_sparser = len(set(upper) - {""}) < len(set(lower) - {""})
        return not _units(lower) and (self.splitter.is_aligned or is_phrase or is_sparser)

    def _is_units(self, cells: list[str]) -> bool:
        elsewhere = [cell for k, cell in enumerate(cells) if k not in self.value_columns]
        telling = self._where_values_belong(cells)
        if any(map(is_value, telling)) or not any(map(is_word, telling)):
            return False
        return _units(telling) or (sum(map(is_word, telling)) > 1 and not any(elsewhere))

    def _names_with_numbers(self, rows: list[list[str]]) -> bool:
        """Whether a row with numbers still names the columns: "dose,1,2", "country,2019,2020"."""
        first, *below = map(self._where_values_belong, rows)
        cells = rows[0]
        if any(map(is_word, first)):
            return not is_value(cells[0])
        # pandas numbers the columns that have no names. But 0,1 is also a common first point.
        if cells == ["", *_counting(len(cells) - 1)] or (len(cells) > 2 and _may_be_numbered(rows)):
            return True
        is_labelled = not is_value(cells[0]) or len(first) > 2
        return is_labelled and _are_years(first) and not any(map(_are_years, below))

    def _names_in_comment(self, data_line: int) -> list[str] | None:
        comment = self.lines.get(data_line - 1, "")
        if not is_comment(comment):
            return None
        text, separator = comment.lstrip("# \t"), self.splitter.separator
        # Between blanks the names may have commas; elsewhere the "#" may itself be a name.
        other = text.replace(",", separator) if self.splitter.is_aligned else comment.lstrip()
        for attempt in (text, other):
            rows = sample_rows(["_" + attempt], 1, separator)
            cells = [rows[0].cells[0][1:], *rows[0].cells[1:]] if rows else []
            if len(cells) == self.width and all(map(is_word, cells)):
                return cells
        return None

    def _lacks_name_for_row_names(self, names: list[str], rows: list[Record]) -> bool:
        """R's write.table gives no name to its first column, which labels the rows."""
        if len(names) != self.width - 1 or not any(cells[-1] for cells in self.body):
            return False
        labels = [row.cells[0] for row in rows]
        if all(map(is_word, labels)):
            return len(set(labels)) == len(labels)
        # Numbers are labels if R quoted them, or if they count and cannot be half of a decimal.
        line = self.lines[rows[0].line]
        is_counting = labels == _counting(len(labels), 1)
        is_quoted = line.startswith('"') and line.count('"') < 2 * self.width
        return is_quoted or (is_counting and (self.splitter.separator != "," or '"' in line))


def _counting(count: int, start: int = 0) -> list[str]:
    return [str(start + k) for k in range(count)]


def _may_be_numbered(rows: list[list[str]]) -> bool:
    """Whether the first row is 0, 1, … above rows that are all decimals."""
    are_decimals = len(rows) > 2 and all("." in cell for row in rows[1:] for cell in row)
    return are_decimals and rows[0] == _counting(len(rows[0]))


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _units(cells: list[str]) -> bool:
    """Whether at least half of the words are units."""
    words = list(filter(is_word, cells))
    return bool(words) and 2 * sum(bool(re.fullmatch(_UNITS, w[:40])) for w in words) >= len(words)


def _are_years(cells: list[str]) -> bool:
    are_years = all(re.fullmatch(r"(18|19|20|21)\d\d", cell) for cell in cells)
    return len(cells) > 1 and are_years and cells == sorted(set(cells))
