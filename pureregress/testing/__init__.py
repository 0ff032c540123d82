"""Check your own regression code: find simple data on which it is wrong, and say why.

>>> def my_line(x, y):
...     slope = (y[-1] - y[0]) / (x[-1] - x[0])
...     return slope, y[0] - slope * x[0]
>>> check_line(my_line)  # doctest: +ELLIPSIS
Traceback (most recent call last):
AssertionError: my_line is wrong for x = [...
This is the slope from the first point to the last. Every point must count.

To read the source, start with `checks`. It makes `attempts` at one of the `tasks` on many
`samples`, and for the first that fails it writes a `verdict`, which may name one of the `slips`.
The `identities` and the `strategies` are for properties of your own.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

from . import identities
from .checks import check_identities, check_line, check_multiple, check_quadratic, check_r_squared

if TYPE_CHECKING:
    from .strategies import points, predictions, tables, values

__all__ = [
    "check_identities", "check_line", "check_multiple", "check_quadratic", "check_r_squared",
    "identities", "points", "predictions", "tables", "values",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """The strategies are imported on first use, because only they need Hypothesis."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(import_module(".strategies", __name__), name)
    except ImportError:  # `import *` asks for every name, so only a call may fail.
        return _without_hypothesis


def _without_hypothesis(*arguments: Any, **options: Any) -> NoReturn:
    raise ImportError(
        "The strategies of pureregress.testing need Hypothesis: pip install hypothesis"
    )
