; The game's status bar. parts/status.s has the split, the coins and the clock. This adds the rest.

LABEL_ROW       = 1             ; tiles
SCORE_PLACE     = BAR_TEXT + 1
LIVES_IN_BAR    = BAR_TEXT + 17
SCORE_DIGITS    = 6
TOO_MANY_LIVES  = 100           ; The bar has room for two digits.

.zeropage
; All that is one player's own lies together, so that it can be put aside for the other's turn.
player:         .res 1          ; 0 or 1
stage_number:   .res 1          ; from 0
lives_left:     .res 1          ; with the one being played
powered:        .res 1          ; 1 while he has the leaf
points:         .res SCORE_DIGITS
PLAYER_SIZE     = * - player

points_stale:   .res 1          ; 1 if the bar does not show them yet
lives_stale:    .res 1
carried:        .res 1          ; tens, while adding

.code

; Draw the whole bar, behind a hidden picture. This takes several frames.
paint_game_bar:
        lda #' '
        ldy #WHITE_COLOURS * %01010101  ; the same for all four blocks
        jsr paint_top
        jsr label_bar
        jsr show_points
        jsr show_lives
        jsr show_coins
        jsr show_clock
        jmp next_frame

; Fill the rows above the level, in both name tables, with the tile in A and the colours in Y.
paint_top:
        sta fill_tile
        tya
        pha
        aim_at NAME_TABLE
        jsr .rows
        aim_at NAME_TABLE + $400
        jsr .rows
        aim_at COLOUR_TABLE
        pla
        ldy #8
        jsr queue_fill
        ldx #>(COLOUR_TABLE + $400)
        stx video_address + 1
        ldy #8
        jsr queue_fill
        jmp next_frame
.rows:  lda fill_tile
        ldx #BAR_ROWS / 2
        jmp fill_rows

label_bar:
        lda player
        bne .second
        say LABEL_ROW, " PIP     COINS   LIVES    TIME  "
        rts
.second:
        say LABEL_ROW, " DOT     COINS   LIVES    TIME  "
        rts

; The blank is short, so at most one of these numbers is queued in a frame.
update_bar:
        lda points_stale
        bne show_points
        lda lives_stale
        bne show_lives
        jsr count_coin
        bcc .done
        lda coins               ; Back at 00 is a hundred.
        ora coins + 1
        beq gain_life
.done:  rts

show_points:
        lda #0
        sta points_stale
        lda #<SCORE_PLACE
        ldx #points
        ldy #SCORE_DIGITS
        jmp show_digits

show_lives:
        lda #0
        sta lives_stale
        open_record_at LIVES_IN_BAR, 2
        lda lives_left
        jmp queue_two_digits

show_coins:
        lda #<COINS_PLACE
        ldx #coins
        ldy #2
        jmp show_digits

; This keeps X.
gain_life:
        ldy lives_left
        iny
        cpy #TOO_MANY_LIVES
        bcs .sound
        sty lives_left
        sty lives_stale
.sound: lda #LIFE_SOUND
        jmp make_sound

; Score so many points: a multiple of 10, up to 2,400. This keeps X.
.macro earn amount
        lda #(amount) / 10
        jsr add_points
.endmacro

; Add A tens. What is over 9 in a digit is carried to the next, as on paper.
add_points:
        ldy #1
        sty points_stale
        ldy #SCORE_DIGITS - 2
.digit: pha
        lda #0
        sta carried
        pla
        clc
        adc points,y
.ten:   cmp #10
        bcc .keep
        sbc #10
        inc carried
        bne .ten
.keep:  sta points,y
        lda carried
        beq .done
        dey
        bpl .digit
.done:  rts
