"""The 27 bytes that say how an area looks, and the options of a level that stand for them."""

import re
import struct
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields
from typing import Self

from subpixel.errors import InputError
from subpixel.levelfile import Cell, Level
from subpixel.levels.dos import HIGH, WIDE
from subpixel.wording import did_you_mean

RECORD = struct.Struct("<2H23B")
PREFIX = "dos."

PROCEDURE = "dos.procedure"
EARLIER_GROUND = "dos.earlier-ground"
_START_OFFSET = "dos.start-offset"

_GROUPS = {
    "dos.sky": ("sky",),
    "dos.walls": ("wall", "second_wall", "third_wall"),
    "dos.pipe-colour": ("pipe_colour",),
    "dos.ground-colours": ("ground_colour", "second_ground_colour"),
    "dos.horizon": ("horizon",),
    "dos.backdrop": ("backdrop",),
    "dos.backdrop-colours": ("backdrop_colour", "second_backdrop_colour"),
    "dos.stars": ("stars",),
    "dos.clouds": ("clouds",),
    "dos.design": ("design",),
    "dos.dark-leaves": ("dark_red", "dark_green", "dark_blue"),
    "dos.light-leaves": ("light_red", "light_green", "light_blue"),
    "dos.brick-colour": ("brick_colour",),
    "dos.wood-colour": ("wood_colour",),
    "dos.x-block-colour": ("x_block_colour",),
}
"""In the record's order."""

_NUMBER = re.compile(r"-?[0-9]{1,5}|\$[0-9a-fA-F]{1,4}")


@dataclass(frozen=True)
class Settings:
    """The defaults are for a level of ours that is shown in this art or exported."""

    start_x: int = 0
    start_y: int = 0
    """Of the top of a player who is two cells high."""
    sky: int = 0
    wall: int = 0
    second_wall: int = 0
    third_wall: int = 0
    pipe_colour: int = 0x70
    ground_colour: int = 0x48
    second_ground_colour: int = 0
    horizon: int = 140
    backdrop: int = 0
    backdrop_colour: int = 0
    second_backdrop_colour: int = 0
    stars: int = 0
    clouds: int = 0
    design: int = 2
    dark_red: int = 8
    dark_green: int = 24
    dark_blue: int = 8
    light_red: int = 20
    light_green: int = 36
    light_blue: int = 20
    brick_colour: int = 0x30
    wood_colour: int = 0x48
    x_block_colour: int = 0x68

    @classmethod
    def of(cls, level: Level) -> Self:
        known = [*_GROUPS, PROCEDURE, EARLIER_GROUND, _START_OFFSET]
        for key in level.options:
            if key.startswith(PREFIX) and key not in known:
                mend = did_you_mean(key, known) or f"The game's are {', '.join(known)}."
                place = level.place_of_option(key)
                raise level.origin.fault(place, f"there is no option `{key}`", mend)
        values: dict[str, int] = {}
        for key, names in _GROUPS.items():
            values.update(zip(names, numbers(level, key, len(names)), strict=False))
        offset = numbers(level, _START_OFFSET, 2, range(-0xFFFF, 0x10000)) or (0, 0)
        x, y = _corner(level.start)
        return cls((x + offset[0]) & 0xFFFF, (y + offset[1]) & 0xFFFF, **values)

    def record(self) -> bytes:
        return RECORD.pack(*astuple(self))

    def options(self, start: Cell) -> dict[str, str]:
        """`start` is the cell of the map that stands for the record's pixels."""
        x, y = _corner(start)
        options = {"start": str(start), _START_OFFSET: f"{self.start_x - x}, {self.start_y - y}"}
        for key, names in _GROUPS.items():
            form = "${:02X}" if "colour" in key else "{}"
            options[key] = ", ".join(form.format(getattr(self, name)) for name in names)
        return options

    def lines(self) -> list[bytes]:
        """As Pascal."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        rows: list[tuple[str, str, tuple[str, ...]]] = [("dw", "start", ("start_x", "start_y"))]
        rows += [("db", key.removeprefix(PREFIX), names) for key, names in _GROUPS.items()]
        return [_line(word, [values[name] for name in names], what) for word, what, names in rows]


def numbers(level: Level, key: str, count: int, within: range = range(256)) -> tuple[int, ...]:
    """Those of an option, or none if it is not given."""
    if key not in level.options:
        return ()
    with level.origin.blame(level.place_of_option(key)):
        words = level.options[key].replace(",", " ").split()
        if len(words) != count:
            raise InputError(f"`{key}` has {len(words)} numbers", mend=f"Give {count}.")
        return tuple(number(word, within) for word in words)


def number(word: str, within: range = range(256)) -> int:
    if _NUMBER.fullmatch(word):
        value = int(word[1:], 16) if word[0] == "$" else int(word)
        if value in within:
            return value
    raise InputError(
        f"`{word}` is not a number from {within[0]} to {within[-1]}",
        mend="Write it in decimal, or in hex after a `$`.",
    )


def changed(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in second.items() if first.get(key) != value}


def _corner(start: Cell) -> tuple[int, int]:
    return start.column * WIDE, max(0, start.row - 1) * HIGH


def _line(word: str, values: list[int], what: str) -> bytes:
    return f"  {word}    {', '.join(map(str, values)):18} {{ {what} }}".encode()
