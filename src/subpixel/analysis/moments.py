"""An expression made as plain as it can be, for the values that it is seen to work with."""

from collections.abc import Mapping, Sequence, Set
from itertools import combinations

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import Evaluator, Lanes, Truths
from subpixel.analysis.expressions import FALSE, Expr, Op, const

_BYTE = 8
_BITWISE = Op.AND, Op.OR, Op.XOR
_FEW_VALUES = 3


class Moment:
    """The variables' values at one statement, in each case that comes to it."""

    def __init__(
        self,
        values: Mapping[Expr, Lanes],
        subject: Expr,
        unit: int,
        lasting: Set[Expr],
        given: Mapping[Expr, Sequence[Expr]],
    ) -> None:
        """`given` has the named numbers that each variable is set to. Those need only one lane."""
        self._all = np.ones(len(values[subject]), np.bool_)
        whole = {name: np.broadcast_to(each, len(self._all)) for name, each in values.items()}
        self._values, self._subject, self._unit = Evaluator(whole), subject, unit
        varying = (name for name, each in values.items() if name is not subject and np.ptp(each))
        self._names = sorted(varying, key=lambda each: (each.high, each.name))
        self._lasting, self._given = lasting, given

    def plainest(self, e: Expr, cares: Truths | None = None) -> Expr:
        """It is the same in the cases that `cares` marks."""
        cares = self._all if cares is None else cares
        e = self._unwrapped(e, cares)
        is_bent, values = self._is_bent(e), self._values(e)[cares]
        if not len(values) or ((e.is_condition or is_bent) and not np.ptp(values)):
            return const(int(values[0])) if len(values) else FALSE
        if e.is_condition:
            if test := self._test(e, cares, is_bent=is_bent):
                return test
        elif is_bent and (total := self._sum(e, cares)):
            return total
        elif same := self._named(e, cares):
            return same
        return al.rebuilt(e, (self.plainest(each, cares) for each in e.parts)) if e.parts else e

    def _test(self, e: Expr, cares: Truths, *, is_bent: bool) -> Expr | None:
        is_masked = not is_bent and any(each.op in (*_BITWISE, Op.MOD) for each in e.walk())
        if is_masked and (test := self._of_few_values(e, cares)):
            return test
        if (
            is_masked
            and len(e.variables) == 1
            and (test := self._threshold(e, cares, [*e.variables]))
        ):
            return test
        if e.op in (Op.ALL, Op.ANY):
            return self._connected(e, cares)
        is_derived = is_bent or not e.variables <= self._lasting
        return self._threshold(e, cares, self._measures(e)) if is_derived else None

    def _named(self, e: Expr, cares: Truths) -> Expr | None:
        """A variable may always hold one named number there, and a sum of tests be a variable."""
        is_choice = e.op is Op.SUM and all(each.is_condition for each in e.parts)
        wanted, options = (
            self._values(e)[cares],
            self._names if is_choice else self._given.get(e, ()),
        )
        return next((each for each in options if (self._values(each)[cares] == wanted).all()), None)

    def _is_bent(self, e: Expr) -> bool:
        """Whether it does more with the subject than to shift it or to keep its fraction."""
        return any(
            1 << each.args[1] > self._unit
            if each.op in (Op.MOD, Op.SHR)
            else each.op in (*_BITWISE, Op.LOOKUP, Op.IN)
            for each in e.walk()
            if self._subject in each.variables
        )

    def _connected(self, e: Expr, cares: Truths) -> Expr:
        """What bears on the subject matters only where the other parts leave the answer open."""
        join, is_open = (al.all_of, 1) if e.op is Op.ALL else (al.any_of, 0)
        parts = list(e.parts)
        for at, part in enumerate(parts):
            others = self._values(join(parts[:at] + parts[at + 1 :])) == is_open
            is_free = self._subject in part.variables and (cares & others).any()
            parts[at] = self.plainest(part, cares & others if is_free else cares)
        return join(parts)

    def _of_few_values(self, e: Expr, cares: Truths) -> Expr | None:
        """One or two tests of variables that have few values there, as bits of the pad do."""
        seen = {name: np.unique(self._values(name)[cares]).tolist() for name in self._names}
        few = [name for name, values in seen.items() if 1 < len(values) <= _FEW_VALUES]
        gaps = [al.add(name, -value) for name in few for value in seen[name]]
        gaps += (al.subtract(*pair) for pair in combinations(few, 2))
        tests = [test(gap) for gap in gaps for test in (al.is_zero, al.truth)]
        truths = {each: _packed(self._values(each)[cares]) for each in (e, *tests)}
        for test in tests:
            if truths[test] == truths[e]:
                return test
        for one, other in combinations(tests, 2):
            if truths[e] in (both := truths[one] & truths[other], truths[one] | truths[other]):
                return (al.all_of if truths[e] == both else al.any_of)((one, other))
        return None

    def _measures(self, e: Expr) -> list[Expr]:
        """The subject, and then the sums of it that the expression has."""
        sums = (
            al.add(each, -each.args[0])
            for each in e.walk()
            if each.op is Op.SUM and self._subject in each.variables and not self._is_bent(each)
        )
        return list(dict.fromkeys([self._subject, *sorted(sums, key=lambda each: each.size)]))

    def _threshold(self, e: Expr, cares: Truths, measures: list[Expr]) -> Expr | None:
        holds = self._values(e)[cares] != 0
        for measure in measures:
            values = self._values(measure)[cares]
            for above in holds, ~holds:
                if (least := int(values[above].min())) > (most := int(values[~above].max())):
                    edge = _roundest(most + 1, least)
                    test = al.at_least_zero(al.add(measure, -edge))
                    return test if above is holds else al.not_(test)
        return None

    def _sum(self, e: Expr, cares: Truths) -> Expr | None:
        """The subject's fraction or its whole units, and a number."""
        bits = self._unit.bit_length() - 1
        whole = al.shr(self._subject, bits)
        for part in al.mod(self._subject, bits), whole, al.scale(whole, -1), self._subject:
            if not np.ptp(apart := (self._values(e) - self._values(part))[cares]):
                return al.add(part, int(apart[0]))
        return None

    def _unwrapped(self, e: Expr, cares: Truths) -> Expr:
        """Without the wraps of bytes and words that never act. The subject's fraction is none."""

        def rule(each: Expr) -> Expr | None:
            unit = self._unit if self._subject in each.variables else 1
            if each.op is not Op.MOD or 1 << each.args[1] < unit << _BYTE or not cares.any():
                return None
            if np.ptp(turns := self._values(each.parts[0])[cares] >> each.args[1]):
                return None
            return al.add(al.rewritten(each.parts[0], rule), -int(turns[0]) << each.args[1])

        return al.rewritten(e, rule)


def _packed(truths: Lanes) -> int:
    return int.from_bytes(np.packbits(truths != 0).tobytes())


def _roundest(least: int, most: int) -> int:
    """The number from one to the other that ends in most zero bits."""
    if least <= 0 <= most:
        return 0
    multiples = (most >> bits << bits for bits in reversed(range(abs(most).bit_length() + 1)))
    return next(each for each in multiples if each >= least)
