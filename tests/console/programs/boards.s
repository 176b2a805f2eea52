; What busy.s does differently on each mapper.
.macro set_up_board
.if MAPPER = 4
        store MMC3_RAM, $80
.elseif MAPPER = 7
        store $8000, $10            ; Fill the second screen too.
        upload $8000, $2000, 4
        store $8000, 0
.elseif MAPPER = 9 || MAPPER = 10
        .repeat 5, n
        store $B000 + n * $1000, 4 - n
        .endrepeat
    .if MAPPER = 9
        store $C000, 4              ; One bank for both: Nestopia's first latch is an MMC4's.
    .endif
.elseif MAPPER = 28
        action53_write $80, $1E     ; A 64 KB game on UxROM, with vertical mirroring.
        action53_write $01, 0
.elseif MAPPER = 69
        .repeat 12, n
        fme7_write n, n
        .endrepeat
        fme7_write 8, $C0
        fme7_write 12, 0
.elseif MAPPER = 113
        store $4100, $80
.elseif MAPPER = 118
        store MMC3_RAM, $80
        .repeat 8, n
        store MMC3_SELECT, n
        store MMC3_BANK, n * 2
        .endrepeat
.elseif MAPPER = 180
.zero:  lda #0                      ; Nestopia starts in the last bank.
        sta .zero + 1
.elseif MAPPER = 206
        .repeat 8, n
        store MMC3_SELECT, n
        store MMC3_BANK, n * 2
        .endrepeat
.endif
.endmacro

; Chooses banks, and on some boards the mirroring, by the bits of A.
.macro choose_banks
.if MAPPER = 1
        and #1
        sta $E000                   ; A bit a frame, so that the shifter is usually part full.
.elseif MAPPER = 4 || MAPPER = 118 || MAPPER = 206
        ldx #6
        stx MMC3_SELECT
        and #3
        sta MMC3_BANK
.elseif MAPPER = 9 || MAPPER = 10
        and #3
        sta $A000
        sta $D000
.elseif MAPPER = 28
        sta $8000
.elseif MAPPER = 69
        ldx #9
        stx FME7_SELECT
        sta FME7_VALUE
        ldx #2
        stx FME7_SELECT
        sta FME7_VALUE
.elseif MAPPER = 113
        sta $4100
.elseif MAPPER = 87 || MAPPER = 140 || MAPPER = 184
        sta $6000
.elseif MAPPER != 0
        and #$13
        tax
        sta .numbers,x              ; The ROM must agree with the byte, or the two would clash.
        rts
.numbers:
        .repeat $14, n
        .byte n
        .endrepeat
.endif
.endmacro

; From vertical blank to the gap between two lines near the foot of the picture.
FME7_CYCLES = 24000

.macro ask_for_irq
.if MAPPER = 4 || MAPPER = 118
        store MMC3_LATCH, 200
        sta MMC3_RELOAD
        sta MMC3_IRQ_ON
.elseif MAPPER = 69
        fme7_count FME7_CYCLES
.endif
.endmacro

.macro acknowledge_irq
.if MAPPER = 4 || MAPPER = 118
        sta MMC3_IRQ_OFF
.elseif MAPPER = 69
        fme7_write FME7_IRQ, 0
.endif
.endmacro
