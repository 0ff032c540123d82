"""What a stripped cell is: a number, a date or text."""

from __future__ import annotations

from functools import lru_cache

from .cells import MISSING_NUMBER, is_infinite, is_number

NUMBER, DATE, TEXT = "number", "date", "text"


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
