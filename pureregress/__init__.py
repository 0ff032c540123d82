"""Exact least-squares regression in pure Python. To read the source, start with `core`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import ExtrapolationWarning, RegressionError, RegressionWarning

__version__ = "0.3.0"
__all__ = [
    "Accumulation", "Band", "Comparison", "ExtrapolationWarning", "Figure", "Label", "Line",
    "Model", "Panels", "Points", "Reference", "RegressionError", "RegressionWarning", "Table",
    "accumulate", "best_subsets", "center", "compare", "correlation", "covariance", "describe",
    "example", "f_p_value", "f_quantile", "fit", "from_summary", "histogram", "intercept", "lm",
    "mean", "normal_equations", "pairs", "practice", "r_squared", "read_csv", "read_excel",
    "scatter", "slope", "solve", "t_p_value", "t_quantile",
]  # fmt: skip

# The rest is imported on first use, which keeps start-up short. A type checker sees plain imports,
# and so knows that a misspelt name is not here.
if TYPE_CHECKING:
    from .engine.basics import (
        center,
        correlation,
        covariance,
        describe,
        intercept,
        mean,
        normal_equations,
        r_squared,
        slope,
        solve,
    )
    from .engine.distributions import f_p_value, f_quantile, t_p_value, t_quantile
    from .models.comparison import Comparison, best_subsets, compare
    from .models.fitting import fit, from_summary, lm
    from .models.model import Model
    from .models.streaming import Accumulation, accumulate
    from .plotting.figure import Band, Figure, Label, Line, Points, Reference
    from .plotting.panels import Panels
    from .plotting.plots import histogram, pairs, scatter
    from .tables.table import Table, read_csv, read_excel
    from .teaching.examples import example
    from .teaching.problems import practice
else:
    _HOMES = {
        ".engine.basics": [
            "center", "correlation", "covariance", "describe", "intercept", "mean",
            "normal_equations", "r_squared", "slope", "solve",
        ],
        ".engine.distributions": ["f_p_value", "f_quantile", "t_p_value", "t_quantile"],
        ".models.comparison": ["Comparison", "best_subsets", "compare"],
        ".models.fitting": ["fit", "from_summary", "lm"],
        ".models.model": ["Model"],
        ".models.streaming": ["Accumulation", "accumulate"],
        ".plotting.figure": ["Band", "Figure", "Label", "Line", "Points", "Reference"],
        ".plotting.panels": ["Panels"],
        ".plotting.plots": ["scatter", "pairs", "histogram"],
        ".tables.table": ["Table", "read_csv", "read_excel"],
        ".teaching.examples": ["example"],
        ".teaching.problems": ["practice"],
    }  # fmt: skip

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(module, __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
