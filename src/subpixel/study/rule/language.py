"""A rule is a tiny program: a few modes, each an ordered list of guarded integer steps.

Every frame the counters advance, then the steps of the current mode run in order. A rule moves
along one axis and listens to one button. Positions grow downwards in a jump and forwards in a
walk, and pixel 0 is where the player stood.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

MAX_UNITS = 1 << 16
"""To a pixel: two bytes of fraction."""
COUNTER_LIMIT = 255
"""Counters stop here, as a byte on the cartridge does. They start here too: "long ago"."""


class Quantity(StrEnum):
    """What a condition can look at."""

    SPEED = "speed"
    POSITION = "position"
    BUTTON = "button"
    """1 while it is down."""
    SINCE_PRESS = "since_press"
    """Frames since the button went down: 0 on that frame."""
    SINCE_RELEASE = "since_release"
    FRAMES = "frames"
    """Frames already spent in this mode: 0 on its first."""
    FRAMES_DOWN = "frames_down"
    """Like the next two, counted from the frame that left the first mode, this frame included."""
    FRAMES_UP = "frames_up"
    PRESSES = "presses"
    PHASE = "phase"
    """Like `FRAMES`, but it goes round: after the rule's `period` less one comes 0."""
    CLOCK = "clock"
    """It goes round in the same way, and no mode or press restarts it."""


@dataclass(frozen=True)
class Condition:
    """`quantity >= value`, or `quantity < value` if `below`."""

    quantity: Quantity
    below: bool
    value: int


def below(quantity: Quantity, value: int) -> Condition:
    return Condition(quantity, True, value)


def at_least(quantity: Quantity, value: int) -> Condition:
    return Condition(quantity, False, value)


DOWN = at_least(Quantity.BUTTON, 1)
UP = below(Quantity.BUTTON, 1)
PRESSED = below(Quantity.SINCE_PRESS, 1)


@dataclass(frozen=True)
class Move:
    """Add the speed to the position, rounded down to a multiple of `grain` (a power of two)."""

    grain: int = 1


@dataclass(frozen=True)
class Follow:
    """Move by an entry of a table. In a rule with one, the "speed" is only the place in the table.

    Below 0 it gives the first entry, and past the end the last.
    """

    moves: tuple[int, ...]


@dataclass(frozen=True)
class Add:
    value: int


@dataclass(frozen=True)
class AddCount:
    """Add `value` to the speed for each whole `every` that a counter has reached."""

    counter: Quantity
    every: int
    """A power of two."""
    value: int


@dataclass(frozen=True)
class Drag:
    """Take off the speed divided by two `times` times, rounded down."""

    times: int


@dataclass(frozen=True)
class Set:
    value: int


@dataclass(frozen=True)
class AtMost:
    value: int


@dataclass(frozen=True)
class AtLeast:
    value: int


@dataclass(frozen=True)
class Halve:
    """Divide the speed by two, `times` times, rounding down or up."""

    times: int
    round_up: bool


@dataclass(frozen=True)
class Place:
    """Put the player at `position`, or only on its pixel if `keep_fraction`."""

    position: int
    keep_fraction: bool = False


@dataclass(frozen=True)
class Enter:
    """Leave this mode's steps. The new mode's run in this frame if `at_once`, else in the next."""

    mode: str
    at_once: bool = False


SpeedChange = Add | AddCount | Set | AtMost | AtLeast | Halve | Drag
Action = SpeedChange | Move | Follow | Place | Enter


@dataclass(frozen=True)
class Step:
    """Do the actions if all conditions hold.

    A step marked `otherwise` forms a chain with the one before it, and only the first step of a
    chain whose conditions hold is done.
    """

    do: tuple[Action, ...]
    when: tuple[Condition, ...] = ()
    otherwise: bool = False


@dataclass(frozen=True)
class Mode:
    name: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Rule:
    """The player starts in the first mode."""

    units: int
    """How many make a pixel: a power of two."""
    start: int
    """The fraction of a pixel at which the player stands."""
    modes: tuple[Mode, ...]
    lag: int = 0
    """Frames by which the rule sees the button late."""
    start_speed: int = 0
    """Not 0 where a standing player sinks and is put back, and is caught in the middle of that."""
    skips: tuple[bool, ...] = ()
    """A cycle, from the first frame on. In a frame marked true nothing happens or is counted."""
    period: int = 1
    start_clock: int = 0
    """What `CLOCK` is before the first frame."""

    def steps(self) -> Iterator[Step]:
        for mode in self.modes:
            yield from mode.steps

    def actions(self) -> Iterator[Action]:
        for step in self.steps():
            yield from step.do

    @property
    def grain(self) -> int:
        """The coarsest of its moves. Below this speed the player does not move."""
        return max((each.grain for each in self.actions() if isinstance(each, Move)), default=1)

    @property
    def table(self) -> tuple[int, ...]:
        """The moves that it follows, if it does."""
        return next((each.moves for each in self.actions() if isinstance(each, Follow)), ())


def chains(steps: tuple[Step, ...]) -> list[list[Step]]:
    """Group each step with the `otherwise` steps that follow it."""
    groups: list[list[Step]] = []
    for step in steps:
        if step.otherwise and groups:
            groups[-1].append(step)
        else:
            groups.append([step])
    return groups
