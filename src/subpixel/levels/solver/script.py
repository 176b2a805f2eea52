"""The press script that a run writes, and the check that it does what it says."""

import zlib
from pathlib import Path

from subpixel.console import Console
from subpixel.errors import InputError
from subpixel.files import read_bytes
from subpixel.levels.solver.game import Game
from subpixel.presses import MAX_FILE_SIZE, Presses
from subpixel.wording import printable

_HEAD = "# From power-on. Written by `subpixel level solve`, with the checksum {:08x}.\n"


class Script:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._frames = 0
        self._promises: list[tuple[int, bytes]] = []

    def add(self, comment: str, buttons: bytes) -> None:
        if comment:
            self._parts.append(f"\n# {printable(comment, '?')}\n")
        self._parts.append(Presses(buttons).to_text())
        self._frames += len(buttons)

    def promise(self, game: Game) -> None:
        """The script so far leads to the memory that the game has now."""
        self._promises.append((self._frames, bytes(game.ram)))

    def verified_text(self, game: Game) -> str:
        """It has been read back and played on a new console, and has kept each promise."""
        body = "".join(self._parts)
        text = _head(body.encode()) + body
        presses, console, played = Presses.parse(text), Console(game.console.cartridge), 0
        for frame, ram in self._promises:
            console.play(presses[played:frame])
            played = frame
            if console.ram.tobytes() != ram:
                raise RuntimeError(f"the script plays otherwise from power-on, by frame {frame}")
        return text


def check_replaceable(path: Path) -> None:
    """Only a script of ours may be replaced, and only while nobody has edited it."""
    if path.is_file():
        is_small = path.stat().st_size <= MAX_FILE_SIZE
        text = read_bytes(path, limit=MAX_FILE_SIZE) if is_small else b"?"
        head, _, body = text.replace(b"\r\n", b"\n").partition(b"\n")  # Git may change line ends.
        if text and head + b"\n" != _head(body).encode():
            raise InputError(
                "is there already, and is not as `level solve` left it",
                path=path,
                mend="Give the output another name, or add --force.",
            )


def _head(body: bytes) -> str:
    return _HEAD.format(zlib.crc32(body))
