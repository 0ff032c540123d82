"""Exact least-squares regression in pure Python."""

from .errors import ExtrapolationWarning, RegressionError, RegressionWarning

__version__ = "0.1.0"
__all__ = ["ExtrapolationWarning", "RegressionError", "RegressionWarning"]
