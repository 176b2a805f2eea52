"""Games in zip archives, and files that are not NES games. Every header here is made up."""

import io
import struct
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from excess import sparse
from walker import walker

from subpixel import Cartridge, InputError
from subpixel.cartridge import MAX_FILE_SIZE, unpack_game
from subpixel.files import confined_to

GAME, OTHER = walker().to_bytes(), walker(SPEED=1).to_bytes()
LITTER = {"README.txt": b"Hello", "__MACOSX/._Game.nes": b"\0\5", "._Game.nes": b"", "a.nes/": b""}


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(files, name="games.zip", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for member, data in files.items():
            archive.writestr(member, data)
    return Path(name)


def forge(path, offset, value):
    """Overwrites part of the first entry of an archive's index."""
    data = bytearray(path.read_bytes())
    start = data.index(b"PK\1\2") + offset
    data[start : start + len(value)] = value
    path.write_bytes(data)
    return path


def refusal(path):
    with pytest.raises(InputError) as caught:
        Cartridge.open(path)
    assert caught.value.mend
    return str(caught.value)


@pytest.mark.parametrize(
    ("member", "name"),
    [
        ("Game.nes", "Game.nes"),
        ("Mes jeux/ÉTÉ (E).NES", "Mes jeux/ÉTÉ (E).NES"),
        ("roms\\game.nes", "roms/game.nes"),
        ("../../\x1b[2J.nes", "_[2J.nes"),
        ("game.rom", "game.rom"),
    ],
)
def test_the_one_game_is_found_and_its_name_opens_it_again(member, name):
    game = Cartridge.open(zipped(LITTER | {member: GAME}, "Ça va.ZIP"))
    assert (game.to_bytes(), game.name) == (GAME, f"Ça va.ZIP/{name}")
    assert Cartridge.open(game.name) == game


def test_an_archive_in_memory():
    assert unpack_game(zipped({"a.nes": GAME}).read_bytes(), "up.zip") == (GAME, "up.zip/a.nes")
    assert unpack_game(GAME, "up.nes") == (GAME, "up.nes")


def test_one_of_several_is_named_as_in_a_folder():
    path = zipped({"us/Jump.nes": GAME, "eu/Jump.nes": GAME, "eu/Run.nes": OTHER})
    assert refusal(path) == (
        "games.zip: holds 3 games: eu/Jump.nes, eu/Run.nes, us/Jump.nes\n"
        'Name one, as in "games.zip/eu/Jump.nes".'
    )
    for name in "eu/Run.nes", "run.NES", "run":
        assert Cartridge.open(path / name).to_bytes() == OTHER
    assert "holds 2 games" in refusal(path / "jump")
    assert "holds no un.nes\nIt holds eu/Jump.nes" in refusal(path / "un.nes")


def test_an_archive_that_cannot_be_used_says_why():
    assert "no NES game in it\nIt holds README.txt." in refusal(zipped(LITTER))
    assert "It holds nothing." in refusal(zipped({}))
    assert "games.zip/a.nes: is cut short" in refusal(zipped({"a.nes": GAME[:99]}))
    assert "password" in refusal(forge(zipped({"a.nes": GAME}), 8, b"\1"))
    assert "damaged" in refusal(forge(zipped({"a.nes": GAME}), 16, b"CRC!"))
    assert "Deflate" in refusal(zipped({"a.nes": GAME}, method=zipfile.ZIP_BZIP2))
    Path("cut.zip").write_bytes(zipped({"a.nes": GAME}).read_bytes()[:-30])
    assert "damaged" in refusal("cut.zip")
    whole = zipped({"a.nes": GAME}).read_bytes()
    Path("index.zip").write_bytes(whole[:-10] + b"\xff\xff\xff\0" + whole[-6:])
    assert "damaged" in refusal("index.zip")
    Path("a.nes").write_bytes(GAME)
    assert "neither a folder nor a zip" in refusal("a.nes/b.nes")


def test_a_bomb_is_not_unpacked_whether_or_not_it_tells_its_size():
    path = zipped({"a.nes": GAME.ljust(MAX_FILE_SIZE + 1, b"\0")})
    assert "unpacks to 67,108,865 bytes, beyond the limit" in refusal(path)
    tracemalloc.start()
    assert "damaged" in refusal(forge(path, 24, struct.pack("<I", len(GAME))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20


def test_an_archive_outside_the_desks_folder_stays_shut():
    path = zipped({"a.nes": GAME})
    with confined_to("project"):
        assert "outside" in refusal(path / "a.nes")


def test_the_commands_take_zipped_games_and_never_write_over_them(cli):
    both = zipped({"old.nes": GAME, "new.nes": OTHER})
    zipped({"Game.nes": GAME}, "one.zip")
    assert cli("patch", "create", "one.zip", both / "new", "-o", "a.bps").status == 0
    assert cli("patch", "apply", both / "old", "a.bps", "-o", "out.nes").status == 0
    assert Path("out.nes").read_bytes() == OTHER
    assert cli("run", "one.zip", "--frames", 1, "--save-presses", "a.fm2").status == 0
    assert "romFilename Game\n" in Path("a.fm2").read_text()
    assert "also an input" in cli("patch", "apply", both / "old", "a.bps", "-o", both).err
    assert "also an input" in cli("run", both / "old", "--png", both).err


def marked(marks):
    file = io.BytesIO(bytes(0x400))
    for offset, mark in marks.items():
        file.seek(offset)
        file.write(mark)
    return file.getvalue()


SUPER_NES = b"MADE UP".ljust(21) + b"\x20\0\x08\0\1\0\0" + b"\xcb\xed\x34\x12"
LOGO = b"\x24\xff\xae\x51\x69\x9a\xa2\x21"  # Only its start.
GAME_BOY_LOGO = b"\xce\xed\x66\x66\xcc\x0d\x00\x0b"
ISO = {0x8000: b"\1CD001\1"}
FOREIGN = [
    ("a Super NES ROM", {0x7FC0: SUPER_NES}),
    ("a Super NES ROM", {0xFFC0: SUPER_NES}),
    ("a Super NES ROM with a copier's header", {0x81C0: SUPER_NES}),
    ("a Game Boy ROM", {0x104: GAME_BOY_LOGO}),
    ("a Game Boy Color ROM", {0x104: GAME_BOY_LOGO, 0x143: b"\xc0"}),
    ("a Game Boy Advance ROM", {4: LOGO}),
    ("a Nintendo DS ROM", {0xC0: LOGO}),
    ("a Nintendo 64 ROM", {0: bytes.fromhex("80371240 0000000f")}),
    ("a Nintendo 64 ROM", {0: bytes.fromhex("37804012 00000f00")}),
    ("a Nintendo 64 ROM", {0: bytes.fromhex("40123780 0f000000")}),
    ("a Mega Drive (Genesis) ROM", {0x100: b"SEGA GENESIS    "}),
    ("a Mega Drive (Genesis) ROM", {1: b"\3", 8: b"\xaa\xbb\6", 0x280: b"EAGN"}),
    ("a Master System ROM", {0x7FF0: b"TMR SEGA\0\0\0\0\0\0\0\x4c"}),
    ("a Game Gear ROM", {0x7FF0: b"TMR SEGA\0\0\0\0\0\0\0\x6c"}),
    ("an Atari 7800 ROM", {0: b"\1ATARI7800"}),
    ("an Atari Lynx ROM", {0: b"LYNX\0\1\0\0"}),
    ("a Famicom Disk System disk image", {0: b"FDS\x1a\1", 16: b"\1*NINTENDO-HVC*"}),
    ("a Famicom Disk System disk image", {0: b"\1*NINTENDO-HVC*"}),
    ("an ISO disc image", ISO),
    ("a raw CD disc image", {0: bytes.fromhex("00 ffffffffffffffffffff 00 000200 02")}),
    ("a Mega-CD disc image", ISO | {0: b"SEGADISCSYSTEM  ", 0x100: b"SEGA"}),
    ("a GameCube disc image", {0: b"GAAA01", 0x1C: bytes.fromhex("c2339f3d")}),
    ("a Wii disc image", {0: b"RAAA01", 0x18: bytes.fromhex("5d1c9ea3")}),
    ("a CHD disc image", {0: b"MComprHD"}),
    ("an IPS patch", {0: b"PATCH\0\0\x10\0\1aEOF"}),
    ("a RAR archive", {0: b"Rar!\x1a\7\0"}),
]


@pytest.mark.parametrize(("kind", "marks"), FOREIGN, ids=[kind for kind, _ in FOREIGN])
def test_a_lookalike_is_named_by_its_mark_whatever_its_name(kind, marks):
    data, words = marked(marks), f": is {kind}, not a NES cartridge\n"
    Path("a.nes").write_bytes(data)
    assert f"a.nes{words}" in refusal("a.nes")
    assert f"games.zip/a.bin{words}" in refusal(zipped(LITTER | {"a.bin": data}))


def test_a_lookalike_beyond_the_limit_is_still_named():
    data = marked(ISO)
    assert "an ISO disc image" in refusal(sparse(Path("a.bin"), 700 << 20, data))
    large = forge(zipped({"a.bin": data.ljust(5 << 20)}), 24, struct.pack("<I", 700 << 20))
    assert "an ISO disc image" in refusal(large)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.PCE", "a PC Engine"), ("a.a26", "an Atari 2600"), ("a.cue", "a disc image")],
)
def test_a_lookalike_with_no_mark_is_named_by_its_suffix(name, kind):
    Path(name).write_bytes(b"\xea" * 4096)
    assert f"is {kind}" in refusal(name)
    assert f"is {kind}" in refusal(zipped({"README.md": b"#" * 5000, name: b"\xea" * 4096}))
    Path(name).write_bytes(GAME)
    assert Cartridge.open(name).to_bytes() == GAME


@pytest.mark.parametrize(
    "text",
    ["PATCH_AT = $8000", "UNIFORM ; é", "LYNX:", ";" * 256 + "SEGA", ";" * 256 + "mustard"],
    ids=lambda text: text[-7:],
)
def test_a_text_that_spells_a_mark_is_no_lookalike(text):
    Path("p.6502").write_bytes(f"{text}\r\n\trts\n".encode())
    assert "is not a NES cartridge: it starts with" in refusal("p.6502")


def test_a_game_that_happens_to_hold_a_mark_is_a_game():
    data = GAME[:0x100] + b"SEGA" + GAME[0x104:]
    assert Cartridge.from_bytes(data).to_bytes() == data
