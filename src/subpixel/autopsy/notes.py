"""The user's file of names, comments, entry points and data ranges. It holds none of the game.

docs/autopsy.md describes the format.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from subpixel.autopsy import limits
from subpixel.autopsy.places import Place, Places
from subpixel.cartridge import Cartridge
from subpixel.errors import InputError
from subpixel.files import StrPath, read_text
from subpixel.labels import Label, Space, usable_name
from subpixel.labels.names import objection

TEMPLATE = """\
# Your names and comments for this game. Every autopsy reads them, and they win over its own.
# The file holds none of the game's bytes, so you can share it.
format 1

# A line is a place, a name, and a comment after a semicolon. Either may be left out.
#   $0014        player_y    ; in whole pixels
#   $0300-$030F  enemy_x
#   $C123        load_level
#
# Where the listing puts a bank before an address, do the same.
#   3:$8456                  ; only a comment
#
# Say where code starts, or what is data, if the autopsy has it wrong.
#   code $C200
#   data $E000-$E0FF
"""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_PARTS = re.compile(
    r"\s*+(?:(?P<keyword>code|data|format)(?![^\s;#])\s*+)?"
    r"(?P<place>(?:[^\s;#:-]++|\s*+[:-]\s*+)*+)\s*+"
    r"(?P<name>[^;#]*+)(?:;(?P<comment>.*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Notes:
    labels: tuple[Label, ...] = ()
    entries: tuple[int, ...] = ()
    """The ROM offsets at which code starts."""
    data: tuple[range, ...] = ()
    """ROM offsets."""

    @classmethod
    def open(cls, path: StrPath, cartridge: Cartridge) -> Self:
        return cls.parse(read_text(path, limit=limits.NAMES_BYTES), cartridge, name=path)

    @classmethod
    def parse(cls, text: str, cartridge: Cartridge, name: StrPath = "names.txt") -> Self:
        """Read a file's text. Messages call it `name`."""
        notes = list(_notes(text, Places(cartridge), name))
        entries = {note.place.position: note for note in notes if note.keyword == "code"}
        data = [note for note in notes if note.keyword == "data"]
        _check_code_is_not_data(entries, data, name)
        ranges = (range(note.place.position, note.end) for note in data)
        return cls(_labels(notes, name), tuple(entries), tuple(ranges))


def with_label(text: str, label: Label, cartridge: Cartridge, name: StrPath = "names.txt") -> str:
    """The text with a label added, or with its place renamed. The rest stays as it was typed.

    A place that has a line keeps its size, and its comment unless the label brings one.
    Raises `InputError` if the result would not be read, as when the name is taken.
    """
    if label.name:
        _check_name(label.name)
    places = Places(cartridge)
    place = Place(label.space, label.position, label.size)
    lines = _LINE.findall(text)
    newline = "\r\n" if "\r\n" in text else "\n"
    there = [note for note in _notes(text, places, name) if note.place[:2] == place[:2]]
    comments = label.comment.splitlines()
    # A label's size is that of the line that names it.
    home = next((note for note in there if note.name), None)
    home = home or next((note for note in there if note.place == place), None)
    for note in there:
        new_name = label.name if note is home else ""
        old = lines[note.line - 1]
        if not label.comment:
            lines[note.line - 1] = _renamed(old, new_name)
        else:
            comment = comments.pop(0) if comments else None
            lines[note.line - 1] = _commented(_renamed(old, new_name), comment)
    spelling = places.spell(place)
    added = [f"{spelling} ; {comment}".rstrip() + newline for comment in comments]
    if label.name and not home:
        added[:1] = [_renamed(added[0] if added else spelling + newline, label.name)]
    after = there[-1].line if there else len(lines)
    if added and after and not lines[after - 1].endswith(("\r", "\n")):
        lines[after - 1] += newline
    result = "".join([*lines[:after], *added, *lines[after:]])
    Notes.parse(result, cartridge, name)
    return result


class _Note(NamedTuple):
    line: int
    keyword: str
    place: Place
    name: str
    comment: str | None

    @property
    def end(self) -> int:
        return self.place.position + self.place.size


