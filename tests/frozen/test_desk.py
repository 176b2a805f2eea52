"""A project of the desk, with a notebook in format 1. These files are never rewritten."""

from pathlib import Path

from subpixel.desk.notebook import as_buttons
from subpixel.desk.shelf import Shelf
from subpixel.desk.tasks.building import build

SHELF = Shelf(Path(__file__).with_name("desk"))


def test_the_project_is_found_and_builds():
    [(key, project)] = SHELF.projects().items()
    built = build(project)
    assert (key, built["program"]["files"]) == ("counter", ["counter.s", "parts/count.s"])
    assert built["cartridge"]["sha1"] == "3d4a27a203fcf2397d5404e1edf7325ed6cf8f09"


def test_its_notebook_opens_whole():
    notebook = SHELF.find("counter").notebook()
    watch = {"name": "total", "at": "total + 1", "bytes": 2, "signed": True}
    assert notebook.model_dump(exclude_none=True) == {
        "format": 1,
        "main": "counter.s",
        "title": "A counter",
        "opened": "parts/count.s",
        "start": 2,
        "presses": ["2", "3 RIGHT+A"],
        "demo": ["1 START"],
        "watches": [watch | {"scale": -256, "relative": True}],
        "breakpoints": [
            {"path": "parts/count.s", "line": 5, "access": "run"},
            {"at": "$0010", "access": "write"},
        ],
    }
    assert as_buttons(notebook.presses, "") == b"\0\0\x81\x81\x81"
