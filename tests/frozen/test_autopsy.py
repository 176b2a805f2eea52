"""An autopsy of a small cartridge of ours, as format 1 had it. These files are never rewritten."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from subpixel import Cartridge
from subpixel.asm import assemble_file
from subpixel.autopsy import Notes
from subpixel.errors import InputError
from subpixel.labels import Label, Space
from subpixel.lessons import jump_cartridge
from subpixel.pages import report_autopsy

FOLDER = Path(__file__).with_name("autopsy")
SHA1 = "45137f3809fb0bcf3dd1c9d446c1bbb298b288b2"


@pytest.fixture(scope="module")
def game():
    return Cartridge.from_bytes(assemble_file(FOLDER / "listing.s").data, name="banked.nes")


def test_the_listing_assembles_to_its_game(game):
    assert hashlib.sha1(game.to_bytes()).hexdigest() == SHA1


def test_the_names_mean_what_they_did(game):
    assert Notes.open(FOLDER / "names.txt", game) == Notes(
        labels=(
            Label("player_y", Space.CPU, 0x14, 1, "in whole pixels"),
            Label("message", Space.CPU, 0x300, 16),
            Label("show_message", Space.ROM, 0, 1, "Copies a letter.\nX says which."),
            Label("first_bank", Space.ROM, 0x8001),
        ),
        entries=(0x4000,),
        data=(range(0x4100, 0x4110),),
    )


def keys(value):
    if isinstance(value, dict):
        return {(key, *inner) for key in value for inner in keys(value[key]) | {()}}
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


def test_the_record_ties_the_folder_to_its_game_and_a_new_one_has_all_its_keys(game, tmp_path):
    old = json.loads((FOLDER / "autopsy.json").read_bytes())
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    with pytest.raises(InputError, match="written for another game"):
        report_autopsy(jump_cartridge(), tmp_path, frames=0, force=True)
    new = report_autopsy(game, tmp_path, frames=2, force=True).record
    assert keys(old) <= keys(new)
    for record in (old, new):
        assert (record["format"], record["sha1"], record["mapper"]) == (1, SHA1, 2)
        assert record["sizes"] == {"file": 49219, "program": 49152, "tiles": 48}
        assert [bank["address"] for bank in record["banks"]] == ["$8000", "$8000", "$C000"]
        first = record["routines"][0]
        assert (first["name"], first["size"], first["callers"]) == ("show_message", 7, ["reset"])
