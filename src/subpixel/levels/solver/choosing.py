"""Which move to try next from a stand: first the plain one, then ever wilder ones."""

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
_NEAR = 7 * BLOCK  # px


class Chooser:
    """The game must be at the moment that the move is for."""

    def __init__(self, game: Game, guide: Guide, stride: Stride, random: Random) -> None:
        self._game, self._guide, self._stride, self._random = game, guide, stride, random

    def choose(self, stand: Stand, tries: int) -> Move:
        hops = [hop for _, hop in self._guide.ways(stand)]
        if hops and tries == 0:
            return self._walk(stand, hops[0]) if hops[0].is_walk else self._plain(hops[0])
        if not hops or (tries > 3 and self._chance(0.2)):
            move = self._wild()
        elif tries > 1 and self._chance(0.3) and (special := self._special(stand)):
            move = special
        else:
            hop = self._pick(hops, tries)
            if hop.is_walk and self._chance(0.5):
                move = self._walk(stand, hop)
            else:
                move = self._varied(stand, hop, tries)
        if self._chance(0.4 if self._game.lifts() else 0.15 if tries > 2 else 0):
            longest = _SWING_FRAMES if self._game.lifts() or self._game.foes() else 16
            move.wait = 4 + 4 * int(self._random.random() ** 2 * longest / 4)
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
        move.foresight = random.choice((0, 4, 8, 12, 16, 24))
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
            move.approach = _LONGEST_APPROACH if move.back_up or self._chance(0.7) else 16
            move.approach = random.randint(1, 16) if move.approach == 16 else move.approach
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
