"""A place for the treadmill, and the ways of going along it: the walk, and perhaps a run."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

from subpixel.study.rule.language import Move, Rule
from subpixel.study.rule.simulator import Simulator
from subpixel.study.scripts import Script
from subpixel.study.subject import Subject
from subpixel.study.traits.leaps import Leaps
from subpixel.study.traits.rig import Pads, Rig, Trace, hold
from subpixel.study.traits.speedometer import Speedometer
from subpixel.study.traits.steering import Steering
from subpixel.study.traits.trait import UntestableError, drift

STEADY = 24
"""Frames over which a speed is averaged, and for which it must not rise to be the top."""

_PATIENCE = (72, 180, 400)
_ELBOW_ROOM = 8
_FRAMES_TRIED = 30


@dataclass(frozen=True)
class Gait:
    name: str
    rig: Rig
    """On the treadmill, ready to set off."""
    extra: int = 0
    """The button that is held all the while."""
    rule: Rule | None = None
    speedometer: Speedometer | None = None
    turns: bool = True
    """The treadmill also runs backwards."""
    fitted: frozenset[Script] = frozenset()
    """The scripts to which a run's rule was fitted."""

    def pads(self, buttons: Script) -> Pads:
        return [self.extra | self.rig.forward * down for down in buttons]

    @property
    def watched(self) -> tuple[int, ...]:
        return self.speedometer.addresses if self.speedometer else ()

    def play(self, pads: Pads) -> Trace | None:
        """None if the player was knocked off the ground."""
        trace = self.rig.play(pads, treadmill=True, watch=self.watched)
        return trace if self.rig.level_for(trace) == len(pads) else None

    def sizes(self, trace: Trace) -> list[int]:
        """The speeds in memory, where they tell more than the moves."""
        return self.speedometer.sizes(trace.memory) if self.speedometer else []

    def with_speedometer(self, state: tuple[int, ...]) -> "Gait":
        if self.climb == self.finer(self.run_up):
            return self
        pads = self.pads((True,) * len(self.climb))
        memory = self.rig.play(pads, treadmill=True, watch=state).memory
        return replace(self, speedometer=Speedometer.find(state, memory, self.climb))

    @cached_property
    def run_up(self) -> list[int]:
        """The moves from rest until the speed has been at its top for a while, or is upset."""
        for length in _PATIENCE:
            trace = self.rig.play(self.pads((True,) * length), treadmill=True)
            moves = trace.across[: self.rig.level_for(trace)]
            if len(moves) < length or max(moves[-STEADY:]) <= max(moves[:-STEADY]):
                break
        return moves

    @property
    def frames_to_top(self) -> int:
        return self.run_up.index(max(self.run_up)) + 1

    @property
    def top_speed(self) -> float:
        """Pixels a frame."""
        return sum(self.run_up[-STEADY:]) / STEADY / self.rig.x_units

    @property
    def delay(self) -> int:
        """Frames by which the direction is seen late."""
        if self.rule is None:
            return next((frame for frame, move in enumerate(self.run_up) if move), 0)
        return self.rule.lag + _moves_first(self.rule)

    @property
    def units(self) -> int:
        """Those of the speed, which may be finer than the position's."""
        return max(self.rule.units if self.rule else 1, self.rig.x_units)

    @property
    def grain(self) -> int:
        return self.rule.grain * self.units // self.rule.units if self.rule else 1

    def finer(self, moves: list[int]) -> list[int]:
        return [move * self.units // self.rig.x_units for move in moves]

    def predict(self, buttons: Script) -> tuple[list[int], list[int]]:
        """By the rule: the move in each frame, and the speed behind it with its hidden bits."""
        if self.rule is None:
            return [], []
        rule, scale = replace(self.rule, skips=()), self.units // self.rule.units
        simulator, early = Simulator(rule), _moves_first(rule)
        coarse = self.units // self.rig.x_units
        moves, speeds = [], []
        for down in buttons:
            before, speed = simulator.state.position * scale, simulator.state.speed
            moves.append(simulator.step(down) * scale // coarse - before // coarse)
            speeds.append(scale * (speed if early else simulator.state.speed))
        hidden = coarse > 1 or self.grain > 1
        return moves, speeds if hidden else moves

    def speeds(self, buttons: Script, seen: list[int]) -> list[int]:
        """The speeds behind the moves that were seen: the rule's, if it gives those moves."""
        moves, speeds = self.predict(buttons)
        return speeds if moves == seen else self.finer(seen)

    def error(self, buttons: Script, seen: list[int]) -> float:
        return drift(self.predict(buttons)[0], seen, self.rig.x_units)

    @cached_property
    def climb(self) -> list[int]:
        """The speeds of the run-up."""
        return self.speeds((True,) * len(self.run_up), self.run_up)

    @property
    def push(self) -> int:
        return usual_change([0, *self.climb[: self.frames_to_top]])

    def steering(self, friction: int = 0, turn: int = 0) -> Steering:
        """The run-up's constants, as a first guess at some other movement's."""
        first = next((speed for speed in self.climb if speed), 0)
        return Steering(self.push, first, max(self.climb), friction, turn, self.grain)


def usual_change(speeds: list[int]) -> int:
    changes = Counter(after - before for before, after in pairwise(speeds) if after != before)
    return changes.most_common(1)[0][0] if changes else 0


def _moves_first(rule: Rule) -> bool:
    return isinstance(rule.modes[0].steps[0].do[0], Move)


def walk_on_a_treadmill(subject: Subject, leaps: Leaps) -> Gait:
    """The walk on a treadmill that has the same room overhead, and if possible on both sides."""
    rig = leaps.rig
    if rig.x is None:
        raise UntestableError("The player's place across was not found.")
    rooms = {track.axis.button: track.room for track in subject.sides}
    ahead, behind = rooms.get(rig.forward, 0), rooms.get(rig.back, 0)
    middle = int((ahead - behind) / 2)
    wanted = max(_ELBOW_ROOM - behind, 0) - max(_ELBOW_ROOM - ahead, 0)
    one_way = []
    for shift in dict.fromkeys((min(wanted, middle, key=abs), 0, 4, -4, 2, 8, -8, 16, -16, 32)):
        spot = rig.moved(forwards=shift)
        arc = leaps.arc(spot, leaps.full.held) if (forwards := _distance(spot)) > 0 else None
        if arc is None or arc.moves != leaps.full.moves:
            continue
        backwards = _distance(spot.turned())
        if 3 * min(forwards, backwards) > 2 * max(forwards, backwards):
            return Gait("walk", spot, rule=subject.walk)
        one_way.append((forwards, spot))
    if not one_way:
        raise UntestableError("No spot near the start has room for a treadmill.")
    return Gait("walk", max(one_way, key=itemgetter(0))[1], rule=subject.walk, turns=False)


def _distance(rig: Rig) -> int:
    """How far a short walk goes on a treadmill here, or 0 if the treadmill upsets it."""
    pads = hold(rig.forward, _FRAMES_TRIED)
    trace = rig.play(pads, treadmill=True)
    held_back = sum(trace.across) < sum(rig.play(pads).across) - rig.x_units
    return 0 if held_back or rig.level_for(trace) < len(pads) else sum(trace.across)
