"""Opcodes and addressing modes, grouped by what they do."""

from subpixel.isa import OPCODES, Mode

JSR, JMP, JMP_INDIRECT, RTS, RTI, BRK = 0x20, 0x4C, 0x6C, 0x60, 0x40, 0x00
BRANCHES = frozenset(each.byte for each in OPCODES if each.mode is Mode.RELATIVE)
TRANSFERS = BRANCHES | {JSR, JMP}
"""The opcodes whose operand is where they go."""
STOPS = frozenset(
    {JMP, JMP_INDIRECT, RTS, RTI, BRK, *(each.byte for each in OPCODES if each.mnemonic == "jam")}
)
INDEXED = frozenset(e.byte for e in OPCODES if e.mode in (Mode.ABSOLUTE_X, Mode.ABSOLUTE_Y))
_STORES = ("sta", "stx", "sty", "sax", "sha", "shx", "shy", "tas")
_CHANGES = ("inc", "dec", "asl", "lsr", "rol", "ror", "dcp", "isc", "slo", "rla", "sre", "rra")
WRITES = frozenset(each.byte for each in OPCODES if each.mnemonic in _STORES + _CHANGES)
STORES = frozenset(each.byte for each in OPCODES if each.mnemonic in _STORES)

DIRECT = (Mode.ZERO_PAGE, Mode.ABSOLUTE)
THROUGH_A_POINTER = (Mode.INDIRECT_X, Mode.INDIRECT_Y)
NO_ADDRESS = (Mode.IMPLIED, Mode.ACCUMULATOR, Mode.IMMEDIATE, Mode.RELATIVE)
"""The modes whose operand, if any, names no variable."""
