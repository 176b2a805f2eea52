lda speed
cmp #3
bcc +
lda #3
+ sta capped
