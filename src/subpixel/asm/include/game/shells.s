; A shell: stomp it and it hides, touch it then and it slides, knocking out all in its way.

SLIDE_SPEED     = 3             ; px a frame
HIDING_TIME     = 200           ; pairs of frames, until it walks again
SAFE_FRAMES     = 12            ; frames after a stomp or a kick in which no touch counts

.bss
shell_safe:     .res MOST_WALKERS       ; frames left of those

.code

start_hiding:
        lda #HIDING_TIME
        sta walker_timer,x
        lda #HIDING
        bne change_shell

; It goes away from the hero.
kick_shell:
        lda #KICK_SOUND
        jsr make_sound
        ldy #0
        lda walker_x,x
        cmp x_position + 1
        lda walker_screen,x
        sbc x_position + 2
        bcs .head
        ldy #FLIPPED
.head:  tya
        sta walker_heading,x
        lda #SLIDING

change_shell:
        sta walker_state,x
        lda #SAFE_FRAMES
        sta shell_safe,x
        rts

hide:   jsr age_shell
        jsr sink
        lda frames
        lsr
        bcc .done
        dec walker_timer,x
        bne .done
        lda #WALKING
        sta walker_state,x
.done:  rts

slide_along:
        jsr age_shell
        lda #SLIDE_SPEED
        jsr push_foe
        jsr turn_at_wall
        jsr sink
        lda #WALKER_WIDTH / 2
        ldy #BLOCK_SIZE / 2
        jsr probe_walker
        jsr strike_others
        ldx striker
        sec                     ; Beyond the screen it would clear the way unseen.
        lda walker_x,x
        sbc camera_x
        lda walker_screen,x
        sbc camera_x + 1
        cmp #1
        bne .done
        lda #GONE
        sta walker_state,x
.done:  rts

age_shell:
        lda shell_safe,x
        beq .done
        dec shell_safe,x
.done:  rts

; Move it A whole pixels the way that it is heading.
push_foe:
        ldy walker_heading,x
        bne .left
        clc
        adc walker_x,x
        sta walker_x,x
        bcc .done
        inc walker_screen,x
.done:  rts
.left:  eor #$FF
        sec
        adc walker_x,x
        sta walker_x,x
        bcs .done
        dec walker_screen,x
        rts
