"""Running `player.py` itself, so that what is proved and measured is what a user takes home."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from types import ModuleType, SimpleNamespace
from typing import Any

from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import MOST_TURNS
from subpixel.analysis.expressions import const, variable
from subpixel.analysis.statements import Assign, Block, If, Repeat, Statement, Stop, length, mapped
from subpixel.codegen.dialects import PYTHON
from subpixel.codegen.movement import Movement
from subpixel.codegen.sources import source_files


def _bounded(statement: Statement) -> Block:
    """A loop that would not end stops instead, and so fails its script."""
    if not isinstance(statement, Repeat):
        return (statement,)
    turns = variable(f"turns_{length((statement,))}", 0, MOST_TURNS)
    counting = (
        Assign(turns, al.add(turns, 1)),
        If(al.less(const(MOST_TURNS - 1), turns), (Stop(0),)),
    )
    return Assign(turns, const(0)), replace(statement, body=(*counting, *statement.body))


class Exported:
    def __init__(self, movement: Movement) -> None:
        files = source_files(replace(movement, body=mapped(movement.body, _bounded)), [PYTHON])
        self._terrain = self._module("terrain", files)
        self._player = self._module("player", files)

    def player(self, at: Callable[[int, int], int] | None = None, *place: int) -> Any:
        """As at the end of the boot, or at some place in a level that `at` answers for."""
        return self._player.Player(SimpleNamespace(at=at) if at else self._terrain.TERRAIN, *place)

    def path(self, player: Any, presses: bytes) -> Iterator[tuple[int, int]]:
        """Where the player is after each frame. It ends early at code that was never explored."""
        try:
            for buttons in presses:
                player.step(buttons)
                yield player.x, player.y
        except getattr(self._player, "Unexplored", ()):
            return

    def _module(self, name: str, files: dict[str, str]) -> ModuleType:
        def load(wanted: str, *others: Any) -> ModuleType:
            return self._terrain if wanted == "terrain" else __import__(wanted, *others)

        module = ModuleType(name)
        module.__dict__["__builtins__"] = {**vars(__import__("builtins")), "__import__": load}
        exec(compile(files[f"{name}.py"], f"{name}.py", "exec"), module.__dict__)
        return module
