"""Find the button that jumps, and the bytes that hold the player's height and place across."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from subpixel.console.console import Console, describe_jam
from subpixel.errors import SubpixelError
from subpixel.presses import Button, Presses
from subpixel.study.find.digits import whole_position, widened
from subpixel.study.find.drawn import drawn_heights
from subpixel.study.find.nudges import ACROSS, DOWNWARDS, Lever, Nudger
from subpixel.study.find.position import Position
from subpixel.study.lab import Axis, Lab
from subpixel.study.scripts import presses, script
from subpixel.study.trials import LONGEST_JUMP, flight
from subpixel.studyfile import FORMAT

JUMP_BUTTONS = (Button.A, Button.B, Button.UP)
LOWEST_JUMP = 3  # px

_FRAMES_COMPARED = 60
_JUMP_MOMENTS = (8, 4, 16)
_WALK_MOMENTS = (4, 12)
_LEAP = 12
_STANDING_VALUES = 8
"""A standing player's fraction may cycle through a few values; a byte with more is not at rest."""
_FASTEST_RISE = 16
"""Pixels in a frame."""
_TAP = 4
_LIFT = 8


class NoJumpError(SubpixelError):
    """No button makes anything jump. The command line exits with status 1."""

    def __init__(self, tried: list[str], *, jammed: bool = False) -> None:
        super().__init__(tried)
        self.jammed = jammed
        self.tried = tried
        """A sentence for each button."""

    def __str__(self) -> str:
        return "\n".join(["No jump found.", *(f"  {sentence}" for sentence in self.tried)])

    def to_json(self) -> dict[str, object]:
        return {"format": FORMAT, "exact": False, "jumps": [], "tried": self.tried}


@dataclass(frozen=True)
class _Changes:
    """The bytes that a button changes, each with the bits ever set in it."""

    bits_used: dict[int, int]
    at_rest: set[int]


def find_jump(lab: Lab) -> Axis:
    still = lab.record(Presses.hold(Button.NONE, _FRAMES_COMPARED), lab.memory)
    if jam := _jam(lab.console):
        raise NoJumpError([f"With nothing pressed {jam}"], jammed=True)
    tried, jammed = [], False
    for button in JUMP_BUTTONS:
        if jam := _jam(lab.later(Presses.hold(button, LONGEST_JUMP)).console):
            tried.append(f"With {button.name} held {jam}")
            jammed = True
            continue
        changes = _changes(lab, button, still)
        verdicts, jumping = [], []
        for frames in _JUMP_MOMENTS:
            nudger = Nudger(lab.later(Presses.hold(button, frames)), button)
            for _, axis in _axes(nudger, changes, DOWNWARDS):
                if objection := _why_no_jump(lab, axis):
                    verdicts.append(f"${axis.position.addresses[-1]:04X} {objection}")
                elif _feels_the_ground(lab, axis, frames):
                    return axis
                else:
                    jumping.append(axis)
        if jumping:  # A jump may also be a fixed arc, which ends wherever the ground is.
            return jumping[0]
        tried.append(_what_was_tried(button, changes, list(dict.fromkeys(verdicts))))
    raise NoJumpError(tried, jammed=jammed)


def find_drawn_jump(lab: Lab) -> Axis | None:
    """For a game in which `find_jump` finds none."""
    axes = (axis for button in JUMP_BUTTONS for axis in drawn_heights(lab, button))
    return next((axis for axis in axes if not _why_no_jump(lab, axis)), None)


def find_walk(lab: Lab, y: Position, jump_button: Button | None = None) -> Axis | None:
    """The position across, with a direction that changes it."""
    # A player who is boxed in has room in the air.
    for jump, frames in product([Button.NONE, *filter(None, [jump_button])], _WALK_MOMENTS):
        start = lab.later(Presses.hold(jump, _LEAP * bool(jump)))
        still = start.record(Presses.hold(jump, _FRAMES_COMPARED), lab.memory)
        for button, back in permutations((Button.RIGHT, Button.LEFT)):
            nudger = Nudger(start.later(Presses.hold(button | jump, frames)), button | jump)
            player = _players_sprites(nudger, y)
            found = [
                (len(lever.sprites & player), axis)
                for lever, axis in _axes(nudger, _changes(start, button | jump, still), ACROSS)
                if lever.sprites & player
            ]
            if found:
                axis = replace(max(found, key=lambda candidate: candidate[0])[1], button=button)
                # A wall may stand in the way of the carry, and not of the borrow.
                going_back = Nudger(start.later(Presses.hold(back | jump, frames)), back | jump)
                return _widened(axis, going_back)
    return None


