"""A level and its linked areas as a cartridge, on the engine of the lessons' game."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from subpixel.asm import Assembly, AssemblyError, assemble
from subpixel.asm.directives.areas import packed_size
from subpixel.asm.standalone import standalone
from subpixel.cartridge import Cartridge
from subpixel.codegen.cartridge.feel import region_source
from subpixel.levelfile import Cell, Level, level_text
from subpixel.levels.areas import areas_in_play
from subpixel.levels.feel import caveats_of
from subpixel.levels.fitting import Area, fit
from subpixel.levels.losses import losses_of
from subpixel.study.stored import Rules

_ENGINE = Path(__file__).with_name("engine.s")
"""Sources go by this name, so that no game/ or parts/ in the user's folder is read for ours."""

_MOST_COLUMNS, _MOST_COLUMNS_IN_ALL = 1800, 8000
_PROGRAM_SIZE = 0x8000  # bytes
_TUNES = {"day": "MEADOW_TUNE", "dusk": "DUSK_TUNE", "night": "NIGHT_TUNE", "snow": "SNOW_TUNE"}
_LEAST_SECONDS, _MOST_SECONDS = 200, 999
_SECONDS_FOR_100_COLUMNS = 50  # A walk takes 18.


@dataclass(frozen=True)
class Built:
    cartridge: Cartridge
    level: Level
    """The first area as the cartridge has it."""
    losses: tuple[str, ...]
    """What could not be carried over, a sentence each."""
    assembly: Assembly = field(repr=False)
    areas: tuple[Area, ...] = field(repr=False)
    """The level and those that it links to. Each one's `label` is among the assembly's symbols."""
    _text: str = field(repr=False)

    @property
    def inputs(self) -> list[Path]:
        """The files of its areas."""
        return [area.given.origin.path for area in self.areas if area.given.origin.path]

    def source(self) -> str:
        """One text that assembles to the cartridge, and opens on the desk."""
        return standalone(self._text, name=_ENGINE)


def build(
    level: Level,
    *,
    feel: Rules | None = None,
    variant: str | None = None,
    options: Mapping[str, str] | None = None,
) -> Built:
    """Make a level playable with our own art, whatever art it is shown in.

    `feel` gives it a study's walk and jump. The `variant` holds for each linked area that has it,
    and those of the `options` that say how things look hold for all.
    """
    levels = areas_in_play(level, variant, options or {})
    _check_widths(levels)
    areas = fit(levels)
    text = _source(areas, feel)
    try:
        assembly = assemble(text, name=_ENGINE)
    except AssemblyError:
        _check_room(areas, feel)
        raise
    name = (level.origin.path or Path("level")).with_suffix(".nes").name
    cartridge = Cartridge.from_bytes(assembly.data, name=name)
    losses = (*losses_of(areas, assembly.symbols), *(caveats_of(feel) if feel else ()))
    return Built(cartridge, areas[0].fitted, losses, assembly, tuple(areas), text)


def bare_engine(feel: Rules | None = None) -> Assembly:
    """All of a cartridge but its areas."""
    return assemble(_engine(feel, f"0, NO_TUNE, {_LEAST_SECONDS}"), name=_ENGINE)


def _check_widths(levels: Sequence[Level]) -> None:
    for level in levels:
        if level.width > _MOST_COLUMNS:
            raise level.origin.fault(
                level.place_of(Cell(_MOST_COLUMNS, 0)),
                f"a cartridge holds {_MOST_COLUMNS:,} columns, and this map has {level.width:,}",
                "Cut the level in two.",
            )
    if (total := sum(level.width for level in levels)) > _MOST_COLUMNS_IN_ALL:
        raise levels[0].origin.fault(
            None,
            f"has {total:,} columns with its linked areas, "
            f"and a cartridge holds {_MOST_COLUMNS_IN_ALL:,} in all",
            "Remove some links.",
        )


def _check_room(areas: Sequence[Area], feel: Rules | None) -> None:
    engine = bare_engine(feel)
    room = _PROGRAM_SIZE - engine.code_bytes - engine.data_bytes
    if (size := sum(packed_size(area.fitted, engine.symbols) for area in areas)) > room:
        columns = sum(area.fitted.width for area in areas)
        raise areas[0].given.origin.fault(
            None,
            f"takes {size:,} bytes{' with its linked areas' if areas[1:] else ''}, "
            f"and a cartridge has room for {room:,}",
            f"Take out about {ceil(columns * (size - room) / size):,} of the {columns:,} columns, "
            "or make more of them alike.",
        ) from None


def _source(areas: Sequence[Area], feel: Rules | None) -> str:
    columns = sum(area.fitted.width for area in areas)
    seconds = min(_LEAST_SECONDS + columns // 100 * _SECONDS_FOR_100_COLUMNS, _MOST_SECONDS)
    parts = [_engine(feel, f"{areas[0].label}, {_tune(areas[0].fitted)}, {seconds}")]
    for area in areas:
        text = textwrap.indent(level_text(area.fitted), " " * 8)
        parts.append(f"{area.label}:\n.area\n{text}.endarea\n")
    return "\n".join(parts)


def _engine(feel: Rules | None, stage: str) -> str:
    parts = [_ENGINE.read_text("utf-8")]
    if feel:
        parts = [
            f"OWN_FEEL = 1\n{region_source(feel.region)}",
            *parts,
            feel.feel_source(),
            ".code\n",
        ]
    return "\n".join([*parts, f'only_stage:\n        stage {stage}, ""\n'])


def _tune(level: Level) -> str:
    if level.options.get("backdrop") == "wall":
        return "CAVE_TUNE"
    if isinstance(palette := level.palette, str):
        return _TUNES[palette]
    brightness, hue = divmod(palette[0], 16)  # of the sky. Hues from $D on are black.
    return _TUNES["day" if brightness and hue < 0xD else "night"]
