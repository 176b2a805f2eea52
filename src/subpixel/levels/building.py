"""A level and its linked areas as a cartridge, on the engine of the lessons' game."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from subpixel.asm import Assembly, assemble
from subpixel.asm.standalone import standalone
from subpixel.cartridge import Cartridge
from subpixel.levelfile import Cell, Level, level_text
from subpixel.levels.areas import areas_in_play
from subpixel.levels.fitting import Area, fit
from subpixel.levels.losses import losses_of
from subpixel.study.rebuild.feel import feel_source
from subpixel.study.stored import Rules

ENGINE = Path(__file__).with_name("engine.s")
"""Sources go by this name, so that no game/ or parts/ in the user's folder is read for ours."""

_MOST_COLUMNS = 1800
_TUNES = {"day": "MEADOW_TUNE", "dusk": "DUSK_TUNE", "night": "NIGHT_TUNE", "snow": "SNOW_TUNE"}
_LEAST_SECONDS, _MOST_SECONDS = 200, 999
_COLUMNS_A_SECOND = 2  # A walk makes over 5.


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
        return standalone(self._text, name=ENGINE)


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
    for each in levels:
        _check_width(each)
    areas = fit(levels)
    text = _source(areas, feel)
    assembly = assemble(text, name=ENGINE)
    name = (level.origin.path or Path("level")).with_suffix(".nes").name
    cartridge = Cartridge.from_bytes(assembly.data, name=name)
    losses = tuple(losses_of(areas, assembly.symbols))
    return Built(cartridge, areas[0].fitted, losses, assembly, tuple(areas), text)


def _check_width(level: Level) -> None:
    if level.width > _MOST_COLUMNS:
        raise level.origin.fault(
            level.place_of(Cell(_MOST_COLUMNS, 0)),
            f"a cartridge holds {_MOST_COLUMNS:,} columns, and this map has {level.width:,}",
            "Cut the level in two.",
        )


def _source(areas: Sequence[Area], feel: Rules | None) -> str:
    parts = [ENGINE.read_text("utf-8")]
    if feel:
        parts = ["OWN_FEEL = 1\n", *parts, feel_source(feel), ".code\n"]
    columns = sum(area.fitted.width for area in areas)
    seconds = min(_LEAST_SECONDS + columns // _COLUMNS_A_SECOND // 50 * 50, _MOST_SECONDS)
    first = areas[0]
    parts.append(
        f'only_stage:\n        stage {first.label}, {_tune(first.fitted)}, {seconds}, ""\n'
    )
    for area in areas:
        text = textwrap.indent(level_text(area.fitted), " " * 8)
        parts.append(f"{area.label}:\n.area\n{text}.endarea\n")
    return "\n".join(parts)


def _tune(level: Level) -> str:
    if level.options.get("backdrop") == "wall":
        return "CAVE_TUNE"
    if isinstance(palette := level.palette, str):
        return _TUNES[palette]
    brightness, hue = divmod(palette[0], 16)  # of the sky. Hues from $D on are black.
    return _TUNES["day" if brightness and hue < 0xD else "night"]
