"""`--set`: the patch, the codes and the measured effect."""

import json

import pytest
from study.small_jumper import ADDED, BOOT, FROM_RAM, Y, computed

from subpixel import Button
from subpixel.errors import InputError
from subpixel.patch import apply_patch
from subpixel.patch.genie import Code
from subpixel.study.places import change, locate, parse_settings
from subpixel.study.places.settings import check_possible


def changed(subject, **settings):
    return change(subject, locate(subject, BOOT), BOOT, settings)


def file_of(subject):
    return subject.lab.console.cartridge.to_bytes()


@pytest.fixture(scope="module")
def ours(own_study):
    found, _ = own_study
    return lambda **settings: found.changed(settings)


def test_the_patch_gives_the_game_that_a_changed_source_would():
    subject, _ = computed()
    result = changed(subject, pull=8)
    rewritten, _ = computed(ADDED.replace("#5", "#8"))
    assert apply_patch(file_of(subject), result.ips) == file_of(rewritten)
    assert [tuple(setting) for setting in result.settings] == [("PULL", 5, 8, True)]
    assert result.matches_rule


def test_a_constant_that_the_boot_copies_is_measured_from_power_on():
    result = changed(computed(FROM_RAM)[0], PULL=10)
    longest = result.jumps[-1]
    # 70 + 65 + ... + 5 sixteenths of a pixel, and 65 + 55 + ... + 5.
    assert (longest.before.pixels_risen, longest.after.pixels_risen) == (33, 16)
    assert (longest.before.frames_in_air, longest.after.frames_in_air) == (28, 13)
    assert result.matches_rule


def test_a_walk_is_measured_both_ways(ours):
    result = ours(top_speed="$2000")
    speeds = [
        (each.direction, each.before.top_speed, each.after.top_speed) for each in result.walks
    ]
    assert speeds == [("RIGHT", 1.5, 2), ("LEFT", 1.5, 2)]
    assert all(each.before == each.after for each in result.jumps)
    assert result.matches_rule
    assert [len(code) for code in result.codes] == [6]
    assert json.loads(json.dumps(result.to_json()))["walks"][0]["after"]["top_speed"] == 2


def test_more_than_three_codes_are_given_with_a_warning(ours):
    result = ours(LAUNCH_SPEED=-1100, HELD_PULL=40, PULL=64)
    assert len(result.codes) > 3
    assert "a real Game Genie takes 3" in " ".join(result.notes)


def test_a_cap_that_no_jump_of_the_games_own_meets_is_followed_too():
    capped = f"{ADDED}\n bmi +\n cmp #90\n bcc +\n lda #90\n sta speed\n+"
    assert changed(computed(capped)[0], LAUNCH_SPEED=-120).matches_rule


def test_the_games_own_value_makes_an_empty_patch():
    result = changed(computed()[0], PULL=5)
    assert (result.ips, result.codes, result.edits) == (b"PATCHEOF", (), ())


def test_a_banked_game_gets_a_compare_and_hears_of_another_bank_that_it_fits():
    subject, symbols = computed()
    [code] = changed(subject, LAUNCH_SPEED=-60).codes
    assert Code.parse(code) == Code(symbols["launch"] + 1, -60 & 0xFF, compare=-75 & 0xFF)
    twin, _ = computed(first_bank=f".org {symbols['launch']}\n lda #-75")
    assert "1 other bank has" in changed(twin, LAUNCH_SPEED=-60).notes[0]


def test_nestopia_jumps_as_measured_with_the_codes(nestopia):
    subject, _ = computed()
    result = changed(subject, PULL=8)
    peer = nestopia(subject.lab.console.cartridge)
    for index, code in enumerate(result.codes):
        peer._core.retro_cheat_set(index, True, code.encode())
    peer.step(frames=len(BOOT))
    standing, heights = (peer.peek(Y + 1) << 4), []
    for frame in range(40):
        peer.step(Button.A * (frame < 4))
        heights.append(standing - (peer.peek(Y + 1) << 4 | peer.peek(Y) >> 4))
    jump = result.jumps[1]
    assert tuple(filter(None, heights)) == jump.after.heights != jump.before.heights


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"PUL": 3}, "Did you mean `PULL`?"),
        ({"PULL": 300}, "Choose from 0 to 255"),
        ({"TOP_SPEED": 6000}, "in steps of 256"),
        ({"LAUNCH_SPEED": 5}, "to -1"),
        ({}, "nothing to set"),
    ],
)
def test_what_cannot_be_set_is_refused_with_the_mend(ours, settings, words):
    with pytest.raises(InputError) as refusal:
        ours(**settings)
    assert words in str(refusal.value)


def test_settings_are_read_in_any_case_and_base():
    settings = ["pull=4", "Launch_Speed=-$50", "cap = 0x1f", "PULL=+4"]
    assert parse_settings(settings) == {"PULL": 4, "LAUNCH_SPEED": -80, "CAP": 31}


@pytest.mark.parametrize(
    "settings",
    [["PULL"], ["PULL="], ["=4"], ["PULL=1.5"], ["PULL=" + "9" * 5000], ["pull=1", "PULL=2"]],
)
def test_a_malformed_setting_is_refused(settings):
    with pytest.raises(InputError) as refusal:
        parse_settings(settings)
    assert refusal.value.mend


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({"PULL": 0, "HELD_PULL": 0}, "does not come back down"),
        ({"FRICTION": -1}, "was not seen to stop"),
        ({"PULL": 64}, None),
    ],
)
def test_a_change_that_breaks_the_game_is_said_to(ours, settings, warning):
    result = ours(**settings)
    assert bool(result.warnings) == bool(warning)
    assert not warning or warning in " ".join(" ".join(result.lines()).split())


def test_a_launch_too_weak_to_leave_the_ground_is_said_to_be():
    subject, _ = computed()
    [warning] = changed(subject, LAUNCH_SPEED=-1).warnings
    assert "no longer jumps" in warning


def test_no_name_of_a_study_is_refused_beforehand(own_study):
    names = [each.name for each in own_study[0].places.constants]
    check_possible(names)
    with pytest.raises(InputError, match="no player has"):
        check_possible(f"{name}S" for name in names)


def test_a_setting_that_the_game_does_not_follow_is_the_verdict(cli, tmp_path):
    # This jump is far higher than the screen.
    outcome = cli("study", "--set", "PULL=255", "--set", "LAUNCH_SPEED=-4000", "-o", "out")
    assert outcome.status == 1
    assert "does not follow the changed program" in " ".join(outcome.out.split())
    assert (tmp_path / "out/change.ips").exists()
