"""Playing a rule without a console, on many scripts at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from subpixel.analysis.evaluation import Lanes, Run
from subpixel.analysis.expressions import Expr
from subpixel.codegen.rule.program import GROUND, Rule

State = dict[Expr, Lanes]
Pads = Sequence[int]
"""For each frame: whether the jump's button is down, or the walk's direction."""


def start_of(rule: Rule, lanes: int) -> State:
    values = {each.variable: each.start for each in rule.fields}
    values |= {each.variable: each.value for each in rule.constants}
    return {name: np.full(lanes, value, np.int64) for name, value in values.items()}


def stepped(rule: Rule, state: Mapping[Expr, Lanes], pads: Lanes, ground: Lanes | int = 0) -> State:
    inputs = {rule.inputs[0]: pads, GROUND: np.broadcast_to(ground, len(pads))}
    after = Run(rule.body, {**state, **inputs}).variables
    return {name: after[name] for name in state}


def states(rule: Rule, scripts: Sequence[Pads]) -> Iterator[State]:
    """After each frame of the longest script. The others go on with nothing pressed."""
    pads = np.zeros((max(map(len, scripts)), len(scripts)), np.int64)
    for lane, script in enumerate(scripts):
        pads[: len(script), lane] = script
    state = start_of(rule, len(scripts))
    for each in pads:
        yield (state := stepped(rule, state, each))


def paths(rule: Rule, scripts: Sequence[Pads]) -> list[Lanes]:
    """For each script, the position after each of its frames."""
    positions = np.array([each[rule.position] for each in states(rule, scripts)])
    return [positions[: len(script), lane] for lane, script in enumerate(scripts)]


class Gauge(NamedTuple):
    """What a variable that holds a speed is worth."""

    units: float
    """Of it, to a pixel a frame."""
    sign: int
    """1 if it grows with the position, -1 if against it, and 0 if it is only a size."""

    @classmethod
    def of(cls, speeds: Lanes, moves: Lanes, units: int) -> Self | None:
        """From its values, and the moves of the same frames. None if they are not in proportion."""
        speeds, moves = speeds[moves != 0], moves[moves != 0]
        if not speeds.any():
            return None
        ratio = np.abs(speeds).sum() / np.abs(moves).sum()
        scale = 2.0 ** round(np.log2(ratio))
        if not 0.8 < ratio / scale < 1.25:
            return None
        agreement = np.mean(np.sign(speeds * moves))
        return cls(scale * units, int(np.sign(agreement)) if abs(agreement) > 0.7 else 0)


def gauge_of(rule: Rule) -> Gauge | None:
    """Of its `speed`, in a long jump or in a walk each way."""
    if rule.speed is None:
        return None
    holds = (1,) if rule.axis == "y" else (1, -1)
    played = [start_of(rule, len(holds)), *states(rule, [[0] * 8 + [n] * 60 for n in holds])]
    speeds, places = (
        np.array([s[e] for s in played]) for e in (rule.speed.variable, rule.position)
    )
    moves = np.diff(places, axis=0)
    if rule.axis == "y":  # A landing moves the player by something else.
        moves *= (places[1:] < -rule.units) & (places[:-1] < -rule.units)
    return Gauge.of(speeds[1:].ravel(), moves.ravel(), rule.units)
