"""The experiments on running, stopping, skidding and steering in the air."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from subpixel.presses import Button
from subpixel.study.traits.trait import (
    ACCELERATION,
    FRAMES,
    PIXELS,
    SPEED,
    Figure,
    Finding,
    UntestableError,
)
from subpixel.study.traits.treadmill import Frame, Runner, Speedometer, hold
from subpixel.study.wording import frames
from subpixel.wording import listed

_STEADY, _PATIENCE = 60, 900  # frames
_HELD_BEFORE = 32
"""Frames. The button may also attack, and that must be over before the player sets off."""
_DOUBLE_TAPS = ((2, 4), (5, 5))
_FASTER = 1.05
_CLEAR_OF_THE_GROUND = 3  # frames
_AT_REST = Frame(0, 0, 0, 0)


@dataclass(frozen=True)
class Gait:
    """A way to go to the right."""

    name: str
    ready: Runner
    extra: int = 0
    """The button that is held with the direction."""

    @property
    def forwards(self) -> int:
        return Button.RIGHT.value | self.extra

    @cached_property
    def run_up(self) -> list[Frame]:
        """From rest, until the player has long gone no faster."""
        runner, played = self.ready.fork(), list[Frame]()
        while len(played) < _PATIENCE and len(played) - _fastest(played) < _STEADY:
            played += runner.play(hold(self.forwards, _STEADY // 2))
        return played

    @cached_property
    def speedometer(self) -> Speedometer:
        return Speedometer(self.ready, self.run_up[-_STEADY:])

    @property
    def frames_to_top(self) -> int:
        return _fastest(self.run_up)

    @property
    def top_speed(self) -> float:
        """Pixels a frame. A game may make 1.5 out of moves of 1 and 2."""
        return max(self.speedometer.speeds(self.run_up[-_STEADY:])) / self.speedometer.units

    def at_top_speed(self) -> tuple[Runner, Frame]:
        runner = self.ready.fork()
        return runner, runner.play(hold(self.forwards, self.frames_to_top + 4))[-1]


def _fastest(played: Sequence[Frame]) -> int:
    """How many frames it takes to the longest move."""
    moves = [0, *_moves(played)]
    return moves.index(max(moves))


def _moves(played: Sequence[Frame]) -> list[int]:
    return [each.across for each in played]


def walking(runner: Runner) -> Gait:
    if not (walk := Gait("walk", runner)).frames_to_top:
        raise UntestableError("The player does not walk to the right on flat ground.")
    return walk


def running(walk: Gait, jump: Button) -> tuple[Finding, Gait | None]:
    walking_speed = Figure("top speed of the walk", walk.top_speed, SPEED)
    ways = list(_ways_to_run(walk.ready, jump))
    faster = (each for each in ways if each[1].top_speed > walk.top_speed * _FASTER)
    how, run = next(faster, ("", None))
    if run is None:
        tried = listed(list(dict.fromkeys(how for how, _ in ways)), "or")
        return Finding(f"The player goes no faster {tried}.", (walking_speed,), False), None
    meter, climb = run.speedometer, run.run_up[: run.frames_to_top]
    push, top = meter.usual_change([_AT_REST, *climb]), round(run.top_speed * meter.units)
    figures = (
        Figure("top speed", run.top_speed, SPEED),
        Figure("acceleration", push / meter.units, ACCELERATION),
        Figure("to top speed", run.frames_to_top, FRAMES),
        walking_speed,
    )
    gain = f"gains {meter.in_words(push)} each frame, up to {meter.in_words(top)}"
    pace = f"goes {meter.in_words(top)} at once" if push == top else gain
    text = f"{how[0].upper()}{how[1:]} the player {pace}. The walk reaches {walk.top_speed:.3g}."
    return Finding(text, figures), run


def _ways_to_run(runner: Runner, jump: Button) -> Iterator[tuple[str, Gait]]:
    for button in (each for each in (Button.B, Button.A) if each is not jump):
        ready = runner.after(hold(button, _HELD_BEFORE))
        yield f"with {button.name} held", Gait("run", ready, button.value)
    for down, up in _DOUBLE_TAPS:
        yield (
            "after a double tap",
            Gait("run", runner.after(hold(Button.RIGHT, down) + hold(0, up))),
        )


def _slide(gait: Gait, pad: int) -> list[Frame]:
    """From top speed: the last frame at that speed, and those up to the last move forwards."""
    runner, last = gait.at_top_speed()
    played = [last]
    while any(each.across > 0 for each in played[-_STEADY // 2 :]):
        if len(played) > _PATIENCE:
            raise UntestableError(
                f"After a {gait.name} the player still moves {_PATIENCE} frames later."
            )
        played += runner.play(hold(pad | gait.extra, _STEADY // 2))
    end = max((at for at, each in enumerate(played) if each.across > 0), default=0) + 1
    return played[:end]


def _slowing(gait: Gait, slide: list[Frame]) -> tuple[int, float, int]:
    """Its frames, its pixels, and the usual loss of speed."""
    pixels = sum(each.across for each in slide[1:]) / gait.ready.x_units
    return len(slide) - 1, pixels, -min(gait.speedometer.usual_change(slide), 0)


def stopping(gaits: Sequence[Gait]) -> Finding:
    return _braking(gaits, 0, ("to stop", "slide", "friction"), "stops dead", "slides")


def skidding(gaits: Sequence[Gait]) -> Finding:
    if all(each.across >= 0 for each in gaits[0].ready.fork().play(hold(Button.LEFT, _STEADY))):
        raise UntestableError("The player cannot go back.")
    titles = "to turn", "skid", "deceleration"
    return _braking(gaits, Button.LEFT.value, titles, "turns at once", "skids")


def _braking(
    gaits: Sequence[Gait], pad: int, titles: tuple[str, str, str], at_once: str, verb: str
) -> Finding:
    sentences, figures = [], list[Figure]()
    for gait in gaits:
        count, pixels, loss = _slowing(gait, slide := _slide(gait, pad))
        meter, (time, distance, rate) = (
            gait.speedometer,
            (f"{t} from the {gait.name}" for t in titles),
        )
        figures += Figure(time, count, FRAMES), Figure(distance, pixels, PIXELS)
        deed = at_once
        if loss:
            figures.append(Figure(rate, loss / meter.units, ACCELERATION))
            deed = f"{verb} {pixels:.4g} px in {frames(count)}, "
            deed += f"losing {meter.in_words(loss)} each frame"
            if (last := meter.speeds(slide)[-1]) > max(2 * loss, meter.units / 2):
                deed += f", and then {at_once} from {meter.in_words(last)}"
        elif count:
            deed = f"goes on for {frames(count)}, and then {at_once}"
        sentences.append(f"From the {gait.name} the player {deed}.")
    return Finding(
        " ".join(sentences), tuple(figures), any(f.unit == ACCELERATION for f in figures)
    )


def air_control(walk: Gait, jump: Button, wind_up: int, top: int) -> Finding:
    """`wind_up` is the frames from the press to leaving the ground, and `top` the jump's pixel."""
    meter, right, left = walk.speedometer, Button.RIGHT.value, Button.LEFT.value

    def flown(runner: Runner, before: int, steering: int, *, waits: bool = False) -> list[Frame]:
        """A jump, and as long a fall as the player can be kept in. Steering may wait for that."""
        runner = runner.fork()
        start = runner.play(hold(jump | before, wind_up + _CLEAR_OF_THE_GROUND))[-1:]
        runner.hovers_at = top // 2
        for _ in range(_PATIENCE * waits):
            if (start := runner.play([jump]))[-1].down > 0:
                break
        played = runner.play(hold(jump | steering, 3 * _STEADY))
        return start + list(takewhile(lambda each: each.y < runner.standing.start, played))

    moving = walk.at_top_speed()[0]
    steered, coasting, turned = (
        flown(walk.ready, 0, right),
        *(flown(moving, right, n) for n in (0, left)),
    )
    if not any(each.across for each in steered) and _moves(coasting) == _moves(turned):
        return Finding("No direction changes a jump once it has begun.", (), False)

    def loss(played: Sequence[Frame]) -> int:
        """A player who stops or turns at once loses all in one frame."""
        onwards = list(takewhile(lambda each: each.across > 0, played))
        return -min(meter.usual_change(onwards + [_AT_REST] * (len(onwards) < len(played))), 0)

    def gain(played: Sequence[Frame]) -> int:
        return meter.usual_change([_AT_REST, *played[: _fastest(played)]])

    in_air = [gain(steered), max(meter.speeds(steered)), loss(coasting), loss(turned)]
    losses = (loss([*_slide(walk, pad), _AT_REST]) for pad in (0, left))
    on_ground = [gain(walk.run_up), round(walk.top_speed * meter.units), *losses]
    names = ["acceleration", "top speed", "friction", "turning"]
    names = names if any(each.across < 0 for each in turned) else names[:-1]
    if (in_a_fall := gain(flown(walk.ready, 0, right, waits=True))) != in_air[0]:
        names.insert(1, "acceleration in a fall")
        in_air.insert(1, in_a_fall)
        on_ground.insert(1, on_ground[0])
    figures = tuple(
        Figure(
            f"{name} {where}", value / meter.units, SPEED if name == "top speed" else ACCELERATION
        )
        for where, values in (("in the air", in_air), ("on the ground", on_ground))
        for name, value in zip(names, values, strict=False)
    )
    others = [
        f"{name} is {meter.in_words(air)}, not {meter.in_words(ground)}"
        for name, air, ground in zip(names, in_air, on_ground, strict=False)
        if air != ground
    ]
    if not others:
        return Finding("The player steers in the air as on the ground.", figures)
    return Finding(f"In the air {', and '.join(others)}.", figures)
