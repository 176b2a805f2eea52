total = $10

count:  lda total
        clc
        adc #STEP
        sta total
        rts
