"""How much an autopsy takes on."""

from subpixel.errors import InputError

GAME_BYTES = 4 * 2**20
"""Besides its header and its trainer."""
INSTRUCTIONS = 600_000
"""The listing of any more would be beyond the assembler's limit."""
NAMES_BYTES = 16 * 2**20
STUDY_BYTES = 16 * 2**20


def too_much(amount: str, game: str) -> InputError:
    return InputError(
        f"has {amount}", path=game, mend="If it holds many games, take one of them alone."
    )
