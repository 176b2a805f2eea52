"""Give the jump's rule other constants, until it makes some other jump."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import inf
from typing import Self

from subpixel.study.rule.language import (
    PRESSED,
    Add,
    AtLeast,
    AtMost,
    Condition,
    Enter,
    Quantity,
    Rule,
    Set,
    Step,
    at_least,
    below,
)
from subpixel.study.rule.simulator import Simulator, simulate
from subpixel.study.traits.leaps import Arc
from subpixel.study.traits.trait import drift, px
from subpixel.wording import listed

_MOST_CHANGES = 8
_BEAM = 2
_LONGEST_WIND_UP = 60
_HIGH_UP = 1 << 12
"""Pixels by which a falling player is lifted, so that the rule never meets its ground."""

Site = tuple[int, int]
"""A mode and a step in it."""


@dataclass(frozen=True)
class Flier:
    """A jump's rule, played against arcs that are in the game's `units`."""

    rule: Rule
    units: int

    @cached_property
    def _unskipped(self) -> Rule:
        return replace(self.rule, skips=())

    def moves(self, arc: Arc) -> Iterator[int]:
        """An arc that begins later than the rule's own is taken to see the button that late."""
        rule = self._unskipped
        level, delay = _take_off(rule)
        held = max(arc.held - (arc.delay - delay), 1)
        simulator = Simulator(rule)
        for _ in range(arc.pressed_at % rule.period):
            simulator.step(False)
        state, made = simulator.state, 0
        for frame in range(_LONGEST_WIND_UP + len(arc.moves)):
            before = state.position
            after = simulator.step(frame < held)
            if made or after < level:
                yield after * self.units // rule.units - before * self.units // rule.units
                if after >= before > -_HIGH_UP * rule.units // 2:
                    state.position -= _HIGH_UP * rule.units
                made += 1
                if made == len(arc.moves):
                    return

    def error(self, arc: Arc) -> float:
        return drift(self.moves(arc), arc.moves, self.units)

    def retuned(self, arcs: Sequence[Arc]) -> Self:
        """Mend the first wrong move by changing one constant, again and again."""
        scores = {self: self._score(arcs)}
        beam, records = [self], [inf, inf]
        for _ in range(_MOST_CHANGES):
            records.append(min(records[-1], scores[beam[0]][0]))
            if records[-1] in (0, records[-3]):
                break
            changed = (new for flier in beam for new in flier._mended(scores[flier][1]))
            fresh = {new: new._score(arcs) for new in dict.fromkeys(changed) if new not in scores}
            scores |= fresh
            if not (beam := sorted(fresh, key=lambda flier: fresh[flier][0])[:_BEAM]):
                break
        nearest = sorted(scores, key=lambda flier: scores[flier][0])[: 4 * _BEAM]
        return min([*nearest, self], key=lambda flier: sum(map(flier.error, arcs)))

    def _score(self, arcs: Sequence[Arc]) -> tuple[int, list[tuple[int, int]]]:
        """The moves from each arc's first wrong one on; and that move, and the one wanted."""
        lost, misses = 0, []
        for arc in arcs:
            right = 0
            for made, wanted in zip(self.moves(arc), arc.moves, strict=False):
                if made != wanted:
                    misses.append((right, made, wanted))
                    break
                right += 1
            lost += len(arc.moves) - right
        return lost, list(dict.fromkeys(miss[1:] for miss in sorted(misses)))[:2]

    def _mended(self, misses: list[tuple[int, int]]) -> Iterator[Self]:
        rule = self.rule
        for made, wanted in misses:
            gap = (wanted - made) * rule.units // self.units
            for site, step in _sites(rule):
                for new in _variants(step, gap):
                    yield replace(self, rule=_with_step(rule, site, new))
                for steps in _with_a_gap(step, rule.units, self.pulls):
                    yield replace(self, rule=_with_step(rule, site, *steps))
                if isinstance(pull := step.do[0], Add):
                    pulled = _with_step(rule, site, replace(step, do=(Add(pull.value + gap),)))
                    yield replace(self, rule=_with_limits_moved(pulled, -gap))

    @property
    def launch(self) -> int | None:
        """The speed set at take-off, upwards. A rule that follows a table has none."""
        leaving = (s for _, s in _sites(self.rule) if isinstance(s.do[-1], Enter))
        speeds = [a.value for s in leaving for a in s.do if isinstance(a, Set) and a.value < 0]
        return -speeds[0] if speeds and not self.rule.table else None

    def faster(self, by: int) -> Self:
        """With so much more launch, in the game's units."""
        rule = self.rule
        for site, step in _sites(rule):
            if isinstance(step.do[-1], Enter):
                more = by * rule.units // self.units
                do = (
                    Set(a.value - more) if isinstance(a, Set) and a.value < 0 else a
                    for a in step.do
                )
                rule = _with_step(rule, site, replace(step, do=tuple(do)))
        return replace(self, rule=rule)

    @property
    def pulls(self) -> list[int]:
        actions = (action for (mode, _), step in _sites(self.rule) if mode for action in step.do)
        pulls = {action.value for action in actions if isinstance(action, Add) and action.value > 0}
        return [] if self.rule.table else sorted(pulls)

    def in_words(self, arc: Arc) -> str:
        if self.launch is None:
            return f"a first move of {px(-arc.moves[0], self.units)}"
        launch = f"a launch of {px(self.launch, self.rule.units)} a frame"
        if not (pulls := [px(pull, self.rule.units) for pull in self.pulls]):
            return launch
        return f"{launch} and {'pulls' if len(pulls) > 1 else 'a pull'} of {listed(pulls)}"


