"""Where a comment stands, so that it can be put back when a level's text is written anew.

It is `above` or `beside` a line. The lines are called `format`, an option's key, `variant night`,
`variant night/palette`, `legend`, `legend G`, `map`, `row 3` and `end`. These words are stored in
users' Tiled maps.
"""

from collections.abc import Iterable, Iterator, Mapping

TOP, END = "format", "end"


def option_line(variant: str | None, key: str) -> str:
    return key if variant is None else f"variant {variant}/{key}"


class Gatherer:
    """Is shown a text's lines in order."""

    def __init__(self) -> None:
        self._found: dict[str, list[str]] = {}
        self._waiting: list[str] = []
        self._has_begun = False

    def alone(self, comment: str) -> None:
        self._waiting.append(comment)

    def line(self, name: str, comment: str | None) -> None:
        if self._waiting:
            above = f"above {name if self._has_begun else TOP}"
            self._found.setdefault(above, []).extend(self._waiting)
        if comment is not None:
            self._found.setdefault(f"beside {name}", []).append(comment)
        self._waiting, self._has_begun = [], True

    def finish(self) -> dict[str, str]:
        self.line(END, None)
        return {
            where: "\n".join(each.removeprefix(" ").rstrip() for each in lines)
            for where, lines in self._found.items()
        }


def with_comments(lines: Iterable[tuple[str, str]], comments: Mapping[str, str]) -> Iterator[str]:
    """Takes each line's name and text. A comment whose line is gone comes last."""
    left = dict(comments)
    for name, text in lines:
        yield from _spelled(left.pop(f"above {name}", None))
        first, *rest = _spelled(left.pop(f"beside {name}", None)) or [""]
        yield from (f"{text}  {first}".rstrip(), *rest)
    for comment in left.values():
        yield from _spelled(comment)


def _spelled(comment: str | None) -> list[str]:
    if comment is None:
        return []
    return [f"; {line}".rstrip() for line in comment.replace("\r", " ").split("\n")]
