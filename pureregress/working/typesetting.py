"""The working as Markdown and as LaTeX. Whatever a column is called, its name stays text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from ..display.printout import Grid
from ..display.text import SUBSCRIPTS, SUPERSCRIPTS, printable, width
from .calculation import Line, Notation
from .steps import Explanation, Item

_MATH = {
    "x̄": r"\bar{x}", "ȳ": r"\bar{y}", "ŷ": r"\hat{y}", "Σ": r"\Sigma ", "−": "-", "·": r"\cdot ",
    "≈": r"\approx ", "±": r"\pm ", "×": r"\times ", "√": r"\surd ", "⋮": r"\vdots ",
    "…": r"\ldots ", "ᵀ": r"^{T}", "⁻": r"{}^{-}", "λ": r"\lambda ",
    **{c: rf"\{unicodedata.name(c).split()[-1].lower()} " for c in "αβγδεζηθικμνξπρστυφχψω"},
    **{c: rf"\{unicodedata.name(c).split()[-1].title()} " for c in "ΓΔΘΞΠΦΨΩ"},
}  # fmt: skip
_MATH_PART = "|".join([f"[{SUPERSCRIPTS}]+", f"[{SUBSCRIPTS}]+", *_MATH])
_LATEX_TEXT = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}", "'": r"\textquotesingle{}", '"': r"\textquotedbl{}",
    **{c: "\\" + c for c in "#$%&_{}"},
    # Braces keep these from joining into a ligature, or being taken for an argument of \\.
    **{c: "{" + c + "}" for c in "[]*<>"}, "-": "-{}",
}  # fmt: skip
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,iftex}
\newcommand{\glyph}[1]{\texttt{[U+#1]}}
\ifPDFTeX\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\newsavebox{\content}
\newcommand{\fitted}[1]{\sbox{\content}{#1}\par\quad\ifdim\wd\content>0.95\linewidth
  \resizebox{0.95\linewidth}{!}{\usebox{\content}}\else\usebox{\content}\fi\par}
"""
# pdfLaTeX can only show the code of a letter outside Latin-1. The Unicode engines can set it.
_OTHER_SCRIPTS = r"""\ifPDFTeX\else\usepackage{fontspec}\IfFontExistsTF{Noto Sans CJK JP}{
  \newfontfamily{\otherscripts}{Noto Sans CJK JP}
  \renewcommand{\glyph}[1]{{\otherscripts\iffontchar\font"#1 \char"#1\relax\else[U+#1]\fi}}}{}\fi
"""


def _math_part(part: str) -> str:
    if part in _MATH:
        return _MATH[part]
    digits = "".join(str(unicodedata.digit(c)) for c in part)
    return ("^" if part[0] in SUPERSCRIPTS else "_") + "{" + digits + "}"


def _math_symbol(symbol: str) -> str:
    upright = re.sub(r"SS[ERT]|SE|lower|upper|df", r"\\mathrm{\g<0>}", symbol)
    return re.sub(_MATH_PART, lambda match: _math_part(match[0]), upright)


def _math_number(number: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", number)


MATH = Notation(
    {
        "+": "{} + {}", "−": "{} - {}", "·": r"{} \cdot {}", "/": r"\dfrac{{{}}}{{{}}}",
        "√": r"\sqrt{{{}}}", "(": r"\left({}\right)",
    },
    _math_symbol,
    _math_number,
    stacks_fractions=True,
)  # fmt: skip


def _equation(line: Line) -> str:
    return " ".join(f"{_MATH.get(sign, sign)} {text}".strip() for sign, text in line.sides(MATH))


def markdown(explanation: Explanation) -> str:
    parts = [f"## {_markdown_text(explanation.title)}"]
    for number, step in enumerate(explanation.steps, 1):
        parts += [f"### {number}. {_markdown_text(step.title)}", _markdown_text(step.why)]
        parts += map(_markdown_item, step.items)
    return "\n\n".join(parts)


def _markdown_item(item: Item) -> str:
    if isinstance(item, str):
        return _markdown_text(item)
    if isinstance(item, Line):
        return f"$${_equation(item)}$$"
    heading, *rows = ["| " + " | ".join(map(_markdown_text, row)) + " |" for row in item]
    return "\n".join([heading, "|:--" + "|--:" * (len(item[0]) - 1) + "|", *rows])


def _markdown_text(text: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        entity = f"&#{ord(match[0])};"
        if match[0] in "$\\":  # MathJax reads the finished page, but not across elements.
            return f"<span>{entity}</span>"
        return entity if match[0] in "<>&" else "\\" + match[0]

    return re.sub(r"[\\`*_\[\]<>|~&$#@]|:(?=//)|(?<=www)\.", escaped, printable(text))


def latex(explanation: Explanation) -> str:
    parts = [rf"\section*{{{_latex_text(explanation.title)}}}"]
    for number, step in enumerate(explanation.steps, 1):
        parts += [rf"\subsection*{{{number}. {_latex_text(step.title)}}}", _latex_text(step.why)]
        parts += map(_latex_item, step.items)
    body = "\n\n".join(parts)
    preamble = _PREAMBLE + _OTHER_SCRIPTS * ("\\glyph{" in body)
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"


def _latex_item(item: Item) -> str:
    if isinstance(item, str):
        return _latex_text(item)
    if isinstance(item, Line):
        return rf"\fitted{{$\displaystyle {_equation(item)}$}}"
    return "\n".join(_latex_table(item))


def _latex_table(grid: Grid) -> Iterator[str]:
    yield rf"\fitted{{\begin{{tabular}}{{l{'r' * (len(grid[0]) - 1)}}}"
    for k, row in enumerate(grid):
        cells = (_latex_text(cell if width(cell) < 130 else cell[:60] + "…") for cell in row)
        yield " & ".join(cells) + r" \\" + r" \hline" * (k == 0)
    yield r"\end{tabular}}"


def _latex_text(text: str) -> str:
    def set_in_type(match: re.Match[str]) -> str:
        part = match[0]
        if match.lastgroup == "math":
            return rf"\ensuremath{{{{}}{_math_part(part)}}}"
        if match.lastgroup == "minus":
            return r"\ensuremath{-}"
        if part.isascii() or ("À" <= part <= "ÿ" and part.isalpha()) or part in "°£§":
            return _LATEX_TEXT.get(part, part)
        return rf"\glyph{{{ord(part):04X}}}"

    composed = unicodedata.normalize("NFC", printable(text))
    return re.sub(rf"(?P<math>{_MATH_PART})|(?P<minus>^-(?=\d))|.", set_in_type, composed)
