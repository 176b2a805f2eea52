"""Skidding: how the player slows when the opposite direction is held at speed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from subpixel.study.traits.descent import descend, distance
from subpixel.study.traits.gaits import Gait
from subpixel.study.traits.rig import hold
from subpixel.study.traits.stopping import without_rest
from subpixel.study.traits.trait import (
    ACCELERATION,
    FRAMES,
    PIXELS,
    Check,
    Figure,
    Finding,
    UntestableError,
    drift,
    learn,
    px,
)
from subpixel.study.wording import frames

_PATIENCE = (20, 60, 400)
_LATEST = 3
_AT_TOP = 4


@dataclass(frozen=True)
class _Turn:
    speeds: list[int]
    """Just before the turn, and in the next frames had there been none."""
    moves: list[int]
    """From the turn to the last move forwards."""
    sizes: list[int]
    """The speeds behind those, if memory tells more than they do."""


@dataclass(frozen=True)
class _Skid:
    braking: int
    stops_below: int
    lag: int
    grain: int

    def moves(self, turn: _Turn) -> list[int]:
        return [speed & -self.grain for speed in self._speeds(turn)]

    def miss(self, turn: _Turn) -> int:
        hidden = distance(self._speeds(turn)[: len(turn.sizes)], turn.sizes)
        return hidden + distance(self.moves(turn), turn.moves)

    def _speeds(self, turn: _Turn) -> list[int]:
        speeds = turn.speeds[: self.lag + 1]
        while speeds[-1] >= max(self.stops_below, self.braking) and len(speeds) < _PATIENCE[-1]:
            speeds.append(speeds[-1] - self.braking)
        return speeds[1:]


def study_skidding(gaits: list[Gait]) -> tuple[Finding, int | None]:
    """Also gives the walk's deceleration in the walk's units, if it skids."""
    if not gaits[0].turns:
        raise UntestableError("The player cannot be made to go back here.")
    sentences, figures, check = [], [], Check()
    brakings: dict[str, int] = {}
    for gait in gaits:
        if (fastest := _turn(gait, gait.frames_to_top + _AT_TOP)) is None:
            raise UntestableError(f"Something upsets the {gait.name} before the player turns.")
        count, pixels = len(fastest.moves), sum(fastest.moves) / gait.units
        figures += [
            Figure(f"to turn from the {gait.name}", count, FRAMES),
            Figure(f"skid from the {gait.name}", pixels, PIXELS),
        ]
        if count <= gait.delay:
            sentences.append(f"From the {gait.name} the player turns with no skid.")
            continue
        skid, checked = _learn(gait, fastest)
        check += checked
        brakings[gait.name] = skid.braking
        braking = skid.braking / gait.units
        figures.append(Figure(f"deceleration from the {gait.name}", braking, ACCELERATION))
        cut = skid.stops_below > skid.braking + skid.grain
        sentences.append(
            f"From the {gait.name} the player skids {pixels:.4g} px in {frames(count)},"
            f" losing {px(skid.braking, gait.units)} a frame each frame"
            + f", and stops dead once under {px(skid.stops_below, gait.units)} a frame" * cut
            + "."
        )
    finding = Finding(" ".join(sentences), tuple(figures), check if brakings else None)
    return finding, brakings.get(gaits[0].name)


def _turn(gait: Gait, held: int) -> _Turn | None:
    run_up = gait.run_up + gait.run_up[-1:] * (held + _LATEST)
    going_on = gait.speeds((True,) * (held + _LATEST), run_up[: held + _LATEST])
    for length in _PATIENCE:
        trace = gait.play(gait.pads((True,) * held) + hold(gait.extra | gait.rig.back, length))
        if trace is None:
            break
        if min(trace.across[held:]) < 0:
            moves = without_rest(list(takewhile(lambda move: move >= 0, trace.across[held:])))
            sizes = gait.sizes(trace)[held : held + len(moves)]
            return _Turn(going_on[held - 1 :], gait.finer(moves), sizes)
    return None


def _learn(gait: Gait, fastest: _Turn) -> tuple[_Skid, Check]:
    def batches() -> Iterator[list[_Turn]]:
        holds = range(gait.frames_to_top + 3 * _AT_TOP, 1, -1)
        every = max(len(holds) // 6, 3)
        for first in range(3):
            turns = (_turn(gait, held) for held in holds[first::every])
            yield [turn for turn in turns if turn]

    def fit(turns: list[_Turn]) -> _Skid:
        speed, moves = fastest.speeds[0], fastest.moves
        guesses = [
            _Skid(max((speed - moves[-1]) // max(len(moves) - lag, 1), 1), least, lag, gait.grain)
            for lag in range(_LATEST)
            for least in (0, moves[-1] + 1)
        ]
        return descend(
            guesses,
            lambda skid: sum(map(skid.miss, turns)),
            ("braking", "stops_below"),
            {"lag": range(_LATEST + 1)},
        )

    return learn(fit, lambda skid, turn: drift(skid.moves(turn), turn.moves, gait.units), batches())
