"""A speed as one number, where the game takes it a byte at a time.

A game may test only the low byte of a speed, or carry into the high byte in a way that is right
only for the values that it has. Such code is tabulated over those values, and a margin beyond
them, and gives way to a comparison or a sum that has the same table. This rests on the evidence
of play, so what it gives must be proved.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.effort import effort
from subpixel.analysis.evaluation import Evaluator, Lanes, Run
from subpixel.analysis.expressions import FALSE, Expr, Op, const
from subpixel.analysis.liveness import Liveness
from subpixel.analysis.program import Program, assignments, value_sets
from subpixel.analysis.statements import (
    Assign,
    Block,
    If,
    Statement,
    Valued,
    assigned,
    expressions_of,
    length,
    read,
    walk,
    with_blocks,
    with_value,
)
from subpixel.study.lift.coordinates import Places
from subpixel.study.lift.evidence import Evidence

_BYTE = 8
_MARGIN = 4
"""The range that was seen grows by one part in so many, at each end."""
_LONGEST_SUM, _LARGEST_SUM = 3, 9
"""Statements, without and with those nested in them."""


def without_bytes(program: Program, evidence: Evidence) -> Program:
    position = {name for each in program.outputs.values() for name in each.variables}
    words = {e for e in assigned(program.body) - position if e.high - e.low >= 1 << _BYTE}
    return _Words(program, evidence, words).program if words else program


def _is_slice(e: Expr) -> bool:
    """A whole byte or more of a wider variable."""
    if e.op not in (Op.MOD, Op.SHR, Op.AND) or e.parts[0].high - e.parts[0].low < 1 << _BYTE:
        return False
    return abs(e.parts[1].constant or 0) >= 1 << _BYTE if e.op is Op.AND else e.args[1] >= _BYTE


def _as_span(test: Expr, name: Expr, values: Lanes) -> Expr | None:
    """If it holds, or fails, for just one unbroken run of these values."""
    holds = Evaluator({name: values})(test) != 0
    for side, is_inside in (holds, True), (~holds, False):
        inside = values[side].tolist()
        if 0 < len(inside) < len(values) and inside[-1] - inside[0] + 1 == len(inside):
            ends = [al.less(const(inside[0] - 1), name)] if inside[0] > values[0] else []
            ends += [al.less(name, const(inside[-1] + 1))] if inside[-1] < values[-1] else []
            span = al.all_of(ends) if len(inside) > 1 else al.member(name, inside)
            return span if is_inside else al.not_(span)
    return None


def _rough_guesses(statement: Statement) -> Iterator[tuple[Expr, list[Expr]]]:
    """A comparison of words whose bytes were unwrapped apart counts each 257 times, or nearly."""
    for e in statement.value.walk() if isinstance(statement, Valued) else ():
        terms = al.linear(e.parts[0])[1] if e.op is Op.GE else {}
        sizes = set(map(abs, terms.values()))
        if len(sizes) > 1 and sizes <= {0xFF, 0x100, 0x101}:
            rough = al.total((term, 1 if n > 0 else -1) for term, n in terms.items())
            yield e, [al.at_least_zero(al.add(rough, each)) for each in (0, -1)]


class _Words:
    def __init__(self, program: Program, evidence: Evidence, words: set[Expr]) -> None:
        self._liveness = Liveness(program.body, program.state)
        self._words, self._domains = words, value_sets(program)
        self._placed = Places(program).variables
        self._seen: dict[tuple[int, Expr], list[Lanes]] = {}
        self._agreeing: dict[tuple[int, Expr], list[Expr]] = {}
        self._read: dict[int, set[Expr]] = {}
        self._given = {name: [values] for name, values in evidence.state(program).items()}
        for each in assignments(program.body):
            if each.target in words and each.value.op is Op.CONST:
                self._given.setdefault(each.target, []).append(np.array([each.value.low]))
        program = replace(program, body=self._liveness.block)
        evidence.run(program, self._note)
        self.program = replace(program, body=self._block(program.body))

    def _note(self, statement: Statement, evaluator: Evaluator) -> None:
        if id(statement) not in self._read:
            is_long = length((statement,)) > _LARGEST_SUM
            own = (
                statement.value.variables
                if is_long and isinstance(statement, Valued)
                else read((statement,))
            )
            self._read[id(statement)] = self._words & own
        for test, guesses in _rough_guesses(statement):
            known = self._agreeing.setdefault((id(statement), test), guesses)
            known[:] = [each for each in known if (evaluator(each) == evaluator(test)).all()]
        for name in self._read[id(statement)]:
            self._seen.setdefault((id(statement), name), []).append(np.unique(evaluator(name)))

    def _values(self, statement: Statement, name: Expr) -> Lanes | None:
        """That it may have there: as far apart as those seen, and below zero only if some were."""
        if (id(statement), name) not in self._seen:
            return None
        here = np.concatenate(self._seen[id(statement), name])
        seen = np.concatenate([here, *self._given.get(name, ())])
        stride, reach = int(np.gcd.reduce(seen)) or 1, int(np.abs(seen).max())
        most = (reach + reach // _MARGIN) // stride
        least = (int(seen.min()) - reach // _MARGIN) // stride if here.min() < 0 else 0
        return np.arange(least, most + 1) * stride

    def _block(self, block: Block) -> Block:
        result: list[Statement] = []
        while block:
            runs = (block[:count] for count in range(min(len(block), _LONGEST_SUM), 0, -1))
            if found := next(((run, new) for run in runs for new in self._sums(run)), None):
                result += found[1]
                block = block[len(found[0]) :]
                continue
            new = with_blocks(block[0], self._block)
            if isinstance(new, Valued):
                new = with_value(new, self._compared(block[0], new.value))
            result.append(new)
            block = block[1:]
        return tuple(result)

    def _sums(self, run: Block) -> Iterator[Block]:
        """If it only changes one word: as adding to it, or as taking from it down to zero."""
        changed = assigned(run) & self._liveness.after(run[-1])
        if len(changed) != 1 or not changed <= self._words or length(run) > _LARGEST_SUM:
            return
        nodes = {each for e in expressions_of(run) for each in e.walk()}
        is_plain = all(isinstance(each, Assign | If) for each in walk(run))
        if not any(map(_is_slice, nodes)):
            return
        (name,) = changed
        others = list(Liveness(run, changed).at_start - changed)
        values = self._values(run[0], name)
        if values is None or len(others) > 1 or not is_plain or any(e.calls for e in nodes):
            return
        flags = (0, 1) if others and (others[0].low, others[0].high) == (0, 1) else ()
        steps = self._domains.get(others[0], flags) if others else (0,)
        if not steps:
            return
        before, step = np.array(list(product(values, steps))).T
        inputs = dict(zip([name, *others], (before, step), strict=False))
        after = Run(run, inputs).variables[name]
        origins = frozenset[int]().union(*(each.origins for each in walk(run)))
        changes = [np.unique((after - before)[step == each]).tolist() for each in steps]
        if len(steps) == 2 and all(len(each) == 1 and each != [0] for each in changes):
            ways = [(Assign(name, al.add(name, amount), origins),) for (amount,) in changes]
            yield (If(al.equals(others[0], steps[1]), ways[1], ways[0], origins),)
        for amount in [
            const(int(after[-1] - before[-1])),
            *others,
            *(al.scale(e, -1) for e in others),
        ]:
            total = Assign(name, al.add(name, amount), origins)
            floor = If(al.less(name, FALSE), (Assign(name, FALSE, origins),), (), origins)
            for new in (total,), (total, floor):
                if amount is not FALSE and (Run(new, inputs).variables[name] == after).all():
                    yield new

    def _compared(self, statement: Statement, value: Expr) -> Expr:
        def rule(e: Expr) -> Expr | None:
            if agreeing := self._agreeing.get((id(statement), e)):
                return agreeing[0]
            is_pair = e.op in (Op.ALL, Op.ANY) and len(e.variables) == 1
            if not e.is_condition or e.calls or not (is_pair or any(map(_is_slice, e.walk()))):
                return None
            name, *others = sorted(e.variables, key=lambda each: each not in self._words)
            if name not in self._words or (values := self._values(statement, name)) is None:
                return None
            if others:
                return self._signed_compared(e, name, values)
            if name in self._placed and is_pair:
                return None
            span = _as_span(e, name, np.arange(values.min(), values.max() + 1))
            is_better = span and (effort(span) < effort(e) or any(map(_is_slice, e.walk())))
            return span if is_better else None

        return al.rewritten(value, rule)

    def _signed_compared(self, e: Expr, name: Expr, values: Lanes) -> Expr | None:
        """A low byte equals a number if the word equals that number, with its sign."""
        low = al.mod(name, _BYTE)
        if e.op is not Op.EQ or values.min() < -0x80 or values.max() > 0x7F:
            return None
        other = al.subtract(low, al.scale(e.parts[0], al.linear(e.parts[0])[1].get(low, 0)))
        if name in other.variables or other.op is Op.CONST:
            return None
        known = self._domains.get(other, (other.low, other.high))
        if min(known) < 0 or max(known) > 0xFF or min(known) < 0x80 <= max(known):
            return None
        return al.is_zero(al.add(al.subtract(name, other), 0x100 if min(known) >= 0x80 else 0))
