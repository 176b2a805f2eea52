; Writing a number at a place on the screen. This needs `screen` and `font`.

.code

; Begin a record of `count` bytes that will go to `place`.
.macro open_record_at place, count
        lda #<(place)
        sta video_address
        lda #>(place)
        sta video_address + 1
        lda #WRITE_ACROSS
        ldy #count
        jsr open_record
.endmacro

; The 6502 cannot divide. So take tens from A while there are any, and count them in Y.
queue_two_digits:
        ldy #'0'
.ten:   cmp #10
        bcc .queue
        sbc #10
        iny
        bne .ten
.queue: pha
        tya
        jsr queue_byte
        pla
        clc
        adc #'0'
        jmp queue_byte
