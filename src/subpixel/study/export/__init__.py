"""What a study gives to take home: source for other games, figures, and labels for debuggers."""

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
