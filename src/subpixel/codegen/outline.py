"""A movement's functions, and one name for each thing in it."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeGuard

from subpixel.analysis.algebra import substituted
from subpixel.analysis.expressions import Expr, Op, Table, call, variable
from subpixel.analysis.statements import (
    Assign,
    Block,
    If,
    Section,
    Statement,
    Stop,
    as_invocation,
    as_while,
    assigned,
    expressions_of,
    read,
    walk,
    with_blocks,
    with_value,
    with_values,
)
from subpixel.codegen.dialects import Dialect
from subpixel.codegen.idioms import is_own_call, tidied
from subpixel.codegen.movement import BUTTONS, START_X, START_Y, Enumeration, Kind, Movement
from subpixel.codegen.pixels import in_pixels, stand_in

BUTTON_NAMES = ("A", "B", "SELECT", "START", "UP", "DOWN", "LEFT", "RIGHT")
"""From bit 0."""

_TAKEN = frozenset(
    [
        *BUTTON_NAMES,
        *("BOX", "H", "KINDS", "ROWS", "TERRAIN", "UNITS", "terrain", "x", "y"),
        *("abs", "bool", "max", "min", "mirrored", "signed"),
    ]
)
"""By the templates."""
_PLACE = "Put a new player at a point, in whole pixels."
_STEP = "One frame. `buttons` is the pad's byte."

NOTHING, RETURNED = variable("no one"), variable("the caller")


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    sentence: str
    body: Block
    """Its sections are empty, and are comments. A call is a `CALL` of a key in `Outline.called`.

    What is assigned to `NOTHING` is only called, and what is assigned to `RETURNED` is returned.
    """
    parameters: tuple[Expr, ...]
    can_stop: bool
    result: Expr | None = None
    is_pure: bool = False


class Outline:
    """`functions` has each one before those that it calls. `called` has them by a call's name."""

    def __init__(
        self, movement: Movement, entries: Sequence[Section] = (), optional: Expr | None = None
    ) -> None:
        """`entries` are written in place of a player's `place` and `step`.

        A caller may leave out the parameter that is `optional`, which is then 0.
        """
        self.movement, self.optional = movement, optional
        self.called: dict[str, Function] = {}
        self._names: dict[Section, str] = {}
        axes = {"x": movement.x, "y": movement.y}
        self.axes = {stand_in(axis, e): e for axis, e in axes.items() if e.variables}
        self._fields = {each.variable for each in movement.fields}
        own = Section(_PLACE, movement.placing, "place"), Section(_STEP, movement.body, "step")
        self.entries = [self._function(each) for each in entries or own]
        self.can_stop = any(each.can_stop for each in self.entries)
        if not entries:
            place, step = self.entries
            self.entries = [
                replace(place, parameters=(START_X, START_Y)),
                replace(step, parameters=(BUTTONS,), can_stop=True),
            ]
        self.functions = list(dict.fromkeys(f for each in self.entries for f in self._from(each)))
        values = [movement.x, movement.y, *expressions_of(movement.placing + movement.body)]
        lookups = (e for value in values for e in value.walk() if e.op is Op.LOOKUP)
        self.tables: list[Table] = list(dict.fromkeys(e.args[0] for e in lookups))
        enumerations = (each for each in movement.sorts.values() if isinstance(each, Enumeration))
        self.cases = list(dict.fromkeys(case for each in enumerations for case in each.names))

    def callees_first(self) -> list[Function]:
        return [*(f for f in self.called.values() if f in self.functions), *self.entries]

    def _from(self, function: Function) -> Iterator[Function]:
        yield function
        for e in expressions_of(function.body):
            for key in sorted(e.calls & self.called.keys(), key=int):
                yield from self._from(self.called[key])

    def _function(self, section: Section) -> Function:
        body, result = section.body, section.result
        inputs = (each for each in (BUTTONS, START_X, START_Y) if each in read(body))
        can_stop = any(isinstance(each, Stop) for each in walk(body))
        is_pure = not can_stop and assigned(body).isdisjoint(self._fields)
        flat = tidied(self._with_answers_in_place(self._flat(body), result))
        flat = with_values(flat, lambda e: in_pixels(e, self.axes))
        flat = _returning(flat, result) if result else flat
        parameters = (*section.parameters, *inputs)
        return Function(section.name, section.sentence, flat, parameters, can_stop, result, is_pure)

    def _flat(self, block: Block) -> Block:
        result: list[Statement] = []
        for each in block:
            if not isinstance(each, Section):
                result.append(with_blocks(each, self._flat))
            elif parts := as_invocation(each):
                result += self._call(*parts)
            elif each.name:
                result += self._call(each, list(each.parameters), each.result)
            elif inner := self._flat(each.body):
                result += [replace(each, body=()), *inner] if each.sentence else inner
        return tuple(result)

    def _call(self, section: Section, arguments: list[Expr], target: Expr | None) -> Block:
        key = self._names.setdefault(replace(section, sentence=""), str(len(self._names)))
        if key not in self.called:
            self.called[key] = self._function(section)
        function, like = self.called[key], section.result or NOTHING
        value = call(key, (*arguments, *function.parameters[len(arguments) :]), like.low, like.high)
        return (Assign(target or NOTHING, value, section.origins),) if function.body else ()

    def _with_answers_in_place(self, body: Block, result: Expr | None) -> Block:
        """A call that changes nothing goes into the next statement, if only that wants it."""
        mentions = Counter(name for e in expressions_of(body) for name in e.variables)
        mentions.update(each.target for each in walk(body) if isinstance(each, Assign))

        def is_answer(statement: Statement) -> TypeGuard[Assign]:
            if not isinstance(statement, Assign) or not is_own_call(statement.value):
                return False
            is_local = statement.target is not result and statement.target not in self._fields
            is_single = mentions[statement.target] == 2
            return is_local and is_single and self.called[statement.value.name].is_pure

        def changed(block: Block) -> Block:
            kept: list[Statement] = []
            for old in block:
                new = with_blocks(old, changed)
                while kept and isinstance(new, Assign | If) and not as_while(new):
                    if not (is_answer(last := kept[-1]) and last.target in new.value.variables):
                        break
                    new = with_value(new, substituted(new.value, {last.target: last.value}))
                    kept.pop()
                kept.append(new)
            return tuple(kept)

        return changed(body)


