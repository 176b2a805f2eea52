"""What would spoil the trials at one spot: a ceiling, a platform, a ledge or an enemy."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from subpixel.presses import Button, Presses
from subpixel.study.find.player import LOWEST_JUMP
from subpixel.study.lab import Axis, Lab
from subpixel.study.scripts import Script, presses, script
from subpixel.study.trials import LONGEST_JUMP, Ints, flight
from subpixel.study.walking import Track

PEACE = 500
"""Frames: the longest scripts of a study take about so long."""
_LEAST_PEACE = 120
_ENEMY = "an enemy or a hazard may be near."
_LONGEST_HOLD = 70
_HOLDS = (2, 6, 12, 20)
_SWAY = 1
"""Pixels by which a standing position may cycle."""
_SAME_HEIGHT, _SAME_FRAMES = 2, 3
"""A jump varies by this much with the frame of the press, where a game skips frames."""
_REST = 12
_DELAYS = (0, 5, 11, 19)
_LONGEST_WIND_UP = 40
_HOVER = 3
"""Pixels above the ground at which the player is kept, to jump with nothing overhead."""
_TOP_FRAMES = 12
_LOW_CEILING = 16
"""Pixels: a ceiling lower than this may stop even a player who is kept down."""
_STROLLS = (20, 60)
_LEAST_ROOM = 16
_RUN_UP, _ELBOW_ROOM = 64, 8
"""Pixels of level ground that are enough, on one side and on the other."""


class Harm(IntEnum):
    """The worst first."""

    NO_JUMP = 0
    HARRIED = 1
    """Disturbed so soon that nothing else can be told."""
    LANDING = 2
    CEILING = 3
    DISTURBED = 4
    CRAMPED = 5
    NONE = 6


@dataclass(frozen=True)
class Spoiler:
    harm: Harm
    margin: int
    """Among spoilers of one kind, more is better: pixels of jump, or frames of peace."""
    sentence: str


def spoilers(lab: Lab, upwards: Axis, across: Axis | None = None) -> tuple[str, ...]:
    """A sentence for each thing that would spoil a trial from this moment, the worst first.

    With `across` it also notices a push sideways, and a lack of room to walk.
    """
    return tuple(spoiler.sentence for spoiler in Spot(lab, upwards, across).spoilers())


class Spot:
    """The player at one moment. Each experiment is made when it is first needed."""

    def __init__(self, lab: Lab, upwards: Axis, across: Axis | None) -> None:
        self.lab, self.upwards, self.across = lab, upwards, across

    def spoilers(self) -> Iterator[Spoiler]:
        if self.height < LOWEST_JUMP:
            name = self.upwards.button.name
            yield Spoiler(Harm.NO_JUMP, 0, f"The player does not jump when {name} is held.")
            return
        if self.harried:
            yield self._moved(Harm.HARRIED)
            return
        for check in (self._landing, self._ceiling, self._disturbance, self._cramp):
            if spoiler := check():
                yield spoiler

    @cached_property
    def worst(self) -> Spoiler | None:
        return next(self.spoilers(), None)

    @property
    def rank(self) -> tuple[int, int]:
        """Higher is better."""
        if self.worst:
            return self.worst.harm, self.worst.margin
        less, more = self._room
        return Harm.NONE, min(more, _RUN_UP) + min(less, _ELBOW_ROOM)

    @property
    def ideal(self) -> bool:
        return not self.worst and (not self.across or self.rank[1] == _RUN_UP + _ELBOW_ROOM)

    @property
    def harried(self) -> bool:
        return self._standing < _LEAST_PEACE

    def stands(self, frames: int = _REST) -> bool:
        return bool(np.abs(self._play((False,) * frames)).max() <= _SWAY)

    def is_like(self, other: "Spot") -> bool:
        """The player stands, and jumps as high as there, and as promptly."""
        return self.stands() and abs(self.height - other.height) <= _SWAY and self.obeys()

    def obeys(self) -> bool:
        """A later press gives a jump as much later. An opponent who answers the press is freer."""
        lags = set()
        for delay in _DELAYS:
            pixels = self._play((False,) * delay + script(_LONGEST_WIND_UP))
            lags.add(_first(pixels[delay:] < -_SWAY))
        known = [lag for lag in lags if lag is not None]
        return len(known) == len(lags) and max(known) - min(known) <= _SAME_FRAMES

    @cached_property
    def height(self) -> int:
        return -int(self._full_jump[: self._airtime].min())

    @cached_property
    def _room(self) -> list[int]:
        """Pixels of level ground on each side, the fewer first."""
        if not (across := self.across):
            return [0, 0]
        y, sides = self.upwards.position, (Button.RIGHT, Button.LEFT)
        return sorted(max(Track.survey(self.lab, across, side, y).room, 0) for side in sides)

    @cached_property
    def _full_jump(self) -> Ints:
        pixels = self._play(script(_LONGEST_HOLD, frames=_LONGEST_HOLD + 30))
        return pixels if flight(pixels) else self._play(script(LONGEST_JUMP))

    @cached_property
    def _airtime(self) -> int:
        """Until the player is down again, or at rest somewhere else."""
        pixels = self._full_jump
        if above := flight(np.where(pixels < -_SWAY, pixels, 0)):
            return above.stop + 1
        return 1 + int(np.flatnonzero(np.abs(pixels - pixels[-1]) > _SWAY).max(initial=0))

    @property
    def _long_hold(self) -> int:
        """Let go before the landing, since in some games a held button jumps again."""
        return max(self._airtime - _REST // 2, self._airtime // 2, 1)

    def _play(self, buttons: Script) -> Ints:
        return self.lab.pixels(presses(buttons, self.upwards.button), self.upwards.position)

    def _landing(self) -> Spoiler | None:
        """Presses in the air are tried too, since a second jump reaches further."""
        frames = self._airtime
        top = max(int(self._full_jump[:frames].argmin()), 1)
        tries = [script(hold) for hold in (self._long_hold, *_HOLDS) if hold <= self._long_hold]
        for buttons in [*tries, script(top, 2, top)]:
            length = min(len(buttons) + frames + _REST, 2 * frames + _REST)
            end = self._play(buttons + (False,) * (length - len(buttons)))[-_REST // 2 :]
            if length < self._standing and np.ptp(end) <= _SWAY < abs(off := int(end[-1])):
                where = "higher, on a platform" if off < 0 else "lower, off a ledge"
                return Spoiler(Harm.LANDING, 0, f"A jump ends {abs(off)} px {where}.")
        return None

    def _ceiling(self) -> Spoiler | None:
        if self.upwards.position.is_drawn:
            return None
        free, where = self._free_height(), "with nothing in the way"
        if free is None or free < self.height - _SWAY or self.height < _LOW_CEILING:
            free, where = max((free or 0, where), (self._height_nearby(), "a few steps away"))
        if free <= self.height + _SWAY:
            return None
        return Spoiler(
            Harm.CEILING,
            self.height - free,
            f"Something overhead cuts the jump short: it rises {self.height} px, "
            f"and {free} px {where}.",
        )

    def _height_nearby(self) -> int:
        heights = [0]
        for way, frames in product((Button.RIGHT, Button.LEFT), _STROLLS):
            stroll = Presses.hold(way, frames) + Presses.hold(Button.NONE, _LONGEST_HOLD)
            there = Spot(self.lab.later(stroll), self.upwards, None)
            if there.stands(_LONGEST_HOLD):
                heights.append(there.height)
        return max(heights)

    def _free_height(self) -> int | None:
        """Put the rising player back down in every frame, and add up the way.

        None if the rise does not slow to its end, as when a game jumps until it reaches a height.
        """
        console, y = self.lab.rewind(), self.upwards.position
        number = y.read(console)
        place, put_back, heights = y.fraction(number), 0, [0]
        for _ in range(LONGEST_JUMP):
            console.step(self.upwards.button, video=False)
            before, number = number, y.read(console)
            place += int(y.moves(np.array([number]), before)[0])
            pixel = place // y.units
            heights.append(put_back - pixel)
            top = int(np.argmax(heights))
            if (highest := heights[top]) > _SWAY and (
                heights[-1] < highest - _SWAY or len(heights) > top + _TOP_FRAMES
            ):
                pairs = np.diff(heights[top % 2 : top + 1 : 2])
                return highest if len(pairs) and pairs[-1] < pairs.max() - _SWAY else None
            if (excess := -pixel - _HOVER) > 0:
                place, put_back = place + excess * y.units, put_back + excess
                number = (number + y.sign * excess * y.units) % y.modulus
                y.write(console, number)
        return None

    @cached_property
    def _standing(self) -> int:
        """Frames for which a player who is left alone stays put, up to `PEACE`."""
        still = Presses.hold(Button.NONE, PEACE)
        lifted = _first(np.abs(self.lab.pixels(still, self.upwards.position)) > _SWAY)
        return min(frame for frame in (lifted, self._push(still), PEACE) if frame is not None)

    def _moved(self, harm: Harm) -> Spoiler:
        cause = f"Left standing, the player is moved in frame {self._standing + 1}"
        return Spoiler(harm, self._standing, f"{cause}: {_ENEMY}")

    def _push(self, played: Presses) -> int | None:
        if not self.across:
            return None
        return _first(np.abs(self.lab.pixels(played, self.across.position)) > _SWAY)

    def _disturbance(self) -> Spoiler | None:
        if self._standing < PEACE:
            return self._moved(Harm.DISTURBED)
        if (frame := self._first_odd_jump()) is None:
            return None
        cause = f"The jump that begins in frame {frame + 1} goes astray"
        return Spoiler(Harm.DISTURBED, frame, f"{cause}: {_ENEMY}")

    def _first_odd_jump(self) -> int | None:
        """Jump again and again, and once more after standing: the dead may lie where they stood."""
        one = script(self._long_hold, frames=self._airtime + 2 * _REST)
        late = (False,) * (PEACE - len(one)) + one
        usual = self._play(one)
        for buttons in (one * max(PEACE // len(one), 2), late):
            pixels = self._play(buttons)
            pushed = self._push(presses(buttons, self.upwards.button))
            for start in range(buttons.index(True), len(buttons), len(one)):
                if pushed is not None and pushed < start + len(one):
                    return start
                if not _alike(pixels[start : start + len(one)], usual):
                    return start
        return None

    def _cramp(self) -> Spoiler | None:
        if not self.across or (room := self._room[1]) >= _LEAST_ROOM:
            return None
        sentence = f"A wall, a ledge or an enemy leaves only {room} px to walk in."
        return Spoiler(Harm.CRAMPED, room, sentence)


def _first(flags: NDArray[np.bool_]) -> int | None:
    return int(flags.argmax()) if flags.any() else None


def _alike(jump: Ints, usual: Ints) -> bool:
    return bool(
        abs(jump.min() - usual.min()) <= _SAME_HEIGHT
        and abs((jump < -_SWAY).sum() - (usual < -_SWAY).sum()) <= _SAME_FRAMES
        and abs(jump[-1]) <= _SWAY
    )
