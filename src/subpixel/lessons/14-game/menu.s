; A menu of two lines, which the caller has written.

MENU_SPACING    = 16            ; px
CURSOR_X        = 72            ; px

.zeropage
choice:         .res 1          ; 0 or 1
menu_y:         .res 1          ; px

.code

; The first line is in row A, and the second two rows lower. Give the choice in A.
choose_from_menu:
        asl
        asl
        asl
        sta menu_y
        lda #0
        sta choice
.frame: jsr clear_sprites
        jsr draw_cursor
        jsr draw_whole_hero
        jsr next_frame
        lda pressed
        and #BUTTON_UP | BUTTON_DOWN | BUTTON_SELECT
        beq .decide
        lda choice
        eor #1
        sta choice
        lda #MENU_SOUND
        jsr make_sound
.decide:
        lda pressed
        and #BUTTON_START | BUTTON_A
        beq .frame
        lda choice
        rts

draw_cursor:
        lda #CURSOR_X
        sta actor_x
        lda menu_y
        sta actor_y
        lda #0
        sta actor_x + 1
        ldy choice
        beq .draw
        ldy #MENU_SPACING
.draw:  ldx #<(shot_tile / 16)
        stx actor_tile
        ldx #GOLD_COLOURS
        stx actor_flags
        jmp draw_small

; Stand the hero on a page, in the middle, at the y in A.
pose_hero:
        sta y_position + 1
        lda #120
        sta x_position + 1
        lda #0
        sta x_position + 2
        sta y_position + 2
        sta airborne
        sta facing
        sta hero_tint
        rts
