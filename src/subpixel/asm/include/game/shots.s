; With the leaf, B throws a pip. It bounces along the ground until it meets a wall or a foe.

MOST_SHOTS      = 2
SHOT_SPEED      = 4             ; px a frame, across
SHOT_FALL       = 3             ; px a frame
SHOT_RISE       = 2             ; px a frame, after a bounce
SHOT_HOP        = 7             ; frames of rising

.bss
shot_step:      .res MOST_SHOTS ; px a frame, signed, or 0 for no shot
shot_x:         .res MOST_SHOTS ; px: its middle
shot_screen:    .res MOST_SHOTS
shot_y:         .res MOST_SHOTS
shot_rising:    .res MOST_SHOTS ; frames left

.code

clear_shots:
        lda #0
        ldx #MOST_SHOTS - 1
.slot:  sta shot_step,x
        dex
        bpl .slot
        rts

throw_if_asked:
        lda powered
        beq .done
        lda pressed
        and #BUTTON_B
        beq .done
        lda y_position + 2
        bne .done
        ldx #MOST_SHOTS - 1
.slot:  lda shot_step,x
        beq throw
        dex
        bpl .slot
.done:  rts

throw:  sta shot_rising,x
        lda #SHOT_SPEED
        ldy facing
        beq .step
        lda #-SHOT_SPEED
.step:  sta shot_step,x
        clc
        lda x_position + 1
        adc #8
        sta shot_x,x
        lda x_position + 2
        adc #0
        sta shot_screen,x
        lda y_position + 1
        adc #6
        sta shot_y,x
        lda #THROW_SOUND
        jmp make_sound

move_shots:
        ldx #MOST_SHOTS - 1
.slot:  lda shot_step,x
        beq .next
        jsr move_shot
        bcc .next
        lda #0
        sta shot_step,x
.next:  dex
        bpl .slot
        rts

; The carry is set if it is spent.
move_shot:
        lda shot_step,x
        bpl .add
        dec shot_screen,x
.add:   clc
        adc shot_x,x
        sta shot_x,x
        sta probe_x
        lda shot_screen,x
        adc #0
        sta shot_screen,x
        sta probe_x + 1
        lda probe_x             ; Off the screen?
        cmp camera_x
        lda probe_x + 1
        sbc camera_x + 1
        cmp #1
        bcs .done
        sta probe_y + 1
        lda shot_y,x
        sta probe_y
        cmp #SCREEN_HEIGHT
        bcs .done
        jsr block_at
        bcs .done
        jsr bounce_shot
        txa
        pha
        jsr strike_at_probe
        pla
        tax
.done:  rts

bounce_shot:
        lda shot_rising,x
        beq .fall
        dec shot_rising,x
        sec
        lda shot_y,x
        sbc #SHOT_RISE
        sta shot_y,x
        rts
.fall:  clc
        lda shot_y,x
        adc #SHOT_FALL + 3      ; Its lower edge, where it is going.
        sta probe_y
        jsr block_at
        tay
        lda block_flags,y
        and #SOLID | FLOOR
        bne .hop
        clc
        lda shot_y,x
        adc #SHOT_FALL
        sta shot_y,x
        rts
.hop:   lda #SHOT_HOP
        sta shot_rising,x
        rts

draw_shots:
        lda #<(shot_tile / 16)
        sta actor_tile
        lda #GOLD_COLOURS
        sta actor_flags
        ldx #MOST_SHOTS - 1
.slot:  lda shot_step,x
        beq .next
        lda shot_x,x
        sta actor_x
        lda shot_screen,x
        sta actor_x + 1
        lda shot_y,x
        sta actor_y
        lda #-4
        tay
        jsr draw_small
.next:  dex
        bpl .slot
        rts
