"""The Python API keeps working, and docs/python.md has all of it."""

import re
from importlib import import_module
from pathlib import Path

import pytest
from doc_examples import DOCS, check_python
from frozen import api

import subpixel

PACKAGE = Path(subpixel.__file__).parent


def test_no_name_or_parameter_is_lost():
    assert not api.breaks(api.frozen(), api.current())


def test_every_public_name_is_frozen():
    assert api.current() == api.frozen(), "run: python tests/frozen/api.py"


def test_the_page_lists_each_all():
    declaring = (
        path for path in PACKAGE.rglob("*.py") if "\n__all__ = " in path.read_text("utf-8")
    )
    parts = (path.relative_to(PACKAGE.parent).with_suffix("").parts for path in declaring)
    modules = sorted(".".join(each).removesuffix(".__init__") for each in parts)
    listed = api.listed()
    assert {name: sorted(listed.get(name, ())) for name in modules} == {
        name: sorted(import_module(name).__all__) for name in modules
    }


def test_whatever_the_manual_imports_or_names_is_listed():
    text = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    imports = re.findall(r"from (subpixel[\w.]*) import (.*)", text)
    used = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    used.update(re.findall(r"`(subpixel(?:\.\w+)+)[`(]", text))
    commands = api.PAGE.read_text("utf-8").partition("## The commands")[2].partition("## ")[0]
    used.update(f"subpixel.{name}" for name in re.findall(r"`(\w+\.\w+)`", commands))
    assert len(used) > 50
    assert not used - {*api.current(), *api.listed()}


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        ("(a, b=1, *, c=None)", True),
        ("(a, b=1, d=2, *, c=None, e=...)", True),
        ("(a=0, b=1, c=None)", True),
        ("(a, b=2, *, c=None)", False),
        ("(a, b, *, c=None)", False),
        ("(a, *, b=1, c=None)", False),
        ("(a, d=2, b=1, *, c=None)", False),
        ("(x, b=1, *, c=None)", False),
        ("(a, b=1)", False),
        ("(a, b=1, *, c=None, e)", False),
        ("", False),
    ],
)
def test_a_change_that_would_break_a_caller_is_seen(now, kept):
    assert (not api.breaks({"f": "(a, b=1, *, c=None)"}, {"f": now})) is kept


def test_a_name_that_is_gone_is_seen():
    assert api.breaks({"f": "(a)"}, {"g": "(a)"}) == ["f(a) is now gone"]


def test_the_pages_examples():
    check_python("python.md")
