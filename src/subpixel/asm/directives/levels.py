"""`.level`: a level's text, packed into columns, with a byte for every cell."""

from subpixel.asm.directives.blocks import strays
from subpixel.asm.directives.level_text import Packer, pack
from subpixel.asm.parser import Directive, Parser
from subpixel.levelfile import Cell, Level


def level(parser: Parser) -> None:
    pack(parser, ".endlevel", _write)


def _write(packer: Packer) -> None:
    level = packer.level
    packer.columns(_block_at, _each_once)
    packer.define(width=level.width, height=level.height, look=packer.look())
    packer.define(start_column=level.start.column, start_row=level.start.row)


def _each_once(columns: list[bytes]) -> tuple[bytes, dict[bytes, int]]:
    offsets = {each: n * len(each) for n, each in enumerate(dict.fromkeys(columns))}
    return b"".join(offsets), offsets


def _block_at(level: Level, cell: Cell) -> str:
    name = level.named_block(cell) or level.kind_at(*cell).constant
    return level.backdrop_at(*cell).constant if name == "SKY" else name


DIRECTIVES: dict[str, Directive] = {".level": level, **strays([".endlevel"], ".level")}
