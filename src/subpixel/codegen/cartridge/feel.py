"""A movement as game/feel.s, the file that moves the hero of the lessons' game."""

from subpixel.analysis.expressions import const
from subpixel.analysis.statements import Assign, Block, Section
from subpixel.cartridge import Region
from subpixel.codegen.cartridge.routines import PLAYER_X, PLAYER_Y, compiled
from subpixel.codegen.cartridge.source import rendered, template
from subpixel.codegen.cartridge.storage import Labels
from subpixel.codegen.cartridge.treadmill import BLOCK, State, Treadmill, treadmill
from subpixel.codegen.movement import Movement
from subpixel.presses import Button
from subpixel.wording import counted

_SPARE_ZERO_PAGE, _SPARE_RAM = 24, 400
_NAMES_USED_BY_THE_PROGRAM = ("pointer", "point_x", "point_y", "terrain", "terrain_anywhere")
_HEAD_Y = 2  # px: the engine itself keeps this much of the hero out of a ceiling
_PADS_ORDER = (Button.A, Button.B, Button.UP, Button.DOWN, Button.LEFT, Button.RIGHT)


def region_source(region: Region) -> str:
    """What must come before the engine, to build it for this console."""
    return "PAL_CONSOLE     = (1)\n" if region is Region.PAL else ""


def whole_feel(movement: Movement) -> tuple[str, tuple[str, ...]]:
    """The text, and a sentence for each way in which the hero is not the game's player.

    Raises `InputError` if the program cannot be played in our levels.
    """
    mill, caveats = treadmill(movement), []
    if mill.jump_button is not Button.A:
        caveats.append(
            f"The game jumps with {str(mill.jump_button.name).title()}, and yours with A."
        )
    if mill.skipped_stops:
        branches = counted(mill.skipped_stops, "branch", "branches")
        caveats.append(
            f"The study saw only one way out of {branches} of the game's code, "
            "and the hero always goes that way."
        )
    return _source(movement, mill), tuple(caveats)


def _source(movement: Movement, mill: Treadmill) -> str:
    labels = Labels([f"{name}:" for name in (*_NAMES_USED_BY_THE_PROGRAM, "mirror_byte")])
    entries = [
        Section("One frame, from `player_x` and `player_y`.", mill.step, "step"),
        Section("As the player is when standing still.", _setting(mill.standing), "stand"),
        Section("As the player is at the top of a jump.", _setting(mill.falling), "fall"),
    ]
    shared = PLAYER_X, PLAYER_Y
    code = compiled(
        movement, entries, labels, shared=shared, zero_page=_SPARE_ZERO_PAGE, ram=_SPARE_RAM
    )
    kinds = {kind.value: labels.of(kind, kind.name) for kind in movement.level.kinds}
    return rendered(
        template("feel.s.jinja"),
        movement,
        code=code,
        mill=mill,
        air=kinds[movement.level.kinds[0].value],
        solid=kinds[mill.solid],
        ledge=None if mill.ledge is None else kinds[mill.ledge],
        meanings={ours.name: labels.of(theirs, "") for ours, theirs in _meanings(mill).items()},
        head=max(-BLOCK * 4, min(mill.offset[1] + movement.box[1], _HEAD_Y)),
    )


def _setting(state: State) -> Block:
    return tuple(Assign(each, const(value)) for each, value in state.items())


def _meanings(mill: Treadmill) -> dict[Button, Button]:
    """The game's button for each of ours. A jumps, whichever the game used."""
    meanings = {each: each for each in _PADS_ORDER if each is not mill.jump_button}
    meanings[Button.A] = mill.jump_button
    if mill.jump_button is Button.B:
        meanings[Button.B] = Button.A
    return meanings
