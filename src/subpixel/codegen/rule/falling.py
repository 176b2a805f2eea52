"""What a jump from flat ground needs among ledges and ceilings, found by playing it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from subpixel.analysis.evaluation import Lanes
from subpixel.analysis.expressions import Expr
from subpixel.codegen.rule.playing import State, start_of, states, stepped
from subpixel.codegen.rule.program import Rule

CLEARANCE = 64
"""Pixels above the ground. No rule feels for a floor that is so far down."""

_HOLDS = (1, 3, 8, 20, 70)
_WAITS = 8  # frames: a press may be lost in one, and a standing player may sink in a cycle
_LONGEST_JUMP, _AT_REST, _A_FALL = 300, 40, 60  # frames
_PRESSES_IN_A_FALL = 1, 20  # frames after the last
_LEAST_DROP = 16  # px


@dataclass(frozen=True)
class Falling:
    standing: range
    """The pixels on which a player at rest may be, from the ground."""
    off_a_ledge: Mapping[Expr, int]
    """Fields, as they are at the top of the highest jump. With these, any player begins to fall."""
    under_a_ceiling: Mapping[Expr, int]
    """Those that a rising player needs. So a second jump that is spent stays spent."""

    @classmethod
    def of(cls, jump: Rule) -> Self | None:
        """None if the jump does not rise and come down again."""
        scripts = [[0] * wait + [1] * hold for hold in _HOLDS for wait in range(_WAITS)]
        played = list(states(jump, [*scripts, [0] * (_LONGEST_JUMP + _AT_REST)]))
        pixels = np.array([each[jump.position] for each in played]) >> jump.bits
        standing = range(int(pixels[-_AT_REST:].min()), int(pixels[-_AT_REST:].max()) + 1)
        if len(standing) > _LEAST_DROP or pixels.min() >= standing.start:
            return None
        lane = len(scripts) - 1 - int(pixels[:, -2::-1].min(axis=0).argmin())
        heights = pixels[:, lane]
        first = int((heights < standing.start).argmax())
        top = first + int(
            np.flatnonzero(_first_flight(heights[first:], standing) == heights.min())[-1]
        )
        at_top = {each.variable: int(played[top][each.variable][lane]) for each in jump.fields[1:]}
        rising = _gathered(played[first : top + 1], lane)
        resting = _gathered(played[-_WAITS:], len(scripts))
        drops = _drops(jump, rising, at_top)
        if drops.min() < 0 or drops[-1].min() < _LEAST_DROP * jump.units:
            return None
        either = {name: np.concatenate([rising[name], resting[name]]) for name in rising}
        return cls(standing, _needed(jump, either, at_top), _needed(jump, rising, at_top))


def _first_flight(heights: Lanes, standing: range) -> Lanes:
    """A held button may jump again, and as high."""
    flight = heights[: int((heights >= standing.start).argmax()) or None]
    return flight if flight.min() == heights.min() else heights


def _gathered(played: list[State], lane: int) -> State:
    return {name: np.array([each[name][lane] for each in played]) for name in played[0]}


def _needed(jump: Rule, starts: State, fields: Mapping[Expr, int]) -> dict[Expr, int]:
    wanted, kept = _drops(jump, starts, fields), dict(fields)
    jumps_again = _jumps_again(jump, starts, fields)
    for name in fields:
        fewer = {each: value for each, value in kept.items() if each is not name}
        drops = _drops(jump, starts, fewer)
        # A clock that is left alone only shifts the fall by a frame here and there.
        if (
            drops.min() >= 0
            and (drops[2:] >= wanted[:-2]).all()
            and (drops[:-2] <= wanted[2:]).all()
            and _jumps_again(jump, starts, fewer) == jumps_again
        ):
            kept = fewer
    return kept


def _jumps_again(jump: Rule, starts: State, fields: Mapping[Expr, int]) -> list[bool]:
    """For each, at a new press early in the fall and at one late in it: whether that lifts them."""
    count = len(starts[jump.position])
    state = starts | {name: np.full(count, value) for name, value in fields.items()}
    up, rises = np.zeros(count, np.int64), list[bool]()
    for wait in _PRESSES_IN_A_FALL:
        *_, (_, state) = endless_fall(jump, state, up, wait)
        moves = [move for move, _ in endless_fall(jump, state, up + 1, _WAITS)]
        rises += (np.min(moves, axis=0) < 0).tolist()
    return rises


def _drops(jump: Rule, starts: State, fields: Mapping[Expr, int]) -> Lanes:
    """How far each has come down after each frame, with the button up, or as it was."""
    count = len(starts[jump.position])
    state = {name: np.tile(each, 2) for name, each in starts.items()}
    state |= {name: np.full(2 * count, value) for name, value in fields.items()}
    was_held = starts[jump.position] < -jump.units
    pads = np.concatenate([np.zeros(count, np.int64), was_held])
    drops = np.cumsum([move for move, _ in endless_fall(jump, state, pads, _A_FALL)], axis=0)
    far = CLEARANCE * jump.units  # Beyond it a speed may overflow.
    return np.where(np.maximum.accumulate(drops) < far, drops, far)


def endless_fall(
    jump: Rule, state: State, pads: Lanes, frames: int
) -> Iterator[tuple[Lanes, State]]:
    """The move and the state of each frame, for a player who is kept clear of the ground."""
    for _ in range(frames):
        clear = state[jump.position] % jump.units - CLEARANCE * jump.units
        state = stepped(jump, state | {jump.position: clear}, pads)
        yield state[jump.position] - clear, state


def arcs(jump: Rule, holds: tuple[int, ...], frames: int) -> Lanes:
    """A column for each hold: the pixel after each frame, with no ground to come back to."""
    state, rows = start_of(jump, len(holds)), []
    lifted, has_risen = np.zeros(len(holds), np.int64), np.zeros(len(holds), np.bool_)
    for frame in range(frames):
        before = state[jump.position]
        state = stepped(jump, state, (frame < np.array(holds)) * 1)
        place = state[jump.position]
        rows.append((place >> jump.bits) + lifted)
        has_risen |= place < -jump.units
        lift = (has_risen & (place >= before)) * np.maximum((place >> jump.bits) + CLEARANCE, 0)
        state[jump.position], lifted = place - (lift << jump.bits), lifted + lift
    return np.array(rows)
