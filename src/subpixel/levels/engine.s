; One level on the game's engine. Left and Right walk, B runs and throws, and A jumps.

START_LIVES     = 4

.include "game/engine.s"

.code

; The level begins again however it ends. After the last life, so does the score.
story:  lda #<only_stage
        sta this_stage
        lda #>only_stage
        sta this_stage + 1
.afresh:
        lda #0
        sta coins
        sta coins + 1
        ldx #SCORE_DIGITS - 1
.digit: sta points,x
        dex
        bpl .digit
        lda #START_LIVES
        sta lives_left
.again: jsr play_stage
        cmp #LOST
        bne .again
        dec lives_left
        bne .again
        beq .afresh