def _parts(line: str) -> re.Match[str]:
    parts = _PARTS.match(line.rstrip("\r\n"), line.startswith("\ufeff"))
    assert parts  # Every part may be empty.
    return parts


def _notes(text: str, places: Places, path: StrPath) -> Iterator[_Note]:
    for number, line in enumerate(_LINE.findall(text), 1):
        parts = _parts(line)
        keyword, name = (parts["keyword"] or "").lower(), parts["name"].strip()
        try:
            if keyword == "format":
                _check_format(f"{parts['place']} {name}".strip())
            elif keyword or parts["place"]:
                place = _place(keyword, "".join(parts["place"].split()), places)
                if name:
                    _check_name(name)
                yield _Note(number, keyword, place, name, parts["comment"])
        except InputError as error:
            raise error.at(path, number) from None


def _check_format(version: str) -> None:
    if version != "1":
        raise InputError(
            f"format {version[:40]!r} is not known",
            mend="Write `format 1`, or update Subpixel if a newer one wrote the file.",
        )


def _place(keyword: str, text: str, places: Places) -> Place:
    place = places.parse(text)
    if keyword and place.space is not Space.ROM:
        raise InputError(
            f"`{keyword}` is for the ROM, and {text} is not in it",
            mend=f"Leave out `{keyword}`. For bytes copied to RAM, give their place in the ROM.",
        )
    if keyword == "code" and place.size > 1:
        raise InputError(
            "`code` takes one address, not a range",
            mend=f"Write `code {text.partition('-')[0]}`: the autopsy follows it from there.",
        )
    return place


def _check_name(name: str) -> None:
    if reason := objection(name):
        shown = name[:60]
        aside = ", or put ; before a comment" if len(name.split()) > 1 else ""
        raise InputError(
            f"{shown!r} cannot be a name: {reason}", mend=f"Write {usable_name(shown)}{aside}."
        )


def _labels(notes: list[_Note], path: StrPath) -> tuple[Label, ...]:
    """One for each place that has a name or a comment. Several lines make a longer comment."""
    by_name: dict[str, _Note] = {}
    by_place: dict[tuple[Space, int], _Note] = {}
    comments: dict[tuple[Space, int], list[str]] = {}
    for note in notes:
        key = note.place[:2]
        first = by_place.setdefault(key, note)
        if note.comment is not None:
            comments.setdefault(key, []).append(note.comment.strip())
        if not note.name:
            continue
        if (twin := by_name.setdefault(note.name, note)).place[:2] != key:
            cause = f"{note.name} already names another place, on line {twin.line}"
            raise InputError(cause, path=path, line=note.line, mend="Rename one of them.")
        if not first.name:
            by_place[key] = note
        elif first.name != note.name:
            cause = f"this place is already called {first.name}, on line {first.line}"
            raise InputError(cause, path=path, line=note.line, mend="Keep one of the names.")
    labels = (
        Label(note.name, *note.place, "\n".join(comments.get(key, ())).strip())
        for key, note in by_place.items()
    )
    return tuple(label for label in labels if label.name or label.comment)


def _check_code_is_not_data(entries: dict[int, _Note], data: list[_Note], path: StrPath) -> None:
    starts = sorted(entries)
    for note in data:
        index = bisect_left(starts, note.place.position)
        if index < len(starts) and starts[index] < note.end:
            raise InputError(
                f"this code is inside the data of line {note.line}",
                path=path,
                line=entries[starts[index]].line,
                mend="Remove one of the lines, or end the data before the code.",
            )


def _renamed(line: str, name: str) -> str:
    parts = _parts(line)
    if old := parts["name"].rstrip():
        return line[: parts.start("name")] + name + line[parts.start("name") + len(old) :]
    return f"{line[: parts.end('place')]} {name}{line[parts.end('place') :]}" if name else line


def _commented(line: str, comment: str | None) -> str:
    """A `#` remark would swallow a comment after it, so it gives way."""
    start = line[: _parts(line).end("name")]
    ending = line[len(line.rstrip("\r\n")) :]
    if comment is None:
        return line if _parts(line)["comment"] is None else start.rstrip() + ending
    return f"{start if start[-1].isspace() else start + ' '}; {comment}".rstrip() + ending
