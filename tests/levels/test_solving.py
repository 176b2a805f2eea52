"""`level solve`. A script counts only if it does what was said on a console of the test's own."""

import json
from pathlib import Path

import numpy as np
import pytest
from doc_examples import blocks, check_python
from PIL import Image

import subpixel
from subpixel import Cartridge, Console, Presses
from subpixel.asm import assemble_file
from subpixel.levels import build, open_level, parse_level, solve, solve_level
from subpixel.levels.solver import moments
from subpixel.study.stored import open_rules

GAME = Path(subpixel.__file__).with_name("lessons") / "14-game"
HARD = Path(__file__).parents[2] / "benchmarks" / "hard_levels"
CLEARED, LOST, SKIPPED = 1, 2, 3


def pit(width, goal="|"):
    sky = "." * (width + 18)
    rows = [sky + "..."] * 4 + [f"{sky}{goal}.."] * 8 + ["=" * 12 + "." * width + "=" * 9]
    return "\n".join(["[map]", *rows, ""])


def outcomes(assembly, presses):
    """How each level ends, in order."""
    console = Console(Cartridge.from_bytes(assembly.data))
    seen = console.play(presses, [assembly.symbols["outcome"]])[3:, 0]
    return [int(each) for each in seen[1:][np.diff(seen) != 0] if each]


def write_project(folder, *levels, story=""):
    """Its own story: a title that heeds only Start, and no cards, bonus or list called `stages`."""
    (folder / "levels").mkdir(parents=True)
    source = ['START_LIVES = 4\n.include "game/engine.s"\n.code', "story:", story]
    source += ["title: jsr next_frame\n lda pressed\n and #BUTTON_START\n beq title"]
    for n in range(len(levels)):
        source += [f" lda #<stage{n}\n sta this_stage\n lda #>stage{n}\n sta this_stage + 1"]
        source += [" jsr play_stage\n inc stage_number"]
    source += [" jmp title"]
    for n, text in enumerate(levels):
        (folder / "levels" / f"map{n}.level").write_text(text)
        source += [f'stage{n}:\n stage map{n}, MEADOW_TUNE, 200, "PIT {n}"']
        source += [f'map{n}: .area "levels/map{n}.level"']
    (folder / "game.s").write_text("\n".join(source) + "\n")
    return folder / "game.s"


@pytest.mark.parametrize("name", ["pipes", "hidden-steps", "springs", "dead-end", "bricks"])
def test_a_hard_level_is_finished(name):
    built = build(open_level(HARD / f"{name}.level"))
    solution = solve(built)
    assert solution.finished
    assert outcomes(built.assembly, solution.presses) == [CLEARED]


def test_the_game_is_played_to_its_ending_by_way_of_the_slot_machine():
    solution, assembly = solve_level(GAME), assemble_file(GAME / "game.s")
    assert outcomes(assembly, solution.presses) == [CLEARED] * 6
    assert f"# Level 2: {solution.levels[1].name}\n" in solution.script
    assert all(level.name.replace(" ", "").isalpha() for level in solution.levels)
    names = assembly.symbols
    watched = [names[each] for each in ("stage_number", "machine_state", "area")]
    rows = Console(Cartridge.from_bytes(assembly.data)).play(solution.presses, watched)
    for number in range(1, 6):
        states = set(rows[rows[:, 0] == number, 1].tolist())
        assert states - {names["MACHINE_READY"], names["MACHINE_EMPTY"]}
    assert set(rows[-120:, 2].tolist()) == {names["home"] & 0xFF}


def test_one_feel_clears_a_pit_and_another_does_not(own_study, tmp_path, cli):
    (tmp_path / "pit.level").write_text(pit(8))
    study = own_study[1] / "study.json"  # It has no run.
    assert cli("level", "solve", "pit.level").status == 0
    done = cli("level", "solve", "pit.level", "--feel", study, "--effort", 0.02, "--png", "a.png")
    assert done.status == 1
    assert "as far as column 11 of 29, row 11, in pit.level" in done.out
    assert "ran out of its budget" in done.out and "impossible" not in done.out
    built = build(parse_level(pit(8)), feel=open_rules(study))
    console = Console(built.cartridge)
    console.play(Presses.open(tmp_path / "pit-presses.txt") + Presses.parse("120"))
    x = built.assembly.symbols["x_position"]
    assert 10 * 16 < console.peek(x + 1) < 12 * 16
    assert not console.peek(built.assembly.symbols["outcome"])
    assert Image.open(tmp_path / "a.png").size == (29 * 16, 13 * 16)


def test_the_budget_is_counted_in_frames_and_the_presses_are_always_the_same():
    built = build(open_level(HARD / "no-way-pit.level"))
    first, second = solve(built, effort=0.02), solve(built, effort=0.02)
    assert first == second
    (level,) = first.levels
    assert (level.verdict, level.furthest.column) == ("out of budget", 89)
    assert 12_000 <= level.frames_searched < 15_000
    assert outcomes(built.assembly, first.presses) == []


