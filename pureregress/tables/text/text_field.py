"""A column of cells from a file, which is read as numbers or dates a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, chain, compress, count
from math import nan
from typing import TYPE_CHECKING, Any

from ...characters import in_ascii, quoted
from ...core import Column
from ...document.progress import tracked
from ...document.wording import option, significant
from ...engine.exact import (
    concatenate,
    extent,
    floats,
    is_whole,
    known_rounding,
    marked,
    take,
    without,
)
from ...errors import CellError, NotANumber, Notice
from ..fields import DATE, NUMBER, TEXT, Field, Labels, Numeric, labels_of, levels_of, pack, unpack
from .cells import (
    check_percentages,
    check_signs,
    is_number,
    kind_of_cell,
    marks_shown,
    read_numbers,
    read_plain,
    refuse_open_mark,
)
from .column_format import OPEN, ColumnFormat
from .missing_codes import possible_codes
from .read_options import Options

if TYPE_CHECKING:
    from .dates import TimeStyle

_TRUTHS = {"true": "1", "false": "0"}


class TextField(Field):
    """Cells of a file."""

    def __init__(self, batches: list[str], sizes: list[int], format: ColumnFormat) -> None:
        self.batches, self.sizes, self.format = batches, sizes, format
        self._values: list[Any] | None = None
        self._fitted: TextField | None = None  # The column that these are new values of.
        self._cut_from: tuple[TextField, Sequence[int]] | None = None

    @classmethod
    def of(cls, cells: Sequence[str], options: Options | None = None) -> TextField:
        field = cls(*_one_batch(cells), ColumnFormat(options or Options()))
        field.format.evidence = field.batches
        return field

    @classmethod
    def of_times(cls, style: TimeStyle, span: tuple[float, float] | None) -> TextField:
        """A stand-in for a column that is gone: with its zone, and any span past midnight."""
        field = cls.of([style.text(0).replace("00:00:00", "00:00")])
        field.numbers()
        if span and (span[0] < 0 or span[1] >= 1):
            field.format.dates.clock.span = Fraction(span[0]), Fraction(span[1])
        return field

    def __len__(self) -> int:
        return sum(self.sizes)

    def cells(self) -> list[str]:
        return list(chain.from_iterable(map(unpack, self.batches)))

    def as_list(self) -> list[Any]:
        """Floats with nan for a gap; or dates or strings, with None."""
        if self._values is None:
            is_text = self.kind() == TEXT
            self._values = list(self.labels().labels) if is_text else _plain(self.numbers())
            for row in (self.labels() if is_text else self.numbers()).missing:
                self._values[row] = nan if self.kind() == NUMBER else None
        return list(self._values)

    def take(self, rows: Sequence[int]) -> TextField:
        part = self._cells_at(rows)
        part._cut_from = self, rows
        return part

    def _cells_at(self, rows: Sequence[int]) -> TextField:
        if not (isinstance(rows, range) and rows.step == 1):
            cells = self.cells()
            return TextField(*_one_batch([cells[row] for row in rows]), self.format)
        batches, sizes = [], []
        for batch, size, start in self._numbered():
            low, high = max(rows.start - start, 0), min(rows.stop - start, size)
            if low < high:
                batches.append(batch if high - low == size else pack(unpack(batch)[low:high]))
                sizes.append(high - low)
        return TextField(batches, sizes, self.format)

    def _numbered(self) -> list[tuple[str, int, int]]:
        return list(zip(self.batches, self.sizes, accumulate(self.sizes, initial=0)))

    def kind(self) -> str:
        if self.format.kind is None:
            self._settle_kind()
        return self.format.kind or NUMBER

    def _settle_kind(self) -> None:
        """The first cell tells, if all the others are like it. Otherwise the cells vote."""
        first = next(self.format.filled_cells(), None)
        if first is None:  # Nothing to go by, in this part of the file.
            return
        if self.format.shows_dates():
            self.format.kind = DATE
            return
        self.format.kind = kind_of_cell(first)
        if self.format.kind == TEXT or not self._reads_cleanly():
            from .cell_advice import kind_by_vote

            self.format.kind = kind_by_vote(self.format.filled_cells())

    def _reads_cleanly(self) -> bool:
        with suppress(CellError):
            if self.batches is self.format.evidence:
                self._numbers = self._read(DATE if self.format.kind == DATE else NUMBER)
                return True
        return False

    def labels(self) -> Labels:
        labels, missing, doubts = labels_of(self.cells(), self.format.text_gaps())
        asked_for = self.format.options.missing
        return Labels(labels, missing, [word for word in doubts if word not in asked_for])

    def has_only_numbers(self) -> bool:
        return self.kind() == NUMBER and super().has_only_numbers()

    def factor(self) -> Labels:
        levels = self.format.levels
        if levels.seen_in is not self.format.evidence:
            self._learn_levels()
        if not levels.are_numbers:
            return self.labels()
        names = levels.names()
        return labels_of(list(map(names.__getitem__, self._bare_cells())), frozenset([""]))

    def _bare_cells(self) -> list[str]:
        return list(chain.from_iterable(map(self.format.bare, self.batches)))

    def _learn_levels(self) -> None:
        """From the whole column, so that a slice names its levels as the whole does."""
        levels, evidence, whole = self.format.levels, self.format.evidence, self
        if self.batches is not evidence:
            whole = TextField(list(evidence), [len(unpack(part)) for part in evidence], self.format)
        if levels.are_numbers is None:
            levels.are_numbers = whole.has_only_numbers()
        if levels.are_numbers:
            cells, (values, gaps, _) = whole._bare_cells(), levels_of(whole.numbers())
            levels.values |= dict(zip(cells, values)) | {cells[k]: "" for k in gaps}
        levels.seen_in = evidence

    def conventions(self) -> dict[str, str]:
        choices: dict[str, str | None] = {**self.format.levels.choices()}
        if self.format.kind == DATE and self._numbers:
            choices |= self.format.dates.choices()
        elif self.format.kind == NUMBER:
            texts, signs = self.batches, self.format.signs
            if any("." in text or "," in text for text in texts):
                choices["the decimal mark"] = self.format.mark
            choices["the unit"] = "".join(signs)
            if "%" in signs or any(map(_has_share, texts)):
                choices["the way to write a share"] = "5%" if "%" in signs else "0.05"
        return {phrase: value for phrase, value in choices.items() if value}

    def notices(self, name: str) -> list[Notice]:
        if self.has_only_numbers():
            codes = (significant(v, 15) for v in possible_codes(self.numbers(), self._numbered()))
            return [_code_notice(name, c) for c in codes if c not in self.format.options.keep]
        if not (self._numbers and self.kind() == DATE):
            return []
        notices, start = [], f"Column {quoted(name)} holds times"
        if self.format.dates.has_guessed_clock():
            message = (
                f"{start} like 04:10, which were read as hours and minutes and are counted in "
                'days. For minutes and seconds, pass --date-format "%M:%S".'
            )
            notices.append(Notice("clock time", message))
        if self.format.dates.clock.span:
            message = (
                f"{start} that pass midnight, and were counted on into the next day. For the time "
                "of day alone, write it as in I(t %% 1)."
            )
            notices.append(Notice("midnight", message))
        return notices

    def more(self, new: Sequence[str] | Field) -> TextField:
        if isinstance(new, TextField) and (new.format is self.format or new._fitted is self):
            return new
        if self.kind() != TEXT:
            with suppress(CellError):  # Reading is what settles a column's format.
                self.numbers()
        if isinstance(new, TextField):
            own = new.format
            field = TextField(new.batches, new.sizes, ColumnFormat(own.options, own.file_mark))
            field.format.evidence = field.batches
            field.format.mark = own.mark if own.is_from_sheet else own.options.decimal
        else:
            field = self._typed(new.cells() if isinstance(new, Field) else new)
        field.format.follow(self.format)
        field._fitted = self
        return field

    def _typed(self, cells: Sequence[str]) -> TextField:
        options = self.format.options._replace(missing=())  # A code is meant as a number here.
        if "," not in (self.format.mark, self.format.file_mark):
            options = options._replace(decimal=".")  # Then 40,50 is more likely two values.
        elif marks_shown("\n".join(cells)):
            options = options._replace(decimal=None)  # 40.5 is plain, whatever the file has.
        return TextField.of(cells, options)

    def time_style(self) -> TimeStyle:
        self.kind()
        return self.format.dates.style()

    def _read_numbers(self) -> Numeric:
        kind = DATE if self.kind() == DATE else NUMBER
        if self._numbers is not None:  # Settling the kind has read them.
            return self._numbers
        try:
            return self._read(kind)
        except NotANumber as error:
            from .cell_advice import advice_for

            advice = advice_for(self._bare_cells()[error.index], self.format)
            raise NotANumber(error.index, error.shown, f"{error.problem} {advice}") from None

    def _read(self, kind: str) -> Numeric:
        missing: list[int] = []
        numbers = Numeric(concatenate(self._read_batches(kind, missing)), missing, kind)
        if kind == DATE and self.format.dates.has_days is False:
            return self._past_midnight(numbers)
        if kind == NUMBER:
            self._check_unit()
        return numbers

    def _past_midnight(self, times: Numeric) -> Numeric:
        """Which day a time of day is on, only the whole column can tell."""
        dates, rows = self.format.dates, without(times.missing, len(self))
        if self._cut_from:
            whole, own_rows = self._cut_from
            with suppress(CellError):
                return times._replace(column=take(whole.numbers().column, own_rows))
        if dates.pattern == "%M:%S":
            return times
        self._refuse_short_clock()
        move = dates.fitted.clock.placed if dates.fitted else dates.clock.counted_on
        if not times.missing:
            return times._replace(column=move(times.column))
        moved = move(take(times.column, rows))
        values = list(times.column.integers)
        for row, value in zip(rows, moved.integers):
            values[row] = value
        return times._replace(column=Column(values, times.column.denominator))

    def _refuse_short_clock(self) -> None:
        """A workbook may show as 06:30 what it holds as 00:06:30."""
        fitted, dates = self._fitted, self.format.dates
        is_shorter = (
            fitted and dates.has_guessed_clock() and not fitted.format.dates.has_short_clock
        )
        if fitted and is_shorter and 24 * extent(fitted.numbers().column)[1] < 1:
            row = next(k for k, cell in enumerate(self.cells()) if in_ascii(cell).count(":") == 1)
            problem = "may be hours and minutes, or minutes and seconds. Write it as 00:06:30."
            raise CellError(row, quoted(self.cells()[row]), problem)

    def _check_unit(self) -> None:
        """New values have the sign of their column, or none. A percentage is not a share."""
        fitted, signs = self._fitted, self.format.signs
        known = fitted.format.signs if fitted else signs
        if fitted and signs - known and (known or "%" in signs):
            row = next(k for k, cell in enumerate(self.cells()) if signs & set(in_ascii(cell)))
            problem = "has a sign that the column lacks. Write it as the column has its values."
            raise CellError(row, quoted(self.cells()[row]), problem)
        if "%" in known and not (fitted and any(map(_has_share, fitted.batches))):
            cells = ["" if cell in self.format.gaps else cell for cell in self._bare_cells()]
            check_percentages(cells, self.format.is_from_sheet)

    def _read_batches(self, kind: str, missing: list[int]) -> Iterator[Column]:
        mark = self.format.decimal_mark() if kind == NUMBER else OPEN
        if kind == DATE:
            self.format.dates.settle(self.format.filled_cells())
        codes = self._missing_codes(mark) if kind == NUMBER else []
        for batch, _, start in tracked(self._numbered(), "Reading numbers"):
            part = read_plain(batch, mark) if mark != OPEN else None
            gaps: list[int] = []
            if part is None:
                try:
                    part, gaps = self._read_carefully(self.format.bare(batch), kind, mark)
                except CellError as error:
                    raise type(error)(start + error.index, error.shown, error.problem) from None
            if codes:
                part, gaps = _without_codes(part, gaps, codes)
            missing += [start + index for index in gaps]
            yield part

    def _read_carefully(self, cells: list[str], kind: str, mark: str) -> tuple[Column, list[int]]:
        gaps = list(compress(count(), map(self.format.gaps.__contains__, cells)))
        if len(gaps) == len(cells):
            return Column([0] * len(cells)), gaps
        for index in gaps:
            cells[index] = "" if kind == DATE else "0"
        if kind == DATE:
            return self.format.dates.read(cells), gaps
        if self.format.kind == TEXT:
            cells = [_TRUTHS.get(cell.lower(), cell) for cell in cells]
        if mark == OPEN:
            refuse_open_mark(cells)
        column = read_numbers(cells, "," if mark == "," else ".")
        check_signs(cells, self.format.signs)
        return column, gaps

    def _missing_codes(self, mark: str) -> list[Fraction]:
        """The numbers among --missing: -999 stands for -999.0 too."""
        codes = []
        for word in filter(is_number, self.format.options.missing):
            for either in (mark, ".") if mark == "," else ".":
                with suppress(CellError):
                    codes.append(read_numbers([word], either)[0])
                    break
        return codes


def _one_batch(cells: Sequence[str]) -> tuple[list[str], list[int]]:
    return ([pack(cells)], [len(cells)]) if cells else ([], [])


def _code_notice(name: str, code: str) -> Notice:
    message = (
        f"Column {quoted(name)} holds {code}, far from all its other values. If that marks a "
        f"missing value, pass {option('--missing', code)}."
    )
    return Notice("possible code", message)


def _has_share(text: str) -> bool:
    return text.startswith(("0.", "0,")) or "\n0." in text or "\n0," in text


def _plain(numbers: Numeric) -> list[Any]:
    column = numbers.column
    if numbers.kind == DATE:
        from .dates import moment

        moments = [moment(column[row]) for row in range(len(column))]
        return [time.date() for time in moments] if is_whole(column) else [*moments]
    values = floats(column)
    is_long = column.denominator == 1 and max(map(abs, values), default=0) >= 2**53
    if is_long and any(Decimal(repr(f)) != whole for f, whole in zip(values, column.integers)):
        return list(column.integers)  # Floats would lose their last digits.
    return values


def _without_codes(
    part: Column, gaps: list[int], codes: list[Fraction]
) -> tuple[Column, list[int]]:
    scaled = {code * part.denominator for code in codes}
    coded = compress(count(), map(scaled.__contains__, part.integers))
    values = [0 if value in scaled else value for value in part.integers]
    return marked(Column(values, part.denominator), known_rounding(part)), sorted({*gaps, *coded})
