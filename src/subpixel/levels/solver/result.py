"""What a search found: for each level, and as one script."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from subpixel.presses import Presses


class Verdict(StrEnum):
    FINISHED = "finished"
    OUT_OF_PLACES = "out of places"
    OUT_OF_BUDGET = "out of budget"
    NO_GOAL = "no goal"
    NOT_REACHED = "not reached"


_REASONS = {
    Verdict.OUT_OF_PLACES: "The search ran out of places to try. That does not prove that there is "
    "no way. A higher --effort tries each more often.",
    Verdict.OUT_OF_BUDGET: "The search ran out of its budget. A higher --effort goes on for "
    "longer.",
    Verdict.NO_GOAL: "It has no flag, pole or exit, in any area that its doors lead to.",
    Verdict.NOT_REACHED: "Neither A, Start nor the pause screen's skip led to it.",
}


class Place(NamedTuple):
    """Columns and rows count from 0, as in the level's text."""

    area: str
    column: int
    row: int
    columns: int

    def __str__(self) -> str:
        return f"column {self.column} of {self.columns}, row {self.row}, in {self.area}"


@dataclass(frozen=True)
class Attempt:
    """At one level."""

    number: int
    name: str
    verdict: Verdict
    frames: int = 0
    """Of play, from the level's start to `furthest`."""
    furthest: Place | None = None
    """The goal, or else the safe point that is nearest to it."""
    frames_searched: int = 0
    seconds: float = field(default=0, compare=False)
    """Of CPU time."""
    picture: Image.Image | None = field(default=None, repr=False, compare=False)
    """The way that he went, and where else he stood, if that was asked for."""

    @property
    def finished(self) -> bool:
        return self.verdict is Verdict.FINISHED

    def to_json(self) -> dict[str, object]:
        return {
            "level": self.number,
            "name": self.name,
            "finished": self.finished,
            "verdict": self.verdict.value,
            "frames": self.frames,
            "furthest": self.furthest and self.furthest._asdict(),
            "frames_searched": self.frames_searched,
            "seconds": round(self.seconds, 2),
        }


@dataclass(frozen=True)
class Solution:
    levels: tuple[Attempt, ...]
    script: str = field(repr=False)
    """The presses from power-on, with comments."""
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    """Those that were written."""

    @property
    def finished(self) -> bool:
        return all(level.finished for level in self.levels)

    @property
    def presses(self) -> Presses:
        return Presses.parse(self.script)

    def to_json(self) -> Mapping[str, object]:
        return {
            "finished": self.finished,
            "frames": len(self.presses),
            "levels": [level.to_json() for level in self.levels],
            "notes": list(self.notes),
            "files": [str(path) for path in self.files],
        }

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        width = max(len("name"), *(len(level.name) for level in self.levels))
        yield f"level  {'name':{width}}  finished  frames  search"
        for level in self.levels:
            yield (
                f"{level.number:5}  {level.name:{width}}  {'yes' if level.finished else 'no':8}  "
                f"{level.frames:6,}  {level.seconds:4.1f} s"
            )
        for level in self.levels:
            if not level.finished:
                how_far = f" It got as far as {level.furthest}." if level.furthest else ""
                yield f"\nLevel {level.number} was not finished.{how_far}"
                yield _REASONS[level.verdict]
