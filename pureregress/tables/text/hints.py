"""A column that is not in the table may be named in a line nearby."""

from __future__ import annotations

from ...characters import folded
from ...document.wording import option
from .cells import has_digit
from .header import Header
from .read_options import END, SEPARATORS, Options, lines_option
from .records import Splitter, is_comment


def hint_for(text: str, separator: str, header: Header, options: Options, name: str) -> str:
    """The options that would make `name` a column of the file that `text` opens."""
    lines, sought = ["", *text.split("\n")], folded(name)
    top = header.line or header.data_line
    for number in sorted(range(len(lines)), key=lambda number: abs(number - top)):
        if sought not in folded(lines[number]) or not sought:
            continue
        for word, mark in {"": separator, **SEPARATORS, ":": ":"}.items():
            cells = Splitter("", mark).cells_of(lines[number].lstrip("# "))
            is_sentence = word and not 1 < len(cells) < 2 * len(header.names) + 20
            if is_sentence or sought not in map(folded, cells):
                continue
            if number == header.line:
                return f" To split line {number} so, pass {option('--separator', word or mark)}."
            if number <= header.data_line or not lines[number - 1].strip(",; \t") or options.lines:
                return f" It is on line {number}: pass {_from(number, lines, options)} --header."
    if header.line and name[:1] == "V" and name[1:].isdigit():
        start = header.line if has_digit(header.names[-1]) else header.data_line
        return f" If there is no header, pass {_from(start, lines, options)} --no-header."
    return ""


def _from(first: int, lines: list[str], options: Options) -> str:
    """The option that starts the table at a line. --skip leaves its end to be found."""
    if options.lines is None and not any(map(is_comment, lines[first : first + 1])):
        return f"--skip {first - 1}"
    blank = (k for k in range(first + 3, len(lines) - 1) if not lines[k].strip(",; \t"))
    comments = [k for k in range(first + 1, len(lines)) if is_comment(lines[k])]
    return lines_option([range(first, next(blank, END))], comments)
