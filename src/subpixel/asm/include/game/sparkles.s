; Bursts of four sparkles, or of four bits of brick. Where each bit is follows from the burst's age,
; so the bits need no memory of their own.

MOST_BURSTS     = 3
BURST_FRAMES    = 20            ; frames

.zeropage
next_burst:     .res 1          ; the oldest slot, which a new one takes
spread:         .res 1          ; px from the burst's middle, while drawing
small_y:        .res 1          ; px, while drawing

.bss
burst_left:     .res MOST_BURSTS        ; frames
burst_tile:     .res MOST_BURSTS
burst_x:        .res MOST_BURSTS        ; px: the corner of the block or the actor that burst
burst_screen:   .res MOST_BURSTS
burst_y:        .res MOST_BURSTS

.code

clear_sparkles:
        lda #0
        ldx #MOST_BURSTS - 1
.slot:  sta burst_left,x
        dex
        bpl .slot
        rts

; Both start a burst at `actor_x` and `actor_y`, and keep X.
scatter_rubble:
        lda #<(rubble_tile / 16)
        bne burst
sparkle:
        lda #<(sparkle_tile / 16)
burst:  ldy next_burst
        sta burst_tile,y
        lda #BURST_FRAMES
        sta burst_left,y
        lda actor_x
        sta burst_x,y
        lda actor_x + 1
        sta burst_screen,y
        lda actor_y
        sta burst_y,y
        dey
        bpl .next
        ldy #MOST_BURSTS - 1
.next:  sty next_burst
        rts

; Each also grows a frame older. Call this last: it takes what sprites are left.
draw_sparkles:
        ldx #MOST_BURSTS - 1
.slot:  lda burst_left,x
        beq .next
        dec burst_left,x
        jsr dress_burst
        jsr draw_burst
.next:  dex
        bpl .slot
        rts

; Sparkles shrink to glints. Rubble falls, by the square of its age.
dress_burst:
        lda burst_x,x
        sta actor_x
        lda burst_screen,x
        sta actor_x + 1
        lda burst_y,x
        sta actor_y
        sec
        lda #BURST_FRAMES
        sbc burst_left,x
        sta spread
        tay
        lda burst_tile,x
        sta actor_tile
        cmp #<(rubble_tile / 16)
        beq .rubble
        lda #GOLD_COLOURS
        sta actor_flags
        cpy #BURST_FRAMES / 2
        bcc .done
        lda #<(glint_tile / 16)
        sta actor_tile
.done:  rts
.rubble:
        lda #GROUND_COLOURS
        sta actor_flags
        clc
        lda actor_y
        adc .drops - 1,y
        sta actor_y
        rts
.drops:
.repeat BURST_FRAMES, age
        .byte age * (age - 12) / 5
.endrepeat

; One bit goes towards each corner. A sprite is in the middle of a block when it is 4 px in.
draw_burst:
        clc
        lda #4
        adc spread
        tay
        jsr .pair
        sec
        lda #4
        sbc spread
        tay
.pair:  tya
        pha
        clc
        lda #4
        adc spread
        jsr draw_small
        pla
        tay
        sec
        lda #4
        sbc spread

; Draw the one sprite `actor_tile`, A across and Y down from `actor_x` and `actor_y`. Both may be
; negative. This keeps X and those variables.
draw_small:
        sty small_y
        ldy next_sprite
        cpy #256 - 4
        bcs .done               ; The last sprite stays free, or `next_sprite` would wrap to 0.
        sta SPRITES + 3,y
        sec                     ; The corner's place on the screen...
        lda actor_x
        sbc camera_x
        pha
        lda actor_x + 1
        sbc camera_x + 1
        sta gap
        lda SPRITES + 3,y       ; ...plus the signed offset.
        bpl .add
        dec gap
.add:   pla
        clc
        adc SPRITES + 3,y
        sta SPRITES + 3,y
        lda gap
        adc #0
        bne .done
        dec small_y             ; Sprites appear one line below their y.
        clc
        lda actor_y
        adc small_y
        sta SPRITES,y
        lda actor_tile
        sta SPRITES + 1,y
        lda actor_flags
        sta SPRITES + 2,y
        tya
        clc
        adc #4
        sta next_sprite
.done:  rts
