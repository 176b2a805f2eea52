; Finding the floor under the hero, however far down it is: a block, a ledge or a lift.
;
; A feel needs to know no more than that. So the jump of another game, which was measured on flat
; ground, works anywhere.

STEP_UP         = 4             ; px: a floor this far above his soles still catches him
NO_FLOOR        = 512           ; px: far below the screen
NO_LIFT         = $FF

.zeropage
floor_y:        .res 2          ; px: his y if he stood on it
floor_kind:     .res 1          ; the block, or SKY
floor_lift:     .res 1          ; the lift's slot, or NO_LIFT
highest_floor:  .res 1          ; px: the least `floor_y` that can catch him
sunk:           .res 1          ; px that he is below it. Some games land in the ground, then rise.

.code

find_floor:
        lda #<NO_FLOOR
        sta floor_y
        lda #>NO_FLOOR
        sta floor_y + 1
        lda #SKY
        sta floor_kind
        lda #NO_LIFT
        sta floor_lift
        sec
        lda y_position + 1
        sbc #STEP_UP
        tay
        lda y_position + 2
        sbc #0
        beq .look
        bpl .done               ; He is below the screen.
        ldy #0
.look:  sty highest_floor
        lda #LEFT_FOOT
        jsr look_down
        lda #RIGHT_FOOT
        jsr look_down
        jmp find_lift
.done:  rts

; Look down the column that is A px from his left edge.
look_down:
        clc
        adc x_position + 1
        tax
        lda x_position + 2
        adc #0
        tay
        txa
        jsr point_at_column
        clc                     ; Round up to a row that he could stand in.
        lda highest_floor
        adc #BLOCK_SIZE - 1
        bcs .done
        lsr
        lsr
        lsr
        lsr
        tay
.row:   iny
        cpy #TOP_ROW + LEVEL_ROWS
        bcs .done
        lda (cell),y
        tax
        lda block_flags,x
        and #SOLID | FLOOR
        beq .row
        dey
        tya
        asl
        asl
        asl
        asl
        jsr is_nearer
        bcc .nearest
        bne .done
        lda floor_kind          ; With a foot on each of two blocks, spikes count only if both are.
        cmp #SPIKES
        beq .kind
        cpx #SPRING
        beq .kind
.done:  rts
.nearest:
        jsr take_floor
.kind:  stx floor_kind
        rts

; Compare the y in A with the best floor so far. The carry is clear if it is nearer.
is_nearer:
        ldy floor_y + 1
        clc
        bne .done
        cmp floor_y
.done:  rts

take_floor:
        sta floor_y
        lda #0
        sta floor_y + 1
        rts

measure_sinking:
        sec
        lda y_position + 1
        sbc floor_y
        tay
        lda y_position + 2
        sbc floor_y + 1
        beq .keep
        ldy #0
.keep:  sty sunk
        rts

; While the blocks around him are asked, he stands on the floor and not in it.
unsink: sec
        lda #0
        sbc sunk
        jmp shift_down
