"""What a generated game's source says that each constant of its player is, and where."""

from subpixel.study.editing import patched
from subpixel.study.places.plan import plan
from whole_players.game import generated_game

# For each setting: the constant's name, its sign, and what the game's code adds to the setting.
NAMES = {
    "JUMP": ("LAUNCH_SPEED", -1, 0),
    "SECOND_JUMP": ("SECOND_JUMP_SPEED", -1, 0),
    "JUMP_CUT": ("CUT_SPEED", -1, 0),
    "GRAVITY": ("PULL", 1, 0),
    "TOP_FALL": ("FALL_CAP", 1, 0),
    "WALK": ("TOP_SPEED", 1, 0),
    "RUN": ("RUN_TOP_SPEED", 1, 0),
    "GRIP": ("ACCELERATION", 1, 0),
    "AIR_GRIP": ("AIR_ACCELERATION", 1, 0),
    "SKID": ("SKID", -1, 0),
    "FRICTION": ("FRICTION", -1, 0),
    "COYOTE": ("COYOTE_FRAMES", 1, 1),
    "BUFFER": ("PRESS_REMEMBERED", 1, 1),
}
RIGHT = "right"


def judged(style, seed, places):
    """For each rule that the game has: `RIGHT`, or what is wrong with its constant.

    It is right if setting it makes the very cartridge that the changed source does.
    """
    game, found = generated_game(style, seed), {each.name: each for each in places.constants}
    verdicts = {}
    for setting, (name, sign, more) in NAMES.items():
        if not (value := game.settings[setting]):
            continue
        place = found.get(name)
        if place is None:
            verdicts[name] = "not named"
        elif place.value != sign * (value + more):
            verdicts[name] = "wrong value"
        elif not place.found:
            verdicts[name] = "not found"
        else:
            edits = plan(places, {name: place.value + sign}).edits
            rewritten = generated_game(style, seed, **{setting: value + 1}).cartridge
            is_same = patched(game.cartridge, edits).prg == rewritten.prg
            verdicts[name] = RIGHT if is_same else "wrong bytes"
    return verdicts
