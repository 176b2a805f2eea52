"""Small turns of phrase that the study's texts share."""

from textwrap import fill

_WIDTH = 88


def frames(count: float) -> str:
    return f"{count:g} frame{'s' * (count != 1)}"


def figure(value: float | None) -> str:
    return "not met" if value is None else f"{value:.4g}"


def wrapped(text: str, first: str = "", later: str | None = None) -> str:
    """For a terminal. `first` opens the first line, and the others too unless `later` is given."""
    return fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=first if later is None else later
    )
