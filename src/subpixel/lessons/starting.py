"""The last lesson's game, copied out as a project of the user's own, with any studied feel."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from subpixel.asm import AssemblyError, assemble_file
from subpixel.asm.sources import SHIPPED as OUR_INCLUDES
from subpixel.cartridge import Cartridge, Region
from subpixel.errors import InputError
from subpixel.filekinds import Kind
from subpixel.files import StrPath
from subpixel.lessons.copying import contents, names_in_copy
from subpixel.lessons.finding import SHIPPED
from subpixel.lessons.lesson import Lesson
from subpixel.overwriting import Output, write_outputs
from subpixel.transaction import recover, unwritable, write_files

MAIN, FEEL, REGION = "game.s", "game/feel.s", "game/region.s"

_GAME = SHIPPED / "14-game"
_README = SHIPPED / "project-readme.md"


@dataclass(frozen=True)
class NewProject:
    source: Path
    """What `subpixel asm` builds."""
    written: tuple[str, ...]
    """By their paths from the project's folder."""
    existed: bool
    """The project was there already, and was only given the feel."""
    feel: str | None
    """The name of the studied game."""
    caveats: tuple[str, ...]
    """A sentence for each way in which the feel is not that game's."""


@dataclass(frozen=True)
class _Feel:
    study: Path
    game: str
    source: bytes
    region: Region
    region_source: bytes
    caveats: tuple[str, ...]


def new_project(folder: StrPath, *, feel: StrPath | None = None, force: bool = False) -> NewProject:
    """Copy the game into a new or empty folder. `feel` is a study.json, or the folder that has it.

    A project that is there already is given the feel, with any part that it lacks, and is otherwise
    left alone. If its game/feel.s has been edited, that takes `force`. A feel from the other kind
    of console, PAL or NTSC, brings its game/region.s too.
    """
    folder = Path(folder)
    recover(folder)
    existed = feel is not None and is_project(folder)
    if not existed:
        _check_empty(folder)
    studied = None if feel is None else _open_feel(Path(feel))
    files = _game_files(studied)
    replaced = [FEEL, REGION]
    if existed and studied:
        if not _changes_region(folder, studied):
            replaced.remove(REGION)
        parts = (name for name in files if name.startswith("parts/"))
        missing = (name for name in parts if not os.path.lexists(folder / name))
        files = {name: files[name] for name in (*replaced, *missing)}
    write_outputs(
        {_replaceable(folder, name): files[name] for name in replaced},
        starters={folder / name: files[name] for name in files if name not in replaced},
        folder=folder,
        force=force,
    )
    game, caveats = (studied.game, studied.caveats) if studied else (None, ())
    return NewProject(folder / MAIN, tuple(files), existed, game, caveats)


def is_project(folder: Path) -> bool:
    """Whether the folder holds a copy of the game, with its engine."""
    return os.path.isfile(folder / MAIN) and os.path.isdir(folder / "game")  # noqa: PTH112, PTH113


def _check_empty(folder: Path) -> None:
    try:
        is_used = any(each.name != ".git" for each in folder.iterdir())
    except FileNotFoundError:
        return
    except NotADirectoryError:
        raise InputError("is not a folder", path=folder, mend="Name a new folder.") from None
    except OSError as error:
        raise unwritable(folder, error.strerror) from error
    if is_project(folder):
        mend = "Name a new folder, or add --feel to give this one another walk and jump."
        raise InputError("holds a game already", path=folder, mend=mend)
    if is_used:
        raise InputError("is not empty", path=folder, mend="Name a new folder, or an empty one.")


def _open_feel(path: Path) -> _Feel:
    """The whole movement, if the study has one that can be played in our levels."""
    # These bring all of the study, which a plain copy does not need.
    from subpixel.codegen.cartridge.feel import whole_feel
    from subpixel.study.stored import open_movement
    from subpixel.studyfile import study_file

    if (movement := open_movement(study := study_file(path))) is None:
        return _jump_and_walk(study)
    try:
        source, caveats = whole_feel(movement)
        _included(feel := _feel(study, movement.game, source, movement.region, caveats))
    except InputError as error:
        feel = _jump_and_walk(study)
        why = f"Only the standing jump and the walk were taken, since {error.cause}."
        return replace(feel, caveats=(why, *feel.caveats))
    return feel


def _jump_and_walk(study: Path) -> _Feel:
    from subpixel.levels.feel import caveats_of
    from subpixel.study.stored import open_rules

    rules = open_rules(study)
    try:
        source = rules.feel_source()
    except InputError as error:
        raise error.at(study) from None
    return _feel(study, rules.game, source, rules.region, caveats_of(rules))


def _feel(study: Path, game: str, source: str, region: Region, caveats: tuple[str, ...]) -> _Feel:
    from subpixel.codegen.cartridge.feel import region_source

    for_region = (OUR_INCLUDES / REGION).read_bytes() + region_source(region).encode()
    return _Feel(study, game, source.encode(), region, for_region, caveats)


def _replaceable(folder: Path, name: str) -> Output:
    return Output(folder / name, Kind.SOURCE, stock=((OUR_INCLUDES / name).read_bytes(),))


def _changes_region(folder: Path, feel: _Feel) -> bool:
    """Whether game/region.s must be replaced. Raises `InputError` if that would not be enough."""
    wanted = feel.region
    with suppress(AssemblyError):
        project = assemble_file(folder / MAIN)
        if Cartridge.from_bytes(project.data).region is wanted:
            return False
        if not any(path.match(REGION) for path in project.files):
            raise InputError(
                f"is not built for {wanted.name}, so this feel would run at the wrong speed",
                path=folder,
                mend=f"Give `region={wanted.name.lower()}` in the `.header` of parts/screen.s, "
                "and try again.",
            )
    return wanted is Region.PAL or os.path.lexists(folder / REGION)


def _game_files(feel: _Feel | None) -> dict[str, bytes]:
    """All that the game includes with this feel. Only assembling it can tell which that is."""
    return _included(feel) | contents({_README: "README.md"})


def _included(feel: _Feel | None) -> dict[str, bytes]:
    if feel is None:
        lesson = Lesson.open(_GAME)
        return contents(names_in_copy(lesson, assemble_file(lesson.source).files))
    with TemporaryDirectory() as name:
        trial = Path(name).resolve()
        own = {path: path.relative_to(_GAME) for path in _GAME.rglob("*") if path.is_file()}
        write_files({trial / name: path.read_bytes() for path, name in own.items()})
        write_files({trial / FEEL: feel.source, trial / REGION: feel.region_source})
        try:
            read = assemble_file(trial / MAIN).files
        except AssemblyError as error:
            raise InputError(
                f"its feel does not fit into the game: {error.diagnostics[0].message}",
                path=feel.study,
                mend="Choose the study of another game.",
            ) from None
        homes = {path: trial if path.is_relative_to(trial) else OUR_INCLUDES for path in read}
        return contents({path: path.relative_to(home).as_posix() for path, home in homes.items()})
