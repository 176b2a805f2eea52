"""`.area` with files of its own. Its bytes and its messages are in examples/."""

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from levels.samples import tall

from subpixel.asm import AssemblyError, assemble, assemble_file
from subpixel.asm.directives.areas import packed_size
from subpixel.asm.directives.overlap import overlapped
from subpixel.asm.standalone import standalone
from subpixel.levelfile import parse_level

KINDS = (Path(__file__).parent / "examples/parts/kinds.s").read_text()
DOORS = tall(".1.2".ljust(16, "."), "x" * 16)


def word(assembly, address):
    return int.from_bytes(assembly.data[address - 0x8000 :][:2], "little")


@given(st.lists(st.lists(st.integers(0, 2), min_size=4, max_size=4).map(bytes), min_size=1))
def test_overlapped_columns_are_all_there(columns):
    data, offsets = overlapped(columns)
    assert [data[offsets[each] :][:4] for each in columns] == columns
    assert len(data) <= 4 * len(set(columns))


def test_the_windows_of_one_run_of_bytes_become_that_run():
    run = bytes(range(40))
    windows = [run[first:][:13] for first in range(0, 28, 3)]
    assert overlapped(random.Random(1).sample(windows, len(windows)))[0] == run


@pytest.mark.parametrize(
    ("file", "label"),
    [
        ("deep/Ice Cave-2.level", "ice_cave_2"),
        ("2nd.level", "_2nd"),
        ("x.level", "_x"),
        ("Café.level", "café"),
        ("Cafe\u0301.level", "café"),
        ("洞窟.level", "洞窟"),
        ("reset.level", "_reset"),
    ],
)
def test_a_link_finds_its_area_by_the_files_name_even_in_one_text(file, label, tmp_path):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(DOORS)
    (tmp_path / "top.level").write_text(f"link 1: {file} 2\nlink 2: top.level 1\n{DOORS}", "utf-8")
    areas = f'top: .area "top.level"\n{label}: .area "{file}"\n'
    (tmp_path / "a.s").write_text(f"{KINDS}{areas}reset: rts\n.vectors reset=reset", "utf-8")
    assembly = assemble_file(tmp_path / "a.s", raw=True)
    doors = word(assembly, 0x8006)
    targets = [word(assembly, doors + offset) for offset in (4, 6, 12, 14)]
    names = label, f"{label}.door_2", "top", "top.door_1"
    assert targets == [assembly.symbols[each] for each in names]
    alone = assemble(standalone(tmp_path / "a.s"))
    assert not alone.files and alone.data == assemble_file(tmp_path / "a.s").data


@pytest.mark.parametrize(
    ("definition", "kind"),
    [("NAME = 3", "stone"), ("NAME = 10", "stone"), ("NAME = 6", "lift"), ("NAME:", "stone")],
)
def test_a_name_that_is_none_of_the_kinds_is_refused(definition, kind):
    text = f"[legend]\nQ {kind} block=NAME\n{tall('Q' * 16)}"
    with pytest.raises(AssemblyError, match="`NAME` is not a"):
        assemble(f"{KINDS}{definition}\none: .area\n{text}.endarea", raw=True)
    assert assemble(f"{KINDS}NAME = 4\none: .area\n{text}.endarea", raw=True).data


@pytest.mark.parametrize("width", [15, 2049])
def test_a_map_is_from_one_screen_to_what_the_camera_can_follow(width):
    with pytest.raises(AssemblyError, match=f"16 to 2,048 columns, and this map has {width:,}"):
        assemble(f"{KINDS}one: .area\n{tall('.' * width)}.endarea", raw=True)


@pytest.mark.parametrize("palette", ["day", "0F " * 13])
def test_the_size_is_known_without_assembling(palette):
    chance = random.Random(3)
    rows = ["".join(chance.choices("....x<>wp123e", k=30)) for _ in range(13)]
    text = f"palette: {palette}\nlink 1: 2\n{tall(*rows)}"
    assembly = assemble(f"{KINDS}one: .area\n{text}.endarea", raw=True)
    assert packed_size(parse_level(text), assembly.symbols) == len(assembly.data)
