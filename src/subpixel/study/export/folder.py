"""Every file that a study exports."""

from subpixel.study.export.sources import SOURCE_NAMES, Part, source_files
from subpixel.study.export.variables import LABEL_NAMES, label_files
from subpixel.study.result import Study

_FOLDER = "export"

EXPORT_NAMES = tuple(f"{_FOLDER}/{name}" for name in (*SOURCE_NAMES, *LABEL_NAMES))
"""All that `export_files` can give. A study with no walk has no `walk.*`."""


def export_files(found: Study) -> dict[str, bytes]:
    """The files, by their paths from the study's folder."""
    figures = found.designer
    jump = Part(found.rule, found.exact, figures.jump_rows(), figures.jump_float_rows())
    rows = figures.walk_rows(), figures.walk_float_rows()
    walk = Part(found.walk.rule, found.walk.exact, *rows) if found.walk else None
    texts = source_files(found.name, figures.frame_rate, jump, walk) | label_files(found)
    return {f"{_FOLDER}/{name}": text.encode() for name, text in texts.items()}
