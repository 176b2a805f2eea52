"""Whether a rule from a file is one that all its readers can take. Every fitted rule is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from subpixel.study.rule.language import (
    COUNTER_LIMIT,
    MAX_UNITS,
    Action,
    Add,
    AddCount,
    AtLeast,
    AtMost,
    Condition,
    Drag,
    Enter,
    Follow,
    Halve,
    Move,
    Place,
    Quantity,
    Rule,
    Set,
    Step,
)
from subpixel.study.rule.prose import MODES

_MOST_STEPS = 26
"""In a mode. The cartridge's source letters the steps of a chain."""
_MOST_PARTS = 8
"""Conditions in a step, or actions."""
_LONGEST_LAG = 16  # frames
_MOST_HALVINGS = 8
_PIXELS = 1 << 15  # Either way: what two bytes hold.
_TABLE_PIXELS = 1 << 7
_MEASURES = (Quantity.SPEED, Quantity.POSITION)


class RuleError(ValueError):
    """Its message says what is wrong, and in which step."""


@contextmanager
def within(mode: str, step: int) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise RuleError(f"in step {step} of `{mode:.40}`, {error}") from None


def check(rule: Rule, *, vertical: bool) -> None:
    """Raise `RuleError` unless it can be a jump, or if not `vertical` a walk."""
    _power_of_two("`units`", rule.units, MAX_UNITS)
    _measure("`start`", rule.start, rule)
    _measure("`start_speed`", rule.start_speed, rule)
    _between("`lag`", rule.lag, 0, _LONGEST_LAG)
    _between("`period`", rule.period, 1, COUNTER_LIMIT)
    _between("`start_clock`", rule.start_clock, 0, rule.period - 1)
    _between("the length of `skips`", len(rule.skips), 0, COUNTER_LIMIT)
    _check_names([mode.name for mode in rule.modes], vertical=vertical)
    for mode in rule.modes:
        _between(f"the number of steps in `{mode.name}`", len(mode.steps), 0, _MOST_STEPS)
        for number, step in enumerate(mode.steps, 1):
            with within(mode.name, number):
                if step.otherwise and number == 1:
                    raise RuleError("`otherwise` has no step before it")
                _check_step(step, rule)
                if not vertical:
                    _check_walking(step)
    ways = {each for each in rule.actions() if isinstance(each, Move | Follow)}
    if len(ways) > 1:
        raise RuleError("it moves in more than one way, by different grains or tables")


def _check_names(names: list[str], *, vertical: bool) -> None:
    if names[:1] != ["ground"]:
        raise RuleError("its first mode is not `ground`")
    if not vertical and len(names) > 1:
        raise RuleError("it has more than one mode")
    for index, name in enumerate(names):
        if name not in MODES:
            raise RuleError(f"{name!r:.40} is not one of the modes {', '.join(MODES)}")
        if name in names[:index]:
            raise RuleError(f"it has two modes called `{name}`")


def _check_step(step: Step, rule: Rule) -> None:
    _between("the number of conditions", len(step.when), 0, _MOST_PARTS)
    _between("the number of actions", len(step.do), 1, _MOST_PARTS)
    if any(isinstance(action, Enter) for action in step.do[:-1]):
        raise RuleError("an action follows `enter`, and would never be done")
    for condition in step.when:
        _check_condition(condition, rule)
    for action in step.do:
        _check_action(action, rule)


def _check_walking(step: Step) -> None:
    if any(isinstance(action, Enter | Follow | Place) for action in step.do):
        raise RuleError("`enter`, `follow` and `place` are only for a jump")
    if any(condition.quantity is Quantity.POSITION for condition in step.when):
        raise RuleError("only a jump can look at `position`")


def _check_condition(condition: Condition, rule: Rule) -> None:
    what = f"what `{condition.quantity}` is compared with"
    if condition.quantity in _MEASURES:
        _measure(what, condition.value, rule)
    elif condition.quantity is not Quantity.BUTTON:
        _between(what, condition.value, 0, COUNTER_LIMIT)
    elif condition.value != 1:
        raise RuleError("`button` is compared with something other than 1")


def _check_action(action: Action, rule: Rule) -> None:
    match action:
        case Add() | Set() | AtMost() | AtLeast():
            _measure("`value`", action.value, rule)
        case AddCount(counter, every, value):
            if counter in _MEASURES:
                raise RuleError(f"`{counter}` is not a counter")
            _power_of_two("`every`", every, (COUNTER_LIMIT + 1) // 2)
            _measure("`value`", value, rule)
        case Halve() | Drag():
            _between("`times`", action.times, 1, _MOST_HALVINGS)
        case Move(grain):
            _power_of_two("`grain`", grain, rule.units)
        case Follow(moves):
            _between("the length of `moves`", len(moves), 1, COUNTER_LIMIT + 1)
            for move in moves:
                _measure("an entry of `moves`", move, rule, _TABLE_PIXELS)
        case Place(position):
            _measure("`position`", position, rule)
        case Enter(mode):
            if all(each.name != mode for each in rule.modes):
                raise RuleError(f"it enters {mode!r:.40}, which the rule does not have")
        case _:
            assert_never(action)


def _measure(what: str, value: int, rule: Rule, pixels: int = _PIXELS) -> None:
    _between(what, value, -pixels * rule.units, pixels * rule.units - 1)


def _between(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise RuleError(f"{what} is {value!s:.20}, and must be from {least:,} to {most:,}")


def _power_of_two(what: str, value: int, most: int) -> None:
    if not 0 < value <= most or value.bit_count() != 1:
        raise RuleError(f"{what} is {value!s:.20}, and must be a power of two up to {most:,}")
