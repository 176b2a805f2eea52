"""Saying a condition plainly, by looking at its values and not at its form.

A 6502 compares wide or signed numbers in many ways: through the overflow flag, a byte at a time,
or in a library routine. So a condition on one value is tabulated and written anew from the table.
For one on several values, a single comparison is guessed from its own sums, and tested on some
70,000 inputs that crowd around the threshold and the ends of each range.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, permutations, product

import numpy as np
from numpy.typing import NDArray

from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import Evaluator, Lanes
from subpixel.analysis.expressions import Expr, Op, const, variable

Domains = Mapping[Expr | str, tuple[int, ...]]
"""All the values of a variable, or of the calls of a name, where they are few."""

_LARGEST_TABLE = 1 << 16
_MOST_LEAVES, _LARGEST_GUESSED = 4, 90
_FIRST_TESTS, _LAST_TESTS = 2_000, 70_000
_FEW = 4
_LARGEST_INDEX = 5
_WINDOW = 1024


def leaves_of(e: Expr) -> list[Expr]:
    """Its variables and calls, but for those within calls."""
    found: dict[Expr, None] = {}
    waiting = [e]
    while waiting:
        if _is_leaf(each := waiting.pop()):
            found[each] = None
        else:
            waiting += reversed(each.parts)
    return list(found)


def _is_leaf(e: Expr) -> bool:
    return e.op in (Op.VAR, Op.CALL) or (
        e.op is Op.LOOKUP and e.size > _LARGEST_INDEX and not _calls_once(e)
    )


def _calls_once(e: Expr) -> bool:
    return [each.op for each in leaves_of(e.parts[0])] == [Op.CALL]


def domain_of(leaf: Expr, domains: Domains) -> tuple[int, ...] | None:
    return domains.get(leaf.name if leaf.op is Op.CALL else leaf)


def relevant(e: Expr, domains: Domains) -> tuple[tuple[Expr | str, tuple[int, ...]], ...]:
    """The domains that bear on it, as a key for a cache."""
    names: list[Expr | str] = [*e.variables, *e.calls]
    return tuple((name, domains[name]) for name in names if name in domains)


def plain(e: Expr, domains: Domains) -> Expr:
    """With each condition in it made as plain as it can be."""
    return _plain_throughout(e, relevant(e, domains)) if e.parts else e


@lru_cache(maxsize=1 << 15)
def _plain_throughout(e: Expr, known: tuple[tuple[Expr | str, tuple[int, ...]], ...]) -> Expr:
    domains = dict(known)
    e = al.rebuilt(e, (plain(part, domains) for part in e.parts))
    if e.op is Op.SUM and e.size > 5:
        return _with_staircases(e)
    if e.op in (Op.ALL, Op.ANY) and len(e.parts) > 2:
        e = _with_neighbours_joined(e, domains)
    return _plain(e, domains) if e.is_condition else e


def _with_neighbours_joined(e: Expr, domains: Domains) -> Expr:
    join = al.all_of if e.op is Op.ALL else al.any_of
    groups: dict[frozenset[Expr], list[Expr]] = {}
    for part in e.parts:
        groups.setdefault(frozenset(leaves_of(part)), []).append(part)
    joined = join(_plain(join(each), domains) for each in groups.values())
    return joined if joined.size < e.size else e


def _plain(e: Expr, domains: Domains) -> Expr:
    leaves = leaves_of(e)
    if not e.is_condition or not leaves:
        return e
    if len(leaves) == 1 and leaves[0].high - leaves[0].low < _LARGEST_TABLE:
        stand_in = variable("leaf", leaves[0].low, leaves[0].high)
        general = al.rewritten(e, {leaves[0]: stand_in}.get)
        tabulated = _tabulated(general, stand_in, domain_of(leaves[0], domains))
        return al.substituted(tabulated, {stand_in: leaves[0]})
    is_plain = all(each.op not in (Op.MOD, Op.SHR, Op.ALL, Op.ANY) for each in _outside_calls(e))
    is_unrelated = e.op in (Op.ALL, Op.ANY) and all(
        len(leaves_of(each)) == 1 for each in _tests_in(e)
    )
    if is_plain or is_unrelated or len(leaves) > _MOST_LEAVES:
        return e
    stand_ins = {each: variable(f"leaf{n}", each.low, each.high) for n, each in enumerate(leaves)}
    if (general := al.rewritten(e, stand_ins.get)).size > _LARGEST_GUESSED:
        return e
    return al.substituted(_guessed(general), {new: old for old, new in stand_ins.items()})


def _tests_in(e: Expr) -> Iterator[Expr]:
    return (each for each in _outside_calls(e) if each.op in (Op.GE, Op.EQ, Op.IN))


def _with_staircases(e: Expr) -> Expr:
    """Terms that are slices of one value, as one rounding of it if they come to that."""
    constant, terms = al.linear(e)
    groups: dict[tuple[Expr, ...], list[tuple[Expr, int]]] = {}
    for term, n in terms.items():
        groups.setdefault(tuple(leaves_of(term)), []).append((term, n))
    parts = []
    for leaves, group in groups.items():
        part = al.total(group)
        if len(leaves) == 1 and part.size > 4 and leaves[0].high - leaves[0].low >= 0xFF:
            stand_in = variable("leaf", leaves[0].low, leaves[0].high)
            general = _staircase(al.rewritten(part, {leaves[0]: stand_in}.get), stand_in)
            part = al.substituted(general, {stand_in: leaves[0]})
        parts.append((part, 1))
    return min(e, al.total(parts, constant), key=lambda each: each.size)


@lru_cache(maxsize=4096)
def _staircase(e: Expr, leaf: Expr) -> Expr:
    """As a slope and a step that comes every 2^k values, if it is that over the whole range."""
    start = leaf.low + (leaf.high - leaf.low) // 4
    near = np.arange(start, min(start + _WINDOW, leaf.high - 63))
    heights = Evaluator({leaf: near})(e)
    rises = np.diff(heights)
    slope = int(np.median(rises))
    guess = al.scale(leaf, slope)
    if len(steps := np.flatnonzero(rises != slope)) > 1:
        bits = int(steps[1] - steps[0]).bit_length() - 1
        phase = -int(near[steps[0] + 1]) % (1 << bits)
        step = int(rises[steps[0]]) - slope
        if step == -slope << bits:
            guess = al.scale(al.mod(al.add(leaf, phase), bits), slope)
        else:
            guess = al.total([(guess, 1), (al.shr(al.add(leaf, phase), bits), step)])
    guess = al.add(guess, int(heights[0] - Evaluator({leaf: near[:1]})(guess)[0]))
    if guess.size >= e.size:
        return e
    everywhere = (
        np.arange(leaf.low, leaf.high + 1)
        if leaf.high - leaf.low < _LARGEST_TABLE
        else _inputs([leaf], _LAST_TESTS)[leaf]
    )
    values = Evaluator({leaf: everywhere})
    return guess if (values(guess) == values(e)).all() else e


def _outside_calls(e: Expr) -> Iterator[Expr]:
    yield e
    for part in () if _is_leaf(e) else e.parts:
        yield from _outside_calls(part)


@lru_cache(maxsize=4096)
def _tabulated(e: Expr, leaf: Expr, domain: tuple[int, ...] | None) -> Expr:
    values = np.array(domain) if domain else np.arange(leaf.low, leaf.high + 1)
    holds = Evaluator({leaf: values})(e) != 0
    if holds.all() or not holds.any():
        return const(int(holds[0]))
    forms = list(_forms(leaf, values, holds, is_kind=bool(domain)))
    forms += map(al.not_, _forms(leaf, values, ~holds, is_kind=bool(domain)))
    if domain and e.op in (Op.GE, Op.EQ, Op.NOT) and e.size <= 4:
        return e
    best = min(forms, key=_cost, default=e)
    return best if domain or _cost(best) <= _cost(e) else e


def _cost(e: Expr) -> int:
    nodes = list(_outside_calls(e))
    return sum(len(each.args[1]) if each.op is Op.IN else each.op is not Op.NOT for each in nodes)


def _forms(leaf: Expr, values: Lanes, holds: NDArray[np.bool_], *, is_kind: bool) -> Iterator[Expr]:
    chosen = values[holds]
    if len(chosen) <= _FEW or is_kind:
        yield al.member(leaf, chosen.tolist())
    if is_kind:
        return
    if chosen[-1] - chosen[0] + 1 == len(chosen):
        yield al.all_of(
            [al.less(const(int(chosen[0]) - 1), leaf), al.less(leaf, const(int(chosen[-1]) + 1))]
        )
    width = (1 << (leaf.high - leaf.low).bit_length()) - 1
    mask = width & ~int(np.bitwise_or.reduce(chosen ^ chosen[0]))
    if ((values & mask == chosen[0] & mask) == holds).all():
        wanted = int(chosen[0]) & mask
        bits = al.and_(leaf, const(mask))
        yield (
            al.truth(bits) if wanted == mask and mask.bit_count() == 1 else al.equals(bits, wanted)
        )


@lru_cache(maxsize=4096)
def _guessed(e: Expr) -> Expr:
    leaves = leaves_of(e)
    few = Evaluator(_inputs(leaves, _FIRST_TESTS))
    holds = few(e) != 0
    if holds.all() or not holds.any():
        return e
    for number in sorted(set(_numbers(e, leaves)), key=lambda each: (each.size, each.key)):
        if number.size + 2 >= e.size:
            break
        if _comparison(number, few(number), holds) is None:
            continue
        inputs = _inputs(leaves, _LAST_TESTS)
        ends = sorted(
            int(f(few(number)[side])) for side in (holds, ~holds) for f in (np.min, np.max)
        )
        own = [(each.parts[0], 0, 0) for each in _tests_in(e)]
        _crowd(inputs, [(number, ends[1], ends[2])] * (len(own) + 1) + own)
        many = Evaluator(inputs)
        guess = _comparison(number, many(number), many(e) != 0, exactly=True)
        if guess is not None and guess.size < e.size:
            return guess
    return e


def _numbers(e: Expr, leaves: list[Expr]) -> Iterator[Expr]:
    """That it may be a comparison of."""
    compared = [each.parts[0] for each in e.walk() if each.op in (Op.GE, Op.EQ)]
    sums = [each for each in e.walk() if each.op is Op.SUM]
    slices = [each for each in e.walk() if each.op in (Op.MOD, Op.SHR) and each.size <= 6]
    operands = [
        *leaves,
        *(
            al.signed(each, each.high.bit_length())
            for each in leaves
            if each.low == 0 and each.high > 1
        ),
    ]
    found = [*sums, *operands, *slices]
    found += (al.subtract(a, b) for a, b in combinations([*operands, *slices[:8]], 2))
    for (high, low), n in product(permutations(compared[:5], 2), (1, -1)):
        if (whole := al.total([(high, 256), (low, n)])).size < high.size + low.size - 2:
            found.append(whole)
    return (al.add(each, -al.linear(each)[0]) for each in found if each.variables)


def _comparison(
    number: Expr, values: Lanes, holds: NDArray[np.bool_], *, exactly: bool = False
) -> Expr | None:
    if holds.all() or not holds.any():
        return None
    for side, is_true in (holds, True), (~holds, False):
        inside, outside = values[side], values[~side]
        least, found = int(inside.min()), None
        if least > outside.max() and (not exactly or least == outside.max() + 1):
            found = al.at_least_zero(al.add(number, -least))
        elif least == inside.max() and not (outside == least).any():
            found = al.equals(number, least)
        if found is not None:
            return found if is_true else al.not_(found)
    return None


def _inputs(leaves: list[Expr], count: int) -> dict[Expr, Lanes]:
    """Random, but often small, at an end of the range or of a byte, or near another input."""
    rng = np.random.default_rng(count)
    inputs: dict[Expr, Lanes] = {}
    shared = rng.integers(0, 1 << 24, count)
    for leaf in leaves:
        span = leaf.high - leaf.low + 1
        anywhere = rng.integers(0, span, count)
        ends = np.full(count, 0), np.full(count, span // 2)
        bases = np.array([anywhere, shared, shared, anywhere & -128, *ends])
        base = bases[rng.integers(0, len(bases), count), np.arange(count)]
        noise = rng.integers(-512, 512, count) >> rng.integers(0, 11, count)
        inputs[leaf] = (base + noise - leaf.low) % span + leaf.low
    return inputs


def _crowd(inputs: dict[Expr, Lanes], edges: list[tuple[Expr, int, int]]) -> None:
    """Give each number a share of the lanes, in which it lies near the given values."""
    rng = np.random.default_rng(0)
    for lanes, (number, low, high) in zip(
        np.array_split(np.arange(_LAST_TESTS * 3 // 4), len(edges)), edges, strict=True
    ):
        own = {leaf: values[lanes] for leaf, values in inputs.items()}
        wanted = rng.integers(low - 2, high + 3, len(lanes))
        for leaf in leaves_of(number):
            now = Evaluator(own)(number)
            if slope := int(np.median(Evaluator(own | {leaf: own[leaf] + 1})(number) - now)):
                moved = np.clip(own[leaf] + (wanted - now) // slope, leaf.low, leaf.high)
                own[leaf] = inputs[leaf][lanes] = moved
