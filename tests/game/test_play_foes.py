"""Foes, items and shots in the game's engine."""

import numpy as np
import pytest
from game.playing import FLOOR_Y, Game, Stages

from subpixel import Button

stage = Stages()


def facing(foes):
    """They come at him from the right, along a floor with a wall at its end."""
    return stage(f"........{foes:.<7}x\n{'=' * 16}\n{'#' * 16}")


WALKER, SHELL, SPINY, PAIR = facing("w"), facing("k"), facing("s"), facing("ww")
SKITTLES = facing("k...w.s")


def drop_on_first_foe(game):
    game.console.ram[game.names["x_position"] + 1] = game.foes()[0][1] - 6
    game.console.ram[game.names["y_position"] + 1] = FLOOR_Y - 40
    return game.until(lambda game: game.y >= FLOOR_Y - 11, most=40).press("2")


def states(game):
    return [state for state, _, _ in game.foes()]


@pytest.mark.parametrize("start", [WALKER, SHELL, SPINY])
def test_a_foe_from_the_side_costs_a_life(start):
    assert start().press("220").has("outcome", "LOST")


def test_the_leaf_takes_one_hit_and_he_is_safe_while_he_blinks():
    game = PAIR()
    game["powered"] = 1
    game.press("330")
    assert (game["powered"], game["outcome"]) == (0, 0)


def test_a_stomp_flattens_a_walker_and_he_bounces():
    game = drop_on_first_foe(WALKER())
    assert (states(game), game.points) == ([game.names["FLAT"]], 100)
    assert min(game.trace("60", lambda game: game.y)) < FLOOR_Y - 25
    assert (game.foes(), game["outcome"]) == ([], 0)


def test_he_can_land_between_two_walkers():
    game = PAIR()
    game.console.ram[game.names["x_position"] + 1] = game.foes()[0][1]
    game.console.ram[game.names["y_position"] + 1] = FLOOR_Y - 36
    assert (game.press("80").points, game["outcome"]) == (200, 0)


def test_a_spiny_cannot_be_stomped():
    assert drop_on_first_foe(SPINY()).has("outcome", "LOST")


def test_a_stomped_shell_hides_and_walks_again():
    game = drop_on_first_foe(SHELL())
    game.console.ram[game.names["x_position"] + 1] = 16
    assert states(game.press("300")) == [game.names["HIDING"]]
    assert states(game.press("110")) == [game.names["WALKING"]]


def test_a_kicked_shell_knocks_out_the_others_and_comes_back_to_hurt():
    game = drop_on_first_foe(SKITTLES()).press("20 LEFT; 20")
    game.until(lambda game: states(game)[0] == game.names["SLIDING"], Button.RIGHT)
    assert (states(game.press("40")), game.points) == ([game.names["SLIDING"]], 200)
    assert game.press("60").has("outcome", "LOST")


@pytest.mark.parametrize("start", [WALKER, SHELL, SPINY])
@pytest.mark.parametrize("leaf", [0, 1])
def test_b_throws_only_with_the_leaf(start, leaf):
    game = start()
    game["powered"] = leaf
    assert len(game.tap("B").press("40").foes()) == 1 - leaf


def test_a_shot_goes_the_way_he_faces_and_is_spent_at_the_edge():
    game = WALKER()
    game["powered"] = 1
    game.tap("LEFT", "B").press("40")
    assert (len(game.foes()), game.bytes("shot_step", 2)) == (1, [0, 0])


ON_A_BRICK = stage("""
    ....w.
    .bbbb.
    ......
    ......
    ======
    ######
""", "start: 3, 10")  # fmt: skip


def test_a_knock_from_below_throws_a_foe_off():
    game = ON_A_BRICK().press("15; 12 A; 20")
    assert (game.foes(), game.points) == ([], 100)


ON_A_LEDGE = stage("......w\n....---\n.......\n=======\n#######")


