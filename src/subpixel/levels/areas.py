"""Following a level's links to its other areas."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from subpixel.errors import InputError
from subpixel.levelfile import Level, choose, open_level
from subpixel.levelfile.checking import check_door
from subpixel.levelfile.options import LINK

MOST_AREAS = 32
_OPTIONS_OF_LOOKS = ("palette", "backdrop", "art")


def linked_areas(
    first: Level, adapt: Callable[[Level], Level] = lambda area: area, *, missing_ok: bool = False
) -> list[Level]:
    """The level, and each area that its doors lead to, near or far. Every link is checked.

    Each of the others goes through `adapt` before its own links are followed.
    """
    areas = {identity(first): first}
    for level in (waiting := [first]):
        for door, link in level.links.items():
            place = level.place_of_option(LINK + door)
            if (key := identity(level, link.file)) not in areas:
                if missing_ok and not os.path.isfile(key):  # noqa: PTH113
                    continue
                with level.origin.blame(place):
                    areas[key] = adapt(_open(level.folder / (link.file or ""), len(areas)))
                waiting.append(areas[key])
            if link.door:
                with level.origin.blame(place):
                    check_door(areas[key], link.door)
    return waiting


def identity(level: Level, file: str | None = None) -> str:
    """One name for the area that a level calls `file`, or for the level itself."""
    try:
        return os.path.realpath(level.folder / file if file else level.origin.path or "")
    except UnicodeEncodeError as error:
        cause = f"links to {file}, and file names are {error.encoding} in this locale"
        raise level.origin.fault(None, cause, "Set PYTHONUTF8=1, or rename that file.") from None


def _open(path: Path, already: int) -> Level:
    if already >= MOST_AREAS:
        raise InputError(f"more than {MOST_AREAS} areas are linked", mend="Remove some links.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"there is no file {path}", mend="Name it from this level's folder.")
    return open_level(path)


def for_all_areas(options: Mapping[str, str]) -> dict[str, str]:
    """Those that say how things look. The others are about the first area alone."""
    return {key: each for key, each in options.items() if key.lower() in _OPTIONS_OF_LOOKS}


def areas_in_play(first: Level, variant: str | None, options: Mapping[str, str]) -> list[Level]:
    """The variant holds for each area that has it, and options of how things look hold for all."""
    shared = for_all_areas(options)

    def adapt(area: Level) -> Level:
        return choose(area, variant if (variant or "").lower() in area.variants else None, shared)

    return linked_areas(choose(first, variant, options), adapt, missing_ok=True)
