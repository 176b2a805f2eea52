"""The rest of the feel, on cartridges whose constants are known."""

import json
from dataclasses import replace
from functools import cache

import pytest
from feels import FEEL, LESSONS, subject

from subpixel.pages.html import render
from subpixel.study.rule.encoding import decode
from subpixel.study.rule.simulator import simulate
from subpixel.study.traits import Figure, Status, Trait, describe_traits, study_traits
from subpixel.study.traits.trait import UntestableError, learn

RUNNING = LESSONS / "04-running" / "running.s"
FORGIVING = LESSONS / "12-forgiving" / "forgiving.s"
SPEED_JUMPS, AIR = "jumps that depend on speed", "control in the air"
SECOND, GRACE, MEMORY = "second jump", "grace after a ledge", "remembered press"


@cache
def traits(source=FEEL, **defines):
    return {trait.name: trait for trait in study_traits(subject(source, **defines))}


def figures(trait):
    return {figure.name: figure.value for figure in trait.figures}


def exact(trait):
    assert (trait.status, trait.error) == (Status.EXACT, None), trait
    assert trait.unseen_scripts >= 5
    return figures(trait)


def test_a_whole_study_gives_the_subject_and_most_of_the_plain_jump_is_absent(own_study):
    found = study_traits(own_study[0].subject)
    assert [(trait.name, trait.status) for trait in found] == [
        ("running", "exact"),
        ("stopping", "exact"),
        ("skidding", "exact"),
        (AIR, "exact"),
        (SPEED_JUMPS, "absent"),
        (SECOND, "absent"),
        (GRACE, "not tested"),  # Its ground is a number, and has no edge.
        (MEMORY, "absent"),
    ]


@pytest.mark.parametrize(
    ("defines", "push", "top", "friction", "skid"),
    [
        ({}, 0xE4, 40, 0xD0, 0x1A0),
        ({"RUN_PUSH": 0x151, "RUN_TOP": 52, "SKID": 0x233}, 0x151, 52, 0xD0, 0x233),
    ],
)
def test_the_constants_across_are_those_of_the_source(defines, push, top, friction, skid):
    found = traits(RUNNING, **defines)
    run = exact(found["running"])
    assert (run["acceleration"], run["top speed"]) == (push / 4096, top / 16)
    for gait in ("walk", "run"):
        assert exact(found["stopping"])[f"friction from the {gait}"] == friction / 4096
        assert exact(found["skidding"])[f"deceleration from the {gait}"] == skid / 4096
    air = exact(found[AIR])
    assert (air["friction in the air"], air["friction on the ground"]) == (0, friction / 4096)
    assert (air["acceleration in the air"], air["turning in the air"]) == (0x98 / 4096, skid / 4096)


def test_a_stop_and_a_skid_are_measured_in_frames_and_pixels():
    def slowing(speed, loss):
        moves = [each >> 8 for each in range(speed - loss, 255, -loss)]
        return len(moves), sum(moves) / 16

    stop, skid = (figures(traits(RUNNING)[name]) for name in ("stopping", "skidding"))
    assert (stop["to stop from the run"], stop["slide from the run"]) == slowing(0x2800, 0xD0)
    assert (skid["to turn from the walk"], skid["skid from the walk"]) == slowing(0x1800, 0x1A0)


@pytest.mark.parametrize(
    ("defines", "tiers"),
    [
        ({}, [(0, 4, 0x20, 0x70), (16, 4, 0x1E, 0x60), (25, 5, 0x28, 0x90)]),
        (
            {"WALKING_FROM": 9, "RUNNING_FROM": 33, "FAST_LAUNCH": -0x480, "FAST_HEAVY_PULL": 0x50},
            [(0, 4, 0x20, 0x70), (9, 4, 0x1E, 0x60), (33, 4.5, 0x28, 0x50)],
        ),
    ],
)
def test_each_jump_is_found_with_the_speed_that_picks_it(defines, tiers):
    trait = traits(RUNNING, **defines)[SPEED_JUMPS]
    found = exact(trait)
    for rule, (speed, launch, light, heavy) in zip(trait.rules, tiers, strict=True):
        name = rule.name.removeprefix("jump ")
        assert rule.from_speed == speed / 16
        constants = [found[f"{each} {name}"] for each in ("launch", "pull 1", "pull 2")]
        assert constants == [launch, light / 256, heavy / 256]


def test_a_launch_may_grow_with_the_speed_of_the_frame_before():
    trait = traits(LAUNCH_BY_SPEED=1, JUMPS_FIRST=1)[SPEED_JUMPS]
    assert exact(trait)["launch from 2.5 px a frame"] == 4 + 40 * 4 / 256
    assert "(4/256) a frame for each 0.0625 px (16/256) a frame across" in trait.text


@pytest.mark.parametrize(("grace", "memory"), [(6, 6), (2, 11)])
def test_grace_and_memory_are_those_of_the_source(grace, memory):
    found = traits(FORGIVING, GRACE_FRAMES=grace, MEMORY_FRAMES=memory)
    assert exact(found[GRACE]) == {"grace": grace}
    assert "off a ledge" in found[GRACE].text
    assert set(exact(found[MEMORY]).values()) == {memory}
    assert found[SECOND].status == "absent"


