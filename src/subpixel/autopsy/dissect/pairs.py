"""Where code puts two bytes together as an address: in a pointer, on the stack, or in registers."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from enum import Enum, auto
from typing import NamedTuple

from subpixel.autopsy.anatomy import Instruction
from subpixel.autopsy.families import (
    DIRECT,
    INDEXED,
    JMP,
    JMP_INDIRECT,
    JSR,
    RTI,
    RTS,
    THROUGH_A_POINTER,
    WRITES,
)
from subpixel.isa import Mode

_CHANGES_A = ("sbc", "and", "ora", "eor", "lax", "alr", "anc", "arr")
_MOVES = ("tax", "tay", "txa", "tya", "tsx")
_STEPS = {"inx": ("x", 1), "iny": ("y", 1), "dex": ("x", -1), "dey": ("y", -1)}
_ARGUMENTS = ("ax", "xy", "ay")
"""The registers in which routines take an address, low byte first."""
_INDEX_SPAN = 1000
"""Indexes that count as one differ by less."""
_LONGEST_DISPATCHER = 6
_CHIPS = range(0x2000, 0x4020)


class Use(Enum):
    JUMPED_THROUGH = auto()
    RETURNED_TO = auto()
    STORED = auto()
    PASSED = auto()


class Byte(NamedTuple):
    """What a load brought: a constant, or an element of a table."""

    load: Instruction
    element: int
    """Stands for the index register's value: equal if that is, and 1 more after `inx`."""


class Pair(NamedTuple):
    low: Byte
    high: Byte
    use: Use
    pointer: int | None = None
    """Where it was stored."""

    @property
    def is_constant(self) -> bool:
        return self.low.load.opcode.mode is Mode.IMMEDIATE


def find_pairs(
    instructions: Iterable[Instruction], known: Mapping[int, Instruction]
) -> Iterator[Pair]:
    """Reads each straight stretch of the instructions, which are in the order of the ROM."""
    state, end = _State(), -1
    for instruction in instructions:
        if instruction.offset != end:
            state = _State()
        handed_on = state.through(_dispatcher(instruction, known))
        for pair in handed_on + state.step(instruction):
            if (pair.low.load.opcode.byte in INDEXED) == (pair.high.load.opcode.byte in INDEXED):
                yield pair
        end = instruction.end if instruction.goes_on else -1


def _dispatcher(call: Instruction, known: Mapping[int, Instruction]) -> list[Instruction]:
    """The routine that is called, if it goes straight on to an address that it may be given."""
    body: list[Instruction] = []
    offset = call.target if call.opcode.byte in (JSR, JMP) else None
    while offset is not None and offset in known and len(body) < _LONGEST_DISPATCHER:
        body.append(each := known[offset])
        if each.opcode.byte in (JMP_INDIRECT, RTS):
            return body
        offset = each.end if each.goes_on else None
    return []


