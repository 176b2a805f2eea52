"""The figures of a jump and of a walk, read off a trace in the same way for game and rebuild."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from subpixel.study.trials import Ints, flight

STEADY_FRAMES = 20
"""A speed that is not passed for this long is the top speed."""
STILL_FRAMES = 12

WALK_TITLES = {
    "frames_to_top_speed": "Frames to top speed",
    "top_speed": "Top speed, px a frame",
    "frames_to_stop": "Frames to stop",
    "pixels_to_stop": "Pixels to stop",
}


@dataclass(frozen=True)
class Jump:
    heights: tuple[int, ...]
    """Whole pixels above the standing position, from the first frame off it to the last."""

    @classmethod
    def of(cls, pixels: Ints) -> Self:
        """The first jump in a trace whose pixels grow downwards."""
        off = np.flatnonzero(pixels)
        if not off.size:
            return cls(())
        # Some games sink into the ground for a frame, and a held button may jump again.
        end = above.stop if (above := flight(pixels)) else len(pixels)
        while end < len(pixels) and pixels[end] > 0:
            end += 1
        return cls(tuple((-pixels[off[0] : end]).tolist()))

    @property
    def frames_in_air(self) -> int:
        return sum(height != 0 for height in self.heights)

    @property
    def pixels_risen(self) -> int:
        return max((0, *self.heights))

    def to_json(self) -> dict[str, Any]:
        return {
            "frames_in_air": self.frames_in_air,
            "pixels_risen": self.pixels_risen,
            "heights": list(self.heights),
        }


@dataclass(frozen=True)
class Walk:
    speeds: tuple[float, ...]
    """Pixels moved in each frame: from rest with the direction held, and then let go."""
    held: int

    @classmethod
    def of(cls, positions: Ints, units: int, held: int) -> Self:
        """`positions` begin with the one at rest."""
        return cls(tuple((np.diff(positions) / units).tolist()), held)

    @property
    def top_speed(self) -> float | None:
        """Pixels a frame. None, like the figures below, if the walk ended too soon to tell."""
        frames = self.frames_to_top_speed
        return None if frames is None else max((0.0, *self.speeds))

    @property
    def frames_to_top_speed(self) -> int | None:
        fastest = max((0.0, *self.speeds))
        frames = self.speeds.index(fastest) + 1 if fastest else 0
        return frames if frames + STEADY_FRAMES <= self.held else None

    @property
    def frames_to_stop(self) -> int | None:
        """Frames that still move after the direction is let go."""
        after = self.speeds[self.held :]
        frames = len(np.trim_zeros(np.array(after), "b"))
        return frames if frames + STILL_FRAMES <= len(after) else None

    @property
    def pixels_to_stop(self) -> float | None:
        return None if self.frames_to_stop is None else float(sum(self.speeds[self.held :]))

    def figures(self) -> dict[str, float | None]:
        return {name: getattr(self, name) for name in WALK_TITLES}
