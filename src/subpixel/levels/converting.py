"""From one file to another: levels, sprites and cartridges. The suffixes say which way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from subpixel.errors import InputError
from subpixel.files import StrPath, check_nothing_is_lost, check_outputs, write_files
from subpixel.levelfile import level_text, open_level
from subpixel.levelfile.reading import TILED_SUFFIXES
from subpixel.levels.building import Built, build
from subpixel.levels.dos import cells, sprite_files, worlds
from subpixel.study.stored import open_rules, study_file


@dataclass(frozen=True)
class Converted:
    files: tuple[Path, ...]
    notes: tuple[str, ...] = ()
    """What was left behind or guessed."""


def convert_level(source: StrPath, output: StrPath, *, force: bool = False) -> Converted:
    """Between our text and Tiled's maps, or from either to Pascal for "Mario & Luigi"."""
    from subpixel.levels import tiled  # It takes a while to load.

    output = Path(output)
    if (wanted := output.suffix.lower()) not in (".level", ".pas", *TILED_SUFFIXES):
        mend = "End its name in .level, in .tmx or .tmj for Tiled, or in .pas."
        raise InputError("does not say which format to write", path=output, mend=mend)
    if Path(source).suffix.lower() == ".pas":
        mend = "Read the whole release with `subpixel level import`."
        raise InputError("is Pascal", path=source, mend=mend)
    if Path(source).suffix.lower() in TILED_SUFFIXES:
        level, notes, inputs = tiled.open_tiled(source)
    else:
        level, notes, inputs = open_level(source), (), (Path(source),)
    contents: Mapping[Path, bytes | str]
    if wanted == ".pas":
        contents = {output: worlds.to_pascal(level)}
        notes += tuple(
            f"{kind}: left out. The game has none." for kind in cells.unstored_kinds(level)
        )
    elif wanted == ".level":
        contents = {output: level_text(level)}
    else:
        contents = tiled.tiled_files(level, output)
    return Converted(_write(contents, inputs, force=force), notes)


def convert_sprite(
    source: StrPath, output: StrPath, *, size: tuple[int, int] | None = None, force: bool = False
) -> Converted:
    """Between GRED's binary (NAME.000), its Pascal include (NAME.$00) and an indexed PNG."""
    content, notes = sprite_files.converted(Path(source), Path(output), size)
    return Converted(_write({Path(output): content}, [Path(source)], force=force), notes)


def build_level(
    path: StrPath,
    output: StrPath,
    *,
    source: StrPath | None = None,
    variant: str | None = None,
    options: Mapping[str, str] | None = None,
    feel: StrPath | None = None,
    force: bool = False,
) -> Built:
    """Write a level's cartridge and, if `source` names a file, the 6502 text that builds it.

    `feel` names the study, as its study.json or its folder, whose walk and jump it gets.
    """
    if Path(output).suffix.lower() != ".nes":
        raise InputError("would be a cartridge", path=output, mend="End its name in .nes.")
    level = open_level(path)
    built = build(level, feel=open_rules(feel) if feel else None, variant=variant, options=options)
    check_outputs([output, source], inputs=[*built.inputs, feel and study_file(feel)])
    texts = {Path(source): built.source().encode()} if source else {}
    if not force:
        check_nothing_is_lost(texts)
    write_files({Path(output): built.cartridge.to_bytes()} | texts)
    return built


def _write(
    contents: Mapping[Path, bytes | str], inputs: Iterable[Path], *, force: bool
) -> tuple[Path, ...]:
    files = {
        path: each.encode() if isinstance(each, str) else each for path, each in contents.items()
    }
    check_outputs(files, inputs=inputs)
    if not force:
        check_nothing_is_lost(files)
    write_files(files)
    return tuple(files)
