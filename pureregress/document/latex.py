"""A document as LaTeX that compiles whatever the columns are called."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from ..characters import SUBSCRIPTS, SUPERSCRIPTS, printable, shorten
from . import GraphPaper
from .blocks import Block, Code, Equation, Grid, Heading, Highlight, Lines, Picture, Title, typeset
from .notation import command_for, inline, tex

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
\raggedright
\setlength{\parskip}{1ex}
% A formula, which goes on in the next line if it is long.
\newcommand{\formula}[1]{{\leftskip=3em\parindent=-2em\lineskip=1ex\lineskiplimit=1ex
  $\displaystyle #1$\par\smallskip}}
% A table, which is made smaller if it is wide.
\newsavebox{\content}
\newcommand{\fitted}[1]{\sbox{\content}{#1}\par\medskip\quad\ifdim\wd\content>0.95\linewidth
  \resizebox{0.95\linewidth}{!}{\usebox{\content}}\else\usebox{\content}\fi\par\medskip}
"""
_OTHER_SCRIPTS = r"""% pdfLaTeX shows only the code of a letter that is not Latin.
\newcommand{\glyph}[1]{\texttt{[U+#1]}}
\ifPDFTeX\else\usepackage{fontspec}\IfFontExistsTF{Noto Sans CJK JP}{
  \newfontfamily{\otherscripts}{Noto Sans CJK JP}
  \renewcommand{\glyph}[1]{{\otherscripts\iffontchar\font"#1 \char"#1\relax\else[U+#1]\fi}}}{}\fi
"""
_GRID_WIDTH, _GRID_HEIGHT = 130, 60  # mm

_ESCAPES = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}", "'": r"\textquotesingle{}", '"': r"\textquotedbl{}",
    "#": r"\#", "$": r"\$", "%": r"\%", "&": r"\&", "_": r"\_", "{": r"\{", "}": r"\}",
    # Braces keep these from joining into a ligature, or being taken for an argument of \\.
    "[": "{[}", "]": "{]}", "*": "{*}", "<": "{<}", ">": "{>}", "-": "-{}",
    "µ": r"\textmu{}", "x̄": r"$\bar{x}$", "ȳ": r"$\bar{y}$", "ŷ": r"$\hat{y}$",
}  # fmt: skip
_NOT_IN_THE_FONT = "ĦħĸĿŀŉŦŧſ"  # Of the Latin letters up to U+017F.
_PUNCTUATION = "–—‘’“”…€‰"
_ROWS_TO_A_PAGE = 45
_WIDEST_CELL = 130  # TeX cannot measure a box of any width.


def render(blocks: Sequence[Block]) -> str:
    body = "\n\n".join(filter(None, map(_written, blocks)))
    preamble = _PREAMBLE + _OTHER_SCRIPTS if r"\glyph{" in body else _PREAMBLE
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"


def _written(block: Block) -> str:
    if isinstance(block, Title):
        return rf"\clearpage\section*{{{_words(block.words)}}}"
    if isinstance(block, Heading):
        return rf"\subsection*{{{_words(block.words)}}}"
    if isinstance(block, Lines):
        return "\\\\\n".join(map(_words, block.statements))
    if isinstance(block, Highlight):
        return rf"\begin{{quote}}\raggedright {_words(block.words)}\end{{quote}}"
    if isinstance(block, Code):
        return rf"\begin{{quote}}\raggedright\ttfamily {_text(block.line)}\end{{quote}}"
    if isinstance(block, Equation):
        return rf"\formula{{{tex(' '.join(block.sides), stacked=True)}}}"
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, GraphPaper):
        return _graph_paper(block)
    if isinstance(block, Picture):  # An image would have to be a second file.
        return ""
    return _words(block)


def _graph_paper(paper: GraphPaper) -> str:
    (across, xs), (up, ys) = paper.axes
    parts = [
        rf"\put({_GRID_WIDTH / 2},-9){{\makebox(0,0){{{_text(across)}}}}}",
        rf"\put(0,{_GRID_HEIGHT + 4}){{\makebox(0,0){{{_text(up)}}}}}",
    ]
    for k, x in enumerate(xs):
        at = f"{k * _GRID_WIDTH / (len(xs) - 1):.2f}"
        parts.append(rf"\put({at},0){{\line(0,1){{{_GRID_HEIGHT}}}}}")
        parts.append(rf"\put({at},-3){{\makebox(0,0){{{x}}}}}")
    for k, y in enumerate(ys):
        at = f"{k * _GRID_HEIGHT / (len(ys) - 1):.2f}"
        parts.append(rf"\put(0,{at}){{\line(1,0){{{_GRID_WIDTH}}}}}")
        parts.append(rf"\put(-2,{at}){{\makebox(0,0)[r]{{{y}}}}}")
    size = f"({_GRID_WIDTH + 10},{_GRID_HEIGHT + 18})(-10,-11)"
    start = (
        rf"{{\setlength{{\unitlength}}{{1mm}}\small\begin{{picture}}{size}\linethickness{{0.1pt}}"
    )
    return "\n".join([start, *parts, r"\end{picture}}"])


def _table(grid: Grid) -> str:
    """A `tabular` cannot run over a page, so a long table is several, each with the heading."""
    rows = [" & ".join(map(_cell, row)) + r" \\" for row in grid.rows]
    heading = rows.pop(0) + r" \hline" if grid.has_heading else ""
    columns = len(grid.rows[0])
    layout = "l" * grid.text_columns + "r" * (columns - grid.text_columns)
    if grid.is_form:
        layout = "|" + r"p{3em}|" * columns
        heading = r"\hline " + heading
        rows = [rf"\rule[-1.2ex]{{0pt}}{{4ex}}{row} \hline" for row in rows]
    elif grid.has_total:
        rows[-1] = r"\hline " + rows[-1]

    tables = []
    for start in range(0, max(1, len(rows)), _ROWS_TO_A_PAGE):
        tables.append(rf"\fitted{{\begin{{tabular}}{{{layout}}}")
        tables += [heading, *rows[start : start + _ROWS_TO_A_PAGE]]
        tables.append(r"\end{tabular}}")
    return "\n".join(filter(None, tables))


def _cell(words: str) -> str:
    return _words(words) if len(words) <= _WIDEST_CELL else _text(shorten(words, _WIDEST_CELL))


def _words(words: str) -> str:
    return typeset(words, _text, inline)


def _text(text: str) -> str:
    composed = unicodedata.normalize("NFC", printable(text))
    with_minus = re.sub(r"(?<!\S)-(?=[0-9])", "−", composed)
    pieces = re.findall(f"[⁻{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|x̄|.", with_minus)
    return "".join(map(_piece, pieces))


def _piece(piece: str) -> str:
    """One character, or one run of small digits."""
    if piece in _ESCAPES:
        return _ESCAPES[piece]
    if piece[0] in "⁻" + SUPERSCRIPTS:
        return rf"\textsuperscript{{{_text(unicodedata.normalize('NFKC', piece))}}}"
    if piece[0] in SUBSCRIPTS:
        return rf"\textsubscript{{{unicodedata.normalize('NFKC', piece)}}}"
    if (piece <= "ſ" and piece not in _NOT_IN_THE_FONT) or piece in _PUNCTUATION:
        return piece
    if command := command_for(piece):
        return f"${command}$"
    return rf"\glyph{{{ord(piece):04X}}}"
