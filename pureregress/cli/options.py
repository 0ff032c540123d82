"""The options that several commands share, as argparse takes them."""

from __future__ import annotations

from argparse import BooleanOptionalAction, Namespace
from typing import Any

from ..models.trendlines import TRENDLINES
from ..models.uncertainty import ROBUST_KINDS
from ..tables.text.read_options import DATE_ORDERS, TIMEOUT

OptionTable = dict[str, dict[str, Any]]

_FILE_HELP = (
    "a CSV file or other text table, a workbook, a URL, an example such as rent.csv, "
    "or - for standard input"
)
FILE: OptionTable = {
    "file": {"metavar": "FILE", "help": _FILE_HELP},
    "--where": {
        "action": "append",
        "metavar": "CONDITION",
        "help": """use only some rows: "area > 40 & district == 'west'", or "line != 12\"""",
    },
}
WEIGHTS: OptionTable = {
    "--weights": {"metavar": "EXPR", "help": 'a column, or an expression such as "1/x^2"'},
    "--y-error": {
        "metavar": "EXPR",
        "help": "the known error of each y: a column, an expression or one number",
    },
}
MODEL: OptionTable = {
    **FILE,
    "formula": {
        "metavar": "FORMULA",
        "nargs": "?",
        "help": 'as in R: "y ~ x", "y ~ poly(x, 2)", "log(y) ~ a * b". With no formula, a file of '
        "two columns has x first and y second. In a file of one column, x is the row's number",
    },
    "--degree": {"type": int, "metavar": "N", "help": "fit a polynomial in the one predictor"},
    "--curve": {
        "choices": list(TRENDLINES),
        "metavar": "KIND",
        "help": "fit a trendline: %(choices)s",
    },
    **WEIGHTS,
    "--robust": {"action": "store_true", "help": "use errors that allow for unequal spread"},
    "--robust-kind": {"choices": ROBUST_KINDS, "help": "of those errors: HC3, or HC1 as in Stata"},
}
# Goes after MODEL, whose FILE it makes optional.
FROM_SUMMARY: OptionTable = {
    "file": {"metavar": "FILE", "nargs": "?", "help": _FILE_HELP},
    "--from-summary": {
        "nargs": "+",
        "metavar": "NAME=NUMBER",
        "help": "in place of FILE, a line's statistics: n, mean_x, mean_y, sd_x, sd_y and r",
    },
}
JSON: OptionTable = {
    "--json": {"action": "store_true", "help": "print JSON"},
}
OUTPUT: OptionTable = {
    "--output": {"metavar": "FILE", "help": "write to this file"},
}
AT: OptionTable = {
    "--at": {
        "nargs": "+",
        "action": "extend",
        "metavar": "NAME=VALUE",
        "help": "a value for each predictor; repeat a name for more points",
    },
}
INTERVAL: OptionTable = {
    "--interval": {
        "choices": ["prediction", "confidence"],
        "help": "add the range for one new value (prediction) or for the mean (confidence)",
    },
    "--level": {"type": float, "help": "how sure an interval is (default: 0.95)"},
}
LETTERS: OptionTable = {
    "--letters": {
        "nargs": 2,
        "metavar": ("SLOPE", "INTERCEPT"),
        "help": "your textbook's letters for a line (default: a b)",
    },
}
PRINT: OptionTable = {
    "--print": {
        "action": "append",
        "metavar": "PATH",
        "help": "print just this value of the JSON, such as slope or p_values.speed",
    },
}
ASCII: OptionTable = {
    "--ascii": {"action": "store_true", "help": "print nothing but ASCII"},
}
SIZE: OptionTable = {
    "--width": {"type": int, "metavar": "N", "help": "of the whole plot, in columns or pixels"},
    "--height": {"type": int, "metavar": "N", "help": "of the whole plot, in lines or pixels"},
    **ASCII,
}
READING: OptionTable = {
    "--sheet": {"metavar": "NAME", "help": "of a workbook: a name, or a number from 1"},
    "--lines": {"metavar": "FIRST-LAST", "help": "the table's lines, from its header on, as 3-20"},
    "--separator": {"metavar": "CHAR", "help": 'a character, "tab", "space" or "spaces"'},
    "--decimal": {"choices": [".", ","], "metavar": "MARK", "help": 'the decimal mark, "." or ","'},
    "--encoding": {"metavar": "NAME", "help": "if not UTF-8: cp932, cp1252, utf-16 and so on"},
    "--skip": {"type": int, "default": 0, "metavar": "N", "help": "ignore the first N lines"},
    "--header": {
        "action": BooleanOptionalAction,
        "help": "the first row names the columns",
    },
    "--missing": {
        "action": "append",
        "metavar": "TEXT",
        "help": "one more mark for a missing value",
    },
    "--keep": {
        "action": "append",
        "metavar": "TEXT",
        "help": "a word such as NA or Total that is real data",
    },
    "--strip": {
        "action": "append",
        "metavar": "TEXT",
        "help": "a flag or a unit to take off numbers, such as * or kg",
    },
    "--date-format": {
        "action": "append",
        "metavar": "FORMAT",
        "help": 'how dates are written: "%%d/%%m/%%y" reads 31/12/24',
    },
    "--dates": {"choices": DATE_ORDERS, "help": "the order in dates like 01/02/2024"},
    "--timeout": {
        "type": float,
        "default": TIMEOUT,
        "metavar": "SECONDS",
        "help": "how long to wait for a URL",
    },
}


class UsageError(Exception):
    """Options that do not go together."""


def given(arguments: Namespace, names: str) -> dict[str, Any]:
    """Those of the named options that were given, as keywords."""
    values = {name: getattr(arguments, name) for name in names.split()}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def level_of(arguments: Namespace) -> float:
    """Not the option's default, as a plot must know whether one was given."""
    return 0.95 if arguments.level is None else float(arguments.level)
