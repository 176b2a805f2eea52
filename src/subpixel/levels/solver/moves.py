"""A move is what a player does from one footing to the next: wait, back up, run, jump and steer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from subpixel.levelfile.play import Pipe, Spot
from subpixel.levels.solver.game import BLOCK, Actor, Game
from subpixel.levels.solver.stride import LONGEST_JUMP, jump_button
from subpixel.presses import Button

_A, _B, _UP, _DOWN = map(int, (Button.A, Button.B, Button.UP, Button.DOWN))
_TOWARDS = {-1: int(Button.LEFT), 0: 0, 1: int(Button.RIGHT)}
_REACTION = 4  # Frames between changes of mind, which keeps a script short.
_SLIDING = 0.8  # px a frame: faster than a lift.
_BLOCKED = 12  # Frames without headway.
_NEAR_DOOR = 9, 7  # px across, and up or down.


@dataclass(slots=True)
class Move:
    """The parts come in this order, and each may be left out."""

    heading: int = 0
    """-1 for left, 1 for right."""
    runs: bool = False
    wait: int = 0
    back_up: int = 0
    """Frames, or until the floor ends."""
    approach: int = 0
    """Frames at most. It also ends at `until_x`, at a wall, and at the brink."""
    until_x: int | None = None
    brink: int = 0
    """How far ahead of his middle the floor must go on, in px. Below 0 he runs off it."""
    presses: tuple[int, ...] = ()
    """Frames with A down, then up, then down, and so on."""
    drift: int = 0
    drift_frames: int = 0
    """He steers that way for so long before he aims."""
    aim: Actor | int | None = None
    """What to land on, or at which x. With nothing he keeps his heading."""
    foresight: int = 8
    """Frames. With more he brakes sooner."""
    door: Spot | None = None


class Pilot:
    """Gives a move's buttons frame by frame, as it watches the game."""

    def __init__(self, game: Game, wind_up: int, speed: float, held: int) -> None:
        self._game, self._wind_up = game, wind_up
        self.speed = speed
        """Pixels a frame to the right, smoothed."""
        self._held = held

    def buttons(self, move: Move) -> Iterator[int]:
        game = self._game
        for buttons in self._parts(move):
            x = game.x
            self._held = buttons | self._door_button(move.door) if move.door else buttons
            yield self._held
            self.speed = (self.speed + game.x - x) / 2

    def _parts(self, move: Move) -> Iterator[int]:
        run = _B if move.runs else 0
        if not self._game.is_airborne:
            yield from self._wait(move.wait)
            yield from self._back_up(move)
            yield from self._approach(move, run)
            if move.presses and self._held & _A:
                yield self._held & ~_A
        yield from self._fly(move, run)

    def _wait(self, frames: int) -> Iterator[int]:
        sliding = _sign(self.speed)
        for _ in range(frames):
            if self.speed * sliding < _SLIDING:
                sliding = 0
            yield _TOWARDS[-sliding]

    def _back_up(self, move: Move) -> Iterator[int]:
        game, back = self._game, -move.heading
        for _ in range(move.back_up):
            ahead = max(0, int(self.speed * back * move.foresight))
            if game.is_airborne or not game.has_floor_at(game.x + BLOCK // 2 + back * ahead):
                return
            yield _TOWARDS[back]

    def _approach(self, move: Move, run: int) -> Iterator[int]:
        game, heading = self._game, move.heading
        blocked = 0
        for _ in range(move.approach):
            x = game.x + int(self.speed * self._wind_up if move.presses else 0)
            if move.until_x is not None and (x - move.until_x) * heading >= 0:
                return
            is_going = self.speed * heading > 0.1
            if is_going and not game.has_floor_at(x + BLOCK // 2 + heading * move.brink):
                return
            blocked = blocked + 1 if abs(self.speed) < 0.05 else 0
            if blocked > _BLOCKED:
                return
            yield _TOWARDS[heading] | run

    def _fly(self, move: Move, run: int) -> Iterator[int]:
        """The search ends a move when he lands. This ends it if he never leaves the ground."""
        game, way = self._game, move.heading
        patience = self._wind_up + 6 if move.presses else 0
        if not move.presses and move.aim is not None:
            patience = 40
        for frame, jump in enumerate(islice(jump_button(move.presses), LONGEST_JUMP)):
            if frame >= patience and not game.is_airborne:
                return
            if frame < move.drift_frames:
                way = move.drift
            elif move.aim is not None and (frame - move.drift_frames) % _REACTION == 0:
                aim = move.aim if isinstance(move.aim, int) else game.x_of(move.aim)
                miss = aim - game.x - self.speed * move.foresight
                way = _sign(miss) if abs(miss) > 3 else 0
            elif move.aim is None:
                way = move.heading
            yield _TOWARDS[way] | run | jump

    def _door_button(self, door: Spot) -> int:
        across, down = _NEAR_DOOR
        if abs(self._game.x - door.x) > across or abs(self._game.y - door.y) > down:
            return 0
        if door.pipe is Pipe.NONE:
            return _UP & ~self._held  # It must be a new press.
        return _DOWN if door.pipe is Pipe.BELOW else _UP


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
