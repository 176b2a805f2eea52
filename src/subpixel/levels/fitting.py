"""A level and its linked areas, made into what `.area` takes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from subpixel.levelfile import KINDS, Cell, Entry, Layer, Level, Link, check_level
from subpixel.levelfile.kinds import USUAL_LEGEND
from subpixel.levelfile.options import LINK
from subpixel.levelfile.play import ACTOR_NAMES, BLOCK_NAMES, LEAST_COLUMNS, ROWS
from subpixel.levels.areas import identity

_CAPITALS = "ABCDEFGHIJKLMNOPQSTUVWXYZ"  # With no R, no row can spell `.endarea`.
_MORE_LETTERS = 0x4E00  # From here on, over 20,000 characters in a row are printable.
_LONGEST_NAME = 24  # characters of a file's name that its label keeps


@dataclass(frozen=True)
class Area:
    label: str
    given: Level
    fitted: Level
    """With 13 rows and a screen's width. Its links name the others by their labels."""
    doors: Mapping[str, str]
    """For each given door that is still in the map, its character there."""


def fit(levels: Sequence[Level]) -> list[Area]:
    """Links that cannot be followed are left out."""
    areas = {identity(each): _unlinked(each, number) for number, each in enumerate(levels, 1)}
    return [_linked(area, areas) for area in areas.values()]


def has_engine_name(entry: Entry) -> bool:
    """Whether it has a `block=`, and the engine has that name for its sort."""
    names = ACTOR_NAMES if KINDS[entry.kind].layer is Layer.ACTORS else BLOCK_NAMES
    return entry.properties.get("block") in names


def _unlinked(level: Level, number: int) -> Area:
    """The bottom stays the bottom."""
    kept = level.rows[-ROWS:]
    letters, legend = _lettering(level, "".join(kept))
    table = str.maketrans(letters)
    rows = [""] * (ROWS - len(kept)) + [row.translate(table) for row in kept]
    rows = [row.ljust(max(level.width, LEAST_COLUMNS), ".") for row in rows]
    options = {key: level.options[key] for key in ("palette", "backdrop") if key in level.options}
    fitted = _with_start(check_level(Level(tuple(rows), legend, options)), level)
    doors = {old: new for old, new in letters.items() if level.legend[old].kind == "door"}
    words = re.findall("[a-z0-9]+", level.name.lower()[:_LONGEST_NAME])
    return Area("_".join(["area", str(number), *words]), level, fitted, doors)


def _lettering(level: Level, cells: str) -> tuple[dict[str, str], dict[str, Entry]]:
    """The usual letters, and spare ones for doors that are not digits and for named blocks."""
    letters, legend, spare = {}, {}, _spare_letters()
    for character in dict.fromkeys(cells):
        entry = level.legend[character]
        named = {"block": entry.properties["block"]} if has_engine_name(entry) else {}
        if entry.kind == "door":
            letter = character if USUAL_LEGEND.get(character) == "door" else next(spare)
        else:
            letter = next(spare) if named else KINDS[entry.kind].letters[0]
        letters[character], legend[letter] = letter, Entry(entry.kind, named)
    return letters, legend


def _spare_letters() -> Iterator[str]:
    return chain(_CAPITALS, map(chr, count(_MORE_LETTERS)))


def _with_start(fitted: Level, given: Level) -> Level:
    column, row = given.start.column, max(0, given.start.row + ROWS - given.height)
    candidates = [Cell(column, each) for each in (*range(row, -1, -1), *range(row, ROWS))]
    start = next((each for each in candidates if not fitted.is_solid(each)), None)
    return fitted.with_options({"start": str(start)}) if start else fitted


def _linked(area: Area, areas: Mapping[str, Area]) -> Area:
    links = {}
    for door, link in area.given.links.items():
        target = areas.get(identity(area.given, link.file))
        if target and door in area.doors and (not link.door or link.door in target.doors):
            arrival = link.door and target.doors[link.door]
            links[LINK + area.doors[door]] = str(Link(f"{target.label}.level", arrival))
    return replace(area, fitted=area.fitted.with_options(links))
