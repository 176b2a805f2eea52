"""Control in the air: what the directions do between take-off and landing."""

from dataclasses import dataclass, replace
from functools import cache
from random import Random

from subpixel.study.traits.gaits import Gait
from subpixel.study.traits.leaps import SLACK, Leaps
from subpixel.study.traits.rig import Rig, hold
from subpixel.study.traits.steering import LATEST, Course, Steering, fit_steering
from subpixel.study.traits.trait import (
    ACCELERATION,
    SPEED,
    Check,
    Figure,
    Finding,
    UntestableError,
    drift,
    learn,
    px,
)
from subpixel.wording import listed

_SCRIPTS = 8
_BATCHES = 4
_SHORTEST_FLIGHT = 8
_MARGIN = 2
"""Frames after take-off and before landing that may still go by the ground's rule."""


@dataclass(frozen=True)
class _Flight:
    course: Course
    top: int
    """The first of its moves in which the player falls."""

    def part(self, *, falling: bool) -> Course:
        """The frames around the top are in neither part: a game may rest there."""
        course = self.course
        if not falling:
            stop = max(self.top - _MARGIN, 0)
            return replace(course, moves=course.moves[:stop], sizes=course.sizes[:stop])
        return course.since(min(self.top + _MARGIN, len(course.moves)))


def study_air_control(walk: Gait, leaps: Leaps, friction: int | None, turn: int | None) -> Finding:
    """`friction` and `turn` are those on the ground, where they are known."""
    if len(leaps.full.moves) < _SHORTEST_FLIGHT:
        raise UntestableError("The jump is too short to steer in.")
    run_up = walk.pads((True,) * (walk.frames_to_top + SLACK))
    ways = (1, 0, -1) if walk.turns else (1, 0)
    starts = [(walk.rig, 0), (walk.rig.after(run_up, treadmill=True), 1)]
    held = [[_fly(walk, leaps, *start, [way]) for way in ways] for start in starts]
    plain = [flight for flights in held for flight in flights if flight]
    if len(plain) < len(ways) * len(starts):
        raise UntestableError("Something in the level spoils a jump on the treadmill.")
    if all(len({tuple(f.course.moves) for f in flights if f}) == 1 for flights in held):
        if not walk.turns:
            raise UntestableError("Going forwards changes no jump, and the player cannot go back.")
        kept = Figure("speed kept from the walk", plain[-1].course.moves[-1] / walk.units, SPEED)
        return Finding("No direction changes a jump, from rest or from the walk.", (kept,))

    @cache
    def batch(number: int) -> list[_Flight]:
        random = Random(number)
        flights = (
            _fly(walk, leaps, *starts[index % 2], _wander(random, ways, leaps.airtime))
            for index in range(_SCRIPTS)
        )
        return [*(() if number else plain), *filter(None, flights)]

    ground = walk.steering(friction or 0, turn or 0)

    def learnt(falling: bool | None) -> tuple[Steering, Check, list[Course]]:
        def courses(flights: list[_Flight]) -> list[Course]:
            return [f.course if falling is None else f.part(falling=falling) for f in flights]

        model, check = learn(
            lambda cases: fit_steering(cases, ground),
            lambda model, course: drift(model.moves(course), course.moves, walk.units),
            (courses(batch(number)) for number in range(_BATCHES)),
        )
        return model, check, courses(batch(0))

    model, check, seen = learnt(None)
    parts = {"in the air": (model, seen)}
    if check.error:
        rise, fall = learnt(False), learnt(True)
        if not rise[1].error and not fall[1].error:
            parts = {"while rising": (rise[0], rise[2]), "while falling": (fall[0], fall[2])}
            check = min(rise[1], fall[1], key=lambda each: each.scripts)
    known = {"push": ground.push, "top": ground.top, "friction": friction, "turn": turn}
    return _finding(parts, known, walk.units, check)


def _wander(random: Random, ways: tuple[int, ...], length: int) -> list[int]:
    directions: list[int] = []
    while len(directions) < length:
        way = random.choice([way for way in ways if [way] != directions[-1:]])
        directions += [way] * random.randint(2, max(length // 3, 2))
    return directions


def _fly(walk: Gait, leaps: Leaps, rig: Rig, before: int, steered: list[int]) -> _Flight | None:
    """The longest jump. The last direction of `steered` is held to its end."""
    start = leaps.full.delay + _MARGIN + 1
    length = leaps.airtime * 3 // 2 + SLACK
    directions = (hold(before, start) + steered + steered[-1:] * length)[:length]
    pad = {1: rig.forward, 0: 0, -1: rig.back}
    trace = rig.play(
        [rig.jump | pad[way] for way in directions], treadmill=True, watch=walk.watched
    )
    air = leaps.flight(trace)
    if air is None or air.start >= start or air.stop < start + 2 * _MARGIN:
        return None
    top = next((frame for frame in air if trace.down[frame] > 0), air.stop)
    stop = air.stop - _MARGIN
    whole = Course(
        0, [before] * LATEST + directions, walk.finer(trace.across[:stop]), walk.sizes(trace)[:stop]
    )
    course = whole.since(start)
    return _Flight(course, max(top - start, 0))


_TITLES = {"push": "acceleration", "top": "top speed", "friction": "friction", "turn": "turning"}
_PER = {"push": " a frame per frame", "top": " a frame"}


def _finding(
    parts: dict[str, tuple[Steering, list[Course]]],
    ground: dict[str, int | None],
    units: int,
    check: Check,
) -> Finding:
    """A constant that no trial depended on is left out."""
    shown = {
        where: {name: getattr(model, name) for name in _TITLES if model.shows(name, courses)}
        for where, (model, courses) in parts.items()
    }
    sentences = [
        f"{where.capitalize()} {_in_words(model, shown[where], ground, units)}."
        for where, (model, _) in parts.items()
    ]
    figures = (
        Figure(f"{_TITLES[name]} {where}", value / units, SPEED if name == "top" else ACCELERATION)
        for where, constants in [*shown.items(), ("on the ground", ground)]
        for name, value in constants.items()
        if value is not None
    )
    return Finding(" ".join(sentences), tuple(figures), check)


def _in_words(
    model: Steering, shown: dict[str, int], ground: dict[str, int | None], units: int
) -> str:
    def amount(value: int) -> str:
        return f"{value}/{units} px" if units > 1 and value else f"{value} px"

    alike = all(ground[name] == value for name, value in shown.items())
    clauses = []
    for name, value in shown.items():
        other = ground[name]
        beside = "" if other in (None, value) else f" ({amount(other or 0)} on the ground)"
        clauses.append(f"{_TITLES[name]} is {amount(value)}{_PER.get(name, '')}{beside}")
    if model.first >= model.top <= model.friction and model.crosses:
        return f"the player starts, stops and turns at once, at {px(model.top, units)} a frame"
    if not clauses:
        return "the player can be steered"
    return f"{listed(clauses)}" + ", all as on the ground" * alike