class _State:
    def __init__(self) -> None:
        self._registers: dict[str, Byte | None] = {}
        self._indexes = {"x": -_INDEX_SPAN, "y": -2 * _INDEX_SPAN}
        self._memory: dict[int, Byte] = {}
        self._stack: list[Byte | None] = []

    def through(self, routine: list[Instruction]) -> list[Pair]:
        """Where that routine would jump, if it were called now."""
        if not routine:
            return []
        inside = _State()
        inside._registers, inside._memory = copy(self._registers), copy(self._memory)
        pairs = [pair for each in routine for pair in inside.step(each)]
        return [pair for pair in pairs if pair.use in (Use.JUMPED_THROUGH, Use.RETURNED_TO)]

    def step(self, instruction: Instruction) -> list[Pair]:
        mnemonic, mode = instruction.opcode.mnemonic, instruction.opcode.mode
        if instruction.opcode.byte in (JSR, JMP, JMP_INDIRECT, RTS, RTI):
            return self._leave(instruction)
        if mnemonic in ("sta", "stx", "sty") and instruction.operand in _CHIPS:
            self._registers[mnemonic[2]] = None  # It was meant for the chip, and is no argument.
            return []
        if mnemonic in ("sta", "stx", "sty"):
            return self._store(instruction, self._registers.get(mnemonic[2]))
        if mnemonic in ("lda", "ldx", "ldy"):
            self._set(mnemonic[2], self._loaded(instruction), instruction)
        elif mnemonic in _MOVES:
            source, destination = mnemonic[1], mnemonic[2]
            self._set(destination, self._registers.get(source), instruction)
        elif mnemonic in _STEPS:
            register, step = _STEPS[mnemonic]
            self._registers[register] = None
            self._indexes[register] += step
        elif mnemonic in ("pha", "php"):
            self._stack.append(self._registers.get("a") if mnemonic == "pha" else None)
        elif mnemonic in ("pla", "plp"):
            pulled = self._stack.pop() if self._stack else None
            self._registers |= {"a": pulled} if mnemonic == "pla" else {}
        elif mnemonic == "adc":
            self._registers["a"] = self._sum(instruction)
        elif mnemonic in _CHANGES_A or mode is Mode.ACCUMULATOR:
            self._registers["a"] = None
        elif instruction.opcode.byte in WRITES:
            self._memory.pop(instruction.operand, None)
        return []

    def _loaded(self, load: Instruction) -> Byte | None:
        mode = load.opcode.mode
        if mode is Mode.IMMEDIATE:
            return Byte(load, 0)
        if load.opcode.byte in INDEXED and load.target is not None:
            return Byte(load, self._indexes[mode.spelling[-1]])
        return self._memory.get(load.operand) if mode in DIRECT else None

    def _sum(self, add: Instruction) -> Byte | None:
        """A table's address plus an index still names the table, in whichever order they come."""
        if add.opcode.mode is Mode.IMMEDIATE and add.operand:
            return Byte(add, 0)
        before = self._registers.get("a")
        if before and before.load.opcode.mode is Mode.IMMEDIATE:
            return before
        return Byte(add, 0) if add.opcode.mode is Mode.IMMEDIATE else None

    def _set(self, register: str, value: Byte | None, instruction: Instruction) -> None:
        self._registers[register] = value
        self._indexes[register] = instruction.offset * _INDEX_SPAN

    def _store(self, store: Instruction, value: Byte | None) -> list[Pair]:
        address = store.operand
        if store.opcode.mode in THROUGH_A_POINTER:
            return []
        if value is None:
            self._memory.pop(address, None)
            return []
        self._memory[address] = value
        return [
            pair for start in (address - 1, address) for pair in self._in_memory(start, Use.STORED)
        ]

    def _in_memory(self, address: int, use: Use) -> list[Pair]:
        low, high = self._memory.get(address), self._memory.get(address + 1)
        return [Pair(low, high, use, address)] if low and high else []

    def _leave(self, instruction: Instruction) -> list[Pair]:
        byte, pairs = instruction.opcode.byte, []
        if byte == JMP_INDIRECT:
            pairs += self._in_memory(instruction.operand, Use.JUMPED_THROUGH)
        if byte == RTI:  # The flags lie on top, and nothing is added to the address.
            high, low = [None, None, None, *self._stack][-3:-1]
            pairs += [Pair(low, high, Use.JUMPED_THROUGH)] if low and high else []
        elif byte != JSR and len(self._stack) >= 2:
            high, low = self._stack[-2:]
            pairs += [Pair(low, high, Use.RETURNED_TO)] if low and high else []
        if byte in (JSR, JMP):
            passed = ([self._registers.get(name) for name in names] for names in _ARGUMENTS)
            pairs += [Pair(low, high, Use.PASSED) for low, high in passed if low and high][:1]
        self._registers.clear()
        self._memory.clear()
        return pairs
