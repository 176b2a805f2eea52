"""The README and the manual: their links lead somewhere, and their examples are run."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from doc_examples import DOCS
from markdown_it import MarkdownIt

README = DOCS.parent / "README.md"
PAGES = sorted(DOCS.glob("*.md"))


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(parsed):
    inline = (child for token in parsed for child in token.children or ())
    targets = [child.attrGet("href") or child.attrGet("src") for child in inline]
    html = "".join(token.content for token in parsed if token.type == "html_block")
    targets += re.findall(r'(?:href|src)="(.+?)"', html)
    return [target for target in targets if target and not urlsplit(target).scheme]


def anchors(page):
    """As GitHub makes them of the headings."""
    seen = Counter()
    for opening, inline in pairwise(tokens(page)):
        if opening.type == "heading_open":
            words = "".join(child.content for child in inline.children)
            name = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def dead_links(page):
    for link in links(tokens(page)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@cache
def pages_given_to(*functions):
    """The pages that the tests give to these, by name or in a module's `PAGE`."""
    found = set()
    for path in (DOCS.parent / "tests").rglob("test_*.py"):
        source = path.read_text("utf-8")
        if constant := re.search(r'^PAGE = (".+")', source, re.MULTILINE):
            source = source.replace("(PAGE", f"({constant[1]}")
        found.update(re.findall(rf'\b(?:{"|".join(functions)})\("(.+?)"', source))
    return found


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    assert not list(dead_links(page))


def test_a_dead_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# One `b`, c\n[a](#one-b-c) [b](a.md#two) ![c](c.png) `[d](d.md)` [e](a.md)")
    assert list(dead_links(page)) == ["a.md#two", "c.png"]


def test_every_page_is_in_a_table_of_the_readme():
    cells = [inline for opening, inline in pairwise(tokens(README)) if opening.type == "td_open"]
    linked = {link.partition("#")[0] for link in links(cells)}
    assert not {f"docs/{page.name}" for page in PAGES} - linked


def test_every_picture_is_shown():
    shown = {(page.parent / link).name for page in (README, *PAGES) for link in links(tokens(page))}
    pictures = {path.name for path in (DOCS / "pictures").glob("*.*") if path.suffix != ".py"}
    assert not pictures - shown


def test_every_benchmark_is_in_the_figures():
    scripts = {path.name for path in (DOCS.parent / "benchmarks").glob("*.py")}
    assert set(re.findall(r"`(\w+\.py)\b", (DOCS / "figures.md").read_text("utf-8"))) == scripts


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_are_run(page):
    fences = [token for token in tokens(page) if token.type == "fence"]
    if any(fence.info == "console" for fence in fences):
        assert page.name in pages_given_to("check_commands", "Newcomer")
    python = [fence for fence in fences if fence.info in ("python", "pycon")]
    if any(">>> " in fence.content for fence in python):
        assert page.name in pages_given_to("check_python")
    if any(">>> " not in fence.content for fence in python):  # doctest passes these over.
        assert page.name in pages_given_to("blocks", "Newcomer")
