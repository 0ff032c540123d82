"""Writing a file so that it is there in full or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress

from ..errors import RegressionError


def save(path: str | os.PathLike[str], content: bytes, inputs: Iterable[str] = ()) -> None:
    """Write beside the target and then rename. A file among `inputs` is never replaced."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.part")
    exists = os.path.exists(path)
    if exists and any(os.path.exists(name) and os.path.samefile(name, path) for name in inputs):
        raise RegressionError(f"{path} is the file the data came from. Choose another name.")
    try:
        if exists and not os.path.isfile(path):  # A device or a pipe must not be replaced.
            with open(path, "wb") as file:
                file.write(content)
            return
        with open(draft, "xb") as file:
            if exists:
                os.chmod(draft, os.stat(target).st_mode)
            file.write(content)
        os.replace(draft, target)
    except OSError as error:
        raise RegressionError(
            f"Cannot write {path}: {error.strerror}. Choose a file in a folder you can write to."
        ) from None
    finally:
        with suppress(OSError):
            os.remove(draft)
