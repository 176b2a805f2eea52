"""What the player was doing in each frame of play, and in which frames each assignment ran."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import Evaluator, Lanes, Truths
from subpixel.analysis.expressions import Expr
from subpixel.analysis.program import Program
from subpixel.analysis.statements import Assign, Block, If, Statement, inner_blocks
from subpixel.presses import Button
from subpixel.study.lift.evidence import Evidence

_FASTEST = 8
"""In pixels a frame. A longer move, as round the edge of a screen, says nothing of a speed."""
_SOON = 3  # frames


class Behaviour:
    """Each array has an entry for each frame."""

    def __init__(self, program: Program, evidence: Evidence) -> None:
        self._program, self._evidence = program, evidence
        self.before, self.after = evidence.state(program), evidence.state(program, after=True)
        self.pixels = {axis: Evaluator(self.after)(e) for axis, e in program.outputs.items()}
        self.moves = {
            axis: np.clip(self.pixels[axis] - Evaluator(self.before)(e), -_FASTEST, _FASTEST)
            for axis, e in program.outputs.items()
        }
        down = self.moves["y"]
        self.in_air: Truths = np.convolve(down != 0, np.ones(7), "same") > 1
        self.was_rising: Truths = sum(np.roll(down, n) for n in range(1, _SOON)) < np.zeros(1)
        self.will_rise: Truths = sum(np.roll(down, -n) for n in range(1, _SOON)) < np.zeros(1)
        self.will_fall: Truths = sum(np.roll(down, -n) for n in range(1, 3 * _SOON)) > np.ones(1)
        self.steering = self.held(Button.LEFT) | self.held(Button.RIGHT)
        self.facing = _last_not_zero(self.held(Button.RIGHT) * 1 - self.held(Button.LEFT))
        """1 since Right was last held alone, and -1 since Left was."""
        self.going = _last_not_zero(self.moves["x"])
        takes_off = self.will_rise & ~self.was_rising
        self.jump_button = max(
            (Button.A, Button.B, Button.UP), key=lambda each: likeness(self.new(each), takes_off)
        )

    def held(self, button: Button) -> Truths:
        return (self._evidence.samples.buttons & button.value).astype(np.bool_)

    def new(self, button: Button) -> Truths:
        return self.held(button) & ~np.roll(self.held(button), 1)

    def frames_of(self, body: Block, constants: Mapping[Expr, int]) -> dict[int, Lanes]:
        """Of each assignment, by its `id`. The body is the program's, in any form."""
        found: dict[int, list[Lanes]] = {}

        def note(statement: Statement, evaluator: Evaluator) -> None:
            if isinstance(statement, Assign):
                found.setdefault(id(statement), []).append(evaluator.lanes)

        count = len(self._evidence.samples)
        state = self.before | {name: np.full(count, value) for name, value in constants.items()}
        self._evidence.run(Program(body, self._program.state, {}), note, state)
        return {key: np.concatenate(each) for key, each in found.items()}


class Guarded(NamedTuple):
    statement: Assign
    tests: tuple[Expr, ...]
    """That hold when it runs, the outermost first."""
    block: Block
    """That it is in."""


def guarded(block: Block, tests: tuple[Expr, ...] = ()) -> Iterator[Guarded]:
    for each in block:
        if isinstance(each, Assign):
            yield Guarded(each, tests, block)
        elif isinstance(each, If):
            test = al.truth(each.value)
            yield from guarded(each.then, (*tests, test))
            yield from guarded(each.otherwise, (*tests, al.not_(test)))
        else:
            for inner in inner_blocks(each):
                yield from guarded(inner, tests)


def share(truths: Truths) -> float:
    return float(truths.mean()) if len(truths) else 0.0


def likeness(one: NDArray[np.generic], other: NDArray[np.generic]) -> float:
    """Their correlation, or 0 if either never changes."""
    if not len(one):
        return 0.0
    a, b = (each.astype(float) - each.mean() for each in (one, other))
    return (
        float((a * b).sum() / scale) if (scale := np.sqrt((a * a).sum() * (b * b).sum())) else 0.0
    )


def _last_not_zero(values: Lanes) -> Lanes:
    return values[np.maximum.accumulate(np.where(values != 0, np.arange(len(values)), 0))]
