"""What is to be solved: a level that is built for the purpose, or a project's whole game."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from subpixel.asm import assemble_file
from subpixel.cartridge import Cartridge
from subpixel.errors import InputError
from subpixel.levelfile import Level, open_level
from subpixel.levelfile.play import ROWS, area_label
from subpixel.levels.building import Built
from subpixel.levels.solver.game import Game

MAIN_SOURCE = "game.s"


class Map(NamedTuple):
    """An area as its author knows it."""

    name: str
    level: Level | None = None
    """As the cartridge has it, if its text was found."""
    rows_cut: int = 0
    """From its top, to fit the screen. Below 0, sky was added."""


@dataclass(frozen=True)
class Subject:
    game: Game
    maps: Mapping[int, Map]
    """By the address of the area's record."""
    inputs: tuple[Path, ...]
    level_name: str | None = None
    """For a cartridge that has one level and no story."""

    @classmethod
    def of_built(cls, built: Built) -> Self:
        symbols, maps = built.assembly.symbols, {}
        for area in built.areas:
            path = area.given.origin.path
            name = path.name if path else area.given.name
            maps[symbols[area.label]] = Map(name, area.fitted, area.given.height - ROWS)
        game = Game(built.cartridge, symbols, built.cartridge.name)
        return cls(game, maps, tuple(built.inputs), built.areas[0].given.name)

    @classmethod
    def of_project(cls, path: Path) -> Self:
        source = path / MAIN_SOURCE if os.path.isdir(path) else path  # noqa: PTH112
        if source != path and not source.is_file():
            mend = "Name a project that `subpixel new` made, its main source, or a .level file."
            raise InputError(f"has no {MAIN_SOURCE}", path=path, mend=mend)
        assembly = assemble_file(source)
        symbols = assembly.symbols
        game = Game(Cartridge.from_bytes(assembly.data, name=str(source)), symbols, source)
        texts = (file for file in assembly.files if file.suffix.lower() == ".level")
        files = {area_label(file.name): file for file in texts}
        labels = (name for name in symbols if f"{name}.start" in symbols)
        maps = {symbols[label]: _map_of(label, files) for label in labels}
        return cls(game, maps, assembly.files)

    def map_at(self, address: int) -> Map:
        return self.maps.get(address) or Map(f"the area at ${address:04X}")


def _map_of(label: str, files: Mapping[str, Path]) -> Map:
    """As for a link, an area whose file's name is taken has a `_` before it."""
    file = files.get(label) or files.get(label.removeprefix("_"))
    return Map(file.name, open_level(file)) if file else Map(label)
