"""Sources as Windows, editors and people save them give the bytes that clean ones do."""

import unicodedata

import pytest

from subpixel.asm import AssemblyError, assemble_file
from subpixel.asm.standalone import standalone
from subpixel.files import confined_to
from subpixel.routines import listing, load, table

FILES = {
    "main.s": """\
.include "lib/names.s"
.macro pair one, two
    .byte one, two ; two of them
.endmacro
reset: lda table,x
    pair $0a, 'b'
table: .incbin "lib/art.bin", 1
map: .level "lib/flat.level"
.tiles
"""
    + "    .123 ....\n" * 8
    + ".endtiles\n.vectors reset=reset\n",
    "lib/names.s": "SKY = 0\nSTONE = 7\nday_look = 0\n",
    "lib/flat.level": "[map]\n.\nx\n",
}
BYTES = bytes.fromhex("bd0580 0a62 42 0880 0007" + "50" * 8 + "30" * 8)
PASTED = """\
Title
CODE_8000: A5 10 lda !n ; the count
    clc : adc #$0a
    sta !m
"""


def shouted(text):
    for word in (".include", ".macro", ".endmacro", ".byte", "lda", ",x", "$0a", "clc", "adc"):
        text = text.replace(word, word.upper())
    return text.replace(".level ", ".LEVEL ").replace("tiles", "Tiles")


WAYS = {
    "clean": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "a byte order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "a web page's spaces": lambda text: text.replace(" ", "\xa0"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
    "capitals": shouted,
    "accents in comments": lambda text: text.replace(";", "; déjà vu, ジャンプ\u2028\x0c"),
}


def project(folder, way=WAYS["clean"]):
    (folder / "lib").mkdir(parents=True)
    (folder / "lib/art.bin").write_bytes(b"AB")
    for name, text in FILES.items():
        (folder / name).write_bytes(way(text).encode())
    return folder / "main.s"


def program_of(path):
    return assemble_file(path).data[16:][: len(BYTES)]


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_project_gives_the_same_bytes_and_can_be_made_one_file(tmp_path, way):
    main = project(tmp_path / "Mes jeux d'été", way)
    assert program_of(main) == BYTES
    (alone := tmp_path / "alone.s").write_bytes(standalone(main).encode())
    assert program_of(alone) == BYTES


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_pasted_routine_gives_the_same_table(tmp_path, way):
    (path := tmp_path / "le dé 2.ASM").write_bytes(way(PASTED).encode())
    routine = load(f"{path}:CODE_8000")
    assert table(routine, "n").counts("m") == {"n + 10": 256}
    assert "8003  69 0A" in listing(routine)


@pytest.mark.parametrize(
    "typed", ["lib\\", "LIB/", "Lib\\..\\LIB\\", ".\\lib\\\\"], ids=lambda typed: typed
)
def test_a_name_may_have_the_capitals_and_slashes_of_windows(tmp_path, typed):
    main = project(tmp_path)
    text = FILES["main.s"].replace("lib/", typed).replace("names.s", "Names.S")
    main.write_text(text.replace("art.bin", "ART.BIN").replace("flat.", "Flat."))
    with confined_to(tmp_path):
        assert program_of(main) == BYTES


@pytest.mark.parametrize(("own", "typed"), [("NES.s", "nes.s"), ("Parts/Jump.s", "parts/jump.s")])
def test_a_file_with_other_capitals_comes_before_ours(tmp_path, own, typed):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text(".byte 7")
    (main := tmp_path / "a.s").write_text(f'.include "{typed}"')
    assert assemble_file(main, raw=True).data == b"\7"


def test_one_of_our_sources_may_be_named_with_other_capitals(tmp_path):
    (main := tmp_path / "a.s").write_text('.include "NES.S"\n.word PPUCTRL')
    assert assemble_file(main, raw=True).data == b"\x00\x20"


@pytest.mark.parametrize(("typed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_in_a_name_may_be_encoded_either_way(tmp_path, typed, stored):
    (tmp_path / unicodedata.normalize(stored, "été 1.s")).write_text(".byte 7")
    text = unicodedata.normalize(typed, '.include "Été 1.s"')
    (main := tmp_path / "a.s").write_bytes(text.encode())
    assert assemble_file(main, raw=True).data == b"\7"


def test_of_two_files_that_differ_in_capitals_the_exact_one_is_taken_and_none_is_guessed(tmp_path):
    (tmp_path / "ab.s").write_text(".byte 1")
    if (tmp_path / "Ab.s").exists():
        pytest.skip("this disk cannot tell the two apart")
    (tmp_path / "Ab.s").write_text(".byte 2")
    (main := tmp_path / "main.s").write_text('.include "ab.s"\n.include "Ab.s"')
    assert assemble_file(main, raw=True).data == b"\1\2"
    main.write_text('.include "AB.S"')
    with pytest.raises(AssemblyError, match=r"could be .*Ab\.s or .*ab\.s"):
        assemble_file(main, raw=True)


def test_other_capitals_do_not_lead_out_of_a_confinement(tmp_path):
    (tmp_path / "outside.s").write_text(".byte 1")
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link.s").symlink_to(tmp_path / "outside.s")
    for name in ("../OUTSIDE.S", "LINK.S"):
        (main := tmp_path / "in/a.s").write_text(f'.include "{name}"')
        with confined_to(main.parent), pytest.raises(AssemblyError, match=name):
            assemble_file(main, raw=True)
