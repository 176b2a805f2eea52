"""The lines of one stretch of the ROM."""

import re
from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from subpixel.autopsy.anatomy import Anatomy, Instruction, Kind, Part
from subpixel.autopsy.banks import ROM_START
from subpixel.autopsy.families import WRITES
from subpixel.autopsy.listing.dialects import Dialect
from subpixel.autopsy.listing.headers import Headers
from subpixel.autopsy.listing.layout import Layout, Stretch
from subpixel.autopsy.listing.names import Names, is_stand_in
from subpixel.autopsy.listing.text import byte_lines, comments, hex_bytes, statement
from subpixel.isa import ENCODINGS, OPCODES, Mode

_TWINS = {each.byte for each in OPCODES if ENCODINGS[each.mnemonic][each.mode] is not each}
_SHORT = {
    Mode.ABSOLUTE: Mode.ZERO_PAGE,
    Mode.ABSOLUTE_X: Mode.ZERO_PAGE_X,
    Mode.ABSOLUTE_Y: Mode.ZERO_PAGE_Y,
}
_LINE_OF_TEXT = re.compile(rb"[^\0]{1,64}\0?|\0")
_QUOTABLE = re.compile(rb'[^"\\\0]+|.', re.DOTALL)
_PART_SIGNS = {Part.WORD: "", Part.LOW: "<", Part.HIGH: ">"}
_WHAT = {Kind.UNKNOWN: " unknown", Kind.DATA: "", Kind.CODE: "", Kind.FILL: " fill"}


