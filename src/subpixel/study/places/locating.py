"""Every constant of a studied game, with its bytes."""

from subpixel.presses import Presses
from subpixel.study.places.lifted import lifted_places
from subpixel.study.places.origins import Origins
from subpixel.study.places.result import Place, Places
from subpixel.study.subject import Subject


def locate(subject: Subject, boot: Presses | None = None) -> Places:
    """Each constant's bytes in the ROM, confirmed by patching them.

    Without the `boot`, one that the game has copied to RAM cannot be followed back to the ROM.
    """
    origins, places = Origins(subject.lab, boot), dict[str, Place]()
    for lifted in filter(None, (subject.whole, *subject.alone)):
        taken = {offset for each in places.values() for offset in each.offsets}
        for place in lifted_places(lifted, subject.lab, origins):
            if place.name not in places and place.offsets.isdisjoint(taken):
                places[place.name] = place
    return Places(tuple(places.values()))
