"""A remembered press: one made before landing that jumps as soon as the player can."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from subpixel.study.traits.leaps import SLACK, Leaps
from subpixel.study.traits.rig import Hover, Rig, hold
from subpixel.study.traits.second_jump import MOST_COUNTED, AirJumps
from subpixel.study.traits.trait import FRAMES, Figure, Finding, UntestableError, learn
from subpixel.study.wording import frames

_EARLIEST = 32
_RECOVERY = 12
"""Frames after a landing within which the next jump is looked for."""
_KEPT = 255
"""As a hold or a memory: one that has no end."""
_REPEATS = "A button that is down on landing jumps, even if it has been held since the last jump"


@dataclass(frozen=True)
class _Try:
    """Frames are counted from the landing."""

    press: int
    held: int
    take_off: int | None
    flush: bool
    """The last move of the fall ended on the ground, and was not cut short."""


@dataclass(frozen=True)
class _Memory:
    ready: int
    """The first frame in which a press jumps without waiting."""
    delay: int
    tapped: int
    """Frames before that in which a press counts."""
    kept: int
    """The same, if the button is still down."""
    must_sink: bool
    """After a flush landing the game needs another frame to find the ground."""

    def take_off(self, attempt: _Try) -> int | None:
        ready = self.ready + (self.must_sink and attempt.flush)
        early = ready - attempt.press
        if early > (self.kept if attempt.held > early else self.tapped):
            return None
        return max(attempt.press, ready) + self.delay


@dataclass(frozen=True)
class _Fall:
    """A jump whose button has been let go, and which has no jump left in the air."""

    leaps: Leaps
    rig: Rig
    length: int
    hover: Hover | None

    def attempt(self, early: int, held: int) -> _Try | None:
        """The landing is the trial's own, for a held button may slow the fall."""
        leaps, press = self.leaps, self.length - early
        if press < 0:
            return None
        end = self.length + max(early, 0) // 2 + leaps.full.delay + _RECOVERY + SLACK
        pads = hold(0, press) + hold(self.rig.jump, held) + hold(0, end)
        trace = self.rig.play(pads[:end], hover=self.hover)
        if (air := leaps.flight(trace)) is None:
            return None
        rising = (
            f for f in range(air.stop, end) if trace.ys[f] < leaps.level and trace.down[f] < 0
        )
        take_off = next(rising, None)
        late = None if take_off is None else take_off - air.stop
        return _Try(press - air.stop, held, late, trace.down[air.stop] >= trace.down[air.stop - 1])