@lru_cache
def _take_off(rule: Rule) -> tuple[int, int]:
    """The top of the standing pixel, and the frames from a press until the player is above it."""
    level = min(rule.start, *simulate(rule, [False] * 4)) & -rule.units
    simulator = Simulator(rule)
    rising = (frame for frame in range(_LONGEST_WIND_UP) if simulator.step(True) < level)
    return level, next(rising, 0)


def _sites(rule: Rule) -> Iterator[tuple[Site, Step]]:
    """The steps that a single press can reach. A rule may have more, for a second jump."""
    indexes = {mode.name: index for index, mode in enumerate(rule.modes)}
    reached = [0]
    for mode_index in reached:
        for index, step in enumerate(rule.modes[mode_index].steps):
            if mode_index and PRESSED in step.when:
                continue
            yield (mode_index, index), step
            if isinstance(last := step.do[-1], Enter) and indexes[last.mode] not in reached:
                reached.append(indexes[last.mode])


def _with_step(rule: Rule, site: Site, *steps: Step) -> Rule:
    mode = rule.modes[site[0]]
    mode = replace(mode, steps=(*mode.steps[: site[1]], *steps, *mode.steps[site[1] + 1 :]))
    return replace(rule, modes=(*rule.modes[: site[0]], mode, *rule.modes[site[0] + 1 :]))


def _with_limits_moved(rule: Rule, by: int) -> Rule:
    """A cap that the game tests after its pull is, in a rule that tests first, less that pull."""
    for site, step in _sites(rule):
        when = tuple(
            replace(c, value=c.value + by) if c.quantity is Quantity.SPEED and c.value > 1 else c
            for c in step.when
        )
        rule = _with_step(rule, site, replace(step, when=when))
    return rule


def _with_a_gap(cap: Step, units: int, pulls: list[int]) -> Iterator[tuple[Step, Step]]:
    """A cap that tests the whole part and the fraction apart lets a band of speeds through."""
    match cap:
        case Step((Set(value),), (Condition(Quantity.SPEED, False, limit),)) if value > 0:
            for pull in (0, *pulls):
                if 0 < limit + pull - value < units:
                    under = below(Quantity.SPEED, value + units - pull)
                    over = (at_least(Quantity.SPEED, limit + units),)
                    yield replace(cap, when=(*cap.when, under)), Step(cap.do, over, otherwise=True)


def _variants(step: Step, gap: int) -> Iterator[Step]:
    for index, action in enumerate(step.do):
        if isinstance(action, Add | Set | AtMost | AtLeast) and action.value:
            changed = replace(action, value=action.value + gap)
            yield replace(step, do=(*step.do[:index], changed, *step.do[index + 1 :]))
    if isinstance(step.do[-1], Enter):
        return
    if step.when and isinstance(step.do[0], Set | AtMost | AtLeast):
        yield replace(step, do=(Add(0),))  # A cut that this jump does not have.
    for index, condition in enumerate(step.when):
        if condition.quantity is Quantity.BUTTON or not condition.value:
            continue
        sizes = (gap, gap // 4, gap // 16) if condition.quantity is Quantity.SPEED else (1, 2, 4)
        for by in (sign * size for size in sizes for sign in (1, -1)):
            moved = replace(condition, value=condition.value + by)
            yield replace(step, when=(*step.when[:index], moved, *step.when[index + 1 :]))
