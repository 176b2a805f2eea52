"""A rule in plain sentences.

A statement that is short enough is one sentence. The ways of a longer `if` are lists of their own,
which it refers to by number. What has no words is given as a formula.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from subpixel.analysis import algebra as al
from subpixel.analysis.expressions import FALSE, TRUE, Expr, Op, const
from subpixel.analysis.program import assignments
from subpixel.analysis.statements import (
    Assign,
    Block,
    If,
    Repeat,
    Section,
    Statement,
    as_while,
    assigned,
    with_blocks,
)
from subpixel.codegen.dialects import Python
from subpixel.codegen.outline import Names, Outline
from subpixel.codegen.phrases import Phrases
from subpixel.codegen.rule.playing import gauge_of
from subpixel.codegen.rule.program import DIRECTION, DOWN, GROUND, Rule
from subpixel.wording import listed

_BLANK_LINE = " "
"""As a section's sentence, it only sets the section apart."""
_KEEPING = ", keeping the fraction of a pixel"
_ADD, _TAKE = "add {} to {}", "take {} from {}"
_WAYS = {"y": ("down", "up"), "x": ("right", "left")}
_DIRECTIONS: dict[tuple[bool, ...], str] = {
    (False, False, True): "Right is held",
    (True, False, False): "Left is held",
    (False, True, False): "no direction is held",
    (True, False, True): "a direction is held",
    (True, True, False): "Right is not held",
    (False, True, True): "Left is not held",
}
"""By whether the test holds for -1, 0 and 1."""
_SIGNS = {
    "y": {(1, 1): "falling", (1, 0): "not rising", (-1, -1): "rising", (-1, 0): "not falling"},
    "x": {
        (1, 1): "going right",
        (1, 0): "not going left",
        (-1, -1): "going left",
        (-1, 0): "not going right",
    },
}
"""By the side of an edge on which the speed lies, and that edge."""


@dataclass(frozen=True)
class Paragraph:
    opening: str
    steps: tuple[str, ...]


class _Formulas(Python):
    field = "{}"


