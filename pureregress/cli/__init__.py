"""The command. Results go to stdout, warnings and errors to stderr, and never a traceback."""

from __future__ import annotations

import atexit
import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from functools import partial

from ..characters import can_encode, encoding_of, printable, to_ascii
from ..document.progress import begin_command
from ..errors import RegressionError, RegressionWarning

BAD_INPUT = 1  # Bad usage is 2, from argparse.
OWN_FAULT = 70  # EX_SOFTWARE, in sysexits.h.
INTERRUPTED, PIPE_CLOSED = 130, 141  # As a shell reports those signals.


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    # When the process is ours it makes few cycles, so looking for them is waste.
    if argv is None and sys.implementation.name == "cpython":
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        _run(argv)
    except RegressionError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("The data does not fit in memory. Use fit --stream, or fewer rows.")
    except OverflowError:
        return _fail("A result is beyond the range of a float. Rescale the largest columns.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:  # A file that cannot be read or saved is a RegressionError.
        return _fail_to_print(error)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _fail(
            f"This is a fault in pureregress, not in your input: {printable(repr(error)[:300])}. "
            "Please report it. To see where it arose, run python -X dev -m pureregress."
        )
        return OWN_FAULT
    return 0


def _run(argv: Sequence[str] | None) -> None:
    # Imported here, so that no cycles are looked for meanwhile, and Ctrl-C gives no traceback.
    from .arguments import parse, run_command
    from .output import Screen, dependable_stdout

    begin_command()
    with dependable_stdout():
        arguments = parse(argv)
        if getattr(arguments, "ascii", False) and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="ascii", errors="backslashreplace")
        screen = Screen(sys.stdout)
        with warnings.catch_warnings(record=True) as caught, redirect_stdout(screen):
            warnings.simplefilter("always", RegressionWarning)
            arguments.warnings = partial(_messages, caught)  # A report may show those so far.
            run_command(arguments)
    for message in screen.not_yet_shown(_messages(caught)):
        _tell(f"warning: {message}")


def _messages(caught: list[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(printable(str(warning.message)) for warning in caught))


def _fail_to_print(error: OSError) -> int:
    # Python flushes once more as it exits, and would complain again.
    with suppress(OSError, AttributeError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
    is_closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL
    if isinstance(error, BrokenPipeError) or is_closed_on_windows:
        return PIPE_CLOSED
    return _fail(f"The output could not be written: {error.strerror}. Send it elsewhere.")


def _fail(message: str) -> int:
    _tell(f"error: {message}")
    return BAD_INPUT


def _tell(message: str) -> None:
    if not sys.stderr:
        return
    if not can_encode(message, sys.stderr):
        message = to_ascii(message, encoding_of(sys.stderr))
    with suppress(OSError):  # There is nowhere left to complain.
        print(message, file=sys.stderr)