class Body:
    def __init__(self, anatomy: Anatomy, layout: Layout, names: Names, dialect: Dialect) -> None:
        self._anatomy, self._layout, self._names, self._dialect = anatomy, layout, names, dialect
        self._data = anatomy.cartridge.prg
        self._headers = Headers(anatomy, names)
        changes = np.flatnonzero(np.diff(anatomy.kinds)) + 1
        fill = np.frombuffer(self._data, np.uint8) * (anatomy.kinds == Kind.FILL)
        self._text_ends = {start: start + size for start, size in anatomy.texts.items()}
        self._text_starts = list(self._text_ends)
        self._breaks = sorted(
            {
                *changes.tolist(),
                *(np.flatnonzero(np.diff(fill)) + 1).tolist(),
                *names.in_rom,
                *(offset + step for offset in names.constants for step in (0, 1)),
                *anatomy.instructions,
                *anatomy.pointers,
                *self._text_ends,
                *self._text_ends.values(),
                len(self._data),
            }
        )

    def lines(self, stretch: Stretch) -> Iterator[str]:
        offset, was_code = stretch.offset, False
        while offset < stretch.end:
            end = min(self._breaks[bisect_right(self._breaks, offset)], stretch.end)
            instruction = self._anatomy.instructions.get(offset)
            if offset in self._anatomy.routines or was_code != bool(instruction):
                yield ""
            yield from self._heading(offset)
            was_code = bool(instruction)
            if instruction:
                end = self._end_of(instruction, stretch)
                lines = [self._instruction(instruction, end)]
            else:
                end, lines = self._data_lines(offset, end, stretch)
            yield lines[0] + self._constants_in(offset, end)
            yield from lines[1:]
            yield from self._names_inside(offset, end)
            offset = end

    def _heading(self, offset: int) -> Iterator[str]:
        label = self._names.in_rom.get(offset)
        if label:
            yield from comments(label.comment)
        if routine := self._anatomy.routines.get(offset):
            yield from self._headers.lines(routine)
        if label and label.name:
            yield f"{label.name}:"

    def _constants_in(self, start: int, end: int) -> str:
        """The end of a line's comment. In data, each such byte starts a line."""
        held = map(self._names.constants.get, range(start, min(start + 3, end)))
        return "".join(f" {each}" for each in held if each) if self._names.constants else ""

    def _names_inside(self, start: int, end: int) -> Iterator[str]:
        """The user may name an operand, or the second byte of a word."""
        for offset in range(start + 1, min(start + 3, end)):
            if label := self._names.in_rom.get(offset):
                yield from comments(label.comment)
                yield from [f"{label.name} = * - {end - offset}"] if label.name else []

    def _end_of(self, instruction: Instruction, stretch: Stretch) -> int:
        """An instruction that starts inside this one cuts it short."""
        inner = range(instruction.offset + 1, min(instruction.end, stretch.end))
        return next((each for each in inner if each in self._anatomy.instructions), inner.stop)

    def _instruction(self, instruction: Instruction, end: int) -> str:
        opcode, place = instruction.opcode, self._layout.spell(instruction.offset)
        text = opcode.mnemonic
        if opcode.mode is not Mode.IMPLIED:
            text += " " + opcode.mode.spelling.format(self._operand(instruction))
        if end < instruction.end:
            why = "which overlaps what follows"
        elif opcode.byte in _TWINS:
            why = "in its other spelling"
        elif opcode.mode is Mode.RELATIVE and not self._can_branch(instruction):
            why = "which leaves this stretch"
        else:
            return statement(text, place)
        return statement(hex_bytes(self._data[instruction.offset : end]), f"{place} {text}, {why}")

    def _can_branch(self, branch: Instruction) -> bool:
        return (
            0 <= branch.operand <= 0xFFFF
            and self._layout.address_of(branch.offset) == branch.address
        )

    def _operand(self, instruction: Instruction) -> str:
        opcode, value, names = instruction.opcode, instruction.operand, self._names
        if opcode.size == 1:
            return ""
        if opcode.mode is Mode.IMMEDIATE:
            pointer = self._anatomy.pointers.get(instruction.offset + 1)
            is_half = pointer and pointer.part is not Part.WORD
            return self._pointer(instruction.offset + 1) if is_half else f"${value:02X}"
        if instruction.target is not None:
            text = names.of_offset(instruction.target, value)
        elif is_stand_in(instruction) or (value >= ROM_START and opcode.byte not in WRITES):
            text = f"${value:04X}"
        else:
            text = names.of_address(value & 0xFFFF, digits=2 * opcode.size - 2)
        has_short_form = _SHORT.get(opcode.mode) in ENCODINGS[opcode.mnemonic]
        may_seem_short = value < 0x100 or (instruction.target is not None and value < ROM_START)
        return f"a:{text}" if has_short_form and may_seem_short else text

    def _pointer(self, offset: int) -> str:
        pointer = self._anatomy.pointers[offset]
        text, sign = self._names.of_offset(pointer.target, pointer.value), _PART_SIGNS[pointer.part]
        return f"{sign}({text})" if sign and " " in text else sign + text

    def _data_lines(self, offset: int, end: int, stretch: Stretch) -> tuple[int, list[str]]:
        """Where they end, and the lines."""
        kind, spell = Kind(self._anatomy.kinds[offset]), self._layout.spell
        if (pointer := self._anatomy.pointers.get(offset)) and pointer.part is not Part.WORD:
            return offset + 1, [statement(f".byte {self._pointer(offset)}", spell(offset))]
        if (
            pointer
            and offset + 2 <= stretch.end
            and self._layout.start_of_item(offset + 1) == offset
        ):
            return offset + 2, [statement(f".word {self._pointer(offset)}", spell(offset))]
        if kind is Kind.FILL:
            until = stretch.address + end - stretch.offset
            if stretch.is_copy:
                return end, [
                    statement(f".res {end - offset}, ${self._data[offset]:02X}", spell(offset))
                ]
            fill = self._dialect.pad.format(until=until, byte=self._data[offset])
            return end, [statement(fill, f"{spell(offset)} fill, {end - offset:,} bytes")]
        if self._is_text(offset):
            return end, list(self._text_lines(offset, end))
        return end, list(byte_lines(self._data, offset, end, lambda at: spell(at) + _WHAT[kind]))

    def _is_text(self, offset: int) -> bool:
        index = bisect_right(self._text_starts, offset)
        return bool(index) and offset < self._text_ends[self._text_starts[index - 1]]

    def _text_lines(self, start: int, end: int) -> Iterator[str]:
        """ca65 has no escapes in a string, so what would need one is a number."""
        for line in _LINE_OF_TEXT.finditer(self._data, start, end):
            items = [
                f"${piece[0]:02X}" if piece in b'"\\\0' else f'"{piece.decode()}"'
                for piece in _QUOTABLE.findall(line[0])
            ]
            yield statement(f".byte {', '.join(items)}", self._layout.spell(line.start()))