def _returning(body: Block, result: Expr) -> Block:
    match body:
        case (*rest, Assign(target, value, origins)) if target is result:
            return (*rest, Assign(RETURNED, value, origins))
    return (*body, Assign(RETURNED, result))


class Names:
    """Identifiers of one language, none of them reserved and no two alike."""

    def __init__(self, outline: Outline, dialect: Dialect) -> None:
        self._dialect, movement = dialect, outline.movement
        self._taken = set(_TAKEN | dialect.reserved)
        self._given: dict[Hashable, str] = {}
        for each in outline.entries:
            self._give(each, each.name)
        self._given |= {name: name.name for name in outline.axes}
        for parameter in BUTTONS, START_X, START_Y:
            self._give(parameter, parameter.name)
        for kind in movement.level.kinds:
            self._give(kind, kind.name)
        for constant in movement.constants:
            self._give(constant.variable, constant.variable.name)
        for case in outline.cases:
            self._give(case, case[1])
        for table in outline.tables:
            self._give(table, table.name.upper())
        for field in (each.variable for each in movement.fields):
            name = field.name
            if field in (movement.x, movement.y):
                self._given[field] = "x" if field is movement.x else "y"
            else:
                self._give(field, f"fine_{name}" if name in ("x", "y") else name)
        for function in outline.called.values():
            self._give(function, function.name)
        self._shared, self._shared_names = dict(self._given), set(self._taken)

    def __getitem__(self, thing: Hashable) -> str:
        return self._given[thing]

    def enter(self, function: Function) -> set[Expr]:
        """Name its locals, in place of the last function's. Return those that are to be declared.

        A number that only set one apart from another function's local is left off.
        """
        self._given, self._taken = dict(self._shared), set(self._shared_names)
        own = (read(function.body) | assigned(function.body)) - {NOTHING, RETURNED}
        for each in dict.fromkeys([*function.parameters, *in_order(own)]):
            if each not in self._shared:
                self._give(each, re.sub(r"_\d+$", "", each.name))
        return own - self._shared.keys() - set(function.parameters)

    def of_group(self, first: Kind) -> str:
        """A new name, for some kinds of cell that are asked about together."""
        self._give(group := object(), f"{self[first].partition('_')[0]}_KINDS")
        self._shared_names.add(self[group])
        return self[group]

    def _give(self, thing: Hashable, wanted: str) -> None:
        stem = re.sub(r"\W+", "_", wanted, flags=re.ASCII).strip("_")
        name = stem = self._dialect.spelled(stem if stem[:1].isalpha() else f"v{stem}")
        count = 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        self._given[thing] = name


def in_order(variables: Iterable[Expr]) -> list[Expr]:
    return sorted(variables, key=lambda each: (each.name, each.low, each.high))
