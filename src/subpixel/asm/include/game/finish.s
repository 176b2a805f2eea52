; The two ways that a stage ends: a life is lost, or the goal is reached.

LOST_FRAMES     = 120           ; frames
LOST_STILL      = 24            ; frames before he hops off the screen
LOST_HOP        = -14           ; 1/4 px a frame: the speed of that hop
CHEER_FRAMES    = 128           ; frames of fireworks
SECOND_POINTS   = 10            ; for each second left
GOAL_POINTS     = 1000

.zeropage
lost_speed:     .res 1          ; 1/4 px a frame, signed

.code

finish_stage:
        lda #0
        sta blinking
        sta shield
        lda outcome
        cmp #LOST
        beq fall_away
        cmp #CLEARED
        beq cheer
        lda #NO_TUNE
        jmp choose_tune

fall_away:
        lda #LOST_TUNE
        jsr choose_tune
        jsr aim_at_hero
        jsr sparkle
        lda #0
        sta powered
        lda #LOST_HOP
        sta lost_speed
        lda #LOST_FRAMES
        sta countdown
        sta airborne
.frame: lda countdown
        cmp #LOST_FRAMES - LOST_STILL
        bcs .show
        lda y_position + 2
        cmp #1
        beq .show               ; He is gone.
        inc lost_speed
        lda lost_speed
.repeat 2                       ; Halve it, and keep its sign.
        cmp #$80
        ror
.endrepeat
        jsr shift_down
.show:  jsr closing_frame
        dec countdown
        bne .frame
        rts

; He slides down the pole under fireworks. If he left by a pipe, he stays in it.
cheer:  lda #CLEARED_TUNE
        jsr choose_tune
        earn GOAL_POINTS
        jsr clear_shots
        lda #CHEER_FRAMES
        sta countdown
.frame: jsr slide_to_floor
        jsr set_off_firework
        jsr closing_frame
        dec countdown
        bne .frame

; Turn what is left on the clock into points: 2 seconds a frame, as time flies when you have won.
cash_in_clock:
        jsr cash_second
        jsr cash_second
        lda frames
        and #3
        bne .show
        lda #COUNT_SOUND
        jsr make_sound
.show:  jsr closing_frame
        jsr seconds_left
        bne cash_in_clock
        lda #SECOND / 2
        jmp wait_frames

cash_second:
        jsr seconds_left
        beq .done
        lda #SECOND - 1
        sta ticks
        jsr run_clock
        earn SECOND_POINTS
.done:  rts

; Give 0 if there are none.
seconds_left:
        lda clock
        ora clock + 1
        ora clock + 2
        rts

; The world stands still, but the bar catches up.
closing_frame:
        jsr finish_bump
        jsr update_bar
        jmp show_still_frame

slide_to_floor:
        lda hero_tint
        bne .done
        jsr find_floor
        lda floor_y + 1
        bne .done               ; There is none.
        lda y_position + 1
        cmp floor_y
        lda #0
        sta airborne
        bcs .done
        inc airborne
        lda #1
        jmp shift_down
.done:  rts

; One in every eight frames, at places that the frame count scatters about the sky.
set_off_firework:
        lda frames
        and #7
        bne .done
        lda frames
        asl
        asl
        adc frames
        clc
        adc camera_x
        sta actor_x
        lda camera_x + 1
        adc #0
        sta actor_x + 1
        lda frames
        asl
        adc frames
        and #63
        adc #48
        sta actor_y
        jmp sparkle
.done:  rts
