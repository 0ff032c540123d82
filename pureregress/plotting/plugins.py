"""Finding and running renderers: callables `render(figure, **options) -> str | bytes`.

Other packages register theirs under the entry-point group "pureregress.renderers".
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Union

from ..errors import RegressionError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from .figure import Figure

Renderer = Callable[..., Union[str, bytes]]

GROUP = "pureregress.renderers"
_BUILT_IN = {"text": "text", "svg": "svg", "matplotlib": "mpl"}

# For each kind of file, the renderers that write it, the usual one first, and their options.
_FILES: dict[str, dict[str, dict[str, object]]] = {
    ".txt": {"text": {"color": False, "ascii": False}},
    ".svg": {"svg": {}, "matplotlib": {"format": "svg"}},
    ".png": {"matplotlib": {"format": "png"}},
    ".pdf": {"matplotlib": {"format": "pdf"}},
}


def names() -> list[str]:
    """The built-in renderers, and then the installed ones."""
    return [*_BUILT_IN, *sorted(_installed().keys() - _BUILT_IN)]


def find(name: str) -> Renderer:
    """Load one renderer and no other, so that a broken plugin harms only itself."""
    if not isinstance(name, str) or name not in _BUILT_IN:
        return _plugin(str(name))
    _reach_built_in_renderers()
    renderer: Renderer = import_module(f"pureregress_renderers.{_BUILT_IN[name]}").render
    return renderer


def run(renderer: str | Renderer, figure: Figure, options: dict[str, Any]) -> str | bytes:
    """Draw the figure. Whatever goes wrong becomes an error that names the renderer."""
    render = renderer if callable(renderer) else find(renderer)
    name = getattr(renderer, "__name__", renderer)
    try:
        drawing = render(figure, **options)
    except RegressionError:
        raise
    except (Exception, SystemExit) as error:
        _refuse_unknown_options(render, f'The renderer "{name}"', options)
        raise RegressionError(
            f'The renderer "{name}" failed with {type(error).__name__}: {error}. Try another.'
        ) from error
    if not isinstance(drawing, (str, bytes)):
        raise RegressionError(
            f'The renderer "{name}" returned {type(drawing).__name__}. It must return str or bytes.'
        )
    return drawing


def for_file(
    path: str | os.PathLike[str], renderer: str | Renderer | None
) -> tuple[str | Renderer, dict[str, object]]:
    """The renderer that writes this file, and the options that a file calls for."""
    if not isinstance(path, (str, os.PathLike)):
        raise RegressionError(f"Cannot save to a {type(path).__name__}. Give the file's name.")
    writers = _FILES.get(os.path.splitext(path)[1].lower(), {})
    if renderer is None:
        if not writers:
            raise RegressionError(
                f"Cannot tell from its name what {path} should hold. "
                f"End it in {', '.join(_FILES)}, or name a renderer."
            )
        renderer = next(iter(writers))
    if not isinstance(renderer, str) or renderer not in _BUILT_IN:
        return renderer, {}
    own = {ending: known[renderer] for ending, known in _FILES.items() if renderer in known}
    if renderer not in writers and (writers or len(own) > 1):
        raise RegressionError(
            f'The renderer "{renderer}" cannot write {path}. End the name in {" or ".join(own)}.'
        )
    return renderer, writers.get(renderer, next(iter(own.values())))


def _reach_built_in_renderers() -> None:
    """In a bare clone they are not installed, but lie in renderers/ beside this package."""
    root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    folder = os.path.join(root, "renderers")
    if folder not in sys.path and os.path.isdir(os.path.join(folder, "pureregress_renderers")):
        sys.path.insert(0, folder)


def _installed() -> dict[str, EntryPoint]:
    from importlib import metadata  # Slow to import, and the built-in renderers do without it.

    found: dict[str, EntryPoint] = {}
    for package in metadata.distributions():
        try:
            points = [point for point in package.entry_points if point.group == GROUP]
        except Exception:  # One package's damaged metadata must not hide the others.
            continue
        found = {**{point.name: point for point in points}, **found}
    return found


def _plugin(name: str) -> Renderer:
    point = _installed().get(name)
    if point is None:
        raise RegressionError(f'There is no renderer "{name}". Use one of: {", ".join(names())}.')
    try:
        renderer: Renderer = point.load()
    except (Exception, SystemExit) as error:
        raise RegressionError(
            f'The renderer "{name}" ({point.value}) does not load: {type(error).__name__}: '
            f"{error}. Reinstall its package, or use another renderer."
        ) from error
    return renderer


def _refuse_unknown_options(render: Renderer, subject: str, options: dict[str, Any]) -> None:
    import inspect

    try:
        parameters = list(inspect.signature(render).parameters.values())[1:]
    except (TypeError, ValueError):
        return
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return
    known = [parameter.name for parameter in parameters]
    for name in sorted(options.keys() - known):
        raise RegressionError(
            f'{subject} has no option "{name}". It takes {", ".join(known) or "none"}.'
        ) from None
