"""The tree of moments that a search has reached, with snapshots of only the latest in use."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass

from subpixel.console import Snapshot
from subpixel.levels.solver.game import Game

_MOST_SNAPSHOTS = 2500  # 16 KB each. With no video they all share one picture.


@dataclass(eq=False, slots=True)
class Moment:
    before: "Moment | None"
    buttons: bytes
    """For each frame since `before`."""
    frame: int
    """Since the level began."""
    speed: float = 0
    tries: int = 0

    def lineage(self) -> Iterator["Moment"]:
        """From this one back to the first."""
        moment: Moment | None = self
        while moment:
            yield moment
            moment = moment.before

    def all_buttons(self) -> bytes:
        return b"".join(reversed([each.buttons for each in self.lineage()]))


class Rewinder:
    """A moment whose snapshot was dropped is played again, from the nearest before it."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.first = Moment(None, b"", 0)
        self._start = game.console.snapshot()
        self._snapshots: OrderedDict[Moment, Snapshot] = OrderedDict()

    def keep(self, moment: Moment) -> None:
        """The game is at that moment now."""
        self._snapshots[moment] = self._game.console.snapshot()
        if len(self._snapshots) > _MOST_SNAPSHOTS:
            self._snapshots.popitem(last=False)

    def forget(self, moment: Moment) -> None:
        self._snapshots.pop(moment, None)

    def go_to(self, moment: Moment) -> None:
        since, snapshot = [], self._start
        for each in moment.lineage():
            if each in self._snapshots:
                self._snapshots.move_to_end(each)
                snapshot = self._snapshots[each]
                break
            since.append(each.buttons)
        self._game.console.restore(snapshot)
        if buttons := b"".join(reversed(since)):
            self._game.play(buttons)
            self.keep(moment)
