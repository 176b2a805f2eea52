"""Taking out of a pasted routine what belongs to its article or its assembler."""

import re
from collections.abc import Iterator

from subpixel.asm import limits
from subpixel.asm.lines import split_lines
from subpixel.isa import WDC_65816

_DUMPED_BYTES = re.compile(
    r"^(?P<start>\s*+[A-Z_]\w*+:)(?:\s++[0-9A-F]{2}){1,4}(?=\s++[A-Z]{3}\b)", re.IGNORECASE
)
_LEFT_ALONE = re.compile(r'"[^"\n]*"|;.*|\.(?i:if|elseif|elif|assert)\b.*')
_MNEMONICS = "|".join(sorted({each.mnemonic for each in WDC_65816.opcodes}))
_MNEMONIC = re.compile(rf"\b(?:{_MNEMONICS})\b", re.IGNORECASE)
_JOINT = re.compile(rf"(?<=\s):(?=\s++(?:{_MNEMONICS})\b)", re.IGNORECASE)
_END_OF_CODE = re.compile('[;"]')
_NAME = re.compile(r"(!?)\b([A-Za-z_]\w*)")


def tidied(text: str) -> str:
    if ".include" in text.lower():  # A whole source, whose names may be defined elsewhere.
        return text
    rows = split_lines(text)
    if len(rows) > limits.SOURCE_LINES or max(map(len, rows)) > limits.LINE_LENGTH:
        return text  # The assembler says what is wrong with it.
    parted = (part for row in rows for part in _statements(row))
    return _without_marks("\n".join(_DUMPED_BYTES.sub(_without_bytes, each) for each in parted))


def _statements(row: str) -> Iterator[str]:
    """In Asar's `clc : adc #1`, the first would be taken for a label."""
    start, code = 0, _END_OF_CODE.split(row, maxsplit=1)[0]
    for joint in _JOINT.finditer(code):
        if _MNEMONIC.search(code, start, joint.start()):
            yield row[start : joint.start()].rstrip()
            start = joint.end()
    yield row[start:]


def _without_bytes(match: re.Match[str]) -> str:
    """A disassembly has the bytes between a label and its instruction."""
    return match["start"].ljust(len(match[0]))


def _without_marks(text: str) -> str:
    """Asar's names begin with `!`. In a condition, or on a name also written bare, it is "not"."""
    if "!" not in text:
        return text
    bare = {name for mark, name in _NAME.findall(_LEFT_ALONE.sub("", text)) if not mark}

    def unmarked(match: re.Match[str]) -> str:
        return match[2] if match[1] and match[2] not in bare else match[0]

    return re.sub(f"{_LEFT_ALONE.pattern}|{_NAME.pattern}", unmarked, text)
