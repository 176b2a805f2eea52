"""The examples in the docs and docstrings of `run` and `compare` show what really happens."""

import doctest
from pathlib import Path

from doc_examples import check_commands, check_python

from subpixel.console import watch


def test_the_commands_and_then_the_python_in_run_md(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tests").symlink_to(Path(__file__).parents[1])
    check_commands("run.md")
    check_python("run.md")


def test_formats_md():
    check_python("formats.md")


def test_mappers_md():
    check_python("mappers.md")


def test_the_docstrings_of_watch():
    failed, tried = doctest.testmod(watch)
    assert tried and not failed
