"""What a check answers with: a doubt about the fit, and the change that would remove it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..document.wording import significant

# A sign with a p-value below this is a hint. It takes a far smaller one to make it clear.
HINT = 0.05


class Remedy(NamedTuple):
    """What to change in the model. Where no change is known to help, a plot to look at."""

    formula: str | None = None
    weights: str | None = None
    robust: bool = False  # Whether the new model is, whatever the old one was.
    without: Sequence[int] = ()  # Rows, by their positions in the data.
    every: int = 1  # Keep only every so many rows.
    plot: str | None = None
    against: str | None = None  # What the plot has along x.


class Doubt(NamedTuple):
    kind: str
    headline: str
    message: str  # What was seen, what that spoils, and what the remedy does.
    remedy: Remedy = Remedy()
    rows: Sequence[int] = ()  # Their positions in the data.
    is_allowed_for: bool = False


def percent(share: float) -> str:
    """A share, which is never rounded to the whole.

    >>> percent(0.4217), percent(0.99999)
    ('42%', 'over 99%')
    """
    return "over 99%" if share > 0.99 else f"{significant(100 * share, 2)}%"


def roughly(value: float) -> str:
    """To two digits, and without an exponent below a million.

    >>> roughly(3.14), roughly(1203.5)
    ('3.1', '1200')
    """
    return significant(float(f"{value:.2g}"))
