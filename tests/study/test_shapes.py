"""Each kind of jump is recovered exactly, in a short rule."""

import pytest
from platformers.shapes import shaped_game

from subpixel import Console, Presses
from subpixel.analysis.statements import length
from subpixel.study import study
from subpixel.study.arrival import find_start
from subpixel.study.summary import as_text

BOOT, SEED = Presses.hold(0, 30), 1
SHAPES = [
    "skipped frames",
    "fading push",
    "sinking",
    "pull every nth frame",
    "pull on the game's clock",
    "table",
    "wind-up and a second jump",
    "second jump with a hold timer",
    "drawn down to the ground",
    "pull on a timer, with no cut",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_exact_on_200_scripts(shape):
    found = study(shaped_game(shape, SEED), BOOT)
    assert found.exact and found.proof.scripts == 200 and found.walk.exact
    assert not found.is_recorded and length(found.rule.body) <= 40


def test_a_jump_that_is_only_drawn_is_read_and_said_to_be():
    found = study(shaped_game("table of heights, only drawn", SEED), BOOT)
    assert found.exact and found.walk.exact and found.y.is_drawn and not found.x.is_drawn
    assert found.jumps[0].game.heights[:9] == (5, 7, 9, 12, 13, 15, 15, 16, 18)
    assert "only drawn" in " ".join(as_text(found).split())
    assert found.movement is None and "only drawn" in found.why_no_movement
    assert {trait.status for trait in found.traits} == {"not tested"}


def test_a_search_that_finds_no_kept_height_falls_back_on_a_drawn_one():
    start = find_start(Console(shaped_game("table of heights, only drawn", SEED)), budget=3000)
    assert start.upwards.position.is_drawn and start.across and not start.spoilers
