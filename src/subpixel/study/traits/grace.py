"""Grace after a ledge: the frames in which a player who has left the ground may still jump."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from subpixel.study.traits.gaits import Gait
from subpixel.study.traits.leaps import SLACK, Leaps
from subpixel.study.traits.ledges import find_ledge
from subpixel.study.traits.rig import Hover, Rig, hold
from subpixel.study.traits.second_jump import MOST_COUNTED, AirJumps
from subpixel.study.traits.trait import FRAMES, Check, Figure, Finding, UntestableError
from subpixel.study.wording import frames

_LONGEST = 30
_FAILURES = 3
"""Presses in a row that must fail before the grace is taken to be over."""
_RUN_UPS = (12, 2, 5, 8, 17)
"""Pixels before a ledge, or frames before a lift. The first is fitted."""
_NO_LEDGE = " No ledge was within reach: a real one may give a frame less, or have its own rule."


@dataclass(frozen=True)
class _Drop:
    rig: Rig
    steps: int
    """Frames until the player has nothing underfoot."""
    leaps: Leaps
    air_jumps: AirJumps
    lift: int | None = None
    """The pixel to which the player is written in the last of those, where there is no ledge."""

    @property
    def _others(self) -> int:
        return self.rig.forward if self.rig.x else 0

    def frames_falling(self) -> int:
        """Frames after the ground is gone in which a press cannot be taken for one on landing."""
        hover = None if self.lift is None else Hover(self.steps - 1, self.lift)
        pads = hold(self._others, self.steps + _LONGEST + SLACK)
        moves = self.rig.play(pads, treadmill=bool(hover), hover=hover).down[self.steps :]
        first = next((frame for frame, move in enumerate(moves) if move > 0), None)
        if first is None:
            return 0
        # A slow fall in whole pixels has frames with no move.
        stops = (
            f for f in range(first, len(moves)) if moves[f] < 0 or not any(moves[f : f + SLACK])
        )
        return next(stops, len(moves)) - self.leaps.full.delay - 2

    def jumps(self, late: int) -> bool:
        """Whether a press in that frame off the ground jumps, and spends no jump in the air."""
        leaps, rig, spare = self.leaps, self.rig, self.air_jumps
        press = self.steps + late - 1
        one = spare.press or hold(rig.jump, leaps.full.delay + SLACK + 2)
        pads = hold(self._others, press) + [pad | self._others for pad in one]
        pads += one * spare.count
        if self.lift is not None:
            hover: Hover | None = Hover(self.steps - 1, self.lift)
        else:
            above = rig.y_now // rig.y.units + leaps.hover(0).pixel
            hover = Hover(press + len(one), above) if spare.count else None
        trace = rig.play(pads, treadmill=self.lift is not None, hover=hover)
        presses = range(press, len(pads), len(one))
        kicks = [leaps.kick(trace, frame) for frame in presses]
        return None not in kicks


def study_grace(leaps: Leaps, walk: Gait | None, air_jumps: AirJumps) -> Finding:
    if air_jumps.count == MOST_COUNTED:
        raise UntestableError("Every press in the air jumps, so grace could not be told apart.")
    reason = "No ledge is within reach, and a player who is written into the air does not fall."
    for real, drops in _ways_to_drop(leaps, walk, air_jumps):
        first = next(drops, None)
        if first is None or (room := min(first.frames_falling(), _LONGEST)) < _FAILURES:
            continue
        # Without a press that works, one that fails would show nothing.
        if not any(first.jumps(late) for late in range(0, -min(first.steps, SLACK), -1)):
            reason = "A press just before the ground is gone does not jump."
            continue
        grace = len(list(takewhile(first.jumps, range(1, room + 1))))
        if grace + _FAILURES > room:
            reason = (
                f"A press still jumps {frames(grace)} into the fall, as far as it was followed."
            )
            continue
        where = "after walking off a ledge" if real else "after being written into the air"
        caveat = "" if real else _NO_LEDGE
        figures = (Figure("grace", grace, FRAMES),)
        # The write comes between two frames, so the game cannot know of it in the next one's start.
        unnoticed = grace == 1 and not real
        if (not grace or unnoticed) and not any(
            map(first.jumps, range(grace + 2, grace + _FAILURES + 1))
        ):
            but = ", but in the first frame, before the game can have noticed" * unnoticed
            return Finding(f"No press jumps {where}{but}.{caveat}", figures)
        height = leaps.full.rise / leaps.rig.y.units
        check = Check.of(
            height * (drop.jumps(late) != (late <= grace))
            for drop in drops
            for late in sorted({(grace + 1) // 2, grace, grace + 1, grace + 2})
            if 1 - drop.steps <= late <= drop.frames_falling()
        )
        order = ", which may be only the order of the game's steps" * (grace == 1)
        text = f"A press still jumps for {frames(grace)} {where}{order}.{caveat}"
        return Finding(text, figures, check)
    raise UntestableError(reason)


def _ways_to_drop(
    leaps: Leaps, walk: Gait | None, air_jumps: AirJumps
) -> Iterator[tuple[bool, Iterator[_Drop]]]:
    if ledge := find_ledge(leaps):
        moments = filter(None, map(ledge.walk_off, _RUN_UPS))
        yield True, (_Drop(rig, steps, leaps, air_jumps) for rig, steps in moments)
    rig, lift = walk.rig if walk else leaps.rig, leaps.hover(0).pixel
    yield False, (_Drop(rig, steps, leaps, air_jumps, lift) for steps in _RUN_UPS)
