"""The rules in a study of the first release, read as programs.

Such a rule is a few modes, each a list of guarded steps on a speed and a position. Every frame its
counters advance, and then the steps of its mode run in order. docs/formats.md has the words.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field as Limits

from subpixel.analysis import algebra as al
from subpixel.analysis.branches import tidied
from subpixel.analysis.expressions import FALSE, TRUE, UNBOUNDED, Expr, Table, const, variable
from subpixel.analysis.program import Program, without_dead_state
from subpixel.analysis.statements import Assign, Block, If, Repeat, Statement, read
from subpixel.codegen.encoding import refusal, validated
from subpixel.codegen.movement import Constant, Enumeration, Field, Sort
from subpixel.codegen.rule.program import (
    DIRECTION,
    DOWN,
    GROUND,
    MOST_UNITS,
    SPEED,
    Rule,
    position_on,
    unit_of_length,
)

_LONG_AGO = 255
"""Counters start here, and stop here."""
_MOST_CHANGES = 16  # of mode, in one frame
_COUNTERS = ("since_press", "since_release", "frames", "frames_down", "frames_up", "presses")

_Lower = pydantic.BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)
_Counter = Literal[
    "button", "since_press", "since_release", "frames", "frames_down", "frames_up", "presses",
    "phase", "clock",
]  # fmt: skip
_Amount = Annotated[int, Limits(gt=-UNBOUNDED >> 2, lt=UNBOUNDED >> 2)]
_Power = Annotated[int, Limits(ge=1, le=MOST_UNITS), pydantic.AfterValidator(lambda n: _power(n))]
_Name = Annotated[str, _Lower, Limits(pattern=r"^[a-z_]{1,40}$")]
_Condition = tuple[
    Annotated[Literal["speed", "position", _Counter], _Lower], Literal["<", ">="], _Amount
]
_HELD = {("button", ">=", 1), ("frames_up", "<", 1)}
_NEEDS = {
    **dict.fromkeys(("add", "set", "at_most", "at_least"), ("value",)),
    **dict.fromkeys(("halve", "drag"), ("times",)),
    "add_count": ("counter", "every", "value"),
    "follow": ("moves",),
    "place": ("position",),
    "enter": ("mode",),
    "move": (),
}


def _power(number: int) -> int:
    if number.bit_count() != 1:
        raise ValueError("it must be a power of two")
    return number


class _Shape(pydantic.BaseModel, extra="forbid", defer_build=True):
    pass


class _Action(_Shape):
    action: Annotated[str, _Lower]
    value: _Amount = 0
    position: _Amount = 0
    grain: _Power = 1
    every: _Power = 1
    times: Annotated[int, Limits(ge=1, le=8)] = 1
    counter: Annotated[_Counter, _Lower] = "frames"
    moves: Annotated[list[_Amount], Limits(min_length=1, max_length=256)] = [0]
    mode: _Name = "ground"
    round_up: bool = False
    keep_fraction: bool = False
    at_once: bool = False

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.action not in _NEEDS:
            raise ValueError(f"the action is not one of {', '.join(_NEEDS)}")
        if missing := [each for each in _NEEDS[self.action] if each not in self.model_fields_set]:
            raise ValueError(f"`{missing[0]}` is missing")
        return self


class _Step(_Shape):
    do: Annotated[list[_Action], Limits(min_length=1, max_length=8)]
    when: Annotated[list[_Condition], Limits(max_length=8)] = []
    otherwise: bool = False


class _Mode(_Shape):
    name: _Name
    steps: Annotated[list[_Step], Limits(max_length=26)]


class _Rule(_Shape):
    units: _Power
    start: _Amount
    modes: Annotated[list[_Mode], Limits(min_length=1, max_length=16)]
    lag: Annotated[int, Limits(ge=0, le=16)] = 0
    start_speed: _Amount = 0
    skips: Annotated[list[bool], Limits(max_length=_LONG_AGO)] = []
    period: Annotated[int, Limits(ge=1, le=_LONG_AGO)] = 1
    start_clock: Annotated[int, Limits(ge=0, lt=_LONG_AGO)] = 0


def migrated(data: object, axis: str) -> Rule:
    """Raises `InputError`, with no path, for data of another shape."""
    old = validated(_Rule, data)
    names = [each.name for each in old.modes]
    steps = [step for mode in old.modes for step in mode.steps]
    actions = [action for step in steps for action in step.do]
    if len(set(names)) < len(names):
        raise refusal("two of its modes have one name")
    if lost := [each.mode for each in actions if each.action == "enter" and each.mode not in names]:
        raise refusal(f"it enters `{lost[0]}`, which is none of its modes")
    if any(each.action == "enter" for step in steps for each in step.do[:-1]):
        raise refusal("an action follows `enter`, and would never be done")
    if axis == "x" and any(each.action in ("enter", "follow", "place") for each in actions):
        raise refusal("`enter`, `follow` and `place` are only for a jump")
    return _Compiler(old, axis).rule()


class _Compiler:
    def __init__(self, old: _Rule, axis: str) -> None:
        self._old, self._axis = old, axis
        self._position = position_on(axis, old.units)
        self._edge = min(old.units << 10, UNBOUNDED >> 2)
        self._length = unit_of_length(old.units)
        actions = (each.action for mode in old.modes for step in mode.steps for each in step.do)
        self._follows_a_table = "follow" in actions
        self._speed_unit = (
            "in entries of the table" if self._follows_a_table else f"in {self._length} a frame"
        )
        self._starts: dict[Expr, int] = {self._position: old.start}
        self._constants: dict[tuple[str, int], Constant] = {}
        self._speed = self._field(SPEED, old.start_speed, -self._edge, self._edge - 1)
        self._mode = self._field("state", 0, 0, len(old.modes))
        self._heading = self._field("heading", 1, -1, 1)
        self._of = {name: self._field(name, _LONG_AGO, 0, _LONG_AGO) for name in _COUNTERS}
        self._of |= {
            "button": self._field("held", 0, 0, 1),
            "phase": self._field("phase", old.period - 1, 0, _LONG_AGO),
            "clock": self._field("clock", old.start_clock % old.period, 0, _LONG_AGO),
            "speed": self._speed,
            "position": al.total([(self._position, 1), (GROUND, -old.units * (axis == "y"))]),
        }
        self._next, self._at_once = variable("next_state", 0, 16), variable("at_once", 0, 1)

    def _field(self, name: str, start: int, low: int, high: int) -> Expr:
        self._starts[field := variable(name, min(low, start), max(high, start))] = start
        return field

    def rule(self) -> Rule:
        body: Block = (*self._counting(), *self._modes())
        if any(skips := self._old.skips):
            beat, table = (
                self._field("beat", 0, 0, _LONG_AGO),
                Table("SKIPPED", tuple(map(int, skips))),
            )
            body = If(al.is_zero(al.lookup(table, beat)), body), *_going_round(beat, len(skips))
        state = {name: name for name in self._starts}
        program = without_dead_state(Program(tidied(body), state, {self._axis: self._position}))
        meanings = {self._position: f"in {self._length}", self._speed: self._speed_unit}
        modes = Enumeration(tuple(enumerate(each.name.upper() for each in self._old.modes)))
        return Rule(
            self._axis,
            self._old.units,
            body := tidied(program.body),
            tuple(
                Field(each, self._starts[each], meanings.get(each, "")) for each in program.state
            ),
            tuple(each for each in self._constants.values() if each.variable in read(body)),
            {self._mode: modes, self._of["button"]: Sort.TRUTH},
        )

    def _counting(self) -> Iterator[Statement]:
        of, (pad,) = self._of, {DOWN if self._axis == "y" else DIRECTION}
        for frame in range(self._old.lag):
            late, seen = (
                self._field(f"late_{frame}", 0, pad.low, 1),
                variable(f"seen_{frame}", pad.low, 1),
            )
            yield from (Assign(seen, late), Assign(late, pad))
            pad = seen
        if self._axis == "x":  # It knew only forwards, and turns once it has all but stopped.
            actions = (each for step in self._old.modes[0].steps for each in step.do)
            grain = max(
                (each.grain << each.times * (each.action == "drag") for each in actions), default=1
            )
            can_turn = al.all_of([al.truth(pad), al.less(self._speed, const(grain))])
            yield If(can_turn, (Assign(self._heading, pad),))
            pad = al.is_zero(al.subtract(pad, self._heading))
        yield from (_counted(of[each]) for each in ("since_press", "since_release", "frames"))
        yield from (
            s for each in ("phase", "clock") for s in _going_round(of[each], self._old.period)
        )
        held = al.truth(of["button"])
        press = Assign(of["since_press"], FALSE), _counted(of["presses"])
        down = _counted(of["frames_down"]), If(al.not_(held), press)
        up = _counted(of["frames_up"]), If(held, (Assign(of["since_release"], FALSE),))
        yield If(al.truth(pad), down, up)
        yield Assign(of["button"], al.truth(pad))

    def _modes(self) -> Block:
        """A change of mode ends the steps. Those of the new one may follow in the same frame."""
        of, old, count = self._of, self._old, len(self._old.modes)
        dispatch = self._steps(old.modes[-1].steps)
        if count == 1:
            return dispatch
        for number, mode in reversed(list(enumerate(old.modes))[:-1]):
            dispatch = (If(al.equals(self._mode, number), self._steps(mode.steps), dispatch),)
        taking_off = (
            Assign(of["frames_down"], of["button"]),
            Assign(of["frames_up"], al.scale(of["button"], -1, 1)),
            Assign(of["presses"], TRUE),
        )
        # No count of frames is -1, so the one that follows is made to come out as 0.
        waiting = self._field("is_new", 0, 0, 1)
        change: Block = (
            If(al.equals(self._mode, 0), taking_off),
            Assign(self._mode, self._next),
            Assign(waiting, al.is_zero(self._at_once)),
            *(Assign(of[each], FALSE) for each in ("frames", "phase")),
        )
        turns = variable("turns", 0, _MOST_CHANGES)
        turn = (
            Assign(self._next, const(count)),
            Assign(self._at_once, FALSE),
            *dispatch,
            If(al.not_(al.equals(self._next, count)), change),
            Assign(turns, al.add(turns, 1)),
        )
        again = al.all_of([al.truth(self._at_once), al.less(turns, const(_MOST_CHANGES))])
        anew = Assign(of["frames"], FALSE), Assign(of["phase"], FALSE), Assign(waiting, FALSE)
        return If(al.truth(waiting), anew), Assign(turns, FALSE), Repeat(turn, again)

    def _steps(self, steps: Sequence[_Step]) -> Block:
        if not steps:
            return ()
        length = next((n for n, each in enumerate(steps) if n and not each.otherwise), len(steps))
        chain: Block = ()
        for step in reversed(steps[:length]):
            tests = (
                al.less(self._of[what], self._limit(what, value, step))
                for what, _, value in step.when
            )
            holds = (
                t if c[1] == "<" else al.not_(t) for t, c in zip(tests, step.when, strict=True)
            )
            deeds = tuple(each for action in step.do for each in self._action(action, step))
            chain = (If(al.all_of(holds), deeds, chain),) if step.when else deeds
        rest = self._steps(steps[length:])
        if rest and any(each.do[-1].action == "enter" for each in steps[:length]):
            rest = (If(al.equals(self._next, len(self._old.modes)), rest),)
        return chain + rest

    def _action(self, each: _Action, step: _Step) -> Iterator[Statement]:
        speed, position, units = self._speed, self._position, self._old.units
        set_speed = partial(Assign, speed)
        match each.action:
            case "move":
                bits = each.grain.bit_length() - 1
                stride = al.scale(al.shr(speed, bits), each.grain)
                on, back = (
                    Assign(position, al.total([(position, 1), (stride, n)])) for n in (1, -1)
                )
                yield on if self._axis == "y" else If(al.less(FALSE, self._heading), (on,), (back,))
            case "follow":
                yield Assign(
                    position, al.add(position, al.lookup(Table("MOVES", (*each.moves,)), speed))
                )
            case "add":
                yield set_speed(al.add(speed, self._named(each, step)))
            case "add_count":
                count = al.shr(self._of[each.counter], each.every.bit_length() - 1)
                yield set_speed(al.total([(speed, 1), (count, each.value)]))
            case "set":
                yield set_speed(self._named(each, step))
            case "at_most" | "at_least":
                limit = self._named(each, step)
                sides = (limit, speed) if each.action == "at_most" else (speed, limit)
                yield If(al.less(*sides), (set_speed(limit),))
            case "halve":
                yield set_speed(
                    al.shr(al.add(speed, each.round_up * ((1 << each.times) - 1)), each.times)
                )
            case "drag":
                yield set_speed(al.subtract(speed, al.shr(speed, each.times)))
            case "place":
                bits = (units.bit_length() - 1) * each.keep_fraction
                parts = (GROUND, units), (al.mod(position, bits), 1)
                yield Assign(position, al.total(parts, each.position >> bits << bits))
            case _:
                number = [mode.name for mode in self._old.modes].index(each.mode)
                yield Assign(self._next, const(number))
                yield Assign(self._at_once, const(each.at_once * 1))

    def _named(self, action: _Action, step: _Step) -> Expr:
        """A constant, called by its job."""
        if not action.value:
            return FALSE
        job, unit = _job(action, step, self._axis), self._speed_unit
        if self._follows_a_table:
            job = "ENTRIES_A_FRAME" if action.action == "add" else "TURNING_ENTRY"
        return self._constant(job, action.value, unit)

    def _limit(self, what: str, value: int, step: _Step) -> Expr:
        """The number in a condition, with a name if it is one to tune."""
        first = step.do[0]
        if what == "speed" and value not in (0, 1) and self._follows_a_table:
            return self._constant("TURNING_ENTRY", value, self._speed_unit)
        if what == "speed" and value > 1 and self._axis == "x" and first.action == "set":
            job = "TOP_SPEED_FROM" if first.value else "STOP_BELOW"
            return self._constant(job, value, self._speed_unit)
        if what == "position" and first.action == "place":
            return self._constant("LANDING_DEPTH", value, f"in {self._length}, below the ground")
        if what.startswith("frames") and value > 1 and _HELD.intersection(step.when):
            return self._constant("HOLD_LIMIT", value, "in frames")
        return const(value)

    def _constant(self, job: str, value: int, unit: str) -> Expr:
        key = job, value
        if key not in self._constants:
            twins = sum(each == job for each, _ in self._constants)
            edge = max(self._edge, 2 * abs(value))
            name = variable(f"{job}_{twins + 1}" if twins else job, -edge, edge - 1)
            self._constants[key] = Constant(name, value, unit)
        return self._constants[key].variable


def _job(action: _Action, step: _Step, axis: str) -> str:
    is_onwards, is_added = action.value > 0, action.action == "add"
    if axis == "x":
        if is_added:
            return "ACCELERATION" if is_onwards else "FRICTION"
        return "TOP_SPEED" if action.action == "at_most" else "START_SPEED"
    if is_added:
        pull = "HELD_PULL" if _HELD.intersection(step.when) else "PULL"
        return pull if is_onwards else "THRUST"
    if is_onwards and action.action == "set":
        is_fast = all(what == "speed" and how == ">=" and n > 0 for what, how, n in step.when)
        return "FALL_CAP" if is_fast else "FALL_START_SPEED"
    if is_onwards:
        return "LEAST_FALL_SPEED" if action.action == "at_least" else "FALL_CAP"
    if step.do[-1].action == "enter":
        return "LAUNCH_SPEED"
    return "CUT_SPEED" if action.action == "at_least" else "RISE_SPEED"


def _counted(counter: Expr) -> If:
    return If(al.less(counter, const(_LONG_AGO)), (Assign(counter, al.add(counter, 1)),))


def _going_round(counter: Expr, period: int) -> Block:
    onwards = Assign(counter, al.add(counter, 1))
    return (If(al.less(counter, const(period - 1)), (onwards,), (Assign(counter, FALSE),)),)
