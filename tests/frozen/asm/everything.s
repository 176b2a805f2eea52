; A source with every directive for the 6502. It must give the same bytes for ever.

.setcpu "6502"
.smart off
.header mapper=2, mirroring=vertical, battery=1
.include "names.s"
include "names.s"

WIDTH = 4
HEIGHT := WIDTH * 2
DEPTH .equ 3
.equ STEP, %10
.set count, 0

.zeropage
frames: .res 1
.bss
scores: .ds 2
.ram
lives:  .dsb 1
.enum $0400
first:  ds 1
.ende
.enum $0500
second: dsb 2
.endenum

.macro store place, value
.local again
again:
.ifblank value
        lda #0
.endif
.ifnblank value
        lda value
.endif
        sta place
        bmi again
.endmacro
.mac twice
        asl
        asl a
.endmac
.macro nothing
.endm

.segment "CHARS"
ball:
.tiles
        ..1111..
        .122221.
        12233221
        12233221
        12222221
        12222221
        .122221.
        ..1111..
.endtiles
.chr
.tile ".-+#"
        .-+##+-.
        .-+##+-.
        .-+##+-.
        .-+##+-.
        .-+##+-.
        .-+##+-.
        .-+##+-.
        .-+##+-.
.endtile

.bank 0, fill=$FF
bytes:  .byte 1, -1, "ab\n", 'c', <reset, >reset, ~$80
        .byt $10
        .db 0x11
        db 0b10010
words:  .word reset
        .dw 1_000
        dw -2
        .addr bytes
        .dbyt $1234
        .faraddr $123456
        .dword $12345678
        .lobytes bytes, words
        .hibytes bytes, words
        .asciiz "end"
        .hex 0F 2130
        hex 16
.charmap "ABC", 10
        .byte "CAB", min(1, 2), max(1, 2), abs(-3), bank(reset), defined(WIDTH), -7 / 2, 7 % 4
        .fill 2, $AA
        .align 16, $BB
        .pad $8050, $CC
        pad $8052
        .incbin "names.s", 2, 3
        incbin "names.s", 0, 1
.repeat WIDTH, n
count .set count + n
        .byte count
.endrepeat
.rept 1
        .byte HEIGHT
.endr
.repeat 1
        .byte DEPTH
.endrep
        org $8100
strip:  .level
start: 0, 0
[map]
...
x.x
.endlevel
        .byte strip.width, strip.height
room:   .area
[map]
................
................
................
................
................
................
................
................
................
................
................
.......w.......e
xxxxxxxxxxxxxxxx
.endarea

.bank 1, org=$C000, size=$4000
.code
.proc reset
        store frames
        store {scores,x}, #STEP
        twice
        nothing
@wait:  bit $2002
        bpl .wait
:       dex
        bne :-
-       dey
        beq +
        bne -
+       lda a:frames
        lda z:frames
        lda (frames),y
        lda (frames,x)
        lax frames
        jmp (first)
.endproc
.scope inner
.if WIDTH > 4
        .error "too wide"
.elseif WIDTH = 4 && !defined(NARROW)
size = 1
.else
size = 2
.endif
.endscope
.ifdef WIDTH
        .byte inner::size
.endif
.org $D000
.base $0600
copied: jmp copied
.endbase
.assert * = $D003, "the copy has grown"
.rodata
.vectors reset=reset
