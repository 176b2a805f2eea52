"""A study's rules as source for other games, its figures for designers, and labels for debuggers.

`program` writes a rule's statements in one of the `dialects`, and `sources` puts them in files.
"""

from subpixel.study.designer import DesignerFigures
from subpixel.study.export.folder import EXPORT_NAMES, export_files
from subpixel.study.result import Study

__all__ = ["EXPORT_NAMES", "DesignerFigures", "designer_figures", "export_files", "record_of"]


def designer_figures(found: Study) -> DesignerFigures:
    """The same as `found.designer`."""
    return found.designer


def record_of(found: Study) -> dict[str, object]:
    """The same as `found.to_json()`."""
    return found.to_json()
