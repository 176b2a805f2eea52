import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subpixel import InputError
from subpixel.presses import MAX_FRAMES, Button, Presses

SCRIPT = "3\n1 START\n2 RIGHT+A\n"
FRAMES = bytes([0, 0, 0, 8, 129, 129])


@pytest.mark.parametrize(
    "text",
    [
        SCRIPT,
        SCRIPT.lower(),
        SCRIPT.rstrip(),
        SCRIPT.replace("\n", "\r\n"),
        SCRIPT.replace("\n", "\r"),
        SCRIPT.replace(" ", "\t"),
        SCRIPT.replace(" ", "\N{NO-BREAK SPACE}"),
        "\ufeff" + SCRIPT,
        "# d\u00e9but\n\n  003 none  \n0 B\n1 Start# go\n2 a + Right |\n",
        "3\n1 START\n1 RIGHT A\n1 RIGHT, A\n",
    ],
)
def test_a_script_reads_the_same_however_it_is_typed(tmp_path, text):
    path = tmp_path / "presses.txt"
    path.write_bytes(text.encode())
    assert Presses.open(path) == Presses.parse(text) == Presses(FRAMES)


def test_the_second_pad_follows_a_bar():
    presses = Presses.parse("1 A\n2 B|left+up\n1 | START")
    assert (presses.pad1, presses.pad2) == (bytes([1, 2, 2, 0]), bytes([0, 80, 80, 8]))
    assert presses.to_text() == "1 A\n2 B | UP+LEFT\n1 | START\n"


@pytest.mark.parametrize(
    ("line", "cause", "mend"),
    [
        ("5 RIHGT", "'RIHGT' is not a button", "Did you mean RIGHT?"),
        ("5 jump", "'jump' is not a button", "Did you mean A?"),
        ("5 X", "'X' is not a button", "The buttons are UP, DOWN"),
        ("5 A ; hop", "';' is not a button", "comment with #"),
        ("5 A 6 B", "'6' is not a button", "a line of its own"),
        ("left+b 7", "does not start with a count", ": 7 LEFT+B"),
        ("-5 A", "does not start with a count", "a whole number"),
        ("1.5 A", "does not start with a count", "a whole number"),
        ("1,000", "does not start with a count", "a whole number"),
        ("5 A+", "a button is missing", "each side"),
        ("5 A|B|UP", "only two pads", "Join buttons with +"),
        (f"{MAX_FRAMES}", "limit of 10,000,000 frames", "in frames"),
        pytest.param("9" * 5000, "limit of 10,000,000 frames", "in frames", id="huge"),
    ],
)
def test_a_bad_line_gets_its_place_a_cause_and_a_mend(line, cause, mend):
    with pytest.raises(InputError) as refusal:
        Presses.parse(f"1\r\n# fine\r\n{line}\r\n", name="boot.txt")
    first, second = str(refusal.value).splitlines()
    assert first.startswith("boot.txt:3: ")
    assert cause in first
    assert mend in second


def test_presses_join_and_slice_on_both_pads():
    presses = Presses.hold(Button.A, 2) + Presses.hold(Button.B, 3, pad2=Button.UP)
    assert len(presses) == 5
    assert presses[1:3] == Presses(bytes([1, 2]), bytes([0, 16]))


def test_presses_copy_the_values_of_any_sequence():
    assert Presses(np.array([1, 128]), [Button.B]) == Presses(b"\x01\x80", b"\x02\x00")


@pytest.mark.parametrize("frames", [-1, MAX_FRAMES + 1, 10**18])
def test_an_impossible_hold_is_refused(frames):
    with pytest.raises(InputError):
        Presses.hold(Button.A, frames)


@given(st.binary(max_size=40), st.binary(max_size=40))
def test_text_round_trips(pad1, pad2):
    presses = Presses(pad1, pad2)
    assert Presses.parse(presses.to_text()) == presses


@given(st.lists(st.sampled_from([*"017 \t\n+|,#-\0\u00b2\u0663", "A", "up"])).map("".join))
def test_any_text_is_read_or_refused_by_line(text):
    try:
        presses = Presses.parse(text)
    except InputError as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert Presses.parse(presses.to_text()) == presses


def test_a_long_script_keeps_its_order_and_its_line_numbers():
    text = "".join(f"1 A # {number}\r\n\r\n2 | B\r\n" for number in range(9000))
    assert Presses.parse(text) == Presses(b"\1\0\0" * 9000, b"\0\2\2" * 9000)
    for last in "1 JUMP", f"{MAX_FRAMES - 26_999}":
        with pytest.raises(InputError) as refusal:
            Presses.parse(f"{text}{last}\n1\n")
        assert refusal.value.line == 27_001
