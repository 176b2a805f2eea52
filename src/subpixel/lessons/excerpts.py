"""Cutting a routine, a macro or a stretch of constants out of the real source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from subpixel.asm import Assembly, limits
from subpixel.asm.lines import split_lines
from subpixel.errors import InputError
from subpixel.files import read_text
from subpixel.lessons.toml_file import unknown

_OPENS = re.compile(
    r"\.(if\w*|macro|mac|repeat|rept|tiles?|(?:level|area)(?!\s*[\x22'])|proc|scope)\b",
    re.IGNORECASE,
)
_CLOSES = re.compile(
    r"\.end(if|m|mac|macro|r|rep|repeat|tiles?|level|area|proc|scope)\b", re.IGNORECASE
)
_OTHERWISE = re.compile(r"\.else(if)?\b", re.IGNORECASE)
_WHOLE = re.compile(r"\.(proc|macro|mac)\s+(\w+)", re.IGNORECASE)
_LABEL = re.compile(r"[.@]?\w+:(?!=)\s*")
_ELSEWHERE = re.compile(
    r"\.(zeropage|bss|ram|code|rodata|chr|bank|segment|include|vectors|header|org)\b", re.IGNORECASE
)
_DEFINITION = re.compile(r"\s*[A-Za-z_]\w*:|[A-Za-z_]\w*\s*=")


@dataclass(frozen=True)
class Excerpt:
    path: Path
    first_line: int
    last_line: int
    text: str

    def holds(self, other: "Excerpt") -> bool:
        inside = self.first_line <= other.first_line and other.last_line <= self.last_line
        return inside and self.path == other.path


class _Place(NamedTuple):
    path: Path
    row: int
    is_one_line: bool


class Cutter:
    """The first assembly that has a name decides where it is."""

    def __init__(self, assemblies: Iterable[Assembly]) -> None:
        self._rows: dict[Path, list[str]] = {}
        self._places: dict[str, _Place] = {}
        for assembly in assemblies:
            files = set(assembly.files)
            for name, symbol in assembly.definitions.items():
                if (path := Path(symbol.path)) in files:
                    is_one_line = symbol.kind in ("constant", "variable")
                    self._places.setdefault(name, _Place(path, symbol.line - 1, is_one_line))
            for path in assembly.files:
                self._add_macros(path)

    def cut(self, wanted: str) -> Excerpt:
        """A name, or FIRST..LAST, with the comment above it."""
        names = [name.strip() for name in wanted.split("..", 1)]
        for name in names:
            if name not in self._places:
                raise unknown("label", name, self._places, "Name a label, constant or macro.")
        first, last = self._places[names[0]], self._places[names[-1]]
        if first.path != last.path or last.row < first.row:
            raise InputError(
                f"`{names[-1]}` does not follow `{names[0]}` in {first.path.name}",
                mend="Write FIRST..LAST for a stretch of one file, or one name on each line.",
            )
        rows, start = self._rows[first.path], first.row
        while start and _is_comment(rows[start - 1]) and not _runs_on(rows, start - 1):
            start -= 1
        stop = last.row + 1 if last.is_one_line else _end(rows, last.row)
        while stop < len(rows) and _runs_on(rows, stop):
            stop += 1
        return Excerpt(first.path, start + 1, stop, "\n".join(rows[start:stop]))

    def texts(self) -> dict[Path, str]:
        texts = {path: "\n".join(rows).rstrip() for path, rows in self._rows.items()}
        return {path: text for path, text in texts.items() if text and "\0" not in text}

    def _add_macros(self, path: Path) -> None:
        if path in self._rows:
            return
        try:
            rows = split_lines(read_text(path, limit=limits.SOURCE_BYTES))
        except InputError:
            rows = []  # A binary file.
        self._rows[path] = [row.expandtabs().rstrip() for row in rows]
        for index, row in enumerate(rows):
            if found := _WHOLE.match(row.strip()):
                self._places.setdefault(found[2], _Place(path, index, is_one_line=False))


def _is_comment(row: str) -> bool:
    return row.lstrip().startswith(";")


def _runs_on(rows: list[str], index: int) -> bool:
    """Whether this row only carries on the comment at the end of a statement above."""
    if not index or not _is_comment(rows[index]):
        return False
    column = rows[index].index(";")
    while index and _is_comment(rows[index]) and rows[index].index(";") == column:
        index -= 1
    return not _is_comment(rows[index]) and rows[index].find(";") == column


def _statement(row: str) -> str:
    text = row.strip()
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def _end(rows: list[str], start: int) -> int:
    """Past the routine's last statement: the next label, or the end of its block, ends it."""
    is_whole = bool(_WHOLE.match(rows[start].strip()))
    depth, stop = 0, start + 1
    for index in range(start, len(rows)):
        row, statement = rows[index], _statement(rows[index])
        if not row or _is_comment(row):
            continue
        if index > start and not is_whole:
            is_new = (
                _DEFINITION.match(row) or _WHOLE.match(statement) or _ELSEWHERE.match(statement)
            )
            if is_new or (not depth and (_CLOSES.match(statement) or _OTHERWISE.match(statement))):
                break
        depth += bool(_OPENS.match(statement)) - bool(_CLOSES.match(statement))
        if not depth:
            stop = index + 1
            if is_whole:
                break
    return stop
