"""The game's tunes and effects, in a cartridge that holds nothing else."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import subpixel.asm
from subpixel import Cartridge, Console, Presses
from subpixel.asm import AssemblyError, assemble
from subpixel.console import Listener
from subpixel.console.instruments import Access, Debugger, Reason

INCLUDE = Path(subpixel.asm.__file__).parent / "include"
LEVEL_TUNES = ["MEADOW", "DUSK", "NIGHT", "SNOW", "CAVE"]
LOOPING_TUNES = ["TITLE", *LEVEL_TUNES, "SHIELD", "ENDING"]
MOST_FRAMES = {"CLEARED": 150, "LOST": 120, "GAME_OVER": 240}
EFFECTS = [
    *("JUMP", "BUMP", "THROW", "COUNT", "MENU", "COIN", "SPRING", "STOMP", "KICK"),
    *("BREAK", "SPROUT", "PIPE", "HURT", "POWER", "HURRY", "LIFE", "PAUSE"),
]
AUDIBLE, SILENT = 300, 5  # Of a sample's 32,767.

JUKEBOX = """
.include "nes.s"
.include "parts/startup.s"
.include "parts/pad.s"
music_begins:
.include "game/music.s"
music_ends:

.zeropage
next_tune:  .res 1      ; one more than the tune, so that 0 asks for nothing
next_sound: .res 1
kept:       .res 2

.code
start:  jmp start_music
update: ldx next_tune
        beq .sound
        dex
        txa
        jsr choose_tune
.sound: lda next_sound
        beq playing
        ldx #12
        ldy #34
        jsr make_sound
        stx kept
        sty kept + 1
playing:
        jsr play_music
played: lda #0
        sta next_tune
        sta next_sound
during_blank:
        rts
"""


@cache
def jukebox():
    return assemble(JUKEBOX)


class Player:
    def __init__(self, tune="NO"):
        self.names = jukebox().symbols
        self.console = Console(Cartridge.from_bytes(jukebox().data))
        self.console.step(frames=5, video=False)
        self.choose(tune)

    def choose(self, tune):
        self.console.poke(self.names["next_tune"], self.names[f"{tune}_TUNE"] + 1)

    def make(self, effect):
        self.console.poke(self.names["next_sound"], self.names[f"{effect}_SOUND"])

    def hold(self, is_held):
        self.console.poke(self.names["music_held"], int(is_held))

    def wait(self, frames):
        self.console.step(frames=frames, video=False)

    def hear(self, frames):
        with Listener(self.console) as listener:
            self.wait(frames)
        return listener.take().astype(float)

    def peak(self, frames):
        return np.abs(self.hear(frames)).max()

    def follow(self, frames, tracks=("MELODY", "BASS", "BACKING")):
        """A row for each frame: the tracks' places, then their waits, then their notes."""
        addresses = [
            self.names[f"track_{field}"] + self.names[track]
            for field in ("place", "wait", "note")
            for track in tracks
        ]
        return self.console.play(Presses.parse(str(frames)), addresses)


def loop_frames(tune):
    melody = Player(tune).follow(3000, ["MELODY"])
    return int(np.flatnonzero((melody == melody[0]).all(axis=1))[1])


@pytest.mark.parametrize("tune", LOOPING_TUNES)
def test_a_tune_loops_with_its_voices_together(tune):
    length = loop_frames(tune)
    assert length >= (20 * 60 if tune in LEVEL_TUNES else 5 * 60)
    first, second = np.split(Player(tune).follow(2 * length), 2)
    assert np.array_equal(first, second)
    player = Player(tune)
    assert all(player.peak(30) > AUDIBLE for _ in range(length // 30 + 2))


@pytest.mark.parametrize(("tune", "frames"), MOST_FRAMES.items())
def test_a_jingle_ends_in_time(tune, frames):
    player = Player(tune)
    assert player.peak(frames) > AUDIBLE
    assert player.peak(300) < SILENT


@pytest.mark.parametrize(
    ("tune", "notes"),
    [("DUSK", {"A4": 1, "F3": 0.5}), ("LOST", {"Bb5": 1, "G3": 0.5, "Bb3": 1})],
)
def test_the_melody_and_its_chord_are_heard(tune, notes):
    player = Player(tune)
    samples = player.hear(9)
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 48_000))
    for note, scale in notes.items():
        hertz = scale * 440 * 2 ** ((player.names[note] - player.names["A4"]) / 24)
        low = round(hertz * 0.92)
        assert low + spectrum[low : round(hertz * 1.08)].argmax() == pytest.approx(hertz, rel=0.01)


