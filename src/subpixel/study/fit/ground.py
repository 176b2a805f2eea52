"""The frame around the steps in the air: what starts a jump, and what ends it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from subpixel.study.evidence import Evidence, Trial
from subpixel.study.fit.choice import frames_lost
from subpixel.study.rule.language import (
    DOWN,
    PRESSED,
    Action,
    Condition,
    Enter,
    Follow,
    Mode,
    Move,
    Place,
    Quantity,
    Rule,
    Set,
    Step,
    at_least,
    below,
)

GROUND, WIND_UP, AIR, FALL = "ground", "wind_up", "air", "fall"
_RECOVERY, _HELD_RECOVERY = "recovery", "held_recovery"
_SECOND, _EARLY = "second_", "early_"

_REMEMBERED = [below(Quantity.SINCE_PRESS, frames) for frames in range(2, 15)]
TRIGGERS: list[tuple[Condition, ...]] = [
    (PRESSED,),
    (DOWN,),
    (DOWN, at_least(Quantity.FRAMES_UP, 1)),
    *((remembered,) for remembered in _REMEMBERED),
    *((DOWN, remembered) for remembered in _REMEMBERED),
]
_MAX_RECOVERY = 6


@dataclass(frozen=True)
class Again:
    """A second jump, with modes of its own."""

    take_off: tuple[Action, ...]
    steps: tuple[Step, ...]
    when: tuple[Condition, ...] = ()
    is_last: bool = False
    """The press is looked at after the frame's steps, not before them."""
    early_steps: tuple[Step, ...] = ()
    early_until: int = 0
    """Before this frame of the first jump, a second has `early_steps` instead."""
    is_free_at_first: bool = False
    """A press before the player has left the ground starts the first jump anew."""


@dataclass(frozen=True)
class Flight:
    """A jump from the press to the last frame in the air."""

    lag: int
    wait: int
    """Frames from the press to the first of the steps."""
    take_off: tuple[Action, ...]
    steps: tuple[Step, ...]
    falls_from: int = 0
    """The least speed, or entry of a table, at which the player can land."""
    period: int = 1
    again: Again | None = None
    turns: bool = False
    """The fall is a mode of its own, with the same steps."""

    @property
    def launch(self) -> int:
        return next(action.value for action in self.take_off if isinstance(action, Set))

    @property
    def can_sink(self) -> bool:
        return (
            self.wait < 2 and self.period == 1 and not (self.falls_from or self.again or self.turns)
        )


@dataclass(frozen=True)
class Ground:
    level: int
    """A falling player at or past this position lands."""
    rest: Place
    late: bool = False
    """The landing is noticed at the start of the next frame, not after the move."""
    trigger: tuple[Condition, ...] = (PRESSED,)
    recovery: int = 0
    """Frames on the ground before the next jump. -1 allows one in the frame of the landing."""
    is_deaf: bool = False
    """The pad is not read while he recovers. A press is a change from how it was as he landed."""


def jump_rule(evidence: Evidence, flight: Flight, ground: Ground) -> Rule:
    trigger = ground.trigger
    if ground.recovery > 0 and not ground.is_deaf:
        trigger += (at_least(Quantity.FRAMES, ground.recovery),)
    start, modes = _jump("", flight, ground)
    if again := flight.again:
        second = replace(flight, take_off=again.take_off, steps=again.steps)
        # A press that is seen at once is still new on the first frame in the air.
        when = (PRESSED, *again.when, *[at_least(Quantity.FRAMES, 1)] * (flight.wait == 0))
        restart, more = _jump(_SECOND, second, ground)
        starts = {AIR: [Step(restart, when)], FALL: [Step(restart, (PRESSED,))]}
        if again.early_until:
            restart, early = _jump(_EARLY, replace(second, steps=again.early_steps), ground)
            starts[AIR].insert(0, Step(restart, (*when, below(Quantity.FRAMES, again.early_until))))
            more += early
        if again.is_free_at_first:
            starts[AIR].insert(0, Step(start, (PRESSED, below(Quantity.FRAMES, 1))))
        modes = [
            _with(mode, tuple(starts.get(mode.name, ())), last=again.is_last) for mode in modes
        ] + more
    if ground.is_deaf:
        over = at_least(Quantity.FRAMES, ground.recovery)
        stand = Step((Enter(GROUND),), (over,))
        modes += [Mode(_RECOVERY, (Step(start, (DOWN, over)), stand))]
        modes += [Mode(_HELD_RECOVERY, (replace(stand),))]
    modes = [Mode(GROUND, (Step(start, trigger),)), *modes]
    return Rule(evidence.units, evidence.start, tuple(modes), flight.lag, period=flight.period)


