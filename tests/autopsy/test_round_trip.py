"""Whatever the bytes, the listing gives them back: on our assembler, and on ca65."""

import itertools
import shutil
import subprocess

import pytest
from autopsy.tangles import random_cartridge
from hypothesis import example, given, settings
from hypothesis import strategies as st

from subpixel import Cartridge, Console, Presses
from subpixel.asm import assemble
from subpixel.autopsy import Notes, RoundTripError, autopsy, ca65_project, limits, procedure
from subpixel.autopsy.dissect import walk
from subpixel.autopsy.dissect.rom import Rom
from subpixel.cartridge import Header
from subpixel.errors import InputError
from subpixel.isa import OPCODES
from subpixel.lessons import jump_cartridge


def built_by_ca65(found, folder):
    for name, text in ca65_project(found).items():
        (folder / name).write_text(text, "utf-8")
    made = subprocess.run(["make", "-B"], cwd=folder, capture_output=True, text=True)
    complaints = [line for line in made.stderr.splitlines() if "across page border" not in line]
    assert (made.returncode, complaints) == (0, [])
    return (folder / "game.nes").read_bytes()


@pytest.fixture
def ca65(debian, tmp_path):
    debian("cc65", shutil.which("ca65"))
    return lambda found: built_by_ca65(found, tmp_path)


@given(st.integers(0, 2**32), st.sampled_from([0, 70]))
@example(824, 0)  # It jumps through the last byte of the ROM.
@settings(max_examples=80)
def test_random_cartridges_round_trip(seed, frames):
    cartridge = random_cartridge(seed)
    assert assemble(autopsy(cartridge, frames=frames).listing).data == cartridge.to_bytes()


@pytest.mark.parametrize("seed", range(30))
def test_random_cartridges_round_trip_through_ca65(seed, ca65):
    cartridge = random_cartridge(seed)
    assert ca65(autopsy(cartridge, frames=seed % 2 * 70)) == cartridge.to_bytes()


def test_every_opcode_that_ran_round_trips_through_both(ca65):
    """Each is followed by a jump to the next, for the few that do not run on."""
    skipped = ("jam", "brk", "rts", "rti", "jmp", "jsr", "txs", "tas", "las")
    lines = [
        f".byte {each.byte}" + ", 0" * (each.size - 1)
        for each in OPCODES
        if each.mnemonic not in skipped
    ]
    source = "reset: " + "\n".join(lines) + "\n- jmp -\n.vectors reset=reset"
    cartridge = Cartridge.from_bytes(assemble(source).data)
    found = autopsy(cartridge, frames=0, notes=Notes(entries=(0,)))
    assert len(found.anatomy.instructions) == len(lines) + 1
    assert ca65(found) == cartridge.to_bytes()


def test_a_listing_that_differs_is_never_reported_as_a_success(monkeypatch):
    write = procedure.write_listing
    spoilt = {"lda #$00": "lda #$01", "rts ": "rtx "}
    for (old, new), message in zip(spoilt.items(), ["differs", "does not assemble"], strict=True):
        monkeypatch.setattr(
            procedure, "write_listing", lambda *given, o=old, n=new: write(*given).replace(o, n, 1)
        )
        with pytest.raises(RoundTripError, match=message):
            autopsy(jump_cartridge(), frames=0)


def test_code_can_be_added_to_a_listing_and_the_game_still_plays():
    """Every address is a name, and the fill gives way."""
    game, presses = jump_cartridge(), Presses.parse("60\n30 RIGHT\n20 RIGHT+A")
    listing = autopsy(game, frames=600).listing.replace("\nreset:\n", "\nreset:\n" + " nop\n" * 5)
    consoles = Console(game), Console(Cartridge.from_bytes(assemble(listing).data))
    for console in consoles:
        console.play(presses, video=True)
    assert consoles[0].cartridge.prg != consoles[1].cartridge.prg
    assert (consoles[0].screen() == consoles[1].screen()).all()


def test_too_much_code_is_the_games_fault_and_not_ours(monkeypatch):
    monkeypatch.setattr(procedure, "SOURCE_BYTES", 1000)
    with pytest.raises(InputError, match="that the assembler takes"):
        autopsy(jump_cartridge(), frames=0)
    monkeypatch.setattr(limits, "INSTRUCTIONS", 100)
    with pytest.raises(InputError, match="more than 100 instructions"):
        autopsy(jump_cartridge(), frames=0)


def test_false_trails_are_not_followed_for_ever(monkeypatch):
    """Each $60 might end a routine, and from each the bytes read as code up to the `jam`."""
    source = "reset: jmp reset\n" + ".byte $A9, $60, $EA\n" * 1500 + "jam\n.vectors reset=reset"
    decoded, decode = itertools.count(), Rom.decode
    monkeypatch.setattr(walk, "_SPARE_TRIALS", 0)
    monkeypatch.setattr(Rom, "decode", lambda *given: (next(decoded), decode(*given))[1])
    found = autopsy(Cartridge.from_bytes(assemble(source).data), frames=0)
    assert next(decoded) < 2 * len(found.anatomy.cartridge.prg)


def test_ranges_that_overlap_count_once_and_an_address_goes_by_its_first_array():
    text = "data $8000-$80FF\ndata $8080-$81FF\n" * 50 + "$0000-$07FF all\n$0001-$07FF rest"
    found = autopsy(game := jump_cartridge(), frames=0, notes=Notes.parse(text, game))
    assert min(found.anatomy.instructions, default=0x200) >= 0x200
    listing = autopsy(game, frames=0, notes=Notes(Notes.parse(text, game).labels)).listing
    assert " all + 2 " in listing and " rest + " not in listing


def test_a_game_beyond_the_limit_is_refused_at_once():
    with pytest.raises(InputError, match="at most 4 MB"):
        autopsy(Cartridge(Header(prg_size=5 << 20, mapper=2), bytes(5 << 20)))


@pytest.mark.corpus
def test_every_homebrew_game_round_trips_through_both(corpus, ca65):
    games = sorted(corpus("nes-games").glob("*.nes"))
    assert len(games) == 82
    for path in games:
        assert ca65(autopsy(path, frames=3000)) == path.read_bytes(), path.name


@pytest.mark.corpus
def test_every_hardware_test_round_trips(corpus):
    roms = [path for path in corpus("nes-test-roms").rglob("*") if path.suffix.lower() == ".nes"]
    assert len(roms) == 290
    for path in roms:
        assert autopsy(path, frames=600).assembly.data == path.read_bytes(), path
