"""The hero among the engine's blocks, platforms and doors."""

import numpy as np
import pytest
from game.playing import FLOOR_Y, Stages

from subpixel import Button

stage = Stages()

WALLS = stage("""
    x.....x
    x.....x
    =======
    #######
""", "start: 3, 10")  # fmt: skip


@pytest.mark.parametrize(("way", "stop"), [("RIGHT", 6 * 16 - 15), ("LEFT", 15)])
def test_a_wall_stops_him_dead(way, stop):
    places = WALLS().trace(f"90 {way}+B", lambda game: game.x)
    assert set(places[50:]) == {stop}


LEDGE = stage("""
    .----
    .....
    .....
    =====
    #####
""", "start: 2, 10")  # fmt: skip


def test_a_ledge_lets_him_through_from_below_and_holds_him():
    game = LEDGE().press("30 A; 40")
    assert (game.y, game["airborne"]) == (FLOOR_Y - 48, 0)
    assert game.press("50 RIGHT; 30").y == FLOOR_Y


def under(block, mark="."):
    return stage(f"...{mark}.\n...{block}.\n.....\n.....\n=====\n#####", "start: 3, 10")


PRIZE, HIDDEN, BRICK, SOME_COINS = under("?"), under("$"), under("b"), under("b", "c")
KNOCK = "12 A; 40"


@pytest.mark.parametrize("start", [PRIZE, HIDDEN])
def test_a_prize_gives_one_coin(start):
    game = start().press(f"{KNOCK}; {KNOCK}")
    assert (game.coins, game.points, game.block(3, 8)) == (1, 50, game.names["USED"])
    assert game.words(2) == f"000050 01 03 {game.clock}"


def test_a_block_of_coins_runs_out():
    game = SOME_COINS().press(";".join([KNOCK] * 9))
    assert (game.coins, game.block(3, 8)) == (game.names["COINS_IN_BLOCK"], game.names["USED"])


TWO_OF_COINS = stage("...c.c\n...?.b\n......\n......\n======\n######", "start: 3, 10")


def test_each_block_of_coins_keeps_its_own_count():
    game = TWO_OF_COINS()
    for x, knocks, coins in [(48, 5, 5), (80, 9, 11), (48, 9, 12)]:
        game.console.poke(game.names["x_position"] + 1, x)
        assert game.press(";".join([KNOCK] * knocks)).coins == coins


HIDDEN_BESIDE = stage("""
    ....$....
    =========
    #########
""")  # fmt: skip


def test_a_hidden_block_is_not_there_from_the_side_or_on_the_way_out_of_it():
    game = HIDDEN_BESIDE().until(lambda game: game.x >= 48, Button.RIGHT).press("40")
    assert 57 <= game.x <= 71
    assert min(game.trace("30 A; 40", lambda game: game.y)) < FLOOR_Y - 60
    assert (game.y, game.coins) == (FLOOR_Y, 0)


@pytest.mark.parametrize(("leaf", "left"), [(0, "BRICK"), (1, "SKY")])
def test_a_brick_breaks_only_with_the_leaf(leaf, left):
    game = BRICK()
    game["powered"] = leaf
    assert game.press(KNOCK).block(3, 8) == game.names[left]


COINS = stage("""
    ..ooooo..
    =========
    #########
""", "backdrop: wall")  # fmt: skip


def test_a_coin_leaves_the_backdrop_and_the_hundredth_is_a_life():
    game = COINS()
    game.console.ram[game.names["coins"] :][:2] = 9, 7
    game.press("100 RIGHT+B")
    assert (game.coins, game["lives_left"], game.block(4, 10)) == (2, 4, game.names["WALL"])
    assert game.words(2).split()[:3] == ["000250", "02", "04"]


def test_points_carry_through_every_digit():
    game = PRIZE()
    game.console.ram[game.names["points"] :][:6] = 0, 9, 9, 9, 7, 0
    assert game.press(KNOCK).points == 100_020


DEADLY = {
    "spikes": stage("......\n===aa=\n######"),
    "lava": stage("......\n===&&=\n######"),
    "pit": stage("......\n===~~=\n###~~#"),
}


@pytest.mark.parametrize("start", DEADLY.values(), ids=DEADLY)
def test_what_costs_a_life(start):
    game = start().until(lambda game: game["outcome"], Button.RIGHT, most=90)
    assert game.has("outcome", "LOST")


SHORT_OF_TIME = stage("..\n==\n##", seconds=12)


def test_the_clock_runs_out():
    outcomes = SHORT_OF_TIME().trace("730", lambda game: game["outcome"])
    assert outcomes.index(2) + 1 == 12 * 60


SPRING = stage(".....\n=n===\n#####", "start: 1, 10")


