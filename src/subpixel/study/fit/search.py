"""A beam search for the shortest list of steps that explains every transition.

A neighbour differs by one step. Its constant is not guessed: it is read off the rows that are
still wrong, and its guard is learnt from the rows that it would mend and break.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from subpixel.study.evidence import Ints
from subpixel.study.fit.guards import Floats, learn_guard
from subpixel.study.fit.plainness import awkwardness, joined, pull_chains, size
from subpixel.study.fit.transitions import MOVE, Program, Run, Transitions
from subpixel.study.rule.language import (
    Action,
    Add,
    AtLeast,
    AtMost,
    Drag,
    Halve,
    Quantity,
    Set,
    Step,
)

MAX_STEPS = 9
"""Beyond this a list of steps is a table of what was seen, and no longer a rule."""

_BEAM = 5
_ROUNDS = 14
_PATIENCE = 2
_GUARDS_LEARNT = 14
_NEARLY_RIGHT = 8.0
_ERROR_COST = 8.0
_INEXACT_COST = 6.0


def search(rows: Transitions, starts: Iterable[Program], *, split: bool = True) -> list[Run]:
    """Every program tried, best first. Unless `split`, all steps lie after the move."""
    runs = _beam_search(rows, [(MOVE,), *starts], split=split)
    # The first search learns which pulls there are. The second begins with them, and so ends plain.
    if runs[0].error < _NEARLY_RIGHT:
        runs += _beam_search(rows, pull_chains(runs[0], split=split), split=split)
    return sorted({run.program: run for run in runs}.values(), key=cost)


def _beam_search(rows: Transitions, starts: Iterable[Program], *, split: bool) -> list[Run]:
    tried = {program: Run(program, rows) for program in starts}
    costs = {program: cost(run) for program, run in tried.items()}
    expanded: set[Program] = set()
    stale = 0
    for _ in range(_ROUNDS):
        best = min(costs.values())
        waiting = sorted((p for p in tried if p not in expanded), key=costs.__getitem__)
        for run in _varied(tried[program] for program in waiting):
            expanded.add(run.program)
            for neighbour in _neighbours(run, split=split):
                if neighbour.program not in costs:
                    tried[neighbour.program] = neighbour
                    costs[neighbour.program] = cost(neighbour)
        stale = 0 if min(costs.values()) < best - 1e-6 else stale + 1
        if stale == _PATIENCE:
            break
    return [tried[program] for program in sorted(tried, key=costs.__getitem__)]


def cost(run: Run) -> float:
    wrongness = _ERROR_COST * run.error + _INEXACT_COST * (not run.right.all())
    return size(joined(run.program)) + awkwardness(run) + wrongness


def _varied(runs: Iterable[Run]) -> list[Run]:
    """The first few, passing over a run that is wrong on the same rows as two before it."""
    chosen: list[Run] = []
    for run in runs:
        if sum(np.array_equal(run.right, other.right) for other in chosen) < 2:
            chosen.append(run)
        if len(chosen) == _BEAM:
            break
    return chosen


def _neighbours(run: Run, *, split: bool) -> Iterator[Run]:
    program = run.program
    for index, step in enumerate(program):
        if step is MOVE:
            continue
        without = Run(removed(program, index), run.rows, run)
        yield without
        yield from _guarded(_edited(run, index, when=()), index, without)
        yield from (Run(moved, run.rows, run) for moved in _after_the_pulls(program, index))
        if step.otherwise or (index and program[index - 1].when):
            yield _edited(run, index, otherwise=not step.otherwise)
        # Exactness leaves no wrong row to learn from, so a shorter form starts one step back.
        if run.right.all():
            yield from _insertions(without, split=split, most=_GUARDS_LEARNT // 3)
    if len(program) <= MAX_STEPS:
        yield from _insertions(run, split=split, most=_GUARDS_LEARNT)


def _insertions(run: Run, *, split: bool, most: int) -> Iterator[Run]:
    """Add one step, trying every place and learning guards for the ones that mend most."""
    if run.right.all():
        return
    trials = [
        (Run(program, run.rows, run), index)
        for index in range(0 if split else 1, len(run.program) + 1)
        for action in _proposals(run, index)
        for program in _inserted(run.program, index, action)
    ]
    distinct: dict[tuple[bytes, bool], tuple[Run, int]] = {}
    for trial, index in trials:
        distinct.setdefault((trial.right.tobytes(), index < trial.move), (trial, index))

    def promise(trial: tuple[Run, int]) -> float:
        gain = _gain(trial[0], run)
        return float(gain[gain > 0].sum() + 1e-4 * gain.sum())

    for trial, index in sorted(distinct.values(), key=promise, reverse=True)[:most]:
        yield from _guarded(trial, index, run)


def _proposals(run: Run, index: int) -> Iterator[Action]:
    """Actions that would mend the most wrong rows, if later steps add what they add now."""
    wrong = ~run.right
    weight = run.rows.weight[wrong]
    speed = run.speeds[index][wrong]
    wanted = run.rows.next_speed[wrong]
    wanted_here = wanted - (run.speeds[-1][wrong] - speed)
    yield from map(Add, _commonest(wanted_here - speed, weight))
    yield from map(Set, _commonest(wanted_here, weight))
    if index < len(run.program) and run.program[index] is not MOVE:
        # As the head of a chain, the new step runs in place of what follows.
        yield from map(Add, _commonest(wanted - speed, weight)[:1])
        yield from map(Set, _commonest(wanted, weight)[:1])
    for times in range(2, 6):
        if len(np.unique(speed[speed - (speed >> times) == wanted_here] >> times)) > 3:
            yield Drag(times)
    for times in (1, 2):
        for round_up, halved in ((False, speed >> times), (True, -(-speed >> times))):
            if len(np.unique(speed[halved == wanted_here])) > 2:
                yield Halve(times, round_up)


def _commonest(values: Ints, weight: Floats) -> list[int]:
    distinct, which = np.unique(values, return_inverse=True)
    order = np.argsort(-np.bincount(which, weight), kind="stable")
    return [int(value) for value in distinct[order[:2]]]


def _inserted(program: Program, index: int, action: Action) -> Iterator[Program]:
    """The step by itself, at the head of the chain after it, or at the end of the one before."""
    head, tail = program[:index], program[index:]
    if tail and tail[0].otherwise:
        yield (*head, Step((action,), otherwise=True), *tail)
        return
    yield (*head, Step((action,)), *tail)
    if tail and tail[0] is not MOVE:
        yield (*head, Step((action,)), replace(tail[0], otherwise=True), *tail[1:])
    if head and head[-1].when:
        yield (*head, Step((action,), otherwise=True), *tail)


def _guarded(always: Run, index: int, never: Run) -> Iterator[Run]:
    """The unguarded step at `index` with the guard that suits it, and as a limit if it is one."""
    gain = _gain(always, never)
    if not (gain > 0).any():
        return
    guard = learn_guard(always.seen_by(index), gain)
    yield _edited(always, index, when=guard)
    (action,) = always.program[index].do
    if isinstance(action, Add) and guard and not always.program[index].otherwise:
        yield always  # A pull that a cap spoils is mended later, by a limit.
    if isinstance(action, Set):
        for condition in guard:
            if condition.quantity is Quantity.SPEED:
                limit = AtLeast(action.value) if condition.below else AtMost(action.value)
                rest = tuple(other for other in guard if other is not condition)
                yield _edited(always, index, do=(limit,), when=rest)


def _gain(run: Run, before: Run) -> Floats:
    return run.rows.weight * (run.right.astype(np.int8) - before.right)


def _edited(run: Run, index: int, **changes: object) -> Run:
    step = replace(run.program[index], **changes)  # type: ignore[arg-type]
    return Run((*run.program[:index], step, *run.program[index + 1 :]), run.rows, run)


def _after_the_pulls(program: Program, index: int) -> Iterator[Program]:
    """A step that sets or limits the speed, moved below the next chain and raised by its pull."""
    step, rest = program[index], removed(program, index)
    (action,) = step.do
    start = next((i for i in range(index, len(rest)) if isinstance(rest[i].do[0], Add)), None)
    if start is None or not isinstance(action, Set | AtMost | AtLeast):
        return
    end = next((i for i in range(start + 1, len(rest)) if not rest[i].otherwise), len(rest))
    for pull in (other.do[0] for other in rest[start:end] if isinstance(other.do[0], Add)):
        raised = (replace(action, value=action.value + pull.value),)
        when = tuple(
            replace(c, value=c.value + pull.value * (c.quantity is Quantity.SPEED))
            for c in step.when
        )
        for guard in dict.fromkeys(((), when)):
            yield (*rest[:end], Step(raised, guard), *rest[end:])


def removed(program: Program, index: int) -> Program:
    head, tail = program[:index], program[index + 1 :]
    if tail and tail[0].otherwise and not program[index].otherwise:
        tail = (replace(tail[0], otherwise=False), *tail[1:])
    return head + tail
