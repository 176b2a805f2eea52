"""The fitter's data: one row for each way in which a speed was seen to become the next.

The change in position shows the speed at the moment of the move, so every pair of frames is an
example by itself, and a candidate is scored on all of them at once without being played.

Between two moves lie the steps after the move in one frame, then the steps before the move in
the next. A `Program` lists them in that order, with the move between.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, assert_never

import numpy as np
from numpy.typing import NDArray

from subpixel.study.evidence import Ints
from subpixel.study.rule.language import (
    Add,
    AddCount,
    AtLeast,
    AtMost,
    Drag,
    Halve,
    Move,
    Quantity,
    Set,
    SpeedChange,
    Step,
)

Mask = NDArray[np.bool_]
Program = tuple[Step, ...]
Counters = dict[Quantity, Ints]

MOVE = Step((Move(),))


@dataclass(frozen=True)
class Transition:
    speed: int
    next_speed: int
    counters: tuple[int, ...]
    next_counters: tuple[int, ...]
    launch: bool = False
    """`speed` is the launch speed: no frame came before, so only the later steps apply."""


@dataclass(frozen=True)
class Transitions:
    """Distinct transitions, as columns."""

    speed: Ints
    next_speed: Ints
    counters: Counters
    next_counters: Counters
    continues: Mask
    weight: NDArray[np.float64]
    """Rows that differ only in their counters share a weight of 1."""

    @cached_property
    def every(self) -> Mask:
        return np.ones(len(self.speed), dtype=np.bool_)

    @classmethod
    def of(cls, rows: Sequence[Transition], quantities: Sequence[Quantity]) -> Self:
        """`quantities` names the counters of a row, the button first."""
        rows = list(dict.fromkeys(rows))
        kinds = np.array([(r.speed, r.next_speed, r.counters[0], r.next_counters[0]) for r in rows])
        _, kind, count = np.unique(kinds, axis=0, return_inverse=True, return_counts=True)

        def columns(values: list[tuple[int, ...]]) -> Counters:
            return dict(zip(quantities, np.array(values, dtype=np.int64).T.copy(), strict=True))

        return cls(
            speed=kinds[:, 0].copy(),
            next_speed=kinds[:, 1].copy(),
            counters=columns([row.counters for row in rows]),
            next_counters=columns([row.next_counters for row in rows]),
            continues=np.array([not row.launch for row in rows]),
            weight=1 / count[kind.ravel()],
        )


class Run:
    """A program played on every row, keeping what each step saw so that edits replay less."""

    def __init__(self, program: Program, rows: Transitions, like: "Run | None" = None) -> None:
        self.program = program
        self.rows = rows
        self.move = program.index(MOVE)
        shared = _shared_steps(program, like.program) if like else 0
        self.speeds: list[Ints] = like.speeds[: shared + 1] if like else [rows.speed]
        """The speed before each step, and after the last."""
        self._passed: list[Mask] = like._passed[:shared] if like else []
        for index in range(shared, len(program)):
            self._play(index)
        self.right: Mask = self.speeds[-1] == rows.next_speed

    @property
    def error(self) -> float:
        return float(self.rows.weight @ ~self.right)

    def seen_by(self, index: int) -> Counters:
        """What the conditions of the step at `index` look at."""
        counters = self.rows.counters if index <= self.move else self.rows.next_counters
        return {**counters, Quantity.SPEED: self.speeds[index]}

    def _play(self, index: int) -> None:
        step, speed = self.program[index], self.speeds[index]
        rows = self.rows
        if step.otherwise:
            waiting = self._passed[-1]
        elif index < self.move:
            waiting = rows.continues
        else:
            waiting = rows.every
        done = waiting
        counters = rows.counters if index <= self.move else rows.next_counters
        for condition in step.when:
            quantity, limit = condition.quantity, condition.value
            values = speed if quantity is Quantity.SPEED else counters[quantity]
            done = done & ((values < limit) if condition.below else (values >= limit))
        (action,) = step.do
        if isinstance(action, SpeedChange):
            speed = np.where(done, _changed(speed, action, counters), speed)
        self.speeds.append(speed)
        self._passed.append(waiting ^ done)


def _changed(speed: Ints, action: SpeedChange, counters: Counters) -> Ints | int:
    match action:
        case Add(value):
            return speed + value
        case AddCount(counter, every, value):
            return speed + value * (counters[counter] // every)
        case Drag(times):
            return speed - (speed >> times)
        case Set(value):
            return value
        case AtMost(value):
            return np.minimum(speed, value)
        case AtLeast(value):
            return np.maximum(speed, value)
        case Halve(times, round_up):
            return -(-speed >> times) if round_up else speed >> times
        case _:
            assert_never(action)


def _shared_steps(one: Program, other: Program) -> int:
    for index, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine is not theirs:
            return index
    return min(len(one), len(other))
