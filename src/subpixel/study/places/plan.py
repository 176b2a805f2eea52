"""From the values that are wanted to the bytes that must change."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from subpixel.errors import InputError
from subpixel.study.knobs import Edits
from subpixel.study.places.result import Place, Places
from subpixel.wording import did_you_mean

_ROUNDS = 4
_MOST_NAMED = 24


@dataclass(frozen=True)
class Plan:
    edits: Edits
    shifts: dict[str, int]
    """What it adds to each constant: those that were set, and any that could not be kept."""


def plan(places: Places, settings: Mapping[str, int]) -> Plan:
    """Where one constant's bytes also change another, the other's are changed to make up for it."""
    found = {place.name: place for place in places.constants if place.found}
    for name, value in settings.items():
        _check(places, name, value)
    wanted = {name: settings.get(name, place.value) - place.value for name, place in found.items()}
    edits: Edits = {}
    shifts: Counter[str] = Counter()
    for name in [*settings, *found] * _ROUNDS:
        knob, shift = found[name].knob, wanted[name] - shifts[name]
        if knob and shift and (more := knob.after(edits).edits(shift)):
            edits |= more
            shifts[name] += shift
    if clashing := [name for name in settings if shifts[name] != wanted[name]]:
        raise InputError(
            f"{clashing[0]} cannot be {settings[clashing[0]]} with the other constants as they "
            "are, since it shares bytes with them",
            mend="Choose a value nearer to the game's own, or set fewer constants at once.",
        )
    return Plan(edits, {name: shift for name, shift in shifts.items() if shift})


def _check(places: Places, name: str, value: int) -> None:
    names = [place.name for place in places.constants]
    found = [place.name for place in places.constants if place.found]
    listed = ", ".join(found[:_MOST_NAMED]) + " and so on" * (len(found) > _MOST_NAMED)
    choices = f"These can be set: {listed}." if found else "None of its constants was found."
    if name not in names:
        mend = f"{guess} {choices}" if (guess := did_you_mean(name, names)) else choices
        raise InputError(f"this game's player has no constant {name}", mend=mend)
    place = places[name]
    if not place.found:
        mend = " ".join((*place.notes, choices))
        raise InputError(f"{name} was not found in the ROM, so it cannot be set", mend=mend)
    if value not in place.settable:
        raise InputError(f"{value} does not fit the bytes that hold {name}", mend=_what_fits(place))


def _what_fits(place: Place) -> str:
    span = place.settable
    steps = f", in steps of {span.step}" * (span.step > 1)
    return f"Choose from {span[0]} to {span[-1]}{steps}. It is now {place.value} ({place.unit})."