def study_remembered_press(leaps: Leaps, air_jumps: AirJumps) -> Finding:
    if air_jumps.count == MOST_COUNTED:
        raise UntestableError("Every press in the air is spent on another jump.")
    rise = leaps.full.delay + sum(move < 0 for move in leaps.full.moves)
    held = max(rise * 2 // 3, leaps.tap)
    tries = _sweep(_fall(leaps, air_jumps, held))
    memory = _fit(tries)
    repeats = memory.kept == _KEPT and _repeats(leaps)
    # A memory that lasts the whole fall may still have an end, which a longer fall would show.
    if longer := memory.tapped == _KEPT or (memory.kept == _KEPT and not repeats):
        tries = _sweep(_fall(leaps, air_jumps, held, longer=True))
        memory = _fit(tries)
    tried = -min(each.press for each in tries)
    if not memory.kept or (repeats and not memory.tapped):
        text = f"A press up to {frames(tried)} before landing is lost"
        text += f" if it is let go. {_REPEATS}." if repeats else ", whether tapped or held."
        return Finding(text, (Figure("earliest press tried", tried, FRAMES),))

    def batches() -> Iterator[list[_Try]]:
        yield tries
        for first in (rise // 2, rise + 1):
            other = _fall(leaps, air_jumps, max(first, leaps.tap + 1), longer=longer)
            edges = {limit + by for limit in (memory.tapped, memory.kept) for by in (-1, 0, 1, 2)}
            earlies = sorted({edge - memory.ready for edge in edges if edge < _KEPT // 2} | {3, 7})
            found = (other.attempt(*each) for each in product(earlies, (leaps.tap + 1, _KEPT)))
            yield [each for each in found if each]

    memory, check = learn(_fit, lambda model, each: _error(leaps, model, each), batches())
    figures = (
        Figure(f"remembered if {how}, at least", tried + memory.ready, FRAMES)
        if count == _KEPT
        else Figure(f"remembered if {how}", count, FRAMES)
        for how, count in (("let go", memory.tapped), ("held", memory.kept))
    )
    return Finding(_in_words(memory, repeats), tuple(figures), check)


def _sweep(fall: _Fall) -> list[_Try]:
    earliest = min(fall.length, _EARLIEST)
    every = 1 if fall.hover else 2
    earlies = [*range(SLACK - _RECOVERY, min(earliest, 12)), *range(12, earliest, every), earliest]
    tries = [
        each
        for early in earlies
        for held in (fall.leaps.tap, _KEPT)
        if (each := fall.attempt(early, held))
    ]
    if all(each.take_off is None for each in tries):
        raise UntestableError(f"No press within {_RECOVERY - SLACK} frames of a landing jumps.")
    return tries


def _fall(leaps: Leaps, air_jumps: AirJumps, held: int, *, longer: bool = False) -> _Fall:
    rig = leaps.rig
    spending = (air_jumps.press or []) * air_jumps.count
    pads = spending + hold(rig.jump, held) + hold(0, max(leaps.full.delay + 2 - held, 2))
    let_go = rig.after(pads, hover=leaps.hover(len(air_jumps.press)) if air_jumps.press else None)
    hover = replace(leaps.hover(0), stop=_EARLIEST) if longer else None
    air = leaps.flight(let_go.play(hold(0, 2 * leaps.airtime + _EARLIEST * longer), hover=hover))
    if air is None or air.start:
        raise UntestableError("A jump that is let go does not come down where it began.")
    return _Fall(leaps, let_go, air.stop, hover)


def _fit(tries: list[_Try]) -> _Memory:
    def from_sinking(attempt: _Try) -> _Try:
        take_off = None if attempt.take_off is None else attempt.take_off - attempt.flush
        return replace(attempt, press=attempt.press - attempt.flush, take_off=take_off)

    models = _read_off(tries), replace(_read_off([*map(from_sinking, tries)]), must_sink=True)
    return min(models, key=lambda model: sum(model.take_off(t) != t.take_off for t in tries))


def _read_off(tries: list[_Try]) -> _Memory:
    jumps = [(each, each.take_off) for each in tries if each.take_off is not None]
    delay = min(take_off - each.press for each, take_off in jumps)
    ready = min(take_off for _, take_off in jumps) - delay
    waits = [(ready - each.press, each.held) for each, _ in jumps]
    tapped = max((early for early, held in waits if held <= early), default=0)
    kept = max(early for early, _ in waits)
    lost = [(ready - each.press, each.held) for each in tries if each.take_off is None]
    if kept and not any(held > early > kept for early, held in lost):
        kept = _KEPT
    if tapped and not any(early > tapped for early, _ in lost):
        tapped = _KEPT
    return _Memory(ready, delay, tapped, kept, must_sink=False)


def _error(leaps: Leaps, memory: _Memory, attempt: _Try) -> float:
    """How far a jump would have gone in the frames by which its take-off was missed."""
    predicted = memory.take_off(attempt)
    if predicted == attempt.take_off:
        return 0
    if predicted is None or attempt.take_off is None:
        return leaps.full.rise / leaps.rig.y.units
    return -min(leaps.full.moves) * abs(predicted - attempt.take_off) / leaps.rig.y.units


def _repeats(leaps: Leaps) -> bool:
    trace = leaps.rig.play(hold(leaps.rig.jump, leaps.airtime + leaps.full.delay + _RECOVERY))
    return min(trace.ys[leaps.airtime + 1 :]) < leaps.level


def _in_words(memory: _Memory, repeats: bool) -> str:
    def within(count: int) -> str:
        when = "at any time in the fall" if count == _KEPT else f"up to {frames(count)} too early"
        if count < memory.ready:
            return f"A new press in the last {frames(count)} of those jumps at their end"
        then = "as soon as the player can" if memory.ready > 1 else "on landing"
        return f"A new press {when} jumps {then}"

    wait = f"For {frames(memory.ready)} after landing nothing jumps. " * (memory.ready > 1)
    if memory.tapped == memory.kept:
        return f"{wait}{within(memory.tapped)}, and the button need not stay held."
    held = _REPEATS if repeats else f"{within(memory.kept)} if it is still held"
    if not memory.tapped:
        return f"{wait}{held}, and a tap is lost."
    return f"{wait}{held}, and a tap is remembered for {frames(memory.tapped)}."
