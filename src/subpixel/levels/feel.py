"""A jump and a walk, boiled down to what decides where a player can get."""

from dataclasses import dataclass
from typing import Self

from subpixel.codegen.rule.falling import arcs
from subpixel.codegen.rule.playing import paths
from subpixel.codegen.rule.program import Rule
from subpixel.errors import InputError
from subpixel.study import Study
from subpixel.study.stored import Rules

Arc = tuple[int, ...]
"""Pixels below the start after each frame. It goes on down, as if there were no ground."""

_HOLDS = (1, 3, 6, 10, 15, 20, 30, 255)  # frames
_LONGEST_ARC = 900  # frames
_FASTEST = 16  # px a frame
_WALK_FRAMES, _STEADY_FRAMES = 240, 64


@dataclass(frozen=True)
class Feel:
    name: str
    arcs: tuple[Arc, ...]
    """From a tap to the longest hold."""
    speed: float
    """Pixels a frame, across."""

    @classmethod
    def of(cls, found: Study | Rules, speed: float | None = None) -> Self:
        """Unless `speed` says otherwise, the player goes at the walk's top speed."""
        rules = found.rules if isinstance(found, Study) else found
        if speed is None:
            if rules.walk is None:
                mend = "Give the speed across, in pixels a frame, with --speed."
                raise InputError(f"the study of {rules.game} found no walk", mend=mend)
            speed = _top_speed(rules.walk)
        if not 0 <= speed <= _FASTEST:
            mend = f"Give --speed, from 0 to {_FASTEST} pixels a frame."
            raise InputError(f"a speed of {speed:g} is out of range", mend=mend)
        played = map(tuple, arcs(rules.jump, _HOLDS, _LONGEST_ARC).T.tolist())
        if not (jumps := tuple(arc for arc in dict.fromkeys(played) if min(arc) < 0)):
            raise InputError(
                f"the rule of {rules.game} never leaves the ground", mend="Study it again."
            )
        return cls(rules.game, jumps, speed)

    @property
    def height(self) -> int:
        return -min(map(min, self.arcs))

    @property
    def fall(self) -> Arc:
        """From rest, as after a knock on the head."""
        tap = self.arcs[0]
        return tuple(depth - min(tap) for depth in tap[tap.index(min(tap)) :])


def caveats_of(rules: Rules) -> tuple[str, ...]:
    """A sentence for each way in which a hero with these rules is not the game's."""
    caveats = [
        f"The study's {part} was not exact, so this one may differ from the game's."
        for part in rules.inexact
    ]
    if rules.walk is None:
        caveats.append("The study has no walk, so the hero keeps the lessons' own.")
    return tuple(caveats)


def _top_speed(rule: Rule) -> float:
    (places,) = paths(rule, [[1] * _WALK_FRAMES])
    return float(places[-1] - places[-1 - _STEADY_FRAMES]) / _STEADY_FRAMES / rule.units
