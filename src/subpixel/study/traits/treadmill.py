"""The lifted player on a floor with no end, or with one edge, and in a fall with none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import pairwise
from math import inf
from types import SimpleNamespace
from typing import NamedTuple, Self

import numpy as np

from subpixel.codegen.movement import Movement
from subpixel.codegen.rule.playing import Gauge
from subpixel.codegen.rule.sentences import pixels
from subpixel.presses import Button
from subpixel.study.flat_ground import Floor, from_the_start, start_of, value_of
from subpixel.study.lift.exported import Exported
from subpixel.study.traits.trait import UntestableError

_BELT = 16
"""Pixels by which the player is put back, so that they keep their place within a cell."""
_SETTLING, _LONG_FALL, _LONGEST_CYCLE = 32, 64, 16  # frames


class Frame(NamedTuple):
    across: int
    """The move to the right, in the program's units."""
    down: int
    y: int
    """Whole pixels below the start, after the frame."""
    speed: int
    """The size of the program's speed across, if it has one."""


class Runner:
    """One player. It is copied for each experiment.

    Games made for 50 Hz, or for 30, skip frames in a cycle. Those are played, and not counted.
    """

    def __init__(self, movement: Movement, jump: Button, clear_at: int) -> None:
        self.floor, self._left = (
            Floor(movement),
            value_of(movement.x, start_of(movement)) + clear_at,
        )
        movement, self.x_units = from_the_start(movement, "x", clear_at)
        movement, self.y_units = from_the_start(movement, "y")
        self._exported = Exported(movement)
        self._player = self._exported.player()
        self.edge: float = inf
        """The first pixel with no floor, to the right of where the player began."""
        self._carried = 0
        self.hovers_at: int | None = None
        """The player is kept from coming down below this pixel."""
        self.hovers_for: float = inf  # frames
        self.skips: list[bool] = []
        self._frame = self._pad = 0
        self.skips = self._skips(jump)
        rest = self.play([0] * _SETTLING)
        self.standing = range(min(each.y for each in rest), max(each.y for each in rest) + 1)

    def _skips(self, jump: Button) -> list[bool]:
        """The cycle of frames in which a long fall stands still, if there is one."""
        runner = self.fork()
        top = min(each.y for each in self.fork().play(hold(0, 2) + hold(jump, _LONG_FALL)))
        played = runner.play(hold(0, 2))
        while len(played) < _LONG_FALL and played[-1].y > top:
            played += runner.play([jump])
        runner.hovers_at = top
        played += runner.play(hold(0, 3 * _LONG_FALL - len(played)))
        is_idle = [each.down == 0 and each.y < 0 for each in played[-_LONG_FALL:]]
        for length in range(2, _LONGEST_CYCLE + 1) if 0 < sum(is_idle) < len(is_idle) else ():
            if is_idle[length:] == is_idle[:-length]:
                return is_idle[-2 * _LONG_FALL % length :][:length]
        return []

    def fork(self) -> Self:
        twin = copy(self)
        twin._player = copy(self._player)
        return twin

    def after(self, pads: Iterable[int]) -> Self:
        (twin := self.fork()).play(pads)
        return twin

    def moved(self, across: int) -> Self:
        (twin := self.fork())._player.x += across * self.x_units
        return twin

    @property
    def x(self) -> int:
        return int(self._player.x // self.x_units + self._carried)

    @property
    def y(self) -> int:
        """In pixels from the start, as the program has it."""
        return int(self._player.y // self.y_units)

    def play(self, pads: Iterable[int]) -> list[Frame]:
        self._player.terrain = SimpleNamespace(at=self._kind_at)
        return [self._step(int(pad)) for pad in pads]

    def _step(self, pad: int) -> Frame:
        player = self._player
        x, y, pads = player.x, player.y, [pad]
        while self.skips and self.skips[(self._frame + len(pads) - 1) % len(self.skips)]:
            pads.insert(0, self._pad)  # A new press there could be lost.
        self._frame, self._pad = self._frame + len(pads), pad
        if len(list(self._exported.path(player, bytes(pads)))) < len(pads):
            raise UntestableError("On flat ground the player comes to an unexplored branch.")
        pixel, speed = player.y // self.y_units, abs(getattr(player, "x_speed", 0))
        frame = Frame(player.x - x, player.y - y, pixel, speed)
        belts, player.x = divmod(player.x, _BELT * self.x_units)
        self._carried += belts * _BELT
        self.hovers_for -= 1
        if (
            self.hovers_at is not None
            and self.hovers_for > 0
            and (excess := pixel - self.hovers_at) > 0
        ):
            player.y -= excess * self.y_units
        return frame

    def _kind_at(self, x: int, y: int) -> int:
        return self.floor.at(y) if x - self._left + self._carried < self.edge else self.floor.air


class Speedometer:
    """A speed across may have finer units than the moves that it makes."""

    def __init__(self, runner: Runner, steady: Sequence[Frame]) -> None:
        speeds, moves = (
            np.array(each) for each in zip(*((f.speed, f.across) for f in steady), strict=True)
        )
        self._gauge = Gauge.of(speeds, np.abs(moves), runner.x_units)
        self.units = self._gauge.units if self._gauge else runner.x_units

    def speeds(self, frames: Iterable[Frame]) -> list[int]:
        return [each.speed if self._gauge else abs(each.across) for each in frames]

    def usual_change(self, frames: Iterable[Frame]) -> int:
        """Of the speed from one frame to the next, where there is one."""
        changes = Counter(b - a for a, b in pairwise(self.speeds(frames)) if a != b)
        return changes.most_common(1)[0][0] if changes else 0

    def in_words(self, speed: int) -> str:
        return f"{pixels(speed, self.units)} a frame"


def hold(buttons: int | Button, frames: int) -> list[int]:
    return [int(buttons)] * frames
