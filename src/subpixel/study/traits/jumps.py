"""The experiments on jumps: by speed, in the air, after a ledge, and pressed too early."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from subpixel.codegen.rule.sentences import pixels
from subpixel.presses import Button
from subpixel.study.traits.across import Gait
from subpixel.study.traits.trait import (
    ACCELERATION,
    FRAMES,
    PIXELS,
    SPEED,
    Figure,
    Finding,
    UntestableError,
)
from subpixel.study.traits.treadmill import Frame, Runner, hold
from subpixel.study.trials import LONGEST_JUMP
from subpixel.study.wording import frames
from subpixel.wording import listed

MOST_COUNTED = 6
"""Jumps in the air, and kinds of jump."""

_TAP, _HOP = 2, 10  # frames
_SOON = 12  # frames, within which a press that works has shown
_EARLIEST = 32  # frames before a landing, or after a ledge
_FAR = 48  # px to a ledge


class Jumper:
    """The highest standing jump, from which the experiments start."""

    def __init__(self, runner: Runner, button: Button) -> None:
        self.runner, self.button = runner, button.value
        played = runner.fork().play(hold(button, LONGEST_JUMP))
        if not (flight := self.flight(played)):
            raise UntestableError("The player does not jump and land on flat ground.")
        self.wind_up, self.landing = flight.start, flight.stop
        self.top = min(each.y for each in played[: flight.stop])

    def flight(self, played: Sequence[Frame]) -> range:
        """The frames of the first stay above the ground."""
        is_up = [each.y < self.runner.standing.start for each in played]
        first = is_up.index(True) if any(is_up) else len(is_up)
        return range(first, is_up.index(False, first)) if not all(is_up[first:]) else range(0)

    def jump(self, runner: Runner, pad: int, held: int) -> list[Frame]:
        """From its take-off, after which the button is held for so many frames more."""
        runner, control = runner.fork(), runner.fork()
        for _ in range(self.wind_up + _SOON):
            if (first := runner.play([pad | self.button]))[0].down < min(
                control.play([pad])[0].down, 0
            ):
                break
        return first + runner.play(hold(pad | self.button, held) + hold(pad, 2 * self.landing))

    def boost(self, runner: Runner, pad: int = 0) -> int | None:
        """Press now. If that throws the player up in the air, the frames that it takes to."""
        pressed, left = (runner.fork().play(hold(pad | n, _SOON)) for n in (self.button, 0))
        apart = 0
        for at, (one, other) in enumerate(zip(pressed, left, strict=True)):
            if runner.hovers_at is None and other.y >= runner.standing.start:
                break
            # Holding the button again may lighten the pull, but that tells only by degrees.
            before, apart = apart, one.down - other.down
            if one.down < 0 and abs(apart - before) > runner.y_units // 2:
                return at
        return None

    def spend_air_jumps(self, runner: Runner) -> int:
        """Of a player in the air, who is kept there. Gives how many there were."""
        runner.hovers_at = self.top // 2
        for count in range(MOST_COUNTED):
            for _ in range(LONGEST_JUMP // _TAP):
                if runner.play(hold(0, _TAP))[-1].down > 0:
                    break
            runner.play(hold(0, _TAP))
            if self.boost(runner) is None:
                return count
            runner.play(hold(self.button, _SOON))
        return MOST_COUNTED

    def in_the_air(self) -> Runner:
        return self.runner.after(hold(self.button, self.wind_up + _HOP))


def speed_jumps(jumper: Jumper, gaits: Sequence[Gait]) -> Finding:
    units, by_speed = jumper.runner.y_units, dict[float, tuple[list[int], ...]]()
    for gait in gaits:
        runner = gait.ready.fork()
        for held in range(gait.frames_to_top + 2):
            pad = gait.forwards if held else gait.extra
            flights = [jumper.jump(runner, pad, each) for each in (jumper.landing, 1)]
            speed = runner.play([gait.forwards])[0].across / runner.x_units if held else 0
            if speed or not by_speed:  # The last at each: a game may go by the frame before.
                by_speed[speed] = tuple(_moves(jumper, each) for each in flights)
    kinds: list[tuple[float, tuple[list[int], ...]]] = []
    for speed, moves in sorted(by_speed.items()):
        if all(moves) and (not kinds or not all(map(_is_alike, moves, kinds[-1][1]))):
            kinds.append((speed, moves))
    if len(kinds) < 2:
        text = "The jump is the same at every speed."
        return Finding(text, (Figure("fastest take-off tried", max(by_speed), SPEED),), False)
    shown = kinds if len(kinds) <= MOST_COUNTED else [kinds[0], kinds[-1]]
    names = [f"from {speed:g} px a frame" if speed else "from rest" for speed, _ in shown]
    heights = [-min(accumulate(moves[0])) / units for _, moves in shown]
    figures = [
        figure
        for name, height, (_, moves) in zip(names, heights, shown, strict=True)
        for figure in (Figure(f"height {name}", height, PIXELS), *_constants(name, moves, units))
    ]
    rises = listed([f"{height:.3g} px {name}" for height, name in zip(heights, names, strict=True)])
    return Finding(
        f"There are {len(kinds)} jumps, by the speed across. It rises {rises}.", (*figures,)
    )


def _moves(jumper: Jumper, played: Sequence[Frame]) -> list[int]:
    """Of a jump, without those that land."""
    return [each.down for each in played[: max(jumper.flight(played).stop - _TAP, 0)]]


def _is_alike(one: list[int], other: list[int]) -> bool:
    """A standing player who sinks may be put back in the frame of the take-off."""
    count = min(len(one), len(other)) - 1
    return any(one[a:][:count] == other[b:][:count] for a, b in ((0, 0), (0, 1), (1, 0)))


def _constants(name: str, moves: tuple[list[int], ...], units: int) -> Iterator[Figure]:
    yield Figure(f"launch {name}", -moves[0][0] / units, SPEED)
    changes = Counter(b - a for each in moves for a, b in pairwise(each) if b > a)
    for number, pull in enumerate((each for each, count in changes.items() if count > _TAP), 1):
        yield Figure(f"pull {number} {name}", pull / units, ACCELERATION)


def second_jump(jumper: Jumper) -> tuple[Finding, int]:
    """It gives the number of jumps in the air too."""
    runner, tries = (
        jumper.runner.after(hold(jumper.button, jumper.wind_up + _TAP)),
        list[tuple[Runner, int | None]](),
    )
    while runner.play(hold(0, 1))[0].y < runner.standing.start and len(tries) < LONGEST_JUMP:
        tries.append((runner.fork(), jumper.boost(runner)))
    works = [at for at, (_, delay) in enumerate(tries) if delay is not None]
    if not works or not (count := jumper.spend_air_jumps(jumper.in_the_air())):
        text = f"A new press on any of {frames(len(tries))} of a jump does not jump again."
        return Finding(text, (Figure("presses tried", len(tries)),), False), 0
    runner, delay = tries[works[len(works) // 2]]
    played = runner.play(hold(jumper.button, jumper.landing))[delay or 0 :]
    height, units = -min(accumulate([each.down for each in played])), runner.y_units
    figures = (
        Figure("jumps in the air" + ", at least" * (count == MOST_COUNTED), count),
        Figure("height", height / units, PIXELS),
        Figure("from the press to the first move", delay or 0, FRAMES),
        Figure("launch", -played[0].down / units, SPEED),
    )
    # While the player rises at about that speed anyway, a jump shows only by being spent.
    early = (each.after(hold(jumper.button, _TAP)) for each, _ in tries[: works[0]])
    first = next((n for n, e in enumerate(early) if jumper.spend_air_jumps(e) < count), works[0])
    when = f"from frame {first + _TAP + 2} of the shortest jump"
    when = "at any time in the air" if first <= _TAP else when
    times = ("once" if count == 1 else f"{count} times") + " or more" * (count == MOST_COUNTED)
    text = (
        f"A new press jumps again {times}, {when}, at {pixels(-played[0].down, units)} a frame. "
        f"That rises {height / units:.3g} px."
    )
    return Finding(text, figures), count


def _check_countable(air_jumps: int) -> None:
    if air_jumps == MOST_COUNTED:
        raise UntestableError("The player can always jump again in the air, which would hide it.")


def grace(jumper: Jumper, air_jumps: int) -> Finding:
    """Frame 1 follows the one that takes the player past the last pixel on which one can stand."""
    _check_countable(air_jumps)
    if not jumper.runner.floor.is_of_cells:
        raise UntestableError("The ground is not made of cells, so it has no edge to walk off.")
    (runner := jumper.runner.fork()).edge = _FAR

    def stands(x: int) -> bool:
        return runner.moved(x - runner.x).play(hold(0, _EARLIEST))[-1].y in runner.standing

    last = next((x - 1 for x in range(_FAR - 24, _FAR + 24) if not stands(x)), None)
    for _ in range(LONGEST_JUMP):
        if last is None or runner.x > last:
            break
        runner.play([Button.RIGHT])
    if last is None or runner.x <= last:
        raise UntestableError("The player does not walk off an edge.")
    runner.hovers_at, count = _SOON, 0
    while count < _EARLIEST and _jumps_as_from_the_ground(jumper, runner, air_jumps):
        runner.play([Button.RIGHT])
        count += 1
    if not count:
        return Finding("A press in the first frame off a ledge does not jump.", (), False)
    at_least = "at least " * (count == _EARLIEST)
    text = f"A press still jumps for {at_least}{frames(count)} after walking off a ledge."
    return Finding(text, (Figure("grace" + ", at least" * bool(at_least), count, FRAMES),))


def _jumps_as_from_the_ground(jumper: Jumper, runner: Runner, air_jumps: int) -> bool:
    """Such a jump leaves all those in the air unspent."""
    runner = runner.fork()
    played = runner.play(hold(Button.RIGHT | jumper.button, jumper.wind_up + _HOP))
    rises = played[-1].y < min(played[0].y, runner.standing.start) - 1
    return rises and (not air_jumps or jumper.spend_air_jumps(runner) == air_jumps)


def _frames_remembered(jumper: Jumper, hover: int) -> tuple[int, int, int]:
    """Of a tap, of a held press, and of the earliest press tried, in a fall made so much longer.

    A press that is remembered for n frames comes n frames before the first that is prompt.
    """
    runner, moments = jumper.in_the_air(), list[Runner]()
    jumper.spend_air_jumps(runner)
    runner.hovers_at, runner.hovers_for = jumper.top, hover
    falls_from = 0
    while runner.y < runner.standing.start and len(moments) < LONGEST_JUMP:
        moments.append(runner.fork())
        if runner.play([0])[0].down <= 0 and not hover:
            falls_from = len(moments) + 1
    first = max(len(moments) - _EARLIEST, min(falls_from, len(moments)))
    moments += (runner.after(hold(0, n)) for n in range(2 * _SOON))

    def take_off(press: int, held: int) -> int | None:
        frames_left = len(moments) - press + _SOON
        played = (
            moments[press]
            .fork()
            .play((hold(jumper.button, held) + [0] * frames_left)[:frames_left])
        )
        ups = (
            at for at, f in enumerate(played, press) if f.down < 0 and f.y < runner.standing.start
        )
        return next(ups, None)

    presses = range(first, len(moments))
    taps, holds = (
        {n: at for n in presses if (at := take_off(n, held))} for held in (1, LONGEST_JUMP)
    )
    if not holds:
        raise UntestableError(f"No press within {2 * _SOON} frames of a landing jumps.")
    ready = min(holds.values()) - min(at - press for press, at in holds.items())
    tapped, kept = (max(ready - min(each, default=ready), 0) for each in (taps, holds))
    return tapped, kept, ready - first


def remembered_press(jumper: Jumper, air_jumps: int) -> Finding:
    """The jump's own fall is tried first: from another height, the landing may be another."""
    _check_countable(air_jumps)
    tapped, kept, tried = _frames_remembered(jumper, 0)
    if kept >= tried:
        tapped, kept, tried = _frames_remembered(jumper, _EARLIEST)
    held_on = jumper.runner.fork().play(hold(jumper.button, 2 * jumper.landing + 2 * _SOON))
    repeats = bool(jumper.flight(held_on[jumper.landing :]))
    again = "It jumps whenever the button is down, with no new press."
    if not tapped and (repeats or not kept):
        text = f"A press up to {frames(tried)} before landing is lost"
        text += f" if it is let go. {again}" if repeats else ", whether tapped or held."
        return Finding(text, (Figure("earliest press tried", tried, FRAMES),), False)

    def within(count: int) -> str:
        when = "at any time in the fall" if count == tried else f"up to {frames(count)} too early"
        return f"A new press {when} jumps as soon as the player can"

    text = f"{within(kept)}, and the button need not stay held."
    if tapped != kept:
        held = again if repeats else f"{within(kept)}, if it is still held."
        text = f"{held} A tap is {f'remembered for {frames(tapped)}' if tapped else 'lost'}."
    figures = (
        Figure(f"remembered if {how}" + ", at least" * (count == tried), count, FRAMES)
        for how, count in (("let go", tapped), ("held", kept))
    )
    return Finding(text, tuple(figures))