def test_a_game_that_forgives_nothing():
    found = traits(FORGIVING, GRACE_FRAMES=0, MEMORY_FRAMES=0)
    assert found[GRACE].status == found[MEMORY].status == "absent"


def test_a_second_jump_is_told_from_grace_and_memory_in_a_game_that_skips_frames():
    found = traits(AIR_JUMPS=1, GRACE=3, MEMORY=9, ROOM=1, SKIP_EVERY=6)
    second = exact(found[SECOND])
    assert (second["jumps in the air"], second["launch"]) == (1, 3)
    assert "at any time in the air" in found[SECOND].text
    assert exact(found[GRACE])["grace"] == 3
    assert exact(found[MEMORY])["remembered if let go"] == 9
    assert exact(found["running"])["frames skipped in every 6, and not counted"] == 1
    assert found[SPEED_JUMPS].status == "absent"


def test_jumps_in_the_air_are_counted_and_are_not_grace():
    found = traits(AIR_JUMPS=2, ONLY_FALLING=1, ROOM=1, MEMORY=3, MUST_HOLD=1)
    assert exact(found[SECOND])["jumps in the air"] == 2
    assert "once the rise has slowed" in found[SECOND].text
    assert found[GRACE].status == "absent"
    assert exact(found[MEMORY]) == {"remembered if let go": 0, "remembered if held": 3}


def test_a_memory_that_outlasts_the_fall_is_followed_to_its_end():
    found = traits(AIR_JUMPS=1, AIR_LAUNCH=-0x180, MEMORY=15)
    assert set(exact(found[MEMORY]).values()) == {15}


def test_endless_jumps_hide_grace_and_memory():
    found = traits(AIR_JUMPS=99)
    assert "jumps in the air, at least" in exact(found[SECOND])
    assert found[GRACE].status == found[MEMORY].status == "not tested"


def test_a_double_tap_a_committed_jump_and_grace_with_no_ledge():
    found = traits(DOUBLE_TAP=1, STEERS=0, GRACE=5)
    assert exact(found["running"])["top speed"] == 2.5
    assert found["running"].text.startswith("After a double tap")
    assert found[AIR].status == "absent"
    assert exact(found[GRACE])["grace"] == 6  # The write comes after the test of the ground.
    assert "a real one may give a frame less" in found[GRACE].text


def test_a_player_who_cannot_go_back_has_no_turn_reported():
    found = traits(ONE_WAY=1)
    assert found["skidding"].status == "not tested"
    assert "turning in the air" not in exact(found[AIR])
    assert exact(found["running"])["top speed"] == 2.5


def test_no_run_and_no_slide():
    found = traits(RUNS=0, FRICTION=0x4000, SKID=0x4000)
    assert {found[name].status for name in ("running", "stopping", "skidding")} == {"absent"}


def test_what_no_model_predicts_is_approximate_with_its_error():
    trait = traits(GUSTS=1)[AIR]
    assert trait.status == "approximate"
    assert trait.error >= 1 and f"off by up to {trait.error:.3g} px" in trait.verdict


def test_with_no_place_across_the_jumps_are_still_studied():
    boxed = replace(subject(MEMORY=4), across=None, walk=None, track=None, sides=())
    found = study_traits(boxed)
    assert [trait.status for trait in found] == ["not tested"] * 5 + ["absent"] * 2 + ["exact"]
    assert not any(trait.figures for trait in found[:5])


def test_the_rules_in_the_json_play_as_the_game_does():
    data = json.loads(json.dumps([trait.to_json() for trait in traits(RUNNING).values()]))
    run, fast = decode(data[0]["rules"][0]["rule"]), decode(data[4]["rules"][2]["rule"])
    places = simulate(run, [True] * 60)
    assert (places[-1] - places[-2]) / run.units == 2.5
    assert (
        -min(simulate(fast, [True] * 70)) / 256
        == figures(traits(RUNNING)[SPEED_JUMPS])["height from 1.5625 px a frame"]
    )


def test_a_model_is_never_checked_on_what_it_was_fitted_to():
    def miss(most, number):
        return max(number - most, 0)

    model, check = learn(max, miss, [[1], [2], [4, 5]])
    assert (model, check.scripts, check.error) == (2, 2, 3)
    with pytest.raises(UntestableError):
        learn(max, miss, [[], [1]])


def test_the_text_and_the_page_show_every_trait_and_escape_it():
    odd = Trait("odd", Status.ABSENT, "<b>", (Figure("<i>", 1, "frames"),))
    found = [*traits(RUNNING).values(), odd]
    text, page = describe_traits(found), render("study_traits.html", traits=found)
    assert all(trait.verdict in text and trait.verdict in page for trait in found)
    assert "<b>" not in page and "<i>" not in page and ">1 frame<" in page
