"""Jumps that depend on speed: where the launch or the pulls change, and to what."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, pairwise

from subpixel.study.rule.language import Rule
from subpixel.study.traits.gaits import Gait
from subpixel.study.traits.leaps import SLACK, Arc, Leaps
from subpixel.study.traits.retune import Flier
from subpixel.study.traits.rig import Rig, hold
from subpixel.study.traits.trait import (
    ACCELERATION,
    PIXELS,
    SPEED,
    Check,
    Figure,
    Finding,
    NamedRule,
    UntestableError,
    learn,
    px,
)
from subpixel.study.wording import frames

_MOST_TIERS = 6
_FITTED_HOLDS = (2, 5, 10, 18)
_UNSEEN_HOLDS = ((7, 13, 23, 3, 31), (4, 8, 15, 26, 11), (6, 9, 12, 20, 35))


@dataclass(frozen=True, eq=False)
class _RunUp:
    gait: Gait
    frames: int
    speed: int
    """The move across at the press."""

    def arc(self, leaps: Leaps, held: int) -> Arc | None:
        gait = self.gait
        return leaps.arc(self._ready(), held, gait.extra | gait.rig.forward * bool(self.frames))

    def _ready(self) -> Rig:
        return self.gait.rig.after(self.gait.pads((True,) * self.frames), treadmill=True)


def study_speed_jumps(gaits: list[Gait], leaps: Leaps, rule: Rule) -> Finding:
    standing, findings = Flier(rule, leaps.rig.y.units), []
    for before in (0, 1):  # A game may jump before it steers, and so go by the frame before.
        run_ups = [each for gait in gaits for each in _run_ups(gait, before)]
        ladder = _Ladder(leaps, _RunUp(gaits[0], 0, 0), run_ups)
        firsts = ladder.changes()
        if len(firsts) == 1:
            return _absent(ladder.rungs[-1].speed, ladder.arcs(len(ladder.rungs) - 1)[0], leaps)
        if not all(ladder.is_undisturbed(rung, standing) for rung in firsts[1:]):
            raise UntestableError("Something upsets even a standing jump by the end of a run-up.")
        many = len(firsts) > _MOST_TIERS
        finding = (many and _growing(ladder, standing, firsts)) or _tiered(ladder, standing, firsts)
        findings.append(finding)
        if not _error(finding) or standing.error(leaps.full):
            break
    return min(findings, key=_error)


def _error(finding: Finding) -> float:
    return finding.check.error if finding.check else 0


class _Ladder:
    """A run-up for each speed that can be reached, from rest upwards."""

    def __init__(self, leaps: Leaps, rest: _RunUp, run_ups: list[_RunUp]) -> None:
        self.leaps, self.run_ups, self.rungs = leaps, run_ups, [rest]
        for run_up in run_ups:
            if run_up.speed > self.rungs[-1].speed:
                self.rungs.append(run_up)
        top = self.rungs.pop()
        self.rungs.append(next((each for each in run_ups[::-1] if each.speed == top.speed), top))
        self._short = max(leaps.tap, leaps.full.delay + 3)
        self.arcs = cache(self._arcs)
        self._waited = cache(self._standing_arcs)

    def _arcs(self, rung: int) -> tuple[Arc, Arc]:
        """The longest jump, and a short one."""
        leaps, run_up = self.leaps, self.rungs[rung]
        full = run_up.arc(leaps, leaps.full.held)
        hop = full and run_up.arc(leaps, self._short + full.delay - leaps.full.delay)
        if not (full and hop):
            raise UntestableError("A jump from the treadmill does not come down where it began.")
        return full, hop

    def _standing_arcs(self, rung: int) -> list[Arc | None]:
        """Of a player who waited as long: a clock may have gone round, or an enemy come."""
        leaps = self.leaps
        waited = self.rungs[0].gait.rig.after(hold(0, self.arcs(rung)[0].pressed_at))
        return [leaps.arc(waited, held) for held in (leaps.full.held, self._short)]

    def _like_standing(self, rung: int) -> bool:
        pairs = zip(self._waited(rung), self.arcs(rung), strict=True)
        return all(one and _alike(one, other) for one, other in pairs)

    def is_undisturbed(self, rung: int, standing: Flier) -> bool:
        arc = self._waited(rung)[0]
        return arc is not None and (_alike(arc, self.leaps.full) or not standing.error(arc))

    def changes(self) -> list[int]:
        """The first rung of each kind of jump, found by halving. Of very many, only some."""
        walking = sum(each.gait is self.rungs[0].gait for each in self.rungs) - 1
        spans = list(pairwise(sorted({0, walking // 2, walking, len(self.rungs) - 1})))
        firsts = [0]
        while spans:
            low, high = spans.pop(0)
            if all(map(_alike, self.arcs(low), self.arcs(high))):
                continue
            if self._like_standing(low) and self._like_standing(high):
                continue
            if high - low == 1 or len(firsts) + len(spans) >= 2 * _MOST_TIERS:
                firsts.append(high)
            else:
                spans += [(low, (low + high) // 2), ((low + high) // 2, high)]
        return sorted(firsts)


def _alike(one: Arc, other: Arc) -> bool:
    """But for the last move, which depends on the fraction of a pixel at take-off."""
    count = min(len(one.moves), len(other.moves))
    return abs(len(one.moves) - len(other.moves)) <= 1 and one.moves[:count] == other.moves[:count]


def _run_ups(gait: Gait, before: int) -> Iterator[_RunUp]:
    top = min(gait.frames_to_top + SLACK, len(gait.run_up))
    return (_RunUp(gait, count, gait.run_up[count - before]) for count in range(1, top))


def _absent(speed: int, arc: Arc, leaps: Leaps) -> Finding:
    fastest = speed / leaps.rig.x_units
    text = f"A short and a long jump are the same from rest as at up to {fastest:.3g} px a frame."
    if late := arc.delay - leaps.full.delay:
        text += f" On the move they begin {frames(abs(late))} {'later' if late > 0 else 'sooner'}."
    return Finding(text, (Figure("fastest take-off tried", fastest, SPEED),))


def _growing(ladder: _Ladder, standing: Flier, firsts: list[int]) -> Finding | None:
    """A launch that gains so much for each whole step of the speed across."""
    leaps, x_units = ladder.leaps, ladder.leaps.rig.x_units
    seen = [(ladder.rungs[rung].speed, ladder.arcs(rung)[0]) for rung in firsts]
    extras = [(speed, leaps.full.moves[0] - arc.moves[0]) for speed, arc in seen]
    fastest, most = extras[-1]
    lines = ((1 << bit, most // (fastest >> bit)) for bit in range(fastest.bit_length()))
    fitting = [
        (step, gain) for step, gain in lines if all(s // step * gain == e for s, e in extras)
    ]
    if not most or not fitting or standing.launch is None:
        return None
    step, gain = fitting[-1]

    def flier(speed: int) -> Flier:
        return standing.faster(speed // step * gain)

    holds = [held for batch in _UNSEEN_HOLDS for held in batch]
    spread = ladder.run_ups[:: max(len(ladder.run_ups) // len(holds), 1)]
    arcs = ((each.speed, each.arc(leaps, held)) for each, held in zip(spread, cycle(holds)))
    check = Check.of(flier(speed).error(arc) for speed, arc in arcs if arc)
    text = (
        f"The launch gains {px(gain, standing.units)} a frame for each {px(step, x_units)} a frame"
        f" across. From rest the jump has {standing.in_words(leaps.full)}."
    )
    ends = [_described(flier(speed), speed / x_units, arc) for speed, arc in (seen[0], seen[-1])]
    return Finding(text, (*ends[0][1], *ends[1][1]), check, (ends[0][0], ends[1][0]))


def _tiered(ladder: _Ladder, standing: Flier, firsts: list[int]) -> Finding:
    leaps, x_units = ladder.leaps, ladder.leaps.rig.x_units
    firsts = firsts[:: -(-len(firsts) // _MOST_TIERS)]
    clauses, figures, rules, check = [], [], [], Check()
    for first, end in pairwise([*firsts, len(ladder.rungs)]):
        slowest, fastest = ladder.rungs[first], ladder.rungs[end - 1]
        # The run passes the same speeds with another button down, which must not matter.
        others = [each for each in ladder.run_ups if slowest.speed <= each.speed <= fastest.speed]
        flier, checked, full = _learn(leaps, standing, slowest, others or [slowest])
        check += checked
        start = f"{px(slowest.speed, x_units)} a frame" if slowest.speed else "rest"
        clauses.append(f"from {start}, {flier.in_words(full)}")
        rule, measured = _described(flier, slowest.speed / x_units, full)
        rules.append(rule)
        figures += measured
    text = f"The speed across at take-off picks the jump: {'; '.join(clauses)}."
    return Finding(text, tuple(figures), check, tuple(rules))


def _described(flier: Flier, speed: float, full: Arc) -> tuple[NamedRule, list[Figure]]:
    name, units = f"from {speed:g} px a frame" if speed else "from rest", flier.rule.units
    figures = [Figure(f"height {name}", full.rise / flier.units, PIXELS)]
    if flier.launch is not None:
        figures.append(Figure(f"launch {name}", flier.launch / units, SPEED))
    figures += [
        Figure(f"pull {number} {name}", pull / units, ACCELERATION)
        for number, pull in enumerate(flier.pulls, 1)
    ]
    return NamedRule(f"jump {name}", flier.rule, speed), figures


def _learn(
    leaps: Leaps, standing: Flier, slowest: _RunUp, others: list[_RunUp]
) -> tuple[Flier, Check, Arc]:
    fitted = [slowest.arc(leaps, held) for held in (leaps.full.held, *_FITTED_HOLDS)]
    assert fitted[0]

    def batches() -> Iterator[list[Arc]]:
        yield [arc for arc in fitted if arc]
        for holds in _UNSEEN_HOLDS:
            spread = others[:: -max((len(others) - 1) // (len(holds) - 1), 1)]
            arcs = (run_up.arc(leaps, held) for run_up, held in zip(cycle(spread), holds))
            yield [arc for arc in arcs if arc]

    return *learn(standing.retuned, Flier.error, batches()), fitted[0]
