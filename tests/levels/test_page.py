"""`level show`, and its page in a browser."""

import io
import json
import re

import numpy as np
import pytest
from levels.samples import HILLS, MEADOW, write_meadow
from PIL import Image
from playwright.sync_api import expect

from subpixel import InputError
from subpixel.levels import Feel, Layer, draw, parse_level
from subpixel.pages import show_level

HOP = Feel("hop", (tuple(abs(4 * frame - 40) - 40 for frame in range(1, 99)),), speed=2)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def test_the_picture_is_the_whole_level_with_the_layers_that_are_asked_for(cli, tmp_path):
    write_meadow(tmp_path)
    assert cli("level", "show", "meadow.level").out.count("Wrote meadow-view") == 2
    seen = pixels(tmp_path / "meadow-view/level.png")
    assert seen.shape == (64, 320, 4) and seen[..., 3].all()
    cli("level", "show", "meadow.level", "--layers", "hidden", "-o", "hidden.png")
    is_drawn = pixels(tmp_path / "hidden.png")[..., 3].reshape(4, 16, 20, 16).any(axis=(1, 3))
    assert np.argwhere(is_drawn).tolist() == [[0, 6], [1, 10]]
    cli("level", "show", "meadow.level", "--grey", "-o", "grey.png")
    assert (
        pixels(tmp_path / "grey.png")[..., :3] == seen[..., :3].sum(2, keepdims=True) // 3
    ).all()
    cli("level", "show", "meadow.level", "--variant", "night", "-o", "a.png")
    cli(
        "level",
        "show",
        "meadow.level",
        "--set=palette=night",
        "--set=backdrop=stars",
        "-o",
        "b.png",
    )
    assert (pixels(tmp_path / "a.png") == pixels(tmp_path / "b.png")).all()
    assert (pixels(tmp_path / "a.png") != seen).any()


def test_a_stored_studys_reach_is_drawn_around_the_cell(cli, tmp_path, jump_study):
    (tmp_path / "study.json").write_text(json.dumps(jump_study.to_json()))
    cli("level", "show", HILLS, "-o", "plain.png")
    assert cli("level", "show", HILLS, "--feel", ".", "--from", "68,0", "-o", "a.png").status == 0
    changed = (pixels(tmp_path / "a.png") != pixels(tmp_path / "plain.png")).any(axis=(0, 2))
    assert changed.argmax() // 16 == 64 and changed[73 * 16] and not changed[76 * 16 :].any()


def test_a_lessons_rule_is_found_by_its_name(cli, tmp_path):
    assert cli("level", "show", HILLS, "--jump", "easy-jump", "-o", "a.html").status == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert re.search(r"The jump of easy-jump.nes rises \d\d pixels", page)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--from", "1,1"], "there is no jump to show"),
        (["--jump", "jmup"], "Did you mean `jump`?"),
        (["--jump", "none.json"], "cannot be read"),
        (["--layers", "tiles,foes"], "is not a list of layers"),
        (["--set", "art=mario"], "there is no art `mario`"),
        (["--set", "art=mario-and-luigi"], "the game's have 13"),
        (["--set", "palette"], "`palette` has no value"),
        (["-o", "meadow.level"], "is a file"),
        (["-o", "a.JPG"], "End its name in .png or .html"),
        (["-o", "a" * 300], "cannot be written"),
        (["--jump", "a" * 300], "there is no lesson"),
    ],
)
def test_bad_usage_is_one_message(arguments, message, cli, tmp_path):
    write_meadow(tmp_path)
    outcome = cli("level", "show", "meadow.level", *arguments)
    assert outcome.status == 2 and message in outcome.err
    assert {each.name for each in tmp_path.iterdir()} == {"meadow.level", "cave.level"}


def test_python_may_give_layers_by_name_and_a_cell_as_a_pair(tmp_path):
    show_level(HILLS, tmp_path / "a.png", layers=["Tiles"], jump=HOP, jump_from=(3, 0))
    assert pixels(tmp_path / "a.png")[-1, :16, 3].all()
    with pytest.raises(InputError, match="`foes` is not a list of layers"):
        draw(parse_level(MEADOW)).picture(["foes"])
    with pytest.raises(InputError, match="a speed of its own"):
        show_level(HILLS, tmp_path / "a.png", jump=HOP, speed=3)


