"""A study's feel on a stand-in for the engine, whose floor and ceiling the test moves."""

import random

import pytest
from frozen.rules import JUMPS, ODD, RANDOM, WALKS, simulate

from subpixel import Button, Cartridge, Console
from subpixel.asm import assemble
from subpixel.cartridge import Region
from subpixel.codegen.cartridge.rules import feel_source, standing_source
from subpixel.errors import InputError
from subpixel.presses import Presses
from subpixel.study.scripts import script
from subpixel.study.whole_player import coordinate, ready

FLOOR, START_X, PIT = 200, 1000, 512

ENGINE = """
.include "nes.s"
.include "parts/startup.s"
.include "parts/pad.s"
.zeropage
x_position: .res 3
y_position: .res 3
airborne: .res 1
floor_y: .res 2
.bss
playing: .res 1
wall: .res 1
ceiling: .res 1
toss: .res 1
sounds: .res 1
.code
start:
during_blank:
        rts
update: lda playing
        bne .play
        jmp rest_hero
.play:  jsr walk
        lda wall
        beq .jump
        jsr lose_speed
.jump:  jsr jump
        bcc .head
        inc sounds
.head:  lda y_position + 2
        bne .toss
        lda y_position + 1
        cmp ceiling
        bcs .toss
        lda ceiling
        sta y_position + 1
        jsr stop_rising
.toss:  lda toss
        beq .done
        jsr toss_hero
        lda #0
        sta toss
.done:  rts
"""


class Hero:
    def __init__(self, jump, walk=None):
        source = ENGINE + feel_source("any", jump, walk)
        assembly = assemble(source)
        self.symbols = assembly.symbols
        self.console = Console(Cartridge.from_bytes(assembly.data))
        self.console.step(frames=5)
        self.put("x_position", START_X, skip=1)
        self.put("y_position", FLOOR, skip=1)
        self.put("floor_y", FLOOR)
        self["playing"] = 1

    def __getitem__(self, name):
        return self.console.peek(self.symbols[name])

    def __setitem__(self, name, value):
        self.console.poke(self.symbols[name], value)

    def put(self, name, value, skip=0):
        for index, byte in enumerate(value.to_bytes(2, "little", signed=True)):
            self.console.poke(self.symbols[name] + skip + index, byte)

    def pixel(self, axis):
        first = self.symbols[f"{axis}_position"] + 1
        return int.from_bytes(self.console.ram[first : first + 2], "little", signed=True)

    def play(self, flags, button=Button.A, axis="y"):
        """The pixel after each frame."""
        path = []
        for down in flags:
            self.console.step(button if down else 0, video=False)
            path.append(self.pixel(axis))
        return path


each_jump = pytest.mark.parametrize("jump", JUMPS.values(), ids=JUMPS)
each_walk = pytest.mark.parametrize("walk", WALKS.values(), ids=WALKS)


