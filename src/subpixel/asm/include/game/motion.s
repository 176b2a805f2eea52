; One frame of the hero among the blocks. The feel moves him, and this puts right what it must.
;
; Lesson 6 spends a frame on pushing him out of a wall by a pixel. That is too slow for a fast
; feel, so here he is put outside it at once.

NECK_Y          = 4             ; px from his top, where his sides are tested
KNEE_Y          = 15 - STEP_UP  ; px
SPRING_SPEED    = 6             ; px a frame

.zeropage
y_before:       .res 2          ; px: where he was when this frame began

.code

move_hero:
        lda y_position + 1
        sta y_before
        lda y_position + 2
        sta y_before + 1
        jsr ride_lift
        jsr walk
        jsr unsink
        jsr mind_walls
        jsr keep_hero_in_view
        jsr find_floor
        lda sunk
        jsr shift_down
        jsr jump
        bcc .moved
        lda #JUMP_SOUND
        jsr make_sound
.moved: jsr measure_sinking
        jsr mind_ceiling
        jmp feel_floor

; Add the signed pixels in A to his y, or to his x.
.macro shift position
        clc
        tay
        adc position + 1
        sta position + 1
        tya
        and #$80                ; The high byte of a negative number is $FF.
        beq .add
        lda #$FF
.add:   adc position + 2
        sta position + 2
        rts
.endmacro

shift_down:
        shift y_position

shift_across:
        shift x_position

mind_walls:
        ldx #RIGHT_SIDE
        jsr side_is_blocked
        bcc .left
        lda probe_x
        and #BLOCK_SIZE - 1
        eor #$FF                ; Back by how far in he is, and one more.
        jsr shift_across
        lda #BUTTON_RIGHT
        jmp lose_speed
.left:  ldx #LEFT_SIDE
        jsr side_is_blocked
        bcc .done
        lda probe_x
        and #BLOCK_SIZE - 1
        eor #$FF
        adc #BLOCK_SIZE         ; The carry is set, so this is the rest of the block.
        jsr shift_across
        lda #BUTTON_LEFT
        jmp lose_speed
.done:  rts

; The carry is set if the side X across is in a solid block.
side_is_blocked:
        ldy #NECK_Y
        jsr probe_hero
        bcs .done
        ldy #KNEE_Y
        jsr probe_hero
.done:  rts

; Only on the way up. A hidden block is there only for a head that comes from below it.
mind_ceiling:
        lda y_position + 1
        cmp y_before
        lda y_position + 2
        sbc y_before + 1
        bpl .done
        ldx #HEAD_X
        ldy #HEAD_Y
        jsr probe_hero
        bcs .hit
        cmp #HIDDEN_PRIZE
        bcc .done
        cmp #LAST_HOLDER + 1
        bcs .done
        tax
        lda y_before
        adc #HEAD_Y             ; Was his head in this row of blocks already?
        eor probe_y
        and #-BLOCK_SIZE
        beq .done
        txa
.hit:   pha
        lda probe_y
        ora #BLOCK_SIZE - 1
        sec
        sbc #HEAD_Y - 1
        sta y_position + 1
        lda #0
        sta y_position + 2
        pla
        jsr knock_block
        jmp stop_rising
.done:  rts

; Springs and spikes act on whoever stands on them.
feel_floor:
        lda airborne
        bne .done
        lda floor_kind
        cmp #SPIKES
        bne .spring
        jmp hurt_hero
.spring:
        cmp #SPRING
        bne .done
        lda #SPRING_SPEED
        jsr toss_hero
        lda #SPRING_SOUND
        jmp make_sound
.done:  rts