def test_a_spring_throws_him_higher_with_a_held():
    heights = [
        FLOOR_Y - min(SPRING().trace(script, lambda game: game.y)) for script in ("60", "1; 59 A")
    ]
    assert heights == [51, 86]


def on(platform, legend=""):
    picture = f"....{platform}....\n..........\n..........\n..........\n.........."
    return stage(picture, f"start: 3, 7\n[legend]\n{legend}")


LIFT = on("mm")
RISING = stage(
    "....v\n.....\n.....\n.....\n.....", "start: 4, 4\n[legend]\nv lift block=RISING_LIFT"
)
FALLER = stage("....d\n.....\n.....\n.....\n.....", "start: 4, 7")


def test_a_lift_carries_him_there_and_back():
    game = LIFT().press("10")
    xs, ys, air = np.array(game.trace("512", lambda g: (g.x, g.y, g["airborne"]))).T
    assert (np.ptp(xs), set(ys), air.any()) == (62, {144}, False)
    assert (xs[:256] == xs[256:]).all()


def test_a_rising_lift_never_lets_go_of_him_and_he_can_jump_from_it():
    game = RISING().until(lambda game: game["airborne"]).until(lambda game: not game["airborne"])
    ys, air = np.array(game.trace("512", lambda game: (game.y, game["airborne"]))).T
    assert (np.ptp(ys), air.any()) == (62, False)
    for _ in range(7):
        assert game.press("6 A")["airborne"]
        game.until(lambda game: not game["airborne"], most=70).press("9")
    assert not game["outcome"]


def test_a_faller_waits_and_then_takes_him_down():
    game = FALLER()
    assert set(game.trace("20", lambda game: game.y)) == {144}
    assert game.until(lambda game: game["outcome"], most=90).has("outcome", "LOST")


FLAG = stage("""
    .....f..
    .....|..
    ========
    ########
""", seconds=90)  # fmt: skip


def test_the_flag_ends_the_stage_and_the_clock_becomes_points():
    game = FLAG().until(lambda game: game["outcome"], Button.RIGHT)
    seconds = game.clock
    assert game.has("outcome", "CLEARED")
    assert game.press("300").words(2) == f"{1000 + 10 * seconds:06} 00 03 000"


stage.area("cellar", """
    ..{}..........{}
    ..<>..........<>
    ..1...........2.
    ................
    ........e.......
    ........<>......
    ================
    ################
""", "link 2: upstairs.level 2")  # fmt: skip
stage.area("upstairs", "." * 40 + "2...\n" + "." * 40 + "<>..\n" + "=" * 44 + "\n" + "#" * 44)
PIPE = stage("""
    ...1
    ..<>
    ====
    ####
""", "start: 2, 9\nlink 1: cellar.level 1")  # fmt: skip


def in_the_cellar():
    game = PIPE().press("30")
    assert game.word("area") % 65536 != game.names["cellar"]
    return game.press("2 DOWN").until_steering().press("40")


def test_down_on_a_pipe_leads_to_the_other_area_and_he_drops_out_there():
    game = in_the_cellar()
    assert (game.word("area") % 65536, game.x, game.y) == (game.names["cellar"], 40, FLOOR_Y)


def test_up_under_a_pipe_leads_far_into_an_area():
    game = in_the_cellar()
    game.console.poke(game.names["x_position"] + 1, 232)
    assert game.press("20 A")["steering"]
    game.press("30; 20 A+UP").until_steering().press("5")
    assert (game.x, game.y, game.word("camera_x")) == (648, FLOOR_Y - 16, 44 * 16 - 256)
    assert game.block(40, 10) == game.names["PIPE_TOP_LEFT"]


def test_an_exit_pipe_needs_down():
    game = in_the_cellar()
    game.console.ram[game.names["x_position"] + 1] = 136
    game.console.ram[game.names["y_position"] + 1] = 160
    assert not game.press("30")["outcome"]
    assert game.press("30 DOWN").has("outcome", "CLEARED")


DOORS = stage(".1....2..e\n==========\n##########", "link 1: 2\nlink 2: 1")


def test_a_plain_door_takes_one_press_of_up_and_a_plain_exit_a_touch():
    game = DOORS().press("120 UP")
    assert game.x == 96
    assert game.press("60 RIGHT").has("outcome", "CLEARED")


BOTH_WAYS = stage("1....2.\n<>...<>\n=======\n#######", "start: 0, 9\nlink 1: 2\nlink 2: 1")


def test_down_must_be_let_go_before_a_pipe_takes_him_back():
    game = BOTH_WAYS().press("100 DOWN")
    assert set(game.trace("100 DOWN", lambda game: (game.x, game["steering"]))) == {(88, 1)}
    assert game.press("2; 100 DOWN").x == 8
