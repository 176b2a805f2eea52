"""What a rule from flat ground needs among ledges, ceilings and walls, found by playing it."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from itertools import cycle, islice, pairwise

from subpixel.study.rule.language import (
    COUNTER_LIMIT,
    AtMost,
    Enter,
    Follow,
    Mode,
    Move,
    Place,
    Quantity,
    Rule,
    Step,
)
from subpixel.study.rule.simulator import Simulator, State, simulate

FASTEST_WALK = 8
"""Pixels a frame. A study takes anything faster for a change of screen."""

_PATIENCE = 900  # frames
_FAR = 1 << 14  # px: no fall comes near a floor that is this far down
_A_FALL = 16  # px
_FAST_FALL = 3  # px a frame
_CAPS_TRIED = 8
_TIMERS = (Quantity.FRAMES, Quantity.FRAMES_DOWN, Quantity.FRAMES_UP)


@dataclass(frozen=True)
class Fall:
    """A state from which the rule comes down, whether or not the button is held."""

    mode: str
    speed: int
    counters: Mapping[Quantity, int]
    """As the cartridge keeps them between two frames."""


def moves(mode: Mode) -> bool:
    """Apart from a move that a take-off makes on its way out."""
    staying = (step for step in mode.steps if not isinstance(step.do[-1], Enter))
    return any(isinstance(action, Move | Follow) for step in staying for action in step.do)


def standing_modes(rule: Rule) -> list[str]:
    """The first mode, the recoveries, and any wind-up that starts from those."""
    modes = {mode.name: mode for mode in rule.modes}
    found = [rule.modes[0].name]
    steps = [*rule.modes[0].steps, *(s for s in rule.steps() if isinstance(s.do[0], Place))]
    while steps:
        last = steps.pop().do[-1]
        if isinstance(last, Enter) and last.mode not in found and not moves(modes[last.mode]):
            found.append(last.mode)
            steps += modes[last.mode].steps
    return [name for name in modes if name in found]


def highest_standing(rule: Rule) -> int:
    """The pixel: 0, unless the study caught a sinking player a pixel deep."""
    places = (each.position for each in rule.actions() if isinstance(each, Place))
    return min(0, *places, *simulate(rule, [False] * COUNTER_LIMIT)) // rule.units


def highest_rise(rule: Rule) -> int:
    """In pixels, with the button held or pressed over and over."""
    return -min(min(simulate(rule, buttons)) for buttons in _beats()) // rule.units


def goes_round(rule: Rule) -> bool:
    for buttons in _beats():
        simulator = Simulator(rule)
        for down in buttons:
            simulator.step(down)
            if simulator.went_round:
                return True
    return False


def _beats() -> Iterator[Iterator[bool]]:
    return (islice(cycle([True] * held + [False]), _PATIENCE) for held in (1, 7, 15, 31, _PATIENCE))


def find_fall(rule: Rule) -> Fall | None:
    """The top of a tap, with the timers run out as at the top of the highest jump.

    With a tap's own timers, a rule that pushes while the button is held would push again after
    each bump, and the player would stick to a ceiling. `None` if a tap does not rise and fall.
    """
    tap, hold = (_rise(_flight(rule, held=held)) for held in (False, True))
    if not tap or not _falls(tap[-1], held=False):
        return None
    top = tap[-1]
    if not rule.table:
        top.state.speed = max(top.state.speed, 0)
    # Where the next jump waits for the button to be let go, a bump must not count as that.
    awaited = {each.quantity for step in rule.modes[0].steps for each in step.when}
    timers = [each for each in _TIMERS if each is not Quantity.FRAMES_UP or each not in awaited]
    run_out = {timer: max(each.state[timer] for each in tap + hold) for timer in timers}
    choices = [
        {**counts, Quantity.SINCE_PRESS: COUNTER_LIMIT}
        for counts in (run_out, dict.fromkeys(timers, COUNTER_LIMIT))
    ]
    falling = (each for each in choices if _falls(_with_counters(top, each), held=True))
    counters = next(falling, choices[0])
    counters[Quantity.FRAMES] = min(counters[Quantity.FRAMES] + 1, COUNTER_LIMIT)
    counters[Quantity.PHASE] = (top.state.phase + 1) % rule.period
    return Fall(top.mode, top.state.speed, counters)


def without_overflow(rule: Rule) -> Rule:
    """The jump, with a cap on the fall if a long one would throw the player upwards.

    That happens in a game that has no cap and keeps the speed in one byte.
    """
    if not _overflows(rule):
        return rule
    standing = standing_modes(rule)
    speeds = [each.state.speed for each in _flight(rule, held=False)]
    for cap in sorted({speed for speed in speeds if speed > 0}, reverse=True)[:_CAPS_TRIED]:
        limit = Step((AtMost(cap),))
        modes = (
            mode if mode.name in standing else replace(mode, steps=(limit, *mode.steps))
            for mode in rule.modes
        )
        if not _overflows(capped := replace(rule, modes=tuple(modes))):
            return capped
    return rule


def _overflows(rule: Rule) -> bool:
    fast = _FAST_FALL * rule.units
    flights = (_flight(rule, held=held) for held in (False, True))
    return any(
        before.state.speed >= fast and after.state.speed < 0
        for flight in flights
        for before, after in pairwise(flight)
    )


def _flight(rule: Rule, *, held: bool) -> list[Simulator]:
    """Each frame of a jump with no floor to land on."""
    simulator, standing = Simulator(replace(rule, lag=0, skips=())), standing_modes(rule)
    for down in islice(cycle([True] * 22 + [False]), _PATIENCE):
        simulator.step(down)
        if simulator.mode not in standing:
            break
    else:
        return []
    simulator.state.position -= _FAR * rule.units
    frames = [simulator.fork()]
    for _ in range(COUNTER_LIMIT):
        simulator.step(held)
        frames.append(simulator.fork())
    return frames


def _rise(flight: list[Simulator]) -> list[Simulator]:
    """Up to the last frame at the top."""
    last_first = reversed(range(len(flight)))
    top = min(last_first, key=lambda frame: flight[frame].state.position, default=0)
    return flight[: top + 1]


def _with_counters(simulator: Simulator, counters: Mapping[Quantity, int]) -> Simulator:
    twin = simulator.fork()
    twin.state.button, twin.state.frames_up = 1, 0
    for counter, value in counters.items():
        setattr(twin.state, counter, value)
    return twin


def _falls(simulator: Simulator, *, held: bool) -> bool:
    twin, start = simulator.fork(), simulator.state.position
    drops = [twin.step(held) - start for _ in range(COUNTER_LIMIT)]
    return min(drops) >= 0 and drops[-1] >= _A_FALL * simulator.rule.units


def within_reach_of_walls(walk: Rule) -> Rule:
    """The walk, with a top speed if it has none: the nearest rule to a game's may lack one."""
    limit = FASTEST_WALK * walk.units
    if max(state.speed for state in _walked(walk, _PATIENCE)) <= limit:
        return walk
    steps = Step((AtMost(limit),)), *walk.modes[0].steps
    return replace(walk, modes=(replace(walk.modes[0], steps=steps),))


def creeping_speed(walk: Rule) -> int:
    """What is left long after the direction is let go. It is 0 if the walk stops."""
    walks = (islice(_walked(walk, held), held, None) for held in (1, 2, 3, 10, 60, 300))
    return max(0, *(min(state.speed for state in slide) for slide in walks))


def _walked(walk: Rule, held: int) -> Iterator[State]:
    simulator = Simulator(walk)
    for frame in range(held + _PATIENCE):
        simulator.step(frame < held)
        yield copy(simulator.state)
