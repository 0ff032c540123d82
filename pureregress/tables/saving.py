"""Writing a file so that it is there in full or not at all, and never at the cost of the data."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from ..errors import RegressionError

STANDARD_INPUT = "-"  # Among the inputs: whichever file the shell has connected to it.
_FINGERPRINT = "\0sha256:"  # No path has that first character.
_MOST_LINKS = 40  # As many as Linux follows.


def save(
    path: str | os.PathLike[str], content: bytes | Iterable[bytes], inputs: Iterable[str] = ()
) -> None:
    """Write the file. One that is read-only, or is among `inputs`, is never replaced."""
    name, pieces = file_name(path), [content] if isinstance(content, bytes) else content
    if os.path.isfile(name) and any(_is_same_file(name, source) for source in inputs):
        raise RegressionError(f"{name} is the file the data came from. Choose another name.")
    try:
        descriptor = _open_descriptor(name)
        if descriptor is not None:  # The shell opened it, perhaps to append, and knows best.
            if sys.stdout:
                sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as file:
                file.writelines(pieces)
        elif os.path.exists(name) and not os.path.isfile(name):  # A device or a pipe.
            with open(name, "wb") as file:
                file.writelines(pieces)
        else:
            _replace(name, pieces)
    except OSError as error:
        raise RegressionError(f"Cannot write {name}: {_cause_and_advice(name, error)}") from None


def file_name(path: str | os.PathLike[str]) -> str:
    """The path as text, if it can be the name of a file."""
    if not isinstance(path, (str, os.PathLike)):
        raise RegressionError(f"Give the name of a file to write, not this {type(path).__name__}.")
    name = os.path.expanduser(path)
    if not os.path.basename(name) or "\0" in name:
        raise RegressionError(f'"{name}" is not the name of a file. Give one, with its ending.')
    return name


def fingerprint(path: str) -> str:
    """Stands for a file among the inputs of `save`, without telling where it is."""
    from hashlib import sha256

    if path.startswith(_FINGERPRINT):
        return path
    return _FINGERPRINT + sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()


def _is_same_file(name: str, source: str) -> bool:
    if str(source).startswith(_FINGERPRINT):
        return fingerprint(os.path.abspath(name)) == source
    with suppress(OSError, ValueError):
        if source == STANDARD_INPUT:
            return os.path.samestat(os.stat(name), os.fstat(0))
        return os.path.samefile(name, os.path.expanduser(source))
    return False


def _open_descriptor(name: str) -> int | None:
    """1 for /dev/stdout or /dev/fd/1, and so on. None for the name of an ordinary file."""
    for _ in range(_MOST_LINKS):
        folder, file = os.path.split(name)
        if file.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(file)
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None


def _replace(name: str, pieces: Iterable[bytes]) -> None:
    """Write beside the target, and then rename."""
    target = os.path.realpath(name)
    mode = os.stat(target).st_mode if os.path.exists(target) else None
    # Renaming asks only the folder for permission, so the file's own is checked here.
    if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):
        raise RegressionError(f"{name} is read-only. Choose another name.")
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            file.writelines(pieces)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)


def _cause_and_advice(name: str, error: OSError) -> str:
    if os.path.isdir(name):
        return "it is a folder. Give the name of a file in it."
    was_renaming = error.filename2 is not None
    if was_renaming and isinstance(error, PermissionError):  # Windows locks a file that is open.
        return (
            "it cannot be replaced. If it is open in Excel or another program, close it there. "
            "Or choose another name."
        )
    if isinstance(error, FileNotFoundError):
        return "there is no such folder. Make it first, or check the name."
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return f"{error.strerror}. Choose a file in a folder you can write to."
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{error.strerror}. Make room, or write to another disk."
    return f"{error.strerror}. Choose another name."
