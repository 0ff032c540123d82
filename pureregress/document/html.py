"""A document as a page that stands alone: it has no script, and loads nothing.

A notebook that is not yet trusted drops the styles and the tags of MathML and SVG, but keeps their
text. So that text must be true by itself.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby

from ..characters import printable, width
from .blocks import Block, Code, Equation, Grid, Heading, Highlight, Lines, Picture, Title, typeset
from .notation import BAR, MathNode, is_tall, terms

_PICTURE_SIZE = {"width": 480, "height": 340}  # Its labels can still be read on a phone.

_PAGE_STYLE = """
body { max-width: 54rem; margin: 0 auto; padding: 1rem; color: #1a1a1a; background: white;
  font: 1rem/1.5 system-ui, "Segoe UI", sans-serif; text-size-adjust: 100%; }
/* A shadow at the edge of a table shows that there is more to scroll to. */
@media screen { .table { background:
  linear-gradient(white, white) right / 1.5em 100% no-repeat local,
  linear-gradient(to left, #0005, #0000) right / 1em 100% no-repeat; } }
@page { margin: 18mm; }
@media print { body { max-width: none; padding: 0; font-size: 10.5pt; } }
"""
# A notebook gets these rules too, so they reach nothing outside the document and set no ink.
_STYLE = """
.pureregress { overflow-wrap: break-word; }
.pureregress h1 { font-size: 1.5em; line-height: 1.25; margin: 0.6em 0; }
.pureregress h1 ~ h1 { margin-top: 2.5em; break-before: page; }
.pureregress h2 { font-size: 1.15em; margin: 1.6em 0 0.3em; }
.pureregress p, .pureregress ul { margin: 0.6em 0; }
.pureregress ul { list-style: none; padding: 0; }
.pureregress li { margin: 0.2em 0; }
.pureregress math { font-size: 1.1em; white-space: nowrap; }
.pureregress msqrt > * { padding-top: 0.1em; }
.pureregress mover > mo { padding-bottom: 0.08em; }
.pureregress .highlight, .pureregress pre { padding: 0.5em 0.8em; background: #8881; }
.pureregress .highlight { border-left: 3px solid #0072b2; }
.pureregress pre { white-space: pre-wrap; }
.pureregress .equation { padding: 0.15em 0 0.15em 2.5em; text-indent: -1.5em; }
.pureregress .equation span { display: inline-block; text-indent: 0; }
.pureregress .equation math { margin: 0.25em 0; }
.pureregress .equation, .pureregress .table { overflow: auto hidden; }
.pureregress .table { margin: 0.8em 0; }
.pureregress table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.pureregress th, .pureregress td { padding: 0.15em 0.6em; text-align: right; white-space: nowrap; }
.pureregress .text { text-align: left; white-space: normal; }
.pureregress .long { min-width: 9em; white-space: normal; overflow-wrap: anywhere; }
.pureregress tbody th { font-weight: normal; }
.pureregress thead th { border-bottom: 1px solid #888; vertical-align: bottom; }
.pureregress .total > * { border-top: 1px solid #888; }
.pureregress .form { width: 100%; table-layout: fixed; }
.pureregress .form tr > * { border: 1px solid #888; padding: 0.35em 0.3em; text-align: center; }
.pureregress .pictures { display: flex; flex-wrap: wrap; gap: 0.8em; margin: 0.8em 0; }
.pureregress figure { flex: 1 1 20em; max-width: 480px; margin: 0; }
.pureregress figure > svg { display: block; width: 100%; height: auto; }
.pureregress svg [hidden] { display: inline !important; }
.pureregress figcaption { font-size: 0.9em; }
@media (max-width: 30em) {
  .pureregress table { font-size: 0.85em; }
  .pureregress th, .pureregress td { padding: 0.15em 0.35em; }
  .pureregress .equation { padding-left: 1.5em; }
}
@media print {
  .pureregress h1 ~ h1 { margin-top: 0; }
  .pureregress h2, .pureregress h2 + p { break-after: avoid; }
  .pureregress tr, .pureregress figure, .pureregress .equation, .pureregress .short {
    break-inside: avoid; }
  .pureregress .equation, .pureregress .table { overflow: visible; }
  .pureregress table { font-size: min(1em, 270mm / var(--characters)); }
  .pureregress p:has(+ .table) { break-after: avoid; }
  .pureregress figure { max-width: 105mm; }
  .pureregress .form tr > * { padding: 0.08em 0.3em; }
}
"""
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_LONG_CELL = 24  # characters
_SHORT_TABLE = 25  # rows

_SHORT_FORMULA = 20  # characters
_TEMPLATES = {
    "number": "<mn>{text}</mn>",
    "name": "<mi>{text}</mi>",
    "sign": '<mo form="infix">{text}</mo>',
    "sum": '<mo largeop="false" lspace="0" rspace="0.1em">∑</mo>',
    "negative": '<mo lspace="0" rspace="0">−</mo>',
    "row": "<mrow>{parts}</mrow>",
}
_UNSEEN = '<mtext style="display:none">{}</mtext>'  # Until its tag is dropped.


def render(blocks: Sequence[Block]) -> str:
    titles = [block.words for block in blocks if isinstance(block, Title)]
    return "\n".join(
        [
            "<!DOCTYPE html>",
            '<html lang="en">',
            "<head>",
            '<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_text(titles[0] if titles else 'pureregress')}</title>",
            f"<style>{_PAGE_STYLE}</style>",
            "</head>",
            "<body>",
            fragment(blocks),
            "</body>",
            "</html>",
        ]
    )


def fragment(blocks: Sequence[Block]) -> str:
    """The document as one element, for the body of a page or the output of a notebook's cell."""
    # The last two classes stop a notebook from reading $…$ in a name as mathematics.
    lines = ['<div class="pureregress tex2jax_ignore mathjax_ignore">', f"<style>{_STYLE}</style>"]
    for kind, neighbours in groupby(blocks, type):
        elements = "\n".join(map(_element, neighbours))
        lines.append(f'<div class="pictures">{elements}</div>' if kind is Picture else elements)
    return "\n".join([*lines, "</div>"])


def _element(block: Block) -> str:
    if isinstance(block, Title):
        return f"<h1>{_words(block.words)}</h1>"
    if isinstance(block, Heading):
        return f"<h2>{_words(block.words)}</h2>"
    if isinstance(block, Lines):
        items = "".join(f"<li>{_words(words)}</li>" for words in block.statements)
        return f"<ul>{items}</ul>"
    if isinstance(block, Highlight):
        return f'<p class="highlight">{_words(block.words)}</p>'
    if isinstance(block, Code):
        return f"<pre><code>{_text(block.line)}</code></pre>"
    if isinstance(block, Equation):
        sides = "".join(f"<span>{mathml(side, stacked=True)}</span>" for side in block.sides)
        return f'<div class="equation">{sides}</div>'
    if isinstance(block, Grid):
        return _table(block)
    if isinstance(block, Picture):
        image, caption = block.drawn("svg", **_PICTURE_SIZE)
        return f"<figure>{_with_stand_in(image)}<figcaption>{_words(caption)}</figcaption></figure>"
    return f"<p>{_words(block)}</p>"


def _with_stand_in(image: str) -> str:
    """Without its tags, the image leaves its title and a note, and not a heap of tick labels."""
    note = "<desc>(This plot is shown once the notebook is trusted.)</desc>"
    # `a` is a tag of both SVG and HTML, and only in HTML does `hidden` hide it. Jupyter would
    # drop that attribute if it were empty.
    opened = image.replace("</title>", f'</title> {note}<a hidden="hidden">')
    return opened.replace("</svg>", "</a></svg>")


def _table(grid: Grid) -> str:
    body = list(grid.rows)
    heading = f"<tr>{_cells(grid, body.pop(0), 'th')}</tr>" if grid.has_heading else ""
    rows = [f"<tr>{_cells(grid, row, 'td')}</tr>" for row in body]
    if grid.has_total:  # Not a `tfoot`, which would be printed again on every page.
        rows[-1] = f'<tr class="total">{_cells(grid, body[-1], "td")}</tr>'
    classes = "table short" if len(rows) <= _SHORT_TABLE else "table"
    return "\n".join(
        [
            f'<div class="{classes}" style="--characters: {_characters_across(grid)}">',
            '<table class="form">' if grid.is_form else "<table>",
            f"<thead>{heading}</thead>",
            "<tbody>",
            *rows,
            "</tbody></table></div>",
        ]
    )


def _characters_across(grid: Grid) -> int:
    """Paper cannot scroll, so a table that is wider than it is printed smaller."""
    longest = [max(map(width, column)) for column in zip(*grid.rows)]
    return sum(min(characters, _LONG_CELL) + 2 for characters in longest)


def _cells(grid: Grid, row: Sequence[str], tag: str) -> str:
    cells = []
    for column, words in enumerate(row):
        own_tag = tag if column else "th"
        classes = []
        if column < grid.text_columns:
            classes.append("text")
        if len(words) > _LONG_CELL:
            classes.append("long")
        attribute = f' class="{" ".join(classes)}"' if classes else ""
        cells.append(f"<{own_tag}{attribute}>{_words(words)}</{own_tag}>")
    return "".join(cells)


def _words(words: str) -> str:
    return typeset(words, _isolated, mathml)


def _isolated(text: str) -> str:
    """A name in Hebrew or Arabic would otherwise reverse the numbers and signs that follow it."""
    return re.sub(f"{_RIGHT_TO_LEFT}+([ _]{_RIGHT_TO_LEFT}+)*", r"<bdi>\g<0></bdi>", _text(text))


def _text(text: str) -> str:
    return escape(printable(text), quote=False)


# Mathematics as MathML, which browsers set with no script.


def mathml(formula: str, stacked: bool = False) -> str:
    """A `math` element; or for a long formula one for each term, as no line breaks inside one.

    >>> mathml("2x")
    '<math><mrow><mn>2</mn><mi>x</mi></mrow></math>'
    """
    pieces = [_written(term) for term in terms(formula, stacked)]
    if len(formula) <= _SHORT_FORMULA:
        pieces = ["".join(pieces)]
    return "".join(f"<math>{piece}</math>" for piece in pieces)


def _written(node: MathNode) -> str:
    if node.kind == "fraction":
        top, bottom = map(_grouped, node.parts)
        return f'<mfrac displaystyle="true"><mrow>{top}</mrow>{_after(" / ", bottom)}</mfrac>'
    if node.kind in ("raised", "lowered"):
        tag, sign = ("msup", "^") if node.kind == "raised" else ("msub", "_")
        base, small = node.parts
        return f"<{tag}>{_written(base)}{_after(sign, _grouped(small))}</{tag}>"
    if node.kind == "root":
        return f"<msqrt>{_after('√', _grouped(node.parts[0]))}</msqrt>"
    parts = "".join(map(_written, node.parts))
    if node.kind == "bracket":
        opening = "<mo>" if is_tall(node) else '<mo stretchy="false">'
        return f"<mrow>{opening}(</mo>{parts}{opening})</mo></mrow>"
    if node.kind == "accent":
        accent = "‾" if node.text == BAR else "ˆ"
        return f'<mover accent="true">{parts}<mo stretchy="false">{accent}</mo></mover>'
    if node.text == "ln":
        return ' <mo lspace="0.1em" rspace="0.17em">ln</mo> '
    element = _TEMPLATES[node.kind].format(text=escape(node.text), parts=parts)
    return f" {element} " if node.kind == "sign" and node.text in "+−±=≈<>≤≥" else element


def _grouped(node: MathNode) -> str:
    """A part that a bar or its position holds together. On one line, brackets must do that."""
    if node.kind in ("number", "name", "accent", "lowered"):
        return _written(node)
    return f"{_UNSEEN.format('(')}{_written(node)}{_UNSEEN.format(')')}"


def _after(sign: str, part: str) -> str:
    """The part, after the sign that says on one line what the layout says on a page."""
    return f"<mrow>{_UNSEEN.format(sign)}{part}</mrow>"
