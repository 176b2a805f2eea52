; Platforms: lifts that swing across or up and down, and fallers that give way.
;
; All lifts follow one clock, so those that are typed side by side stay together as one.

MOST_LIFTS      = 8
SWING           = 31            ; px to each side of where it is typed
LIFT_REACH      = 12            ; px: he stands on it when closer than this, across
FALLER_WAIT     = 24            ; frames for which a faller bears him
FALLER_SPEED    = 2             ; px a frame

.zeropage
swing_clock:    .res 1          ; frames: 256 make one swing, there and back
swing:          .res 1          ; px from the middle, signed
swing_step:     .res 1          ; px in this frame, signed

.bss
lift_kind:      .res MOST_LIFTS ; or 0 for none
lift_x:         .res MOST_LIFTS
lift_screen:    .res MOST_LIFTS
lift_y:         .res MOST_LIFTS
lift_borne:     .res MOST_LIFTS ; frames since he stepped on a faller, up to FALLER_WAIT

.code

clear_lifts:
        lda #0
        sta swing_clock
        ldx #MOST_LIFTS - 1
.slot:  sta lift_kind,x
        dex
        bpl .slot
        lda #-SWING
        sta swing
        rts

; Start the kind in A at `actor_x` and `actor_y`. If no slot is free, there is none.
add_lift:
        ldx #MOST_LIFTS - 1
.slot:  ldy lift_kind,x
        beq .free
        dex
        bpl .slot
        rts
.free:  sta lift_kind,x
        tya
        sta lift_borne,x
        lda actor_x
        sta lift_x,x
        lda actor_x + 1
        sta lift_screen,x
        lda actor_y
        sta lift_y,x
        lda swing

; Move lift X by the signed pixels in A, along its path.
swing_lift:
        ldy lift_kind,x
        cpy #RISING_LIFT
        beq lower_lift
        bcs .done               ; a faller
        tay
        bpl .add
        dec lift_screen,x
.add:   clc
        adc lift_x,x
        sta lift_x,x
        bcc .done
        inc lift_screen,x
.done:  rts

lower_lift:
        clc
        adc lift_y,x
        sta lift_y,x
        rts

move_lifts:
        inc swing_clock
        lda swing_clock
        bpl .read
        eor #$FF                ; On the way back, read the table backwards.
.read:  tay
        sec
        lda .curve,y
        tax
        sbc swing
        sta swing_step
        stx swing
        ldx #MOST_LIFTS - 1
.slot:  lda lift_kind,x
        beq .next
        lda swing_step
        jsr swing_lift
        jsr give_way
        jsr forget_lift
.next:  dex
        bpl .slot
        rts
.curve:                         ; Slow at both ends: 3t² - 2t³, for t from 0 to 1.
.repeat 128, t
        .byte 2 * SWING * t * t * (3 * 127 - 2 * t) / (127 * 127 * 127) - SWING
.endrepeat

; Once he has stepped on a faller, nothing stops it.
give_way:
        lda lift_borne,x
        beq .done
        cmp #FALLER_WAIT
        bcs .fall
        inc lift_borne,x
.done:  rts
.fall:  lda #FALLER_SPEED
        jsr lower_lift
        cmp #SCREEN_HEIGHT
        bcs remove_lift
        rts

; When even its furthest swing is left of the screen.
forget_lift:
        clc
        lda lift_x,x
        adc #2 * SWING + BLOCK_SIZE
        tay
        lda lift_screen,x
        adc #0
        cpy camera_x
        sbc camera_x + 1
        bcc remove_lift
        rts

remove_lift:
        lda #0
        sta lift_kind,x
        rts

; Take him along, if he stands on one. Call this after `move_lifts`.
ride_lift:
        lda airborne
        bne .done
        ldx floor_lift
        bmi .done
        lda lift_kind,x
        cmp #LIFT
        bne .follow
        lda swing_step
        jmp shift_across
.follow:
        cmp #FALLER
        bne .down
        lda lift_borne,x
        bne .down
        inc lift_borne,x
.down:  sec                     ; By as much as its top has moved.
        lda lift_y,x
        sbc #BLOCK_SIZE
        sec
        sbc floor_y
        jmp shift_down
.done:  rts

; Is a lift nearer under him than `floor_y`? Then it is the floor.
find_lift:
        ldx #MOST_LIFTS - 1
.slot:  lda lift_kind,x
        beq .next
        jsr is_over_lift
        bcs .next
        sec
        lda lift_y,x
        sbc #BLOCK_SIZE
        bcc .next
        cmp highest_floor
        bcc .next
        jsr is_nearer
        bcs .next
        jsr take_floor
        stx floor_lift
        lda #SKY
        sta floor_kind
.next:  dex
        bpl .slot
        rts

; The carry is clear if a foot of his is in its column.
is_over_lift:
        sec
        lda x_position + 1
        sbc lift_x,x
        sta gap
        lda x_position + 2
        sbc lift_screen,x
        tay
        clc
        lda gap
        adc #LIFT_REACH - 1
        bcc .added
        iny
.added: cpy #1
        bcs .done
        cmp #2 * LIFT_REACH - 1
.done:  rts

; A platform is flat, so two sprites are enough.
draw_lifts:
        lda #GOLD_COLOURS
        sta actor_flags
        ldx #MOST_LIFTS - 1
.slot:  lda lift_kind,x
        beq .next
        ldy #<(lift_tiles / 16)
        cmp #FALLER
        bne .draw
        ldy #<(faller_tiles / 16)
.draw:  sty actor_tile
        lda lift_x,x
        sta actor_x
        lda lift_screen,x
        sta actor_x + 1
        lda lift_borne,x        ; A faller trembles before it goes.
        lsr
        and #1
        clc
        adc lift_y,x
        sta actor_y
        lda #0
        tay
        jsr draw_small
        inc actor_tile
        lda #8
        ldy #0
        jsr draw_small
.next:  dex
        bpl .slot
        rts
