"""What a cartridge lacks of the areas that it was built from."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from subpixel.levelfile import KINDS, Cell, Footing, Layer, Level
from subpixel.levelfile.play import (
    ACTOR_NAMES,
    BLOCK_NAMES,
    BLOCK_SIZE,
    CONTENTS,
    LEAST_COLUMNS,
    ROWS,
    Spot,
    actors_of,
    area_label,
    arrival_cells,
    block_at,
    held_in,
)
from subpixel.levels.areas import identity
from subpixel.levels.fitting import Area, has_engine_name
from subpixel.wording import counted

Symbols = Mapping[str, int]

_PLACES_NAMED = 3
_STEPS = (-1, 0), (1, 0), (0, -1), (0, 1)


def losses_of(areas: Sequence[Area], engine: Symbols) -> Iterator[str]:
    """A sentence each. Cells are named as in the given maps."""
    for number, area in enumerate(areas):
        prefix = f"{area.given.name}: " if len(areas) > 1 else ""
        arrivals = _arrivals(area, areas) | ({None} if number == 0 else set())
        for loss in (
            *_cut_rows(area),
            *_names(area.given),
            *_contents(area),
            *_doors(area, areas, arrivals),
            *_crowds(area.fitted, engine),
            *_out_of_reach(area.fitted, arrivals, engine),
        ):
            yield prefix + loss
    if not any(_has_goal(area.fitted) for area in areas):
        yield "There is no flag and no exit, so the level cannot be finished."
    for art in sorted({area.given.options.get("art", "subpixel") for area in areas} - {"subpixel"}):
        yield f"Our own pictures and colours take the place of the art of {art}."


def _arrivals(area: Area, areas: Sequence[Area]) -> set[str | None]:
    """The doors that he comes out at, and None for the start."""
    links = (link for each in areas for link in each.fitted.links.values())
    return {link.door for link in links if area_label(link.file or "") == area.label}


def _cut_rows(area: Area) -> Iterator[str]:
    level = area.given
    cut = level.rows[:-ROWS]
    if any(level.legend[character].kind != "sky" for character in set("".join(cut))):
        yield f"The screen holds {ROWS} rows, so the top is cut by {len(cut)}."
    if (start := _as_given(area, area.fitted.start)) != level.start:
        yield f"The start is moved from {level.start} to {start}."


def _names(level: Level) -> Iterator[str]:
    for character in dict.fromkeys("".join(level.rows[-ROWS:])):
        entry = level.legend[character]
        if (name := entry.properties.get("block")) and not has_engine_name(entry):
            sort = "actor" if KINDS[entry.kind].layer is Layer.ACTORS else "block"
            cause = f"The engine has no {sort} {name}"
            if name in ACTOR_NAMES | BLOCK_NAMES:
                cause = f"{name} is {'a block' if sort == 'actor' else 'an actor'}"
            yield f"{cause}, so `{character}` is plain {entry.kind}."


def _contents(area: Area) -> Iterator[str]:
    level = area.fitted
    stray: dict[str, list[Cell]] = {}
    for cell, character in level.cells(lambda kind: kind.name in CONTENTS):
        if not held_in(level, Cell(cell.column, cell.row + 1)):
            stray.setdefault(level.legend[character].kind, []).append(_as_given(area, cell))
    for kind, cells in stray.items():
        yield f"{kind} ({_places(cells)}) is left out: no block that can hold it is under it."


def _doors(area: Area, areas: Sequence[Area], arrivals: set[str | None]) -> Iterator[str]:
    given, kept = area.given.links, area.fitted.links
    found = {identity(each.given) for each in areas}
    for door, link in given.items():
        if area.doors.get(door) not in kept:
            is_there = identity(area.given, link.file) in found
            cause = "a door is in the rows that are cut" if is_there else "there is no such file"
            yield f"The link from door {door} to {link} is left out: {cause}."
    for door, letter in area.doors.items():
        if door not in given and letter not in arrivals:
            yield f"Door {door} has no link, and none leads to it."


def _crowds(level: Level, engine: Symbols) -> Iterator[str]:
    """An actor has a slot from when its column is drawn until it is well off the screen."""
    drawn = LEAST_COLUMNS * BLOCK_SIZE + engine["FEED_AHEAD"]
    actors = [(cell.column, engine[name]) for cell, name in actors_of(level)]
    foes = [column for column, kind in actors if kind < engine["POWER_UP"]]
    items = [column for column, kind in actors if engine["POWER_UP"] <= kind < engine["LIFT"]]
    platforms = [column for column, kind in actors if kind >= engine["LIFT"]]
    for noun, columns, slots, behind in (
        ("foe", foes, engine["MOST_WALKERS"] - 1, engine["LEFT_BEHIND"]),
        ("loose item", items, 1, engine["LEFT_BEHIND"]),
        ("platform", platforms, engine["MOST_LIFTS"], 2 * engine["SWING"] + BLOCK_SIZE),
    ):
        if extra := _without_slot(columns, slots, (drawn + behind) // BLOCK_SIZE):
            yield (
                f"{counted(len(extra), noun)} may not appear, the first in column {extra[0]}: "
                f"there is room for {slots} at a time."
            )


def _without_slot(columns: Sequence[int], slots: int, span: int) -> list[int]:
    """Those that find none, if every actor stays where it starts."""
    alive: list[int] = []
    extra = []
    for column in columns:
        alive = [each for each in alive if column - each <= span]
        if len(alive) < slots:
            alive.append(column)
        else:
            extra.append(column)
    return extra


def _out_of_reach(level: Level, arrivals: set[str | None], engine: Symbols) -> Iterator[str]:
    """What has an open way to where he comes in, but only through what the camera has left."""
    entries = [(level.start, Spot.in_cell(level.start))] if None in arrivals else []
    doors = arrival_cells(level)
    entries += [(doors[door], Spot.at_door(level, doors[door])) for door in arrivals if door]
    open_cells = {cell for cell, _ in level.cells(lambda kind: kind.footing is not Footing.SOLID)}
    unreached = set(open_cells)
    for cell, spot in sorted(entries, key=lambda entry: entry[1].x):
        camera = (spot.x - engine["CAMERA_LEAD"]) // BLOCK_SIZE
        _flood(unreached, cell, min(camera, level.width - LEAST_COLUMNS))
    for cell, _ in entries:
        _flood(open_cells, cell, 0)
    columns = sorted({cell.column for cell in unreached - open_cells})
    for _, run in groupby(enumerate(columns), key=lambda each: each[1] - each[0]):
        found = [column for _, column in run]
        where = f"columns {found[0]} to {found[-1]}" if found[1:] else f"column {found[0]}"
        yield f"The camera never goes back, so what lies in {where} is out of reach."


def _flood(cells: set[Cell], start: Cell, least_column: int) -> None:
    """Take out those that are joined to `start`."""
    waiting = [start]
    while waiting:
        if (cell := waiting.pop()) in cells and cell.column >= least_column:
            cells.remove(cell)
            waiting += [Cell(cell.column + across, cell.row + down) for across, down in _STEPS]


def _has_goal(level: Level) -> bool:
    return any(
        level.legend[character].kind == "exit" or block_at(level, cell) in ("FLAG", "POLE")
        for cell, character in level.cells()
        if character != "."
    )


def _as_given(area: Area, cell: Cell) -> Cell:
    return Cell(cell.column, cell.row + area.given.height - ROWS)


def _places(cells: Sequence[Cell]) -> str:
    more = len(cells) - _PLACES_NAMED
    named = "; ".join(map(str, cells[:_PLACES_NAMED]))
    return f"at {named} and {more:,} more" if more > 0 else f"at {named}"
