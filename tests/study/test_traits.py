"""The rest of the feel, on cartridges whose constants are known."""

from dataclasses import replace
from functools import cache

import pytest
from feels import FEEL, LESSONS, subject

from subpixel.pages.html import render
from subpixel.study.traits import Figure, Status, Trait, describe_traits, study_traits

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
    found = exact(traits(RUNNING, **defines)[SPEED_JUMPS])
    assert sum(name.startswith("launch") for name in found) == len(tiers)
    for speed, launch, light, heavy in tiers:
        name = f"from {speed / 16:g} px a frame" if speed else "from rest"
        constants = [found[f"{each} {name}"] for each in ("launch", "pull 1", "pull 2")]
        assert constants == [launch, light / 256, heavy / 256]


@pytest.mark.slow
def test_a_launch_may_grow_with_the_speed_of_the_frame_before():
    trait = traits(LAUNCH_BY_SPEED=1, JUMPS_FIRST=1)[SPEED_JUMPS]
    assert exact(trait)["launch from 2.5 px a frame"] == 4 + 40 * 4 / 256


@pytest.mark.parametrize(("grace", "memory"), [(6, 6), (2, 11)])
def test_grace_and_memory_are_those_of_the_source(grace, memory):
    found = traits(FORGIVING, GRACE_FRAMES=grace, MEMORY_FRAMES=memory)
    assert exact(found[GRACE]) == {"grace": grace}
    assert "off a ledge" in found[GRACE].text
    assert set(exact(found[MEMORY]).values()) == {memory}
    assert found[SECOND].status == "absent"


@pytest.mark.slow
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


@pytest.mark.slow
def test_jumps_in_the_air_are_counted_and_are_not_grace():
    found = traits(AIR_JUMPS=2, ONLY_FALLING=1, ROOM=1, MEMORY=3, MUST_HOLD=1)
    assert exact(found[SECOND])["jumps in the air"] == 2
    assert "of the shortest jump" in found[SECOND].text
    assert found[GRACE].status == "absent"
    assert exact(found[MEMORY]) == {"remembered if let go": 0, "remembered if held": 3}


@pytest.mark.slow
def test_a_memory_that_outlasts_the_fall_is_followed_to_its_end():
    found = traits(AIR_JUMPS=1, AIR_LAUNCH=-0x180, MEMORY=15)
    assert set(exact(found[MEMORY]).values()) == {15}


@pytest.mark.slow
def test_endless_jumps_hide_grace_and_memory():
    found = traits(AIR_JUMPS=99)
    assert "jumps in the air, at least" in exact(found[SECOND])
    assert found[GRACE].status == found[MEMORY].status == "not tested"


@pytest.mark.slow
def test_a_double_tap_a_committed_jump_and_grace_in_a_level_with_no_ledge():
    found = traits(DOUBLE_TAP=1, STEERS=0, GRACE=5)
    assert exact(found["running"])["top speed"] == 2.5
    assert found["running"].text.startswith("After a double tap")
    assert found[AIR].status == "absent"
    assert exact(found[GRACE])["grace"] == 5


@pytest.mark.slow
def test_a_player_who_cannot_go_back_has_no_turn_reported():
    found = traits(ONE_WAY=1)
    assert found["skidding"].status == "not tested"
    assert "turning in the air" not in exact(found[AIR])
    assert exact(found["running"])["top speed"] == 2.5


@pytest.mark.slow
def test_no_run_and_no_slide():
    found = traits(RUNS=0, FRICTION=0x4000, SKID=0x4000)
    assert {found[name].status for name in ("running", "stopping", "skidding")} == {"absent"}


def test_the_traits_of_a_program_that_is_not_exact_are_approximate(own_study):
    whole = own_study[0].subject.whole
    proof = replace(whole.proof, differing=[b"\1"], error=3)
    found = study_traits(replace(own_study[0].subject, whole=replace(whole, proof=proof)))
    assert (found[0].status, found[0].error, found[5].status) == ("approximate", 3, "absent")


def test_with_no_whole_player_nothing_is_measured(own_study):
    found = study_traits(replace(own_study[0].subject, whole=None))
    assert [(trait.status, trait.figures) for trait in found] == [("not tested", ())] * 8


def test_the_text_and_the_page_show_every_trait_and_escape_it():
    odd = Trait("odd", Status.ABSENT, "<b>", (Figure("<i>", 1, "frames"),))
    found = [*traits(RUNNING).values(), odd]
    text, page = describe_traits(found), render("study_traits.html", traits=found)
    assert all(trait.verdict in text and trait.verdict in page for trait in found)
    assert "<b>" not in page and "<i>" not in page and ">1 frame<" in page
