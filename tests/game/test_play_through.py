"""The committed run from power-on to the ending, here and on emulators that we did not write."""

import numpy as np
import pytest
from game.playing import Game, audit, in_the_blank, whole_game
from peers import Cynes

from subpixel import Presses
from subpixel.lessons import find_lessons
from subpixel.study import study


@pytest.fixture(scope="module")
def presses():
    [lesson] = find_lessons("game")
    return Presses.open(lesson.folder / "to-the-end.txt")


def test_the_run_clears_every_level_and_ends_in_the_ending(presses):
    game = Game(whole_game())
    stages, outcomes, goes = game.console.play(
        presses, [game.names[each] for each in ("stage_number", "outcome", "machine_state")]
    ).T
    assert set(outcomes) == {game.names["PLAYING"], game.names["CLEARED"]}
    assert set(stages) == set(range(7))
    assert set(stages[goes == game.names["MACHINE_TURNING"]]) == set(range(1, 6))
    assert "THE END" in game.words()


def test_no_frame_overruns_and_every_write_falls_in_the_blank(presses):
    late, lines = audit(Game(whole_game()), presses.pad1)
    assert not late
    assert len(lines) > len(presses) and in_the_blank(lines)


def played_beside(peer, presses):
    """After each second: our game, whose zero page is the same on the peer."""
    game = Game(whole_game())
    for frame, buttons in enumerate(presses.pad1, 1):
        game.console.step(buttons, video=frame % 60 == 0)
        peer.step(buttons)
        if frame % 60 == 0:
            assert np.array_equal(game.console.ram[:0x100], peer.ram[:0x100]), frame
            yield game


def test_nestopia_plays_and_draws_the_same(presses, nestopia):
    peer = nestopia(Game(whole_game()).cartridge)
    for game in played_beside(peer, presses):
        assert np.array_equal(game.console.screen(), peer.screen()), game.console.frame
    assert game["stage_number"] == 6


@pytest.mark.parametrize("levels", [1, pytest.param(6, marks=pytest.mark.slow)])
def test_cynes_plays_the_same(presses, levels):
    seconds = played_beside(Cynes(Game(whole_game()).cartridge), presses)
    assert any(game["stage_number"] == levels for game in seconds)


def test_a_study_with_no_hints_is_exact_and_finds_the_constants():
    game = Game(whole_game())
    found = study(game.cartridge)
    assert found.exact and found.walk.exact
    assert found.y.addresses == tuple(game.names["y_position"] + n for n in range(3))
    for constant, routine in [("LAUNCH_SPEED", "take_off"), ("TOP_SPEED", "choose_top_speed")]:
        [first, *_] = found.places[constant].bytes
        assert 0 < first.address - game.names[routine] < 16