class Voice:
    def __init__(self, rule: Rule, button: str = "the button") -> None:
        self._rule, self._button, self._gauge = rule, button, gauge_of(rule)
        self._speed = rule.speed.variable if rule.speed and self._gauge else None
        self._is_folded = any(
            each.target is self._speed and _changes_sign(each) for each in assignments(rule.body)
        )
        """Some steps work on the speed's size, and there its sign is not the way of the move."""
        if self._gauge and self._is_folded:
            self._gauge = self._gauge._replace(sign=0)
        self._values = {each.variable: const(each.value) for each in rule.constants}
        changes = (
            al.subtract(s.value, s.target)
            for s in assignments(rule.body)
            if s.target is self._speed
        )
        self._pushes = {each for e in changes for each in (e, al.scale(e, -1)) if each.op is Op.VAR}
        """The variables that are added to the speed, and so are in its units."""
        outline = Outline(rule.as_movement())
        (names := Names(outline, _Formulas())).enter(outline.entries[-1])
        self._phrases = Phrases(outline, _Formulas(), names)

    def paragraphs(self) -> tuple[Paragraph, ...]:
        lists: list[tuple[str, Block]] = [("Each frame, in order:", self._rule.body)]
        found = []
        for opening, block in lists:  # It grows.
            steps = (self._sentences(each, lists) for each in _steps(block))
            found.append(Paragraph(opening, tuple(steps)))
        return tuple(found)

    def annotated(self, block: Block, *, is_outermost: bool = True) -> Block:
        """With each step that changes the position or the speed under its sentence."""
        result: list[Statement] = []
        for step in _steps(block):
            lists: list[tuple[str, Block]] = []
            sentence = self._sentences(step, lists)
            if lists:
                step = (with_blocks(step[0], partial(self.annotated, is_outermost=False)),)
            if lists or assigned(step).isdisjoint({self._rule.position, self._speed}):
                sentence = _BLANK_LINE * is_outermost
            result += [Section(sentence, step)] if sentence else step
        return tuple(result)

    # Statements

    def _sentences(self, step: Block, lists: list[tuple[str, Block]]) -> str:
        first, clauses = step[0], []
        loop = as_while(first) or first
        if isinstance(loop, Repeat):
            test, work = self._test(loop.value), self._work(loop.body, "each time round", lists)
            clauses = [
                f"{work}, and again while {test}" if loop is first else f"while {test}, {work}"
            ]
        elif isinstance(first, If):
            for at, (test, way) in enumerate(self._chain(first)):
                lead = f"{'otherwise, ' * (at > 0)}{f'if {test}, ' * bool(test)}"
                clauses.append(lead + self._work(way, test and f"if {test}", lists))
        else:
            clauses = [self._work(step, "", lists)]
        return " ".join(f"{each[0].upper()}{each[1:]}." for each in clauses)

    def _chain(self, statement: If) -> Iterator[tuple[str, Block]]:
        test, then, otherwise = al.truth(statement.value), statement.then, statement.otherwise
        is_chain = len(otherwise) == 1 and isinstance(otherwise[0], If)
        if otherwise and not is_chain and self._phrases.is_negative(test):
            statement = If(test := al.not_(test), otherwise, then)
        yield self._test(test), statement.then
        match statement.otherwise:
            case (If() as following,) if not as_while(following):
                yield from self._chain(following)
            case (_, *_):
                yield "", statement.otherwise

    def _work(self, block: Block, when: str, lists: list[tuple[str, Block]]) -> str:
        if all(isinstance(each, Assign) for each in block):
            deeds = [self._deed(each) for each in block if isinstance(each, Assign)]
            if any(" and " in each or "," in each for each in deeds[:-1]):
                return "; then ".join(deeds)
            return listed(deeds) if deeds else "do nothing"
        lists.append((f"List {len(lists) + 1}{when and f', {when}'}:", block))
        return f"follow list {len(lists)}"

    def _deed(self, statement: Assign) -> str:
        target, value = statement.target, al.substituted(statement.value, self._values)
        name, step = self._name(target), al.subtract(value, target)
        if target is self._rule.position and (words := self._move(value, step)):
            return words
        if target is self._speed and (words := self._push(statement, value, step)):
            return words
        if target in self._pushes and value.op is Op.CONST:
            return f"set {name} to {self._pace(value.low)}"
        if (target.low, target.high) == (0, 1):
            if value in (TRUE, FALSE):
                return f"{'set' if value is TRUE else 'clear'} {name}"
            return f"let {name} say whether {self._test(al.truth(value))}"
        if step.op is Op.CONST:
            return (_ADD if step.low > 0 else _TAKE).format(abs(step.low), name)
        if step in self._pushes and target is self._speed:
            return _ADD.format(self._name(step), name)
        operator, amount = self._phrases.change(target, statement.value)
        if operator in ("+=", "-="):
            return (_ADD if operator == "+=" else _TAKE).format(amount.text, name)
        return f"set {name} to {self._formula(target, statement.value)}"

    def _move(self, value: Expr, step: Expr) -> str | None:
        rule, (onwards, back) = self._rule, _WAYS[self._rule.axis]
        if step.op is Op.CONST:
            return f"move {onwards if step.low > 0 else back} by {self._length(abs(step.low))}"
        if self._speed and self._gauge and len(step.parts) <= 1:
            (term, weight), *_ = al.linear(step)[1].items()
            speed, bits = term.args if term.op is Op.SHR else (term, 0)
            is_whole = abs(weight) * self._gauge.units == rule.units << bits
            if speed is self._speed and is_whole and step is al.scale(term, weight):
                ways = {1: "", -1: "back ", 0: f"{onwards if weight > 0 else back} "}
                rounded = f", rounded down to {self._length(abs(weight))}" if bits else ""
                way = ways[self._gauge.sign * (1 if weight > 0 else -1)]
                return f"move {way}by the speed{rounded}"
        depth = al.total([(value, 1), (GROUND, -rule.units)])
        pixels = al.subtract(depth, al.mod(rule.position, rule.bits))
        if rule.axis == "y" and Op.CONST in (depth.op, pixels.op):
            low, keeping = (depth.low, "") if depth.op is Op.CONST else (pixels.low, _KEEPING)
            place = f"{self._length(abs(low))} {'below' if low > 0 else 'above'} the standing line"
            return f"put the player {place if low else 'on the ground'}{keeping}"
        return None

    def _push(self, statement: Assign, value: Expr, step: Expr) -> str | None:
        assert self._gauge
        sign, is_jump = self._gauge.sign, self._rule.axis == "y"
        if step.op is Op.CONST and self._is_folded:
            return (_ADD if step.low > 0 else _TAKE).format(self._pace(abs(step.low)), "the speed")
        if step.op is Op.CONST:
            ways = ("pull down", "push up") if is_jump else ("push right", "push left")
            onwards, back = ways if sign else ("speed up", "slow down")
            return (
                f"{onwards if step.low * (sign or 1) > 0 else back} by {self._pace(abs(step.low))}"
            )
        if value.op is not Op.CONST:
            return None
        if any(each.name.endswith("LAUNCH_SPEED") for each in statement.value.variables):
            return f"take off at {self._pace(abs(value.low))}"
        return f"set the speed to {self._velocity(value.low)}"

    # Conditions

    def _test(self, e: Expr) -> str:
        if e.op in (Op.ALL, Op.ANY):
            comma = "," * any(each.op in (Op.ALL, Op.ANY) for each in e.parts)
            parts = ("either " * (each.op is Op.ANY) + self._test(each) for each in e.parts)
            return (f"{comma} and " if e.op is Op.ALL else f"{comma} or ").join(parts)
        plain = al.substituted(e, self._values)
        if len(plain.variables) == 1:
            (name,) = plain.variables
            if name is DIRECTION:
                answers = (al.substituted(plain, {name: const(n)}) is TRUE for n in (-1, 0, 1))
                return _DIRECTIONS.get(tuple(answers)) or self._phrases.test(e).text
            if (name.low, name.high) == (0, 1):
                is_not = "" if al.substituted(plain, {name: TRUE}) is TRUE else "not "
                return (
                    f"{self._button} is {is_not}held"
                    if name is DOWN
                    else f"{self._name(name)} is {is_not}set"
                )
        named = {abs(self._values[each].low) for each in e.variables & self._values.keys()}
        return self._comparison(plain, named) or self._phrases.test(e).text

    def _comparison(self, e: Expr, named: set[int]) -> str | None:
        """`named` are the sizes of the constants that it had."""
        holds, e = (False, e.parts[0]) if e.op is Op.NOT else (True, e)
        if e.op not in (Op.GE, Op.EQ):
            return None
        constant, terms = al.linear(e.parts[0])
        subject = self._rule.position if self._rule.position in terms else next(iter(terms))
        sign = terms.pop(subject)
        beside = {GROUND: -sign * self._rule.units} if subject is self._rule.position else {}
        if subject.op is not Op.VAR or abs(sign) != 1 or terms != beside:
            return None
        edge, name = -constant * sign, self._name(subject)
        if subject is self._rule.position:
            return self._depth(edge + (sign < 0), is_below=sign > 0) if e.op is Op.GE else None
        if e.op is Op.EQ:
            number = (
                self._velocity(edge)
                if subject is self._speed
                else self._formula(subject, const(edge))
            )
            return f"{name} is {'' if holds else 'not '}{number}"
        if subject is self._speed:
            return self._speed_test(sign, edge, named)
        return f"{name} is {edge} or more" if sign > 0 else f"{name} is under {edge + 1}"

    def _depth(self, edge: int, *, is_below: bool) -> str:
        """Whether the player is at this depth or further down."""
        if edge == 0:
            return "the player " + ("has reached the ground" if is_below else "is above the ground")
        length = self._length(abs(edge))
        if edge > 0:
            depth = f"{length} or more" if is_below else f"under {length}"
            return f"the player is {depth} into the ground"
        height = f"within {length} of" if is_below else f"over {length} above"
        return f"the player is {height} the ground"

    def _speed_test(self, side: int, edge: int, named: set[int]) -> str:
        """The speed is at the edge, or on that side of it."""
        assert self._gauge
        if way := self._gauge.sign:
            side, edge = side * way, edge * way
            if words := _SIGNS[self._rule.axis].get((side, edge)):
                return f"the player is {words}"
        is_faster = (side > 0) == (edge > 0 or not way)
        is_strict = abs(edge) not in named if named else edge % 2 == 1 and edge != 1
        limit = self._velocity((edge - side * is_strict) * (way or 1))
        if is_strict:
            return f"the speed is {'over' if is_faster else 'under'} {limit}"
        return f"the speed is {limit} or {'more' if is_faster else 'less'}"

    # Numbers and names

    def _name(self, name: Expr) -> str:
        if name is self._speed:
            return "the speed"
        return name.name if name is self._rule.position else f'"{self._phrases.name(name)}"'

    def _formula(self, target: Expr, e: Expr) -> str:
        return self._phrases.value(target, e).text

    def _length(self, value: int) -> str:
        return pixels(value, self._rule.units)

    def _pace(self, size: int) -> str:
        assert self._gauge
        return f"{pixels(size, self._gauge.units)} a frame"

    def _velocity(self, value: int) -> str:
        assert self._gauge
        if not value or not self._gauge.sign:
            return self._pace(value) if value else "0"
        return (
            f"{self._pace(abs(value))} {_WAYS[self._rule.axis][value * self._gauge.sign < 0]}wards"
        )


def pixels(value: int, units: float) -> str:
    """With the game's own integer, where three digits do not give it.

    >>> pixels(96, 256), pixels(30, 256)
    ('0.375 px', '0.117 (30/256) px')
    """
    text = f"{value / units:.3g}"
    return f"{text} px" if float(text) * units == value else f"{text} ({value}/{units:g}) px"


def _changes_sign(statement: Assign) -> bool:
    return statement.value is al.scale(statement.target, -1)


def _steps(block: Block) -> Iterator[Block]:
    """Assignments in a row are one step."""
    for is_plain, group in groupby(block, lambda each: isinstance(each, Assign)):
        run = tuple(group)
        yield from [run] if is_plain else ((each,) for each in run)
