; Doors: Down on a pipe, Up under one, and Up where there is no pipe. An exit with no pipe needs
; only a touch.

DOOR_REACH      = 10            ; px: he is at a door when closer than this, across
DOOR_HEIGHT     = 8             ; px: ...and up or down
PIPE_DEPTH      = 16            ; px: how far he slides to be out of sight

.enum SPOT_SIZE                 ; A door is a spot, and then these addresses.
DOOR_AREA:      .res 2          ; where it leads, or 0 for out of the level
DOOR_SPOT:      .res 2
DOOR_SIZE:
.ende

.zeropage
door:           .res 2          ; an address in the area's list
still_held:     .res 1          ; the button that took him through, or he would go straight back
slide:          .res 1          ; px a frame through a pipe: 1 or -1

.code

; The carry is set if he is going through the one that `door` then points at.
find_door:
        lda pad
        and #BUTTON_UP | BUTTON_DOWN
        and still_held
        sta still_held
        read_area AREA_DOORS, door
.look:  ldy #SPOT_X + 1
        lda (door),y
        cmp #$FF
        beq .none
        jsr is_at_door
        bcs .next
        jsr wants_door
        bne .found
.next:  clc
        lda door
        adc #DOOR_SIZE
        sta door
        bcc .look
        inc door + 1
        bne .look
.none:  clc
        rts
.found: sec
        rts

; The carry is clear if he is near enough. `touches_walker` explains the test.
is_at_door:
        lda y_position + 2
        bne .apart
        ldy #SPOT_Y
        sec
        lda y_position + 1
        sbc (door),y
        sec
        sbc #TOP_ROW * BLOCK_SIZE - (DOOR_HEIGHT - 1)
        cmp #2 * DOOR_HEIGHT - 1
        bcs .apart
        ldy #SPOT_X
        lda x_position + 1
        adc #DOOR_REACH - 1
        sta gap
        lda x_position + 2
        adc #0
        tax
        sec
        lda gap
        sbc (door),y
        sta gap
        txa
        iny
        sbc (door),y
        bne .apart
        lda gap
        cmp #2 * DOOR_REACH - 1
        rts
.apart: sec
        rts

; Give 0 if he is not asking to go in.
wants_door:
        ldy #SPOT_KIND
        lda (door),y
        bmi .above
        bne .below
        ldy #DOOR_AREA + 1
        lda (door),y
        beq .exit
.above: lda #BUTTON_UP
        bne .held
.below: lda #BUTTON_DOWN
.held:  and pad
        ora still_held          ; These two leave out what is still held.
        eor still_held
        rts
.exit:  lda #1
        rts

; Go through `door`. The carry is set if it led out of the level.
take_door:
        lda door
        sta spot
        lda door + 1
        sta spot + 1
        jsr put_hero_on_spot
        jsr slide_in
        ldy #DOOR_AREA + 1
        lda (door),y
        sec
        beq .done
        sta area + 1
        dey
        lda (door),y
        sta area
        ldy #DOOR_SPOT
        lda (door),y
        sta spot
        iny
        lda (door),y
        sta spot + 1
        jsr hide_picture
        jsr enter_area
        lda pad
        sta still_held
        clc
.done:  rts

slide_in:
        ldy #SPOT_KIND
        lda (spot),y
        bne slide_through
        rts

; If he has come in at a pipe, start him inside it.
slide_out:
        ldy #SPOT_KIND
        lda (spot),y
        beq .done
        pha
.repeat 4                       ; times PIPE_DEPTH
        asl
.endrepeat
        clc
        adc y_position + 1
        sta y_position + 1
        pla
        eor #$FE                ; 1 becomes -1, and -1 becomes 1.
        jsr slide_through
.done:  lda #0
        sta hero_tint
        rts
.assert PIPE_DEPTH = 16, "`slide_out` multiplies by 16 with four shifts"

; Move him A px in each frame, behind the background.
slide_through:
        sta slide
        lda #PIPE_SOUND
        jsr make_sound
        lda #BEHIND
        sta hero_tint
        lda #PIPE_DEPTH
        sta countdown
.frame: clc
        lda y_position + 1
        adc slide
        sta y_position + 1
        jsr show_still_frame
        dec countdown
        bne .frame
        rts