def _jump(prefix: str, flight: Flight, ground: Ground) -> tuple[tuple[Action, ...], list[Mode]]:
    """What starts one jump, and its modes."""
    has_landed = (
        at_least(Quantity.SPEED, flight.falls_from),
        at_least(Quantity.POSITION, ground.level),
    )
    landings = [Step((ground.rest, Set(0), Enter(GROUND, ground.recovery < 0)), has_landed)]
    if ground.is_deaf:
        landings = [
            Step((ground.rest, Set(0), Enter(_HELD_RECOVERY)), (*has_landed, DOWN)),
            Step((ground.rest, Set(0), Enter(_RECOVERY)), has_landed, otherwise=True),
        ]
    move = next(n for n, step in enumerate(flight.steps) if isinstance(step.do[0], Move | Follow))
    place = 0 if ground.late else move + 1
    flight = replace(flight, steps=tuple(map(replace, flight.steps)))  # Prose finds a step's mode.
    steps = (*flight.steps[:place], *landings, *flight.steps[place:])
    modes = [Mode(prefix + AIR, steps)]
    if flight.turns:
        turn = Step((Enter(prefix + FALL),), (at_least(Quantity.SPEED, 0),))
        modes = [
            Mode(prefix + AIR, (*map(replace, flight.steps), turn)),
            Mode(prefix + FALL, steps),
        ]
    leave = (*flight.take_off, Enter(prefix + AIR, at_once=flight.wait == 0))
    if flight.wait < 2:
        return leave, modes
    ready = (at_least(Quantity.FRAMES, flight.wait - 2),) if flight.wait > 2 else ()
    return (Enter(prefix + WIND_UP),), [Mode(prefix + WIND_UP, (Step(leave, ready),)), *modes]


def _with(mode: Mode, steps: tuple[Step, ...], *, last: bool) -> Mode:
    return replace(mode, steps=mode.steps + steps if last else steps + mode.steps)


def fit_ground(
    evidence: Evidence, flight: Flight, ground: Ground, trials: Sequence[Trial]
) -> Ground:
    """Vary the landing, then the next take-off, for as long as that explains more frames."""
    if (stay := _shortest_stay(evidence) - flight.wait) > _MAX_RECOVERY:
        # From further off, a player who never lands would explain more of the ignored presses.
        near = (replace(ground, recovery=stay + more) for more in range(-2, 3))
        ground = min(near, key=lambda each: frames_lost(jump_rule(evidence, flight, each), trials))
    lost = frames_lost(jump_rule(evidence, flight, ground), trials)
    stages = [*[_landings, _triggers, _recoveries] * 2, _landings_and_recoveries, _triggers]
    if lost and _gap_above_the_ground(evidence) > 1:
        stages += [_early_landings, _triggers, _recoveries]
    for variants in stages:
        # Most variants fail where the best so far does, and are given up sooner if that is first.
        rule = jump_rule(evidence, flight, ground)
        trials = sorted(trials, key=lambda trial: -frames_lost(rule, [trial])) if lost else trials
        for variant in variants(ground, evidence):
            if not lost:
                return ground
            if variant.recovery < 0 and not (variant.late or flight.wait):
                continue  # Landing and leaving again could then go round for ever in one frame.
            variant_lost = frames_lost(jump_rule(evidence, flight, variant), trials, lost)
            if variant_lost < lost:
                ground, lost = variant, variant_lost
    return ground


def _landings(ground: Ground, evidence: Evidence) -> Iterator[Ground]:
    units, start = evidence.units, evidence.start
    ends = Counter(int(trial.positions[-1]) for trial in evidence.trials if not trial.tethered)
    settled = [end for end, _ in ends.most_common(1) if 0 <= end < units]
    rests = [Place(start), *map(Place, settled), Place(0, keep_fraction=True)]
    levels = [start, start + 1, 0, 1, units, -units, 1 - units, *settled]
    for late, rest, level in product((False, True), dict.fromkeys(rests), dict.fromkeys(levels)):
        yield replace(ground, level=level, rest=rest, late=late)


def _early_landings(ground: Ground, evidence: Evidence) -> Iterator[Ground]:
    """A game that feels for the ground below the player's feet draws them down on to it."""
    level = -_gap_above_the_ground(evidence) * evidence.units
    for rest in dict.fromkeys((ground.rest, Place(evidence.start), Place(0, keep_fraction=True))):
        yield replace(ground, level=level, rest=rest, late=False)


def _gap_above_the_ground(evidence: Evidence) -> int:
    """The whole pixels, just above the ground, on which no fall was ever seen."""
    lowest = []
    for trial in evidence.natural:
        pixels = trial.positions // evidence.units
        falling = pixels[1:][(np.diff(pixels) > 0) & (pixels[1:] < 0)]
        lowest += [int(falling.max())] if falling.size else []
    return -1 - max(lowest, default=-1)


def _shortest_stay(evidence: Evidence) -> int:
    """The fewest frames that were spent on the ground between two jumps, or 0 if none were."""
    stays: list[int] = []
    for trial in evidence.natural:
        gaps = np.diff(np.flatnonzero(trial.positions < 0)) - 1
        stays += gaps[gaps > 0].tolist()
    return min(stays, default=0)


def _triggers(ground: Ground, _evidence: Evidence) -> Iterator[Ground]:
    yield from (replace(ground, trigger=trigger, is_deaf=False) for trigger in TRIGGERS)
    if ground.recovery > 1:
        yield replace(ground, trigger=(PRESSED,), is_deaf=True)


def _recoveries(ground: Ground, _evidence: Evidence) -> Iterator[Ground]:
    least = ground.recovery - 2 if ground.recovery > _MAX_RECOVERY else -1
    return (replace(ground, recovery=least + more) for more in range(_MAX_RECOVERY + 1))


def _landings_and_recoveries(ground: Ground, evidence: Evidence) -> Iterator[Ground]:
    """A later landing and a sooner next jump may mend nothing one at a time."""
    for landing in _landings(ground, evidence):
        if landing.rest == ground.rest:
            recoveries = (ground.recovery - 1, ground.recovery + 1)
            yield from (replace(landing, recovery=each) for each in recoveries if each >= -1)
