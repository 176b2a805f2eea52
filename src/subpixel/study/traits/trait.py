"""What is reported of one part of the feel."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum

from subpixel.study.wording import wrapped
from subpixel.wording import counted

SPEED, ACCELERATION, FRAMES, PIXELS = "px a frame", "px a frame per frame", "frames", "px"


class Status(StrEnum):
    EXACT = "exact"
    APPROXIMATE = "approximate"
    ABSENT = "absent"
    NOT_TESTED = "not tested"


class UntestableError(Exception):
    """The experiment cannot be made. The message says why, as a sentence."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""

    @property
    def amount(self) -> str:
        unit = "frame" if (self.value, self.unit) == (1, FRAMES) else self.unit
        return f"{self.value:.4g} {unit}".strip()


@dataclass(frozen=True)
class Finding:
    text: str
    figures: tuple[Figure, ...] = ()
    is_present: bool = True


@dataclass(frozen=True)
class Trait:
    name: str
    status: Status
    text: str
    """What the player does, or why that could not be tested."""
    figures: tuple[Figure, ...] = ()
    error: float | None = None
    """If approximate: the most pixels by which the program left the game in its proof."""
    unseen_scripts: int = 0
    """Of that proof."""

    @property
    def verdict(self) -> str:
        scripts = f"on {counted(self.unseen_scripts, 'unseen script')}"
        if self.status is Status.APPROXIMATE:
            return f"approximate, since the program is not exact {scripts}"
        return f"exact {scripts}" if self.status is Status.EXACT else self.status.value

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "status": self.status.value,
            "text": self.text,
            "figures": [asdict(figure) for figure in self.figures],
            "error_pixels": self.error,
            "unseen_scripts": self.unseen_scripts,
        }


def describe_traits(traits: Iterable[Trait]) -> str:
    """For a terminal."""
    lines = ["The rest of the feel"]
    for trait in traits:
        lines += [f"  {trait.name.capitalize()}: {trait.verdict}.", wrapped(trait.text, "    ")]
    return "\n".join(lines)
