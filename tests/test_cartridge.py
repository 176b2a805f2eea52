import hashlib
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subpixel import InputError
from subpixel.cartridge import MAX_FILE_SIZE, Cartridge, Header, Mirroring, Region

KB = 1024


def image(fields, size):
    """A file whose header goes on with these hex bytes, and then `size` bytes of noise."""
    return (b"NES\x1a" + bytes.fromhex(fields)).ljust(16, b"\0") + random.Random(0).randbytes(size)


def test_an_ines_file_is_split_into_its_parts():
    data = image("02 01 47 40", 512 + 40 * KB + 3)
    cartridge = Cartridge.from_bytes(data)
    assert cartridge.trainer == data[16:528]
    assert cartridge.prg == data[528 : 528 + 32 * KB]
    assert cartridge.chr == data[528 + 32 * KB : -3]
    assert cartridge.trailing == data[-3:]
    assert (cartridge.mapper, cartridge.battery) == (0x44, True)
    assert cartridge.mirroring is Mirroring.VERTICAL
    assert (cartridge.prg_ram_size, cartridge.chr_ram_size) == (8 * KB, 0)
    assert cartridge.sha1 == hashlib.sha1(data).hexdigest()


def test_nes2_fields():
    cartridge = Cartridge.from_bytes(image("01 00 2b 38 51 00 97 09 01", 16 * KB))
    assert (cartridge.mapper, cartridge.submapper) == (0x132, 5)
    assert (cartridge.mirroring, cartridge.region) == (Mirroring.FOUR_SCREEN, Region.PAL)
    assert (cartridge.prg_ram_size, cartridge.chr_ram_size) == (40 * KB, 32 * KB)


@pytest.mark.parametrize(
    ("fields", "prg_size", "chr_size"),
    [
        ("35 2b 00 08 00 ff", 24 * KB, 7 * KB),
        ("30 01 00 08 00 0f", 4 * KB, 8 * KB),
        ("01 02 00 08 00 21", 257 * 16 * KB, 514 * 8 * KB),
    ],
)
def test_nes2_sizes(fields, prg_size, chr_size):
    data = image(fields, 0)
    header = Header.from_bytes(data)
    assert (header.prg_size, header.chr_size) == (prg_size, chr_size)
    assert Header(prg_size, chr_size).to_bytes()[:10] == data[:10]


@pytest.mark.parametrize("junk", [b"DiskDude!", b"0blargg\0\0", b"hacked by"])
def test_junk_in_an_old_header_is_kept_but_not_believed(junk):
    data = image("01 01 11" + junk.hex(), 24 * KB)
    cartridge = Cartridge.from_bytes(data)
    assert (cartridge.mapper, cartridge.prg_ram_size, cartridge.region) == (1, 8 * KB, Region.NTSC)
    assert cartridge.to_bytes() == data
    assert replace(cartridge.header, battery=True).to_bytes() == image("01 01 13", 0)


def test_junk_that_begins_after_the_mapper_leaves_it_whole():
    cartridge = Cartridge.from_bytes(image("02 01 50 40 00 00" + b"Ni0330".hex(), 40 * KB))
    assert (cartridge.mapper, cartridge.prg_ram_size) == (69, 8 * KB)


def test_an_old_header_may_give_its_ram_but_not_its_region():
    cartridge = Cartridge.from_bytes(image("01 00 10 00 04 01", 16 * KB))
    assert (cartridge.prg_ram_size, cartridge.region) == (32 * KB, Region.NTSC)


def test_a_board_without_tile_rom_always_has_tile_ram():
    assert Cartridge.from_bytes(image("01 00 00 08", 16 * KB)).chr_ram_size == 8 * KB


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"mapper": 66}, "01 00 20 40"),
        ({"mapper": 256}, "01 00 00 08 01 00 07 07"),
        ({"region": Region.DENDY, "battery": True}, "01 00 02 08 00 00 70 07 03"),
        ({"prg_ram_size": 0, "chr_size": 8 * KB}, "01 01 00 08"),
    ],
)
def test_nes2_is_written_only_when_needed(fields, expected):
    assert Header(16 * KB, **fields).to_bytes() == image(expected, 0)


@pytest.mark.parametrize(
    "fields",
    [
        {"mapper": 4096},
        {"submapper": -1},
        {"chr_size": 9},
        {"chr_size": -8192},
        {"prg_ram_size": 3},
    ],
)
def test_what_a_header_cannot_say_is_refused(fields):
    with pytest.raises(InputError):
        Header(16 * KB, **fields)


def test_parts_must_match_the_header():
    with pytest.raises(InputError, match="5 bytes of program, but its header says 16,384"):
        Cartridge(Header(16 * KB), prg=bytes(5))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"NE", "ends inside the 16-byte header"),
        (image("02 01", 100), "it has 116 bytes, and its header promises 40,976"),
        (image("ff 00 00 08 00 0f", 100), "is cut short"),
        (image("00 01", 8 * KB), "a size of 0"),
        (b"lda #1\nsta $14\nrts\n", "not a NES cartridge: it starts with 6C 64 61 20"),
        (b"PK\x03\x04" + bytes(40), "is a damaged zip archive"),
        (b"NESM\x1a" + bytes(200), "is NSF music"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_name_a_cause_and_a_mend(tmp_path, data, cause):
    path = tmp_path / "bad.nes"
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause) as refusal:
        Cartridge.open(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert refusal.value.mend


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.nes").open("wb") as file:
        file.truncate(MAX_FILE_SIZE + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        Cartridge.open(tmp_path / "huge.nes")


@given(st.integers(1, 2), st.integers(0, 1), st.binary(min_size=10, max_size=10))
def test_any_header_round_trips_and_keeps_its_meaning_when_cleaned(prg_banks, chr_banks, rest):
    fields = bytes([prg_banks, chr_banks]) + rest
    data = image(fields.hex(), prg_banks * 16 * KB + chr_banks * 8 * KB + 128 * (rest[0] & 4))
    cartridge = Cartridge.from_bytes(data)
    assert cartridge.to_bytes() == data
    clean = Cartridge.from_bytes(replace(cartridge.header).to_bytes() + data[16:])
    for name in "prg", "chr", "mapper", "submapper", "mirroring", "region", "prg_ram_size":
        assert getattr(clean, name) == getattr(cartridge, name)


@pytest.mark.corpus
@pytest.mark.parametrize("folder", ["nes-games", "nes-test-roms"])
def test_real_files_round_trip(corpus, folder):
    paths = list(corpus(folder).rglob("*.nes"))
    assert len(paths) > 80
    for path in paths:
        assert Cartridge.open(path).to_bytes() == path.read_bytes(), path


def test_a_wrong_fourth_byte_is_kept_if_the_size_fits_exactly():
    data = b"NES\0\x01\x01".ljust(16, b"\0") + bytes(0x6000)
    assert Cartridge.from_bytes(data).to_bytes() == data
    with pytest.raises(InputError, match="is not a NES cartridge"):
        Cartridge.from_bytes(data + b"more")
