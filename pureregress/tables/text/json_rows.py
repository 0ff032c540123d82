"""JSON Lines, or an array of flat objects, as the cells that a CSV file would have."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import methodcaller
from typing import Any

from ...characters import quoted
from ...errors import RegressionError
from ..fields import pack
from .records import ROWS_IN_A_BATCH, Batch

_WORDS = {None: "", True: "TRUE", False: "FALSE"}
_TABLES = "A table in JSON is an array of flat objects, or one such object on each line."


class JsonRows:
    """The objects of a file. Its columns are their keys, so they may grow as it is read."""

    def __init__(self, name: str, start: str, blocks: Iterator[str], decimal: str | None) -> None:
        self.name, self._blocks = name, chain([start], blocks)
        # Numbers stay text, so that they are read exactly, with the mark of any that are strings.
        as_text = methodcaller("replace", ".", ",") if decimal == "," else str
        self._decoder = json.JSONDecoder(parse_float=as_text, parse_int=str, parse_constant=str)
        self.keys: list[str] = []
        self.has_lines = False  # The objects of an array go by their positions.
        with suppress(ValueError, RecursionError):
            self.has_lines = isinstance(json.loads(start.lstrip().partition("\n")[0]), dict)

    def batches(self) -> Iterator[Batch]:
        return self._of_lines() if self.has_lines else self._of_array()

    def _of_lines(self) -> Iterator[Batch]:
        number = 1
        for block in self._blocks:
            lines = {k: line for k, line in enumerate(block.split("\n"), number) if line.strip()}
            if lines:
                yield self._batch(list(lines), map(self._decoded, lines.values(), lines))
            number += block.count("\n")

    def _of_array(self) -> Iterator[Batch]:
        array = self._decoded("".join(self._blocks), 1)
        if array == []:
            raise RegressionError(f"{self.name} is an empty array. {_TABLES}")
        if not isinstance(array, list):
            raise RegressionError(f"{self.name} is a single JSON value, and has no rows. {_TABLES}")
        for start in range(0, len(array), ROWS_IN_A_BATCH):
            objects = array[start : start + ROWS_IN_A_BATCH]
            yield self._batch(range(start, start + len(objects)), objects)

    def _decoded(self, text: str, line: int) -> Any:
        try:
            return self._decoder.decode(text)
        except json.JSONDecodeError as error:
            place = f"{self.name}, line {line + error.lineno - 1}"
            problem = f"this is not valid JSON ({error.msg})"
            if error.msg == "Extra data":
                problem = "a second JSON value begins here. jq -c puts each on a line of its own"
            raise RegressionError(f"{place}: {problem}. {_TABLES}") from None
        except RecursionError:
            raise RegressionError(f"{self.name} is deeply nested JSON. {_TABLES}") from None

    def _batch(self, numbers: Sequence[int], objects: Iterable[Any]) -> Batch:
        rows = list(map(self._flat, numbers, objects))
        self.keys[:] = dict.fromkeys(chain(self.keys, *rows))
        columns = ([row.get(key) for row in rows] for key in self.keys)
        return Batch(numbers, [pack([_WORDS.get(v, v) for v in column]) for column in columns], {})

    def _flat(self, number: int, row: Any) -> Any:
        if not isinstance(row, dict):
            problem = f"this JSON is {'an array' if isinstance(row, list) else 'a bare value'}"
        elif nested := [key for key, value in row.items() if isinstance(value, (dict, list))]:
            problem = f"this JSON is nested, as {quoted(nested[0])} holds more values"
        else:
            return row
        place = f"line {number}" if self.has_lines else f"row {number} (from 0)"
        raise RegressionError(f"{self.name}, {place}: {problem}. {_TABLES}")
