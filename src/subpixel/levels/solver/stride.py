"""Measuring the feel of the cartridge at hand, so that the search can guess what is in reach.

The level is wiped from memory and a floor put in its place. The hero is put back after each frame,
as on a treadmill, so the camera brings nothing new. All of it is then rewound.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat

from subpixel.levels.solver.atlas import Area
from subpixel.levels.solver.game import BLOCK, RING, ROWS, Game
from subpixel.presses import Button

LONGEST_JUMP = 400  # frames
_RUN_UP, _SETTLE, _LONGEST_WIND_UP = 120, 40, 60  # frames
_MOST_PRESSES = 4  # Of A in one jump.
_SHORT_JUMPS = 8
_STANDING_Y = (ROWS - 2) * BLOCK


@dataclass(frozen=True)
class Arc:
    """One measured flight: pixels above the floor, in each frame from the first press."""

    heights: tuple[int, ...]
    presses: tuple[int, ...] = ()
    """Frames with A down, then up, then down, and so on."""

    @property
    def height(self) -> int:
        return max(self.heights, default=0)

    @property
    def apex(self) -> int:
        return self.heights.index(self.height) + 1 if self.heights else 0

    def frames_above(self, height: int) -> float:
        """Until he is last so high. Below the floor, his last speed is carried on."""
        if height > 0:
            return max((n + 1 for n, each in enumerate(self.heights) if each >= height), default=0)
        last = self.heights[-5:-1] or (0,)
        return len(self.heights) - height / max((last[0] - last[-1]) / 3, 0.5)

    def frames_under(self, roof: int, height: int) -> float:
        """The same for a jump that may rise only to `roof`, and rises no faster than it falls."""
        if roof >= self.height or len(self.presses) > 1:
            return self.frames_above(height)
        falls = (
            self.frames_above(self.height - drop) - self.apex for drop in (roof, roof - height)
        )
        return max(0, min(sum(falls), self.frames_above(height)))


@dataclass(frozen=True)
class Stride:
    speed: float
    """Pixels a frame, at most."""
    can_run: bool
    """Whether B adds to it."""
    wind_up: int
    """Frames from a press of A until he rises."""
    standing: Arc
    jumps: tuple[Arc, ...]
    """At full speed: the plain jump, then any that more presses make higher or longer."""
    short_jumps: tuple[Arc, ...]
    """At full speed, with A let go early."""
    spring: Arc


def measure(game: Game, area: Area) -> Stride:
    before = game.console.snapshot()
    mill = _Treadmill(game, area)
    walking, running = mill.speed(Button.RIGHT), mill.speed(Button.RIGHT | Button.B)
    ahead = Button.RIGHT | Button.B if running > walking else Button.RIGHT
    standing = mill.jump(Button.NONE, (LONGEST_JUMP,))
    wind_up = next((n for n, height in enumerate(standing.heights) if height > 0), 0)
    mill.speed(ahead)
    mill.keep()
    jumps = tuple(_jumps(mill, ahead))
    holds = sorted({1 + jumps[0].apex * n // _SHORT_JUMPS for n in range(_SHORT_JUMPS)})
    short = tuple(mill.jump(ahead, (hold,)) for hold in holds)
    mill.lay_floor("SPRING")
    spring = mill.jump(ahead, (0, 1, LONGEST_JUMP))  # A press at once would be a plain jump.
    game.console.restore(before)
    return Stride(max(walking, running), running > walking, wind_up, standing, jumps, short, spring)


def jump_button(presses: Sequence[int]) -> Iterator[int]:
    """A or nothing, for each frame from the first press on."""
    for n, frames in enumerate(presses):
        yield from repeat(0 if n % 2 else int(Button.A), frames)
    yield from repeat(0)


def _jumps(mill: "_Treadmill", ahead: int) -> Iterator[Arc]:
    yield (plain := mill.jump(ahead, (LONGEST_JUMP,)))
    for is_late in (False, True):
        best = plain
        for _ in range(_MOST_PRESSES - 1):
            at = best.frames_above(min(BLOCK, best.height)) if is_late else best.apex
            held = max(1, int(at) - sum(best.presses[:-1]) - 2)
            more = mill.jump(ahead, (*best.presses[:-1], held, 2, LONGEST_JUMP))
            if more.height <= best.height + 2 and len(more.heights) <= len(best.heights) + 4:
                break
            best = more
        if best is not plain:
            yield best


class _Treadmill:
    def __init__(self, game: Game, area: Area) -> None:
        self._game = game
        camera = game.word("camera_x")
        self._x = max(
            range(camera + 32, camera + 100, BLOCK),
            key=lambda x: min((abs(door.spot.x - x) for door in area.doors), default=0),
        )
        self._start = game.console.snapshot()
        self.lay_floor("STONE")
        self._put("y_position", _STANDING_Y + game.top)
        self._put("x_position", self._x)
        for _ in range(_SETTLE):
            self._step(0)
        self.keep()

    def keep(self) -> None:
        """Each trial starts from here."""
        self._start = self._game.console.snapshot()

    def lay_floor(self, kind: str) -> None:
        game, names = self._game, self._game.symbols
        game.console.restore(self._start)
        grid = game.console.ram[names["GRID"] :][: RING * 16].reshape(RING, 16)
        grid[:] = names["SKY"]
        grid[:, names["TOP_ROW"] + ROWS - 1] = names[kind]
        game.console.ram[names["walker_state"] :][: names["MOST_WALKERS"]] = 0
        game.console.ram[names["lift_kind"] :][: names["MOST_LIFTS"]] = 0
        self.keep()

    def speed(self, buttons: int) -> float:
        self._game.console.restore(self._start)
        steps = [self._step(buttons) for _ in range(_RUN_UP)]
        return sum(steps[-24:]) / 24

    def jump(self, ahead: int, presses: tuple[int, ...]) -> Arc:
        game, heights = self._game, list[int]()
        game.console.restore(self._start)
        has_risen = is_falling = False
        for button in islice(jump_button(presses), LONGEST_JUMP):
            self._step(ahead | button)
            height = _STANDING_Y - game.y
            is_falling = is_falling or (has_risen and height < heights[-1])
            heights.append(height)
            has_risen = has_risen or height > 0
            if is_falling and height <= 0:
                break
            if not has_risen and len(heights) > _LONGEST_WIND_UP:
                return Arc((), presses)
        return Arc(tuple(heights), presses)

    def _step(self, buttons: int) -> int:
        self._game.step(buttons)
        moved = self._game.x - self._x
        self._put("x_position", self._x)
        return moved

    def _put(self, position: str, pixels: int) -> None:
        address = self._game.symbols[position] + 1
        self._game.ram[address : address + 2] = pixels.to_bytes(2, "little")
