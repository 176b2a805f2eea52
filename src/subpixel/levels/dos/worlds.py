"""WORLDS.PAS to levels, and a level back to Pascal."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from subpixel.errors import InputError
from subpixel.levelfile import KINDS, Cell, Entry, Level, Link, check_level, choose
from subpixel.levelfile.checking import can_be_in_a_map
from subpixel.levelfile.kinds import USUAL_LEGEND
from subpixel.levelfile.options import LINK
from subpixel.levels.dos import ART, HIGH, ROWS, WIDE, cells, pascal, settings
from subpixel.levels.dos.grid import Grid
from subpixel.levels.dos.pascal import Procedure
from subpixel.levels.dos.settings import Settings

SECOND_PASS = "second"
TITLE = "Intro_0"
GROUNDS = range(6)
"""The wall types that load pictures of ground."""

_MAP = re.compile(r"(intro|level)_(\w{1,20})", re.IGNORECASE | re.ASCII)
_UNIT, _END_OF_UNIT = re.compile(rb"(?i)\bunit\b"), re.compile(rb"(?i)\bend\.")
_AS_PLAYED = {"5": "4", "6": "5", "4": "6"}
_MOST_COLUMNS = 236
_MOST_AREAS = 48  # The release has 11. The pictures of a long one take 7 MB.
_FIRST_BRICKS = 100  # Wall types from here on have no edges.
_SAME_AREA, _OTHER_AREA = 0xE0, 0xE1
_SPARE = "0_/\\@`jqrtvJQ" + "".join(map(chr, [*range(0xC0, 0x250), *range(0x4E00, 0x5E00)]))
"""Characters for when the fitting ones are taken. No map can use them up."""
_OUR_LOOKS = {
    **dict.fromkeys((5, 9), ("dusk", "clouds")),
    **dict.fromkeys((6, 7, 8), ("night", "wall")),
    3: ("night", "stars"),
}
"""A palette and a backdrop for each sky that is not plain day."""


@dataclass(frozen=True)
class _Area:
    procedure: str
    columns: list[bytes]
    passes: list[Settings]

    def stored(self, cell: Cell) -> int:
        return self.columns[cell.column][ROWS - 1 - cell.row]

    @cached_property
    def grid(self) -> Grid:
        return grid_of(self.columns, self.passes[0])

    @cached_property
    def kinds(self) -> dict[Cell, str]:
        design = self.passes[0].design
        return {Cell(x, y): cells.kind_of(self.grid, x, y, design) for x, y in self.grid.places()}

    def entry(self, cell: Cell) -> Entry:
        named = {"block": "RISING_LIFT"} if cells.rises(self.grid, *cell) else {}
        return Entry(self.kinds[cell], named | {cells.BYTE: f"${self.stored(cell):02X}"})

    @cached_property
    def doors(self) -> dict[Cell, str]:
        """Each has a character of its own, so that a link can name it."""
        places = (cell for cell, kind in self.kinds.items() if kind == "door")
        return dict(zip(places, chain(KINDS["door"].letters, _SPARE), strict=False))

    @property
    def stem(self) -> str:
        if self.procedure.lower() == TITLE.lower():
            return "title"
        word, _, suffix = self.procedure.lower().partition("_")
        if found := re.fullmatch(r"([0-9]+)([ab])", suffix):
            suffix = _AS_PLAYED.get(found[1], found[1]) + found[2].strip("a")
        return f"{word}-{suffix}"

    @property
    def twin(self) -> str:
        """The procedure at the other end of its pipes."""
        name = self.procedure.lower()
        return name[:-1] + ("a" if name.endswith("b") else "b")


def grid_of(columns: list[bytes], chosen: Settings) -> Grid:
    return Grid(columns, has_edges=chosen.wall < _FIRST_BRICKS)


def is_behind_a_pipe(level: Level) -> bool:
    """The player comes into such an area by a pipe, so its start is never used."""
    return level.options.get(settings.PROCEDURE, "").lower().endswith("b")


def read_worlds(text: bytes, path: Path) -> tuple[dict[str, Level], list[InputError]]:
    """The levels by the names of their files, in the order of play, and what went wrong."""
    found = {each.name.lower(): each for each in pascal.procedures(text, path)}
    faults = [each.fault for each in found.values() if each.fault]
    is_unfinished = not found or (_UNIT.search(text) and not _END_OF_UNIT.search(text))
    if is_unfinished and not any(each.cause.endswith("cut short") for each in faults):
        faults.append(InputError("is cut short", path=path, mend=pascal.COPY_AGAIN))
    maps = [each for each in found.values() if _MAP.fullmatch(each.name) and not each.fault]
    if len(maps) > _MOST_AREAS:
        raise InputError(f"has more than {_MOST_AREAS} maps", path=path, mend="Split the file.")
    areas: dict[str, _Area] = {}
    for procedure in maps:
        try:
            if columns := _columns(procedure, path):
                area = _Area(procedure.name, columns, _passes(procedure, found, path, faults))
                if first := next((each for each in areas.values() if each.stem == area.stem), None):
                    cause = (
                        f"{first.procedure} and {area.procedure} would both be {area.stem}.level"
                    )
                    raise InputError(cause, path=path, line=procedure.line, mend="Rename one.")
                areas[procedure.name.lower()] = area
        except InputError as error:
            faults.append(error)
    in_order = sorted(areas.values(), key=lambda area: (area.stem != "title", area.stem))
    earlier = _earlier_grounds(in_order)
    levels = {f"{a.stem}.level": _level(a, areas.get(a.twin), earlier[a.stem]) for a in in_order}
    return levels, faults


def _columns(procedure: Procedure, path: Path) -> list[bytes]:
    for line, length in procedure.strings:
        if length != ROWS:
            mend = f"Give it {ROWS}. The file must stay in code page 437: UTF-8 makes cells longer."
            raise InputError(f"this column has {length} cells", path=path, line=line, mend=mend)
    columns: list[bytes] = []
    for start in range(0, len(procedure.data), ROWS):
        if not procedure.data[start]:
            break
        columns.append(bytes(procedure.data[start : start + ROWS]))
    if len(columns) > _MOST_COLUMNS or (columns and len(columns[-1]) < ROWS):
        cause = f"{procedure.name} is not up to {_MOST_COLUMNS} whole columns"
        mend = f"Give each column {ROWS} cells, and end the map with `db 0`."
        raise InputError(cause, path=path, line=procedure.line, mend=mend)
    return columns


def _passes(
    area: Procedure, found: dict[str, Procedure], path: Path, faults: list[InputError]
) -> list[Settings]:
    """An area behind a pipe looks the same on the second pass, and has no record for it."""
    suffix = area.name.partition("_")[2]
    first, second = (found.get(f"{word}_{suffix}".lower()) for word in ("options", "opt"))
    passes = []
    for each in filter(None, (first, second)):
        if len(each.data) == settings.RECORD.size and not each.fault:
            passes.append(Settings(*settings.RECORD.unpack(each.data)))
        elif not each.fault:
            cause = f"{each.name} has {len(each.data)} bytes"
            mend = f"The options are {settings.RECORD.size}."
            faults.append(InputError(cause, path=path, line=each.line, mend=mend))
    if not first:
        cause = f"{area.name} has no Options_{suffix}"
        faults.append(InputError(cause, path=path, line=area.line, mend=pascal.COPY_AGAIN))
    return passes or [Settings()]


def _earlier_grounds(in_order: list[_Area]) -> dict[str, list[dict[str, str]]]:
    """A wall type that loads no pictures leaves those of the level before on the screen."""
    options: dict[str, list[dict[str, str]]] = {area.stem: [] for area in in_order}
    last = Settings()
    for turn in (0, 1):
        for area in (each for each in in_order if turn < len(each.passes)):
            now = area.passes[turn]
            kept = f"{last.wall}, ${last.ground_colour:02X}, ${last.second_ground_colour:02X}"
            loads_nothing = now.wall not in GROUNDS and now.wall < _FIRST_BRICKS
            options[area.stem].append({settings.EARLIER_GROUND: kept} if loads_nothing else {})
            if now.wall in GROUNDS and not area.stem.endswith("b"):
                last = now
    return options


def _level(area: _Area, twin: _Area | None, earlier: list[dict[str, str]]) -> Level:
    characters = _characters(area)
    rows = tuple(
        "".join(characters[Cell(x, y)] for x in range(area.grid.width)) for y in range(ROWS)
    )
    legend = {character: area.entry(cell) for cell, character in characters.items()}
    order = list(KINDS)
    legend = dict(sorted(legend.items(), key=lambda each: (order.index(each[1].kind), each[0])))
    bare = Level(rows, legend)
    first, *second = (
        _options(bare, each) | kept for each, kept in zip(area.passes, earlier, strict=True)
    )
    links = {LINK + door: str(link) for door, link in _links(area, twin)}
    name = area.stem.replace("-", " ").capitalize()
    options = {"name": name, "art": ART} | links | first | {settings.PROCEDURE: area.procedure}
    variants = {SECOND_PASS: settings.changed(first, *second)} if second else {}
    return check_level(Level(rows, legend, options, variants))


def _characters(area: _Area) -> dict[Cell, str]:
    """The commonest cell of a kind gets its usual letter, and the others what is free."""
    keys = {
        cell: (kind, area.stored(cell), cells.rises(area.grid, *cell))
        for cell, kind in area.kinds.items()
        if cell not in area.doors
    }
    taken = set(area.doors.values())
    chosen = {}
    for key, _ in Counter(keys.values()).most_common():
        kind, stored, _ = key
        letter = KINDS[kind].letters[0]
        own = [chr(stored)] if chr(stored).isascii() and chr(stored) not in USUAL_LEGEND else []
        wishes = chain(letter, letter.upper(), filter(can_be_in_a_map, own), _SPARE)
        chosen[key] = character = next(each for each in wishes if each not in taken)
        taken.add(character)
    return {cell: chosen[key] for cell, key in keys.items()} | area.doors


def _options(bare: Level, chosen: Settings) -> dict[str, str]:
    feet = Cell(
        min(chosen.start_x // WIDE, bare.width - 1), min(chosen.start_y // HIGH + 1, ROWS - 1)
    )
    places = (Cell(feet.column, row) for row in range(feet.row, -1, -1))
    start = next((each for each in places if not bare.is_solid(each)), None)
    options = chosen.options(start or bare.start)
    if start is None:
        del options["start"]
    palette, backdrop = _OUR_LOOKS.get(chosen.sky, ("day", "clouds"))
    return {"palette": palette, "backdrop": backdrop} | options


def _links(area: _Area, twin: _Area | None) -> Iterator[tuple[str, Link]]:
    """A pair's left code picks the area, and its right code the pair at the other end."""
    for (x, y), door in area.doors.items():
        if not (target := {_SAME_AREA: area, _OTHER_AREA: twin}.get(area.grid[x, y])):
            continue
        grid, code = target.grid, area.grid[x + 1, y]
        ends = (
            Cell(i, j)
            for i, j in grid.places()
            if (i, j) != (x, y) and grid[i, j] in cells.CODES and grid[i + 1, j] == code
        )
        file = None if target is area else f"{target.stem}.level"
        if (link := Link(file, target.doors.get(next(ends, Cell(-1, -1))))) != (None, None):
            yield door, link


