"""A rule as the constants, variables and statements of a class. A template lays them out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_never

from subpixel.study.export.dialects import Branch, Dialect, Lines
from subpixel.study.rebuild.constants import Constant
from subpixel.study.rebuild.steps import Routines
from subpixel.study.rule.language import (
    COUNTER_LIMIT,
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
    Mode,
    Move,
    Place,
    Quantity,
    Rule,
    Set,
    SpeedChange,
    Step,
    chains,
)
from subpixel.study.rule.prose import Voice
from subpixel.study.rule.simulator import Simulator

_COUNTERS = {
    Quantity.SINCE_PRESS: "frames since it went down",
    Quantity.SINCE_RELEASE: "frames since it was let go",
    Quantity.FRAMES: "frames already spent in this mode",
    Quantity.FRAMES_DOWN: "frames of this jump with it down",
    Quantity.FRAMES_UP: "frames of this jump with it up",
    Quantity.PRESSES: "presses in this jump",
    Quantity.PHASE: "frames in this mode, going round",
    Quantity.CLOCK: "all frames, going round",
}
_OF_THE_MODE = (Quantity.FRAMES, Quantity.PHASE)
_OF_THE_JUMP = (Quantity.FRAMES_DOWN, Quantity.FRAMES_UP, Quantity.PRESSES)
_LONGEST_RISE = 240


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    """One of "number" (a place or a speed), "int" (a small one) and "bool"."""
    start: str
    meaning: str


class Program:
    def __init__(self, rule: Rule, dialect: Dialect) -> None:
        self.rule, self.dialect = rule, dialect
        self.vertical = dialect.part == "jump"
        self.axis = "y" if self.vertical else "x"
        self._voice = Voice(rule, "the button" if self.vertical else "the direction", self.vertical)
        # The cartridge asks first, so that a constant has the same name here as in rebuilt.s.
        self._names = Routines(self._voice, fraction_bytes=2).constants
        self._used: set[str] = set()
        self._chains = {mode.name: list(_live_chains(mode)) for mode in rule.modes}
        steps = [step for each in self._chains.values() for chain in each for step in chain]
        actions = [action for step in steps for action in step.do]
        read = {condition.quantity for step in steps for condition in step.when}
        read |= {action.counter for action in actions if isinstance(action, AddCount)}
        self._counters = [counter for counter in _COUNTERS if counter in read]
        self.least_speed = rule.grain
        self.table = rule.table if any(isinstance(each, Follow) for each in actions) else ()
        self.skips = rule.skips if any(rule.skips) else ()
        self.modes = [mode.name.upper() for mode in rule.modes] if len(rule.modes) > 1 else []
        self.length = self._names.length

        self.routines = {f"{mode.name}_steps": self._routine(mode) for mode in rule.modes}
        self.frame = self._frame()
        self.fall = self._fall() if self.vertical else []
        self.fields = list(self._fields())
        self.pixel = self._in_pixels(dialect.field(self.axis))
        statements = [self.pixel, *(line for each in self.routines.values() for line in each)]
        self.divides = any("floor_div" in line for line in statements)

    @property
    def constants(self) -> list[Constant]:
        return [each for each in self._names.table if each.name in self._used]

    def _constant(self, name: str) -> str:
        """The spelling of a name that `Constants` gave. It gives a plain 0 as it is."""
        self._used.add(name)
        return name if name.isdigit() else self.dialect.constant(name)

    def _named(self, role: str, value: int, unit: str) -> str:
        return self._constant(self._names.named(role, value, unit))

    def _units(self) -> str:
        return self._named("UNITS", self.rule.units, "to a pixel")

    def _long_ago(self) -> str:
        return self._named("LONG_AGO", COUNTER_LIMIT, "counters stop here")

    def _in_units(self, pixels: str) -> str:
        return pixels if self.rule.units == 1 else f"{pixels} * {self._units()}"

    def _in_pixels(self, place: str) -> str:
        return place if self.rule.units == 1 else self.dialect.divided(place, self._units())

    def _assign(self, field: str, value: object, operator: str = "=") -> Lines:
        return self.dialect.statement(f"{self.dialect.field(field)} {operator} {value}")

    def _fields(self) -> Iterator[Field]:
        rule, dialect = self.rule, self.dialect
        start = self._in_units("start")
        if rule.start:
            start += f" + {self._named('START_FRACTION', rule.start, self.length)}"
        way = "downwards" if self.vertical else "to the right"
        yield Field(self.axis, "number", start, f"{self.length}, {way}")
        speed = "0"
        if rule.start_speed:
            role = "START_SINKING" if self.vertical else "START_DRIFT"
            speed = self._named(role, rule.start_speed, f"{self.length} a frame")
        meaning = f"{self.length} a frame, {way if self.vertical else 'forwards'}"
        yield Field("speed", "number", speed, "the entry of the table" if self.table else meaning)
        if self.vertical:
            yield Field("ground", "number", self._in_units("start"), f"{self.length}, {way}")
        else:
            yield Field("facing", "int", "1", "1 for right, -1 for left")
        if self.modes:
            yield Field("mode", "int", dialect.constant(self.modes[0]), "whose steps are done")
        held = "the button is down" if self.vertical else "the direction faced is held"
        yield Field("held", "bool", dialect.false, held)
        beats = {Quantity.PHASE: "-1", Quantity.CLOCK: str(rule.start_clock)}
        for counter in self._counters:
            yield Field(counter, "int", beats.get(counter) or self._long_ago(), _COUNTERS[counter])
        if self.skips:
            yield Field("beat", "int", "-1", "the place in the cycle of skipped frames")

    def _frame(self) -> Lines:
        """What follows the skipping and the lag, which each language does in its own way."""
        dialect = self.dialect
        lines = []
        if self.vertical:
            lines += self._assign("ground", self._in_units(dialect.local("ground_y")))
        lines += self._counting()
        lines += self._assign("held", "down")
        calls = [dialect.statement(dialect.call(name)) for name in self.routines]
        if not self.modes:
            return lines + calls[0]
        tests = [dialect.equals(dialect.field("mode"), dialect.constant(m)) for m in self.modes]
        return lines + dialect.branches(list(zip([*tests[:-1], ""], calls, strict=True)))

    def _counting(self) -> Lines:
        dialect = self.dialect

        def advance(*counters: Quantity) -> Lines:
            return [line for c in counters if c in self._counters for line in self._advance(c)]

        def restart(counter: Quantity) -> Lines:
            return self._assign(counter, 0) if counter in self._counters else []

        lines = advance(Quantity.SINCE_PRESS, Quantity.SINCE_RELEASE, *_OF_THE_MODE, Quantity.CLOCK)
        now, before, no = "down", dialect.field("held"), dialect.negated
        for test, body in (
            ([now, no + before], restart(Quantity.SINCE_PRESS) + advance(Quantity.PRESSES)),
            ([before, no + now], restart(Quantity.SINCE_RELEASE)),
            ([now], advance(Quantity.FRAMES_DOWN)),
            ([no + now], advance(Quantity.FRAMES_UP)),
        ):
            if body:
                lines += dialect.branches([(dialect.both.join(test), body)])
        return lines

    def _advance(self, counter: Quantity) -> Lines:
        variable = self.dialect.field(counter)
        if counter in (Quantity.PHASE, Quantity.CLOCK):
            period = self._named(f"{self.dialect.part.upper()}_PERIOD", self.rule.period, "frames")
            return self._assign(counter, f"({variable} + 1) % {period}")
        return self.dialect.count(variable, self._long_ago())

    def _fall(self) -> Lines:
        """Go on as from the top of the highest jump, when all thrust and hold time are spent."""
        player = _at_the_top(self.rule)
        top, mode = player.state, player.mode
        if top.position >= 0:  # A rule that is not exact may never rise.
            mode = next((each.name for each in self.rule.modes if _lands(each)), mode)
        lines = self._assign("mode", self.dialect.constant(mode.upper())) if self.modes else []
        lines += self._assign("speed", top.speed if self.table else 0)
        for counter in self._counters:
            if counter in _OF_THE_MODE + _OF_THE_JUMP:
                let_go = int(counter is Quantity.FRAMES_UP)  # So that holding it gives no lift.
                lines += self._assign(counter, max(top[counter], let_go))
        return lines

    def _routine(self, mode: Mode) -> Lines:
        lines: Lines = []
        groups = self._chains[mode.name]
        for chain in groups:
            lines += [line for s in chain for line in self.dialect.comment(self._voice.sentence(s))]
            branches = [self._branch(step, mode, last=chain is groups[-1]) for step in chain]
            lines += self.dialect.branches(branches) if chain[0].when else branches[0][1]
        return lines

    def _branch(self, step: Step, mode: Mode, *, last: bool) -> Branch:
        test = self.dialect.both.join(self._condition(each, step) for each in step.when)
        body: Lines = []
        for action in step.do:
            body += self._action(action, step, mode)
            if isinstance(action, Enter):
                return test, body if last else body + self.dialect.statement("return")
        return test, body

    def _condition(self, condition: Condition, step: Step) -> str:
        dialect, quantity, below = self.dialect, condition.quantity, condition.below
        if quantity is Quantity.BUTTON:
            return dialect.negated * below + dialect.field("held")
        comparison = "<" if below else ">="
        if quantity is Quantity.POSITION:
            depth = self._constant(self._names.for_condition(condition, step))
            return f"{dialect.field(self.axis)} {comparison} {self._from_ground(depth)}"
        variable = dialect.field(quantity)
        if condition.value != 1:
            value = self._constant(self._names.for_condition(condition, step))
            return f"{variable} {comparison} {value}"
        if not below:
            return f"{variable} > 0"
        return f"{variable} <= 0" if quantity is Quantity.SPEED else dialect.equals(variable, "0")

    def _from_ground(self, *depths: str) -> str:
        return " + ".join([self.dialect.field("ground")] * self.vertical + list(depths)) or "0"

    def _action(self, action: Action, step: Step, mode: Mode) -> Lines:
        dialect, speed = self.dialect, self.dialect.field("speed")
        if isinstance(action, SpeedChange):
            return self._speed_change(action, step)
        match action:
            case Move(1):
                return self._move(speed)
            case Move(grain):
                return self._move(f"({dialect.divided(speed, str(grain))} * {grain})")
            case Follow(moves):
                last = self._named("LAST_ENTRY", len(moves) - 1, "of the table")
                return self._move(f"{dialect.constant('MOVES')}[{dialect.clamped(speed, last)}]")
            case Place():
                return self._assign(self.axis, self._from_ground(*self._depths(action)))
            case Enter():
                return self._enter(action, mode)
            case _:
                assert_never(action)

    def _move(self, stride: str) -> Lines:
        if not self.vertical:
            return self._assign("x", f"{self.dialect.field('facing')} * {stride}", "+=")
        return self._assign("y", stride[1:-1] if stride.startswith("(") else stride, "+=")

    def _depths(self, place: Place) -> Iterator[str]:
        units = self.rule.units
        if depth := place.position // units * units if place.keep_fraction else place.position:
            yield self._named("RESTING_DEPTH", depth, f"{self.length} below the standing pixel")
        if place.keep_fraction and units > 1:
            yield self.dialect.remainder(self.dialect.field(self.axis), self._units())

    def _speed_change(self, action: SpeedChange, step: Step) -> Lines:
        dialect, speed = self.dialect, self.dialect.field("speed")
        match action:
            case Add(0):
                return []
            case Add() | Set():
                value = self._constant(self._names.for_action(action, step))
                return self._assign("speed", value, "+=" if isinstance(action, Add) else "=")
            case AtMost() | AtLeast():
                limit = dialect.at_most if isinstance(action, AtMost) else dialect.at_least
                return limit(speed, self._constant(self._names.for_action(action, step)))
            case AddCount(counter, every):
                count = dialect.field(counter)
                count = count if every == 1 else dialect.divided(count, str(every))
                fade = self._constant(self._names.for_count(action))
                return self._assign("speed", f"{count} * {fade}", "+=")
            case Halve(times, round_up):
                number = f"{speed} + {(1 << times) - 1}" if round_up else speed
                return self._assign("speed", dialect.divided(number, str(1 << times)))
            case Drag(times):
                return self._assign("speed", dialect.divided(speed, str(1 << times)), "-=")
            case _:
                assert_never(action)

    def _enter(self, action: Enter, mode: Mode) -> Lines:
        dialect = self.dialect
        lines = self._assign("mode", dialect.constant(action.mode.upper())) if self.modes else []
        starts = dict.fromkeys(_OF_THE_MODE, "0" if action.at_once else "-1")
        if mode is self.rule.modes[0]:
            held = dialect.field("held")
            starts[Quantity.FRAMES_DOWN] = dialect.choice(held, "1", "0")
            starts[Quantity.FRAMES_UP] = dialect.choice(held, "0", "1")
            starts[Quantity.PRESSES] = "1"
        for counter in self._counters:
            if counter in starts:
                lines += self._assign(counter, starts[counter])
        return lines + dialect.statement(dialect.call(f"{action.mode}_steps")) * action.at_once


def _live_chains(mode: Mode) -> Iterator[list[Step]]:
    """Without the steps that can never be reached, and those that change nothing."""
    for chain in chains(mode.steps):
        del chain[next((n + 1 for n, step in enumerate(chain) if not step.when), len(chain)) :]
        while chain and all(action == Add(0) for action in chain[-1].do):
            chain.pop()
        if chain:
            yield chain
            if not chain[-1].when and all(isinstance(step.do[-1], Enter) for step in chain):
                return


def _lands(mode: Mode) -> bool:
    return any(isinstance(s.do[0], Place) and isinstance(s.do[-1], Enter) for s in mode.steps)


def _at_the_top(rule: Rule) -> Simulator:
    player = Simulator(rule)
    top = player.fork()
    for _ in range(_LONGEST_RISE):
        if player.step(True) <= top.state.position:
            top = player.fork()
        elif top.state.position < 0:
            break
    return top
