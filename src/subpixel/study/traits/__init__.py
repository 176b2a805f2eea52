"""The rest of the feel: running, stopping, steering in the air, and the jumps that forgive."""

from subpixel.study.traits.procedure import study_traits
from subpixel.study.traits.trait import Figure, NamedRule, Status, Trait, describe_traits

__all__ = ["Figure", "NamedRule", "Status", "Trait", "describe_traits", "study_traits"]
