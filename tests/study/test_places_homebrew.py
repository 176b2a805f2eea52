"""Real games. The instructions are those that the study finds and confirms by patching."""

import pytest

from subpixel import Presses
from subpixel.study import study
from subpixel.study.places import change, locate

pytestmark = pytest.mark.corpus

_START = "300, 8 START, 240"
# The boot, the first instruction of each constant, and a setting to try.
GAMES = {
    "novathesquirrel.nes": (
        "200, 8 START, 100, 8 START, 100, 8 A, 120, 8 DOWN, 30, 8 A, 240",
        {"LAUNCH_SPEED": "lda #$B0", "PULL": "adc #$04", "ACCELERATION": "lda $DBF5,x"},
        {"LAUNCH_SPEED": -64, "ACCELERATION": 1},
    ),
    "indivisibleonnes.nes": (
        "300, 8 A, 400",
        {"LAUNCH_SPEED": "lda #$24", "PULL": "adc #$40"},
        {"PULL": 100},
    ),
    "twindragons.nes": (
        "300, 8 START, 200, 8 START, 480",
        {"LAUNCH_SPEED": "lda ($6E),y", "PULL": "adc ($6E),y"},
        {"LAUNCH_SPEED": -1000},
    ),
    "sir-ababol-remastered.nes": (
        _START,
        {"LAUNCH_SPEED": "lda #$F0", "PULL": "lda #$04"},
        {"LAUNCH_SPEED": -12},
    ),
    "tigerjenny.nes": (
        _START,
        {"LAUNCH_SPEED": "lda #$F0", "PULL": "inc $044A"},
        {"LAUNCH_SPEED": -12},
    ),
    "driar.nes": (_START, {"JUMP_FRAMES_2": "cmp #$14"}, {"JUMP_FRAMES_2": 24}),
}


@pytest.mark.parametrize("name", GAMES)
def test_constants_are_located_and_can_be_set(corpus, name):
    text, instructions, settings = GAMES[name]
    boot = Presses.parse(text.replace(", ", "\n"))
    subject = study(corpus("nes-games") / name, boot, region="ntsc").subject
    places = locate(subject, boot)
    assert {each: places[each].bytes[0].instruction for each in instructions} == instructions
    result = change(subject, places, boot, settings)
    assert result.matches_rule
    assert result.jumps[-1].after.pixels_risen < result.jumps[-1].before.pixels_risen


def test_a_cap_that_is_a_compare_and_a_store_is_found_whole(corpus):
    boot = Presses.parse("300\n8 START\n200\n8 START\n200\n8 START\n200\n8 A\n200")
    found = study(corpus("more-games") / "espitene.nes", boot)
    compare, store = {"cmp #$01", "sbc #$01"}, {"lda #$00", "ldx #$01"}  # Over 256 becomes 256.
    assert {byte.instruction for byte in found.places["FALL_CAP"].bytes} == compare | store
    assert found.changed({"FALL_CAP": 512}).misses_landing  # It falls through its thin floor.
