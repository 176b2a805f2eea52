"""Branches that are always taken, as `bne` is after `lda #1`. What follows one may be data."""

from collections.abc import Callable

from subpixel.autopsy.anatomy import Instruction
from subpixel.isa import BRANCH_TESTS, FLAGS_CHANGED, Mode

_FORCED = {"clc": ("c", False), "sec": ("c", True), "clv": ("v", False), "lsr": ("n", False)}
_FURTHEST_LOOK = 12


def is_always_taken(
    branch: Instruction, only_way_in: Callable[[Instruction], Instruction | None]
) -> bool:
    """`only_way_in` gives the instruction before one, unless something also jumps to it."""
    flag, wanted = BRANCH_TESTS[branch.opcode.mnemonic]
    instruction = only_way_in(branch)
    for _ in range(_FURTHEST_LOOK):
        if instruction is None:
            break
        if (value := _value_after(instruction, flag)) is not None:
            return value == wanted
        mnemonic = instruction.opcode.mnemonic
        if mnemonic == "jsr" or flag.upper() in FLAGS_CHANGED[mnemonic]:
            break
        instruction = only_way_in(instruction)
    return False


def _value_after(instruction: Instruction, flag: str) -> bool | None:
    mnemonic, operand = instruction.opcode.mnemonic, instruction.operand
    if mnemonic in BRANCH_TESTS:  # To come here, that branch was not taken.
        tested, taken_on = BRANCH_TESTS[mnemonic]
        return not taken_on if tested == flag else None
    if mnemonic in _FORCED:
        forced, value = _FORCED[mnemonic]
        return value if forced == flag else None
    if instruction.opcode.mode is not Mode.IMMEDIATE or flag not in "nz":
        return None
    value = operand == 0 if flag == "z" else operand >= 0x80
    bit_is_set = value == (flag == "n")
    is_decided = {"ora": bit_is_set, "and": not bit_is_set}.get(mnemonic, mnemonic[:2] == "ld")
    return value if is_decided else None
