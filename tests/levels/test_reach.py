"""A jump's reach, against arithmetic and against the cartridge."""

import json
import random
from dataclasses import replace
from itertools import pairwise

import pytest
from levels.samples import tall

from subpixel import Button, Console, InputError
from subpixel.asm import assemble
from subpixel.codegen.encoding import decode_rule, encode_rule
from subpixel.levels import Cell, Feel, Reacher, build, parse_level
from subpixel.study.stored import open_rules, rules_of

# Up 40 pixels in 10 frames, and down at the same speed. It is back at frame 20.
TENT = Feel("tent", (tuple(abs(4 * frame - 40) - 40 for frame in range(1, 200)),), speed=2)


def reach(*rows, start, feel=TENT):
    return Reacher(parse_level("\n".join(["[map]", *rows])), feel).reach(Cell(*start))


@pytest.mark.parametrize(("gap", "is_crossed"), [(3, True), (4, False)])
def test_a_gap_is_crossed_if_the_air_time_and_both_overhangs_add_up(gap, is_crossed):
    """He flies 42 pixels, and may overhang each edge by 13: 68, for a pitch of 64 or 80."""
    found = reach(".....", ".....", f"={'.' * gap}="[:5].ljust(5, "."), start=(0, 1))
    assert (len(found.landings) == 2) == is_crossed


@pytest.mark.parametrize(("height", "is_climbed"), [(1, True), (2, True), (3, False)])
def test_a_wall_is_climbed_if_it_is_lower_than_the_jump(height, is_climbed):
    found = reach(
        *["..."] * (4 - height), *[".x."] * height, "===", start=(0, 3), feel=replace(TENT, speed=3)
    )
    assert (Cell(1, 3 - height) in found.landings) == is_climbed
    assert (Cell(2, 3) in found.landings) == (height == 1), "over 2 he is too briefly to cross"


def test_a_ledge_lets_him_up_and_a_block_knocks_him_down():
    assert reach(".", ".", "-", ".", "=", start=(0, 3)).landings == {(0, 1)}
    knocked = reach(".", ".", "x", ".", "=", start=(0, 3))
    assert knocked.landings == knocked.passed == {(0, 3)}


def test_he_drops_to_the_ground_first_and_goes_further_when_he_lands_lower():
    found = reach("." * 12, "=" + "." * 11, *["." * 12] * 8, "=" * 12, start=(0, 0))
    assert max(found.landings) == (8, 9)  # 57 frames: 13 + 114 + 13 pixels.
    assert reach("..", "..", "=.", start=(0, 0)).start == (0, 1)
    for cell in [(1, 0), (0, 2), (5, 0)]:
        with pytest.raises(InputError, match=r"nowhere to stand|has no cell"):
            reach("..", "..", "=.", start=cell)


def test_a_studys_arcs_are_its_measured_heights_and_then_go_on_down(jump_study):
    feel, record = Feel.of(jump_study), jump_study.to_json()
    heights = record["jumps"][-1]["game"]["heights"]
    assert [-each for each in feel.arcs[-1][: len(heights)]] == heights
    assert (feel.speed, feel.height) == (1.5, max(heights))
    for arc in feel.arcs:
        assert {b - a for a, b in pairwise(arc[80:])} == {4, 5}


def test_wherever_the_cartridge_lands_is_in_reach_and_the_ends_of_the_reach_are_met(jump_study):
    level = parse_level(
        "start: 7, 9\n"
        + tall("....x.....bb....", "." * 16, ".......=........", ".......#.x......", "=" * 16)
    )
    found = Reacher(level, Feel.of(jump_study)).reach(level.start)
    built = build(level)
    console, names, chance = (
        Console(built.cartridge),
        assemble(built.source()).symbols,
        random.Random(3),
    )
    console.step(frames=60)
    standing, landed = console.snapshot(), set()
    for _ in range(300):
        console.restore(standing)
        way, hold = chance.choice([Button.LEFT, Button.RIGHT]), chance.choice([1, 5, 12, 20, 70])
        console.poke(names["x_position"] + 1, 7 * 16 + chance.randint(-6, 6))
        console.poke(names["x_speed"] + 1, chance.choice([0, 24]))
        console.poke(names["heading"], way)
        for frame in range(200):
            console.step(way | (Button.A if frame < hold else 0), video=False)
            if frame > 2 and not console.peek(names["airborne"]):
                break
        x, y = (console.peek(names[each] + 1) for each in ("x_position", "y_position"))
        under = {Cell((x + foot) // 16, y // 16 - 2) for foot in (4, 11)} & found.landings
        assert under, (x, y)
        landed |= under
    assert {(4, 7), (10, 7)} <= landed
    assert max(found.landings).column - max(landed).column <= 2


def test_a_stored_rule_comes_back(jump_study):
    record = json.loads(json.dumps(jump_study.to_json()))
    assert encode_rule(decode_rule(record["rule"], "y")) == record["rule"]
    assert Feel.of(rules_of(record)) == Feel.of(jump_study)
    with pytest.raises(InputError, match="found no walk"):
        Feel.of(rules_of(record | {"walk": None}))
    assert Feel.of(rules_of(record | {"walk": None}), speed=2).speed == 2


def test_a_study_that_was_edited_is_a_feel_or_one_message(jump_study, tmp_path):
    text, chance, refused = (
        json.dumps({k: jump_study.to_json()[k] for k in ("format", "game", "rule", "walk")}),
        random.Random(4),
        0,
    )
    words = text.replace(",", " , ").replace("]", " ] ").replace("}", " } ").split(" ")
    first = words.index('"rule":')
    for _ in range(80):
        edited = words.copy()
        edited[chance.randrange(first, first + 400)] = chance.choice(
            ["0", "-1", "true", '"x"', "[]", "1e9"]
        )
        (tmp_path / "study.json").write_text(" ".join(edited))
        try:
            assert Feel.of(open_rules(tmp_path / "study.json")).height > 0
        except InputError:
            refused += 1
    assert refused > 20
