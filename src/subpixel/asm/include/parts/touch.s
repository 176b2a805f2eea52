; Whether the hero touches a walker.

REACH           = 12            ; px: they touch when closer than this, both across and down

.zeropage
gap:            .res 1

.code

; The carry is clear if he touches walker X.
;
; Is the gap between -REACH and REACH? Add REACH - 1, and it is one test without signs: a gap that
; is still negative looks like a large number.
touches_walker:
        lda y_position + 2
        bne .apart
        sec
        lda y_position + 1
        sbc walker_y,x
        clc
        adc #REACH - 1
        cmp #2 * REACH - 1
        bcs .apart
        sec
        lda x_position + 1
        sbc walker_x,x
        sta gap
        lda x_position + 2
        sbc walker_screen,x
        tay
        clc
        lda gap
        adc #REACH - 1
        bcc .added
        iny
.added: cpy #0
        bne .apart
        cmp #2 * REACH - 1
        rts
.apart: sec
        rts
