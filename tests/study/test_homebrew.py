"""Real games. The figures were measured on Nestopia and cynes."""

import pytest
from peers import Cynes
from peers.jumps import sprite_heights

from subpixel import Cartridge, Presses
from subpixel.codegen.rule.sources import Part, source_files
from subpixel.study import NoJumpError, study

pytestmark = pytest.mark.corpus

# The boot, and frames in the air and pixels risen with A held 1, 4, 10, 20 and 70 frames.
JUMPERS = {
    "novathesquirrel.nes": (
        "200, 8 START, 100, 8 START, 100, 8 A, 120, 8 DOWN, 30, 8 A, 240",
        [(18, 12), (25, 25), (36, 44), (38, 48), (38, 48)],
    ),
    "indivisibleonnes.nes": ("300, 8 A, 400", [(8, 3), (19, 19), (32, 44), (45, 66), (45, 66)]),
    "twindragons.nes": (
        "300, 8 START, 200, 8 START, 480",
        [(15, 20), (19, 29), (27, 43), (35, 55), (35, 55)],
    ),
    "sir-ababol-remastered.nes": (
        "300, 8 START, 240",
        [(10, 4), (21, 14), (38, 38), (49, 57), (49, 57)],
    ),
    "cheril-the-goddess.nes": (
        "300, 8 START, 200, 8 START, 240",
        [(12, 4), (25, 14), (43, 34), (59, 57), (59, 57)],
    ),
    "driar.nes": ("300, 8 START, 240", [(15, 13), (19, 19), (25, 29), (33, 34), (37, 34)]),
    "tigerjenny.nes": ("300, 8 START, 240", [(40, 25)] * 5),
    # It skips one frame in seven, and the first after this boot is one. The long holds are
    # Nestopia's figures, and the short ones cynes's 23 frames with the skips put in.
    "super-tilt-bro.nes": (
        "200, 8 START, 120, 8 DOWN, 20, 8 DOWN, 20, 8 LEFT, 20, 8 START, 120, 8 START, 120, "
        "8 START, 200",
        [(0, 0), (27, 27), (27, 27), (38, 39), (38, 39)],
    ),
}
OTHERS = {
    "invaders.nes": "300, 8 START, 200",
    "croom.nes": "300, 8 START, 200, 8 START, 200",
    "sgthelmet.nes": "520, 8 START, 200",
    "bootee.nes": "520, 8 START, 200, 8 START, 200, 8 START, 200, 8 START, 200",
}


def studied(corpus, name, boot):
    return study(corpus("nes-games") / name, Presses.parse(boot.replace(", ", "\n")))


@pytest.mark.parametrize("name", JUMPERS)
def test_a_jump_is_recovered_and_plays_the_same_on_cynes(corpus, name):
    boot, figures = JUMPERS[name]
    found = studied(corpus, name, boot)
    assert found.exact and found.walk.exact and found.proof.scripts == 200
    assert not found.is_recorded
    rows = [row for row in found.jumps if row.held in (1, 4, 10, 20, 70)]
    assert [(row.game.frames_in_air, row.game.pixels_risen) for row in rows] == figures
    for row in rows:
        cynes = Cynes(Cartridge.from_bytes(found.standing.assembly.data))
        assert sprite_heights(cynes, row.held) == list(row.game.heights)
    check_ledges(found)


def check_ledges(found):
    """The exported jump comes to rest after any drop. Only a second jump works in the fall."""
    module = {}
    exec(source_files("any", 60, Part(found.rule, True), None)["jump.py"], module)
    for drop in range(1, 65):
        player, y = module["Jump"](), 0
        for ground in [0] * 10 + [drop] * 200:
            if player.mode == module["GROUND"] and ground > y:
                player.fall()
            y = player.step(False, ground)
        assert (y, player.mode) == (drop, module["GROUND"])
    player.fall()
    path = [player.step(frame >= 16, 180) for frame in range(24)]
    assert path == sorted(path) or found.traits[5].status != "absent"


@pytest.mark.parametrize("name", OTHERS)
def test_no_jump_is_invented(corpus, name):
    with pytest.raises(NoJumpError):
        studied(corpus, name, OTHERS[name])
