"""Columns of numbers, a row for each frame, as a table, CSV or JSON.

Each form is made a line at a time, so that a million frames take no more memory than a thousand.
"""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from subpixel.console.watch import Values, exact
from subpixel.presses import Presses, spell

JSON_FORMAT = 1

_ROWS_AT_ONCE = 4096
_FORMULA_STARTS = ("=", "+", "-", "@")


def rows(
    presses: Presses, columns: Sequence[Values], shown: range | None = None
) -> Iterator[tuple[int, str, list[float]]]:
    """Each frame's number (from 1), its buttons, and its values. `shown` counts from 0."""
    shown = range(len(presses)) if shown is None else shown
    for start in shown[::_ROWS_AT_ONCE]:
        part = slice(start, min(start + _ROWS_AT_ONCE, shown.stop))
        buttons = map(spell, presses.pad1[part], presses.pad2[part], presses.switches[part])
        cells = zip(buttons, *(column[part].tolist() for column in columns), strict=True)
        for frame, (held, *values) in enumerate(cells, start=start + 1):
            yield frame, held, values


def table_lines(
    presses: Presses,
    columns: Sequence[tuple[str, Values]],
    flags: NDArray[np.bool_] | None = None,
    shown: range | None = None,
) -> Iterator[str]:
    """Aligned text, with a star beside each frame whose flag is set."""
    frames = _Column("frame", np.array([len(presses)]))
    layout = [_Column(title, values) for title, values in columns]
    titles = [frames.title + "  " * (flags is not None), *(column.title for column in layout)]
    yield "  ".join([*titles, "buttons"]) + "\n"
    for frame, buttons, values in rows(presses, [values for _, values in columns], shown):
        star = "" if flags is None else " *" if flags[frame - 1] else "  "
        cells = map(_Column.cell, layout, values)
        yield "  ".join([frames.cell(frame) + star, *cells, buttons]).rstrip() + "\n"


def csv_lines(presses: Presses, columns: Mapping[str, Values]) -> Iterator[str]:
    # A spreadsheet runs a cell that starts like a formula, unless a quote marks it as text.
    names = [f"'{name}" if name.lstrip().startswith(_FORMULA_STARTS) else name for name in columns]
    writer = csv.writer(_Echo(), lineterminator="\n")
    yield writer.writerow([_unused("frame", names), *names, _unused("buttons", names)])
    for frame, buttons, values in rows(presses, list(columns.values())):
        yield writer.writerow([frame, *map(exact, values), buttons])


def json_lines(summary: Mapping[str, Any], frames: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """One JSON object: its format, the summary's keys, and `frames`, a line for each."""
    yield f'{{"format": {JSON_FORMAT},\n'
    for key, value in summary.items():
        yield f" {json.dumps(key)}: {json.dumps(value)},\n"
    yield ' "frames": ['
    for index, frame in enumerate(frames):
        yield f"{',' if index else ''}\n  {json.dumps(frame)}"
    yield "]}\n"


class _Column:
    """Numbers lined up on their points, each with all of its digits and no idle zeros."""

    def __init__(self, title: str, values: Values) -> None:
        # A binary fraction has as many decimal places as binary ones.
        self._places = 0
        while np.any(values * 2**self._places % 1):
            self._places += 1
        extremes = values.min(initial=0), values.max(initial=0)
        self._width = max(cell_len(title), *(len(f"{each:.{self._places}f}") for each in extremes))
        self.title = " " * (self._width - cell_len(title)) + title

    def cell(self, value: float) -> str:
        text = f"{value:{self._width}.{self._places}f}"
        return text.rstrip("0").rstrip(".").ljust(self._width) if self._places else text


class _Echo:
    """A file for `csv.writer` that makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line


def _unused(title: str, names: Sequence[str]) -> str:
    """A game has a frame counter and a buttons byte too, and the user's name for them wins."""
    return _unused(f"_{title}", names) if title in names else title
