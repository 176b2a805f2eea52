; A source with every directive for the 65816.
.setcpu "65816"
.p816
.org $818000
.a16
.i16
        lda #1
        ldx #2
.a8
.i8
        lda #3
.smart
        rep #$10
        ldy #4
        lda $7E0010,x
        lda [$10],y
        lda (3,s),y
        mvn #$7E, #$7F
        jsr $028000
        brl *