def to_pascal(level: Level) -> bytes:
    """The procedures to paste into WORLDS.PAS: the map, its options, and the second pass's."""
    columns = cells.stored_columns(level)
    if len(columns) > _MOST_COLUMNS:
        cause = f"this map has {len(columns)} columns, and the game takes {_MOST_COLUMNS}"
        raise level.origin.fault(level.place_of(Cell(_MOST_COLUMNS, 0)), cause, "Shorten it.")
    if 0 in (bottom := [column[0] for column in columns]):
        place = level.place_of(Cell(bottom.index(0), ROWS - 1))
        cause = "the byte 0 in the bottom row would end the map here"
        raise level.origin.fault(place, cause, f"Give this character another {cells.BYTE}.")
    name = level.options.get(settings.PROCEDURE, "Level_1a")
    if not (found := _MAP.fullmatch(name)):
        place = level.place_of_option(settings.PROCEDURE)
        raise level.origin.fault(place, f"`{name}` cannot name a map", "Write `Level_1a`.")
    passes = {"Options": level}
    if SECOND_PASS in level.variants:
        passes["Opt"] = choose(level, SECOND_PASS)
    texts = [pascal.procedure_text(name, [*map(_column_line, columns), b"  db    0"])]
    texts += [
        pascal.procedure_text(f"{word}_{found[2]}", Settings.of(each).lines())
        for word, each in passes.items()
    ]
    return b"\r\n".join(texts)


def _column_line(column: bytes) -> bytes:
    if min(column) < ord(" "):
        return b"  db    " + b", ".join(b"%d" % each for each in column)
    return b"  db    '" + column.replace(b"'", b"''") + b"'"
