"""The shapes of a listing's lines."""

import re
import textwrap
from collections.abc import Callable, Iterator

from subpixel.wording import printable

_WIDTH = 100
_BYTES_ON_A_LINE = 16
_SHORTEST_REPEAT = 48
_REPEAT = re.compile(rb"(.)\1{%d,}" % (_SHORTEST_REPEAT - 1), re.DOTALL)


def statement(text: str, comment: str = "") -> str:
    return f"        {text:<31} ; {comment}" if comment else f"        {text}"


def hex_bytes(data: bytes) -> str:
    return ".byte $" + data.hex(",").upper().replace(",", ",$")


def byte_lines(data: bytes, start: int, end: int, comment: Callable[[int], str]) -> Iterator[str]:
    """Those bytes, with a long run of one value as a single line."""
    for repeat in [*_REPEAT.finditer(data, start, end), None]:
        stop = repeat.start() if repeat else end
        for offset in range(start, stop, _BYTES_ON_A_LINE):
            row = data[offset : min(offset + _BYTES_ON_A_LINE, stop)]
            yield statement(hex_bytes(row), comment(offset))
        if repeat:
            yield statement(f".res {len(repeat[0])}, ${data[stop]:02X}", comment(stop))
            start = repeat.end()


def comments(text: str, *, hanging: str = "") -> Iterator[str]:
    """Any text as comment lines. Nothing in it can end one early."""
    for line in text.splitlines():
        shown = printable(line, " ")
        if len(shown) <= _WIDTH - 2:
            yield f"; {shown}".rstrip()
        else:
            rows = textwrap.wrap(shown, _WIDTH - 2, subsequent_indent=hanging)
            yield from (f"; {row}" for row in rows)


def banner(title: str) -> list[str]:
    return ["", "", f"; ---- {title} ".ljust(_WIDTH, "-"), ""]
