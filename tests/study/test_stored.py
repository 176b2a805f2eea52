"""study.json as people edit it and save it."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from frozen.rules import JUMPS, RANDOM, simulate

from subpixel import InputError
from subpixel.codegen.encoding import decode_rule, encode_rule
from subpixel.study import NoJumpError
from subpixel.study.first_format import migrated
from subpixel.study.stored import movement_of, open_rules, rules_of, to_text

FROZEN = Path(__file__).parents[1] / "frozen/study"
TEXT = (FROZEN / "study.json").read_text("utf-8")
AIR, WALK = "rule.modes.1.steps", "walk.rule.modes.0.steps"


@pytest.fixture
def edited(tmp_path):
    """edited({"rule.lag": 2}) opens the frozen study with those values."""

    def open_edited(changes):
        record = json.loads(TEXT)
        for path, value in changes.items():
            *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
            reduce(getitem, keys, record)[last] = value
        (tmp_path / "study.json").write_text(json.dumps(record))
        return open_rules(tmp_path)

    return open_edited


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", " \r\n").rstrip(),
        "\ufeff" + TEXT.replace("  ", "\t"),
        TEXT.replace('"air"', '"Air"').replace('"move"', '"MOVE"').replace('"speed"', '"Speed"'),
        TEXT.replace('"value": 96', '"value": 96.0').replace('"otherwise": false,', ""),
    ],
    ids=["crlf", "bom and tabs", "capitals", "loose"],
)
def test_it_reads_the_same_however_it_is_saved(tmp_path, text):
    (folder := tmp_path / "mon étude").mkdir()
    (folder / "study.json").write_bytes(text.encode())
    assert text != TEXT
    assert open_rules(folder) == open_rules(folder / "study.json") == open_rules(FROZEN)


@pytest.mark.parametrize("name", [*JUMPS, *RANDOM])
def test_any_rule_comes_back_as_it_was_stored(name):
    stored = encode_rule((JUMPS | RANDOM)[name])
    assert encode_rule(decode_rule(json.loads(to_text(stored)), "y")) == stored


def test_a_constant_of_a_stored_rule_can_be_edited(own_study):
    record = json.loads(to_text(own_study[0].to_json()))
    (launch,) = (each for each in record["rule"]["constants"] if "take-off" in each[2])
    launch[1] = -1280
    assert simulate(rules_of(record).jump, "A") == [-1280]


def test_an_edit_of_a_rule_or_of_the_whole_player_reaches_the_whole_player(own_study):
    def values(record):
        return {each.variable.name: each.value for each in movement_of(record).constants}

    for path in ["rule"], ["movement", "program"]:
        record = json.loads(to_text(own_study[0].to_json()))
        before, constants = values(record), reduce(getitem, path, record)["constants"]
        next(each for each in constants if "take-off" in each[2])[1] = -1280
        assert [n for name, n in values(record).items() if n != before[name]] == [-1280]


def test_the_numbers_of_a_first_release_are_named_by_their_jobs():
    def step(action, value, *when):
        return {"when": when, "do": [{"action": action, "value": value}]}

    def constants(steps, axis):
        rule = migrated({"units": 16, "start": 0, "modes": [{"name": "a", "steps": steps}]}, axis)
        return {each.variable.name: each.value for each in rule.constants}

    move = {"do": [{"action": "move"}]}
    steps = [step("set", 5, ["button", ">=", 1]), step("at_most", 70), move]
    assert constants(steps, "y") == {"FALL_START_SPEED": 5, "FALL_CAP": 70}
    steps = [step("add", 2), step("set", 0, ["speed", "<", 9]), move]
    assert constants(steps, "x") == {"ACCELERATION": 2, "STOP_BELOW": 9}
    steps = [{"do": [{"action": "follow", "moves": [-2, 0, 2]}]}, step("add", 1)]
    assert constants(steps, "y") == {"ENTRIES_A_FRAME": 1}


def test_a_walk_is_not_taken_for_a_jump(own_study):
    record = own_study[0].to_json()
    with pytest.raises(InputError, match="jump's rule cannot be read: its first field is not y"):
        rules_of(record | {"rule": record["walk"]["rule"]})


@pytest.mark.parametrize(
    ("path", "value", "says"),
    [
        ("format", 2, "not in format 1"),
        ("game", None, "not the study of a jump"),
        ("rule.units", 100, "jump's rule cannot be read: at `units`, it must be a power of two"),
        ("rule.lagg", 1, "at `lagg`, extra inputs are not permitted"),
        ("rule.modes", [], "at `modes`, list should have at least 1 item"),
        ("rule.modes.0.steps.0.do.1.mode", "fall", "it enters `fall`, which is none of its modes"),
        (f"{AIR}.0.do", [], "at `modes.1.steps.0.do`, list should have at least 1 item"),
        (f"{AIR}.0.do.0", {"action": "jump"}, "the action is not one of add, set"),
        (f"{AIR}.0.do.0", {"action": "add"}, "`value` is missing"),
        (
            f"{AIR}.2.do.0.value",
            1.5,
            "at `modes.1.steps.2.do.0.value`, input should be a valid int",
        ),
        (f"{AIR}.2.do.0.value", 1 << 40, "input should be less than"),
        (f"{AIR}.2.when", [["speed", ">", 0]], "input should be '<' or '>='"),
        (f"{WALK}.0.do.0", {"action": "place", "position": 0}, "walk's rule cannot be read: `ent"),
    ],
)
def test_a_bad_edit_is_refused_with_its_place(edited, tmp_path, path, value, says):
    with pytest.raises(InputError) as refusal:
        edited({path: value})
    assert says in refusal.value.cause and refusal.value.path == tmp_path / "study.json"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{\n"format": 1\n"game"', "study.json:3: is not JSON: expecting ','"),
        ("[" * 100_000, "not the study of a jump"),
        ("9" * 5000, "not the study of a jump"),
        (to_text(NoJumpError(["Why."]).to_json()), "is a study that found no jump"),
    ],
    ids=["comma", "brackets", "digits", "no jump"],
)
def test_other_text_is_named_for_what_it_is(tmp_path, text, says):
    (tmp_path / "study.json").write_text(text)
    with pytest.raises(InputError, match=says):
        open_rules(tmp_path)


def test_a_feel_says_which_rule_is_not_exact(edited):
    assert "not exact" not in edited({}).feel_source()
    source = edited({"walk.exact": False}).feel_source()
    assert "The walk is not exact" in source and "The jump is not" not in source


def test_modes_that_enter_each_other_without_end_make_no_feel(edited):
    back = {"action": "enter", "mode": "ground", "at_once": True}
    with pytest.raises(InputError, match="does not rise"):
        edited({f"{AIR}.0.do": [back]}).feel_source()


@pytest.mark.parametrize("innermost", [[], {}, [1, 2], "text", 0])
def test_a_deeply_nested_program_is_written_whole(innermost):
    record = reduce(lambda inner, _: {"then": [inner, []]}, range(40), innermost)
    assert json.loads(to_text(record)) == record
