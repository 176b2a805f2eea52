"""A level's areas as the cartridge has them, read from the records that `.area` wrote."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from subpixel.levelfile import Cell
from subpixel.levelfile.play import Pipe, Spot
from subpixel.levels.solver.game import BLOCK, ROWS, Game

_END_OF_LIST = 0xFFFF
_SWING = 2  # Cells to each side of where a lift is typed.


class Door(NamedTuple):
    spot: Spot
    area: int
    """The address of the one that it leads to, or 0 for out of the level."""
    arrival: Spot | None


@dataclass(frozen=True)
class Area:
    columns: tuple[bytes, ...]
    doors: tuple[Door, ...]
    rides: frozenset[Cell]
    """Where a lift or a faller can have the hero at some time."""
    hidden: frozenset[Cell]
    """Blocks that a knock from below makes solid."""
    goals: frozenset[Cell]
    """The flag and its pole."""

    @property
    def width(self) -> int:
        return len(self.columns)


def cell_of(x: int, y: int) -> Cell:
    """The cell that has the hero's middle."""
    return Cell((x + BLOCK // 2) // BLOCK, (y + BLOCK // 2) // BLOCK)


def footing(game: Game) -> Cell:
    """The cell that he is in, and at a brink the one that bears him."""
    x, cell = game.x, cell_of(game.x, game.y)
    if not game.is_airborne and not game.is_floor[game.block(cell.column, cell.row + 1)]:
        for column in ((x + 4) // BLOCK, (x + 11) // BLOCK):  # He may be on one foot.
            if game.is_floor[game.block(column, cell.row + 1)]:
                cell = Cell(column, cell.row)
    return cell


def read_areas(game: Game) -> dict[int, Area]:
    """The area that he is in and all that its doors lead to, by the addresses of their records."""
    areas: dict[int, Area] = {}
    for address in (waiting := [game.word("area")]):
        if address and address not in areas:
            areas[address] = read_area(game, address)
            waiting += [door.area for door in areas[address].doors]
    return areas


def read_area(game: Game, address: int) -> Area:
    names = game.symbols

    def field(name: str) -> int:
        return game.rom_word(address + names[f"AREA_{name}"])

    columns = tuple(
        game.rom(game.rom_word(field("COLUMNS") + 2 * column), ROWS)
        for column in range(field("WIDTH") // BLOCK)
    )

    def cells(*kinds: int) -> frozenset[Cell]:
        return frozenset(
            Cell(column, row)
            for column, blocks in enumerate(columns)
            for row, kind in enumerate(blocks)
            if kind in kinds
        )

    holders = range(names["HIDDEN_PRIZE"], names["LAST_HOLDER"] + 1, 2)
    return Area(
        columns,
        tuple(_door(game, each) for each in _list(game, field("DOORS"), names["DOOR_SIZE"])),
        frozenset(_rides(game, field("ACTORS"))),
        cells(*(kind for kind in holders if not game.is_solid[kind])),
        cells(names["FLAG"], names["POLE"]),
    )


def _list(game: Game, first: int, size: int) -> Iterator[int]:
    for address in range(first, 0x10000, size):
        if game.rom_word(address) == _END_OF_LIST:
            return
        yield address


def _spot(game: Game, address: int) -> Spot:
    x, y, pipe = struct.unpack("<HBb", game.rom(address, 4))
    return Spot(x, y, Pipe((pipe > 0) - (pipe < 0)))


def _door(game: Game, address: int) -> Door:
    area = game.rom_word(address + game.symbols["DOOR_AREA"])
    arrival = game.rom_word(address + game.symbols["DOOR_SPOT"])
    return Door(_spot(game, address), area, _spot(game, arrival) if area else None)


def _rides(game: Game, actors: int) -> Iterator[Cell]:
    names, swing = game.symbols, range(-_SWING, _SWING + 1)
    paths = {
        names["LIFT"]: [(each, 0) for each in swing],
        names["RISING_LIFT"]: [(0, each) for each in swing],
        names["FALLER"]: [(0, 0)],
    }
    for address in _list(game, actors, names["SPOT_SIZE"]):
        x, y, kind = struct.unpack("<HBB", game.rom(address, 4))
        for across, down in paths.get(kind, ()):
            yield Cell(x // BLOCK + across, y // BLOCK - 1 + down)
