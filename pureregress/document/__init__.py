"""One document for every report. Text, Markdown, LaTeX and HTML are four ways to print it.

>>> Document([Title("Three points"), sentence("The mean of {name} is $x̄ = 2$.", name="cost ($)")])
Three points
<BLANKLINE>
The mean of cost ($) is x̄ = 2.
"""

from .blocks import (
    Block,
    Code,
    Equation,
    GraphPaper,
    Grid,
    Heading,
    Highlight,
    Lines,
    Math,
    Picture,
    Title,
    joined,
    reworded,
    sentence,
)
from .printing import Document, Printout, Statistics

__all__ = [
    "Block", "Code", "Document", "Equation", "GraphPaper", "Grid", "Heading", "Highlight", "Lines",
    "Math", "Picture", "Printout", "Statistics", "Title", "joined", "reworded", "sentence",
]  # fmt: skip
