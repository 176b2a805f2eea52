"""Data in Turbo Pascal's built-in assembler: procedures of `db` and `dw` lines.

The text is bytes, since a cell of a map may be any of them.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from subpixel.errors import InputError
from subpixel.files import StrPath
from subpixel.levels.dos import HIGH, WIDE
from subpixel.wording import printable

COPY_AGAIN = "Copy the file from the release again."

# Comments do not nest, and a brace in a string starts none.
_TOKEN = re.compile(
    rb"\{[^}]*\}?|\(\*.*?(?:\*\)|\Z)|'(?:[^'\r\n]|'')*'|\$?\w+|\r\n?|\n|[^\s\x1a]", re.DOTALL
)
_NUMBER = re.compile(rb"([0-9]{1,9})|\$([0-9a-f]{1,8})")
_CONSTANTS = {b"w": WIDE, b"h": HIGH}
_WIDTHS = {b"db": 1, b"dw": 2}
_LINE_ENDS = re.compile(rb"\r\n?|\n")


@dataclass
class Procedure:
    name: str
    line: int
    data: bytearray = field(default_factory=bytearray)
    strings: list[tuple[int, int]] = field(default_factory=list)
    """The line and the length of each."""
    fault: InputError | None = None
    """Why the data cannot be trusted."""


def procedures(text: bytes, path: StrPath) -> list[Procedure]:
    """Every assembler procedure. A fault in one leaves the others whole."""
    found: list[Procedure] = []
    heading = current = None
    last_line = 1 + len(_LINE_ENDS.findall(text))
    for line, tokens in _statements(text.removeprefix(b"\xef\xbb\xbf")):
        word = tokens[0].lower()
        if word == b"procedure" and len(tokens) > 1:
            heading, current = Procedure(tokens[1].decode("ascii", "replace"), line), None
        elif word == b"asm" and heading:
            current, heading = heading, None
            current.fault = InputError(
                f"{current.name} is cut short", path=path, line=current.line, mend=COPY_AGAIN
            )
            found.append(current)
        elif word == b"end" and current:
            current.fault, current = None, None
        elif current:
            try:
                _add(current, tokens, line)
            except InputError as error:
                if line < last_line:  # Otherwise the file was cut in the middle of this one.
                    cause = f"in {current.name}, {error.cause}"
                    current.fault = InputError(cause, path=path, line=line, mend=error.mend)
                current = None
    return found


def only_procedure(text: bytes, path: StrPath) -> Procedure:
    """The one that an include file holds."""
    found = procedures(text, path)
    if not found:
        raise InputError("holds no assembler procedure", path=path, mend=COPY_AGAIN)
    if found[0].fault:
        raise found[0].fault
    return found[0]


def _statements(text: bytes) -> Iterator[tuple[int, list[bytes]]]:
    line, tokens = 1, []
    for token in [*_TOKEN.findall(text), b"\n"]:
        is_comment = token.startswith((b"{", b"(*"))
        line_ends = len(_LINE_ENDS.findall(token)) if is_comment else token[0] in b"\r\n"
        if not is_comment and not line_ends and token != b";":
            tokens.append(token)
        if tokens and (line_ends or token == b";" or token.lower() == b"asm"):
            yield line, tokens
            tokens = []
        line += line_ends


def _add(procedure: Procedure, tokens: list[bytes], line: int) -> None:
    if (width := _WIDTHS.get(tokens[0].lower())) is None:
        raise InputError(f"`{_shown(tokens)}` is not data", mend="Only `db` and `dw` are read.")
    for operand in _split(tokens[1:], b","):
        if len(operand) == 1 and len(operand[0]) > 1 and operand[0].startswith(b"'"):
            characters = operand[0][1:-1].replace(b"''", b"'")
            procedure.data += characters
            procedure.strings.append((line, len(characters)))
        elif -(1 << 8 * width - 1) <= (value := _value(operand)) < 1 << 8 * width:
            procedure.data += (value % (1 << 8 * width)).to_bytes(width, "little")
        else:
            mend = f"Keep it below {1 << 8 * width}."
            raise InputError(f"`{_shown(operand)}` is too large", mend=mend)


def _value(tokens: list[bytes]) -> int:
    """Sums, differences and products of numbers, W and H."""
    signed = [part for each in tokens for part in ([b"+", each, b"*"] if each == b"-" else [each])]
    terms = _split(signed[1:] if tokens[:1] == [b"-"] else signed, b"+")
    try:
        if len(tokens) > 32:
            raise ValueError
        return sum(math.prod(_factor(one) for (one,) in _split(term, b"*")) for term in terms)
    except ValueError:
        mend = "Write a number, or sums and products of numbers, W and H."
        raise InputError(f"`{_shown(tokens)}` cannot be worked out", mend=mend) from None


def _factor(token: bytes) -> int:
    if token == b"-":
        return -1
    if token.lower() in _CONSTANTS:
        return _CONSTANTS[token.lower()]
    if not (found := _NUMBER.fullmatch(token.lower())):
        raise ValueError
    return int(found[1]) if found[1] else int(found[2], 16)


def _split(tokens: list[bytes], sign: bytes) -> list[list[bytes]]:
    parts: list[list[bytes]] = [[]]
    for token in tokens:
        if token == sign:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _shown(tokens: list[bytes]) -> str:
    return printable(b" ".join(tokens)[:40].decode("cp437"), "?")


def procedure_text(name: str, lines: list[bytes]) -> bytes:
    heading = f"procedure {name}; assembler;".encode()
    return b"".join(line + b"\r\n" for line in (heading, b"asm", *lines, b"end;"))
