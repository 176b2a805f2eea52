"""Exact rewrites of one expression, for the reader. Done early, they would hide carries."""

from functools import lru_cache

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.conditions import Domains, domain_of, leaves_of, plain, relevant
from subpixel.analysis.effort import effort
from subpixel.analysis.evaluation import Evaluator
from subpixel.analysis.expressions import Expr, Op, Table, const, variable

_LONGEST_MERGED = 64  # entries


def normal(e: Expr, domains: Domains) -> Expr:
    return _normal(e, relevant(e, domains)) if e.parts else e


@lru_cache(maxsize=1 << 15)
def _normal(e: Expr, known: tuple[tuple[Expr | str, tuple[int, ...]], ...]) -> Expr:
    domains = dict(known)
    e = al.rebuilt(e, (normal(part, domains) for part in e.parts))
    for rule in (
        _carry_as_test,
        _bit_moved,
        _remainder_compared,
        _newly_set,
        _whole_offset,
        _offsets_outside,
        _tables_merged,
    ):
        e = rule(e) or e
    for tabulate in _two_valued, _each_tested, _each_threshold:
        if simpler := tabulate(e, domains):
            return simpler
    return plain(e, domains)


def _each_threshold(e: Expr, domains: Domains) -> Expr | None:
    """An entry of a table is compared with one of two numbers. Ask for each which entries pass."""
    terms = al.linear(e.parts[0])[1] if e.op in (Op.GE, Op.EQ) else {}
    entries = [each for each in terms if each.op is Op.LOOKUP]
    if len(terms) != 2 or len(entries) != 1 or not domain_of(entries[0].parts[0], domains):
        return None
    (other,), index = terms.keys() - entries, entries[0].parts[0]
    values = (0, 1) if other.is_condition else domain_of(other, domains) or ()
    if len(values) != 2:
        return None
    domain, stand_in = domain_of(index, domains) or (), variable("leaf", index.low, index.high)
    passing = []
    for value in values:
        general = al.rewritten(e, {other: const(value), index: stand_in}.get)
        holds = Evaluator({stand_in: np.array(domain)})(general)
        passing.append({each for each, passes in zip(domain, holds, strict=True) if passes})
    is_second = al.equals(other, values[1])
    first, second = passing
    return al.any_of(
        [
            al.member(index, first & second),
            al.all_of([al.not_(is_second), al.member(index, first - second)]),
            al.all_of([is_second, al.member(index, second - first)]),
        ]
    )


def _each_tested(e: Expr, domains: Domains) -> Expr | None:
    """(a | b) & 2 is zero if both a & 2 and b & 2 are."""
    if e.op is not Op.EQ:
        return None
    bits = e.parts[0]
    either = bits.parts[0] if bits.op in (Op.AND, Op.MOD) else bits
    if either.op is not Op.OR:
        return None
    masked = (al.rewritten(bits, {either: each}.get) for each in either.parts)
    both = al.all_of(normal(al.is_zero(each), domains) for each in masked)
    return both if effort(both) < effort(e) else None


def _remainder_compared(e: Expr) -> Expr | None:
    """(x + 1) % 16 == 9 is x % 16 == 8."""
    if e.op is not Op.EQ:
        return None
    wanted, terms = al.linear(e.parts[0])
    if list(terms.values()) != [1] or (term := next(iter(terms))).op is not Op.MOD:
        return None
    inner, bits = term.args
    if not (offset := al.linear(inner)[0]):
        return None
    rest = al.mod(al.add(inner, -offset), bits)
    return al.is_zero(al.add(rest, -((-wanted - offset) % (1 << bits))))


def _carry_as_test(e: Expr) -> Expr | None:
    """(a + 192) >> 8, of a byte, is a >= 64."""
    if e.op is Op.SHR and e.parts[0].op is Op.SUM and e.high == e.low + 1:
        return al.add(al.at_least_zero(al.add(e.parts[0], -e.high << e.args[1])), e.low)
    return None


