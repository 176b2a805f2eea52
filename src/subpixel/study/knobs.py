"""How a constant is kept: in which bytes, with what sign and scale, and what moves with it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import NamedTuple, Self

from subpixel.console.instruments import Place, TraceEntry
from subpixel.isa import ENCODINGS, OPCODES

OPPOSITES = {"inc": "dec", "dec": "inc", "inx": "dex", "dex": "inx", "iny": "dey", "dey": "iny"}


class Cell(NamedTuple):
    """A byte that the game reads."""

    at: int
    """An offset in the program ROM, or else a CPU address."""
    in_ram: bool = False


Edits = dict[Cell, int]


@dataclass(frozen=True)
class Source:
    """A byte that the game takes as a number."""

    cell: Cell
    value: int
    address: int
    """Where the CPU sees the byte."""
    immediate: bool
    code: bytes
    """The instruction that has it or reads it. Empty if that is not known."""
    code_address: int

    @property
    def instruction(self) -> str | None:
        entry = TraceEntry(Place(self.code_address, None), self.code, 0, 0, 0, 0, 0, 0)
        return entry.text if self.code else None

    @property
    def is_step(self) -> bool:
        """It is the opcode of an increment or a decrement."""
        is_opcode = self.immediate and self.address == self.code_address
        return is_opcode and OPCODES[self.value].mnemonic in OPPOSITES


@dataclass(frozen=True)
class Number:
    """One of the game's copies of a constant. It may be negated, scaled or off by a little."""

    stored: int
    gain: Fraction
    """What is added to it when 1 is added to the constant."""
    cells: tuple[Cell, ...]
    """Low byte first."""
    lowest: int = 0
    """Which of its bytes the first cell is. One with no cell cannot change."""

    @property
    def step(self) -> int:
        """The least change of the constant that it can hold."""
        return abs((Fraction(1 << 8 * self.lowest) / self.gain).numerator)

    @property
    def span(self) -> tuple[int, int]:
        """The least and the most that it can hold. Its sign is often in the code, and stays."""
        size = 256 ** (self.lowest + len(self.cells))
        least = self.stored // size * size
        if -size // 2 <= self.stored < 0:
            return -size // 2, -1
        return least, least + size - 1

    def after(self, edits: Edits) -> "Number":
        changes = (
            edits.get(cell, self.byte(n)) - self.byte(n) << 8 * n
            for n, cell in enumerate(self.cells, self.lowest)
        )
        return replace(self, stored=self.stored + sum(changes))

    def edits(self, shift: int) -> Edits | None:
        """None if it does not fit."""
        new, (least, most) = self.stored + int(shift * self.gain), self.span
        if shift % self.step or not least <= new <= most:
            return None
        return {cell: new >> 8 * n & 0xFF for n, cell in enumerate(self.cells, self.lowest)}

    def byte(self, which: int) -> int:
        return self.stored >> 8 * which & 0xFF


@dataclass(frozen=True)
class Stepper(Number):
    """An inc or a dec, with no number. It can only be made to do nothing, or the opposite."""

    opcodes: tuple[int, int, int] = (0, 0, 0)
    """The opposite, a nop of the same size, and its own: for a `stored` of -1, 0 and 1."""

    @classmethod
    def of(cls, source: Source, gain: Fraction) -> Self:
        own = OPCODES[source.value]
        opposite, nop = (ENCODINGS[m][own.mode].byte for m in (OPPOSITES[own.mnemonic], "nop"))
        return cls(1, gain, (source.cell,), opcodes=(opposite, nop, own.byte))

    @property
    def span(self) -> tuple[int, int]:
        return -1, 1

    def after(self, edits: Edits) -> Number:
        opcode = edits.get(self.cells[0], self.opcodes[self.stored + 1])
        return replace(self, stored=self.opcodes.index(opcode) - 1)

    def edits(self, shift: int) -> Edits | None:
        new = self.stored + int(shift * self.gain)
        return None if shift % self.step or abs(new) > 1 else {self.cells[0]: self.opcodes[new + 1]}


@dataclass(frozen=True)
class Knob:
    """All the copies that must change together."""

    numbers: tuple[Number, ...]

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for number in self.numbers for cell in number.cells)

    @property
    def has_no_number(self) -> bool:
        return any(isinstance(number, Stepper) for number in self.numbers)

    @property
    def step(self) -> int:
        return lcm(*(number.step for number in self.numbers))

    @property
    def reach(self) -> tuple[int, int]:
        """The least and the most that can be added to the constant."""
        ends = [sorted((end - n.stored) / n.gain for end in n.span) for n in self.numbers]
        least, most = max(low for low, _ in ends), min(high for _, high in ends)
        return -(-least // self.step) * self.step, most // self.step * self.step

    def edits(self, shift: int) -> Edits | None:
        edits: Edits = {}
        for number in self.numbers:
            if (more := number.edits(shift)) is None:
                return None
            edits |= more
        return edits

    def after(self, edits: Edits) -> "Knob":
        """Two constants may share a byte, and then the second starts from the first one's edit."""
        return replace(self, numbers=tuple(number.after(edits) for number in self.numbers))
