"""The constants of `player.py`: their names, their bytes, and `--set` for each."""

import json
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from whole_players.game import position
from whole_players.playing import imported, path_in_game, path_of

from subpixel import Cartridge, Console, InputError, Presses
from subpixel.asm import assemble
from subpixel.codegen.sources import source_files
from subpixel.patch import apply_patch
from subpixel.study.editing import patched
from subpixel.study.knobs import Cell
from subpixel.study.lab import Lab
from subpixel.study.lift import lift
from subpixel.study.lift.scripts import mixed_presses
from subpixel.study.places import Places
from subpixel.study.places.lifted import lifted_places
from subpixel.study.places.origins import Origins
from subpixel.study.places.plan import plan
from subpixel.study.places.settings import check_possible
from subpixel.study.summary import in_full

BOOT = Presses.parse("10")
X, Y = position((0x10, 0x11), 16), position((0x12, 0x13), 16)
_SOURCE = """
.header mapper=0
x_low = $10
y_low = $12
speed = $14
flying = $15
pad = $16
age = $17
stride = $18
kept = $0300
.org $C000
.macro advance low
    .local forwards
        ldx #0
        cmp #$80
        bcc forwards
        dex
forwards:
        clc
        adc low
        sta low
        txa
        adc low+1
        sta low+1
.endmacro
reset:  ldx #$FF
        txs
        lda #$40
        sta x_low+1
        lda #0
        sta x_low
        jsr stand
        lda setting
        sta kept
-       bit $2002
        bpl -
-       bit $2002
        bpl -
        lda #$80
        sta $2000
-       jmp -
nmi:    lda #1
        sta $4016
        lsr
        sta $4016
        ldx #8
-       lda $4016
        lsr
        ror pad
        dex
        bne -
        jsr walk
        jsr fly
        rti
walk:   ldy #0
        lda pad
        and #2
        beq +
        iny
+       lda pad
        bmi right
        asl
        bpl done
        lda #0
        sec
        sbc strides,y
        jmp +
right:  lda strides,y
+       advance x_low
done:   rts
fly:    lda flying
        bne pull
        lda pad
        lsr
        bcc done
        inc flying
        lda #0
        sta age
        {launch}
        sta speed
pull:   {pull}
        lda speed
        advance y_low
        cmp #$0C
        bcs stand
        rts
stand:  lda #$0C
        sta y_low+1
        lda #0
        sta y_low
        sta flying
        rts
strides: .byte WALK, RUN
setting: .byte KEPT
arc:    .byte -70, -60, LEAP, -30, -12, -3, 5, 18, 33, 52, 60
.vectors reset=reset, nmi=nmi
"""
SETTINGS = {"WALK": 19, "RUN": 37, "GRAVITY": 5, "KEPT": 5, "JUMP": 75, "CAP": 50, "LEAP": -45}
_LAUNCH = "lda #-JUMP"
_PULL = "lda speed\n clc\n adc #GRAVITY\n sta speed"
WRITINGS = {
    "plain": (_LAUNCH, f"{_PULL}\n bmi +\n cmp #CAP\n bcc +\n lda #CAP\n sta speed\n+"),
    "copied": (_LAUNCH, _PULL.replace("#GRAVITY", "kept")),
    "counted": ("lda #-20", "inc speed"),
    "table": ("", "ldy age\n lda arc,y\n sta speed\n cpy #10\n beq +\n inc age\n+"),
    "worked out": ("lda #$2F\n eor #$9A", _PULL),
}


def built(writing, **changed):
    launch, pull = WRITINGS[writing]
    source = _SOURCE.format(launch=launch, pull=pull)
    return Cartridge.from_bytes(assemble(source, defines=SETTINGS | changed).data)


def booted(cartridge):
    console = Console(cartridge)
    console.play(BOOT)
    return console


@cache
def located(writing):
    lab = Lab(booted(built(writing)))
    lifted = lift(lab.console, X, Y)
    return lifted, Places(tuple(lifted_places(lifted, lab, Origins(lab, BOOT))))


@pytest.mark.parametrize(
    ("writing", "settings", "changed"),
    [
        ("plain", {"LAUNCH_SPEED": -60}, {"JUMP": 60}),
        ("plain", {"PULL": 7}, {"GRAVITY": 7}),
        ("plain", {"FALL_CAP": 41}, {"CAP": 41}),
        ("plain", {"TOP_SPEED": 8, "RUN_TOP_SPEED": 50}, {"WALK": 8, "RUN": 50}),
        ("copied", {"PULL": 9}, {"KEPT": 9}),
        ("table", {"Y_SPEED_TABLE_2": 200}, {"LEAP": -56}),
    ],
)
def test_a_setting_gives_the_changed_sources_game_and_its_program(writing, settings, changed):
    lifted, places = located(writing)
    rewritten = built(writing, **changed)
    assert patched(built(writing), plan(places, settings).edits).prg == rewritten.prg
    check_possible(settings)

    presses = mixed_presses(Random("nobody's seed"), 400)
    paths = []
    for movement in lifted.tuning.changed(lifted.movement, settings), lifted.movement:
        export = imported(source_files(movement))
        paths.append(list(path_of(export.Player(export.TERRAIN), presses)))
    assert paths[0] == path_in_game(booted(rewritten), presses, X, Y) != paths[1]


