"""`.level` in a source, and what `level build` makes."""

import random
import re

import numpy as np
import pytest
from game.playing import Game
from levels.samples import HILLS, MEADOW, tall, write_meadow

from subpixel import Button, Console, InputError
from subpixel.asm import AssemblyError, assemble, assemble_file
from subpixel.asm.standalone import standalone
from subpixel.console.instruments import video_memory
from subpixel.levelfile.play import ACTOR_NAMES, BLOCK_NAMES
from subpixel.levels import KINDS, Layer, build, build_level, choose, draw, open_level, parse_level
from subpixel.levels.building import bare_engine
from subpixel.study.stored import open_rules, to_text

BLOCKS = "SKY = 0\nGRASS = 7\nWALKER_START = 9\nACID = 3\nday_look = $1234\n.org $8000\n"


def test_columns_are_stored_once_behind_a_table_of_addresses():
    source = BLOCKS + "one:\n.level\n[legend]\n~ lava block=ACID\n[map]\n..w..\n===~=\n.endlevel"
    assembly = assemble(source, raw=True)
    assert assembly.data.hex(" ") == "0a 80 0a 80 0c 80 0e 80 0a 80 00 07 09 07 00 03"
    facts = [assembly.symbols[f"one.{each}"] for each in ("width", "height", "look")]
    assert facts == [5, 2, 0x1234]
    assert (assembly.symbols["one.start_column"], assembly.symbols["one.start_row"]) == (1, 0)


def test_a_level_in_a_file_is_written_into_a_standalone_source(tmp_path):
    (tmp_path / "a.level").write_bytes(b"; It's \"flat\r\n[map]\r\n\r\n.w\r\n==\r\n")
    (tmp_path / "a.s").write_text(
        BLOCKS + 'one: .level "a.level"\nreset: rts\n.vectors reset=reset'
    )
    assembly, whole = assemble_file(tmp_path / "a.s"), standalone(tmp_path / "a.s")
    assert tmp_path / "a.level" in assembly.files and "a.level" not in whole
    assert assemble(whole).data == assembly.data


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("[map]\n..\n.Q", (3, 2), "`Q` is not in the legend"),
        ("[map]\n..\n\t.o", (3, 3), "has no `COIN`, which coin needs"),
        ("palette: snow\n[map]\n.", (1, 10), "has no `snow_look`"),
    ],
)
def test_a_fault_in_a_level_is_one_error_at_its_place(text, place, message, tmp_path):
    (tmp_path / "a.level").write_text(text)
    for first, level in ((0, '.level "a.level"'), (8, f".level\n{text}\n.endlevel")):
        with pytest.raises(AssemblyError, match=message) as caught:
            assemble(f"{BLOCKS}one:\n{level}\n.byte one.width", name=tmp_path / "a.s", raw=True)
        (found,) = caught.value.diagnostics
        assert (found.location.line - first, found.location.column) == place


def started(built):
    return Game(built.assembly).until_steering()


def is_in(game, area):
    return game.word("area") & 0xFFFF == game.names[area.label]


EVERY_TILE = "".join(kind.letters for kind in KINDS.values() if kind.layer is Layer.TILES)
GALLERY = tall(EVERY_TILE[:16], EVERY_TILE[16:].ljust(16, "."), "." * 16, "=" * 16)
OWN_COLOURS = "01 " + " ".join(f"{0x11 + n:X}" for n in range(12))


@pytest.mark.parametrize(
    ("options", "tune"),
    [
        ({"backdrop": "clouds"}, "MEADOW_TUNE"),
        ({"palette": "night", "backdrop": "stars"}, "NIGHT_TUNE"),
        ({"palette": OWN_COLOURS, "backdrop": "wall"}, "CAVE_TUNE"),
    ],
)
def test_the_picture_is_what_the_cartridge_shows(options, tune):
    level = choose(parse_level(GALLERY), None, options)
    game = started(build(level))
    drawn, matches = np.asarray(draw(level).picture().convert("RGB")), []
    for _ in range(40):  # Gold shimmers.
        game.console.step()
        differs = (game.console.screen()[32:] != drawn).any(axis=2)
        differs[176:192, 16:32] = False  # The hero wears the player's own colours.
        matches.append(not differs.any())
    assert any(matches)
    assert game.console.peek(game.names["only_stage"] + 2) == game.names[tune]


