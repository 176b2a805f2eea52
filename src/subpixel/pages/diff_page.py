"""The page of a difference: each class, with its example's path through both charts."""

from pathlib import Path

from markupsafe import Markup

from subpixel.errors import InputError
from subpixel.files import StrPath, write_files
from subpixel.pages.html import render
from subpixel.routines import Diff


def check_page_name(path: StrPath) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError("would be a page", path=path, mend="End its name in .html.")


def report_diff(found: Diff, path: StrPath) -> None:
    """Write one HTML file, which needs nothing beside it."""
    check_page_name(path)
    write_files({Path(path): diff_page(found)})


def diff_page(found: Diff) -> str:
    charts = [[Markup(chart.svg()) for chart in found.charts(each)] for each in found.differences]
    return render("diff.html", found=found, charts=charts)
