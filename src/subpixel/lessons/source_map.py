"""The map of a source: every file that it reads, its job, and the lesson that explains it."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from subpixel.asm.sources import SHIPPED
from subpixel.errors import InputError
from subpixel.lessons.lesson import MANIFEST, Lesson
from subpixel.lessons.prose import blame
from subpixel.lessons.toml_file import unknown

_SENTENCE = re.compile(r".*?[.!?](?=\s|$)")
_LEVEL_NAME = re.compile(r"^[ \t]*name[ \t]*[:=]([^;\n]*)", re.MULTILINE | re.IGNORECASE)


class Mapped(NamedTuple):
    path: Path
    job: str
    explained_in: Lesson | None


def file_name(lesson: Lesson, path: Path) -> str:
    """As a source would name it. No folder of the builder's machine gets into a page."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (A link keeps its own name.)
    for folder in map(os.path.abspath, (lesson.folder, SHIPPED, lesson.folder / "..")):
        if whole.is_relative_to(folder):
            return whole.relative_to(folder).as_posix()
    return path.name


def source_map(
    lesson: Lesson, texts: Mapping[Path, str], credits: Iterable[tuple[int, str]]
) -> tuple[Mapped, ...]:
    """`credits` are the numbered lines of a `files` block, as `../03-jump: parts/jump.s`."""
    paths = {file_name(lesson, path): path for path in texts}
    explained = {}
    for line, credit in credits:
        folder, _, names = credit.partition(":")
        with blame(lesson.prose.path, line):
            if not (names and os.path.isfile(lesson.folder / folder / MANIFEST)):  # noqa: PTH113
                raise InputError(
                    "this line does not begin with a lesson's folder",
                    mend="Write the folder and then the files, as in ../03-jump: parts/jump.s",
                )
            other = Lesson.open(lesson.folder / folder)
            for name in names.split():
                if name not in paths:
                    raise unknown("file", name, paths, "Name one that the source includes.")
                explained[paths[name]] = other
    return tuple(Mapped(path, job_of(text), explained.get(path)) for path, text in texts.items())


def job_of(text: str) -> str:
    r"""The first sentence of the opening comment, or else the name of a level.

    >>> job_of("; Uses parts/pad.s, and\n; waits. Then more.\nlda #1"), job_of("name: A cave")
    ('Uses parts/pad.s, and waits.', 'A cave')
    """
    rows = (row.strip() for row in text.lstrip().split("\n"))
    opening = takewhile(lambda row: row.startswith(";") and row.strip("; "), rows)
    comment = " ".join(row.lstrip("; ") for row in opening)
    if sentence := _SENTENCE.match(comment):
        return sentence[0]
    name = _LEVEL_NAME.search(text)
    return comment or (name[1].strip() if name else "")
