"""From a `Level` to its text."""

from collections.abc import Iterator

from subpixel.levelfile.comments import TOP, option_line, with_comments
from subpixel.levelfile.level import Level
from subpixel.levelfile.options import FORMAT

_GAP = "", ""


def level_text(level: Level) -> str:
    """Text that parses to an equal level. It spells out the whole legend, and keeps comments."""
    return "".join(f"{line}\n" for line in with_comments(_lines(level), level.comments))


def _lines(level: Level) -> Iterator[tuple[str, str]]:
    """Each with the name by which a comment knows it."""
    yield TOP, f"format: {FORMAT}"
    for name, options in [(None, level.options), *level.variants.items()]:
        if name is not None:
            yield from (_GAP, (f"variant {name}", f"[variant {name}]"))
        yield from ((option_line(name, key), f"{key}: {value}") for key, value in options.items())
    yield from (_GAP, ("legend", "[legend]"))
    yield from ((f"legend {each}", f"{each}  {entry}") for each, entry in level.legend.items())
    yield from (_GAP, ("map", "[map]"))
    yield from ((f"row {number}", row) for number, row in enumerate(level.rows))
