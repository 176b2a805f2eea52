"""names.txt: as people type it, as it is refused, and as a program adds to it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subpixel import Cartridge
from subpixel.autopsy.notes import TEMPLATE, Notes, with_label
from subpixel.cartridge import Header
from subpixel.errors import InputError
from subpixel.labels import Label, Space

SMALL = Cartridge(Header(prg_size=0x8000), bytes(0x8000))
BANKED = Cartridge(Header(prg_size=0x10000, mapper=2), bytes(0x10000))

CLEAN = """\
format 1
$0014 player_y ; in pixels
$0300-$030F enemy_x
2:$8123 load_level ; first line
2:$8123 ; second line
code $C200
data 1:$8000-$80FF
"""
MEANING = Notes(
    labels=(
        Label("player_y", Space.CPU, 0x14, 1, "in pixels"),
        Label("enemy_x", Space.CPU, 0x300, 16),
        Label("load_level", Space.ROM, 0x8123, 1, "first line\nsecond line"),
    ),
    entries=(0xC200,),
    data=(range(0x4000, 0x4100),),
)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(" ;", "\t;").replace("4 p", "4\t\tp").replace("\n", "  \n\n").rstrip(),
        "# Écrit à la main.\r" + CLEAN.replace("\n", "\r").replace("format", "Format"),
        CLEAN.replace("code $C200", "CODE c200").replace("$0300-$030F", "0x300 - 0x30f"),
        CLEAN.replace("2:$8123 load", "sub_2_8123 load").replace("format 1\n", "# Mine.\n"),
    ],
)
def test_a_file_means_the_same_however_it_is_saved(typed, tmp_path):
    (path := tmp_path / "mes noms d'été.txt").write_bytes(typed.encode())
    assert Notes.open(path, BANKED) == MEANING


def test_the_starter_file_says_nothing_and_its_examples_are_sound():
    assert Notes.parse(TEMPLATE, SMALL) == Notes()
    examples = "\n".join(line[1:] for line in TEMPLATE.splitlines() if line.startswith("#   "))
    assert len(Notes.parse(examples, BANKED).labels) == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("20 lives", "is not a place"),
        ("$8123 load", "does not say which"),
        ("9:$8123 load", "outside the game"),
        ("1:$0014 y_speed", "has no bank"),
        ("$12345 far", "past the last address"),
        ("$0310-$0300 rows", "ends before it starts"),
        ("$7FF0-$C010 rows", "runs out of"),
        ("$0015 player y", "cannot be a name"),
        ("$0015 lda", "cannot be a name"),
        ("$0015 first", "already names another place"),
        ("$0010 second", "already called first"),
        ("code $0300", "is for the ROM"),
        ("code $C000-$C010", "one address"),
        ("code $E001", "inside the data of line 2"),
        ("format 2", "is not known"),
    ],
)
def test_a_fault_is_named_with_its_line_and_a_mend(line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        Notes.parse(f"$0010 first\ndata $E000-$E0FF\n{line}", BANKED, "mine.txt")
    assert (str(caught.value.path), caught.value.line) == ("mine.txt", 3)
    assert caught.value.mend


def test_renaming_leaves_the_rest_as_it_was_typed():
    text = "# Mine.\r\n$0300-$030F   enemy_x   ; all of them\r\n$0014 y_pos"
    renamed = with_label(text, Label("foe_x", Space.CPU, 0x300), SMALL)
    assert renamed == text.replace("enemy_x", "foe_x")
    added = with_label(text, Label("start", Space.ROM, 0x123, comment="here"), SMALL)
    assert added == text + "\r\n$8123 start ; here\r\n"
    with pytest.raises(InputError, match="already names another place"):
        with_label(text, Label("y_pos", Space.CPU, 0x15), SMALL)


places = st.sampled_from(
    [(Space.CPU, 0x14), (Space.CPU, 0x6000), (Space.ROM, 0), (Space.ROM, 0xFFFF)]
)
remarks = st.text("ab ;#$:-é", max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.tuples(places, st.lists(remarks, max_size=3).map("\n".join)), max_size=8))
def test_what_is_added_is_read_back(changes):
    text, expected = TEMPLATE, {}
    for number, (place, comment) in enumerate(changes):
        text = with_label(text, Label(f"name_{number}", *place, 1, comment), BANKED)
        kept = comment or (expected[place].comment if place in expected else "")
        expected[place] = Label(f"name_{number}", *place, 1, kept)
    assert set(Notes.parse(text, BANKED).labels) == set(expected.values())
