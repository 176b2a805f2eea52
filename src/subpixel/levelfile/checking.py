"""What must hold of any level, whether it was typed, converted or put together in Python."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from subpixel.errors import InputError
from subpixel.levelfile import limits
from subpixel.levelfile.kinds import KINDS, USUAL_LEGEND, Footing
from subpixel.levelfile.level import Cell, Entry, Level
from subpixel.levelfile.options import LINK, check_key, check_value
from subpixel.wording import did_you_mean

_NAME = re.compile(r"[\w-]+")
_PROPERTY = re.compile(r"(block)=([A-Za-z_]\w*)|([\w-]+(?:\.[\w-]+)+)=([^\s;=]+)", re.IGNORECASE)


def check_level(level: Level) -> Level:
    """The level with a whole legend and its options in their stored form, or an `InputError`."""
    with level.origin.blame(None):
        check_size(max(map(len, level.rows), default=0), level.height)
        check_legend_size(len(level.legend))
        _check_rows(level)
        level = _with_whole_legend(level)
        variants = {_variant(name): _options(each) for name, each in level.variants.items()}
        level = replace(level, options=_options(level.options), variants=variants)
    for each in (level, *(choose(level, name) for name in variants)):
        _check_start(each)
        _check_links(each)
    return level


def choose(
    level: Level, variant: str | None = None, options: Mapping[str, str] | None = None
) -> Level:
    """The same map under one of its variants, and then under these options."""
    if variant is not None:
        if (name := variant.lower()) not in level.variants:
            mend = f"It has {', '.join(level.variants) or 'none'}."
            raise level.origin.fault(None, f"has no variant `{variant}`", mend)
        level = level.with_options(level.variants[name], name)
    if options:
        level = level.with_options(_options(options))
        _check_start(level)
        _check_links(level)
    return level


def check_size(columns: int, rows: int) -> None:
    if not columns or not rows:
        raise InputError("the map is empty", mend="Give it a row.")
    if columns > limits.COLUMNS or rows > limits.ROWS or columns * rows > limits.CELLS:
        raise InputError(
            f"the map is past the limit of {limits.COLUMNS:,} columns, {limits.ROWS} rows "
            f"or {limits.CELLS:,} cells",
            mend="Split it into areas, and join them with `link`.",
        )


def check_legend_size(characters: int) -> None:
    if characters > limits.LEGEND:
        raise InputError(
            f"the legend has more than {limits.LEGEND:,} characters", mend="Remove some of them."
        )


def check_entry(entry: Entry) -> Entry:
    if (kind := entry.kind.lower().replace("_", "-")) not in KINDS:
        mend = did_you_mean(kind, KINDS) or "`subpixel level kinds` lists them."
        raise InputError(f"there is no kind `{entry.kind}`", mend=mend)
    for key, value in entry.properties.items():
        if not _PROPERTY.fullmatch(f"{key}={value}"):
            raise InputError(
                f"`{key}{'=' if value else ''}{value}` is not a property",
                mend="Write `block=NAME` to name a program's constant. A comment starts with `;`.",
            )
    return Entry(kind, {key.lower(): value for key, value in entry.properties.items()})


def can_be_in_a_map(character: str) -> bool:
    is_one = len(character) == 1 and character.isprintable()
    return is_one and character != ";" and not character.isspace()


def _check_rows(level: Level) -> None:
    lengths = Counter(map(len, level.rows))
    width = max(lengths, key=lambda length: (lengths[length], length))
    for number, row in enumerate(level.rows):
        if len(row) != width:
            raise level.origin.fault(
                level.place_of(Cell(min(len(row), width), number)),
                f"this row is too {'short' if len(row) < width else 'long'}: "
                f"the others have {width} cells, and it has {len(row)}",
                "Make them all as long. Sky is `.`, and never a blank.",
            )


def _with_whole_legend(level: Level) -> Level:
    """A letter that neither legend has is taken for the same letter in the other case."""
    legend = {character: check_entry(entry) for character, entry in level.legend.items()}
    for character in legend:
        if not can_be_in_a_map(character):
            place = level.origin.legend.get(character)
            raise level.origin.fault(
                place, f"{character!r} cannot be in a map", "Use another character."
            )
    respelled = {}
    for character in dict.fromkeys("".join(level.rows)):
        spellings = (character, character.swapcase())
        known = next((c for c in spellings if c in level.legend or c in USUAL_LEGEND), None)
        if known is None:
            row = next(n for n, text in enumerate(level.rows) if character in text)
            place = level.place_of(Cell(level.rows[row].index(character), row))
            if not can_be_in_a_map(character):
                raise level.origin.fault(place, f"{character!r} cannot be in a map", "Remove it.")
            raise level.origin.fault(
                place,
                f"`{character}` is not in the legend",
                "Say what it is under [legend], or use one that `subpixel level kinds` lists.",
            )
        respelled[ord(character)] = known
        legend.setdefault(known, Entry(USUAL_LEGEND.get(known, "")))
    return replace(level, rows=tuple(row.translate(respelled) for row in level.rows), legend=legend)


def _variant(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"`{name}` cannot name a variant", mend="Use letters, digits and `-`.")
    return name.lower()


def _options(given: Mapping[str, str]) -> dict[str, str]:
    options = {(key := check_key(each)): check_value(key, text) for each, text in given.items()}
    options.pop("format", None)
    return options


def _check_start(level: Level) -> None:
    if "start" not in level.options:
        return
    place, start = level.place_of_option("start"), level.start
    if start not in level:
        mend = f"Its cells go from 0, 0 at the top left to {level.width - 1}, {level.height - 1}."
        raise level.origin.fault(place, f"the start, {start}, is outside the map", mend)
    if (kind := level.kind_at(*start)).footing is Footing.SOLID:
        mend = "Name the cell that the player is in. Rows count from 0, at the top."
        raise level.origin.fault(place, f"the start, {start}, is inside {kind.name}", mend)


def _check_links(level: Level) -> None:
    for door, link in level.links.items():
        with level.origin.blame(level.place_of_option(LINK + door)):
            check_door(level, door)
            if link.door and not link.file:
                check_door(level, link.door)


def check_door(level: Level, door: str) -> None:
    if not any(door in row for row in level.rows) or level.legend[door].kind != "door":
        raise InputError(
            f"{level.name} has no door `{door}`",
            mend="Put it in the map. In the usual legend, the digits 1 to 9 are doors.",
        )
