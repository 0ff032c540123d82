"""Results on their way to a file, a pipe or a terminal: in full, or with an error."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from ..characters import printable, quoted
from ..document import Document
from ..document.printing import FORMATS, format_of
from ..document.wording import listed
from ..errors import RegressionError
from ..tables.dataset import Dataset
from .options import ASCII, OptionTable

DOCUMENT: OptionTable = {
    "--output": {"metavar": "FILE", "help": "write a .html, .md, .tex or .txt file"},
    "--format": {
        "choices": list(FORMATS.values()),
        "help": "default: what the ending of --output says, or else text",
    },
    **ASCII,
}


def json_text(value: Any) -> str:
    import json

    from ..document.wording import jsonable

    return json.dumps(jsonable(value), indent=2, allow_nan=False)


def inputs(arguments: Namespace) -> list[str]:
    """The files that the command reads, and so must not write."""
    names = [getattr(arguments, option, None) for option in ("file", "new")]
    return [name for name in names if name]


def deliver(arguments: Namespace, document: str | bytes) -> None:
    """Send a document to --output, or else to stdout. It is UTF-8 whatever the locale."""
    content = document.encode(errors="backslashreplace") if isinstance(document, str) else document
    if getattr(arguments, "output", None) is not None:
        from ..tables.saving import save

        save(arguments.output, content, inputs(arguments))
    elif sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        _show(content)
    else:
        sys.stdout.flush()  # What was printed before comes first.
        sys.stdout.buffer.write(content)


def deliver_table(arguments: Namespace, parts: Iterable[Dataset]) -> None:
    """Send a table as CSV: to --output in the encoding of its file, or else to stdout as UTF-8."""
    from ..tables.writer import csv_text, save_csv

    if arguments.output is not None:
        save_csv(parts, arguments.output, inputs(arguments))
        return
    for turn, part in enumerate(parts):
        deliver(arguments, csv_text(part, has_header=not turn))


def _show(content: bytes) -> None:
    """Print for a reader, with control characters spelled out so that a terminal obeys none."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise RegressionError(
            "A picture cannot be printed here. Name a file with --output."
        ) from None
    print(re.sub(r"[^\t\n]+", lambda stretch: printable(stretch[0]), text), end="")


# The options of a command whose result is a document, and the document's way out.


def deliver_document(arguments: Namespace, document: Document) -> None:
    """Text on standard output suits the console. All else is UTF-8, of which ASCII is a part."""
    is_printed = arguments.output is None
    format = arguments.format or ("text" if is_printed else format_of(arguments.output))
    if format == "text" and is_printed:
        print(document)
    elif format == "text" and arguments.ascii:  # The option has made standard output ASCII.
        deliver(arguments, f"{document}\n")
    else:
        deliver(arguments, document.content(format))


def bare_value(values: dict[str, Any], path: str, undefined: str = "") -> str:
    """The value at a path such as p_values.speed, in full precision and without quotes."""
    found: Any = values
    rest = path
    while rest:
        inside = dict(enumerate(found)) if isinstance(found, (list, tuple)) else found
        parts = {str(key): part for key, part in inside.items()} if isinstance(inside, dict) else {}
        # A name may have dots of its own, so the longest that fits is the one.
        fitting = [key for key in parts if f"{rest}.".startswith(f"{key}.")]
        if not fitting:
            choices = (
                f"Use {listed(list(parts), 50, conjunction='or')}" if parts else "Leave it out"
            )
            raise RegressionError(f"--print {path}: there is no {quoted(rest)}. {choices}.")
        key = max(fitting, key=len)
        found, rest = parts[key], rest[len(key) + 1 :]
    if found is None and undefined:
        return undefined
    if found is None:
        raise RegressionError(f"--print {path}: this fit has no such value. --json shows the rest.")
    if isinstance(found, str):
        return printable(found)
    from json import dumps

    return dumps(found)
