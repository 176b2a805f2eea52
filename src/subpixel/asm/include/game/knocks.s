; What the hero does to blocks: he knocks them from below, and walks through coins.

COIN_POINTS     = 50
BRICK_POINTS    = 20

.zeropage
bump_has_coin:  .res 1          ; 1 if a coin is tossed above the hopping block
knocked:        .res 1          ; the kind of block

.code

; What each holder holds, in the order of kinds.s. A kind's number goes up in twos.
NOTHING         = $FF
ONE_COIN        = $FE
SOME_COINS      = $FD

.macro three_hold thing
        .byte thing, thing, thing
.endmacro

holdings:
        .byte ONE_COIN
        three_hold SOME_COINS
        three_hold POWER_UP
        three_hold LIFE
        three_hold SHIELD
        three_hold POISON
        .res COINS_IN_BLOCK - 2, SOME_COINS
        .byte ONE_COIN
.assert (* - holdings - 1) * 2 = LAST_HOLDER - HIDDEN_PRIZE, "each holder needs an entry"

; His head has hit a block of the kind in A. `cell` and the probe say where.
knock_block:
        sta knocked
        lda #BUMP_SOUND
        jsr make_sound
        lda knocked
        cmp #BRICK
        beq knock_brick
        jsr what_block_holds
        cmp #NOTHING
        beq .done
        pha
        lda #USED
        jsr hop_block
        pla
        cmp #SOME_COINS
        beq give_one_of_some
        bcs toss_coin
        jmp sprout_item
.done:  rts

; For the kind in A.
what_block_holds:
        cmp #PRIZE
        bne .holder
        lda #HIDDEN_PRIZE
.holder:
        sec
        sbc #HIDDEN_PRIZE
        cmp #LAST_HOLDER - HIDDEN_PRIZE + 1
        bcs .nothing
        lsr
        tay
        lda holdings,y
        rts
.nothing:
        lda #NOTHING
        rts

; The block comes back as a prize, until it has given them all.
give_one_of_some:
        ldy knocked
        iny
        iny
        cpy #OPENED_COINS
        bcs .next
        ldy #OPENED_COINS
.next:  sty bump_kind

toss_coin:
        inc bump_has_coin

gain_coin:
        inc coins_found
        earn COIN_POINTS
        lda #COIN_SOUND
        jmp make_sound

; With the leaf he breaks it.
knock_brick:
        ldy powered
        beq hop_block
        jsr shake_block
        lda blank
        jsr set_block
        jsr aim_at_bump
        jsr scatter_rubble
        earn BRICK_POINTS
        lda #BREAK_SOUND
        jmp make_sound

; Start the hop of parts/bump.s. The block will be the kind in A afterwards.
hop_block:
        pha
        jsr shake_block
        pla
        sta bump_kind
        lda #BUMP_FRAMES
        sta bump_timer
        lda #UNSEEN
        jmp set_block

; There is one sprite for a hop, so end any other. Then whoever stands on the block is thrown off.
shake_block:
        lda bump_timer
        beq .free
        lda cell
        pha
        lda cell + 1
        pha
        lda #1
        sta bump_timer
        jsr finish_bump
        pla
        sta cell + 1
        pla
        sta cell
.free:  jsr remember_the_block
        lda #0
        sta bump_has_coin
        sec
        lda bump_y
        sbc #BLOCK_SIZE / 2
        sta probe_y
        jmp strike_at_probe

aim_at_bump:
        lda bump_x
        sta actor_x
        lda bump_x + 1
        sta actor_x + 1
        lda bump_y
        sta actor_y
        rts

draw_knocked_block:
        ldx bump_timer
        beq .done
        ldy bump_kind
        lda draw_bump.hop - 1,x
        jsr draw_above_bump
        lda bump_has_coin
        beq .done
        ldy #COIN
        lda draw_bump.toss - 1,x
        jsr draw_above_bump
.done:  rts

; Two of his four corners ask in each frame. Each takes a coin, and notices lava or the flag.
touch_blocks:
        ldx #LEFT_FOOT
        lda frames
        lsr
        bcc .side
        ldx #RIGHT_FOOT
.side:  ldy #NECK_Y
        jsr touch_block
        ldy #KNEE_Y

; This keeps X.
touch_block:
        jsr probe_hero
        cmp #COIN
        beq .coin
        cmp #FLAG
        beq .goal
        cmp #POLE
        beq .goal
        cmp #LAVA
        bne .done
        jmp lose
.goal:  lda #CLEARED
        sta outcome
.done:  rts
.coin:  txa
        pha
        lda blank
        jsr set_block
        jsr aim_at_probe
        jsr sparkle
        jsr gain_coin
        pla
        tax
        rts

; Aim at the corner of the block that the probe is in.
aim_at_probe:
        lda probe_x
        and #-BLOCK_SIZE
        sta actor_x
        lda probe_x + 1
        sta actor_x + 1
        lda probe_y
        and #-BLOCK_SIZE
        sta actor_y
        rts
