"""The real release: published check values, and the game itself in DOSBox."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack
from functools import partial
from zlib import crc32

import numpy as np
import pytest
from game.playing import Game
from PIL import Image

from subpixel.levelfile.play import Pipe, Spot, arrival_cells
from subpixel.levels import Layer, build, draw, level_text, open_level, parse_level
from subpixel.levels.dos import gred, pascal
from subpixel.levels.dos.cells import stored_columns
from subpixel.levels.dos.colours import ANIMATED, recolour
from subpixel.levels.dos.painter import paint
from subpixel.levels.dos.release import find_files, open_release, read_palette
from subpixel.levels.dos.worlds import to_pascal

pytestmark = pytest.mark.corpus

MAPS = {
    "title": (17, 56, 0xDA354C49),
    "level-1": (180, 829, 0x4BB24CF6),
    "level-1b": (16, 115, 0x6B59DB99),
    "level-2": (234, 1289, 0xFE852628),
    "level-3": (155, 845, 0x15151BD3),
    "level-4": (165, 687, 0xAB081BC9),
    "level-4b": (47, 235, 0x65A171B9),
    "level-5": (141, 733, 0x0972E457),
    "level-5b": (50, 297, 0x6E9B915D),
    "level-6": (202, 1073, 0xD6EEA4AD),
    "level-6b": (117, 649, 0x47C2CDA1),
}


@pytest.fixture(scope="module")
def files(corpus):
    return find_files(corpus("mario-and-luigi"))


@pytest.fixture(scope="module")
def game(corpus):
    return open_release(corpus("mario-and-luigi"))


def test_the_sprites_and_palettes(game, files, tmp_path):
    pixels = {name: np.ascontiguousarray(s.pixels) for name, s in game.assets.sprites.items()}
    everything = b"".join(pixels[name].tobytes() for name in sorted(pixels))
    assert not game.problems and len(pixels) == 167
    assert sum(each.shape == (14, 20) for each in pixels.values()) == 125
    assert (len(everything), crc32(everything)) == (62272, 0x97E73E13)
    names = "BRICK0.000", "BRICK2.000", "GREEN.001", "SWMAR.000", "INTRO.000"
    wanted = [0xE45D7BE2, 0x40784DCF, 0xE63490AD, 0xEFBBC5A0, 0x139A299C]
    assert [crc32(pixels[name]) for name in names] == wanted
    assert crc32(recolour(pixels["BRICK2.000"], 0x48)) == 0x5278C73B
    assert crc32(recolour(pixels["GREEN.001"], 0xB2, 0x70)) == 0x1E949C56
    editors = read_palette(files["DEFAULT.PAL"].read_bytes(), files["DEFAULT.PAL"])
    palettes = game.assets.palette, editors
    assert [crc32(each.astype(np.uint8)) for each in palettes] == [0x394A5A86, 0x53281C16]
    for name, sprite in game.assets.sprites.items():
        (tmp_path / "a.png").write_bytes(gred.to_png(sprite, game.assets.sprite_colours()))
        back, include = gred.from_png(tmp_path / "a.png"), name.replace(".0", ".$")
        assert gred.to_binary(back) == files[name].read_bytes()
        assert gred.to_include(back, include) == files[include].read_bytes()


def test_the_maps_and_their_options(game, files):
    originals = {p.name: p.data for p in pascal.procedures(files["WORLDS.PAS"].read_bytes(), "")}
    assert list(game.levels) == [f"{name}.level" for name in MAPS]
    written = set()
    for name, wanted in MAPS.items():
        level = parse_level(level_text(game.levels[f"{name}.level"]))
        cells = b"".join(stored_columns(level))
        assert (level.width, len(cells) - cells.count(32), crc32(cells)) == wanted
        for each in pascal.procedures(to_pascal(level), ""):
            assert each.data.rstrip(b"\0") == originals[each.name].rstrip(b"\0")
            written.add(each.name)
    assert len(written) == len(MAPS) + 17


def test_every_pipe_and_exit_works_in_a_cartridge(game, tmp_path):
    for name, level in game.levels.items():
        (tmp_path / name).write_text(level_text(level), "utf-8")
    ways = []
    for name in game.levels:
        level = open_level(tmp_path / name)
        assert not any("left out" in loss for loss in build(level).losses)
        for cell, character in level.cells():
            if character in level.links or level.kind_at(*cell).name == "exit":
                ways.append(go_through(level, cell))
    assert (ways.count("exit"), ways.count("pipe")) == (8, 17)


def go_through(level, cell):
    built, spot = build(level, options={"start": str(cell)}), Spot.at_door(level, cell)
    playing = Game(built.assembly).until_steering()
    playing.console.poke(playing.names["x_position"] + 1, spot.x % 256)
    playing.press("3 DOWN;20" if spot.pipe is Pipe.BELOW else "3 UP;20")
    if playing.has("outcome", "CLEARED"):
        return "exit"
    file, door = built.level.links[level.rows[cell.row][cell.column]]
    (there,) = (area.fitted for area in built.areas if f"{area.label}.level" == file)
    x, y, _ = Spot.at_door(there, arrival_cells(there)[door])
    assert (playing.until_steering().x, playing.y) == (x, y + 32)
    return "pipe"


class DosBox:
    def __init__(self, folder, stack):
        self._folder = folder
        ours, theirs = os.pipe()
        screen = subprocess.Popen(["Xvfb", "-displayfd", str(theirs)], pass_fds=[theirs])
        stack.callback(screen.terminate)
        display = f":{int(os.read(ours, 9))}"
        self._environment = os.environ | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
        (folder / "a.conf").write_text(
            f"[sdl]\nusescancodes=false\n[dosbox]\ncaptures={folder}\n[cpu]\ncycles=fixed 20000\n"
            f"[autoexec]\nmount c {folder}\nc:\nMARIO.EXE\n"
        )
        box = subprocess.Popen(["dosbox", "-conf", folder / "a.conf"], env=self._environment)
        stack.callback(box.kill)
        self._drive("search", "--sync", "--onlyvisible", "--name", "DOSBox", "windowfocus")

    def _drive(self, *words):
        subprocess.run(["xdotool", *words], env=self._environment, check=True, timeout=30)

    def press(self, *keys):
        for key in keys:
            self._drive("keydown", key, "sleep", "0.2", "keyup", key, "sleep", "0.5")

    def cells_that_differ(self, drawing, at_most):
        """From the first screenshot, once the fade is over, that has no more than so many."""
        ours = drawing.picture([Layer.BACKDROP, Layer.TILES]).crop((0, 0, 320, 182))
        is_still, deadline = ~np.isin(ours, ANIMATED), time.monotonic() + 60
        while time.monotonic() < deadline:
            self.press("ctrl+F5")
            for path in list(self._folder.glob("*.png")):
                try:
                    theirs = np.asarray(Image.open(path).convert("RGB").crop((0, 9, 320, 191)))
                except OSError:  # DOSBox is still writing it.
                    continue
                path.unlink()
                differs = (theirs != np.asarray(ours.convert("RGB"))).any(axis=2) & is_still
                rows_first = np.argwhere(differs.reshape(13, 14, 16, 20).any(axis=(1, 3)))
                if len(rows_first) <= at_most:
                    return {(int(x), int(y)) for y, x in rows_first}
        pytest.fail("the game never showed that screen")


def test_the_first_screens_are_the_games(game, files, debian, tmp_path):
    for package, program in {"dosbox": "dosbox", "xdotool": "xdotool", "xvfb": "Xvfb"}.items():
        debian(package, shutil.which(program))
    shutil.copy(files["MARIO.EXE"], tmp_path / "MARIO.EXE")
    status_line = {(x, 0) for x in range(16)}
    menu = {(x, y) for x in range(5, 10) for y in (5, 6, 7)}
    players_fall = {(x, y) for x in (2, 3) for y in range(11)}

    def uncovered(box, name):
        drawing = draw(game.levels[name], partial(paint, assets=game.assets))
        has_actor = drawing.layers[Layer.ACTORS][:, :320].reshape(13, 14, 16, 20).any(axis=(1, 3))
        covered = {(int(x), int(y)) for y, x in np.argwhere(has_actor)}
        return box.cells_that_differ(drawing, 40) - status_line - covered

    with ExitStack() as stack:
        box = DosBox(tmp_path, stack)
        assert uncovered(box, "title.level") <= menu
        box.press("Return", "Return", "Return")
        assert uncovered(box, "level-1.level") == set()
        box.press("p", "Tab", "2", "3", "0", "5")  # The game's own way to skip a level.
        assert uncovered(box, "level-2.level") <= players_fall
