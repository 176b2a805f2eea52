"""What is reported of one part of the feel, and how it earns its status."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import accumulate, zip_longest
from typing import Self, TypeVar

from subpixel.study.rule.encoding import encode
from subpixel.study.rule.language import Rule
from subpixel.study.wording import wrapped
from subpixel.wording import counted

Model = TypeVar("Model")
Case = TypeVar("Case")

SPEED, ACCELERATION, FRAMES, PIXELS = "px a frame", "px a frame per frame", "frames", "px"


class Status(StrEnum):
    EXACT = "exact"
    APPROXIMATE = "approximate"
    ABSENT = "absent"
    NOT_TESTED = "not tested"


class UntestableError(Exception):
    """The experiment cannot be made here. The message says why, as a sentence."""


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
class NamedRule:
    name: str
    rule: Rule
    from_speed: float | None = None
    """For a jump: the least speed across, in px a frame, at which it was seen."""


@dataclass(frozen=True)
class Check:
    """How a model did on scripts that it was not fitted to."""

    scripts: int = 0
    error: float = 0
    """Pixels: the furthest that the model was from the game on any frame."""

    @classmethod
    def of(cls, errors: Iterable[float]) -> Self:
        each = list(errors)
        return cls(len(each), max(each, default=0))

    def __add__(self, other: "Check") -> "Check":
        return Check(self.scripts + other.scripts, max(self.error, other.error))


@dataclass(frozen=True)
class Finding:
    text: str
    figures: tuple[Figure, ...] = ()
    check: Check | None = None
    """None if the experiment showed nothing."""
    rules: tuple[NamedRule, ...] = ()


@dataclass(frozen=True)
class Trait:
    name: str
    status: Status
    text: str
    """What the game does, or why that could not be tested."""
    figures: tuple[Figure, ...] = ()
    error: float | None = None
    """Pixels, if approximate."""
    unseen_scripts: int = 0
    rules: tuple[NamedRule, ...] = ()

    @classmethod
    def of(cls, name: str, finding: Finding) -> Self:
        text, figures, check = finding.text, finding.figures, finding.check
        if check is None:
            return cls(name, Status.ABSENT, text, figures)
        if not check.scripts:
            return cls(name, Status.NOT_TESTED, "It is there, but every check of it was spoilt.")
        status = Status.APPROXIMATE if check.error else Status.EXACT
        return cls(name, status, text, figures, check.error or None, check.scripts, finding.rules)

    @property
    def verdict(self) -> str:
        scripts = f"on {counted(self.unseen_scripts, 'unseen script')}"
        if self.status is Status.APPROXIMATE:
            return f"approximate, off by up to {self.error:.3g} px {scripts}"
        return f"exact {scripts}" if self.status is Status.EXACT else self.status.value

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "status": self.status.value,
            "text": self.text,
            "figures": [asdict(figure) for figure in self.figures],
            "error_pixels": self.error,
            "unseen_scripts": self.unseen_scripts,
            "rules": [
                {"name": each.name, "from_speed": each.from_speed, "rule": encode(each.rule)}
                for each in self.rules
            ],
        }


def describe_traits(traits: Iterable[Trait]) -> str:
    """For a terminal."""
    lines = ["The rest of the feel"]
    for trait in traits:
        lines += [f"  {trait.name.capitalize()}: {trait.verdict}.", wrapped(trait.text, "    ")]
    return "\n".join(lines)


def learn(
    fit: Callable[[list[Case]], Model],
    error: Callable[[Model, Case], float],
    batches: Iterable[Sequence[Case]],
) -> tuple[Model, Check]:
    """Fit the first batch, and check on the next. A batch that teaches something is fitted too.

    The check that is returned is always of a batch that the returned model never saw.
    """
    remaining = iter(batches)
    seen, unseen = list(next(remaining)), next(remaining)
    if not seen:
        raise UntestableError("Something in the level spoilt every trial.")
    model = fit(seen)
    while True:
        check = Check.of(error(model, case) for case in unseen)
        hopeless = check.error and any(error(model, case) for case in seen)
        if not check.error or hopeless or not (fresh := next(remaining, None)):
            return model, check
        seen, unseen = [*seen, *unseen], fresh
        model = fit(seen)


def drift(predicted: Iterable[int], seen: Iterable[int], units: int) -> float:
    """The most pixels by which two lists of moves part. The shorter ends by standing still."""
    gaps = accumulate(one - other for one, other in zip_longest(predicted, seen, fillvalue=0))
    return max(map(abs, gaps), default=0) / units


def px(value: int, units: int) -> str:
    """In pixels, with the game's own integer."""
    pixels = f"{value / units:.3g}"
    return f"{pixels} px" if units == 1 or not value else f"{pixels} px ({value}/{units})"