def test_a_map_with_too_many_jumps_for_a_page_still_has_a_picture(tmp_path):
    (level := tmp_path / "a.level").write_text("[map]\n" + "---\n" * 200)
    with pytest.raises(InputError, match="too many jumps for a page"):
        show_level(level, tmp_path / "a.html", jump=HOP)
    assert show_level(level, tmp_path / "a.png", jump=HOP).files


@pytest.fixture
def page(browser, tmp_path):
    level = write_meadow(tmp_path)
    level.write_text(MEADOW.replace("Café", "</script><b>"), "utf-8")
    show_level(level, tmp_path / "a.html", jump=HOP)
    page, faults = browser.new_page(viewport={"width": 800, "height": 600}), []
    page.on("pageerror", faults.append)
    page.goto((tmp_path / "a.html").as_uri())
    yield page
    page.close()
    assert not faults


def middle_of(page, column, row):
    box = page.locator("#level").bounding_box()
    return box["x"] + (column + 0.5) * box["width"] / 20, box["y"] + (row + 0.5) * box["height"] / 4


def test_the_cell_under_the_pointer_is_named_through_zooms_and_drags(page):
    expect(page.locator("h1")).to_have_text("</script><b> meadow")
    page.mouse.move(*(spot := middle_of(page, 8, 2)))
    expect(page.locator("#cell")).to_contain_text("Column 8, row 2 @ shell")
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    expect(page.locator("#level")).to_have_css("width", "1280px")
    page.keyboard.up("Control")
    assert middle_of(page, 8, 2)[0] == pytest.approx(spot[0], abs=2)
    page.mouse.down()
    page.mouse.move(spot[0] - 100, spot[1], steps=2)
    page.mouse.up()
    assert middle_of(page, 8, 2)[0] == pytest.approx(spot[0] - 100, abs=2)
    expect(page.locator("#chosen")).to_have_attribute("x", "2")
    page.get_by_role("button", name="Whole level").click()
    expect(page.locator("#level")).to_have_css("width", "640px")


def test_what_is_on_the_screen_is_the_picture_of_the_ticked_layers(page):
    page.add_style_tag(content="#marks { height: 0; overflow: hidden }")
    page.get_by_role("button", name="Whole level").click()
    page.get_by_role("button", name="Zoom out").click()
    page.get_by_label("Look").select_option("night")
    page.get_by_label("Hidden things").uncheck()
    page.get_by_label("Actors").uncheck()
    page.locator("#pictures img").evaluate_all("all => Promise.all(all.map(each => each.decode()))")
    night = parse_level(MEADOW.replace("dusk", "night").replace("clouds", "stars"))
    wanted = np.asarray(draw(night).picture([Layer.BACKDROP, Layer.TILES]).convert("RGB"), int)

    def difference(wanted):
        """The picture may lie at half a pixel, which makes the screenshot a row taller."""
        shot = pixels(io.BytesIO(page.locator("#level").screenshot()))[..., :3]
        return min(np.abs(shot[top : top + 64] - wanted).max() for top in range(len(shot) - 63))

    assert difference(wanted) == 0
    page.get_by_label("In greys").check()
    assert difference(wanted.sum(axis=2, keepdims=True) // 3) <= 2


def test_the_keys_choose_a_cell_to_jump_from_and_go_through_a_door(page):
    at_the_start = page.locator("#paths").get_attribute("d")
    assert at_the_start.startswith("M2.50 2.50")
    page.locator("#window").focus()
    for key in ("Shift+ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#cell")).to_contain_text("It leads to door 2 of cave.")
    expect(page.locator("#paths")).to_have_attribute("d", re.compile("^M10.50 1.50"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Area")).to_have_value("cave")
    expect(page.locator("#cell")).to_contain_text("Column 1, row 1 2 door")
