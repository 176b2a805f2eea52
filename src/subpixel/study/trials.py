"""What one experiment on the console records, and how to read a jump off it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from subpixel.study.scripts import Script

Ints = NDArray[np.int64]

LONGEST_JUMP = 240
"""Frames."""


@dataclass(frozen=True, eq=False)
class Trial:
    buttons: Script
    positions: Ints
    """After each frame, in the game's units. Pixel 0 is where the player stood."""
    memory: NDArray[np.uint8]
    """After each frame, the bytes that may hold the speed."""


def first_difference(one: Ints, other: Ints) -> int | None:
    frames = min(len(one), len(other))
    differing = np.flatnonzero(one[:frames] != other[:frames])
    return int(differing[0]) if differing.size else None


def flight(pixels: Ints) -> range | None:
    """The frames of the first stay above the ground, if it ends. `pixels` grow downwards."""
    above = np.flatnonzero(pixels < 0)
    if not above.size:
        return None
    back = np.flatnonzero(pixels[above[0] :] >= 0)
    return range(int(above[0]), int(above[0] + back[0])) if back.size else None
