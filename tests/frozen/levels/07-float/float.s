; A hero who floats.
RISE = 2                        ; px a frame

.include "parts/basics.s"
.include "parts/meadow.s"

.code
start:  jsr draw_first_screen
        jmp place_hero

update: jsr float
        jsr clear_sprites
        jmp draw_hero

during_blank:
        jmp refresh_screen

; Rise while A is held. Otherwise sink, as far as the ground.
float:  lda pad
        and #BUTTON_A
        beq .sink
        lda y_position + 1
        sec
        sbc #RISE
        sta y_position + 1
        rts
.sink:  lda y_position + 1
        cmp #STANDING_Y
        beq .done
        inc y_position + 1
.done:  rts
