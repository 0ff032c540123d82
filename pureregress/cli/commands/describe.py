"""pureregress describe"""

from __future__ import annotations

from argparse import Namespace

from ...tables.describing import correlations, describe, overview
from ..loading import load_table
from ..options import FILE, JSON, OptionTable
from ..output import json_text

OPTIONS: OptionTable = {
    **FILE,
    "--correlations": {"action": "store_true", "help": "print r for each pair of columns instead"},
    **JSON,
}
EXAMPLES = ["rent.csv", "rent.csv --correlations"]


def run(arguments: Namespace) -> None:
    table = load_table(arguments)
    if arguments.correlations:
        found = correlations(table)
        print(json_text(found) if arguments.json else found)
    else:
        print(json_text(describe(table)) if arguments.json else overview(table))
