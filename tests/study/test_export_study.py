"""What is exported from a whole study: its files, the designer's figures and the labels."""

import json
import re
from dataclasses import replace

import pytest

from subpixel.cartridge import Region
from subpixel.labels import read_labels
from subpixel.lessons import jump_cartridge
from subpixel.study.designer import Arc, Pace
from subpixel.study.export import EXPORT_NAMES, designer_figures, export_files, record_of
from subpixel.study.figures import Jump, Walk


@pytest.fixture(scope="module")
def found(own_study):
    return own_study[0]


@pytest.fixture(scope="module")
def files(found):
    return export_files(found)


def test_the_names_are_known_beforehand(found, files):
    assert sorted(files) == sorted(EXPORT_NAMES)
    no_x = replace(
        found, x=None, walk=None, subject=replace(found.subject, across=None, sides=(), whole=None)
    )
    wanted = {name for name in EXPORT_NAMES if not re.search("walk|play|terrain", name)}
    assert set(export_files(no_x)) == wanted


def test_the_figures_are_those_of_the_game(found):
    figures = designer_figures(found)
    rows = dict(figures.rows())
    assert rows["Height, held"] == "4.44 tiles (71 px)"
    assert rows["Time in the air"] == "0.95 s (57 frames)"
    assert rows["Fastest rise"] == "15.0 tiles a second (4 px a frame)"
    assert rows["Top speed"] == "5.6 tiles a second (1.5 px a frame)"
    record = json.loads(json.dumps(figures.to_json()))
    launch, gravity = (record["approximate"][name] for name in ("launch_speed", "gravity_rising"))
    assert launch**2 / (2 * gravity) == pytest.approx(71, rel=0.01)
    assert launch / gravity == pytest.approx(record["highest"]["seconds_to_peak"], rel=0.01)


def test_the_stored_record_is_the_studys_own(own_study):
    found, folder = own_study
    assert json.loads((folder / "study.json").read_bytes()) == found.to_json() == record_of(found)
    assert found.to_json()["designer"]["highest"]["height_pixels"] == 71


def test_a_pal_game_takes_longer(found):
    rows = dict(designer_figures(replace(found, region=Region.PAL)).rows())
    assert rows["Time in the air"] == "1.14 s (57 frames)"


def test_every_header_has_the_figures(found, files):
    figures = designer_figures(found)
    for part, rows in ("jump", figures.jump_rows()), ("walk", figures.walk_float_rows()):
        for suffix in ("py", "mjs", "h", "gd"):
            text = files[f"export/{part}.{suffix}"].decode()
            assert rows and all(re.search(f"{title} +{re.escape(it)}", text) for title, it in rows)


def test_a_crouch_and_a_flat_top_do_not_move_the_peak():
    assert Arc.of(1, Jump((-1, 0, 3, 5, 6, 6, 5, 3, -1))) == Arc(1, 6, 3.5, 6)
    assert Arc.of(1, Jump(())) == Arc(1, 0, 0, 0)


def test_a_walk_in_uneven_strides_has_its_mean_speed():
    assert Pace.of(Walk((1.0, 1.0, 2.0) * 10 + (0.0,) * 20, held=30)).top_speed == 4 / 3


@pytest.mark.parametrize("name", ["game.mlb", "game.nes.ram.nl"])
def test_the_labels_name_the_variables(found, files, tmp_path, name):
    (tmp_path / name).write_bytes(files[f"export/{name}"])
    labels = {each.name: each.position for each in read_labels(tmp_path / name, jump_cartridge())}
    y = labels["player_y_fraction"], labels["player_y"], labels["player_y_high"]
    assert y == found.y.addresses
    assert (labels["player_x_fraction"], labels["player_x"]) == found.x.addresses

    console = found.subject.lab.rewind()
    console.step(found.button)
    speed = bytes(console.peek(labels[f"player_y_speed_{end}"]) for end in ("low", "high"))
    assert int.from_bytes(speed, "little", signed=True) == -1024 + 30
    assert "player_x_speed_high" in labels
