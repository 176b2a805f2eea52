; The hero among solid blocks. He is never tested as a box: a few points on his edges ask the grid.

.include "probes.s"

.code

; He may step into a wall. The next frame finds him there, and is spent on pushing him out.
walk_between_walls:
        ldx #RIGHT_SIDE
        jsr side_is_in_wall
        bcs .push_left
        ldx #LEFT_SIDE
        jsr side_is_in_wall
        bcs .push_right
        jmp walk
.push_left:
        lda x_position + 1
        bne .same_screen
        dec x_position + 2
.same_screen:
        dec x_position + 1
        lda #BUTTON_RIGHT
        jmp lose_speed
.push_right:
        inc x_position + 1
        bne .pushed
        inc x_position + 2
.pushed:
        lda #BUTTON_LEFT

; Stop him if he is heading the way in A. The speed's low byte is too small to move him, and stays.
lose_speed:
        cmp heading
        bne .done
        lda #0
        sta x_speed + 1
.done:  rts

; The carry is set if the side X across is in a solid block.
side_is_in_wall:
        ldy #SHOULDER_Y
        jsr probe_hero
        bcs .done
        ldy #ANKLE_Y
        jsr probe_hero
.done:  rts

; On the way up only his head is tested, and on the way down only his feet.
rise_and_fall:
        lda airborne
        bne .in_the_air
        jsr feet_are_on_block
        bcs .done
        jmp start_falling
.in_the_air:
        jsr fly
        bit y_speed + 1
        bmi mind_the_head
        jsr feet_are_on_block
        bcc .done
        lda y_position + 1      ; He has sunk in a little. Round up to the top of the block.
        and #-BLOCK_SIZE
        jmp land
.done:  rts

mind_the_head:
        ldx #HEAD_X
        ldy #HEAD_Y
        jsr probe_hero
        bcc .done
        ldy #0
        sty y_speed
        sty y_speed + 1
        jmp bump_block
.done:  rts

feet_are_on_block:
        ldx #LEFT_FOOT
        ldy #SOLE_Y
        jsr probe_hero
        bcs .done
        ldx #RIGHT_FOOT
        ldy #SOLE_Y
        jsr probe_hero
.done:  rts

start_again_if_fallen:
        lda y_position + 2
        cmp #1                  ; the screen below this one
        bne .done
        jmp reset
.done:  rts
