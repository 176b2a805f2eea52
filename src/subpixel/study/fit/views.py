"""Two ways to see the speed: from the change in position, or from memory.

Many games keep the speed finer than the position and move by its upper bits alone. The change in
position then hides the bits that the rule works on, and the speed must be read where it is kept.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from subpixel.study.evidence import Evidence, Ints, Trial, first_difference
from subpixel.study.fit.transitions import MOVE, Program, Transition
from subpixel.study.rule.language import MAX_UNITS, Move, Quantity, Step
from subpixel.study.rule.simulator import State

_MAX_LAG = 3
_LONGEST_PERIOD = 16
_AGREEMENT = 0.8
"""Not every frame: a step between the move and the frame's end changes what memory shows."""


@dataclass(frozen=True)
class View:
    evidence: Evidence
    speeds: Callable[[Trial], Ints]
    grain: int = 1
    """Above 1, `speeds` are from memory at the end of each frame, not from the move."""
    period: int = 1
    beat: Quantity | None = None
    """A counter that goes round in `period` frames, for a pull that acts only on some of them."""
    turns: bool = False
    """After the first move that is not upwards comes another mode, which counts frames anew."""

    @property
    def split(self) -> bool:
        return self.grain == 1 and not self.turns

    @property
    def is_plain(self) -> bool:
        return self.split and self.beat is None

    def orders(self, program: Program) -> Iterator[tuple[Step, ...]]:
        """The ways in which a program can be a frame's steps, first to last."""
        move = program.index(MOVE)
        if self.split:
            yield (*program[move + 1 :], MOVE, *program[:move])
            return
        steps = program[1:]
        if self.turns:
            yield (*steps, MOVE)
            return
        for index in range(len(steps), -1, -1):
            if index == len(steps) or not steps[index].otherwise:
                yield (*steps[:index], Step((Move(self.grain),)), *steps[index:])

    def transitions(
        self, trial: Trial, frames: range, lag: int, quantities: Sequence[Quantity]
    ) -> Iterator[Transition]:
        """One for each of `frames`, the first of which starts from rest and begins a mode."""
        state, speed, is_rising = State(period=self.period), 0, self.turns
        speeds = self.speeds(trial).tolist()
        for frame, down in enumerate(((False,) * lag + trial.buttons)[: frames.stop]):
            counters = tuple(state[quantity] for quantity in quantities)
            state.begin_frame(down)
            if frame == lag:
                state.begin_jump()
            if frame == frames.start:
                state.begin_mode(at_once=True)
            if frame in frames:
                next_counters = tuple(state[quantity] for quantity in quantities)
                yield Transition(speed, speeds[frame], counters, next_counters)
                speed = speeds[frame]
                if is_rising and speed >= 0:
                    is_rising = False
                    state.begin_mode(at_once=False)


def plain_view(evidence: Evidence) -> View:
    return View(evidence, lambda trial: np.diff(trial.positions, prepend=evidence.start))


def views(
    evidence: Evidence, moving: Callable[[Trial], range], beats: Sequence[Quantity]
) -> Iterator[View]:
    """The likeliest first. A speed that changes only now and then hides a fraction or a timer."""
    plain = plain_view(evidence)
    spans = [(trial, list(moving(trial))) for trial in evidence.trials]
    moves = [plain.speeds(trial)[span] for trial, span in spans]
    period = _period(moves)
    if period == 1:
        yield plain
    memory = np.concatenate([trial.memory[span] for trial, span in spans])
    every_move = np.concatenate(moves)
    kept = _from_memory(evidence, every_move, memory) if every_move.any() else None
    # A timer beside a whole speed can pass for its fraction, but it never counts up to a half.
    if kept and (period == 1 or any((kept.speeds(t)[s] & kept.grain // 2).any() for t, s in spans)):
        yield kept
        kept = None
    if period > 1:
        yield from (replace(plain, period=period, beat=beat) for beat in beats)
        yield from filter(None, (kept, plain))


def lags(evidence: Evidence) -> list[int]:
    """The delays worth trying, from how soon two scripts that part ways show it."""
    trials = [evidence.still, *evidence.trials[:24]]
    delays = [_MAX_LAG]
    for one, other in combinations(trials, 2):
        parted = first_difference(np.array(one.buttons), np.array(other.buttons))
        shown = first_difference(one.positions, other.positions)
        if parted is not None and shown is not None:
            delays.append(max(shown - parted, 0))
    # Steps after the move explain one frame of delay without any lag.
    return sorted({max(min(delays) - 1, 0), min(delays)})


def _period(speeds: Iterable[Ints]) -> int:
    """The longest gap between changes of speed that is a common one."""
    gaps = np.concatenate([np.diff(np.flatnonzero(np.diff(each))) for each in speeds])
    counts = np.bincount(gaps[gaps <= _LONGEST_PERIOD], minlength=2)
    return int(max(np.flatnonzero(counts * 5 > len(gaps)), default=1))


def _from_memory(evidence: Evidence, moves: Ints, memory: NDArray[np.uint8]) -> View | None:
    bits = int(np.bitwise_or.reduce(moves))
    step = min(bits & -bits, evidence.units)
    changing = np.flatnonzero(np.ptp(memory, axis=0)).tolist()
    sample = slice(0, 400)
    best: tuple[float, float, tuple[int, ...], int, int] | None = None
    triples = [
        tuple(changing[i : i + 3][::way]) for i in range(len(changing) - 2) for way in (1, -1)
    ]
    for columns in [*permutations(changing, 1), *permutations(changing, 2), *triples]:
        number = _signed(memory[sample], columns)
        for sign in (1, -1):
            if found := _upper_bits(sign * number, moves[sample] // step):
                agreement, shift = found
                # Any byte does as the hidden one; the true one changes most predictably.
                roughness = _entropy(np.diff(_signed(memory, columns)))
                candidate = (-round(agreement, 1), roughness, columns, sign, shift)
                best = min(best or candidate, candidate)
    if best is None:
        return None
    _, _, columns, sign, shift = best
    if evidence.units // step << shift > MAX_UNITS:
        return None

    def finer(trial: Trial) -> Trial:
        return replace(trial, positions=trial.positions // step << shift)

    rescaled = replace(
        evidence,
        units=evidence.units // step << shift,
        start=evidence.start // step << shift,
        still=finer(evidence.still),
        trials=tuple(map(finer, evidence.trials)),
    )
    return View(rescaled, lambda trial: sign * _signed(trial.memory, columns), grain=1 << shift)


def _upper_bits(number: Ints, moves: Ints) -> tuple[float, int] | None:
    """How often, and shifted how far, the number gives this frame's move or the next."""
    shifts = np.arange(1, 13)
    upper = number >> shifts[:, None]
    agreement = np.maximum((upper == moves).mean(axis=1), (upper[:, :-1] == moves[1:]).mean(axis=1))
    best = int(agreement.argmax())
    hides_bits = (number & (1 << shifts[best]) - 1).any()
    if agreement[best] < _AGREEMENT or not hides_bits:
        return None
    return float(agreement[best]), int(shifts[best])


def _entropy(values: Ints) -> float:
    """Unlike a count of distinct values, it is hardly raised by the odd step that a limit cuts."""
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return round(float(-(shares * np.log2(shares)).sum()), 6)


def _signed(memory: NDArray[np.uint8], columns: tuple[int, ...]) -> Ints:
    number = memory[:, columns[-1]].view(np.int8).astype(np.int64)
    for lower in reversed(columns[:-1]):
        number = number << 8 | memory[:, lower]
    return number
