"""Routines at an address in a cartridge of the NES."""

import zipfile

from subpixel.asm import assemble
from subpixel.routines import load, table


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
    for name in ("games.zip", "games.zip/Tiny.NES"):
        outcome = cli("routine", "table", f"{name}:8000", "--in", "A")
        assert outcome.out.startswith("Tiny.NES:$8000, on all 256") and "A * 2" in outcome.out
        refused = cli("routine", "table", f"{name}:8000", "--in", "A", "--csv", "games.zip")
        assert refused.status == 2 and "is also an input" in refused.err
