"""Errors as data, for editors, and as text with the span underlined, for people."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from subpixel.errors import InputError
from subpixel.wording import counted

_MOST_NOTES_SHOWN = 6
_CONTEXT_CHARACTERS = 100


@dataclass(frozen=True)
class Location:
    """A stretch of one line. Lines and columns count from 1, and a tab is one column."""

    path: str
    line: int
    column: int
    length: int
    text: str
    """The whole line."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Note:
    """Another place that bears on an error, such as the call of the macro that holds it."""

    message: str
    location: Location


@dataclass(frozen=True)
class Diagnostic:
    """One error: what is wrong, where, and how to mend it."""

    message: str
    location: Location
    mend: str
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        notes = [f"{note.message} at {note.location}" for note in self.notes]
        if len(notes) > _MOST_NOTES_SHOWN:
            kept = _MOST_NOTES_SHOWN - 2
            notes[kept:-1] = [f"and {len(notes) - kept - 1} more"]
        excerpt, underline = _underline(self.location)
        number = f"{self.location.line:>4}"
        margin = " " * len(number)
        return "\n".join(
            [
                f"{self.location}: error: {_printable(self.message)}",
                f"{number} | {excerpt}".rstrip(),
                f"{margin} | {underline}",
                *(f"{margin} = {note}" for note in notes),
                f"{margin} = {_printable(self.mend)}",
            ]
        )


class AssemblyError(InputError):
    """A source has errors. `diagnostics` holds them all, in the order of the source."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        first = diagnostics[0]
        super().__init__(
            first.message, path=first.location.path, line=first.location.line, mend=first.mend
        )
        self.diagnostics = tuple(diagnostics)

    def __reduce__(self) -> tuple[type["AssemblyError"], tuple[Sequence[Diagnostic]]]:
        return type(self), (self.diagnostics,)

    def __str__(self) -> str:
        total = counted(len(self.diagnostics), "error")
        return "\n\n".join([*map(str, self.diagnostics), f"{total}."])


def _underline(location: Location) -> tuple[str, str]:
    """The line as a terminal shows it, cut down if it is long, and the carets to go below."""
    start = location.column - 1
    end = start + min(location.length, _CONTEXT_CHARACTERS)
    left, right = max(0, start - _CONTEXT_CHARACTERS), end + _CONTEXT_CHARACTERS

    def shown(stop: int) -> str:
        return _printable((("..." if left else "") + location.text[left:stop]).expandtabs())

    indent = _width(shown(start))
    carets = "^" * max(1, _width(shown(end)) - indent)
    return shown(right) + ("..." if right < len(location.text) else ""), " " * indent + carets


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in text)


def _width(text: str) -> int:
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
