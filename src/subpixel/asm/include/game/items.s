; What comes out of a block. An item rises, and then rolls along as a walker does.

ITEM_SPEED      = 1             ; px a frame
ITEM_POINTS     = 500

.code

; Start the kind in A in the block that has just been knocked.
sprout_item:
        pha
        jsr aim_at_bump
        pla
        jsr add_foe
        lda #0
        sta walker_heading,x
        lda #SPROUT_SOUND
        jmp make_sound

sprout: dec walker_y,x
        inc walker_timer,x
        lda walker_timer,x
        cmp #BLOCK_SIZE
        bne .done
        lda #ROLLING
        sta walker_state,x
.done:  rts

roll:   lda #ITEM_SPEED
        jsr push_foe
        jsr turn_at_wall
        jmp sink

take_item:
        lda #GONE
        sta walker_state,x
        jsr aim_at_foe
        jsr sparkle
        lda foe_kind,x
        cmp #POISON
        beq .poison
        cmp #LIFE
        beq .life
        cmp #SHIELD
        beq .shield
        lda #1
        sta powered
        bne .reward
.shield:
        txa
        pha
        jsr raise_shield
        pla
        tax
.reward:
        earn ITEM_POINTS
        lda #POWER_SOUND
        jmp make_sound
.life:  jmp gain_life
.poison:
        jmp hurt_hero
