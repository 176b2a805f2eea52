; banked.nes, taken apart by Subpixel.
;
; The comment on each line is its address, after its bank's number. "unknown" marks bytes that were
; neither seen in use nor reached from any that were. Put your own names and comments in names.txt:
; this file is written anew by each autopsy.
;
; To change the game, edit a copy of this file. `subpixel asm COPY.s -o new.nes` assembles it, and
; `subpixel patch create GAME COPY.s -o new.bps` makes a patch to share.


; ---- Registers -----------------------------------------------------------------------------------

MAPPER                  = $C001


; ---- RAM -----------------------------------------------------------------------------------------

pointer_10              = $10           ; 2 bytes
ram_12                  = $12
; in whole pixels
player_y                = $14
ram_15                  = $15
ram_01A9                = $01A9
message                 = $0300         ; 16 bytes


; ---- The header ----------------------------------------------------------------------------------

.segment "HEADER"
        .byte "NES", $1A
        .byte $03,$11                   ; 48 KB of program, 0.046875 KB of tiles
        .byte $20,$08                   ; mapper 2, horizontal mirroring
        .byte $00,$F0,$07,$00,$00,$00,$00,$00


; ---- Bank 0 --------------------------------------------------------------------------------------

; Play showed it at $8000. Its bytes: 7 code, 9 data, 16,368 fill.
.bank 0, org=$8000, size=$4000

; Copies a letter.
; X says which.
; Called by: reset
; Writes:    message
; Ran:       once, 15 cycles
show_message:
        lda text_0_8007,x               ; 0:8000
        sta message,x                   ; 0:8003
        rts                             ; 0:8006

text_0_8007:
        .byte "GAME OVER"               ; 0:8007
        .pad $8011, $00                 ; 0:8010 fill, 1 bytes
        .pad $C000, $00                 ; 0:8011 fill, 16,367 bytes


; ---- Bank 1 --------------------------------------------------------------------------------------

; It was not seen in use, and is taken to lie at $8000. Its bytes: 1 code, 16 data, 16,367 fill.
.bank 1, org=$8000, size=$4000

; Ran:       never, in this play
sub_1_8000:
        rts                             ; 1:8000

        .pad $8100, $00                 ; 1:8001 fill, 255 bytes
        .byte $00,$00,$00,$00,$00,$00,$00,$00,$00,$00,$00,$00,$00,$00,$00,$00 ; 1:8100
        .pad $C000, $00                 ; 1:8110 fill, 16,112 bytes


; ---- Bank 2 --------------------------------------------------------------------------------------

; Play showed it at $C000. Its bytes: 55 code, 10 data, 16,319 fill.
.bank 2, org=$C000, size=$4000

; Called by: the RESET vector
; Reads:     pointer_10
; Writes:    pointer_10, sub_0400, MAPPER
; Ran:       once, 124 cycles without its calls
reset:
        lda #$00                        ; 2:C000
first_bank = * - 1
        sta MAPPER                      ; 2:C002
        jsr show_message                ; 2:C005
        ldx #$05                        ; 2:C008
at_2_C00A:
        lda copy_2_C035,x               ; 2:C00A
        sta a:sub_0400,x                ; 2:C00D
        dex                             ; 2:C010
        bpl at_2_C00A                   ; 2:C011
        jsr sub_0400                    ; 2:C013
        ldx #$00                        ; 2:C016
        lda jumps_2_C025,x              ; 2:C018
        sta pointer_10                  ; 2:C01B
        lda jumps_2_C025 + 1,x          ; 2:C01D
        sta pointer_10 + 1              ; 2:C020
        jmp (pointer_10)                ; 2:C022

jumps_2_C025:
        .word sub_2_C029                ; 2:C025
        .byte $30,$C0                   ; 2:C027

; Listed in: jumps_2_C025
; Reads:     player_y, ram_15, ram_01A9
; Writes:    player_y
; Ran:       once, 57,011 cycles
sub_2_C029:
        lda player_y                    ; 2:C029
        adc ram_15                      ; 2:C02B
        sta player_y                    ; 2:C02D
        bit ram_01A9                    ; 2:C02F
        jmp sub_2_C029                  ; 2:C032

; These 6 bytes are copied to RAM to run.
copy_2_C035:
.base $0400

; Called by: reset
; Reads:     ram_12, sub_0400
; Writes:    ram_12, sub_0400
; Ran:       in part, or from RAM
sub_0400:
        inc a:sub_0400 + 2              ; 2:C035
        inc ram_12                      ; 2:C038
        rts                             ; 2:C03A
.endbase
        .pad $FFFA, $00                 ; 2:C03B fill, 16,319 bytes
        .word reset                     ; 2:FFFA
        .word reset                     ; 2:FFFC
        .word reset                     ; 2:FFFE


; ---- The tiles -----------------------------------------------------------------------------------

.segment "CHARS"
; From $0, one tile a line.
        .byte $00,$01,$02,$03,$04,$05,$06,$07,$08,$09,$0A,$0B,$0C,$0D,$0E,$0F
        .byte $10,$11,$12,$13,$14,$15,$16,$17,$18,$19,$1A,$1B,$1C,$1D,$1E,$1F
        .byte $20,$21,$22,$23,$24,$25,$26,$27,$28,$29,$2A,$2B,$2C,$2D,$2E,$2F


; ---- Bytes after the end -------------------------------------------------------------------------

.segment "TRAILER"
        .byte $65,$6E,$64
