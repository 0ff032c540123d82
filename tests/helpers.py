"""What many tests need: a table from text, and the command run in this process or another."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pureregress as pr

ROOT = Path(__file__).resolve().parent.parent


def table(text, **options):
    return pr.read_csv(io.BytesIO(text.encode()), **options)


def run(*arguments, python=(sys.executable, "-m", "pureregress"), env=(), **options):
    """The finished process, with its output as text."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8", **dict(env)}
    command = [*python, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, **options
    )
