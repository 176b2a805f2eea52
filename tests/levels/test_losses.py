"""What `level build` says that a cartridge lacks."""

import pytest
from game.playing import Game
from levels.samples import tall

from subpixel import Button, InputError
from subpixel.levels import build, open_level, parse_level
from subpixel.levels.areas import areas_in_play
from subpixel.levels.building import bare_engine
from subpixel.levels.fitting import fit
from subpixel.levels.losses import losses_of


@pytest.fixture(scope="module")
def losses():
    """As `build` gives them, with the engine assembled once."""
    names = bare_engine().symbols
    return lambda level: list(losses_of(fit(areas_in_play(level, None, {})), names))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("[map]\n.!gc.\n..?bf\n=====", []),
        ("[map]\n" + "...\n" * 14 + "..e\n===", []),
        ("[map]\n..\n==", ["There is no flag and no exit"]),
        ("[map]\n.g.h.\n...xf\n=====", ["power-up (at 1, 0) is left out", "life (at 3, 0)"]),
        ("[map]\n.cccccf\n=======", ["coins (at 1, 0; 2, 0; 3, 0 and 2 more) is left out"]),
        ("[legend]\nB brick block=UNSEEN\n[map]\n.zf\n=B=", ["shield (at 1, 0) is left out"]),
        ("link 1: 2\n[map]\n.123f\n=====", ["Door 3 has no link, and none leads to it."]),
        ("link 1: lost.level\n[map]\n.1f\n===", ["lost.level is left out: there is no such file"]),
        (
            "start: 0, 0\nlink 1: 2\n[map]\n.2.\n" + "...\n" * 11 + ".1f\n===",
            ["top is cut by 1", "moved from 0, 0 to 0, 1", "door 1 to 2 is left out: a door is in"],
        ),
        ("[map]\n...wwkkssf\n==========", []),
        ("[map]\n...wwkksspf\n===========", ["1 foe may not appear, the first in column 9"]),
        ("art: mario-and-luigi\n[map]\n.f\n==", ["take the place of the art of mario-and-luigi"]),
        ("start: 20, 0\n[map]\n" + "." * 39 + "f\n" + "=" * 40, ["in columns 0 to 12 is out of"]),
        ("start: 20, 0\n" + tall(*["." * 13 + "x" + "." * 25 + "f"] * 13), []),
    ],
)
def test_only_what_is_lost_is_listed(text, wanted, losses):
    found = losses(parse_level(text))
    assert len(found) == len(wanted)
    assert all(words in loss for words, loss in zip(wanted, found, strict=True)), found


def test_a_loss_in_a_linked_area_has_its_name(tmp_path, losses):
    (tmp_path / "top.level").write_text("link 1: cave.level 2\n[map]\n.1\n==")
    (tmp_path / "cave.level").write_text(f"[map]\n{'.' * 10}2{'.' * 20}e")
    assert losses(open_level(tmp_path / "top.level")) == [
        "cave: The camera never goes back, so what lies in columns 0 to 2 is out of reach."
    ]
    (tmp_path / "cave.level").write_text("[map]\n.3")
    with pytest.raises(InputError, match=r"top.level:1:9: cave has no door `2`"):
        build(open_level(tmp_path / "top.level"))


@pytest.mark.parametrize("gap", [13, 18])
def test_the_platforms_that_are_listed_are_those_that_never_come(gap):
    row = "...." + "d" * 8 + "." * gap + "ddd" + "." * 20
    built = build(parse_level(tall(row, *["." * len(row)] * 3, "=" * len(row))))
    game, seen = Game(built.assembly).until_steering(), set()
    while game.x < 16 * (gap + 15):
        game.console.step(Button.RIGHT, video=False)
        slots = (game.bytes(each, 8) for each in ("lift_kind", "lift_x", "lift_screen"))
        seen |= {(low, high) for kind, low, high in zip(*slots, strict=True) if kind}
    listed = [int(loss.split()[0]) for loss in built.losses if "platform" in loss]
    assert sum(listed) == 11 - len(seen)
    assert bool(listed) == (gap == 13)
