"""The lifted program's constants, each confirmed by playing on with other values for it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subpixel.analysis.evaluation import Lanes
from subpixel.presses import Presses
from subpixel.study.editing import all_edited, rebooted
from subpixel.study.knobs import Cell, Knob, Source
from subpixel.study.lab import Lab
from subpixel.study.lift import Lifted
from subpixel.study.lift.constants.tuning import Tunable, Tuning
from subpixel.study.places.origins import Origins
from subpixel.study.places.result import NO_NUMBER, NotFoundError, Place
from subpixel.wording import listed

_VALUES, _MOST_TRIED = 2, 6
_SCRIPTS, _FRAMES = 12, 20
_NEVER_REACHED = "It decided nothing in any play, so no bytes could be confirmed."
_NO_BYTES = "No byte that the game reads changes it alone. It may be worked out, or implied."


class _Outcome(NamedTuple):
    value: int
    frames: int
    """In which the patched game left the state that the changed program does."""
    acted: bool
    """In some of those, the program as it was would not have."""
    strayed: bool


def lifted_places(lifted: Lifted, lab: Lab, origins: Origins) -> list[Place]:
    places, tuning = [], lifted.tuning
    for each in tuning.tunables.values():
        part = "walk" if each.axis == "x" else "jump"
        place = Place(each.name, part, each.value, each.unit, meaning=each.meaning, program=lifted)
        try:
            places.append(_confirmed(place, tuning, lab, origins))
        except NotFoundError as error:
            places.append(replace(place, notes=(str(error),)))
    return places


def _confirmed(place: Place, tuning: Tuning, lab: Lab, origins: Origins) -> Place:
    constant = tuning.tunables[place.name]
    if not constant.telling:
        raise NotFoundError(_NEVER_REACHED)
    if (knob := constant.knob) is None:
        raise NotFoundError(_NO_BYTES)
    obeyed, strayed = list[_Outcome](), dict[bool, str]()
    to_try = _values_to_try(constant.value, knob)[:_MOST_TRIED]
    for value in to_try:
        # On one side there may be a limit that play never met. The other side is still tried.
        if (is_above := value > constant.value) in strayed:
            continue
        outcome = _tried(tuning, constant, knob, value)
        if outcome.strayed:
            strayed[is_above] = str(value)
        elif outcome.acted:
            obeyed.append(outcome)
        if len(obeyed) >= _VALUES:
            break
    values = listed([*strayed.values()], "or") if strayed else ""
    left = values and f"With {values} the game left the changed program."
    open_values = sum((value > constant.value) not in strayed for value in to_try)
    if strayed and len(obeyed) < (1 if open_values == 1 else _VALUES):  # Below 2 there is only 1.
        raise NotFoundError(f"Its bytes were not confirmed. {left}")
    if not obeyed:
        raise NotFoundError("Its bytes were not confirmed: no value that they can hold showed.")
    only_copies = partial(_is_only_copied, tuning, lab, knob, obeyed[0].value - constant.value)
    return replace(
        place.held_by(knob, origins.in_rom(constant.sources, only_copies), lab.console.cartridge),
        confirmed_with=tuple(each.value for each in obeyed),
        frames=sum(each.frames for each in obeyed),
        notes=tuple(filter(None, (NO_NUMBER if knob.has_no_number else "", left))),
    )


def _values_to_try(value: int, knob: Knob) -> list[int]:
    """Near ones first, on both sides. An instruction with no number is only turned off."""
    sizes = (max(abs(value) // share // knob.step, 1) * knob.step for share in (4, 16, 2))
    shifts = [sign * size for size in (*sizes, 2 * knob.step) for sign in (1, -1)]
    values = [value + shift for shift in dict.fromkeys(shifts) if knob.edits(shift)]
    return [each for each in values if each * value > 0 or not value] or values[:1]


def _tried(tuning: Tuning, constant: Tunable, knob: Knob, value: int) -> _Outcome:
    """From moments at which it decides what happens, with the presses that followed those."""
    sources, telling = tuning.sources, constant.telling
    labs, presses = zip(
        *sources.scripts(telling[:: len(telling) // _SCRIPTS + 1], _FRAMES), strict=True
    )
    replay = sources.replay()
    with all_edited(labs, knob.edits(value - constant.value) or {}) as changed:
        replay.play(zip(changed, presses, strict=True))
        frames = replay.frames()
        wrong = frames.wrong(tuning.shifts({constant.name: value}))
        firsts = list(_first_of_each(frames.samples.episode, wrong))
        doubtful = [replay.moment(frames.samples.frame(lane)) for lane in firsts]
    is_compared = np.ones(len(wrong), np.bool_)
    for lane in firsts:
        is_compared[lane:] &= frames.samples.episode[lane:] != frames.samples.episode[lane]
    acted = bool((frames.wrong({}) & is_compared).any())
    return _Outcome(value, int(is_compared.sum()), acted, _is_to_blame(tuning, constant, doubtful))


def _first_of_each(episodes: Lanes, wrong: NDArray[np.bool_]) -> Iterator[int]:
    lanes = np.flatnonzero(wrong)
    yield from lanes[np.unique(episodes[lanes], return_index=True)[1]].tolist()


def _is_to_blame(tuning: Tuning, constant: Tunable, frames: list[tuple[Lab, bytes]]) -> bool:
    """It is not, for a frame that goes wrong without the patch too, as when an enemy strikes."""
    if not frames:
        return False
    labs, presses = zip(*frames, strict=True)
    control = tuning.sources.replay()
    with all_edited(labs, {each.cell: each.value for each in constant.sources}) as unchanged:
        control.play(zip(unchanged, presses, strict=True))
    return not control.frames().wrong({}).all()


def _is_only_copied(
    tuning: Tuning, lab: Lab, knob: Knob, shift: int, in_rom: dict[Cell, Source], boot: Presses
) -> bool:
    """Whether patching the ROM changes those bytes of RAM, and no other that the player reads."""
    edits = knob.edits(shift) or {}
    console = rebooted(lab, {in_rom[cell].cell: byte for cell, byte in edits.items()}, boot).console
    wanted = tuning.learner.fixed_inputs() | {c.at: byte for c, byte in edits.items() if c.in_ram}
    return all(console.peek(address) == byte for address, byte in wanted.items())