def test_a_small_closed_room_runs_out_of_places():
    rows = ["...x...........f"] * 12 + ["=" * 16]
    solution = solve(build(parse_level("\n".join(["[map]", *rows]))), effort=0.05)
    assert solution.levels[0].verdict == "out of places"
    assert "column 2 of 16" in str(solution) and "does not prove" in str(solution)


def test_a_moment_whose_snapshot_was_dropped_is_played_again(monkeypatch):
    built = build(open_level(HARD / "hidden-steps.level"))
    script = solve(built).script
    monkeypatch.setattr(moments, "_MOST_SNAPSHOTS", 3)
    assert solve(built).script == script


def test_a_level_with_no_goal_says_so_and_rows_are_those_of_its_text():
    (level,) = solve(build(parse_level(f"[map]\n{'.' * 20}\n{'=' * 20}")), effort=0.01).levels
    assert (level.verdict, level.furthest[1:]) == ("no goal", (19, 0, 20))


def test_a_project_with_its_own_story_goes_on_past_a_level_that_is_not_finished(tmp_path, cli):
    source = write_project(tmp_path / "mine", pit(2), pit(16), pit(3))
    done = cli("level", "solve", "mine", "--effort", 0.02, "--json")
    levels = json.loads(done.out)["levels"]
    assert done.status == 1
    assert [(each["name"], each["finished"]) for each in levels] == [
        ("PIT 0", True),
        ("PIT 1", False),
        ("PIT 2", True),
    ]
    assert levels[1]["furthest"] == {"area": "map1.level", "column": 11, "row": 11, "columns": 37}
    assembly, script = assemble_file(source), tmp_path / "game-presses.txt"
    assert outcomes(assembly, Presses.open(script)) == [CLEARED, SKIPPED, CLEARED]

    assert cli("level", "solve", source, "--level", 3).status == 0
    assert outcomes(assembly, Presses.open(script)) == [SKIPPED, SKIPPED, CLEARED]
    assert "has 3 levels" in cli("level", "solve", source, "--level", 4).err
    assert "subpixel level solve mine" in cli("level", "solve", "mine/levels/map0.level").err


def test_an_area_whose_name_is_taken_is_still_known_by_its_file(tmp_path):
    source = write_project(tmp_path, pit(2))
    (tmp_path / "levels/map0.level").rename(tmp_path / "levels/Title.level")  # A routine's name.
    source.write_text(source.read_text().replace("map0.", "Title.").replace("map0", "_title"))
    (level,) = solve_level(source, png=tmp_path / "a.png").levels
    assert (level.finished, level.furthest.area) == (True, "Title.level")
    assert level.picture.size == (23 * 16, 13 * 16)


def test_a_story_that_begins_no_level_is_refused(tmp_path, cli):
    write_project(tmp_path / "mine", pit(2), story="forever: jsr next_frame\n jmp forever")
    done = cli("level", "solve", "mine")
    assert done.status == 2 and "begins no level" in done.err


def test_edited_presses_are_kept(tmp_path, cli):
    (tmp_path / "pit.level").write_text("name: Pit\n" + pit(2))
    script = tmp_path / "pit-presses.txt"
    assert cli("level", "solve", "pit.level").status == 0
    script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))  # As git may. It is no edit.
    assert cli("level", "solve", "pit.level").status == 0
    script.write_text(edited := script.read_text() + "5 A\n")
    assert "--force" in cli("level", "solve", "pit.level").err
    assert script.read_text() == edited
    assert cli("level", "solve", "pit.level", "--force").status == 0
    assert script.read_text() != edited


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "has no game.s"),
        (["plain.s"], "it has no `outcome`"),
        (["a.nes"], "is a cartridge"),
        (["a.zip"], "is a cartridge"),
        (["a" * 300], "cannot be read"),
        (["pit.level", "--level", 1], "--level is for a project"),
        ([GAME, "--feel", "study.json"], "subpixel new FOLDER --feel"),
        ([GAME, "--level", 0], "there is no level 0"),
        (["pit.level", "--effort", "nan"], "is not an effort"),
        (["pit.level", "-o", "pit.level", "--force"], "End its name in .txt"),
        (["pit.level", "--png", "a.gif"], "End its name in .png"),
    ],
)
def test_bad_input_is_one_message(arguments, message, tmp_path, cli):
    (tmp_path / "pit.level").write_text(pit(2))
    (tmp_path / "plain.s").write_text(".code\nreset: jmp reset\n.vectors reset=reset, nmi=reset\n")
    done = cli("level", "solve", *arguments)
    assert (done.status, done.out) == (2, "") and message in done.err
    assert sorted(each.name for each in tmp_path.iterdir()) == ["pit.level", "plain.s"]


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gap.level").write_text(*blocks("solving.md", "level"))
    check_python("solving.md")
