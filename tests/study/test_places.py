"""Constants are found where the source put them, and nowhere else."""

import json

import pytest
from platformers import random_game
from study.routines_of import misplaced
from study.small_jumper import BOOT, FROM_RAM, INCREMENTED, capped, computed, tabled

from subpixel import Presses
from subpixel.pages.html import render
from subpixel.study.places import change, locate


def test_our_cartridge_has_its_constants_where_the_file_says(own_study):
    found, _ = own_study
    places, file = locate(found.subject, found.boot), found.game.to_bytes()
    assert [byte.instruction for byte in places["LAUNCH_SPEED"].bytes] == ["lda #$00", "lda #$FC"]
    assert [byte.instruction for byte in places["PULL"].bytes] == ["lda #$60"]
    assert "lda #$04" in {byte.instruction for byte in places["FALL_CAP"].bytes}
    assert all(place.found for place in places.constants)
    for place in places.constants:
        assert f"\n{place.name} " in found.source
        assert all(file[byte.file_offset] == byte.value for byte in place.bytes)
        assert place.value not in place.confirmed_with
        assert len(place.confirmed_with) >= 2 if place.found else place.notes
    assert json.loads(json.dumps(places.to_json()))[0]["copies"][0]["stored"] == -1024


@pytest.mark.parametrize("seed", [1, 3, 4, 11])
def test_a_generated_game_has_each_constant_in_its_routine(studied, seed):
    game = random_game(seed)
    places = locate(studied(seed).subject, Presses.parse(game.boot))
    # In one, a rising speed that has no sign would step past zero with another pull.
    assert {p.name for p in places.constants if not p.found} <= {"RISING_PULL"}
    assert list(misplaced(game, places)) == []


def test_a_cap_is_confirmed_only_where_it_acts():
    subject, symbols = capped()
    place = locate(subject)["FALL_CAP"]
    both = {symbols["cap_test"], symbols["cap_store"]}
    assert {byte.instruction_address for byte in place.bytes} == both


def test_a_launch_is_found_in_its_bank():
    subject, symbols = computed()
    places = locate(subject)
    launch = places["LAUNCH_SPEED"]
    [byte] = launch.bytes
    assert (launch.value, launch.copies[0].stored) == (-75, -75)
    assert (byte.bank, byte.address, byte.instruction) == (1, symbols["launch"] + 1, "lda #$B5")
    assert byte.file_offset == 16 + 0x4000 + byte.address - 0x8000


def test_a_program_in_flash_is_searched_and_left_as_it_was():
    subject, _ = computed(header="mapper=30, battery=1")
    assert [byte.instruction for byte in locate(subject)["PULL"].bytes] == ["adc #$05"]
    assert subject.lab.rewind().sav() == subject.lab.console.cartridge.prg


def test_a_constant_in_ram_is_followed_to_the_very_byte_that_was_copied():
    subject, symbols = computed(FROM_RAM)
    [byte] = locate(subject, BOOT)["PULL"].bytes
    assert (byte.address, byte.bank, byte.copied_to) == (symbols["settings"] + 1, 3, 0x300)
    assert not byte.immediate


def test_without_the_boot_a_constant_in_ram_is_only_pointed_at():
    pull = locate(computed(FROM_RAM)[0])["PULL"]
    assert not pull.found
    assert "in RAM at $0300" in pull.notes[0]


def test_an_increment_is_found_though_it_has_no_number():
    subject, symbols = computed(INCREMENTED, launch=-30)
    pull = locate(subject)["PULL"]
    assert [(byte.address, byte.instruction) for byte in pull.bytes] == [
        (symbols["pull"], "inc $12")
    ]
    assert list(pull.settable) == [-1, 0, 1]


def test_each_entry_of_a_table_is_found_and_can_be_set():
    moves = (-64, -48, -48, -16, 0, 0, 16, 32, 48, 64)
    subject, symbols = tabled(moves)
    places = locate(subject)
    entries = [each for each in places.constants if "_TABLE_" in each.name]
    assert [[byte.address for byte in entry.bytes] for entry in entries] == [
        [symbols["moves"] + n] for n, move in enumerate(moves) if n and move
    ]
    longest = change(subject, places, BOOT, {"Y_SPEED_TABLE_3": -48 & 0xFF}).jumps[-1]
    assert (longest.before.pixels_risen, longest.after.pixels_risen) == (11, 13)


def test_a_byte_that_has_the_value_and_changes_the_jump_in_another_way_is_refused():
    # The pull is computed, and the 5 beside it only decides a branch of that sum.
    subject, _ = computed(
        "lda #5\n cmp #4\n lda #0\n rol\n asl\n asl\n sec\n adc speed\n sta speed"
    )
    places = locate(subject, BOOT)
    assert places["LAUNCH_SPEED"].found
    assert not places["PULL"].found
    assert "Not found." in "\n".join(places.lines())


def test_the_page_shows_places_and_a_change():
    subject, _ = computed()
    places = locate(subject)
    alone = render("study_places.html", places=places, change=None)
    assert "lda #$B5" in alone and "Game Genie" not in alone
    changed = change(subject, places, BOOT, {"PULL": 7})
    assert " ".join(changed.codes) in render("study_places.html", places=places, change=changed)
