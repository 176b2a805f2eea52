; A user's program, made of the lessons' parts. It must go on building and playing.

.include "parts/basics.s"
.include "parts/meadow.s"
.include "parts/walk.s"
.include "parts/jump.s"

.zeropage
frames_with_a: .res 1

.code
start:
        jsr draw_first_screen
        jmp place_hero

update:
        lda pad
        and #BUTTON_A
        beq .move
        inc frames_with_a
.move:  jsr walk
        jsr wrap_round
        jsr jump_if_asked
        jsr fly_over_flat_ground
        jsr clear_sprites
        jmp draw_hero

during_blank:
        jmp refresh_screen
