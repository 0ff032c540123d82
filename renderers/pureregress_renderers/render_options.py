"""Checks on the options that the renderers have in common."""

from __future__ import annotations

from numbers import Integral

from pureregress.plotting.toolkit import RegressionError


def size(name: str, value: object, least: int, most: int, unit: str) -> int:
    """A width or a height, as a whole number within its bounds."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise RegressionError(
            f"The {name} is {value!r}. Give a whole number of {unit} from {least} to {most}."
        )
    return int(value)


def picture_size(width: object, height: object, usual_width: int) -> tuple[int, int]:
    across = usual_width if width is None else size("width", width, 320, 5000, "pixels")
    return across, 480 if height is None else size("height", height, 240, 5000, "pixels")


def switch(name: str, value: object, default: bool) -> bool:
    """An option that is on, off, or None for the renderer's own choice."""
    if value not in (True, False, None):
        raise RegressionError(f"The option {name} is {value!r}. Give True, False or None.")
    return default if value is None else bool(value)


def choice(name: str, value: object, known: list[str]) -> None:
    if value not in known:
        raise RegressionError(f"There is no {name} {value!r}. Use {', '.join(known)}.")