def test_a_tune_starts_from_its_top_whatever_was_playing():
    player = Player("CAVE")
    player.wait(333)
    player.choose("MEADOW")
    assert np.array_equal(player.follow(200), Player("MEADOW").follow(200))


@pytest.mark.parametrize("effect", EFFECTS)
def test_an_effect_sounds_and_ends_and_keeps_x_and_y(effect):
    player = Player()
    player.make(effect)
    assert player.peak(3 if effect == "COUNT" else 70) > AUDIBLE
    assert player.peak(30) < SILENT
    assert player.console.ram[player.names["kept"] :][:2].tolist() == [12, 34]


def test_an_effect_is_cut_off_only_by_one_as_important():
    for first, sounding in enumerate(EFFECTS):
        for second, newcomer in enumerate(EFFECTS):
            player = Player()
            for effect in (sounding, newcomer):
                player.make(effect)
                player.wait(1)
            winner = player.names[f"{EFFECTS[max(first, second)]}_SOUND"]
            assert player.console.peek(player.names["effect"]) == winner


def test_the_tune_keeps_time_under_an_effect():
    player = Player("SNOW")
    player.make("HURRY")
    assert np.array_equal(player.follow(200), Player("SNOW").follow(200))


def test_a_held_tune_is_silent_and_keeps_its_place_while_effects_sound():
    player = Player("MEADOW")
    player.wait(100)
    player.hold(True)
    player.wait(2)
    assert player.peak(60) < SILENT
    player.make("PAUSE")
    assert player.peak(60) > AUDIBLE
    assert player.peak(60) < SILENT
    player.hold(False)
    assert np.array_equal(player.follow(200), Player("MEADOW").follow(300)[100:])
    assert player.peak(30) > AUDIBLE


@pytest.mark.parametrize("frames", [1, 12, 23])
def test_no_tune_leaves_the_second_pulse_and_the_noise_to_the_slot_machine(frames):
    player = Player("MEADOW")
    player.wait(frames)
    player.choose("NO")
    debugger = Debugger(player.console)
    chosen = debugger.break_on(Access.EXECUTE, player.names["playing"])
    debugger.run()
    debugger.remove(chosen)
    for first, last in [(0x4004, 0x4007), (0x400C, 0x4013)]:
        debugger.break_on(Access.WRITE, first, last)
    assert debugger.run(frames=300, video=False).reason is Reason.FRAME_ENDED
    assert player.peak(10) < SILENT


def worst_cycles(tune, effect):
    """The dearest call of play_music in a whole tune, with the effect begun in every frame."""
    player = Player(tune)
    debugger = Debugger(player.console)
    for name in ("playing", "played"):
        debugger.break_on(Access.EXECUTE, player.names[name])
    worst = 0
    for _ in range(MOST_FRAMES.get(tune) or loop_frames(tune) + 1):
        debugger.run(frames=2, video=False)
        began = player.console.registers.cycle
        debugger.run(frames=2, video=False)
        worst = max(worst, player.console.registers.cycle - began)
        if effect:
            debugger.step_frame()
            player.make(effect)
    return worst


@pytest.mark.parametrize("effect", [None, "JUMP", "BREAK"])
@pytest.mark.parametrize("tune", ["MEADOW", "SHIELD", "CLEARED"])
def test_a_frame_of_music_fits_its_cycles(tune, effect):
    assert 300 < worst_cycles(tune, effect) <= 900


def test_the_music_fits_its_rom():
    names = jukebox().symbols
    assert names["music_ends"] - names["music_begins"] <= 2600


def test_a_bar_of_the_wrong_length_is_an_error(tmp_path):
    tunes = (INCLUDE / "game/tunes.s").read_text()
    (tmp_path / "game").mkdir()
    (tmp_path / "game/tunes.s").write_text(re.sub(r"(?m)^( +bar .*)$", r"\1 + 1", tunes, count=1))
    with pytest.raises(AssemblyError, match="do not add up to one bar"):
        assemble(JUKEBOX, name=str(tmp_path / "jukebox.s"))
