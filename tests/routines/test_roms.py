"""Routines at an address in a cartridge of the NES."""

import zipfile

import pytest

from subpixel import InputError
from subpixel.asm import assemble
from subpixel.routines import load, table
from subpixel.routines.routine import Cpu


def test_a_write_to_the_mapper_is_reported_and_leaves_the_rom_as_it_was(tmp_path):
    source = """.header mapper=2
        .bank 0
        .bank 1\n sta steps\n lda steps\n sta $10\n rts
        .bank 2, org=$C000\nsteps: .byte 7\n.vectors reset=steps"""
    (game := tmp_path / "game.nes").write_bytes(assemble(source).data)
    found = table(load(f"{game}:1:8000"), "A=3")
    assert (found.outputs, found.rules[0].results) == (("$10", "$C000"), (7, 3))


def test_a_game_in_a_zip_is_read_and_never_overwritten(cli):
    with zipfile.ZipFile("games.zip", "w") as archive:
        archive.writestr("Tiny.NES", assemble("reset: asl\n rts\n.vectors reset=reset").data)
    for name in ("games.zip", "games.zip/Tiny.NES", "games.zip/tiny"):
        outcome = cli("routine", "table", f"{name}:8000", "--in", "A")
        assert outcome.out.startswith("Tiny.NES:$8000, on all 256") and "A * 2" in outcome.out
        refused = cli("routine", "table", f"{name}:8000", "--in", "A", "--csv", "games.zip")
        assert refused.status == 2 and "is also an input" in refused.err


def test_a_super_nes_game_in_a_zip_is_read_and_none_is_guessed(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "g.zip", "w") as archive:
        archive.writestr("Bros. 2.sfc", b"\x0a\x60".ljust(0x8000, b"\0"))
    for name in (path, path / "Bros. 2.sfc", path / "bros. 2"):
        routine = load(f"{name}:80:8000")
        assert (routine.cpu, routine.entry) == (Cpu.parse("65816"), 0x808000)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("Bros. 3.smc", bytes(0x8000))
    with pytest.raises(InputError, match="holds 2 games"):
        load(f"{path}:8000")


def test_a_rom_of_another_console_is_named(tmp_path):
    (game := tmp_path / "t.gb").write_bytes(bytes(0x104) + b"\xce\xed\x66\x66")
    with pytest.raises(InputError, match="is a Game Boy ROM, not a source"):
        load(f"{game}:8000")
