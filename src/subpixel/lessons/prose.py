"""lesson.md: CommonMark with tables, figures in {{ }}, and fenced blocks that place things."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from markdown_it import MarkdownIt
from markdown_it.token import Token

from subpixel.errors import InputError
from subpixel.lessons.expressions import Expression, parse

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")

_FIGURE = re.compile(r"(?<!\\)\{\{(?:(.*?)\}\})?")
# While Markdown is parsed, a figure is a number between two characters of private use. So the *
# in it is no emphasis, and its value, followed by a full stop, starts no list.
_OPEN, _CLOSE = "\ue000", "\ue001"
_STAND_IN = re.compile(f"{_OPEN}([0-9]{{1,6}}){_CLOSE}")


def replace_figures(text: str, replacement: Callable[[Expression], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        if found[1] is None:
            raise InputError("this {{ is not closed", mend="Put its }} on the same line.")
        return replacement(parse(found[1]))

    return _FIGURE.sub(replace, text)


@contextmanager
def blame(path: Path, line: int) -> Iterator[None]:
    """Give this line to any InputError that has no place yet."""
    try:
        yield
    except InputError as error:
        if type(error) is not InputError or error.path is not None:
            raise
        raise error.at(path, line) from None


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def plain_text(inline: Token) -> str:
    parts = (" " if "break" in each.type else each.content for each in inline.children or ())
    return "".join(parts)


@dataclass(frozen=True)
class Prose:
    path: Path
    title: str
    summary: Token = field(repr=False)
    """The first paragraph."""
    body: tuple[Token, ...] = field(repr=False)
    """All but the title and the summary."""
    figures: tuple[tuple[int, Expression], ...] = field(repr=False)
    """The line and the expression of each {{ }}."""

    @classmethod
    def parse(cls, text: str, path: Path) -> Self:
        figures: list[tuple[int, Expression]] = []
        rows: list[str] = []

        def stand_in(expression: Expression) -> str:
            figures.append((len(rows) + 1, expression))
            return f"{_OPEN}{len(figures) - 1}{_CLOSE}"

        for row in text.replace(_OPEN, "").split("\n"):
            with blame(path, len(rows) + 1):
                rows.append(replace_figures(row, stand_in))
        tokens = MARKDOWN.parse("\n".join(rows))
        with blame(path, 1):
            heading = _take(tokens, "heading_open", "title", "Begin with a line such as: # A hop")
            summary = _take(tokens, "paragraph_open", "summary", "Add a paragraph under the title.")
        if _OPEN in (title := plain_text(heading)):
            with blame(path, line_of(heading)):
                raise InputError("a title cannot hold a {{ }}", mend="Put it in the summary.")
        return cls(path, title, summary, tuple(tokens), tuple(figures))


def filled(token: Token, figures: Sequence[str]) -> Token:
    """A copy of a token, with the text of each figure in its place."""

    def figure(found: re.Match[str]) -> str:
        """An entity can spell a stand-in that stands for nothing."""
        return figures[number] if (number := int(found[1])) < len(figures) else ""

    def fill(text: str) -> str:
        return _STAND_IN.sub(figure, text)

    children = token.children and [filled(child, figures) for child in token.children]
    attrs = {name: fill(str(value)) for name, value in token.attrs.items()}
    return token.copy(content=fill(token.content), children=children, attrs=attrs, meta={})


def _take(tokens: list[Token], opener: str, what: str, mend: str) -> Token:
    """Remove the first block of this kind, and return its text."""
    for index, token in enumerate(tokens):
        if token.type == opener and token.level == 0 and tokens[index + 1].content:
            inline = tokens[index + 1]
            del tokens[index : index + 3]
            return inline
    raise InputError(f"the lesson has no {what}", mend=mend)
