"""All that a renderer may use. The built-in ones import nothing else from the package."""

from ..characters import can_encode, encoding_of, shorten, to_ascii, width, wrap
from ..errors import RegressionError
from .figure import Figure
from .layers import Axis, Band, Label, Layer, Line, Points, Reference
from .panels import Panels
from .plugins import declare

__all__ = [
    "Axis", "Band", "Figure", "Label", "Layer", "Line", "Panels", "Points", "Reference",
    "RegressionError", "can_encode", "declare", "encoding_of", "shorten", "to_ascii", "width",
    "wrap",
]  # fmt: skip
