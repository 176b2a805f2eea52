"""Which move to try next from a stand: first the plain one, then ever wilder ones."""

from dataclasses import replace
from random import Random

from subpixel.levelfile import Cell
from subpixel.levels.solver.game import BLOCK, Actor, Game
from subpixel.levels.solver.guide import Guide, Stand
from subpixel.levels.solver.moves import Move
from subpixel.levels.solver.stride import LONGEST_JUMP, Stride
from subpixel.levels.solver.terrain import Hop

_LONGEST_WALK = 8  # columns
_LONGEST_APPROACH = 240  # frames
_SWING_FRAMES = 256
_FORESIGHTS = (0, 4, 8, 12, 16, 24)  # frames
_NEAR = 7 * BLOCK  # px


class Chooser:
    """The game must be at the moment that the move is for."""

    def __init__(self, game: Game, guide: Guide, stride: Stride, random: Random) -> None:
        self._game, self._guide, self._stride, self._random = game, guide, stride, random

    def choose(self, stand: Stand, tries: int) -> Move:
        hops = [hop for _, hop in self._guide.ways(stand)]
        if hops and tries == 0:
            return self._walk(stand, hops[0]) if hops[0].is_walk else self._first(stand, hops)
        if not hops or (tries > 3 and self._chance(0.2)):
            move = self._wild()
        elif tries > 1 and self._chance(0.3) and (special := self._special(stand)):
            move = special
        else:
            hop = self._pick(hops, tries)
            if hop.is_walk and self._chance(0.5):
                move = self._walk(stand, hop)
            elif not hop.door and self._chance(0.3):
                move = self._timed(hop, tries)
            else:
                move = self._varied(stand, hop, tries)
        is_lively = bool(self._game.lifts() or (tries > 2 and self._game.foes()))
        if self._chance(0.35 if is_lively else 0.1 if tries > 2 else 0):
            longest = _SWING_FRAMES if is_lively else 16
            move.wait = 4 + 4 * int(self._random.random() ** 2 * longest / 4)
        return move

    def vary(self, move: Move) -> Move:
        """One that is like a move that got somewhere, and may get there in better shape."""
        random, move = self._random, replace(move)
        for change in random.sample(range(7), 2):
            if change == 0 and move.presses:
                held = min(move.presses[0], len(self._stride.jumps[0].heights))
                move.presses = (max(1, held + random.randint(-6, 6)), *move.presses[1:])
            elif change == 1:
                move.brink += random.randint(-5, 5)
                move.until_x = move.until_x and move.until_x + random.randint(-10, 10)
            elif change == 2:
                move.foresight = random.choice(_FORESIGHTS)
            elif change == 3 and isinstance(move.aim, int) and not move.door:
                move.aim = None if self._chance(0.5) else move.aim + random.randint(-12, 12)
            elif change == 4 and move.wait:
                move.wait = max(0, move.wait + 4 * random.randint(-4, 4))
            elif change == 5 and move.presses:
                move.presses = self._presses(False)
            elif change == 6 and move.drift_frames:
                move.drift_frames = max(0, move.drift_frames + random.randint(-4, 4))
            elif move.approach < _LONGEST_APPROACH:
                move.approach = max(0, move.approach + random.randint(-3, 3))
        return move

    def _pick(self, hops: list[Hop], tries: int) -> Hop:
        if tries > 4 and self._chance(0.25):
            return self._random.choice(hops)
        return hops[min(int(self._random.expovariate(0.5)), len(hops) - 1)]

    def _walk(self, stand: Stand, hop: Hop) -> Move:
        """As far as the guide would go on walking."""
        heading = hop.cell.column - stand.cell.column
        for _ in range(_LONGEST_WALK):
            stand = self._guide.after(stand, hop)
            ways = self._guide.ways(stand)
            if not (ways and ways[0][1].is_walk):
                break
            if (hop := ways[0][1]).cell.column - stand.cell.column != heading:
                break
        until_x = stand.cell.column * BLOCK - heading * 4
        return Move(heading, self._stride.can_run, approach=_LONGEST_APPROACH, until_x=until_x)

    def _first(self, stand: Stand, hops: list[Hop]) -> Move:
        """Where the floor goes on the right way, there is no need to brake for one cell of it."""
        hop, onward = hops[0], stand
        heading = self._towards(hop.cell.column * BLOCK)
        for _ in range(_LONGEST_WALK // 2):
            if hop.door or hop.is_goal:
                break
            onward = self._guide.after(onward, hop)
            ahead = Cell(hop.cell.column + heading, hop.cell.row)
            steps = [each for _, each in self._guide.ways(onward) if each.cell == ahead]
            if not (steps and steps[0].is_walk):
                break
            if self._guide.distance(self._guide.after(onward, steps[0])) > self._guide.distance(
                onward
            ):
                break
            hop = steps[0]
        return self._plain(hop)

    def _timed(self, hop: Hop, tries: int) -> Move:
        """One of the measured jumps, from just so far that he lands there with all his speed."""
        random, stride, move = self._random, self._stride, self._plain(hop)
        aim, rise = hop.cell.column * BLOCK, self._game.y - hop.cell.row * BLOCK
        arcs = [arc for arc in stride.jumps + stride.short_jumps if arc.height + 4 >= rise]
        arc = random.choice(arcs or stride.jumps[:1])
        length = stride.speed * (arc.frames_above(rise - 4) - stride.wind_up)
        move.presses, move.aim, move.approach = arc.presses, None, _LONGEST_APPROACH
        move.until_x = aim - move.heading * (int(length) + random.randint(-12, 8))
        move.brink = random.randint(-14, 0)
        if tries > 2 and self._chance(0.4):
            move.back_up = 4 * random.randint(1, 20)
        return move

    def _plain(self, hop: Hop) -> Move:
        game, stride = self._game, self._stride
        aim = hop.door.spot.x if hop.door else hop.cell.column * BLOCK
        move = Move(self._towards(aim), stride.can_run, aim=aim, foresight=4)
        move.door = hop.door.spot if hop.door else None
        is_level = abs(hop.cell.row * BLOCK - game.y) < BLOCK // 2
        if not (is_level and (hop.door or hop.is_goal) and abs(aim - game.x) < 2 * BLOCK):
            move.presses = (stride.jumps[0].apex + 1,)
        return move

    def _varied(self, stand: Stand, hop: Hop, tries: int) -> Move:
        random, game = self._random, self._game
        move = self._plain(hop)
        aim = hop.cell.column * BLOCK
        move.presses = self._presses(hop.cell.row * BLOCK >= game.y)
        move.runs = self._chance(0.8 if self._stride.can_run else 0.1)
        move.foresight = random.choice(_FORESIGHTS)
        if hop.cell in self._guide.terrains[stand.area].area.rides and self._chance(0.8):
            move.aim = self._lift_near(hop.cell) or aim
        elif not hop.door:
            move.aim = None if self._chance(0.25) else aim + random.randint(-10, 10)
        self._vary_run_up(move, aim, tries)
        if hop.cell.row * BLOCK != game.y and self._chance(0.3):  # Round the end of something.
            if abs(aim - game.x) < 3 * BLOCK:
                move.heading = random.choice((-1, 1))
            move.drift = random.choice((0, move.heading, -move.heading))
            move.drift_frames = random.randint(2, 4 + self._stride.jumps[0].apex)
        return move

    def _vary_run_up(self, move: Move, aim: int, tries: int) -> None:
        random, stride = self._random, self._stride
        if tries > 2 and self._chance(0.3):
            move.back_up = 4 * random.randint(1, random.choice((6, 20)))
        if move.back_up or self._chance(0.7):
            is_long = move.back_up or self._chance(0.7)
            move.approach = _LONGEST_APPROACH if is_long else random.randint(1, 16)
            move.brink = random.randint(-14, 6) if move.presses else -12
            longest = stride.speed * len(stride.jumps[-1].heights)
            move.until_x = aim - move.heading * int(longest * random.random() ** 1.5)

    def _special(self, stand: Stand) -> Move | None:
        """At something that the guide does not reckon with: a foe, an item or a block to knock."""
        game, random = self._game, self._random
        names, (column, row) = game.symbols, stand.cell
        aims: list[Actor | int] = [
            each for each in game.foes() + game.lifts() if abs(game.x_of(each) - game.x) < _NEAR
        ]
        for across in range(max(stand.camera, column - 5), column + 6):
            for kind in (game.block(across, row - up) for up in range(1, 7)):
                is_holder = names["HIDDEN_PRIZE"] <= kind <= names["LAST_HOLDER"]
                if is_holder or (kind == names["BRICK"] and game.byte("powered")):
                    aims += [across * BLOCK] * (2 if is_holder else 1)
        if not aims:
            return None
        aim = random.choice(aims)
        x = aim if isinstance(aim, int) else game.x_of(aim)
        move = Move(self._towards(x), self._chance(0.4), aim=aim, presses=self._presses(False))
        move.foresight = random.choice((4, 8, 12, 16))
        if isinstance(aim, int):
            move.runs, move.approach, move.brink = False, _LONGEST_APPROACH, 2
            move.until_x = x - move.heading * random.randint(0, 24)
        else:
            self._vary_run_up(move, x, 0)
        return move

    def _wild(self) -> Move:
        random = self._random
        move = Move(random.choice((-1, 1, 1)), self._chance(0.6), presses=self._presses(True))
        move.approach, move.brink = random.choice((0, 4, 12, 30, 60)), random.randint(-14, 8)
        if self._chance(0.5):
            move.drift, move.drift_frames = move.heading, random.randint(2, 40)
            move.aim = self._game.x + random.randint(-3 * BLOCK, 3 * BLOCK)
        return move

    def _presses(self, may_stay_down: bool) -> tuple[int, ...]:
        random, (plain, *others) = self._random, self._stride.jumps
        if may_stay_down and self._chance(0.15):
            return ()
        if others and self._chance(0.6):
            presses = random.choice(others).presses
            if self._chance(0.5):
                return presses
            return (random.randint(1, len(plain.heights) + 8), *presses[1:])
        if self._chance(0.4):
            return (random.randint(1, plain.apex + 1),)
        return (LONGEST_JUMP if self._chance(0.4) else plain.apex + 1,)

    def _lift_near(self, cell: Cell) -> Actor | None:
        game = self._game
        near = [
            lift
            for lift in game.lifts()
            if abs(game.x_of(lift) - cell.column * BLOCK) <= 4 * BLOCK
            and abs(game.y_of(lift) - (cell.row + 1) * BLOCK) <= 4 * BLOCK
        ]
        return self._random.choice(near) if near else None

    def _towards(self, x: int) -> int:
        return 1 if x >= self._game.x else -1

    def _chance(self, share: float) -> bool:
        return self._random.random() < share
