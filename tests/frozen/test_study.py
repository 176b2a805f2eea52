"""Files that an earlier Subpixel wrote, of our own jump cartridge and of generated games."""

import json
import shutil
from pathlib import Path

import pytest
from frozen.rules import PLAYED, simulate

from subpixel import Button, Presses
from subpixel.pages.survey.shelf import Shelf
from subpixel.study.first_format import migrated
from subpixel.study.scripts import script
from subpixel.study.stored import open_rules
from subpixel.study.survey import Outcome
from subpixel.study.survey.library import Game

FROZEN = Path(__file__).with_name("study")


def heights(rule, *stretches):
    pixels = [y // rule.units for y in simulate(rule, script(*stretches, frames=200))]
    return [-pixel for pixel in pixels if pixel < 0]


def test_a_study():
    game, jump, walk, inexact = open_rules(FROZEN)
    assert (game, inexact, jump.units, walk.units) == ("jump.nes", (), 256, 4096)
    assert heights(jump, 1)[:12] == [4, 8, 12, 15, 18, 20, 22, 24, 25, 26, 26, 27]
    for row in json.loads((FROZEN / "study.json").read_bytes())["jumps"]:
        assert heights(jump, row["held"]) == row["game"]["heights"]
    places = simulate(walk, script(60, 40))
    assert (places[59] - places[58], places[-1] - places[59]) == (6144, 84224)
    assert Presses.open(FROZEN / "boot.txt") == Presses.hold(Button.NONE, 120)


@pytest.mark.parametrize(
    ("name", "highest", "frames"),
    [
        ("table", 33, 22),
        ("fading push", 52, 43),
        ("sinking", 32, 32),
        ("pull every nth frame", 26, 24),
        ("wind-up and a second jump", 49, 45),
    ],
)
def test_a_rule_of_each_shape(name, highest, frames):
    rule = migrated(json.loads((FROZEN / "rules.json").read_bytes())[name], "y")
    played = heights(rule, 9, 6, 9)
    assert (max(played), len(played)) == (highest, frames)


@pytest.mark.parametrize(
    ("part", "name"), [(part, name) for part in PLAYED for name in PLAYED[part]]
)
def test_a_rule_plays_as_the_first_release_played_it(part, name):
    stored = PLAYED[part][name]
    rule = migrated(stored["rule"], "y" if part == "jumps" else "x")
    assert simulate(rule, stored["pads"]) == stored["positions"]


def test_a_surveyed_game(tmp_path):
    shutil.copytree(FROZEN, tmp_path / "games/jump.nes")
    key = "f8602c56299b39db331439769455d95411966d98421aac0a417129e84064aab8"
    entry = Shelf(tmp_path).recall(Game(Path("jump.nes"), Path("jump.nes")), key)
    assert (entry.outcome, entry.sha1[:8], entry.boot_given) == (Outcome.EXACT, "aa98b3dd", False)
    measures = entry.measures
    assert (measures.height_pixels, measures.seconds_in_air, measures.walk) == (71, 0.948, "exact")
    assert (len(measures.heights), measures.tapped_heights[:4]) == (57, (4, 8, 12, 15))
    assert entry.files["boot.txt"] == "120\n"
