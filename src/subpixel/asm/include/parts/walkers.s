; Walkers: a few of them, each in a slot. Every routine here takes the slot in X.

.ifndef MOST_WALKERS
MOST_WALKERS    = 5
.endif
WALKER_SPEED    = $80           ; 1/256 px a frame
FLAT_FRAMES     = 25            ; frames that a stomped walker lies there

GONE            = 0             ; a walker's state
WALKING         = 1
FLAT            = 2

.bss
walker_state:       .res MOST_WALKERS
walker_fraction:    .res MOST_WALKERS   ; x has three bytes, as the hero's has
walker_x:           .res MOST_WALKERS
walker_screen:      .res MOST_WALKERS
walker_y:           .res MOST_WALKERS   ; px
walker_heading:     .res MOST_WALKERS   ; 0 for right, FLIPPED for left
walker_timer:       .res MOST_WALKERS   ; frames left to lie flat

.code

; Start a walker at `actor_x` and `actor_y`, heading left. If no slot is free, there is none.
add_walker:
        ldx #0
.slot:  lda walker_state,x
        beq .free
        inx
        cpx #MOST_WALKERS
        bne .slot
        rts
.free:  sta walker_fraction,x
        lda actor_x
        sta walker_x,x
        lda actor_x + 1
        sta walker_screen,x
        lda actor_y
        sta walker_y,x
        lda #FLIPPED
        sta walker_heading,x
        lda #WALKING
        sta walker_state,x
        rts

move_walkers:
        ldx #MOST_WALKERS - 1
.slot:  lda walker_state,x
        beq .next
        cmp #FLAT
        beq .flat
        jsr step_walker
        jmp .next
.flat:  dec walker_timer,x
        bne .next
        lda #GONE
        sta walker_state,x
.next:  dex
        bpl .slot
        rts

step_walker:
        lda walker_heading,x
        bne .left
        clc
        lda walker_fraction,x
        adc #WALKER_SPEED
        sta walker_fraction,x
        bcc .done
        inc walker_x,x
        bne .done
        inc walker_screen,x
.done:  rts
.left:  sec
        lda walker_fraction,x
        sbc #WALKER_SPEED
        sta walker_fraction,x
        bcs .done
        lda walker_x,x
        bne .same_screen
        dec walker_screen,x
.same_screen:
        dec walker_x,x
        rts

flatten_walker:
        lda #FLAT
        sta walker_state,x
        lda #FLAT_FRAMES
        sta walker_timer,x
        rts

draw_walkers:
        ldx #MOST_WALKERS - 1
.slot:  lda walker_state,x
        beq .next
        lda walker_x,x
        sta actor_x
        lda walker_screen,x
        sta actor_x + 1
        lda walker_y,x
        sta actor_y
        lda walker_heading,x
        ora #WALKER_COLOURS
        sta actor_flags
        jsr choose_walker_pose
        tya
        jsr draw_actor
.next:  dex
        bpl .slot
        rts

; Give the tiles in Y.
choose_walker_pose:
        ldy #walker_flat_tiles / 16
        lda walker_state,x
        cmp #FLAT
        beq .done
        ldy #walker_tiles / 16
        lda walker_x,x
        and #4
        beq .done
        ldy #walker_step_tiles / 16
.done:  rts
