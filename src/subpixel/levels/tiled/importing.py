"""From a map, ours or anyone's, to a level."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from subpixel.errors import InputError
from subpixel.files import StrPath
from subpixel.levelfile import Cell, Entry, Footing, Level, check_level, limits
from subpixel.levelfile.checking import check_size
from subpixel.levelfile.level import Origin, Place
from subpixel.levelfile.options import check_key, check_value
from subpixel.levels.tiled.brushes import make_legend
from subpixel.levels.tiled.conventions import COMMENT, START, VARIANT
from subpixel.levels.tiled.loading import Loader
from subpixel.levels.tiled.model import Map
from subpixel.levels.tiled.notes import Note, Notes
from subpixel.levels.tiled.painting import Painting, Start


class Imported(NamedTuple):
    level: Level
    notes: tuple[str, ...]
    """What was left behind or guessed, in sentences."""
    files: tuple[Path, ...]
    """The map, and the tilesets and templates that were read with it."""


def open_tiled(path: StrPath) -> Imported:
    """Read a map in either of Tiled's forms. Its pictures are not needed."""
    path, notes = Path(path), Notes()
    loader = Loader(path)
    try:
        level = _level(loader, path, notes)
    except InputError as error:
        error.path = error.path or path
        raise
    return Imported(level, notes.sentences(), tuple(loader.files))


def _level(loader: Loader, path: Path, notes: Notes) -> Level:
    with Origin(path).blame(loader.map.place):
        _check_grid(loader.map)
    painting = Painting(loader, notes)
    columns, rows = _extent(loader.map, painting, notes)
    tilesets = (tileset for _, tileset in loader.tilesets)
    legend, characters = make_legend(tilesets, dict.fromkeys(painting.cells.values()), notes)
    text = tuple(
        "".join(characters[painting.cells.get(Cell(column, row))] for column in columns)
        for row in rows
    )
    if len(painting.cells) < len(columns) * len(rows):
        legend.setdefault(characters[None], Entry("sky"))
    level = _with_options(Level(text, legend, origin=Origin(path)), loader.map, notes)
    if (start := painting.start) and not start.is_automatic:
        cell = Cell(start.cell.column - columns.start, start.cell.row - rows.start)
        level = _with_start(level, start._replace(cell=cell))
    return check_level(level)


def _check_grid(tiled: Map) -> None:
    if tiled.orientation != "orthogonal":
        raise InputError(
            f"this map is {tiled.orientation}, and a level is a grid of rectangles",
            mend="In Tiled's Map Properties, set Orientation to Orthogonal.",
        )
    if not tiled.infinite:
        check_size(tiled.width, tiled.height)


def _extent(tiled: Map, painting: Painting, notes: Notes) -> tuple[range, range]:
    """The map's columns and rows."""
    if not tiled.infinite:
        return range(tiled.width), range(tiled.height)
    cells = [*painting.cells, *([painting.start.cell] if painting.start else [])]
    if not cells:
        raise InputError("the map is empty", mend="Paint something in it.")
    columns, rows = (range(min(each), max(each) + 1) for each in zip(*cells, strict=True))
    check_size(len(columns), len(rows))
    notes.add(Note.CROPPED, str(Cell(columns.start, rows.start)))
    return columns, rows


def _with_options(level: Level, tiled: Map, notes: Notes) -> Level:
    options: dict[str, str] = {}
    variants: dict[str, dict[str, str]] = {}
    places: dict[tuple[str | None, str], Place] = {}
    comments = {}
    for each in tiled.properties:
        if each.name.startswith(COMMENT):
            comments[each.name.removeprefix(COMMENT)] = each.value
            continue
        variant, given, target = None, each.name.strip(), options
        if given.lower().startswith(VARIANT):
            variant, _, given = given[len(VARIANT) :].partition("/")
            target = variants.setdefault(variant := variant.strip().lower(), {})
            if not given and not each.value:
                continue
        try:
            key = check_key(given.strip())
        except InputError:
            notes.add(Note.PROPERTY, f"`{each.name}` of the map")
            continue
        with level.origin.blame(each.place):
            target[key] = check_value(key, each.value)
        if each.place:
            places[variant, key] = each.place
    if len(variants) > limits.VARIANTS:
        mend = "Remove some of them from the map's properties."
        raise InputError(f"there are more than {limits.VARIANTS} variants", mend=mend)
    if sum(map(len, (options, *variants.values()))) > limits.OPTIONS:
        mend = "Remove some of them from the map's properties."
        raise InputError(f"there are more than {limits.OPTIONS:,} options", mend=mend)
    origin = replace(level.origin, options=places)
    return replace(level, options=options, variants=variants, origin=origin, comments=comments)


def _with_start(level: Level, start: Start) -> Level:
    cell = start.cell
    is_in_the_ground = level.kind_at(*cell).footing is not Footing.OPEN
    if start.is_on_a_line and (is_in_the_ground or cell.row == level.height):
        cell = Cell(cell.column, cell.row - 1)
    kind = level.kind_at(*cell)
    if cell not in level or kind.footing is Footing.SOLID:
        where = f"inside {kind.name}" if cell in level else "outside the map"
        mend = "In Tiled, drag it to the cell that the player is in, or delete it."
        raise level.origin.fault(start.place, f"the start, {cell}, is {where}", mend)
    return level.with_options({START: str(cell)})
