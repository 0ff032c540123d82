"""Finding and running renderers: callables `render(figure, **options) -> str | bytes`.

Other packages register theirs under the entry-point group "pureregress.renderers". All that the
package knows of a renderer, built in or not, is what it says of itself with `declare`.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, Union

from ..errors import RegressionError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

Renderer = Callable[..., Union[str, bytes]]
AnyRenderer = TypeVar("AnyRenderer", bound=Renderer)

GROUP = "pureregress.renderers"
# Each with its module. Where two write the same format, the first is the usual one.
BUILT_IN = {"text": "text", "svg": "svg", "matplotlib": "mpl"}
NO_RENDERERS = (
    "Plots need the project's folder renderers/. Copy it beside the folder pureregress/, or "
    "install the whole project."
)


class Abilities(NamedTuple):
    formats: tuple[str, ...] = ()
    panels: bool = False
    window: bool = False


def declare(
    *, formats: Iterable[str] = (), panels: bool = False, window: bool = False
) -> Callable[[AnyRenderer], AnyRenderer]:
    """A decorator that says what a renderer can do.

    `formats` are the endings of the files that it writes; `save` passes the wanted one as `format`.
    With `panels` it is handed `Panels` whole. With `window`, `show` passes it `window=True`.
    """
    listed = [formats] if isinstance(formats, str) else formats
    abilities = Abilities(tuple(ending.lstrip(".").lower() for ending in listed), panels, window)

    def declared(render: AnyRenderer) -> AnyRenderer:
        render.abilities = abilities  # type: ignore[attr-defined]
        return render

    return declared


class Plugin(NamedTuple):
    """A renderer, and the name by which messages call it."""

    name: str
    render: Renderer

    @property
    def abilities(self) -> Abilities:
        declared = getattr(self.render, "abilities", None)
        return declared if isinstance(declared, Abilities) else Abilities()

    def run(self, plot: object, options: dict[str, Any]) -> str | bytes:
        """Draw the plot. Whatever goes wrong becomes an error that names the renderer."""
        subject = f'The renderer "{self.name}"'
        try:
            drawing = self.render(plot, **options)
        except RegressionError:
            raise
        except (Exception, SystemExit) as error:
            _refuse_unknown_options(self.render, subject, options)
            raise RegressionError(
                f"{subject} failed with {type(error).__name__}: {error}. Try another."
            ) from error
        if not isinstance(drawing, (str, bytes)):
            raise RegressionError(
                f"{subject} returned {type(drawing).__name__}. It must return str or bytes."
            )
        return drawing

    def format_for(self, path: str | os.PathLike[str]) -> str:
        """Which of the declared formats the file is to hold."""
        ending, formats = ending_of(path), self.abilities.formats
        if ending in formats:
            return ending
        if len(formats) == 1 and ending not in usual_formats():  # Such as text in plot.log.
            return formats[0]
        endings = " or ".join(f".{format}" for format in formats)
        raise RegressionError(
            f'The renderer "{self.name}" cannot write {path}. End the name in {endings}.'
        )


def names() -> list[str]:
    """The built-in renderers, and then the installed ones."""
    return [*BUILT_IN, *sorted(_installed().keys() - BUILT_IN)]


def find(renderer: str | Renderer) -> Plugin:
    """Load one renderer and no other, so that a broken plugin harms only itself."""
    if callable(renderer):
        return Plugin(getattr(renderer, "__name__", str(renderer)), renderer)
    name = str(renderer)
    if name not in BUILT_IN:
        return Plugin(name, _load_installed(name))
    if not has_built_in():
        raise RegressionError(NO_RENDERERS)
    return Plugin(name, import_module(f"pureregress_renderers.{BUILT_IN[name]}").render)


def ending_of(path: str | os.PathLike[str]) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise RegressionError(f"Cannot save to a {type(path).__name__}. Give the file's name.")
    return os.path.splitext(path)[1].lstrip(".").lower()


def usual_formats() -> list[str]:
    """The formats that the built-in renderers write."""
    present = BUILT_IN if has_built_in() else ()
    formats = (format for name in present for format in find(name).abilities.formats)
    return list(dict.fromkeys(formats))


def writer_of(path: str | os.PathLike[str]) -> Plugin:
    """The first renderer that declares the file's format."""
    ending = ending_of(path)
    formats: list[str] = []
    for plugin in _one_by_one():
        if ending in plugin.abilities.formats:
            return plugin
        formats += plugin.abilities.formats
    if not has_built_in():
        raise RegressionError(NO_RENDERERS)
    endings = ", ".join(f".{format}" for format in dict.fromkeys(formats))
    raise RegressionError(
        f"Cannot tell from its name what {path} should hold. "
        f"End it in {endings}, or name a renderer."
    )


def _one_by_one() -> Iterator[Plugin]:
    """Every renderer that loads. No plugin is looked for until the built-in ones are passed."""
    if has_built_in():
        yield from map(find, BUILT_IN)
    for name in names()[len(BUILT_IN) :]:
        with suppress(RegressionError):
            yield find(name)


def has_built_in() -> bool:
    """In a bare clone they are not installed, but lie in renderers/ beside this package."""
    root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    folder = os.path.join(root, "renderers")
    if folder not in sys.path and os.path.isdir(os.path.join(folder, "pureregress_renderers")):
        sys.path.insert(0, folder)
    try:
        import_module("pureregress_renderers")
    except ModuleNotFoundError:
        return False
    return True


def _installed() -> dict[str, EntryPoint]:
    from importlib import metadata  # Slow to import, and the built-in renderers do without it.

    found: dict[str, EntryPoint] = {}
    for package in metadata.distributions():
        try:
            points = [point for point in package.entry_points if point.group == GROUP]
        except Exception:  # One package's damaged metadata must not hide the others.
            continue
        for point in points:
            found.setdefault(point.name, point)
    return found


def _load_installed(name: str) -> Renderer:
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
    if unknown := sorted(options.keys() - known):
        raise RegressionError(
            f'{subject} has no option "{unknown[0]}". It takes {", ".join(known) or "none"}.'
        ) from None
