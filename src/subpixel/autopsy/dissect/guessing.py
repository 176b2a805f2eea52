"""Code that nothing known leads to.

A stretch is taken for code if all of its paths are sound, and it is far likelier as this game's
code than as its data. Evidence is counted in bits: each doubles the odds.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from subpixel.autopsy.anatomy import Found, Instruction
from subpixel.autopsy.dissect.walk import FREE, OPCODE, OPERAND, Walker
from subpixel.autopsy.families import BRANCHES, JMP, JSR, TRANSFERS
from subpixel.isa import OPCODES, Mode

_NEEDED = 40.0
_AFTER_CODE, _BEFORE_CODE, _ADDRESS_TAKEN = 14.0, 14.0, 22.0
_KNOWN_ROUTINE, _KNOWN_INSTRUCTION, _KNOWN_ADDRESS, _KNOWN_IN_ZERO_PAGE = 8.0, 2.0, 6.0, 1.5
_UNHEARD_OF_ADDRESS, _UNHEARD_OF_IN_ZERO_PAGE = -1.0, -1.0
_MOST_INSTRUCTIONS = 600
_CLOSE = 256
_HEAD = 4
"""The first instructions must not count against it: they may be data that runs into real code."""

# Roughly how often programs use each mnemonic, for a game of which little code is known.
_USUAL = Counter(lda=24, sta=18, jsr=8, ldx=4, ldy=4, bne=4, beq=4, rts=3, jmp=3, cmp=3, adc=2)
_USUAL.update(["and", "clc", "bcc", "bcs", "stx", "sty", "inc"])
_USUAL.update(["iny", "inx", "tax", "tay", "asl", "lsr", "bpl"])
_PRIOR_WEIGHT = 300
_AFTER_A_STOP = re.compile(rb"(?=(\x60|\x4c.[\x80-\xff]))", re.DOTALL)
_ZERO_PAGE = (Mode.ZERO_PAGE, Mode.ZERO_PAGE_X, Mode.INDIRECT_X, Mode.INDIRECT_Y)


class Guesser:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._tried: set[tuple[int, float, int]] = set()
        self._bits: list[float] = []
        self._addresses: set[int] = set()

    def guess(self, taken: Collection[int]) -> bool:
        """One pass over what is free. `taken` are offsets whose address the program takes."""
        walker, known = self._walker, len(self._walker.instructions)
        self._learn()
        for start in self._starts(taken):
            while start < len(walker.roles) and walker.roles[start] == FREE:
                bonus = _ADDRESS_TAKEN * (start in taken) + _AFTER_CODE * self._is_code(start - 1)
                # It is worth another try if code has since been found before it, or close after.
                next_code = walker.roles.find(OPCODE, start, start + _CLOSE)
                if (start, bonus, next_code) in self._tried:
                    break
                self._tried.add((start, bonus, next_code))
                if not self.accept(start, _NEEDED - bonus):
                    break
                while self._is_code(start):
                    start += 1
        return len(walker.instructions) > known

    def accept(self, start: int, needed: float, found: Found = Found.GUESSED) -> bool:
        """Walk from there, if the evidence comes to so many bits."""
        if not self._bits:
            self._learn()
        body = self._body(start)
        if not body:
            return False
        bits = [
            self._evidence(each, before) for before, each in zip([None, *body], body, strict=False)
        ]
        ends_at_code = self._is_code(max(each.end for each in body))
        if sum(bits) + _BEFORE_CODE * ends_at_code < needed:
            return False
        if needed >= _NEEDED and sum(bits[:_HEAD]) < _HEAD:
            return False
        self._walker.walk_from(start, found)
        self._walker.finish()
        return self._is_code(start)

    def _is_code(self, offset: int) -> bool:
        roles = self._walker.roles
        return 0 <= offset < len(roles) and roles[offset] in (OPCODE, OPERAND)

    def _starts(self, taken: Collection[int]) -> Iterator[int]:
        """The likeliest first, so that a routine is entered at its head."""
        yield from sorted(taken)
        roles = np.frombuffer(bytes(self._walker.roles), np.uint8)
        yield from (np.flatnonzero((roles[1:] == FREE) & (roles[:-1] != FREE)) + 1).tolist()
        yield from (bank.offset for bank in self._walker.rom.atlas.banks)
        yield from (stop.end(1) for stop in _AFTER_A_STOP.finditer(self._walker.rom.data))

    def _learn(self) -> None:
        """What each opcode says: how much commoner it is in the known code than in the rest."""
        walker = self._walker
        known = walker.instructions.values()
        counts = Counter(each.opcode.byte for each in known)
        self._addresses = {each.operand for each in known if each.opcode.mode is not Mode.IMMEDIATE}
        roles = np.frombuffer(bytes(walker.roles), np.uint8)
        rest = np.frombuffer(walker.rom.data, np.uint8)[(roles != OPCODE) & (roles != OPERAND)]
        in_rest = np.bincount(rest, minlength=256) / max(len(rest), 1)
        forms = Counter(each.mnemonic for each in OPCODES if each.official)
        self._bits = []
        for each in OPCODES:
            prior = (_USUAL[each.mnemonic] + 0.2) / 100 / max(forms[each.mnemonic], 1)
            in_code = (counts[each.byte] + _PRIOR_WEIGHT * prior) / (len(known) + _PRIOR_WEIGHT)
            self._bits.append(math.log2(in_code / max(in_rest[each.byte], 1 / 256)))

    def _body(self, start: int) -> list[Instruction] | None:
        """All that can be reached from there by branches, if it all holds together."""
        walker, body, leads = self._walker, dict[int, Instruction](), [start]
        while leads and len(body) < _MOST_INSTRUCTIONS:
            if (lead := leads.pop()) in body:
                continue
            run = walker.trace(lead, Found.GUESSED)
            if not run.is_sound:
                return None
            for each in run.instructions:
                if each.offset in body:
                    break
                body[each.offset] = each
                if each.opcode.byte in BRANCHES:
                    if each.target is None:
                        return None
                    leads.append(each.target)
        instructions = list(body.values())
        inside = {n for each in instructions for n in range(each.offset + 1, each.end)}
        is_sound = all(self._is_sound(each, body, inside) for each in instructions)
        return instructions if is_sound else None

    def _is_sound(self, each: Instruction, body: Collection[int], inside: set[int]) -> bool:
        if each.offset in inside and self._walker.rom.data[each.offset - 1] not in (0x24, 0x2C):
            return False
        if each.offset in self._walker.referenced and each.goes_on:
            return False  # A table may be read from just before it, so the last does not count.
        if each.opcode.byte not in (JSR, JMP) or each.target is None or each.target in body:
            return True
        is_known = each.target in self._walker.instructions
        return is_known or (each.target not in inside and self._walker.roles[each.target] == FREE)

    def _evidence(self, each: Instruction, before: Instruction | None) -> float:
        opcode, walker = each.opcode, self._walker
        bits = self._bits[opcode.byte]
        if before and before.opcode is opcode and (opcode.size > 1 or bits > 0):
            bits = min(bits, 0)  # Tables repeat themselves.
            if before.operand == each.operand:
                return bits
        if opcode.byte in BRANCHES:
            return bits
        if opcode.byte in TRANSFERS and each.target is not None:
            if each.target in walker.jumped_to:
                return bits + _KNOWN_ROUTINE
            return bits + _KNOWN_INSTRUCTION * (each.target in walker.instructions)
        is_known = each.operand in self._addresses
        if opcode.size == 3:
            is_known |= each.operand < 0x100 or each.operand - 1 in self._addresses
            is_telling = each.operand >= 0x100 and each.operand & 0xFF != each.operand >> 8
            return bits + (_KNOWN_ADDRESS * is_telling if is_known else _UNHEARD_OF_ADDRESS)
        if opcode.mode in _ZERO_PAGE:
            return bits + (_KNOWN_IN_ZERO_PAGE if is_known else _UNHEARD_OF_IN_ZERO_PAGE)
        return bits
