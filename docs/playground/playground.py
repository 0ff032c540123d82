"""What the page can ask for. An action changes the work, and the answer says what to show."""

from __future__ import annotations

import base64
import json
import re
import warnings
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import views
from board import HANDLES, Board, window_for
from work import AS_WRITTEN, READING, Analysis, Work, as_csv, cell, is_workbook

import pureregress as pr

LONGEST_LINK = 8000  # characters
_STUDY = "hours,score\n1,46\n2,42\n2.5,55\n3.5,62\n4,50\n5,56\n6,75\n7,66\n8,81\n9,84\n"
# Each example is a table of its own, or one of the package's with its x and y.
EXAMPLES: dict[str, str | tuple[str, str, str]] = {
    "Study and scores (made up)": _STUDY,
    "Cars: speed and stopping distance": ("cars", "speed", "dist"),
    "Flats: area and rent (made up)": ("rent", "area", "rent"),
    "Formaldehyde: a calibration": ("Formaldehyde", "carb", "optden"),
    **{f"Anscombe's quartet, {k}": ("anscombe", f"x{k}", f"y{k}") for k in range(1, 5)},
    "Empty: add your own points": "x,y\n",
}
_IN_A_LINK = {"text", "x", "y", "shape", "formula", "robust", "aside", "mode", "squares", *READING}
_ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
_VIEW = ["plot", "readout", "problem", "tools", "inputs", "prediction", "x", "y", "data-problem"]


