"""The parts that the lessons share, under play that no lesson's script foresaw."""

import random

import numpy as np
import pytest

from subpixel import Button, Cartridge, Console, Presses
from subpixel.asm import AssemblyError, assemble, assemble_file
from subpixel.asm.standalone import standalone
from subpixel.console import Listener
from subpixel.console.instruments import Access, Debugger, Reason, beam, video_memory
from subpixel.lessons import find_lessons

LESSONS = {lesson.slug: lesson for lesson in find_lessons()}
WITH_BLOCKS = ["blocks", "walkers", "camera", "palettes", "forgiving"]


class Game:
    def __init__(self, slug):
        assembly = assemble_file(LESSONS[slug].source)
        self.names = assembly.symbols
        self.console = Console(Cartridge.from_bytes(assembly.data))
        self.console.step(frames=60)

    def __getitem__(self, name):
        return self.console.peek(self.names[name])

    def number(self, name, offset=0):
        start = self.names[name] + offset
        return int.from_bytes(self.console.ram[start : start + 2], "little", signed=True)

    def block(self, column, row):
        """Its first tile and its flags."""
        kind = self.console.peek(self.names["GRID"] + column % 32 * 16 + row)
        return [self.console.peek(self.names["block_tiles"] + kind + n) for n in (0, 1)]

    @property
    def is_starting(self):
        return not self["control"] or not self["waiting"]


def wild_presses(seed, frames):
    """Mostly to the right, so that the far end of a level is reached too."""
    chance, presses = random.Random(seed), b""
    while len(presses) < frames:
        way = chance.choice([Button.RIGHT] * 5 + [Button.LEFT, 0, Button.LEFT | Button.RIGHT])
        others = sum(each for each in (Button.A, Button.B, Button.SELECT) if chance.random() < 0.5)
        presses += bytes([way | others]) * chance.randint(1, 30)
    return presses


