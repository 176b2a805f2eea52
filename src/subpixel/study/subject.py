"""A game whose player is found and lifted: what further questions start from."""

from dataclasses import dataclass, field

from subpixel.study.lab import Axis, Lab
from subpixel.study.lift import Lifted
from subpixel.study.walking import Track


@dataclass(frozen=True)
class Subject:
    lab: Lab
    """Stopped at the end of the boot, with the player standing."""
    upwards: Axis
    across: Axis | None
    sides: tuple[Track, ...] = ()
    """Each direction that has room for a walk, the right first."""
    whole: Lifted | None = field(default=None, repr=False)
    alone: tuple[Lifted, ...] = field(default=(), repr=False)
    """The axes that were lifted by themselves, since the whole player gave no exact rule."""

    @property
    def track(self) -> Track | None:
        """Where the walk is measured."""
        return self.sides[0] if self.sides else None