class Playground:
    def __init__(self) -> None:
        self.analysis = Analysis(defaultdict(str))
        self.size: Sequence[int] = 640, 420  # Of the plot, in pixels.
        self._history: deque[Work] = deque(maxlen=50)
        self._gesture: object = None  # A whole drag is undone at once, and so is a run of typing.

    def answer(self, request: str) -> str:
        """The page's one way in. Both the request and the answer are JSON."""
        asked = json.loads(request)
        (name, *arguments), before, self.size = asked["action"], self.work, asked["size"]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pr.RegressionWarning)  # They are shown from the model.
            if name in ("tab", "link", "report"):
                return json.dumps(getattr(self, name)(*arguments))
            getattr(self, name)(*arguments)
            if name not in ("start", "undo") and _differences(before, self.work) - {"chosen"}:
                if asked["gesture"] is None or asked["gesture"] != self._gesture:
                    self._history.append(before)
                self._gesture = asked["gesture"]
            view = self.view()
        changed = {key: self.work[key] for key in _differences(before, self.work)}
        return json.dumps({"view": view, "changed": changed, "canUndo": bool(self._history)})

    @property
    def work(self) -> Work:
        return self.analysis.work

    def _set(self, changes: dict[str, str], afresh: bool = False) -> None:
        self.analysis = Analysis(defaultdict(str, {**({} if afresh else self.work), **changes}))

    def _board(self) -> Board:
        return Board(self.analysis, self.size)

    # Actions on the data

    def start(self, saved: dict[str, str]) -> None:
        if saved:
            self._set(saved, afresh=True)
        else:
            self.example(next(iter(EXAMPLES)))

    def follow(self, link: str) -> None:
        """Only the table and the model are taken from a link."""
        given = {key: value for key, value in parse_qsl(link) if key in _IN_A_LINK}
        if "text" in given:
            self._set(given, afresh=True)

    def example(self, title: str) -> None:
        example = EXAMPLES[title]
        if isinstance(example, str):
            self._set({"text": example}, afresh=True)
        else:
            name, x, y = example
            self._set({"text": pr.example(name).to_csv() or "", "x": x, "y": y}, afresh=True)

    def open(self, name: str, file: str) -> None:
        """UTF-8 text goes into the box as it is. Any other file is kept, as base64."""
        content = base64.b64decode(file)
        self._set({"name": name, "file": file}, afresh=True)
        with suppress(UnicodeDecodeError):
            if not is_workbook(content):
                self._set({"file": "", "text": re.sub("\r\n?", "\n", content.decode("utf-8-sig"))})

    def edit(self, changes: dict[str, str]) -> None:
        """Set some controls, and clear what that outdates."""
        outdated = {"plot", "against"}
        if changes.keys() & {"x", "y", "shape"}:
            outdated |= {"formula"}
        if changes.keys() & {"x", "y", "formula", "text", *READING}:
            outdated |= {"window", "chosen", "reveal", *HANDLES}
        if "mode" in changes:
            outdated |= {"chosen", "reveal"}
        if changes.keys() & {"text", *READING}:
            outdated |= {"aside"}
        if any(key.startswith("at.") for key in changes) and not self.analysis.is_guessing:
            outdated |= {"window"}
        if "text" in changes:
            outdated |= {"name", "file", "encoding"}
            # Another first line is another table, which the old settings could misread.
            old, new = (text.partition("\n")[0] for text in (self.work["text"], changes["text"]))
            if self.work["file"] or old != new:
                outdated |= set(READING)
            else:
                rows = sorted(self.analysis.aside_in(changes["text"]))
                changes = {"aside": " ".join(map(str, rows)), **changes}
        elif self.work["file"] and changes.keys() & READING:
            outdated |= {"text"}
        if changes.get("formula"):
            outdated |= {"mode"}
        if "sheet" in changes:
            outdated |= {"x", "y"}
        if changes.get("x") == self.work["y"] or changes.get("y") == self.work["x"]:
            changes = {"x": self.work["y"], "y": self.work["x"]}
        self._set({**dict.fromkeys(outdated, ""), **changes})

    def read_with(self, key: str, value: str) -> None:
        """Take a message's advice on how to read the table."""
        is_list = isinstance(READING[key][1](value), list)
        self.edit({key: f"{self.work[key]};{value}".lstrip(";") if is_list else value})

    def undo(self) -> None:
        self._gesture = None
        if self._history:
            self._set(self._history.pop(), afresh=True)

    def redraw(self) -> None:
        """Nothing has changed but the size."""

    # Actions on the plot. A grip is a row's position, or the name of a handle.

    def _grips(self) -> dict[str, tuple[float, float]]:
        if self.analysis.points is None or self.work["plot"]:
            return {}
        if self.analysis.is_guessing:
            return self._board().handles()
        return {str(row): point for row, point in self.analysis.points.items()}

    def _rewrite(self, cells: list[list[str]]) -> None:
        """The box of data always shows what is fitted, so a point is moved by rewriting it."""
        settings = {key: "" for key in READING if key not in ("keep", "missing")}
        self._set({**settings, "name": "", "file": "", "text": as_csv(cells)})
        with suppress(pr.RegressionError):
            if self.analysis.table.columns == list(filter(None, cells[0])):
                return
        self._set(AS_WRITTEN)

    def _put(self, row: int, point: tuple[float, float]) -> None:
        names, *rows = self.analysis.cells()
        if row == len(rows):
            rows.append([""] * len(names))
        for name, value in zip(self.analysis.plotted, point):
            rows[row][names.index(name)] = cell(value)
        self._rewrite([names, *rows])
        self.choose(str(row))

    def choose(self, grip: str) -> None:
        self._set({"chosen": grip})

    def drag(self, grip: str, pixel: Sequence[float]) -> None:
        if grip in self._grips():
            point = self._board().point(pixel)
            if grip in HANDLES:
                self._set({grip: cell(point[1]), "chosen": grip})
            else:
                self._put(int(grip), point)

    def add(self, pixel: Sequence[float]) -> None:
        if self.analysis.points is None or self.analysis.is_guessing or self.work["plot"]:
            return
        board = self._board()
        if pixel[0] >= board.left and pixel[1] <= board.bottom:
            self._put(len(self.analysis.table), board.point(pixel))

    def _chosen_row(self) -> int | None:
        grip = self.work["chosen"]
        return int(grip) if grip.isdecimal() and grip in self._grips() else None

    def toggle(self) -> None:
        """Set the chosen point aside, or bring it back."""
        if (row := self._chosen_row()) is not None:
            self._set({"aside": " ".join(map(str, sorted(self.analysis.aside ^ {row})))})

    def delete(self) -> None:
        if (row := self._chosen_row()) is not None:
            cells, others = self.analysis.cells(), sorted(self.analysis.aside - {row})
            self._rewrite(cells[: row + 1] + cells[row + 2 :])
            self._set({"chosen": "", "aside": " ".join(str(k - (k > row)) for k in others)})

    def key(self, key: str, with_shift: bool) -> None:
        grips, chosen = self._grips(), self.work["chosen"]
        order = sorted(grips, key=grips.__getitem__)
        if key == "+":
            self.add([length / 2 for length in self.size])
        elif chosen not in grips:
            self.choose(order[0] if order else "")
        elif key == " ":
            self.choose(order[(order.index(chosen) + (-1 if with_shift else 1)) % len(order)])
        elif key in _ARROWS:
            self._nudge(chosen, grips[chosen], _ARROWS[key], 20 if with_shift else 3)
        elif key == "Enter":
            self.toggle()
        else:
            self.delete()

    def _nudge(self, grip: str, old: tuple[float, float], way: Sequence[int], pixels: int) -> None:
        board = self._board()
        moved = board.point([at + pixels * sign for at, sign in zip(board.pixel(old), way)])
        x, y = (moved[0], old[1]) if way[0] else (old[0], moved[1])
        if grip in HANDLES:
            self._set({grip: cell(y)})
        else:
            self._put(int(grip), (x, y))

    # What to show: HTML, by the id of the element that it goes into

    def view(self) -> dict[str, str]:
        analysis, work, view = self.analysis, self.work, dict.fromkeys(_VIEW, "")
        view["example"] = views.options(["Examples…", *EXAMPLES])
        predicted: tuple[float, ...] = ()
        try:
            self._show_table(view)
            model = analysis.model
            analysis.follow_formula()
            if not analysis.is_hidden:
                view["inputs"] = "".join(views.prediction_inputs(model))
                view["prediction"], predicted = views.prediction(analysis)
            view["readout"] = views.fit_readout(analysis)
            view["problem"] = "".join(views.message(text, "note") for text in model.warnings)
            if work["plot"] or analysis.points is None:
                view["plot"] = self._picture(model)
        except Exception as error:  # Whatever went wrong, the controls must stay usable.
            is_known = isinstance(error, pr.RegressionError)
            words = error if is_known else f"pureregress failed on this table: {error!r}"
            view["problem"] = view["data-problem"] = views.message(words, "error")
            if not is_known:
                return {**view, "sheet": ""}
        if analysis.points is not None and not work["plot"]:
            self._show_board(view, predicted)
        if view["plot"] or work["plot"]:
            view["tools"] = views.tools(analysis)
        view["sheet"] = views.options(work["sheets"].splitlines() if work["file"] else [])
        return view

    def _show_table(self, view: dict[str, str]) -> None:
        analysis, work = self.analysis, self.work
        if work["file"] and not work["text"]:
            work["text"] = as_csv(analysis.cells())
        if len(sheets := analysis.sheets()) > 1:  # They stay on offer if another cannot be read.
            work["sheet"], work["sheets"] = sheets[0], "\n".join(sorted(sheets))
        view["x"] = view["y"] = views.options(analysis.table.columns)
        work["x"], work["y"] = analysis.axes

    def _picture(self, model: pr.Model) -> str:
        """The package's own figure, for what the board cannot show."""
        against = {"against": self.work["against"]} if self.work["against"] else {}
        figure = model.plot(self.work["plot"] or None, **against)
        return figure.render("svg", width=self.size[0], height=self.size[1])

    def _show_board(self, view: dict[str, str], predicted: tuple[float, ...]) -> None:
        analysis, work = self.analysis, self.work
        points = list((analysis.points or {}).values())
        if predicted:
            typed = pr.Table({"x": [work[f"at.{analysis.plotted[0]}"]]})
            x = typed._dataset.numbers("x").column[0]  # Read as the model read it.
            predicted = (float(x), *predicted)
        # The axes then hold still, or a point would run away from the hand that drags it.
        if not work["window"] or (work["x"], work["y"]) != analysis.plotted:
            work["x"], work["y"] = analysis.plotted
            new = [(predicted[0], predicted[1])] if predicted else []
            work["window"] = " ".join(map(str, window_for(points + new)))
        board = self._board()
        view["plot"] = board.svg(predicted)
        if analysis.is_guessing and view["readout"]:
            view["readout"] = views.guess_readout(board)
        if len(points) < 2 and len(analysis.table) == len(points):
            view["data-problem"] = ""
            view["problem"] = views.message("Add two points or more, to get a line.", "note")

    # Questions, which change nothing

    def tab(self, name: str) -> dict[str, Any]:
        try:
            return {"view": views.tab(self.analysis, name)}
        except pr.RegressionError as error:
            return {"view": {"report": views.message(error, "note"), "count": "", "headline": ""}}

    def link(self) -> dict[str, str]:
        fields = {key: self.work[key] for key in sorted(_IN_A_LINK) if self.work[key]}
        if self.work["file"]:  # The text that stands for it needs other settings.
            fields = {key: fields[key] for key in fields if key not in READING} | AS_WRITTEN
        link = urlencode(fields, safe=",")
        if len(link) > LONGEST_LINK:
            return {"refusal": "This table is too large for a link. Hand it out as a file."}
        return {"link": link}

    def report(self) -> dict[str, str]:
        if self.analysis.is_hidden:
            return {"refusal": "The report would give the best line away. Show that first."}
        try:
            report = views.report(self.analysis)
        except pr.RegressionError:
            return {"refusal": "There is no fit to report yet. The message by the plot says why."}
        return {"page": views.with_controls(report.render("html"), as_buttons=False)}


def _differences(old: Work, new: Work) -> set[str]:
    return {key for key in {*old, *new} if old.get(key, "") != new.get(key, "")}
