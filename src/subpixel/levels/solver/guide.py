"""A guess at how far the goal is from anywhere in a level. It orders the search, and bars nothing.

The camera never goes back, so a stand is a cell together with the column at the screen's left edge.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple, TypeVar

from subpixel.levelfile import Cell
from subpixel.levels.solver.atlas import Area, Door, cell_of
from subpixel.levels.solver.game import BLOCK, ROWS, Game
from subpixel.levels.solver.stride import Stride
from subpixel.levels.solver.terrain import HIGHEST_ROW, Hop, Terrain

NO_WAY = 100_000.0
"""Added where the measured jump seems to lead to no goal."""
_SCREEN = 16  # columns
_WALL_COST = 40  # For each cell of a wall, or above the map.

_Vertex = TypeVar("_Vertex", "Stand", tuple[int, int, int])


class Stand(NamedTuple):
    area: int
    cell: Cell
    camera: int


class Guide:
    def __init__(self, game: Game, areas: Mapping[int, Area], stride: Stride, start: Stand) -> None:
        self._game, self._stride = game, stride
        self.terrains: dict[int, Terrain] = {}
        self._lead = game.symbols["CAMERA_LEAD"] // BLOCK + 1
        self._start = start
        self._by_jumps: dict[Stand, float] = {}
        self._by_air: dict[tuple[int, int, int], float] = {}
        self._ways: dict[Stand, list[tuple[float, Hop]]] = {}
        self.add_areas(areas)

    @property
    def has_goal(self) -> bool:
        areas = [terrain.area for terrain in self.terrains.values()]
        return any(area.goals or any(not door.area for door in area.doors) for area in areas)

    def add_areas(self, areas: Mapping[int, Area]) -> None:
        for address, area in areas.items():
            if address not in self.terrains:
                self.terrains[address] = Terrain(self._game, area, self._stride)
        self._by_air = {}

    def distance(self, stand: Stand) -> float:
        """In columns of walking."""
        if stand not in self._by_jumps:
            self._chart(stand)
        if (distance := self._by_jumps[stand]) < inf:
            return distance
        return NO_WAY + self.as_the_crow_flies(stand.area, stand.cell)

    def ways(self, stand: Stand) -> list[tuple[float, Hop]]:
        """Each hop from here with the distance by way of it, the shortest first."""
        if stand not in self._ways:
            ways = [
                (hop.cost + (self.distance(end) if end else 0), hop)
                for hop, end in self._onward(stand)
            ]
            if self.distance(stand) >= NO_WAY:  # Then what counts is to get nearer.
                ways = [(total - hop.cost / 2, hop) for total, hop in ways]
            self._ways[stand] = sorted(ways, key=lambda way: way[0])
        return self._ways[stand]

    def after(self, stand: Stand, hop: Hop) -> Stand:
        """For a hop that does not end the level."""
        if hop.door and hop.door.arrival:
            return self._stand(hop.door.area, cell_of(*hop.door.arrival[:2]), 0)
        return self._stand(stand.area, hop.cell, stand.camera)

    def as_the_crow_flies(self, area: int, cell: Cell) -> float:
        """With no gravity, and through walls at a price. With no goal, to the right end."""
        if not self._by_air:
            self._by_air = self._fly()
        column = min(max(cell.column, 0), self.terrains[area].area.width - 1)
        return self._by_air.get((area, column, min(max(cell.row, HIGHEST_ROW), ROWS - 1)), NO_WAY)

    def _stand(self, area: int, cell: Cell, camera: int) -> Stand:
        last = self.terrains[area].area.width - _SCREEN
        return Stand(area, cell, max(camera, min(cell.column - self._lead, last)))

    def _onward(self, stand: Stand) -> Iterator[tuple[Hop, Stand | None]]:
        for hop in self.terrains[stand.area].hops(stand.cell):
            if hop.cell.column >= stand.camera:
                yield hop, None if hop.is_goal else self.after(stand, hop)

    def _chart(self, first: Stand) -> None:
        """Give a distance to each stand that follows from this one and has none yet."""
        known = self._by_jumps
        comes_from: dict[Stand, list[tuple[float, Stand]]] = defaultdict(list)
        ends, seen = [], {first}
        for stand in (waiting := [first]):
            for hop, end in self._onward(stand):
                if end is None or end in known:
                    ends.append((hop.cost + (known[end] if end else 0), stand))
                    continue
                comes_from[end].append((hop.cost, stand))
                if end not in seen:
                    seen.add(end)
                    waiting.append(end)
        known |= dict.fromkeys(waiting, inf) | _shortest(ends, comes_from)

    def _fly(self) -> dict[tuple[int, int, int], float]:
        comes_from: dict[tuple[int, int, int], list[tuple[float, tuple[int, int, int]]]] = {}
        ends: list[tuple[float, tuple[int, int, int]]] = []
        for address, terrain in self.terrains.items():
            for column in range(terrain.area.width):
                for row in range(HIGHEST_ROW, ROWS):
                    cost = 1 if row >= 0 and terrain.is_open(Cell(column, row)) else _WALL_COST
                    comes_from[address, column, row] = [
                        (cost, (address, column - 1, row)),
                        (cost, (address, column + 1, row)),
                        (cost / 2, (address, column, row - 1)),
                        (cost / 2, (address, column, row + 1)),
                    ]
        for address, terrain in self.terrains.items():
            ends += [(0, (address, *cell)) for cell in sorted(terrain.area.goals)]
            for door in terrain.area.doors:
                mouth = (address, *cell_of(*door.spot[:2]))
                if door.arrival:
                    comes_from.setdefault(_arrival(door), []).append((1, mouth))
                else:
                    ends.append((0, mouth))
        last = self.terrains[self._start.area].area.width - 1
        return _shortest(
            ends or [(0, (self._start.area, last, row)) for row in range(ROWS)], comes_from
        )


def _arrival(door: Door) -> tuple[int, int, int]:
    return (door.area, *cell_of(*(door.arrival or door.spot)[:2]))


def _shortest(
    ends: Iterable[tuple[float, _Vertex]], comes_from: Mapping[_Vertex, list[tuple[float, _Vertex]]]
) -> dict[_Vertex, float]:
    """Dijkstra's method, backwards from the ends."""
    distances: dict[_Vertex, float] = {}
    heap = sorted(end for end in ends if end[0] < inf)
    while heap:
        distance, vertex = heapq.heappop(heap)
        if vertex not in distances:
            distances[vertex] = distance
            for cost, before in comes_from.get(vertex, ()):
                if before not in distances:
                    heapq.heappush(heap, (distance + cost, before))
    return distances
