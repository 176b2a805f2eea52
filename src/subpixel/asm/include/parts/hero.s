; The hero: where he is, and how he is drawn.
;
; A pixel a frame is too coarse for a curve, so a position has three bytes: a fraction, the pixel,
; and the screen. y grows downwards. Both are of his top left corner.

STANDING_Y      = 192           ; px: on the lowest ground

.zeropage
x_position:     .res 3          ; 1/256 px
y_position:     .res 3          ; 1/256 px
airborne:       .res 1          ; 0 on the ground
facing:         .res 1          ; 0 or FLIPPED

.code

.ifndef MANY_LEVELS

START_X         = level.start_column * BLOCK_SIZE + 8       ; px
START_Y         = (level.start_row + TOP_ROW) * BLOCK_SIZE  ; px

place_hero:
        lda #<START_X
        sta x_position + 1
        lda #>START_X
        sta x_position + 2
        lda #START_Y
        sta y_position + 1
        rts

.endif

; The screen shows whole pixels, so the fractions stay behind.
draw_hero:
        jsr face_the_pad
        lda y_position + 2
        bne .done
        lda y_position + 1
        sta actor_y
        lda x_position + 1
        sta actor_x
        lda x_position + 2
        sta actor_x + 1
        lda facing
        ora #HERO_COLOURS
        sta actor_flags
        jsr choose_pose
        txa
        jsr draw_actor
.done:  rts

face_the_pad:
        lda pad
        and #BUTTON_LEFT | BUTTON_RIGHT
        beq .done
        and #BUTTON_LEFT
        beq .set
        lda #FLIPPED
.set:   sta facing
.done:  rts

; Give the tiles in X. His feet follow the distance, not the time, so they quicken as he does.
choose_pose:
        ldx #hero_leap_tiles / 16
        lda airborne
        bne .done
        ldx #hero_stand_tiles / 16
        lda pad
        and #BUTTON_LEFT | BUTTON_RIGHT
        beq .done
        lda x_position + 1
        and #8
        beq .done
        ldx #hero_step_tiles / 16
.done:  rts
