"""Running: a button, or a double tap, that raises the top speed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np

from subpixel.presses import Button
from subpixel.study.evidence import Evidence, Trial
from subpixel.study.fit.walk import fit_walk
from subpixel.study.scripts import Script, script
from subpixel.study.traits.gaits import STEADY, Gait
from subpixel.study.traits.rig import Trace, hold
from subpixel.study.traits.steering import LATEST, Course, fit_steering
from subpixel.study.traits.stopping import slide
from subpixel.study.traits.trait import (
    ACCELERATION,
    FRAMES,
    SPEED,
    Figure,
    Finding,
    NamedRule,
    UntestableError,
    learn,
    px,
)
from subpixel.wording import listed

_HELD_BEFORE = 32
"""Frames. The button may also attack, and that must be over before the player sets off."""
_DOUBLE_TAPS = ((2, 4), (5, 5))
_FASTER = 1.05
_REST = 4

_Case = tuple[Script, Trace]


def study_running(walk: Gait, state: tuple[int, ...]) -> tuple[Finding, Gait | None]:
    """`state` is the bytes that may hold the speed."""
    if len(walk.run_up) < 2 * STEADY:
        raise UntestableError("Something upsets the walk before its top speed is known.")
    walking = Figure("top speed of the walk", walk.top_speed, SPEED)
    ways = list(_ways(walk))
    faster = next(((how, gait) for how, gait in ways if _is_faster(gait, walk)), None)
    if faster is None:
        tried = listed(list(dict.fromkeys(how for how, _ in ways)), "or")
        return Finding(f"The player goes no faster {tried}.", (walking,)), None
    how, run = faster
    run, check = learn(
        lambda cases: _fit(run, walk, cases, state),
        lambda gait, case: gait.error(case[0], case[1].across),
        _batches(run),
    )
    figures = (
        Figure("top speed", run.top_speed, SPEED),
        Figure("acceleration", run.push / run.units, ACCELERATION),
        Figure("to top speed", run.frames_to_top, FRAMES),
        walking,
    )
    top = px(max(run.climb), run.units)
    gain = f"gains {px(run.push, run.units)} a frame each frame, up to {top} a frame"
    pace = f"goes {top} a frame at once" if run.push == max(run.climb) else gain
    text = f"{how[0].upper()}{how[1:]} the player {pace}. The walk reaches {walk.top_speed:.3g}."
    assert run.rule
    rule = replace(run.rule, skips=run.rig.skips)
    return Finding(text, figures, check, (NamedRule(f"run {how}", rule),)), run


def _ways(walk: Gait) -> Iterator[tuple[str, Gait]]:
    rig = walk.rig
    for button in (Button.B, Button.A):
        if button is not rig.jump:
            ready = rig.after(hold(button, _HELD_BEFORE), treadmill=True)
            yield (
                f"with {button.name} held",
                Gait("run", ready, button, speedometer=walk.speedometer),
            )
    for down, up in _DOUBLE_TAPS:
        ready = rig.after(hold(rig.forward, down) + hold(0, up), treadmill=True)
        yield "after a double tap", Gait("run", ready, speedometer=walk.speedometer)


def _is_faster(gait: Gait, walk: Gait) -> bool:
    """To the end of the run-up, so that a lunge is no run; and than a walk that lasts as long."""
    if len(gait.run_up) < 2 * STEADY or gait.top_speed <= walk.top_speed * _FASTER:
        return False
    as_long = walk.play(walk.pads((True,) * (len(gait.run_up) + _HELD_BEFORE)))
    return not as_long or max(gait.run_up[-STEADY:]) > max(as_long.across)


def _batches(run: Gait) -> Iterator[list[_Case]]:
    top = run.frames_to_top
    settle = len(slide(run, top + _REST)) + _REST
    fitted = {1, 2, 4, top // 3 + 1, top * 2 // 3 + 1, top + STEADY}
    fresh = [held for held in range(3, top + 2 * STEADY) if held not in fitted]
    for holds in (sorted(fitted), *(fresh[first :: len(fresh) // 6] for first in (0, 1))):
        scripts = [script(held, settle) for held in holds]
        if run.extra:  # Pressing again would end a run that began with a double tap.
            scripts += [script(held, 2, held // 2 + 1, settle) for held in holds[3:5]]
        traces = ((buttons, run.play(run.pads(buttons))) for buttons in scripts)
        yield [(buttons, trace) for buttons, trace in traces if trace]


def _fit(run: Gait, walk: Gait, cases: list[_Case], state: tuple[int, ...]) -> Gait:
    """Most runs have the commonest shape, whose constants are quickly found. Else, search."""
    courses = [
        Course(0, [0] * LATEST + [*map(int, buttons)], walk.finer(trace.across), run.sizes(trace))
        for buttons, trace in cases
    ]
    start = walk.finer([run.rig.x_now % run.rig.x_units])[0]
    plain = fit_steering(courses, walk.steering()).rule(walk.units, start)
    run = replace(run, rule=plain, fitted=frozenset(buttons for buttons, _ in cases))

    def error(gait: Gait) -> float:
        return sum(gait.error(buttons, trace.across) for buttons, trace in cases)

    return min(run, _searched(run, cases, state), key=error) if error(run) else run


def _searched(run: Gait, cases: list[_Case], state: tuple[int, ...]) -> Gait:
    units = run.rig.x_units
    start = run.rig.x_now % units

    def trial(buttons: Script) -> Trial:
        trace = run.rig.play(run.pads(buttons), treadmill=True, watch=state)
        return Trial(buttons, np.array([*accumulate(trace.across)]) + start, trace.memory)

    trials = tuple(trial(buttons) for buttons, _ in cases)
    # The last frames of a trial are at rest, and so show what the bytes hold then.
    still = Trial((False,) * _REST, np.full(_REST, start), trials[0].memory[[-1] * _REST])
    return replace(run, rule=fit_walk(Evidence(units, start, still, trials)).rule)
