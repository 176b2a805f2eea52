"""Copying a lesson's files with the parts that it includes, so that the copy stands alone."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from subpixel.asm.sources import SHIPPED as OUR_INCLUDES
from subpixel.errors import InputError
from subpixel.files import read_bytes
from subpixel.lessons import limits
from subpixel.lessons.lesson import Lesson


def names_in_copy(lesson: Lesson, paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's path from the copy's folder. One of our includes goes beside the source."""
    return {path: _name_in_copy(path, lesson) for path in paths}


def contents(names: Mapping[Path, str]) -> dict[str, bytes]:
    return {name: read_bytes(path, limit=limits.COPIED_BYTES) for path, name in names.items()}


def _name_in_copy(path: Path, lesson: Lesson) -> str:
    home, path = lesson.folder.resolve(), path.resolve()
    if path.is_relative_to(OUR_INCLUDES):
        path = lesson.source.resolve().parent / path.relative_to(OUR_INCLUDES)
    if not path.is_relative_to(home):
        raise InputError(
            "is outside the lesson's folder, so the lesson cannot be copied",
            path=path,
            mend="Move it into the folder, or open the source with a --root that holds both.",
        )
    return path.relative_to(home).as_posix()
