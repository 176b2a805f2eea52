"""The engine keeps to its frame and to the blank, also where a level is as busy as it can be."""

import pytest
from game.playing import Game, Stages, audit, in_the_blank, whole_game, wild_presses

from subpixel import Button
from subpixel.console.instruments import Patch, video_memory

stage = Stages()
BUSY = stage(
    "\n".join(
        row * 6
        for row in (
            "m.m.m.m.m.m.m.m.m.m.",
            "....................",
            "w.k.w..w.k..w..w.k..",
            "b?bb$b?bbb?bbb?bbb$b",
            "oooooooooooooooooooo",
            "oooooooooooooooooooo",
            "oooooowooooookooooow",
            "====================",
            "####################",
        )
    ),
    "backdrop: wall\nstart: 1, 10",
)


@pytest.mark.parametrize("seed", range(3))
def test_a_crowded_level_never_overruns(seed):
    game, furthest = BUSY(), 0
    presses = wild_presses(seed, 1200)
    for first in range(0, len(presses), 100):
        game["powered"], game["blinking"] = seed % 2 or first > 600, 251
        late, lines = audit(game, presses[first : first + 100])
        assert not late and in_the_blank(lines)
        furthest = max(furthest, game.x)
    assert furthest > 400 and game.points > 2000


@pytest.mark.parametrize(("routine", "is_late"), [("warm_up", True), ("send_queue", False)])
def test_the_audit_notices_a_slow_frame_and_a_stray_write(routine, is_late):
    game = BUSY()
    jump = bytes([0x4C, *game.names[routine].to_bytes(2, "little")])
    Patch(game.console, jump, address=game.names["feed_level"])
    late, lines = audit(game, bytes(20))
    assert (bool(late), in_the_blank(lines)) == (is_late, is_late)


@pytest.mark.parametrize("level", range(6))
def test_wild_play_keeps_him_out_of_blocks_and_the_picture_true(level):
    game = Game(whole_game()).press("60").tap("START")
    for _ in range(level):
        game.until_steering().tap("START", "RIGHT", "RIGHT", "RIGHT", "A")
    for frame, buttons in enumerate(wild_presses(level, 4000)):
        game["lives_left"] = 9
        game.console.step(buttons & ~Button.START, video=False)
        assert not game["control"] or game["waiting"]
        if not game["steering"]:
            continue
        if 32 <= game.y < 224:
            assert not flags(game, (game.x + 8) // 16, (game.y + 8) // 16 - 2) & game.names["SOLID"]
        if frame % 100 == 0 and not game["queue_end"]:
            assert_the_picture_shows_the_grid(game)


def flags(game, column, row):
    return game.console.peek(game.names["block_flags"] + game.block(column, row))


def assert_the_picture_shows_the_grid(game):
    memory, camera = video_memory(game.console), game.word("camera_x")
    for column in range(camera // 16, (camera + 255) // 16 + 1):
        corner = 0x2000 + column // 16 % 2 * 0x400 + column % 16 * 2
        shown = memory[corner + 4 * 32 :][: 13 * 64 : 64].tolist()
        kinds = (game.block(column, row) for row in range(13))
        assert shown == [game.console.peek(game.names["block_tiles"] + kind) for kind in kinds]
