"""Our jump cartridge against the figures published for Super Mario Bros., and its study."""

import re
from itertools import pairwise

import pytest
from peers import Cynes
from peers.jumps import sprite_heights

from subpixel import Button, Cartridge, Console
from subpixel.asm import assemble_file
from subpixel.lessons import jump_cartridge

PUBLISHED = {4: (27, 34), 20: (45, 63), 70: (57, 71)}  # held: frames in the air, pixels risen


def standing(peer=Console):
    console = peer(jump_cartridge())
    console.step(frames=60)
    return console


def test_the_walk_reaches_one_and_a_half_pixels_a_frame_on_frame_40(own_study):
    low, high = own_study[0].x.addresses
    console, places = standing(), []
    for _ in range(51):
        places.append(console.peek(high) + console.peek(low) / 256)
        console.step(Button.RIGHT)
    speeds = [after - before for before, after in pairwise(places)]
    assert max(speeds) == 1.5
    assert speeds.index(1.5) + 1 == 40


@pytest.mark.parametrize("peer", [Console, Cynes])
@pytest.mark.parametrize("held", PUBLISHED)
def test_jumps_at_walking_speed_are_the_published_ones(peer, held):
    console = standing(peer)
    console.step(Button.RIGHT, 45)
    ground, heights = console.peek(0x0200), []
    for frame in range(80):
        console.step(Button.RIGHT | Button.A * (frame < held))
        heights.append(ground - console.peek(0x0200))
    assert (sum(height != 0 for height in heights), max(heights)) == PUBLISHED[held]


def test_the_study_is_exact_and_finds_the_published_figures(own_study):
    study, _ = own_study
    assert study.exact and study.walk.exact
    figures = {row.held: (row.game.frames_in_air, row.game.pixels_risen) for row in study.jumps}
    assert figures.items() >= PUBLISHED.items()
    assert (study.walk.game.frames_to_top_speed, study.walk.game.top_speed) == (40, 1.5)


def test_the_rule_is_said_with_the_constants_of_the_source(own_study):
    words = " ".join(own_study[0].to_json()["words"])
    assert "take off at 4 px a frame" in words
    assert f"({0x1E}/256) px a frame" in words
    assert f'set "gravity" to {0x60 / 256} px a frame' in words


@pytest.mark.parametrize("held", [1, 4, 10, 20, 70])
def test_the_rebuilt_cartridge_jumps_the_same_on_cynes(own_study, held):
    study, folder = own_study
    row = next(row for row in study.jumps if row.held == held)
    cynes = Cynes(Cartridge.open(folder / "rebuilt.nes"))
    assert sprite_heights(cynes, held) == list(row.game.heights)


def test_the_source_builds_alone_and_computes_its_jump(own_study, tmp_path):
    study, folder = own_study
    source = tmp_path / "rebuilt.s"
    source.write_text(study.source)
    assert assemble_file(source).data == (folder / "rebuilt.nes").read_bytes()

    faster, count = re.subn(
        r"^(\w+ += -?)1024 (.*take-off)", r"\g<1>1280 \2", study.source, flags=re.M
    )
    assert count == 1
    source.write_text(faster)
    higher = sprite_heights(Console(Cartridge.from_bytes(assemble_file(source).data)), 70)
    assert higher[0] == 5 and max(higher) > 100