@pytest.mark.parametrize("slug", WITH_BLOCKS)
def test_the_hero_is_never_deep_in_a_block_and_never_stands_on_air(slug):
    game, standing_on_air = Game(slug), 0
    for buttons in wild_presses(1, 6000):
        game.console.step(buttons, video=False)
        x, y = game.number("x_position", 1), game.number("y_position", 1)
        if game.is_starting or not 0 <= y < 224:
            continue
        assert game.number("camera_x") - 4 <= x <= game.names["LEVEL_WIDTH"] * 16 - 12
        assert not game.block((x + 8) // 16, (y + 10) // 16)[1] & 0x80
        under = [game.block((x + foot) // 16, y // 16 + 1)[1] & 0x80 for foot in (4, 11)]
        standing_on_air += not game["airborne"] and (y % 16 or not any(under))
    assert standing_on_air == 0


@pytest.mark.parametrize("slug", WITH_BLOCKS)
def test_the_picture_shows_the_grid(slug):
    game, furthest = Game(slug), 0
    lesson = LESSONS[slug]
    for frame, buttons in enumerate(lesson.runs[lesson.manifest.demo].pad1 + wild_presses(2, 4000)):
        game.console.step(buttons, video=False)
        if frame % 20 or game["queue_end"] or game.is_starting:
            continue
        memory, first = video_memory(game.console), game.number("camera_x") // 16
        furthest = max(furthest, first + 16)
        for column in range(first, min(first + 17, game.names["LEVEL_WIDTH"])):
            table, across = 0x2000 + column // 16 % 2 * 0x400, column % 16
            for row in range(2, 15):
                tile, flags = game.block(column, row)
                corner = table + row * 64 + across * 2
                assert memory[corner + np.array([0, 1, 32, 33])].tolist() == [
                    *range(tile, tile + 4)
                ]
                colours = memory[table + 0x3C0 + row // 2 * 8 + across // 2]
                assert colours >> (row % 2 * 4 + across % 2 * 2) & 3 == flags & 3
    assert furthest >= min(game.names["LEVEL_WIDTH"], 34), "the ring never wrapped"


@pytest.mark.parametrize("slug", [slug for slug in LESSONS if slug != "game"])  # See tests/game.
def test_picture_memory_is_written_only_in_the_blank_and_no_update_is_late(slug):
    game = Game(slug)
    debugger = Debugger(game.console)
    debugger.break_on(Access.WRITE, 0x2006, 0x2007)
    debugger.break_on(Access.WRITE, 0x4014)
    writes = 0
    for buttons in wild_presses(3, 1500):
        was_playing = not game.is_starting
        while debugger.run(buttons, video=False).reason is Reason.WRITE:
            if game["control"]:
                writes += 1
                assert 241 <= beam(game.console).line < 260
        if was_playing and not game["waiting"]:
            assert game.number("y_position", 1) >= 256, "only a fall may cut an update short"
    assert writes > 1000


def test_a_row_of_walkers_never_passes_through_each_other_or_a_wall():
    game = Game("walkers")
    game.console.step(frames=120)
    start = game.names["walker_x"]
    places = game.console.play(Presses.hold(0, 5000), range(start, start + 3)).astype(int)
    assert np.diff(places).min() >= 13
    assert places.min() >= 78 and places.max() <= 226


def test_a_stomp_between_two_walkers_is_not_also_a_hit():
    game = Game("walkers")
    console, names, start = game.console, game.names, game.console.snapshot()
    for y in range(130, 139):
        console.restore(start)
        console.poke(names["x_position"] + 1, 111)  # Two are about to meet there.
        console.poke(names["y_position"] + 1, y)
        console.step(frames=30, video=False)
        assert (game["stomps"], game["hits"]) == (1, 0), y


@pytest.mark.parametrize("slug", ["jump", *WITH_BLOCKS])
def test_a_level_with_a_short_row_does_not_assemble(slug):
    with pytest.raises(AssemblyError, match="too short"):
        assemble(standalone(LESSONS[slug].source).replace("    =======", "    ===", 1))


@pytest.mark.parametrize("slug", WITH_BLOCKS)
def test_a_fall_out_of_the_level_starts_it_again(slug):
    game = Game(slug)
    game.console.poke(game.names["y_position"] + 1, 240)
    heights = []
    for _ in range(60):
        game.console.step(video=False)
        heights.append(game.number("y_position", 1))
    assert heights[-1] == game.names["STANDING_Y"]
    assert min(heights) == heights[-1], "a live plot would show a leap"


def test_every_note_is_within_a_period_of_equal_temperament():
    table = assemble('.include "parts/notes.s"', raw=True)
    periods = np.frombuffer(table.data, "<u2")[1:]
    semitones = np.arange(48) - (table.symbols["A4"] - table.symbols["C3"]) // 2
    exact = 1_789_773 / 16 / (440 * 2 ** (semitones / 12)) - 1
    assert np.abs(periods - exact).max() <= 0.51


def strength(samples, hertz):
    wave = np.exp(-2j * np.pi * hertz * np.arange(len(samples)) / 48_000)
    return abs((samples * np.hanning(len(samples)) * wave).mean())


def test_a_coin_is_heard_in_place_of_the_melody_and_the_bass_goes_on():
    def hear(presses):
        game = Game("sound")
        game.console.play(Presses.parse(presses))
        with Listener(game.console, 48_000) as listener:
            game.console.step(frames=6)
        return game, listener.take()

    def hertz(game, name, track=0):
        note = game.console.peek(game.names[name] + track)
        return 440 * 2 ** ((note - game.names["A4"]) / 24)

    (alone, tune), (rung, both) = hear("64"), hear("48 RIGHT\n16")
    melody, coin, bass = hertz(alone, "pulse_note"), 1568, hertz(alone, "track_note", 1) / 2
    assert hertz(rung, "pulse_note") == pytest.approx(coin, abs=1)
    assert strength(tune, melody) > 5 * strength(both, melody)
    assert strength(both, coin) > 3 * strength(tune, coin)  # The melody has an overtone there.
    assert strength(both, bass) == pytest.approx(strength(tune, bass), rel=0.1)
