"""Cartridges for the folder and the page, whose every use of a name is known."""

import random

from subpixel import Cartridge
from subpixel.asm import assemble

TEXT = "</script><script>window.ran=1</script> <!-- Play the game"

SOURCE = f"""
.segment "HEADER"
        .byte "NES", $1A, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
.bank 0, org=$C000, size=$4000
reset:  lda #0
        sta $10
loop:   jsr count
        jsr greet
        jmp loop
greet:  ldx #{len(TEXT) - 1}
letter: lda words,x
        sta $0300,x
        dex
        bpl letter
        rts
words:  .byte "{TEXT}"
        .pad $C400, $FF
count:  inc $10
        lda $10
        ldx $11
        beq done
        jsr unplayed
done:   rts
unplayed:
        .repeat 100
        sta $12
        .endrepeat
        rts
nmi:    rti
        .pad $FFFA, $FF
        .word nmi, reset, nmi
.segment "CHARS"
        .res $2000, $5A
"""

_BUILT = assemble(SOURCE)
GAME, AT = _BUILT.data, _BUILT.symbols
NAMES = "".join(
    [
        "$0010 ticks ; <img src=x onerror=window.ran=1> & so on\n",
        *(f"${AT[name]:04X} {name}\n" for name in ("loop", "greet", "words", "count", "unplayed")),
    ]
)


BANKED_SOURCE = """
.header mapper=2
.bank 0, org=$8000, size=$4000
far:    lda words,x
        sta $0300,x
        rts
words:  .byte "GAME OVER", 0
.bank 1, org=$8000, size=$4000
        rts
.bank 2, org=$C000, size=$4000
reset:  lda #0
        sta $C001
        jsr far
        ldx #5
-       lda moved,x
        sta $0400,x
        dex
        bpl -
        jsr $0400
        ldx #0
        lda jumps,x
        sta $10
        lda jumps+1,x
        sta $11
        jmp ($10)
jumps:  .word one, two
one:    lda $14
        adc $15
        sta $14
        .byte $2C
two:    lda #1
        jmp one
moved:  inc $0402
        inc $12
        rts
.vectors reset=reset
"""
BANKED = Cartridge.from_bytes(assemble(BANKED_SOURCE).data, name="banked.nes")


def with_mapper(number):
    return GAME[:6] + bytes([number << 4 & 0xF0, number & 0xF0]) + GAME[8:]


def all_code(banks):
    """A cartridge whose 16 KB banks are full of routines, and names that say where they start."""
    dice, program, entries = random.Random(0), bytearray(), []
    for bank in range(banks):
        origin = 0xC000 if bank == banks - 1 else 0x8000
        code = bytearray()
        while len(code) < 0x3F80:
            entries.append(f"code {bank}:${origin + len(code):04X}\n")
            for _ in range(8):  # lda, adc, sta, bne over the inx, inx
                code += bytes([0xA5, dice.randrange(256), 0x69, dice.randrange(256), 0x8D])
                code += bytes([dice.randrange(256), dice.randrange(3, 8), 0xD0, 1, 0xE8])
            code += b"\x60"
        program += code.ljust(0x3FFA, b"\xea") + b"\x00\xc0" * 3
    header = b"NES\x1a" + bytes([banks, 0, 0x20]) + bytes(9)
    return Cartridge.from_bytes(header + program, name="all-code.nes"), "".join(entries)