def test_a_foe_walks_on_a_ledge_and_falls_off_its_end():
    heights = ON_A_LEDGE().trace("130", lambda game: game.foes()[0][2])
    assert (set(heights[:80]), heights[-1]) == ({FLOOR_Y - 32}, FLOOR_Y)


IN_A_PIT, ON_THE_GROUND = stage("........\n=====l==\n#####.##"), stage(".....l\n======\n######")


@pytest.mark.parametrize(
    ("start", "low", "high"), [(IN_A_PIT, 228, 116), (ON_THE_GROUND, 192, 136)]
)
def test_a_leaper_leaps_again_and_again(start, low, high):
    heights = start().trace("320", lambda game: game.foes()[0][2])
    assert (max(heights), min(heights), heights[:160]) == (low, high, heights[160:])


FURTHER_ON = stage("." * 26 + "l.\n" + "=" * 26 + "~=\n" + "#" * 26 + "~#")


def test_a_leaper_that_scrolls_into_view_knows_its_pit():
    game = FURTHER_ON().until(Game.foes, Button.RIGHT)
    assert min(game.trace("170", lambda game: game.foes()[0][2])) == 116


GAPS = stage("........k......x\n=========.=.=.==\n#########.#.#.##")


def test_a_shell_slides_over_gaps_without_sinking():
    game = drop_on_first_foe(GAPS()).press("20 LEFT; 20")
    game.until(lambda game: states(game) == [game.names["SLIDING"]], Button.RIGHT)
    assert game.until(lambda game: game.foes()[0][1] > 218).foes()[0][2] == FLOOR_Y


FAR_BITER = stage("......p.\n......<>\n========\n########")
NEAR_BITER = stage("..p.\n.<>.\n====\n####", "start: 1, 9")


def test_a_biter_comes_out_of_the_middle_of_its_pipe():
    _, xs, ys = np.array(FAR_BITER().trace("420", lambda game: game.foes()[0])).T
    assert (set(xs), ys.min(), ys.max(), np.abs(np.diff(ys)).max()) == ({104}, 176, 192, 1)


def test_a_biter_stays_in_while_he_is_on_its_pipe():
    game = NEAR_BITER().press("420")
    assert (game.foes()[0][1:], game["outcome"]) == ((24, 192), 0)


def holding(mark, block):
    return stage(f"...{mark}...\n...{block}...\n.......\n......x\n=======\n#######", "start: 3, 10")


ITEMS = {
    "g?": (holding("g", "?"), "powered", 1),
    "gb": (holding("g", "b"), "powered", 1),
    "h$": (holding("h", "$"), "lives_left", 4),
    "z?": (holding("z", "?"), "shield", 32),
    "y?": (holding("y", "?"), "outcome", 2),
}


@pytest.mark.parametrize(("start", "name", "value"), ITEMS.values(), ids=ITEMS)
def test_an_item_sprouts_rolls_back_from_a_wall_and_acts(start, name, value):
    game = start().press("14 A").until(lambda game: not game.foes(), most=200)
    assert (game[name], game.coins) == (pytest.approx(value, abs=name == "shield"), 0)


def test_the_shield_defeats_what_he_touches_and_wears_off():
    game = SPINY()
    game["shield"] = 32
    assert (game.press("300").foes(), game["outcome"]) == ([], 0)
    assert game.press("220")["shield"] == 0


CROWD = stage("....g...wwwwwwww\n....?...........\n" + "." * 16 + "\n" + "." * 15 + "x\n" + "=" * 16
              + "\n" + "#" * 16, "start: 4, 10")  # fmt: skip


def test_a_crowd_leaves_a_slot_for_an_item():
    game = CROWD()
    assert len(game.foes()) == 6
    assert game.names["SPROUTING"] in states(game.press("14 A"))


def test_an_item_takes_no_foes_slot():
    game = ITEMS["g?"][0]().press("14 A")
    assert game.bytes("walker_state", 7) == [0] * 6 + [game.names["SPROUTING"]]
