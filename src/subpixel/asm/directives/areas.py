"""`.area`: a level packed for the game's engine, with its actors and doors in lists of their own.

docs/levels.md gives the layout, and include/game/areas.s reads it.
"""

import struct
from dataclasses import dataclass

from subpixel.asm.directives.level_text import Packer, pack
from subpixel.asm.expressions import Expression, evaluate
from subpixel.asm.feeds import stray
from subpixel.asm.parser import Directive, Parser
from subpixel.asm.symbols import Scope
from subpixel.levelfile import Cell
from subpixel.levelfile.options import LINK
from subpixel.levelfile.play import (
    BLOCK_SIZE,
    LEAST_COLUMNS,
    ROWS,
    Spot,
    actors_of,
    area_label,
    block_at,
)

_END_OF_LIST = 0xFFFF
_NO_AREA = 0


def area(parser: Parser) -> None:
    pack(parser, ".endarea", _write)


def _write(packer: Packer) -> None:
    level, layout, span = packer.level, packer.program.layout, packer.span
    if level.height != ROWS or level.width < LEAST_COLUMNS:
        raise packer.text.fault(
            level.place_of(Cell(0, 0)),
            f"an area has {ROWS} rows and at least {LEAST_COLUMNS} columns, "
            f"and this map has {level.height} and {level.width}",
            "Add or remove rows at the top, or add columns, so that it fills the screen.",
        )
    record = layout.mark(span)
    parts = {name: _Later() for name in ("columns", "look", "actors", "doors")}
    packer.words(*parts.values(), level.width * BLOCK_SIZE)
    blank = "WALL" if level.options.get("backdrop") == "wall" else "SKY"
    packer.data(bytes([packer.number(blank, level.start)]))
    start = layout.mark(span)
    packer.data(_spot(Spot.in_cell(level.start)))
    parts["columns"].address = layout.mark(span)
    packer.columns(block_at)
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
    level = packer.level
    arrivals: dict[str, Expression] = {}
    for cell, character in level.cells():
        if level.kind_at(*cell).name == "door" and _door_name(character) not in arrivals:
            arrivals[_door_name(character)] = packer.program.layout.mark(packer.span)
            packer.data(_spot(Spot.at_door(level, cell)))
    return arrivals


def _write_doors(packer: Packer, record: Expression, arrivals: dict[str, Expression]) -> None:
    level, links = packer.level, packer.level.links
    for cell, character in level.cells():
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
        level = self.packer.level
        file, door = level.links[self.door]
        label = area_label(file or "")
        spot = self.scope.find(f"{label}.{_door_name(door) if door else 'start'}")
        if spot is not None and (record := self.scope.find(label)) is not None:
            return evaluate(spot if self.is_spot else record)
        if not self.is_spot:
            return _NO_AREA  # One message is enough.
        if self.scope.find(f"{label}.start") is None:
            cause = f"door {self.door} leads to {file}, and this program has no area `{label}`"
            mend = f"Add a line with the label `{label}:`, then `.area` and that file."
        else:
            cause, mend = f"{file} has no door `{door}`", "Put it in that map."
        raise self.packer.text.fault(level.place_of_option(LINK + self.door), cause, mend)


def _stray(parser: Parser) -> None:
    raise stray(parser.head(), ".area")


DIRECTIVES: dict[str, Directive] = {".area": area, ".endarea": _stray}
