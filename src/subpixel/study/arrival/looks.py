"""What a screen looks like, in forms that can be compared: its colours, and its 8 by 8 blocks."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from subpixel.console import Console

_ROWS, _COLUMNS, _SIDE = 30, 32, 8
_WORDS = 3
"""Of 64 bits, in 8 pixels of RGB."""
_SAMPLE = 3
_LEAST_SHARE = 0.01
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_WEIGHTS = (np.arange(1, 1 + _ROWS * _SIDE * _COLUMNS * _WORDS, dtype=np.uint64) * _GOLDEN) ** 3 | 1

_BLOCKS_KEPT = 1 << 23
_MODES = 6

Scene = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Look:
    scene: Scene
    """The main colours. They outlast scrolling and a moving cursor, and change with the place."""
    blocks: NDArray[np.uint32]
    """A hash of each block's pixels and place."""

    @classmethod
    def ahead(cls, console: Console) -> Self:
        """Of the next frame. The console is left as it was, so its snapshots hold no picture."""
        screen = next_screen(console)
        words = screen.reshape(-1).view(np.uint64)
        mixed = (words ^ words >> np.uint64(29)) * _WEIGHTS
        sums = mixed.reshape(_ROWS, _SIDE, -1).sum(axis=1).reshape(-1, _WORDS).sum(axis=1)
        sample = screen[::_SAMPLE, ::_SAMPLE].astype(np.int32)
        colours, counts = np.unique(
            sample[..., 0] << 16 | sample[..., 1] << 8 | sample[..., 2], return_counts=True
        )
        scene = tuple(colours[counts >= _LEAST_SHARE * counts.sum()].tolist())
        return cls(scene, (sums >> np.uint64(32)).astype(np.uint32))

    def distance(self, other: "Look") -> int:
        return int((self.blocks != other.blocks).sum())


def next_screen(console: Console) -> NDArray[np.uint8]:
    moment = console.snapshot()
    console.step()
    screen = console.screen()
    console.restore(moment)
    return screen


class Album:
    """Every block and every byte of memory seen so far, in tables that never grow."""

    def __init__(self, memory_size: int) -> None:
        self._blocks = np.zeros(_BLOCKS_KEPT, np.bool_)
        self._bytes = np.zeros((memory_size, 256), np.bool_)
        self._values = np.zeros(memory_size, np.int64)
        self._pictures: Counter[int] = Counter()

    def new_blocks(self, look: Look) -> int:
        places = look.blocks % _BLOCKS_KEPT
        new = int((~self._blocks[places]).sum())
        self._blocks[places] = True
        return new

    def new_mode(self, ram: NDArray[np.uint8]) -> bool:
        """A byte that has had few values has another. So play differs from a demo of it."""
        places = np.arange(len(ram)), ram
        new = ~self._bytes[places]
        self._bytes[places] = True
        self._values += new
        return bool((new & (self._values <= _MODES)).any())

    def repeats(self, look: Look) -> int:
        """How often this very picture was met before."""
        self._pictures[key := int(look.blocks.sum())] += 1
        return self._pictures[key] - 1