def pixels(rule, buttons, start):
    return [start + position // rule.units for position in simulate(rule, buttons)]


def mashing(seed):
    chance = random.Random(seed)
    return script(*(chance.randint(1, 20) for _ in range(12)), frames=150)


@pytest.mark.parametrize("region", [Region.NTSC, Region.PAL])
@pytest.mark.parametrize("name", [*RANDOM, *JUMPS])
def test_the_cartridge_of_any_rule_plays_as_the_rule_does(name, region):
    rule, buttons = (RANDOM | JUMPS)[name], mashing(name)
    assembly = assemble(standing_source("any", region, rule, walk := WALKS["friction"]))
    for axis, played, button in ("y", rule, Button.A), ("x", walk, Button.RIGHT):
        presses = Presses(bytes(button * down for down in buttons))
        path = ready(assembly).pixels(presses, coordinate(assembly, axis))
        assert ((path - pixels(played, buttons, 0)) % 256 == 0).all()


@pytest.mark.parametrize("name", JUMPS)
def test_on_flat_ground_he_moves_as_the_rule_does_on_any_presses(name):
    buttons = mashing(name)
    assert Hero(JUMPS[name]).play(buttons) == pixels(JUMPS[name], buttons, FLOOR)


@each_jump
def test_a_jump_is_the_rules_and_makes_one_sound(jump):
    hero, buttons = Hero(jump, WALKS["friction"]), script(20, frames=90)
    assert hero.play(buttons[:10]) + hero.play(buttons[10:]) == pixels(jump, buttons, FLOOR)
    assert (hero["sounds"], hero["airborne"]) == (1, 0)


@each_jump
@pytest.mark.parametrize("held", [False, True])
def test_he_falls_off_a_ledge_and_lands_on_the_next_floor(jump, held):
    hero = Hero(jump)
    hero.play([held] * 120)
    hero.put("floor_y", FLOOR + 200)
    path = hero.play([held] * 8)
    assert hero["airborne"] and path[-1] > FLOOR
    path += hero.play([held] * 120)
    landing = next(frame for frame, y in enumerate(path) if y >= FLOOR + 200)
    assert path[:landing] == sorted(path[:landing]) and max(path) <= FLOOR + 215
    assert (path[-1], hero["airborne"], hero["sounds"]) == (FLOOR + 200, 0, held)


def test_he_falls_in_the_middle_of_a_wind_up():
    hero = Hero(JUMPS["second jump"])
    hero.play([True])
    hero.put("floor_y", PIT)
    assert min(path := hero.play([True] * 20)) == FLOOR < path[-1]


@each_jump
def test_he_comes_off_a_ceiling_though_the_button_is_held(jump):
    hero = Hero(jump)
    hero["ceiling"] = FLOOR - 6
    path = hero.play([True] * 60)
    assert 0 < path.count(FLOOR - 6) <= 6
    assert (path[-1], hero["airborne"], hero["sounds"]) == (FLOOR, 0, 1)


def test_a_ceiling_gives_no_third_jump():
    hero = Hero(JUMPS["second jump"])
    hero["ceiling"] = FLOOR - 20
    hero.play([True] * 7)
    hero.put("floor_y", PIT)
    assert hero.play([False, False, False, True] * 20)[-1] > FLOOR + 100
    assert hero["sounds"] == 2


@each_jump
def test_a_floor_that_rises_into_him_lifts_him(jump):
    hero = Hero(jump)
    hero.put("floor_y", FLOOR - 4)
    assert hero.play([False] * 2)[-1] == FLOOR - 4 and not hero["airborne"]


@each_jump
@pytest.mark.parametrize(("speed", "held", "rise"), [(4, False, 24), (6, False, 51), (6, True, 86)])
def test_a_toss_has_one_height_in_every_feel(jump, speed, held, rise):
    hero = Hero(jump)
    hero.play([held] * 120)
    hero["toss"] = speed
    path = hero.play([held] * 120)
    assert FLOOR - min(path) == pytest.approx(rise, abs=1)
    assert (path[-1], hero["airborne"]) == (FLOOR, 0)


@each_jump
def test_among_random_floors_he_neither_sinks_nor_hovers(jump):
    hero, chance, floor = Hero(jump), random.Random(1), FLOOR
    for _ in range(150):
        floor = chance.choice([floor, chance.randint(min(hero.pixel("y"), 300), 300)])
        hero.put("floor_y", floor)
        hero["toss"] = chance.choice([0] * 12 + [4])
        path = hero.play([chance.random() < 0.5] * chance.randint(1, 12))
        assert max(path) <= floor + 15
        assert hero["airborne"] or path[-1] >= floor
    assert hero.play([False] * 250)[-1] == floor


def test_a_jump_with_no_end_stays_within_the_screen_above():
    hero = Hero(ODD["endless"])
    assert min(hero.play([True, False] * 150)) == -256
    assert hero.play([False] * 200)[-1] == FLOOR


@each_walk
def test_a_walk_is_the_rules(walk):
    buttons = script(50, 7, 3, 30, 1, frames=150)
    played = Hero(JUMPS["cut"], walk).play(buttons, Button.RIGHT, "x")
    assert played == pixels(walk, buttons, START_X)


@each_walk
def test_he_turns_round_and_goes_as_fast(walk):
    hero = Hero(JUMPS["cut"], walk)
    right = hero.play([True] * 150, Button.RIGHT, "x")
    left = hero.play([True] * 200, Button.LEFT, "x")
    assert left[-31] - left[-1] == pytest.approx(right[-1] - right[-31], abs=1)


@pytest.mark.parametrize("walk", [*WALKS.values(), None], ids=[*WALKS, "no walk"])
def test_a_wall_stops_him_only_if_he_heads_for_it_and_he_sets_off_again(walk):
    hero = Hero(JUMPS["cut"], walk)
    hero["wall"] = hero.symbols["BUTTON_LEFT"]
    assert hero.play([True] * 60, Button.RIGHT, "x")[-1] > START_X + 20
    hero["wall"] = hero.symbols["BUTTON_RIGHT"]
    hero.play([True], Button.RIGHT)
    hero["wall"] = 0
    stopped = hero.console.snapshot()
    path = hero.play([False] * 20, axis="x")
    assert path[-1] == path[0]
    hero.console.restore(stopped)
    assert hero.play([True] * 60, Button.RIGHT, "x")[-1] > path[0] + 20


def test_a_walk_with_no_top_speed_is_given_one():
    path = Hero(JUMPS["cut"], ODD["no top speed"]).play([True] * 200, Button.RIGHT, "x")
    assert path[-1] - path[-2] in (8, 9)


def test_the_games_name_stays_a_comment():
    plain, odd = (feel_source(name, JUMPS["cut"], None) for name in ("a", "a\n.error\r\x85\u2028b"))
    assert odd.splitlines()[1:] == plain.splitlines()[1:]


def test_a_jump_that_never_comes_down_is_refused():
    with pytest.raises(InputError, match="come down"):
        feel_source("any", ODD["never down"], None)
