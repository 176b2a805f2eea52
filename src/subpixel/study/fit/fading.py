"""A push that fades as the button stays held. One step at a time, the search would not find it."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from subpixel.study.evidence import Ints
from subpixel.study.fit.transitions import MOVE, Counters, Program, Transitions
from subpixel.study.rule.language import DOWN, Add, AddCount, Quantity, Step, below

_COUNTERS = (Quantity.FRAMES, Quantity.FRAMES_DOWN, Quantity.SINCE_PRESS)
_EVERY = (1, 2, 4, 8)
_FEWEST_VALUES = 3


def fading_pushes(rows: Transitions, *, split: bool) -> Iterator[Program]:
    """Programs to start a search from: a push, what fades it, and the commonest pull otherwise."""
    change = rows.next_speed - rows.speed
    values, which = np.unique(change, return_inverse=True)
    pull = Step((Add(int(values[np.bincount(which, rows.weight).argmax()])),), otherwise=True)
    sides = (False, True) if split else (False,)
    for before_move, counter in product(sides, _COUNTERS):
        seen: Counters = rows.counters if before_move else rows.next_counters
        held = (seen[Quantity.FRAMES_UP] == 0) & rows.continues
        counts, firsts = np.unique(seen[counter][held], return_index=True)
        if found := _fade(counts, change[held][firsts], counter):
            until, push, fades = found
            for holding in (below(Quantity.FRAMES_UP, 1), DOWN):
                guard = holding, below(counter, until)
                steps = [Step((push,), guard), *(Step((fade,), guard) for fade in fades)]
                yield (*steps, pull, MOVE) if before_move else (MOVE, *steps, pull)


def _fade(counts: Ints, changes: Ints, counter: Quantity) -> tuple[int, Add, list[AddCount]] | None:
    """The longest start of the changes that is a constant plus one or two shifted counts."""
    best, longest = None, 0
    for everies in (*combinations(_EVERY, 1), *combinations(_EVERY, 2)):
        terms = np.array([np.ones_like(counts), *(counts // every for every in everies)]).T
        ranks = (np.linalg.matrix_rank(terms[:n]) for n in range(1, min(len(terms), 16) + 1))
        if (enough := next((n for n, r in enumerate(ranks, 1) if r > len(everies)), None)) is None:
            continue
        factors = np.linalg.lstsq(terms[:enough], changes[:enough])[0].round().astype(int)
        length = int(np.logical_and.accumulate(terms @ factors == changes).sum())
        is_confirmed = len(set(changes[:length].tolist())) >= _FEWEST_VALUES + len(everies) - 1
        if length > longest and is_confirmed and factors[1:].all():
            fades = [
                AddCount(counter, *each) for each in zip(everies, factors[1:].tolist(), strict=True)
            ]
            best, longest = (int(counts[length - 1]) + 1, Add(int(factors[0])), fades), length
    return best
