"""Stopping: how the player slides on when the direction is let go."""

from itertools import dropwhile, pairwise

from subpixel.study.scripts import PROOF_HOLDS, first_hold, script
from subpixel.study.traits.gaits import Gait, usual_change
from subpixel.study.traits.trait import (
    ACCELERATION,
    FRAMES,
    PIXELS,
    Check,
    Figure,
    Finding,
    UntestableError,
    px,
)
from subpixel.study.wording import frames

_PATIENCE = (48, 160, 900)
_STILL = 12
_AT_TOP = 4


def slide(gait: Gait, held: int) -> list[int]:
    """The moves after the direction is let go, up to the last."""
    for length in _PATIENCE:
        if (trace := gait.play(gait.pads(script(held, length)))) is None:
            raise UntestableError(f"Something upsets the {gait.name} before the player stops.")
        if not any(trace.across[-_STILL:]):
            return without_rest(trace.across[held:])
    raise UntestableError(f"After a {gait.name} the player still moves {length} frames later.")


def without_rest(moves: list[int]) -> list[int]:
    return moves[: max((frame + 1 for frame, move in enumerate(moves) if move), default=0)]


def study_stopping(gaits: list[Gait]) -> tuple[Finding, int]:
    """The model is each gait's own rule. Also gives the walk's friction, in the walk's units."""
    sentences, figures, frictions, check = [], [], [], Check()
    slides = False
    for gait in gaits:
        held = min(gait.frames_to_top + _AT_TOP, len(gait.run_up))
        moves = slide(gait, held)
        buttons = script(held, len(moves) + 1)
        speeds = gait.speeds(buttons, [*gait.run_up[:held], *moves, 0])
        frictions.append(-usual_change(speeds[held - 1 :]))
        pixels = sum(moves) / gait.rig.x_units
        figures += [
            Figure(f"to stop from the {gait.name}", len(moves), FRAMES),
            Figure(f"slide from the {gait.name}", pixels, PIXELS),
        ]
        check += _check(gait, len(moves) + _AT_TOP)
        if len(moves) <= gait.delay:
            sentences.append(f"From the {gait.name} the player stops dead.")
            continue
        slides = True
        friction = frictions[-1] / gait.units
        figures.append(Figure(f"friction from the {gait.name}", friction, ACCELERATION))
        sentences.append(
            f"From the {gait.name} the player slides {pixels:.4g} px in {frames(len(moves))},"
            f" {_slowing(speeds[held - 1 + gait.delay :], gait.units)}."
        )
    if slides and gaits[0].rule is None:
        raise UntestableError("The player slides, but there was no room to fit the walk's rule.")
    return Finding(" ".join(sentences), tuple(figures), check if slides else None), frictions[0]


def _slowing(speeds: list[int], units: int) -> str:
    moving = without_rest(speeds)
    changes = (before - after for before, after in pairwise(moving))
    losses = list(dropwhile(lambda loss: not loss, changes)) or moving[-1:]
    least, most = px(min(losses), units), px(max(losses), units)
    if least != most:
        return f"losing from {least} to {most} a frame each frame"
    dead = moving[-1] > losses[0] and speeds[-1] == 0
    return (
        f"losing {most} a frame each frame"
        + f", and stops dead from {px(moving[-1], units)} a frame" * dead
    )


def _check(gait: Gait, settle: int) -> Check:
    fitted = set(map(first_hold, gait.fitted))
    scripts = [script(held, settle) for held in PROOF_HOLDS if held not in fitted]
    traces = ((buttons, gait.play(gait.pads(buttons))) for buttons in scripts)
    return Check.of(gait.error(buttons, trace.across) for buttons, trace in traces if trace)
