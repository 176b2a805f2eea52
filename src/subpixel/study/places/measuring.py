"""The same presses in a game and in its patched copy, and what each comes to."""

from collections.abc import Iterator

from subpixel.presses import Button, Presses
from subpixel.study import scripts
from subpixel.study.figures import Jump, Walk
from subpixel.study.lab import Axis, Lab
from subpixel.study.places.effect import JumpEffect, MoveEffect, WalkEffect
from subpixel.study.subject import Subject
from subpixel.study.trials import LONGEST_JUMP, flight
from subpixel.study.walking import Track, tracks

_HOLDS = (1, 4, 10, 20, 70)
_RUN_UP, _IN_THE_AIR = 40, 24  # frames


def jump_effects(subject: Subject, after: Lab) -> tuple[JumpEffect, ...]:
    return tuple(
        JumpEffect(hold, *(_jump(lab, subject.upwards, hold) for lab in (subject.lab, after)))
        for hold in _HOLDS
    )


def walk_effects(subject: Subject, after: Lab) -> Iterator[WalkEffect]:
    for old, new in sides_of(subject, after):
        yield WalkEffect(old.axis.button.name or "", _walk(old), _walk(new) if new else None)


def sides_of(subject: Subject, after: Lab) -> list[tuple[Track, Track | None]]:
    """Each direction that had room for a walk, before the change and after it."""
    if not subject.across:
        return []
    sides = tracks(after, subject.across, subject.upwards.position)
    by_button = {each.axis.button: each for each in sides}
    return [(old, by_button.get(old.axis.button)) for old in subject.sides]


def move_effects(subject: Subject, after: Lab) -> Iterator[MoveEffect]:
    """They go the way that has most room, but may still meet a wall."""
    if subject.across is None:
        return
    on = subject.track.axis.button if subject.track else Button.RIGHT
    back, jump = (Button.LEFT | Button.RIGHT) & ~on, subject.upwards.button
    run = on | (Button.A if jump is Button.B else Button.B)
    across, up = subject.across.position.facing(on), subject.upwards.position.facing(Button.LEFT)
    hold = Presses.hold
    run_up, flown = hold(run, _RUN_UP), hold(jump, _IN_THE_AIR)
    for title, position, opening, presses in (
        (f"Pixels run in {_RUN_UP} frames", across, Presses(), run_up),
        ("Pixels slid in a turn", across, hold(on, _RUN_UP), hold(back, _RUN_UP)),
        ("Pixels steered in a jump", across, hold(jump, 4), hold(jump | on, _IN_THE_AIR)),
        ("Pixels risen, running", up, run_up, hold(run | jump, 2 * _IN_THE_AIR)),
        ("Pixels risen, pressed twice", up, Presses(), flown + hold(Button.NONE, 2) + flown),
    ):
        paths = (lab.later(opening).pixels(presses, position) for lab in (subject.lab, after))
        yield MoveEffect(title, *(max(int(each.max()), 0) for each in paths))


def _jump(lab: Lab, axis: Axis, hold: int) -> Jump | None:
    buttons = scripts.presses(scripts.held(hold, LONGEST_JUMP), axis.button)
    pixels = lab.pixels(buttons, axis.position)
    jump = Jump.of(pixels)
    has_ended = flight(pixels) and pixels.nonzero()[0][0] + len(jump.heights) < len(pixels)
    return jump if has_ended or not pixels[-1] else None


def _walk(track: Track) -> Walk:
    return track.walk(track.full_walk())
