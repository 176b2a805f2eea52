to_five:
        cmp #5
        bcc .done
        lda #5
.done:  rts

to_six: cmp #6
        bcc .done
        lda #6
.done:  rts
