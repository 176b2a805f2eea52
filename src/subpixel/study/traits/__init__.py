"""The rest of the feel, measured by playing the lifted program on flat ground.

`treadmill` has the player to experiment with, `across` and `jumps` the experiments.
"""

from subpixel.study.traits.procedure import study_traits
from subpixel.study.traits.trait import Figure, Status, Trait, describe_traits

__all__ = ["Figure", "Status", "Trait", "describe_traits", "study_traits"]
