lda speed
and #3
sta capped
