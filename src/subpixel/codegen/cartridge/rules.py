"""The standing jump and the walk in 6502: as a cartridge of their own, and as a game's feel."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from subpixel.analysis import algebra as al
from subpixel.analysis.expressions import FALSE, TRUE, Expr, const, variable
from subpixel.analysis.program import Program, renamed
from subpixel.analysis.statements import Assign, Block, If, Section, Statement, assigned
from subpixel.cartridge import Region
from subpixel.codegen.cartridge.routines import compiled
from subpixel.codegen.cartridge.source import cartridge_source, rendered, template
from subpixel.codegen.cartridge.storage import Labels, bounds
from subpixel.codegen.movement import BUTTONS, Constant, Field, Kind, Level, Movement, Sort
from subpixel.codegen.rule.falling import CLEARANCE, Falling, endless_fall
from subpixel.codegen.rule.playing import start_of, states
from subpixel.codegen.rule.program import DIRECTION, DOWN, GROUND, Rule
from subpixel.codegen.rule.sentences import Voice
from subpixel.errors import InputError
from subpixel.presses import Button

_START_X, _FLOOR = 120, 208  # px
_HEIGHT = 16  # px, of the square
_SPARE_ZERO_PAGE, _SPARE_RAM = 24, 400
_DEEPEST = 15  # px: the engine lets the hero sink this far into a floor
_FASTEST = 8  # px a frame: the engine may miss a wall or a floor beyond it
_PATIENCE = 400  # frames

_DEPTH, _MOVE = (variable(name, -0x8000, 0x7FFF) for name in ("the depth", "the move"))
_AIRBORNE, _RISING, _TOOK_OFF = (
    variable(name, 0, 1) for name in ("in air", "is rising", "took off")
)


def standing_source(
    game: str, region: Region, jump: Rule, walk: Rule | None, *, inexact: Sequence[str] = ()
) -> str:
    """The text of a `rebuilt.s` in which a square walks and jumps on a floor that wraps round."""
    movement, jump, walk = _together(game, region, jump, walk)
    body: Block = (Section("One frame of the jump.", _frame(jump), "jump"),)
    x = const(_START_X)
    if walk:
        wrap = Assign(walk.position, al.mod(walk.position, walk.bits + 8))
        body += (Section("One frame of the walk.", (*_frame(walk), wrap), "walk"),)
        x = al.mod(al.add(al.shr(walk.position, walk.bits), x), 8)
    floor = Kind("SOLID", 1, "#", "only drawn: the player never asks")
    level = Level((Kind("AIR", 0, ".", ""), floor), ("#" * 32,) * 4, 8, top=_FLOOR)
    y = al.add(al.shr(jump.position, jump.bits), _FLOOR - _HEIGHT)
    notes = [f"It has only the standing jump{' and the walk' * bool(walk)}, and A jumps."]
    notes += (f"The {each} is not exact." for each in inexact)
    return cartridge_source(replace(movement, body=body, x=x, y=y, level=level), notes)


def feel_source(game: str, jump: Rule, walk: Rule | None, *, inexact: Sequence[str] = ()) -> str:
    """The text of a game/feel.s. Raises `InputError` for a jump that never comes down."""
    limits = [_limit(each) for each in (jump, walk) if each]
    movement, jump, walk = _together(game, Region.NTSC, jump, walk)
    if (falling := Falling.of(jump)) is None:
        raise InputError(
            "the study's jump does not rise and come down again, so no level could be played",
            mend="Study the game again, from a boot that ends on clear, level ground.",
        )
    entries = [
        Section("As at the end of the game's boot.", _setting(_starts(movement.fields)), "stand"),
        Section(
            "One frame, `the_depth` below the floor.", _hero_jump(jump, falling, limits[0]), "jump"
        ),
        Section("As at the top of a jump.", _setting(falling.off_a_ledge), "fall"),
        Section("His head has hit a ceiling.", _setting(falling.under_a_ceiling), "bump"),
    ]
    if walk:
        entries += (
            Section("One frame across.", _hero_walk(walk, limits[1]), "walk"),
            Section("A wall has stopped him.", _setting(_starts(walk.fields[1:])), "halt_walk"),
        )
    labels = Labels(["pointer:", "mirror_byte:"])
    shared = _DEPTH, _MOVE, _AIRBORNE, _RISING, _TOOK_OFF
    movement = replace(movement, sorts={**movement.sorts, **dict.fromkeys(shared[2:], Sort.TRUTH)})
    code = compiled(
        movement, entries, labels, shared=shared, zero_page=_SPARE_ZERO_PAGE, ram=_SPARE_RAM
    )
    text = template("flat_feel.s.jinja")
    return rendered(text, movement, code=code, walk=walk, inexact=inexact)


def _together(
    game: str, region: Region, jump: Rule, walk: Rule | None
) -> tuple[Movement, Rule, Rule | None]:
    """A movement with the fields and constants of both, and the two with names that differ."""
    jump = _renamed(jump, ())
    walk = walk and _renamed(walk, jump.constants)
    rules = [each for each in (jump, walk) if each]
    movement = replace(
        jump.as_movement(),
        game=game,
        region=region,
        fields=tuple(field for each in rules for field in each.fields),
        constants=tuple(dict.fromkeys(constant for each in rules for constant in each.constants)),
        sorts={name: sort for each in rules for name, sort in each.as_movement().sorts.items()},
    )
    return movement, jump, walk


def _renamed(rule: Rule, others: Sequence[Constant]) -> Rule:
    """With its sentences, which are made first because they call the speed by its name."""
    names = {
        name: variable(f"{rule.axis}_{name.name}", name.low, name.high)
        for name in assigned(rule.body) | {each.variable for each in rule.fields}
    }
    names[rule.position] = variable(f"{rule.axis}_position", rule.position.low, rule.position.high)
    taken = {each.variable for each in others if each not in rule.constants}
    names |= {e: variable(f"WALK_{e.name}", e.low, e.high) for e in taken}
    body = renamed(Program(Voice(rule, "A").annotated(rule.body), {}, {}), names).body
    return replace(
        rule,
        body=body,
        fields=tuple(replace(each, variable=names[each.variable]) for each in rule.fields),
        constants=tuple(
            replace(c, variable=names.get(c.variable, c.variable)) for c in rule.constants
        ),
        sorts={names.get(name, name): sort for name, sort in rule.sorts.items()},
    )


def _frame(rule: Rule) -> Block:
    """With its inputs taken from the pad, and the ground at 0."""
    a, left, right = (
        al.truth(al.and_(BUTTONS, const(each.value)))
        for each in (Button.A, Button.LEFT, Button.RIGHT)
    )
    if rule.axis == "x":
        return Assign(DIRECTION, al.subtract(right, left)), *rule.body
    return Assign(DOWN, a), *renamed(Program(rule.body, {}, {}), {GROUND: FALSE}).body


def _starts(fields: Sequence[Field]) -> dict[Expr, int]:
    return {each.variable: each.start for each in fields}


def _setting(values: Mapping[Expr, int]) -> Block:
    return tuple(Assign(name, const(value)) for name, value in values.items())


def _hero_jump(jump: Rule, falling: Falling, limit: range | None) -> Block:
    """The rule knows only flat ground, so it is told of the floor that is under the hero now."""
    highest, deepest = falling.standing[0], falling.standing[-1]
    pixel, start = al.shr(jump.position, jump.bits), variable("first_pixel", -0x80, 0x7F)
    after, is_sunk = al.add(_DEPTH, _MOVE), al.less(const(deepest), _DEPTH)
    is_up = al.less(after, const(highest))
    stands, is_rising = al.is_zero(_AIRBORNE), al.truth(_RISING)
    is_clear = al.any_of([al.less(_DEPTH, const(-CLEARANCE)), al.all_of([is_rising, is_sunk])])
    # He hangs still at the top, where a second jump may begin. In one frame he may only be skipped.
    still = variable("frames_still", 0, 0xFF)
    is_again = al.all_of([al.less(TRUE, still), al.less(_MOVE, const(-1))])
    is_thrown = al.any_of([al.not_(is_rising), is_again])
    lift = Assign(_MOVE, al.scale(_DEPTH, -1, deepest)), Assign(start, const(deepest))
    fall = If(al.less(_DEPTH, const(highest)), _setting(falling.off_a_ledge), (If(is_sunk, lift),))
    place = al.total([(start, jump.units), (al.mod(jump.position, jump.bits), 1)])
    return (
        Assign(_MOVE, FALSE),
        Section(
            "A floor that is far down, or that he rises through, is kept at a distance.",
            (If(is_clear, (Assign(start, const(-CLEARANCE)),), (Assign(start, _DEPTH),)),),
        ),
        Section(
            "The floor may have gone from under him, or risen into him.", (If(stands, (fall,)),)
        ),
        Assign(jump.position, place),
        *_limited(jump, limit),
        *_frame(jump),
        Assign(_MOVE, al.total([(_MOVE, 1), (pixel, 1), (start, -1)])),
        Assign(_TOOK_OFF, al.all_of([is_thrown, al.less(_MOVE, FALSE), is_up])),
        If(al.truth(_MOVE), (Assign(still, FALSE),), (Assign(still, al.mod(al.add(still, 1), 8)),)),
        If(al.truth(_TOOK_OFF), (Assign(_RISING, TRUE),)),
        If(al.any_of([al.less(FALSE, _MOVE), al.is_zero(pixel)]), (Assign(_RISING, FALSE),)),
        Assign(_AIRBORNE, al.any_of([is_up, is_rising])),
        If(
            al.all_of([al.not_(is_rising), al.less(const(_DEEPEST), after)]),
            (Assign(_MOVE, al.scale(_DEPTH, -1, _DEEPEST)),),
        ),
    )


def _hero_walk(walk: Rule, limit: range | None) -> Block:
    position = walk.position
    return (
        Assign(position, al.mod(position, walk.bits)),
        *_limited(walk, limit),
        *_frame(walk),
        Assign(_MOVE, al.shr(position, walk.bits)),
    )


def _limit(rule: Rule) -> range | None:
    """For its speed, if a long fall or walk would be too fast for the engine or would overflow."""
    if rule.speed is None:
        return None
    speed, (least, most) = rule.speed.variable, bounds(rule.speed.variable)
    held = [start_of(rule, 1), *states(rule, [[0] * 8 + [1] * _PATIENCE])]
    moves = np.diff([each[rule.position][0] for each in held]).tolist()
    fastest, speeds = _FASTEST * rule.units, [int(each[speed][0]) for each in held[1:]]
    if rule.axis == "y" and (falling := Falling.of(rule)):
        fastest = max(fastest, *moves)
        top = held[0] | {name: np.array([value]) for name, value in falling.off_a_ledge.items()}
        fall = list(endless_fall(rule, top, np.zeros(1, np.int64), _PATIENCE))
        moves, speeds = [int(move[0]) for move, _ in fall], [int(s[speed][0]) for _, s in fall]
    for frame, (move, value) in enumerate(zip(moves, speeds, strict=True)):
        if frame > 2 and (not 0 <= move <= fastest or not least <= value <= most):
            edge = speeds[frame - 2]
            sides = (least, edge) if edge > 0 else (edge, most)
            return range(*((-abs(edge), abs(edge)) if rule.axis == "x" else sides))
    return None


def _limited(rule: Rule, limit: range | None) -> Iterator[Statement]:
    if limit is not None:
        speed = next(e.variable for e in rule.fields if e.variable.name == f"{rule.axis}_speed")
        low, high = const(limit.start), const(limit.stop)
        below = If(al.less(speed, low), (Assign(speed, low),))
        above = If(al.less(high, speed), (Assign(speed, high),), (below,))
        yield Section("The game has no limit here, and the engine needs one.", (above,))
