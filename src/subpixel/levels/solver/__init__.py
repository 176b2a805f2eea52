"""Searching on the console for presses that finish a level. docs/solving.md is the manual.

`game` reads the engine's variables and `atlas` its maps. `stride` measures the feel, and from
those `guide` guesses the way. `search` plays the `moves` that `choosing` proposes, and only what
happens on the console counts. `story` gets from one level to the next, and `run` joins it all up.
"""

from subpixel.levels.solver.result import Solution
from subpixel.levels.solver.solving import solve, solve_level

__all__ = ["Solution", "solve", "solve_level"]