def _bit_moved(e: Expr) -> Expr | None:
    """One bit of a mirrored byte is a choice between two numbers."""
    if e.op is not Op.MIRROR or (bit := e.parts[0]).op is not Op.AND:
        return None
    is_one = (mask := bit.parts[1]).op is Op.CONST and mask.low > 0 and mask.low.bit_count() == 1
    return al.scale(al.truth(bit), al.mirror(mask).low) if is_one else None


def _newly_set(e: Expr) -> Expr | None:
    """a & (a ^ b) is a & ~b."""
    for a, both in (e.parts, e.parts[::-1]) if e.op is Op.AND else ():
        if both.op is Op.XOR and a in both.parts and both.low >= 0:
            (b,) = set(both.parts) - {a}
            return al.and_(a, al.scale(b, -1, both.high))
    return None


def _whole_offset(e: Expr) -> Expr | None:
    """(x + 64) >> 4 is (x >> 4) + 4, so that one point is always said in one way."""
    if e.op is not Op.SHR or len((inner := e.parts[0]).parts) != 1 or inner.op is not Op.SUM:
        return None
    whole, rest = divmod(inner.args[0], 1 << e.args[1])
    if rest or not whole or inner.args[1][1] != 1:
        return None
    return al.add(al.shr(inner.parts[0], e.args[1]), whole)


def _offsets_outside(e: Expr) -> Expr | None:
    """((x - 4105) >> 4) + 256 is (x + 7 >> 4) - 1."""
    if e.op is not Op.SUM or not e.args[0]:
        return None
    for term, n in e.args[1:]:
        if term.op is Op.SHR and (whole := al.linear(term.parts[0])[0] >> term.args[1]):
            inner = al.add(term.parts[0], -whole << term.args[1])
            if abs(e.args[0] + whole * n) < abs(e.args[0]):
                return al.total([(e, 1), (term, -n), (al.shr(inner, term.args[1]), n)], whole * n)
    return None


def _tables_merged(e: Expr) -> Expr | None:
    """A table of low bytes and one of high bytes are one table."""
    if e.op is not Op.SUM:
        return None
    lookups = [(term, n) for term, n in e.args[1:] if term.op is Op.LOOKUP]
    if len(lookups) != 2 or (index := lookups[0][0].parts[0]) is not lookups[1][0].parts[0]:
        return None
    tables = [term.args[0] for term, _ in lookups]
    first = max(index.low, min(each.first for each in tables))
    last = min(index.high, max(each.first + len(each.values) - 1 for each in tables))
    if not 0 <= last - first < _LONGEST_MERGED:
        return None
    both, at = al.total(lookups), variable("index", index.low, index.high)
    values = Evaluator({at: np.arange(first, last + 1)})(al.rewritten(both, {index: at}.get))
    table = _table(tables[0].name, tuple(values.tolist()), first)
    return al.total([(e, 1), (both, -1), (al.lookup(table, index), 1)])


_table = lru_cache(maxsize=256)(Table)


def _two_valued(e: Expr, domains: Domains) -> Expr | None:
    """Arithmetic on something that has few values may come to a choice between two."""
    if (
        e.op in (Op.NOT, Op.ALL, Op.ANY)
        or not e.parts
        or len(leaves := leaves_of(e)) != 1
        or e is leaves[0]
    ):
        return None
    if not (domain := domain_of(leaves[0], domains)):
        return None
    stand_in = variable("leaf", leaves[0].low, leaves[0].high)
    general = al.rewritten(e, {leaves[0]: stand_in}.get)
    values = Evaluator({stand_in: np.array(domain)})(general)
    low, high = int(values.min()), int(values.max())
    if low == high:
        return const(low)
    if not np.isin(values, (low, high)).all():
        return None
    test = al.member(leaves[0], np.array(domain)[values == high].tolist())
    either = al.scale(plain(test, domains) if test is not e else e, high - low, low)
    is_looked_up = any(each.op is Op.LOOKUP for each in general.walk())
    return either if is_looked_up or effort(either) < effort(e) else None
