; Foes and items. They live in the slots of parts/walkers.s, with more states than a walker has.
; Every routine here takes the slot in X, and keeps it.

FOE_POINTS      = 100
STRIKE_REACH    = 12            ; px from a foe's middle, for a shot, a shell or a hopping block

HIDING          = 3             ; the states after GONE, WALKING and FLAT: a shell at rest
SLIDING         = 4             ; a shell that has been kicked
LEAPING         = 5
BITING          = 6
SPROUTING       = 7             ; an item coming out of its block
ROLLING         = 8             ; ...and on its way

.bss
foe_kind:       .res MOST_WALKERS
foe_home:       .res MOST_WALKERS       ; px: the y that it leaps or bites from

.zeropage
striker:        .res 1          ; the slot of a sliding shell, which cannot strike itself

.code

; A line for each kind, in the order of kinds.s.
.macro actor first_state, tiles, flags
        .byte first_state, <(tiles / 16), flags
.endmacro

first_states:
actor_tiles     = first_states + 1
actor_looks     = first_states + 2
        actor WALKING,   walker_tiles,   WALKER_COLOURS
        actor WALKING,   shell_tiles,    GOLD_COLOURS
        actor WALKING,   spiny_tiles,    WALKER_COLOURS
        actor LEAPING,   leaper_tiles,   GOLD_COLOURS
        actor BITING,    biter_tiles,    WALKER_COLOURS | BEHIND
        actor SPROUTING, power_up_tiles, HERO_COLOURS
        actor SPROUTING, life_tiles,     HERO_COLOURS
        actor SPROUTING, shield_tiles,   GOLD_COLOURS
        actor SPROUTING, poison_tiles,   WALKER_COLOURS

; Give the offset of its line in Y.
find_line:
        lda foe_kind,x
        asl
        adc foe_kind,x
        tay
        rts

; Start the kind in A at `actor_x` and `actor_y`. The last slot is kept for items.
add_foe:
        pha
        ldx #MOST_WALKERS - 1
        cmp #POWER_UP
        bcs .add
.slot:  dex
        bpl .look
        pla                     ; None is free.
        rts
.look:  lda walker_state,x
        bne .slot
.add:   lda #0
        jsr add_walker.free
        pla
        sta foe_kind,x
        lda #0
        sta walker_timer,x
        jsr find_line
        lda first_states,y
        sta walker_state,x
        cmp #LEAPING
        bne .biter
        jmp settle_leaper
.biter: cmp #BITING
        bne .done
        jmp settle_biter
.done:  rts

move_foes:
        ldx #MOST_WALKERS - 1
.slot:  ldy walker_state,x
        beq .next
        jsr .act
        jsr forget_if_lost
.next:  dex
        bpl .slot
        jmp part_walkers
.act:   jump_through .acts
.acts:  .word ignore, march, lie_flat, hide, slide_along, leap, bite, sprout, roll

; Once all have moved, those that overlap turn. That is slow, so each looks in every other frame.
part_walkers:
        lda frames
        and #1
        tax
.slot:  lda walker_state,x
        cmp #WALKING
        bne .next
        jsr turn_at_walkers
.next:  inx
        inx
        cpx #MOST_WALKERS
        bcc .slot
        rts

march:  jsr step_walker
        jsr turn_at_wall

; As `fall_off_ledge`, but a ledge holds them too.
sink:   lda #2
        jsr floor_under_foot
        bne .stand
        lda #WALKER_WIDTH - 3
        jsr floor_under_foot
        bne .stand
        clc
        lda walker_y,x
        adc #WALKER_FALL
        sta walker_y,x
        rts
.stand: lda walker_y,x          ; A shell dips a little as it slides over a gap.
        and #-BLOCK_SIZE
        sta walker_y,x
        rts

; Give 0 if there is air under the point A across from its left edge.
floor_under_foot:
        ldy #BLOCK_SIZE
        jsr probe_walker
        tay
        lda block_flags,y
        and #SOLID | FLOOR
        rts

lie_flat:
        dec walker_timer,x
        bne .done
        lda #GONE
        sta walker_state,x
.done:  rts

aim_at_foe:
        lda walker_x,x
        sta actor_x
        lda walker_screen,x
        sta actor_x + 1
        lda walker_y,x
        sta actor_y
        rts

; It goes in a puff of sparkles.
defeat_foe:
        lda #GONE
        sta walker_state,x
        jsr aim_at_foe
        jsr sparkle
        earn FOE_POINTS
        lda #KICK_SOUND
        jmp make_sound

; Defeat a foe that is near the probe. The carry is set if there was one. This changes X.
strike_at_probe:
        ldx #$FF
strike_others:
        stx striker
        ldx #MOST_WALKERS - 1
.slot:  lda walker_state,x
        beq .next
        cmp #FLAT
        beq .next
        cmp #SPROUTING
        bcs .next
        cpx striker
        beq .next
        jsr is_near_probe
        bcc .strike
.next:  dex
        bpl .slot
        clc
        rts
.strike:
        jsr defeat_foe
        sec
        rts

; The carry is clear if it is. From its corner, that is from 8 - STRIKE_REACH to 8 + STRIKE_REACH.
is_near_probe:
        sec
        lda probe_y
        sbc walker_y,x
        clc
        adc #STRIKE_REACH - 8
        cmp #2 * STRIKE_REACH
        bcs .done
        sec
        lda probe_x
        sbc walker_x,x
        sta gap
        lda probe_x + 1
        sbc walker_screen,x
        tay
        clc
        lda gap
        adc #STRIKE_REACH - 8
        bcc .added
        iny
.added: cpy #1
        bcs .done
        cmp #2 * STRIKE_REACH
.done:  rts

; A line of the picture shows only eight sprites. Changing the order makes them flicker, not vanish.
draw_foes:
        lda frames
        lsr
        bcs .down
        ldx #0
.up:    jsr draw_foe
        inx
        cpx #MOST_WALKERS
        bne .up
        rts
.down:  ldx #MOST_WALKERS - 1
.next:  jsr draw_foe
        dex
        bpl .next
        rts

draw_foe:
        lda walker_state,x
        beq .done
        jsr aim_at_foe
        jsr find_line
        lda actor_looks,y
        ora walker_heading,x
        sta actor_flags
        jsr choose_foe_pose
        jmp draw_actor
.done:  rts

; Give the tiles in A. Y is its line.
choose_foe_pose:
        lda foe_kind,x
        bne .other
        jsr choose_walker_pose
        tya
        rts
.other: lda walker_state,x
        cmp #HIDING
        beq .hiding
        cmp #SLIDING
        beq .hiding
        cmp #SPROUTING
        bne .plain
        lda actor_flags
        ora #BEHIND
        sta actor_flags
.plain: lda actor_tiles,y
        rts
.hiding:
        lda #<(hiding_tiles / 16)
        rts
