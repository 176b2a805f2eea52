"""Put the movement's routines, its level and the console's part together as one source."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from jinja2 import Environment, StrictUndefined

from subpixel.analysis.evaluation import Evaluator
from subpixel.analysis.expressions import const
from subpixel.analysis.statements import Assign, Section
from subpixel.cartridge import Region
from subpixel.codegen.cartridge.routines import PLAYER_X, PLAYER_Y, compiled, definition
from subpixel.codegen.cartridge.scenery import Scenery
from subpixel.codegen.cartridge.storage import Labels
from subpixel.codegen.movement import Movement
from subpixel.errors import InputError
from subpixel.presses import Button
from subpixel.wording import printable

READY_AFTER = 60
"""Frames from power-on to the moment that stands for the end of the game's boot."""
MOST_CODE = 0x7000
"""In bytes, from $8000. The console's part has the rest."""


_FRAMES_TO_START = 2  # In which there is no update.
_SPARE_ZERO_PAGE, _SPARE_RAM = 200, 0x0480
_ROOM_TO_EDIT = 0x0800  # bytes
_LARGEST_BODY = 32  # px
_RULE = "; " + "-" * 96


def cartridge_source(movement: Movement, notes: Sequence[str] = ()) -> str:
    """The text of a `rebuilt.s` that builds alone. Any `notes` say how it is not the whole player.

    Raises `InputError` if the movement or its level is too large for the cartridge.
    """
    text = template("rebuilt.s.jinja") + template("screen.s.jinja")
    startup = (files("subpixel.asm") / "include/parts/startup.s").read_text("utf-8")
    labels = Labels([text, startup])
    code = compiled(
        movement,
        _entries(movement),
        labels,
        shared=(PLAYER_X, PLAYER_Y),
        zero_page=_SPARE_ZERO_PAGE,
        ram=_SPARE_RAM,
    )
    if code.size > MOST_CODE:
        raise InputError(
            f"the movement takes {code.size:,} bytes of 6502 code, and the cartridge has "
            f"room for {MOST_CODE:,}"
        )
    scenery = Scenery(movement.level, MOST_CODE - code.size - _ROOM_TO_EDIT)
    starts = {each.variable: np.array([each.start]) for each in movement.fields}
    starts |= {each.variable: np.array([each.value]) for each in movement.constants}
    x, y = (_signed_word(int(Evaluator(starts)(each)[0])) for each in (movement.x, movement.y))
    across, down = scenery.views(x, y)
    return rendered(
        text,
        movement,
        is_pal=movement.region in (Region.PAL, Region.DENDY),
        code=code,
        notes=notes,
        scenery=scenery,
        level=movement.level,
        kinds={kind.letter: labels.of(kind, kind.name) for kind in movement.level.kinds},
        start_button=labels.of(Button.START, ""),
        across=across,
        down=down,
        sprites=_sprites(movement.box),
        ready_after=READY_AFTER,
        updates_to_wait=READY_AFTER - _FRAMES_TO_START + 1,
        startup=startup,
    )


def template(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def rendered(text: str, movement: Movement, **values: object) -> str:
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return environment.from_string(text).render(
        title=printable(movement.game[:200], " "),
        movement=movement,
        define=definition,
        banner=lambda title: f"{_RULE}\n; {title}\n{_RULE}",
        **values,
    )


def _entries(movement: Movement) -> list[Section]:
    beginning = tuple(Assign(each.variable, const(each.start)) for each in movement.fields)
    pixels = Assign(PLAYER_X, movement.x), Assign(PLAYER_Y, movement.y)
    return [
        Section("One frame of the movement.", movement.body, "move_player"),
        Section("As the game's player is at the end of the boot.", beginning, "reset_player"),
        Section("Where the player is, in whole pixels.", pixels, "locate_player"),
    ]


def _signed_word(number: int) -> int:
    return (number + 0x8000) % 0x10000 - 0x8000


def _sprites(box: tuple[int, int, int, int]) -> list[tuple[int, int]]:
    """Where each goes, from the player's x and y. The last of a row or column overlaps to fit."""
    left, top, *sizes = box
    across, down = (
        sorted({*range(0, size - 8, 8), size - 8})
        for size in (min(max(each, 8), _LARGEST_BODY) for each in sizes)
    )
    return [(left + x, top + y) for y in down for x in across]
