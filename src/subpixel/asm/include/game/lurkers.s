; Two foes that stay where they are, and keep time: the leaper and the biter.

LEAP_HEIGHT     = 112           ; px from a pit. From the ground it is half of that.
LEAP_FRAMES     = 96            ; frames
LEAP_REST       = 64            ; frames between two leaps
PIT_Y           = 228           ; px: its eyes just show

BITE_FRAMES     = 64            ; frames out of the pipe
BITE_REST       = 80            ; frames in it
BITE_RISE       = 32            ; frames to come out, at half a pixel each
BITER_FEAR      = 28            ; px: it stays in while the hero is nearer than this

.code

; With no floor under it, it waits at the bottom of the screen. Neighbours leap at different times.
settle_leaper:
        lda walker_x,x
        and #$7F
        sta walker_timer,x
        lda #0                  ; Only the left half of its column may have been fed.
        jsr floor_under_foot
        beq .pit
        lda walker_y,x
        bne .home
.pit:   lda #PIT_Y
.home:  sta foe_home,x
        rts

leap:   lda #LEAP_FRAMES + LEAP_REST
        jsr keep_time
        lda #0
        cpy #LEAP_FRAMES
        bcs raise_foe
        lda .heights,y
        ldy foe_home,x
        cpy #PIT_Y
        beq raise_foe
        lsr
        jmp raise_foe
.heights:                       ; A parabola, worked out by the assembler.
.repeat LEAP_FRAMES, n
        .byte 4 * LEAP_HEIGHT * n * (LEAP_FRAMES - n) / (LEAP_FRAMES * LEAP_FRAMES)
.endrepeat

; Put it A px above its home, or at the top of the screen.
raise_foe:
        eor #$FF
        sec
        adc foe_home,x
        bcs .put
        lda #0
.put:   sta walker_y,x
        rts

; Count a frame, and go round after A of them. Give the count in Y.
keep_time:
        inc walker_timer,x
        cmp walker_timer,x
        bne .done
        lda #0
        sta walker_timer,x
.done:  ldy walker_timer,x
        rts

; It is typed over either half of a pipe, and lives inside the middle.
settle_biter:
        lda #0
        ldy #BLOCK_SIZE
        jsr probe_walker
        ldy #0
        cmp #PIPE_TOP_LEFT
        beq .shift
        ldy #FLIPPED
        cmp #PIPE_TOP_RIGHT
        bne .home
.shift: tya
        sta walker_heading,x
        lda #BLOCK_SIZE / 2
        jsr push_foe
.home:  lda probe_y
        sta foe_home,x
        sta walker_y,x
        rts

bite:   lda walker_timer,x
        bne .count
        jsr fears_hero
        bcc .done
.count: lda #2 * BITE_RISE + BITE_FRAMES + BITE_REST
        jsr keep_time
        tya
        cmp #BITE_RISE
        bcc .out_by             ; It is coming out.
        eor #$FF                ; How long is it until it is back in?
        adc #2 * BITE_RISE + BITE_FRAMES    ; The carry is set.
        bcs .going
        lda #0
.going: cmp #BITE_RISE
        bcc .out_by
        lda #BITE_RISE
.out_by:
        lsr
        jmp raise_foe
.done:  rts

; The carry is clear if he is near. Both are in view, so the low bytes are enough.
fears_hero:
        sec
        lda x_position + 1
        sbc walker_x,x
        clc
        adc #BITER_FEAR - 1
        cmp #2 * BITER_FEAR - 1
        rts
