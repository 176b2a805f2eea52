"""Find the games in a folder, and their boots."""

import os
from dataclasses import dataclass
from pathlib import Path

from subpixel.errors import InputError
from subpixel.files import GAME_SUFFIXES
from subpixel.wording import printable


@dataclass(frozen=True)
class Game:
    path: Path
    place: Path
    """Its path from the library's folder."""
    boot: Path | None = None

    @property
    def name(self) -> str:
        return printable(self.place.as_posix())


def find_games(folder: Path) -> list[Game]:
    """A subfolder that cannot be listed counts as a game, so that the survey says so."""
    mend = "Name a folder that holds .nes files, or zipped ones."
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise InputError(f"cannot be listed: {error.strerror}", path=folder, mend=mend) from None
    games: list[Game] = []

    def add(path: Path, boot: Path | None = None) -> None:
        games.append(Game(path, path.relative_to(folder), boot))

    for parent, folders, names in os.walk(folder, onerror=lambda error: add(Path(error.filename))):
        exactly = {name: Path(parent, name) for name in (*folders, *names)}
        boots = {name: f"{Path(name).stem}.boot.txt" for name in filter(_is_a_game, names)}
        unclaimed = sorted(exactly.keys() - boots.values())
        in_any_case = {name.casefold(): exactly[name] for name in unclaimed}
        for name, boot in boots.items():
            add(exactly[name], exactly.get(boot) or in_any_case.get(boot.casefold()))
    if not games:
        raise InputError(
            "has no .nes file or .zip, nor have its subfolders", path=folder, mend=mend
        )
    return sorted(games, key=lambda game: (game.name.casefold(), game.place))


def _is_a_game(name: str) -> bool:
    """On a disk of another system, macOS leaves a `._NAME` beside each file."""
    return name.lower().endswith(GAME_SUFFIXES) and not name.startswith("._")
