"""`.area`: a level packed for the game's engine, with its actors and doors in lists of their own.

docs/levels.md gives the layout, and include/game/areas.s reads it.
"""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

from subpixel.asm.directives.area_checks import check_area
from subpixel.asm.directives.blocks import strays
from subpixel.asm.directives.level_text import Packer, pack
from subpixel.asm.directives.overlap import overlapped
from subpixel.asm.expressions import Expression, evaluate
from subpixel.asm.parser import Directive, Parser
from subpixel.asm.report import SourceError
from subpixel.asm.symbols import Constant, Scope
from subpixel.levelfile import Level
from subpixel.levelfile.options import LINK, whole_look
from subpixel.levelfile.play import (
    BLOCK_SIZE,
    Spot,
    actors_of,
    area_label,
    arrival_cells,
    block_at,
    columns_of,
)

_END_OF_LIST = 0xFFFF
_NO_AREA = 0
_WORD_SIZE, _SPOT_SIZE, _DOOR_SIZE, _RECORD_SIZE = 2, 4, 8, 15


def area(parser: Parser) -> None:
    pack(parser, ".endarea", _write)


def packed_size(level: Level, numbers: Mapping[str, int]) -> int:
    """The bytes that `.area` writes for a level, in a program with these constants."""
    columns = columns_of(level, lambda cell: numbers[block_at(level, cell)])
    cells, links = "".join(level.rows), level.links
    kinds = {character: level.legend[character].kind for character in set(cells)}
    arrivals = list(kinds.values()).count("door")
    doors = sum(cells.count(each) for each in kinds if each in links or kinds[each] == "exit")
    return (
        _RECORD_SIZE
        + _WORD_SIZE * (level.width + 2)  # Each of the two lists has an end.
        + len(overlapped(columns)[0])
        + (0 if isinstance(palette := level.palette, str) else len(whole_look(palette)))
        + _SPOT_SIZE * (len(list(actors_of(level))) + arrivals)
        + _DOOR_SIZE * doors
    )


def _write(packer: Packer) -> None:
    check_area(packer)
    level, layout, span = packer.level, packer.program.layout, packer.span
    record = layout.mark(span)
    parts = {name: _Later() for name in ("columns", "look", "actors", "doors")}
    packer.words(*parts.values(), level.width * BLOCK_SIZE)
    blank = "WALL" if level.options.get("backdrop") == "wall" else "SKY"
    packer.data(bytes([packer.number(blank, level.start)]))
    start = layout.mark(span)
    packer.data(_spot(Spot.in_cell(level.start)))
    parts["columns"].address = layout.mark(span)
    packer.columns(block_at, overlapped)
    parts["look"].address = packer.look()
    parts["actors"].address = layout.mark(span)
    _write_actors(packer)
    arrivals = _write_arrivals(packer)
    parts["doors"].address = layout.mark(span)
    _write_doors(packer, record, arrivals)
    packer.define(start=start, **arrivals)


def _write_actors(packer: Packer) -> None:
    listed = bytearray()
    for cell, name in actors_of(packer.level):
        listed += struct.pack("<HBB", *Spot.in_cell(cell)[:2], packer.number(name, cell))
    packer.data(bytes(listed))
    packer.words(_END_OF_LIST)


def _write_arrivals(packer: Packer) -> dict[str, Expression]:
    arrivals: dict[str, Expression] = {}
    for door, cell in arrival_cells(packer.level).items():
        arrivals[_door_name(door)] = packer.program.layout.mark(packer.span)
        packer.data(_spot(Spot.at_door(packer.level, cell)))
    return arrivals


def _write_doors(packer: Packer, record: Expression, arrivals: dict[str, Expression]) -> None:
    level, links = packer.level, packer.level.links
    for cell, character in level.cells(lambda kind: kind.name in ("door", "exit")):
        target: tuple[Expression, Expression]
        if level.kind_at(*cell).name == "exit":
            target = _NO_AREA, _NO_AREA
        elif (link := links.get(character)) is None:
            continue
        elif link.file is None:
            target = record, arrivals[_door_name(link.door or character)]
        else:
            scope = packer.program.names.scope
            target = (
                _Linked(packer, scope, character, False),
                _Linked(packer, scope, character, True),
            )
        packer.data(_spot(Spot.at_door(level, cell)))
        packer.words(*target)
    packer.words(_END_OF_LIST)


def _spot(spot: Spot) -> bytes:
    return struct.pack("<HBb", *spot)


def _door_name(character: str) -> str:
    is_plain = character.isascii() and character.isalnum()
    return f"door_{character}" if is_plain else f"door_u{ord(character):x}"


class _Later:
    """The address of a part that follows the record."""

    address: Expression = 0

    def value(self) -> int:
        return evaluate(self.address)


@dataclass(frozen=True)
class _Linked:
    """The area that a door leads to, or the spot in it. It may stand further down the source."""

    packer: Packer
    scope: Scope
    door: str
    is_spot: bool

    def value(self) -> int:
        file, door = self.packer.level.links[self.door]
        plain = area_label(file or "")
        # The second is for a file whose name the program uses for something else.
        label = next((each for each in (plain, f"_{plain}") if self._is_area(each)), None)
        spot = f"{label}.{_door_name(door) if door else 'start'}"
        if label and (found := self.scope.find(spot if self.is_spot else label)) is not None:
            return evaluate(found)
        if not self.is_spot or self.packer.program.lost_text:
            return _NO_AREA  # One message is enough.
        if label:
            raise self._fault(f"{file} has no door `{door}`", "Put it in that map.")
        free = f"_{plain}" if self.scope.find(plain) else plain
        raise self._fault(
            f"door {self.door} leads to {file}, and this program has no area `{free}`",
            f"Add a line with the label `{free}:`, then `.area` and that file.",
        )

    def _is_area(self, label: str) -> bool:
        """A routine may have a `.start` too, but that is a label."""
        return isinstance(self.scope.find(f"{label}.start"), Constant)

    def _fault(self, cause: str, mend: str) -> SourceError:
        place = self.packer.level.place_of_option(LINK + self.door)
        return self.packer.text.fault(place, cause, mend)


DIRECTIVES: dict[str, Directive] = {".area": area, **strays([".endarea"], ".area")}
