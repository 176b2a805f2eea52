import random

from py65.devices.mpu6502 import MPU

from subpixel import Cartridge, Console
from subpixel.cartridge import Header
from subpixel.console.binding import core, ffi
from subpixel.isa import ENCODINGS, FLAGS_CHANGED, OPCODES, Mode

PY65_MODES = {"inx": "izx", "iny": "izy", "zpg": "zp"}


def test_every_byte_is_one_opcode():
    assert [opcode.byte for opcode in OPCODES] == list(range(256))


def test_official_names_and_modes_agree_with_py65():
    theirs = {
        byte: (name.lower(), PY65_MODES.get(mode, mode))
        for byte, (name, mode) in enumerate(MPU.disassemble)
        if name != "???"
    }
    ours = {op.byte: (op.mnemonic, op.mode.abbreviation) for op in OPCODES if op.official}
    assert ours == theirs


def test_official_cycles_agree_with_py65():
    theirs = [*zip(MPU.cycletime, map(bool, MPU.extracycles), strict=True)]
    theirs[0xCE] = 6, False  # py65 gives `dec absolute` 3 cycles, though `inc` has its 6.
    for opcode in OPCODES:
        if opcode.official:
            assert (opcode.cycles, opcode.page_penalty) == theirs[opcode.byte], opcode


def test_an_official_opcode_is_chosen_over_its_twins():
    assert ENCODINGS["nop"][Mode.IMPLIED].byte == 0xEA
    assert ENCODINGS["sbc"][Mode.IMMEDIATE].byte == 0xE9


def test_the_console_changes_the_flags_that_the_table_names():
    console, chance = Console(Cartridge(Header(0x4000), prg=bytes(0x4000))), random.Random(0)
    changed = dict.fromkeys(ENCODINGS, 0)
    for opcode in [each for each in OPCODES if each.mnemonic != "jam"] * 40:
        console.ram[:] = memoryview(chance.choice((bytes(0x800), chance.randbytes(0x800))))
        console.ram[0x700:0x703] = opcode.byte, chance.randrange(256), 3
        before = {name: chance.randrange(256) for name in "axysp"} | {"pc": 0x700}
        core.nes_set_registers(console._nes, ffi.new("NesRegisters *", before))
        console.step_instruction()
        changed[opcode.mnemonic] |= before["p"] ^ console.registers.p
        console.reset()
    bits = {"N": 0x80, "V": 0x40, "D": 8, "I": 4, "Z": 2, "C": 1}
    seen = {name: "".join(f for f in bits if mask & bits[f]) for name, mask in changed.items()}
    assert seen == FLAGS_CHANGED
