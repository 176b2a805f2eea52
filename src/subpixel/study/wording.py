"""Small turns of phrase that the study's texts share."""

from collections.abc import Sequence
from textwrap import fill

_WIDTH = 88


def frames(count: float) -> str:
    return f"{count:g} frame{'s' * (count != 1)}"


def listed(parts: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)


def figure(value: float | None) -> str:
    return "not met" if value is None else f"{value:.4g}"


def wrapped(text: str, first: str = "", later: str | None = None) -> str:
    """For a terminal. `first` opens the first line, and the others too unless `later` is given."""
    return fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=first if later is None else later
    )


def printable(text: str, instead: str = "\N{REPLACEMENT CHARACTER}") -> str:
    """On one line, with nothing that would end a comment, command a terminal or fail in UTF-8."""
    return "".join(c if c.isprintable() else instead for c in text)
