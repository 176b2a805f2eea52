"""Getting from one level to the next, through whatever title, cards and bonus a game has.

Nothing is known of them but that `steering` is 0 meanwhile, and that A or Start moves them on.
"""

from collections.abc import Iterator, Sequence
from itertools import count

from subpixel.levels.solver.game import Game
from subpixel.presses import Button

LONGEST_STORY = 7200  # frames
MOST_LEVELS = 99

_TAP, _BEAT = 4, 45  # Frames that a button is down, and from one press to the next.
_SHORT_STORY = 600  # frames
_LONGEST_CHEER = 900  # frames
_FONT = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ "  # The order of its tiles.
_SKIP = (Button.START, Button.RIGHT, Button.RIGHT, Button.RIGHT, Button.A)


def level_names(game: Game) -> list[str] | None:
    """From the list `stages`, if the game has one."""
    if (stage := game.symbols.get("stages")) is None:
        return None
    names: list[str] = []
    while game.rom_word(stage) and len(names) < MOST_LEVELS:
        names.append(level_name(game, stage))
        stage += game.symbols["STAGE_NAME"] + 1 + len(names[-1])
    return names


def level_name(game: Game, stage: int) -> str:
    text = stage + game.symbols["STAGE_NAME"]
    letters = game.rom(text + 1, game.rom(text, 1)[0])
    font = dict(enumerate(_FONT, game.symbols.get("FONT_TILE", 0)))
    return "".join(font.get(each, "?") for each in letters)


def reach_level(game: Game, *, is_first: bool) -> bytes | None:
    """Play on until the pad steers. A comes first between levels, so that a bonus is played."""
    a, start = int(Button.A), int(Button.START)
    plans: list[tuple[Sequence[int], int]] = (
        [((0,), _SHORT_STORY), ((start,), _SHORT_STORY)] if is_first else []
    )
    plans += [((a,), LONGEST_STORY), ((a, a, a, a, a, start), LONGEST_STORY), ((0,), LONGEST_STORY)]
    before = game.console.snapshot()
    for taps, limit in plans:
        if (buttons := _until_steering(game, _tapping(taps), limit)) is None:
            game.console.restore(before)
            continue
        # The last presses fall on a card that heeds none.
        while last := len(buttons.rstrip(b"\0")):
            fewer = buttons[: max(0, last - _TAP)].ljust(len(buttons), b"\0")
            game.console.restore(before)
            if (shorter := _until_steering(game, iter(fewer), len(fewer))) is None:
                break
            buttons = shorter
        game.console.restore(before)
        return _until_steering(game, iter(buttons), len(buttons))
    return None


def cheer(game: Game) -> bytes:
    """Wait, after a level's end, until the story counts it."""
    if "stage_number" not in game.symbols:
        return b""
    number, frames = game.byte("stage_number"), 0
    while frames < _LONGEST_CHEER and game.byte("stage_number") == number:
        if frames > 2 and game.is_steering:
            break
        game.step(0)
        frames += 1
    return bytes(frames)


def skip_level(game: Game) -> bytes | None:
    """Pause, and type the sequence. None if the game does not heed it."""
    taps: Sequence[int] = _SKIP
    if {"skip_sequence", "SEQUENCE_LENGTH"} <= game.symbols.keys():
        typed = game.rom(game.symbols["skip_sequence"], game.symbols["SEQUENCE_LENGTH"])
        # The engine has the newest press first, and A in the highest bit.
        taps = [Button.START, *(int(f"{each:08b}"[::-1], 2) for each in reversed(typed))]
    before, buttons = game.console.snapshot(), bytearray()
    for held in b"".join(bytes(_TAP) + bytes([tap]) * _TAP for tap in taps):
        game.step(held)
        buttons.append(held)
        if game.outcome:
            break
    if game.outcome == game.symbols.get("SKIPPED"):
        return bytes(buttons)
    game.console.restore(before)
    return None


def _tapping(taps: Sequence[int]) -> Iterator[int]:
    for beat in count():
        yield from bytes(_BEAT - _TAP) + bytes([taps[beat % len(taps)]]) * _TAP


def _until_steering(game: Game, source: Iterator[int], limit: int) -> bytes | None:
    buttons = bytearray()
    while game.console.frame < 2 or not game.is_steering or game.outcome:
        if len(buttons) == limit:
            return None
        buttons.append(next(source))
        game.step(buttons[-1])
    return bytes(buttons)
