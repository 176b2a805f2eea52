"""The search through one level.

A place is a cell in which the hero has had a footing. It keeps a few moments that differ in speed,
in the lifts' phase or in where the foes are. Again and again, the search picks a place and one of
its moments, rewinds the console to it, and plays a move.
"""

import heapq
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import inf, log2
from random import Random

from subpixel.levelfile import Cell
from subpixel.levels.solver.atlas import cell_of, footing, read_areas
from subpixel.levels.solver.choosing import Chooser
from subpixel.levels.solver.game import BLOCK, ROWS, Game
from subpixel.levels.solver.guide import NO_WAY, Guide, Stand
from subpixel.levels.solver.moments import Moment, Rewinder
from subpixel.levels.solver.moves import Move, Pilot
from subpixel.levels.solver.result import Verdict
from subpixel.levels.solver.stride import measure
from subpixel.presses import Button

FRAMES_PER_EFFORT = 600_000
TRIES_PER_EFFORT = 300
"""Moves from a place near the furthest. The others get a quarter as many."""

_FEWEST_TRIES = 20
_NEAR = 8  # columns
_MOMENTS_IN_A_PLACE = 16
_VARIED_SHARE, _FASTEST_SHARE = 0.25, 0.3  # Of the moves, and of the moments picked.
_FAST = 0.85  # Of the top speed. To get somewhere so fast is to get somewhere new.
_DAWDLING = 900  # Frames that a moment may be later than the first in its place.
_PATIENCE = 25  # Moves without getting nearer, after which the guide is doubted.
_DOUBTS = (2.5, 10.0, 1000.0)
"""For each queue: how many columns of distance it takes to make up for twice the tries."""
_DOUBTED_NO_WAY = 50  # columns: all that the later queues hold against a dead end.
_LONGEST_SCENE = 1200  # Frames without steering, as in a pipe.
_SECOND_JUMP = 8  # Frames after a press of A in which a rise is no bounce.
_A = int(Button.A)
_REST = 40  # Frames that he must survive, for a point to be safe.


@dataclass(frozen=True)
class Found:
    verdict: Verdict
    buttons: bytes
    """To the goal, or else to the furthest safe point."""
    stood: frozenset[tuple[int, Cell]]
    """Every area and cell in which he had a footing."""


@dataclass(eq=False, slots=True)
class _Place:
    stand: Stand
    distance: float
    first_frame: int
    number: int
    moments: dict[Hashable, Moment] = field(default_factory=dict)
    tries: int = 0
    successes: deque[tuple[Moment, Move]] = field(default_factory=lambda: deque(maxlen=4))
    """The latest moves from here that got as near to the goal as `nearest`."""
    nearest: float = inf


