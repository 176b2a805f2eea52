"""docs/lessons.md and the docstrings show what really happens."""

import doctest
from pathlib import Path

import pytest
from doc_examples import DOCS, blocks, check_commands, check_python

from subpixel.lessons import functions, lesson, values


def test_the_example_lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("float").mkdir()
    for name, language in (("float.s", "asm"), ("lesson.toml", "toml"), ("lesson.md", "markdown")):
        Path("float", name).write_text(blocks("lessons.md", language)[0])
    check_commands("lessons.md")
    check_python("lessons.md")


def test_every_function_is_listed():
    manual = (DOCS / "lesson-format.md").read_text("utf-8")
    assert [name for name in functions.FUNCTIONS if f"`{name}(" not in manual] == []


@pytest.mark.parametrize("module", [lesson, values])
def test_the_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