def copies(lab: Lab, axis: Axis) -> tuple[int, ...]:
    """Other bytes that equal a changing byte of the position on every frame of a movement."""
    memory = lab.record(Presses.hold(axis.button, _FRAMES_COMPARED), lab.memory)
    own = memory[:, [lab.memory.index(address) for address in axis.position.addresses]].T
    equal = [(trace == memory.T).all(axis=1) for trace in own if len(np.unique(trace)) > 4]
    found = (lab.memory[index] for same in equal for index in np.flatnonzero(same))
    return tuple(sorted(set(found).difference(axis.position.addresses)))


def _jam(console: Console) -> str | None:
    return None if console.jammed_at is None else describe_jam(console.jammed_at)


def _changes(lab: Lab, button: Button, still: NDArray[np.uint8]) -> _Changes:
    held = lab.record(Presses.hold(button, _FRAMES_COMPARED), lab.memory)
    changed = np.flatnonzero((held != still).any(axis=0)).tolist()
    bits = np.bitwise_or.reduce(held | still)
    return _Changes(
        bits_used={lab.memory[index]: int(bits[index]) for index in changed},
        at_rest={lab.memory[i] for i in changed if len(np.unique(still[:, i])) <= _STANDING_VALUES},
    )


def _axes(nudger: Nudger, changes: _Changes, direction: int) -> Iterator[tuple[Lever, Axis]]:
    keepers = nudger.keepers(list(changes.bits_used))
    lower_digits = {address: changes.bits_used[address] for address in keepers}
    explained: set[int] = set()
    for lever in nudger.levers((a for a in keepers if a in changes.at_rest), direction):
        if lever.address in explained:
            continue
        if position := whole_position(nudger, lever, lower_digits):
            explained.update(position.addresses)
            state = tuple(address for address in keepers if address not in position.addresses)
            yield lever, Axis(nudger.buttons, position, state)


def _widened(axis: Axis, nudger: Nudger) -> Axis:
    position = widened(nudger, axis.position)
    state = tuple(address for address in axis.state if address not in position.addresses)
    return Axis(axis.button, position, state)


def _why_no_jump(lab: Lab, axis: Axis) -> str | None:
    y = axis.position
    if np.ptp(lab.pixels(Presses.hold(Button.NONE, _FRAMES_COMPARED), y)) > 1:
        return "moves with no button held"
    # Held to the end, so that walking up the screen or hovering does not come back.
    pixels = lab.pixels(Presses.hold(axis.button, LONGEST_JUMP), y)
    if pixels.min() > -LOWEST_JUMP:
        return "does not rise"
    tapped = lab.pixels(presses(script(_TAP, frames=LONGEST_JUMP), axis.button), y)
    if (above := flight(pixels)) is None or (tapped.min() < -1 and not flight(tapped)):
        return f"rises and is not back where it stood within {LONGEST_JUMP} frames"
    if pixels[above.stop - 1] == pixels[above].min():
        return "rises and is then put back, without falling"
    if (leap := -np.diff(pixels[: above.stop], prepend=0).min()) > _FASTEST_RISE:
        return f"is put {leap} px higher in one frame, without rising"
    if not y.is_drawn and not Nudger(lab, Button.NONE).sprites_changed(_lifted(lab, y)):
        return "is not on the screen before the press"
    return None


def _feels_the_ground(lab: Lab, axis: Axis, frames: int) -> bool:
    """A player who is lifted in mid-air lands later, on the same ground. A camera does neither."""
    y, held = axis.position, Presses.hold(axis.button, LONGEST_JUMP)
    usual = lab.pixels(held, y)
    moment = lab.later(held[:frames])
    _lifted(moment, y)
    lifted = Lab(lab.console).pixels(held[frames:], y) + usual[frames - 1] - _LIFT
    landed, usually_landed = flight(lifted), flight(usual)
    return bool(
        landed
        and usually_landed
        and frames + landed.stop > usually_landed.stop
        and abs(lifted[-1] - usual[-1]) < _LIFT
    )


def _lifted(moment: Lab, y: Position) -> dict[int, int]:
    console = moment.rewind()
    y.write(console, (y.read(console) - _LIFT * y.sign * y.units) % y.modulus)
    return {address: console.peek(address) for address in y.addresses}


def _players_sprites(nudger: Nudger, y: Position) -> frozenset[int]:
    if y.is_drawn:
        return frozenset().union(*map(nudger.sprites_moved_by, JUMP_BUTTONS))
    return nudger.sprites_changed(_lifted(nudger.moment, y))


def _what_was_tried(button: Button, changes: _Changes, verdicts: list[str]) -> str:
    if not changes.bits_used:
        return f"Holding {button.name} changes nothing in memory."
    opening = f"Holding {button.name} changes {len(changes.bits_used)} of the bytes in memory."
    if not verdicts:
        return f"{opening} Writing to them moves no standing sprite up or down."
    return f"{opening} Writing to some moves a sprite, but {'; '.join(verdicts)}."
