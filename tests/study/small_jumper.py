"""A jump in a few lines of 6502, with no x, to test locating without a whole study."""

from functools import cache

from subpixel import Button, Cartridge, Console, Presses
from subpixel.asm import assemble
from subpixel.study.find.position import Position
from subpixel.study.lab import Axis, Lab
from subpixel.study.lift import lift
from subpixel.study.lift.scripts import jumping
from subpixel.study.subject import Subject

BOOT = Presses.hold(Button.NONE, 10)
Y = 0x10

_SOURCE = """
.header {header}
y_low = $10
y_high = $11
speed = $12
flying = $13
kept_pull = $0300
GROUND = $0C                ; In sixteens of pixels.
.bank 0
{first_bank}
.bank 1
fly:    lda flying
        bne pull
        lda #1
        sta $4016
        lda #0
        sta $4016
        lda $4016
        lsr
        bcc done
        inc flying
launch: lda #{launch}
        sta speed
pull:   {pull}
        ldx #0
        {stride}
        bpl +
        dex
+       clc
        adc y_low
        sta y_low
        txa
        adc y_high
        sta y_high
        cmp #GROUND
        bcc done
stand:  lda #GROUND
        sta y_high
        lda #0
        sta y_low
        sta flying
done:   rts
moves:  .byte {moves}
.bank 2
        .byte 0
.bank 3, org=$C000
reset:  ldx #$FF
        txs
        lda #1
        sta bank_1
        jsr stand
        ldy #2
-       lda settings,y
        sta kept_pull - 1,y
        dey
        bpl -
-       bit $2002
        bpl -
-       bit $2002
        bpl -
        lda #$80
        sta $2000
-       jmp -
nmi:    jsr fly
        rti
bank_1: .byte 1
settings: .byte 5, 5, 5
.vectors reset=reset, nmi=nmi
"""
ADDED = "lda speed\n clc\n adc #5\n sta speed"
FROM_RAM = "lda speed\n clc\n adc kept_pull\n sta speed"
INCREMENTED = "inc speed"
_CAPPED = """inc speed
        inc speed
        lda speed
        bmi +
        lsr
        lsr
        lsr
        lsr
cap_test: cmp #1
        bcc +
cap_store: lda #1
        asl
        asl
        asl
        asl
        sta speed
+"""


def computed(pull=ADDED, *, launch=-75, header="mapper=2", first_bank=".byte 0"):
    source = _SOURCE.format(
        header=header, first_bank=first_bank, launch=launch, pull=pull, stride="lda speed", moves=0
    )
    return _subject(source)


def capped():
    """Its fall is capped at one whole pixel, by a compare and a store. No jump reaches two."""
    source = _SOURCE.format(
        header="mapper=2",
        first_bank=".byte 0",
        launch=-28,
        pull=_CAPPED,
        stride="lda speed",
        moves=0,
    )
    return _subject(source)


def tabled(moves):
    source = _SOURCE.format(
        header="mapper=2",
        first_bank=".byte 0",
        launch=0,
        pull="ldy speed\n inc speed",
        stride="lda moves,y",
        moves=", ".join(map(str, [*moves, *moves[-1:] * 30])),
    )
    return _subject(source)


@cache
def _subject(source):
    """The subject, and the assembly's symbols."""
    assembly = assemble(source)
    console = Console(Cartridge.from_bytes(assembly.data))
    console.play(BOOT)
    upwards = Axis(Button.A, Position((Y, Y + 1), (256, 256), 16, 1), state=(0x12, 0x13))
    alone = lift(console, None, upwards.position, repertoire=jumping(Button.A))
    return Subject(Lab(console), upwards, None, alone=(alone,)), assembly.symbols
