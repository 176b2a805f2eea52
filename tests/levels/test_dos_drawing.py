"""The importer's pictures, on a release of our own making."""

from functools import partial

import numpy as np
import pytest
from levels import release
from levels.release import sprite

from subpixel import InputError
from subpixel.levels import Layer, choose, draw
from subpixel.levels.dos import gred
from subpixel.levels.dos.assets import GREYS, Assets
from subpixel.levels.dos.colours import recolour
from subpixel.levels.dos.grid import Grid
from subpixel.levels.dos.painter import paint
from subpixel.levels.dos.release import open_release
from subpixel.levels.dos.sheets import contact_sheet


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    found = open_release(release.write_release(tmp_path_factory.mktemp("dos")))
    painter = partial(paint, assets=found.assets)
    return lambda name, *choice: draw(choose(found.levels[f"level-{name}.level"], *choice), painter)


def cell(drawing, column, row, layer=Layer.TILES):
    return drawing.layers[layer][row * 14 :, column * 20 :][:14, :20]


def shaded(name, first, second=None):
    def shade(index):
        return index if index <= 16 else index % 8 + (second if second and index & 8 else first)

    return np.vectorize(shade)(sprite(name).astype(int))


def black(pixels):
    return np.where(pixels, pixels, 16)


def test_recolouring_adds_to_the_low_bits_and_wraps():
    assert recolour(np.uint8([0, 16, 17, 113, 119]), 0x48).tolist() == [0, 16, 73, 73, 79]
    indices = np.uint8([16, 40, 43, 96, 100])
    assert recolour(indices, 0xB2, 0x70).tolist() == [16, 112, 115, 178, 182]
    assert recolour(np.uint8([23]), 0xFE).tolist() == [5]


def grid(*rows, has_edges=True):
    columns = ["".join(each).ljust(13).encode("cp437") for each in zip(*rows[::-1], strict=True)]
    return Grid(columns, has_edges=has_edges)


def test_ground_gets_its_edges_and_inner_corners():
    found = grid("  AAA  ", " AAAAA ", " AAAAA ", "  AAA  ", "       ")
    pieces = [[found[x, y] % 32 for x in range(1, 6)] for y in range(8, 12)]
    assert pieces == [[0, 1, 2, 3, 0], [1, 10, 5, 11, 3], [7, 12, 5, 13, 9], [0, 7, 8, 9, 0]]


def test_cells_that_are_rewritten():
    found = grid("  ¡J", "²ⁿX«", "AAAA", has_edges=False)
    assert (found[0, 11], found[0, 6], found[0, 5]) == (32, ord("?"), 0xE1)
    assert (found[1, 11], found[1, 9]) == (32, ord("*"))
    assert {found[2, y] for y in range(-1, 12)} == {ord("X")} and found[3, 11] == ord("J")


def test_ground_is_turned_and_recoloured_as_each_pass_says(drawn):
    first, second = drawn("1"), drawn("1", "second")
    assert (cell(first, 1, 11) == black(sprite("BROWN.001"))).all()
    assert (cell(first, 13, 11) == sprite("BROWN.000")[:, ::-1]).all()
    assert (cell(first, 13, 12) == sprite("BROWN.002")[::-1, ::-1]).all()
    assert (cell(first, 3, 8) == sprite("BROWN.000")).all()
    assert (cell(second, 1, 11) == black(shaded("GREEN.001", 0xB2, 0x58))).all()
    assert (cell(first, 10, 9) == shaded("PIPE.000", 0x70)).all()
    assert (cell(first, 11, 3) == sprite("COIN.000")).all() and not cell(first, 11, 5).any()


def test_a_wall_type_that_loads_nothing_keeps_the_ground_of_the_level_before(drawn):
    assert (cell(drawn("4", "second"), 0, 12) == black(shaded("GREEN.001", 0xB2, 0x58))).all()


def test_walls_of_bricks_pair_up_and_take_the_grounds_colour(drawn):
    cave = drawn("1b")
    for column, frame in enumerate([1, 2, 1, 2]):
        assert (cell(cave, column, 12) == shaded(f"BRICK2.00{frame}", 0xB2)).all()
    assert (cell(cave, 4, 11) == shaded("BLOCK.001", 0x30)).all()
    assert (cell(cave, 0, 0, Layer.BACKDROP) == black(sprite("PALBRICK.000"))).all()
    assert cave.palette[0xE0:0xE3, 0].tolist() == [44, 69, 81]


def test_enemies_stand_in_place_and_codes_are_hidden_things(drawn):
    drawing = drawn("1")
    actors = drawing.layers[Layer.ACTORS]
    assert (cell(drawing, 7, 9, Layer.ACTORS) == sprite("CHIBIBO.000")).all()
    assert (actors[130:154, 160:180] == sprite("GRKOOPA.001")[:, ::-1]).all()
    assert (actors[107:126, 208:232] == sprite("PPLANT.002")[:19]).all() and not actors[126, 220]
    assert not cell(drawing, 7, 9).any() and not cell(drawing, 6, 6).any()
    assert (cell(drawing, 6, 6, Layer.HIDDEN) == sprite("CHAMP.000"))[1:-1, 1:-1].all()


def test_the_sky_is_shaded_and_the_skyline_follows_its_heights(drawn):
    drawing = drawn("1")
    sky = drawing.layers[Layer.BACKDROP]
    assert sky[:7, :2].tolist() == [[239, 239]] * 3 + [
        [239, 238],
        [238, 239],
        [239, 238],
        [238, 238],
    ]
    assert (sky == 0xF0).argmax(axis=0).tolist() == [141 - each for each in release.SKYLINE[:320]]
    assert drawing.palette[0xE1].tolist() == [186, 231, 235]
    assert (drawing.palette[[153, 155]] == [40, 93, 32]).all()


def test_leaves_that_sway_are_drawn_with_the_entries_that_take_turns(drawn):
    one, other, tuft = sprite("GRASS3.002"), sprite("GRASS3.001"), cell(drawn("1"), 1, 10)
    assert (tuft == one)[one == other].all()
    for pair, entry in {(2, 0): 153, (3, 0): 154, (2, 3): 155, (3, 2): 156, (0, 2): 157}.items():
        assert set(tuft[(one == pair[0]) & (other == pair[1])]) == {entry}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dos.skye": "1"}, "Did you mean `dos.sky`?"),
        ({"dos.sky": "300"}, "not a number from 0 to 255"),
        ({"dos.walls": "1"}, "has 1 numbers"),
    ],
)
def test_the_games_options_are_checked(drawn, options, message):
    with pytest.raises(InputError, match=message):
        drawn("1", None, options)


def test_every_setting_draws_something(drawn):
    keys = "dos.sky", "dos.backdrop", "dos.design", "dos.horizon"
    for values in np.random.default_rng(1).integers(0, 14, (40, 4)) * [1, 1, 1, 19]:
        drawing = drawn("1", None, dict(zip(keys, map(str, values), strict=True)))
        assert drawing.layers[Layer.BACKDROP].all()


def test_a_long_family_of_sprites_goes_on_below():
    wide = {f"A.{frame:03}": gred.Sprite(np.ones((1, 255), np.uint8)) for frame in range(100)}
    assert contact_sheet(Assets(wide, GREYS, {})).size == (2 * 566, 2 * (18 + 50 * 7))
