; The feel: how the hero walks and jumps. This one is made of the lessons' parts, and its numbers
; are in them. `subpixel new --feel` puts another game's here.
;
; A feel only moves him, and keeps `airborne`. The engine minds the walls and finds the floor.
;
;   rest_hero       he has just been placed
;   walk            one frame across
;   lose_speed      a wall has stopped him, on the side in A
;   jump            one frame up or down, as far as `floor_y`. The carry is set if he takes off.
;   stop_rising     a ceiling has stopped him
;   toss_hero       throw him up at A px a frame

TOSS_HELD_PULL  = $38           ; 1/256 px a frame per frame, after a bounce with A held

.include "parts/walk.s"
.include "parts/jump.s"
.include "parts/run_up.s"
.include "parts/forgive.s"

.code

rest_hero:
        lda y_position + 1
        jsr land
        sta x_position
        sta grace
        sta memory
        lda heading

lose_speed:
        cmp heading
        bne .done
        lda #0
        sta x_speed
        sta x_speed + 1
.done:  rts

jump:   jsr jump_forgivingly
        php
        lda airborne
        beq .stand
        jsr fly
        bit y_speed + 1
        bmi .done
        jsr is_over_floor
        bmi .done
        bpl .land
.stand: jsr is_over_floor
        bpl .land
        jsr start_falling
        jmp .done
.land:  lda floor_y
        jsr land
.done:  plp
        rts

; The sign of y - floor_y: minus while there is air under him.
is_over_floor:
        lda y_position + 1
        cmp floor_y
        lda y_position + 2
        sbc floor_y + 1
        rts

stop_rising:
        lda #0
        sta y_speed
        sta y_speed + 1
        rts

toss_hero:
        eor #$FF
        tay
        iny
        sty y_speed + 1
        jsr start_falling
        lda #TOSS_HELD_PULL
        sta pull
        lda #0
        sta y_speed
        sta grace               ; A jump now would be lower than the bounce.
        rts