def test_it_plays_alike_on_nestopia(nestopia):
    built = build(open_level(HILLS))
    console, theirs = Console(built.cartridge), nestopia(built.cartridge)
    for machine in (console, theirs):
        machine.step(frames=60)
        machine.step(Button.RIGHT, frames=50)
    x = built.assembly.symbols["x_position"] + 1
    assert console.ram[x] == theirs.peek(x) > 50
    assert not built.losses


def test_it_begins_again_after_a_loss_and_after_a_finish():
    game = started(build(parse_level("start: 2, 11\n" + tall("....f", "..==="))))
    assert game.console.frame < 40

    def play_until_it_ends(way):
        game.until(lambda game: game["outcome"], way).until_steering()
        assert game.x == 32
        return game["lives_left"]

    assert play_until_it_ends(Button.RIGHT) == 4 and game.points
    assert [play_until_it_ends(Button.LEFT) for _ in range(4)] == [3, 2, 1, 4]
    assert not game.points


@pytest.mark.parametrize("column", [9, 40, 59])
def test_a_start_far_along_has_its_screen_drawn_and_only_its_walkers(column):
    rows = "".join(random.Random(1).choices(".ob?", k=60)), "." * 60, "w" + "." * 59, "=" * 60
    built = build(parse_level(f"start: {column}, 11\n{tall(*rows)}"))
    game = started(built)
    camera, memory = game.word("camera_x"), video_memory(game.console)
    assert game.x == column * 16 and camera <= game.x < camera + 256 and not game.foes()
    for each in range(camera // 16, camera // 16 + 16):
        name = {".": "sky", "o": "coin", "b": "brick", "?": "prize"}[rows[0][each]]
        tile = memory[0x2000 + each // 16 % 2 * 0x400 + 22 * 32 + each % 16 * 2]
        assert tile == game.names[f"{name}_tiles"] // 16
    assert f"columns 0 to {camera // 16 - 1} is out of reach" in built.losses[0]


def test_pipes_join_files_of_any_name_under_the_variant_of_each(tmp_path):
    """Two names are the engine's, two are alike, and one is no label at all."""
    names = ["pause.level", "a/story.level", "b/story.level", "2 Höhle.level"]
    for number, name in enumerate(names):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        onward = "../" * name.count("/") + names[(number + 1) % 4]
        variant = "[variant cold]\npalette: snow\n" if number != 1 else ""
        text = (
            f"link é: {onward} é\n{variant}[legend]\né door\n[map]\n.é.\n.<>\n" + "###\n" * number
        )
        path.write_text(text, "utf-8")
    built = build(open_level(tmp_path / names[0]), variant="Cold", options={"backdrop": "stars"})
    assert [area.fitted.palette for area in built.areas] == ["snow", "day", "snow", "snow"]
    assert {area.fitted.options["backdrop"] for area in built.areas} == {"stars"}
    game = started(built)
    for number in (1, 2, 3, 0):
        game.press("2 DOWN").until_steering()
        assert is_in(game, built.areas[number]) and (game.x, game.y) == (24, 208 - 16 * number)


def test_a_biter_over_a_gap_lives_in_its_pipe_where_the_picture_has_it():
    level = parse_level(tall(".......p...p.", "...........<>", "......<>...{}", "=" * 13))
    game = started(build(level))
    tops = np.min([[y for *_, y in game.press("4").foes()] for _ in range(30)], axis=0)
    assert [x for _, x, _ in game.foes()] == [104, 184] and list(tops) == [192, 176]
    shown = np.asarray(draw(level).picture([Layer.ACTORS]).convert("RGBA"))[..., 3]
    assert shown[160:176, 104:120].sum() == shown[144:160, 184:200].sum() > 0


def test_names_of_the_engine_are_kept_only_where_they_are_of_the_right_sort():
    legend = {
        "A": "lift block=RISING_LIFT",
        "B": "stone block=UNSEEN",
        "C": "stone block=SPINY",
        "D": "walker block=LAVA",
        "E": "stone block=story",
        "F": "lift block=FLOOR",
    }
    lines = "".join(f"{letter} {entry}\n" for letter, entry in legend.items())
    built = build(parse_level(f"[legend]\n{lines}[map]\n...ABC.D.EFf\n============"))
    assert built.losses == (
        "SPINY is an actor, so `C` is plain stone.",
        "LAVA is a block, so `D` is plain walker.",
        "The engine has no block story, so `E` is plain stone.",
        "The engine has no actor FLOOR, so `F` is plain lift.",
    )
    game = started(built)
    blocks = [game.block(column, 11) for column in (4, 5, 9)]
    assert blocks == [game.names[each] for each in ("UNSEEN", "STONE", "STONE")]
    assert set(game.bytes("lift_kind", 8)) == {0, game.names["RISING_LIFT"], game.names["LIFT"]}


def test_the_lists_of_names_are_the_engines():
    names = bare_engine().symbols
    assert sorted(names[each] for each in ACTOR_NAMES) == list(range(names["FALLER"] + 1))
    blocks = sorted(names[each] for each in BLOCK_NAMES | {"WALKER_START"})
    assert blocks == list(range(0, names["OPENED_COINS"], 2))


def test_every_kind_builds_and_a_whole_level_loses_nothing(tmp_path):
    every = "".join(kind.letters[0] for kind in KINDS.values())
    assert build(parse_level(f"[map]\n{every}")).level.height == 13
    path = write_meadow(tmp_path)
    path.write_text(MEADOW.replace("block=ACID", ""), "utf-8")
    built = build(open_level(path))
    assert not built.losses
    assert (built.level.kind_at(8, 11).name, built.level.start) == ("shell", (2, 11))


def test_the_longest_level_fits_and_one_too_full_is_told_by_how_much():
    chance = random.Random(2)
    rows = ["".join(chance.choices(".oxb", k=1801)) for _ in range(13)]
    assert build(parse_level(tall(*(row[:-1] for row in rows)))).level.width == 1800
    with pytest.raises(InputError, match="2:1801: a cartridge holds 1,800 columns"):
        build(parse_level(tall(*rows)))
    rows = ["".join(chance.choices(EVERY_TILE + "wk", k=1700)) for _ in range(13)]
    with pytest.raises(InputError, match=r"takes [\d,]+ bytes, and a cartridge has room") as caught:
        build(parse_level(tall(*rows)))
    kept = 1700 - int(re.search(r"about (\d+) of", str(caught.value))[1]) - 20
    assembly = build(parse_level(tall(*(row[:kept] for row in rows)))).assembly
    assert assembly.code_bytes + assembly.data_bytes > 32_000


def test_a_feel_and_every_area_are_in_the_source(jump_study, tmp_path, cli):
    write_meadow(tmp_path)
    (tmp_path / "study.json").write_text(to_text(record := jump_study.to_json()))
    (tmp_path / "game").mkdir()
    (tmp_path / "game/engine.s").write_text("A project's own engine is not ours.")
    done = cli("level", "build", "meadow.level", "--feel", "study.json", "--source", "a.s")
    assert done.out.startswith("Wrote meadow.nes\nWrote a.s\n")
    assembly = assemble(source := (tmp_path / "a.s").read_text("utf-8"))
    assert not assembly.files and assembly.data == (tmp_path / "meadow.nes").read_bytes()
    assert "area_2_cave" in assembly.symbols
    assert open_rules(tmp_path / "study.json").feel_source().strip() in source
    game = Game(assembly).until_steering().press("10")
    floor = game.y
    assert floor - min(game.trace("70 A", lambda game: game.y)) == max(
        record["jumps"][-1]["game"]["heights"]
    )


@pytest.mark.parametrize("victim", ["meadow.level", "cave.level", "study.json"])
def test_no_input_is_written_over(victim, jump_study, tmp_path):
    level, feel = write_meadow(tmp_path), tmp_path / "study.json"
    feel.write_text(to_text(jump_study.to_json()))
    before = (tmp_path / victim).read_bytes()
    with pytest.raises(InputError, match=victim):
        build_level(level, tmp_path / "a.nes", source=tmp_path / victim, feel=feel, force=True)
    assert (tmp_path / victim).read_bytes() == before and not (tmp_path / "a.nes").exists()
