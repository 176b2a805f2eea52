"""A study's feel on a stand-in for the engine, whose floor and ceiling the test moves."""

import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from study.any_rule import jump_rules

from subpixel import Button, Cartridge, Console
from subpixel.asm import assemble
from subpixel.errors import InputError
from subpixel.study.fit import ground
from subpixel.study.rebuild.feel import feel_source
from subpixel.study.rebuild.terrain import find_fall, without_overflow
from subpixel.study.rule.language import (
    DOWN,
    PRESSED,
    UP,
    Add,
    AtLeast,
    AtMost,
    Drag,
    Enter,
    Follow,
    Mode,
    Move,
    Place,
    Quantity,
    Rule,
    Set,
    Step,
    at_least,
    below,
)
from subpixel.study.rule.simulator import simulate
from subpixel.study.scripts import script
from subpixel.study.stored import Rules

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
.zeropage
feel_starts:
.code
"""


class Hero:
    def __init__(self, jump, walk=None):
        source = ENGINE + feel_source(Rules("any", jump, walk)) + ".zeropage\nfeel_ends:\n"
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


def jump_of(*steps, launch=-64, wait=1, units=16, flight=None, **landing):
    """As the fit puts one together."""
    evidence = SimpleNamespace(units=units, start=0)
    flying = ground.Flight(0, wait, (Set(launch),), steps, **flight or {})
    return ground.jump_rule(evidence, flying, ground.Ground(0, Place(0), **landing))


PULL, CAP, MOVE = Step((Add(4),)), Step((AtMost(64),)), Step((Move(),))
CUT = Step((AtLeast(-16),), (UP,))
TABLE = (-4, -4, -3, -3, -3, -2, -2, -2, -1, -1, 0, 0, 1, 1, 2, 3, 4)


def thrust(timer):
    return jump_of(PULL, Step((Set(-40),), (DOWN, below(timer, 12))), CAP, MOVE, launch=-40)


JUMPS = {
    "cut": jump_of(PULL, CUT, CAP, MOVE),
    "no cap, and a late landing": jump_of(Step((Add(12),)), MOVE, launch=-128, late=True),
    "thrust by frames": thrust(Quantity.FRAMES),
    "thrust by frames held": thrust(Quantity.FRAMES_DOWN),
    "thrust since the press": thrust(Quantity.SINCE_PRESS),
    "fine, late and skipping": replace(
        jump_of(Step((Add(1001),)), MOVE, launch=-17000, units=4096),
        lag=2,
        skips=(False,) * 4 + (True,),
    ),
    "a speed that overflows": jump_of(
        PULL, Step((Add(-256),), (at_least(Quantity.SPEED, 128),)), MOVE
    ),
    "a pull on the game's clock": jump_of(
        Step((Add(1),), (below(Quantity.CLOCK, 1),)), MOVE, launch=-3, units=1, flight={"period": 4}
    ),
    "table": jump_of(
        Step((Follow(TABLE),)),
        Step((Add(1),)),
        launch=0,
        units=1,
        flight={"falls_from": 10},
        trigger=(DOWN, at_least(Quantity.FRAMES_UP, 1)),
    ),
    "second jump": jump_of(
        PULL,
        CAP,
        MOVE,
        wait=4,
        flight={"turns": True, "again": ground.Again((Set(-64),), (PULL, CAP, MOVE))},
        recovery=4,
        is_deaf=True,
    ),
    "sinking": Rule(
        16,
        12,
        (
            Mode(
                "ground",
                (
                    MOVE,
                    Step((Place(0), Set(0)), (at_least(Quantity.POSITION, 16),)),
                    PULL,
                    Step((Set(-64), Enter("air")), (PRESSED, at_least(Quantity.POSITION, 0))),
                ),
            ),
            Mode(
                "air",
                (
                    MOVE,
                    PULL,
                    CAP,
                    Step(
                        (Enter("ground"),),
                        (at_least(Quantity.SPEED, 1), at_least(Quantity.POSITION, -96)),
                    ),
                ),
            ),
        ),
        start_speed=4,
    ),
}
each_jump = pytest.mark.parametrize("jump", JUMPS.values(), ids=JUMPS)


def walk_of(*steps, units=16, **more):
    return Rule(units, more.pop("start", 0), (Mode("ground", steps),), **more)


SPEED_UP = Step((Add(3),), (DOWN,))
WALKS = {
    "friction": walk_of(
        SPEED_UP, Step((Add(-2),), otherwise=True), Step((AtLeast(0),)), CAP, MOVE, start=5
    ),
    "fine, late and skipping": walk_of(
        Step((Add(152),), (DOWN,)),
        Step((Add(-208),), otherwise=True),
        Step((AtLeast(0),)),
        Step((AtMost(6144),)),
        Step((Move(256),)),
        units=4096,
        start=4001,
        lag=1,
        skips=(True, False, False),
    ),
    "only a press starts it": walk_of(Step((Set(24),), (PRESSED,)), Step((Set(0),), (UP,)), MOVE),
    "it never quite stops": walk_of(SPEED_UP, Step((Drag(3),)), MOVE),
}
each_walk = pytest.mark.parametrize("walk", WALKS.values(), ids=WALKS)


def pixels(rule, buttons, start):
    return [start + position // rule.units for position in simulate(rule, buttons)]


@given(jump_rules(), st.lists(st.integers(1, 20), min_size=1, max_size=12))
@pytest.mark.slow
def test_any_rule_plays_on_flat_ground_as_the_simulator_does(rule, stretches):
    buttons = script(*stretches, frames=150)
    expected = pixels(rule, buttons, FLOOR)
    assume(find_fall(rule) and without_overflow(rule) is rule)
    assume(min(expected) >= 0 and max(expected) <= FLOOR + 15)
    hero = Hero(rule)
    assert hero.play(buttons) == expected
    assert hero.symbols["feel_ends"] - hero.symbols["feel_starts"] <= 40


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
    hero.play([True] * 5)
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
    hero = Hero(jump_of(PULL, Step((Set(-64),), (PRESSED,)), CAP, MOVE))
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
    path = Hero(JUMPS["cut"], walk_of(SPEED_UP, MOVE)).play([True] * 200, Button.RIGHT, "x")
    assert path[-1] - path[-2] in (8, 9)


def test_the_games_name_stays_a_comment():
    plain, odd = (
        feel_source(Rules(name, JUMPS["cut"], None)) for name in ("a", "a\n.error\r\x85\u2028b")
    )
    assert odd.splitlines()[1:] == plain.splitlines()[1:]


@pytest.mark.parametrize(
    ("jump", "walk", "says"),
    [
        (jump_of(MOVE), None, "come down"),
        (replace(JUMPS["cut"], units=3), None, "cannot be made"),
        (replace(JUMPS["cut"], modes=(*JUMPS["cut"].modes, Mode("a\nb", ()))), None, "cannot be"),
        (JUMPS["cut"], JUMPS["cut"], "cannot be made"),
    ],
)
def test_a_rule_that_could_not_be_played_is_refused(jump, walk, says):
    with pytest.raises(InputError, match=says):
        feel_source(Rules("any", jump, walk))
