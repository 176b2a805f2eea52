; What happens when the hero touches a foe. Each state has a routine, which takes the slot in X.

BOUNCE          = 4             ; px a frame
ABOVE_BY        = 5             ; px: from this much higher than a foe, a touch is a stomp

.code

meet_foes:
        ldx #MOST_WALKERS - 1
.slot:  lda walker_state,x
        beq .next
        jsr touches_walker
        bcs .next
        jsr meet_foe
.next:  dex
        bpl .slot
        rts

meet_foe:
        ldy walker_state,x
        lda shield
        beq .by_state
        cpy #FLAT
        beq .by_state
        cpy #SPROUTING
        bcs .by_state
        jmp defeat_foe
.by_state:
        jump_through .touches
.touches:
        .word ignore, meet_walking, ignore, meet_hiding, meet_sliding, meet_leaping, hurt_hero
        .word ignore, take_item

ignore: rts

; Lesson 5 asks whether he is falling. This asks where he came from, so it needs no speed, and two
; foes under him are both stomped. The carry is set if he came from above.
came_from_above:
        lda y_before + 1
        bmi .yes
        sec
        lda walker_y,x
        sbc y_before
        bcc .done
        cmp #ABOVE_BY
.done:  rts
.yes:   sec
        rts

meet_walking:
        lda foe_kind,x
        cmp #SPINY
        beq hurt
        jsr came_from_above
        bcc hurt
        lda foe_kind,x
        cmp #SHELL
        beq stomp_shell
        jsr flatten_walker
        earn FOE_POINTS
        jmp bounce

hurt:   jmp hurt_hero

meet_hiding:
        lda shell_safe,x
        bne ignore
        jsr kick_shell
        jsr came_from_above
        bcs bounce
        rts

meet_sliding:
        lda shell_safe,x
        bne ignore
        jsr came_from_above
        bcc hurt

stomp_shell:
        jsr start_hiding
        jmp bounce

; On its way up it comes head first.
meet_leaping:
        lda walker_timer,x
        cmp #LEAP_FRAMES / 2
        bcc hurt
        jsr came_from_above
        bcc hurt
        jsr defeat_foe

bounce: txa
        pha
        lda #BOUNCE
        jsr toss_hero
        pla
        tax
        lda #STOMP_SOUND
        jmp make_sound
