"""Random cartridges that are hard to list."""

import random

from subpixel import Cartridge
from subpixel.cartridge import Header
from subpixel.isa import OPCODES, Mode

LIVELY = [each for each in OPCODES if each.mnemonic not in ("jam", "brk", "txs")]
OFFICIAL = [each for each in LIVELY if each.official]
IDIOMS = [
    "BD {a} 85 10 BD {b} 85 11 6C 10 00",  # a split table of jumps
    "BD {a} 48 BD {b} 48 60",
    "A9 {n} 85 10 A9 {h} 85 11 B1 10",
    "68 85 10 68 85 11 A0 01 B1 10 48 C8 B1 10 48 60",
    "A2 20 BD {a} 9D 00 03 CA 10 F7 20 00 03",  # a copy to RAM, and a call of it
    "A2 20 BD {a} 95 80 CA 10 F8 20 80 00",
    "D0 01 2C A9 00",
    "6C {a}",
]


def tangle(chance, size):
    """Bytes that read as code for a long way, and jump into the middle of each other."""
    made = bytearray()

    def near():
        base = chance.choice([0x8000, 0xC000, 0x10000 - min(size, 0x8000)])
        return ((base + len(made) + chance.randint(-60, 60)) % 0x10000).to_bytes(2, "little")

    while len(made) < min(size, 3000):
        opcode = chance.choice(LIVELY if chance.random() < 0.05 else OFFICIAL)
        if chance.random() < 0.05:
            a = near()
            fields = {"a": a.hex(), "b": near().hex(), "n": a[:1].hex(), "h": a[1:].hex()}
            made += bytes.fromhex(chance.choice(IDIOMS).format(**fields))
        elif chance.random() < 0.02:
            made += chance.choice([b'A "quote" \\ and; more\0', near() + near(), b"\xff" * 70])
        elif opcode.size == 3:
            low = chance.randrange(0x120).to_bytes(2, "little")
            made += bytes([opcode.byte]) + chance.choice([near(), near(), low, b"\xff\xff"])
        else:
            operand = (
                chance.randint(-9, 9) if opcode.mode is Mode.RELATIVE else chance.randrange(256)
            )
            made += bytes([opcode.byte, operand % 256][: opcode.size])
    made = (made + bytes(max(size // 4 - len(made), 0))) * 5
    start = (0x10000 - min(size, chance.choice([0x2000, 0x4000, 0x8000]))).to_bytes(2, "little")
    return bytes(made[:size])[:-6] + (near() + start + near())[-size:]


def random_cartridge(seed):
    chance = random.Random(seed)
    size = chance.choice([1, 5, 7, 0x400, 0x2000, 0x3000, *[0x4000, 0x8000] * 3, 0xC000, 0x10000])
    header = Header(
        prg_size=size,
        chr_size=chance.choice([0, 0, 0x2000, 48]),
        mapper=chance.choice([0, 0, 0, 1, 2, 4, 7, 9, 30, 31, 69, 180, chance.randrange(4096)]),
        battery=chance.random() < 0.2,
        has_trainer=chance.random() < 0.2,
    )
    head = header.to_bytes()
    if not head[7] & 8 and chance.random() < 0.3:
        head = head[:7] + b"DiskDude!"
    program = chance.randbytes(size) if chance.random() < 0.2 else tangle(chance, size)
    rest = chance.randbytes(header.chr_size + chance.choice([0, 0, 1, 130]))
    data = head + chance.randbytes(512 * header.has_trainer) + program + rest
    return Cartridge.from_bytes(data, name=f'a "name"\n; {seed}.nes')
