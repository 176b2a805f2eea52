"""Find the games in a folder, and their boots."""

import os
from dataclasses import dataclass
from pathlib import Path

from subpixel.errors import InputError
from subpixel.wording import printable


@dataclass(frozen=True)
class Game:
    path: Path
    place: Path
    """Its path from the library's folder."""

    @property
    def name(self) -> str:
        return printable(self.place.as_posix())

    @property
    def boot(self) -> Path | None:
        beside = self.path.with_name(f"{self.path.stem}.boot.txt")
        return beside if os.path.lexists(beside) else None


def find_games(folder: Path) -> list[Game]:
    """A subfolder that cannot be listed counts as a game, so that the survey says so."""
    mend = "Name a folder that holds .nes files, or zipped ones."
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise InputError(f"cannot be listed: {error.strerror}", path=folder, mend=mend) from None
    paths: list[Path] = []
    for parent, _, names in os.walk(folder, onerror=lambda e: paths.append(Path(e.filename))):
        paths.extend(Path(parent, name) for name in filter(_is_a_game, names))
    if not paths:
        raise InputError(
            "has no .nes file or .zip, nor have its subfolders", path=folder, mend=mend
        )
    games = (Game(path, path.relative_to(folder)) for path in paths)
    return sorted(games, key=lambda game: (game.name.casefold(), game.place))


def _is_a_game(name: str) -> bool:
    """On a disk of another system, macOS leaves a `._NAME` beside each file."""
    return name.lower().endswith((".nes", ".zip")) and not name.startswith("._")