def test_a_byte_that_the_boot_copies_is_followed_back():
    [byte] = located("copied")[1]["PULL"].bytes
    assert (byte.copied_to, byte.value, byte.immediate) == (0x300, 5, False)


def test_an_increment_can_only_be_turned_off_or_round():
    pull = located("counted")[1]["PULL"]
    assert [byte.instruction for byte in pull.bytes] == ["inc $14"]
    assert (list(pull.settable), pull.confirmed_with) == ([-1, 0, 1], (0,))


def test_a_number_that_the_game_works_out_is_named_but_not_given_bytes():
    lifted, places = located("worked out")
    assert "LAUNCH_SPEED = -75" in source_files(lifted.movement)["player.py"]
    with pytest.raises(InputError, match="LAUNCH_SPEED was not found"):
        plan(places, {"LAUNCH_SPEED": -60})


def test_a_wrong_byte_is_not_confirmed():
    lab = Lab(booted(built("plain")))
    tuning = (lifted := lift(lab.console, X, Y)).tuning
    [figure], [other] = (tuning.tunables[name].figures for name in ("PULL", "LAUNCH_SPEED"))
    figure.sources = (replace(figure.sources[0], cell=Cell(other.sources[0].cell.at)),)
    tuning.tunables["FALL_CAP"].figures[1].sources = ()  # The store is left without its compare.
    places = Places(tuple(lifted_places(lifted, lab, Origins(lab, BOOT))))
    for name in "PULL", "FALL_CAP":
        assert not places[name].found and "not confirmed" in places[name].notes[0]
    assert places["LAUNCH_SPEED"].found


# Our jump cartridge, through the whole study


def test_the_program_and_the_rules_have_one_name_for_each_constant(own_study):
    found, folder = own_study
    ours = {each.variable.name: each.value for each in found.movement.program.constants}
    for part in "jump", "walk":
        rule = {}
        exec((folder / f"export/{part}.py").read_text("utf-8"), rule)
        shared = ours.keys() & rule.keys()
        assert len(shared) >= 4 and all(ours[name] == rule[name] for name in shared)
    assert {"RUN_TOP_SPEED": 40 * 256, "RUN_ACCELERATION": 228, "SKID": -416}.items() < ours.items()
    assert all(found.places[name].found for name in ours)
    check_possible(ours)


def test_the_run_is_set_and_measured_and_the_walk_is_left_alone(own_study):
    found, _ = own_study
    result = found.changed({"RUN_ACCELERATION": 600, "skid": -100})
    moves = {title: (before, after) for title, before, after in result.moves}
    assert moves["Pixels run in 40 frames"][1] > moves["Pixels run in 40 frames"][0] + 10
    assert moves["Pixels slid in a turn"][1] > moves["Pixels slid in a turn"][0] + 10
    assert all(each.before == each.after for each in (*result.jumps, *result.walks))
    assert result.matches_rule and result.following.affected > 40 and len(result.codes) == 4
    record = json.loads(json.dumps(result.to_json()))
    assert record["scripts_differing"] == 0 and record["frames"] == record["frames_alike"] > 10_000


def test_the_verdict_is_of_the_patched_game_itself(own_study):
    found, _ = own_study
    swapped = replace(found.places["SKID"], knob=found.places["FRICTION"].knob)
    study = replace(found)
    places = replace(found.places, constants=(found.places["FRICTION"], swapped))
    vars(study).update(movement=found.movement, places=places)
    result = study.changed({"SKID": -500})
    assert not result.matches_rule and "does not follow the changed program" in result.verdict


def test_the_games_own_value_is_followed_with_an_empty_patch(own_study):
    result = own_study[0].changed({"SKID": -416})
    assert result.matches_rule and not result.edits


def test_two_constants_are_set_together(own_study):
    found, _ = own_study
    settings = {"RUN_TOP_SPEED": 0x3000, "FALL_CAP": 1280}
    result, game = found.changed(settings), found.game.to_bytes()
    for name, value in settings.items():
        game = apply_patch(game, found.changed({name: value}).ips)
    assert apply_patch(found.game.to_bytes(), result.ips) == game
    assert result.matches_rule
    assert "Pixels run" in in_full(replace(found, settings=settings))