class Search:
    """From the game as it is, in the first frame in which the pad steers."""

    def __init__(self, game: Game, effort: float) -> None:
        self._game, self._random = game, Random(0)
        self._first_frame, self._budget = game.frames_played, int(effort * FRAMES_PER_EFFORT)
        self._most_tries = effort * TRIES_PER_EFFORT
        self._areas = read_areas(game)
        self._rewinder = Rewinder(game)
        self._stride = measure(game, self._areas[game.word("area")])
        self._guide = Guide(game, self._areas, self._stride, self._stand())
        self._chooser = Chooser(game, self._guide, self._stride, self._random)
        self._places: dict[Hashable, _Place] = {}
        self._queues: list[list[tuple[float, int, _Place]]] = [[] for _ in _DOUBTS]
        self._nearest, self._stalled = inf, 0
        self._note(self._rewinder.first)

    def run(self, progress: Callable[[int, int], None]) -> Found:
        """This leaves the game where the buttons that it gives lead."""
        verdict, end = self._search(progress)
        if end is None:
            end = self._furthest_safe_moment()
            verdict = verdict if self._guide.has_goal else Verdict.NO_GOAL
        stood = frozenset(place.stand[:2] for place in self._places.values())
        return Found(verdict, end.all_buttons(), stood)

    def _search(self, progress: Callable[[int, int], None]) -> tuple[Verdict, Moment | None]:
        while (spent := self._game.frames_played - self._first_frame) < self._budget:
            progress(spent, self._budget)
            self._stalled += 1
            place = self._next_place(self._stalled % len(_DOUBTS) * (self._stalled > _PATIENCE))
            if place is None:
                return Verdict.OUT_OF_PLACES, None
            if end := self._try_from(place):
                return Verdict.FINISHED, end
        return Verdict.OUT_OF_BUDGET, None

    def _try_from(self, place: _Place) -> Moment | None:
        """Give the last moment, if the move ends at the goal."""
        if place.successes and place.tries > 4 and self._random.random() < _VARIED_SHARE:
            moment, move = self._random.choice(place.successes)
            self._rewinder.go_to(moment)
            move = self._chooser.vary(move)
        else:
            moment = self._pick_moment(place)
            self._rewinder.go_to(moment)
            move = self._chooser.choose(self._stand(), place.tries)
        place.tries += 1
        moment.tries += 1
        end = self._play(moment, move)
        if end is None or self._game.outcome:
            return end
        distance = self._note(end)
        if move.presses and distance < min(place.distance - 1, place.nearest + 2):
            if distance < place.nearest - 2:
                place.successes.clear()
            place.nearest = min(place.nearest, distance)
            place.successes.append((moment, move))
        return None

    def _next_place(self, which: int) -> _Place | None:
        queue = self._queues[which]
        while queue:
            rank, _, place = queue[0]
            is_near = place.distance <= self._nearest + _NEAR
            if place.tries >= max(_FEWEST_TRIES, self._most_tries / (1 if is_near else 4)):
                heapq.heappop(queue)
            elif (now := _rank(place, which)) > rank:
                heapq.heapreplace(queue, (now, place.number, place))
            else:
                return place
        return None

    def _pick_moment(self, place: _Place) -> Moment:
        """The fastest of a few, or else the least tried and then the earliest."""
        few = self._random.choices(list(place.moments.values()), k=3)
        if self._random.random() < _FASTEST_SHARE:
            return max(few, key=lambda moment: moment.speed)
        return min(few, key=lambda moment: (moment.tries, moment.frame))

    def _play(self, moment: Moment, move: Move) -> Moment | None:
        """Note each footing on the way. Give the last moment, unless he is lost by then."""
        game = self._game
        pilot = Pilot(game, self._stride.wind_up, moment.speed, (moment.buttons or b"\0")[-1])
        buttons = bytearray()
        column, y = cell_of(game.x, 0).column, game.y
        was_airborne, is_falling, last_press = game.is_airborne, False, -_SECOND_JUMP

        def now() -> Moment:
            return Moment(moment, bytes(buttons), moment.frame + len(buttons), pilot.speed)

        for held in pilot.buttons(move):
            if held & _A and not (buttons and buttons[-1] & _A):
                last_press = len(buttons)
            game.step(held)
            buttons.append(held)
            has_waited = not game.is_steering and self._sit_out(buttons)
            if game.outcome:
                return now() if game.outcome == game.symbols["CLEARED"] else None
            if has_waited:
                pilot.speed = 0
                break
            if game.is_airborne:
                y, before = game.y, y
                if is_falling and y < before - 1 and len(buttons) - last_press > _SECOND_JUMP:
                    # He has bounced. Go back a frame, in which A still decides how high.
                    buttons.pop()
                    self._rewinder.go_to(moment)
                    game.play(buttons)
                    break
                was_airborne, is_falling = True, y > before or (is_falling and y == before)
            elif was_airborne:
                break
            elif (here := cell_of(game.x, 0).column) != column or len(buttons) % 32 == 0:
                column = here
                if not held & _A:
                    self._note(now())
        return now() if buttons and game.is_steering and game.y < ROWS * BLOCK else None

    def _sit_out(self, buttons: bytearray) -> bool:
        """Wait until the pad steers again. False if that was only a late frame."""
        game, first = self._game, len(buttons)
        while not (game.is_steering or game.outcome) and len(buttons) - first < _LONGEST_SCENE:
            buttons.append(buttons[-1] if len(buttons) - first < 2 else 0)
            game.step(buttons[-1])
        return len(buttons) - first > 2

    def _stand(self) -> Stand:
        game = self._game
        return Stand(game.word("area"), footing(game), game.word("camera_x") // BLOCK)

    def _note(self, moment: Moment) -> float:
        """The game is at that moment now. Give its distance from the goal."""
        game, stand = self._game, self._stand()
        if stand.area not in self._areas:  # The project has doors of its own making.
            self._areas |= read_areas(game)
            self._guide.add_areas(self._areas)
        distance = self._guide.distance(stand)
        is_fast = moment.speed > _FAST * self._stride.speed
        key = stand[:2], int(distance), game.is_airborne, is_fast, self._changes(stand)
        if (place := self._places.get(key)) is None:
            place = self._places[key] = _Place(stand, distance, moment.frame, len(self._places))
            for which, queue in enumerate(self._queues):
                heapq.heappush(queue, (_rank(place, which), place.number, place))
            if distance < self._nearest:
                self._nearest, self._stalled = distance, 0
        if moment.frame <= place.first_frame + _DAWDLING:
            self._add_moment(place, self._circumstances(moment, stand), moment)
        return distance

    def _add_moment(self, place: _Place, key: Hashable, moment: Moment) -> None:
        moments = place.moments
        if key in moments:
            if moments[key].frame <= moment.frame:
                return
            self._rewinder.forget(moments[key])
        elif len(moments) >= _MOMENTS_IN_A_PLACE:
            worst = max(moments, key=lambda each: (moments[each].tries, moments[each].frame))
            if not moments[worst].tries and moments[worst].frame <= moment.frame:
                return
            self._rewinder.forget(moments.pop(worst))
        moments[key] = moment
        self._rewinder.keep(moment)

    def _changes(self, stand: Stand) -> Hashable:
        """What he has done that could open a way."""
        game, area, names = self._game, self._areas[stand.area], self._game.symbols
        column, powered = stand.cell.column, game.byte("powered")
        revealed = tuple(
            cell
            for cell in area.hidden
            if abs(cell.column - column) <= 5
            and cell.column >= stand.camera
            and game.is_solid[game.block(*cell)]
        )
        broken = powered and any(
            kind == names["BRICK"] and not game.is_solid[game.block(across, row)]
            for across in range(max(stand.camera, column - 2), min(area.width, column + 3))
            for row, kind in enumerate(area.columns[across])
        )
        has_item = max(game.slots("walker_state", "MOST_WALKERS")) >= names["SPROUTING"]
        return revealed, powered, broken, has_item

    def _circumstances(self, moment: Moment, stand: Stand) -> Hashable:
        game = self._game
        lifts = game.slots("lift_kind", "MOST_LIFTS")
        return (
            round(moment.speed * 2),
            game.x // 6,
            stand.camera,
            lifts,
            any(lifts) and game.byte("swing_clock") // 32,
            tuple((game.x_of(foe) // 32, game.y_of(foe) // 32) for foe in game.foes()),
            bytes(timer // 32 for timer in game.slots("walker_timer", "MOST_WALKERS")),
        )

    def _furthest_safe_moment(self) -> Moment:
        game = self._game

        def remaining(place: _Place) -> float:
            return self._guide.as_the_crow_flies(*place.stand[:2])

        for place in sorted(self._places.values(), key=remaining):
            for moment in sorted(place.moments.values(), key=lambda each: each.frame):
                self._rewinder.go_to(moment)
                game.play(bytes(_REST))
                is_safe = game.is_steering and not game.outcome and not game.is_airborne
                if is_safe and game.lift_ridden() != game.symbols["FALLER"]:
                    return Moment(moment, bytes(_REST), moment.frame + _REST)
        self._rewinder.go_to(self._rewinder.first)
        return self._rewinder.first


def _rank(place: _Place, which: int) -> float:
    distance = place.distance
    if which and distance >= NO_WAY:
        distance += _DOUBTED_NO_WAY - NO_WAY
    return distance + _DOUBTS[which] * log2(1 + place.tries)
