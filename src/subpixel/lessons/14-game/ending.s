; The ending: he is home, and jumps for joy until Start is pressed.

ENDING_ROW      = 7             ; tiles
HOP_FRAMES      = 64            ; frames from one jump to the next

.code

show_ending:
        lda #<home
        ldx #>home
        jsr load_backdrop
        say ENDING_ROW,     "                    "
        say ENDING_ROW + 1, "    HOME AT LAST    "
        say ENDING_ROW + 2, "                    "
        say ENDING_ROW + 3, "    SCORE           "
        say ENDING_ROW + 4, "                    "
        say ENDING_ROW + 5, "      THE  END      "
        say ENDING_ROW + 6, "                    "
        open_record_at NAME_TABLE + (ENDING_ROW + 3) * 32 + 16, SCORE_DIGITS
        ldy #0
.digit: lda points,y
        clc
        adc #'0'
        jsr queue_byte
        iny
        cpy #SCORE_DIGITS
        bne .digit
        jsr show_area
        lda #ENDING_TUNE
        jsr choose_tune

; The pad still moves him.
celebrate:
        jsr show_still_frame
        lda frames
        and #HOP_FRAMES - 1
        ora airborne
        bne .move
        lda #BOUNCE
        jsr toss_hero
.move:  jsr finish_bump
        jsr move_hero
        jsr set_off_firework
        lda pressed
        and #BUTTON_START
        beq celebrate
        rts
