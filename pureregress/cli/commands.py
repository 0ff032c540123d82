"""One function for each command. One that shows a model's warnings itself returns them."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..data.table import Table
from ..display.numbers import significant
from ..display.printout import lay_out
from ..display.text import printable
from ..errors import RegressionError
from ..models.fitting import lm
from ..reports.summary import jsonable
from .loading import load_model, load_table, new_rows, stream_model

if TYPE_CHECKING:
    from ..plotting.figure import Figure


def fit(arguments: Namespace) -> list[str]:
    model = (
        stream_model(arguments)
        if arguments.stream
        else load_model(arguments, load_table(arguments))
    )
    if arguments.json:
        print(_json(model.to_dict()))
        return []
    parts: list[object] = [model.summary()]
    if not (arguments.no_plot or arguments.stream):
        parts.append(model.plot().render("text", **_given(arguments, "width height ascii")))
    print(*parts, sep="\n\n")
    return model.warnings


def predict(arguments: Namespace) -> None:
    fitted = load_table(arguments)
    model = load_model(arguments, fitted)
    table = new_rows(arguments, model, fitted)
    label = f"predicted {model.response}"
    level = 0.95 if arguments.level is None else arguments.level
    if arguments.interval:
        keys, headings = ["fit", "lower", "upper"], [label, "lower", "upper"]
        rows = model.interval(table, arguments.interval, level)
    else:
        keys, headings = ["fit"], [label]
        rows = [(value,) for value in model.predict(table)]

    if arguments.json:
        interval = arguments.interval and {"kind": arguments.interval, "level": level}
        found = [
            {"at": dict(zip(table.names, at)), **dict(zip(keys, row))}
            for at, row in zip(_cells(table), rows)
        ]
        result = {"response": model.response, "interval": interval, "predictions": found}
        _deliver(arguments, _json(result) + "\n")
    elif arguments.at and not arguments.output:
        digits = _digits_to_resolve(max(abs(row[0]) for row in rows), model.sigma)
        cells = [
            [*at, *(significant(value, digits) for value in row)]
            for at, row in zip(_cells(table), rows)
        ]
        print(lay_out([[table.names + headings, *cells]]))
        if arguments.interval:
            print(f"The bounds are those of the {100 * level:g}% {arguments.interval} interval.")
    else:
        for k, heading in enumerate(headings):
            while heading in table:
                heading += "_"
            table[heading] = [row[k] for row in rows]
        _deliver(arguments, str(table.to_csv()))


def _cells(table: Table) -> Iterator[tuple[str, ...]]:
    return zip(*(field.cells() for field in table.fields))


def _digits_to_resolve(value: float, sigma: float) -> int:
    """Nine digits, or more where the scatter is small beside the value."""
    return next((d for d in range(9, 17) if not value > sigma * 10 ** (d - 3) or not sigma), 17)


def plot(arguments: Namespace) -> None:
    fitted = load_table(arguments)
    model = load_model(arguments, fitted)
    options = _given(arguments, "title xlabel ylabel xlim ylim xlog ylog level predictions")
    if arguments.interval:
        options["band"] = arguments.interval
    if arguments.at:
        table = new_rows(arguments, model, fitted)
        numeric = [name for name in model.ranges if name in table]
        options["at"] = [x for name in numeric[:1] for x in table.numbers(name).column.floats()]
    _draw(arguments, model.plot(arguments.kind, **options))


def explain(arguments: Namespace) -> None:
    fitted = load_table(arguments)
    model = load_model(arguments, fitted)
    at = new_rows(arguments, model, fitted) if arguments.at else None
    print(model.explain(at).render(arguments.format))


def compare(arguments: Namespace) -> None:
    from ..models.comparison import compare

    table = load_table(arguments)
    comparison = compare(*(lm(formula, table, arguments.weights) for formula in arguments.formulas))
    if arguments.json:
        print(_json(comparison.to_dict()))
    elif arguments.output or not arguments.renderer:
        print(comparison.summary(), end="\n\n" if arguments.plot and not arguments.output else "\n")
    if arguments.output or (not arguments.json and (arguments.plot or arguments.renderer)):
        _draw(arguments, comparison.plot())


def describe(arguments: Namespace) -> None:
    described = load_table(arguments).describe()
    print(_json(described) if arguments.json else described)


def _given(arguments: Namespace, names: str) -> dict[str, Any]:
    values = {name: getattr(arguments, name) for name in names.split()}
    return {
        name: value for name, value in values.items() if value is not None and value is not False
    }


def _json(value: Any) -> str:
    import json

    return json.dumps(jsonable(value), indent=2, allow_nan=False)


def _inputs(arguments: Namespace) -> list[str]:
    names = filter(None, [arguments.file, getattr(arguments, "new", None)])
    return ["/dev/stdin" if name == "-" else name for name in names]


def _deliver(arguments: Namespace, text: str) -> None:
    """Data goes to a file or a pipe as UTF-8 whatever the locale, so that nothing is lost."""
    content = text.encode(errors="backslashreplace")
    if arguments.output:
        from ..data.saving import save

        save(arguments.output, content, _inputs(arguments))
    elif sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        print(re.sub(r"[^\t\n]+", lambda cells: printable(cells[0]), text), end="")
    else:
        sys.stdout.buffer.write(content)


def _draw(arguments: Namespace, figure: Figure) -> None:
    options = _given(arguments, "width height ascii")
    if arguments.output:
        figure.save(arguments.output, arguments.renderer, inputs=_inputs(arguments), **options)
        return
    if arguments.renderer == "matplotlib" and sys.stdout.isatty():
        figure.show("matplotlib", **options)
        return
    drawing = figure.render(arguments.renderer or "text", **options)
    if isinstance(drawing, str):
        print(drawing)
    elif sys.stdout.isatty():
        raise RegressionError("A picture cannot be printed here. Name a file with --output.")
    else:
        sys.stdout.buffer.write(drawing)
