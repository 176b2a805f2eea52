"""From a lifted player to the rule of one axis.

The level becomes flat ground, and the pad one button or one pair of directions. That program is
played on thousands of presses, and `analysis.specialising` keeps only what those needed.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count, product
from random import Random

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import FINISHED, Lanes, Run
from subpixel.analysis.expressions import FALSE, Expr, variable
from subpixel.analysis.program import Program, changed, renamed, without_dead_state
from subpixel.analysis.specialising import Specialiser
from subpixel.analysis.statements import Assign, Section, assigned, mapped, read, with_values
from subpixel.codegen.movement import BUTTONS, Enumeration, Field, Movement, Sort
from subpixel.codegen.rule.program import DIRECTION, DOWN, GROUND, SPEED, Rule
from subpixel.presses import Button
from subpixel.study.flat_ground import Floor, from_the_start, start_of, value_of
from subpixel.study.lift import NotLiftedError

_FRAMES = 520
"""Of each script: enough for a byte that counts them to come round, or to its limit."""
_JUMPS, _FALLS, _DROPS, _WALKS = 160, 16, 48, 48  # scripts
_MOVED_EVERY = 8  # frames of a fall, on average
_LONGEST_HOLDS = (2, 4, 8, 16, 40, 100)
_CLEAR, _FALLEN_THROUGH = -8, 24  # px from the ground
_SIGNS = Button.LEFT.value, Button.RIGHT.value
_RENAMED = {"buttons_before": "was_held", "direction": "heading"}


def jump_rule(movement: Movement, button: Button) -> Rule:
    """Raises `NotLiftedError` if the program cannot be played like that."""
    return _rule(movement, "y", al.scale(DOWN, button.value), 0)


def walk_rule(movement: Movement, clear_at: int) -> Rule:
    """`clear_at` is a place with room on both sides, in pixels to the right of the start."""
    right, left = al.less(FALSE, DIRECTION), al.less(DIRECTION, FALSE)
    pad = al.total([(right, Button.RIGHT.value), (left, Button.LEFT.value)])
    return _rule(movement, "x", pad, clear_at)


def _rule(movement: Movement, axis: str, pad: Expr, offset: int) -> Rule:
    floor, (button,) = Floor(movement), pad.variables
    movement, units = from_the_start(movement, axis, offset)
    start, position = start_of(movement), movement.fields[0].variable
    constants = {each.variable: each.value for each in movement.constants}
    body = mapped(movement.body, lambda each: each.body if isinstance(each, Section) else each)
    program = Program(
        with_values(body, lambda e: al.substituted(floor.answering(e), {BUTTONS: pad})),
        {name: name for name in start},
        {axis: position},
        frozenset([button, *constants]),
        {DIRECTION: (-1, 0, 1)},
    )
    program = without_dead_state(program)
    cases = _cases(program, button, position, units, start | constants)
    kept = {name for name in start if name.name == f"{axis}_{SPEED}"}
    kept |= {name for name, sort in movement.sorts.items() if isinstance(sort, Enumeration)}
    program = Specialiser(cases, position, units, kept, _SIGNS).specialised(program)
    return _named(_anchored(program, position, units), movement, units)


def _cases(
    program: Program, button: Expr, position: Expr, units: int, start: Mapping[Expr, int]
) -> dict[Expr, Lanes]:
    """The state and the pad of each frame of random presses, up to any stop.

    A walker is on a treadmill. A few jumpers are kept at the top of their jump, to meet a cap on
    the fall that no jump reaches. Others are moved as they fall, to land as from any height.
    """
    pads, rng = _pads(button), np.random.default_rng(0)
    lanes, names = np.arange(pads.shape[1]), program.inputs.union(program.state)
    state = {name: np.full(len(lanes), value) for name, value in start.items() if name in names}
    top, is_going = np.zeros(len(lanes), np.int64), lanes >= 0
    seen: dict[Expr, list[Lanes]] = {name: [] for name in (*state, button)}
    for pad in pads:
        run = Run(program.body, before := state | {button: pad})
        is_going = is_going & (run.endings == FINISHED)
        for name, values in before.items():
            seen[name].append(values[is_going])
        state = {name: run.variables[name] for name in state}
        pixels = state[position] // units
        if button is DOWN:
            top, is_going = np.minimum(top, pixels), is_going & (pixels < _FALLEN_THROUGH)
            is_falling = (top < _CLEAR) & (pixels > before[position] // units)
            is_moved = (lanes < _FALLS + _DROPS) & (pixels < _CLEAR)
            is_moved &= rng.integers(_MOVED_EVERY, size=len(lanes)) == 0
            heights = np.where(is_moved, rng.integers(top + _CLEAR, -2), pixels)
            pixels = is_falling * (pixels - np.where(lanes < _FALLS, top, heights))
        state[position] = state[position] - pixels * units
    if not len(seen[button][0]):
        raise NotLiftedError("On flat ground the player comes to a branch that play never took.")
    return {name: np.concatenate(each) for name, each in seen.items()}


def _pads(button: Expr) -> Lanes:
    """A column for each script. The first few have one hold, and the last a long wait."""
    rng, choices = Random("specialise"), range(button.low, button.high + 1)
    pads = np.zeros((_FRAMES, _WALKS if button is DIRECTION else _JUMPS), np.int64)
    for lane, script in enumerate(pads.T):
        at, longest = lane % 7, _LONGEST_HOLDS[lane % len(_LONGEST_HOLDS)]
        while at < _FRAMES:
            script[at:] = rng.choice(choices)
            at += rng.randint(1, longest) if rng.random() < 0.9 else rng.randint(20, 80)
    for lane, (held, frames) in enumerate(product((1, button.low), (12, 100, 400))):
        pads[:, lane], pads[:frames, lane] = 0, held
    pads[:, -1], pads[-80:, -1] = 0, 1
    return pads


def _anchored(program: Program, position: Expr, units: int) -> Program:
    """The cases had pixel 0 for the ground, or for the pixel on which a frame of the walk began."""
    first = al.shr(position, units.bit_length() - 1)
    pixel = GROUND if position.name == "y" else variable("first_pixel", first.low, first.high)
    moved = changed(
        program,
        {position: al.total([(position, 1), (pixel, -units)])},
        lambda _, value: [(position, al.total([(value, 1), (pixel, units)]))],
        {},
    )
    opening = () if pixel is GROUND else (Assign(pixel, first),)
    return without_dead_state(replace(program, body=opening + moved.body))


def _named(program: Program, movement: Movement, units: int) -> Rule:
    """The variables keep the names that they have in the movement, less the axis."""
    first, start = movement.fields[0], start_of(movement)
    position, meanings = first.variable, {each.variable: each.meaning for each in movement.fields}
    names, taken = dict[Expr, Expr](), {each.name for each in (position, DOWN, GROUND, DIRECTION)}
    own = sorted(assigned(program.body) - program.state.keys(), key=str)
    for old in (each for each in (*program.state, *own) if each is not position):
        stem = re.sub(r"(_\d+)*([#?].*)?$", "", old.name.removeprefix(f"{position.name}_"))
        stem = _RENAMED.get(stem, stem)
        options = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        taken.add(name := next(each for each in options if each not in taken))
        names[old] = variable(name, old.low, old.high)
    fields = [
        Field(
            names[old],
            value_of(each, start),
            meanings.get(old, "").replace(f"{position.name}_", ""),
        )
        for old, each in program.state.items()
        if old is not position
    ]
    fields.sort(key=lambda each: (each.variable.name != SPEED, each.variable.name))
    sorts: dict[Expr, Sort | Enumeration] = {
        new: Sort.TRUTH for new in names.values() if (new.low, new.high) == (0, 1)
    }
    cases = {old: sort for old, sort in movement.sorts.items() if isinstance(sort, Enumeration)}
    sorts |= {names[old]: sort for old, sort in cases.items() if old in names}
    body = renamed(program, names).body
    constants = tuple(each for each in movement.constants if each.variable in read(body))
    return Rule(position.name, units, body, (first, *fields), constants, sorts)
