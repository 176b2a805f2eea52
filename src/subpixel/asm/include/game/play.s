; Playing a stage: a level, with the areas behind its pipes, a tune and a time limit.

PLAYING         = 0             ; the outcomes
CLEARED         = 1
LOST            = 2
SKIPPED         = 3

HURRY_AT        = 3             ; tens of seconds left, when a warning sounds

.enum 0                         ; what `stage` writes
STAGE_AREA:     .res 2
STAGE_TUNE:     .res 1
STAGE_CLOCK:    .res 3          ; digits
STAGE_NAME:     .res 1          ; a text
.ende

.macro stage first_area, tune, seconds, name
.assert (tune) < TUNE_COUNT, "the second thing in a stage is a tune, such as MEADOW_TUNE"
.assert (seconds) >= 10 && (seconds) <= 999, "the third thing in a stage is from 10 to 999 seconds"
        .word first_area
        .byte tune, (seconds) / 100, (seconds) / 10 % 10, (seconds) % 10
        text name
.endmacro

; `subpixel level solve` watches these, with `area`, `stage_number` and the hero's position.
.zeropage
this_stage:     .res 2          ; its address
outcome:        .res 1
steering:       .res 1          ; 1 if the pad will move him in the next frame

.code

; Play `this_stage` until it ends, one way or another. Give the outcome in A.
play_stage:
        jsr hide_picture
        lda #PLAYING
        sta outcome
        sta ticks
        sta blinking
        sta shield
        sta hero_tint
        ldx #2
        ldy #STAGE_CLOCK + 2
.digit: lda (this_stage),y
        sta clock,x
        dey
        dex
        bpl .digit
        jsr paint_game_bar
        ldy #STAGE_AREA + 1
        lda (this_stage),y
        tax
        dey
        lda (this_stage),y
        jsr choose_area
        jsr enter_area
.frame: lda #1
        sta steering
        jsr next_frame
        dec steering
        jsr play_frame
        lda outcome
        beq .frame
        jsr next_frame
        jsr finish_stage
        lda outcome
        rts

; The picture is hidden, and `area` and `spot` are chosen.
enter_area:
        jsr load_area
        jsr choose_area_tune
        jsr show_area
        inc has_bar
        jsr slide_out
        jmp draw_all

; Every area but a stage's first is under the ground.
choose_area_tune:
        lda #SHIELD_TUNE
        ldy shield
        bne .play
        ldy #STAGE_AREA
        lda (this_stage),y
        cmp area
        bne .cave
        iny
        lda (this_stage),y
        cmp area + 1
        bne .cave
        ldy #STAGE_TUNE
        lda (this_stage),y
        jmp choose_tune
.cave:  lda #CAVE_TUNE
.play:  jmp choose_tune

; One frame of the game. Read this first.
play_frame:
        lda pressed
        and #BUTTON_START
        beq .door
        jmp pause
.door:  jsr find_door
        bcc .play
        jsr take_door
        bcc .done
        lda #CLEARED
        sta outcome
.done:  rts
.play:  jsr finish_bump
        jsr move_lifts
        jsr move_hero
        jsr touch_blocks
        jsr follow_hero
        jsr start_actors
        jsr move_foes
        jsr meet_foes
        jsr throw_if_asked
        jsr move_shots
        jsr wear_off
        jsr mind_clock
        jsr mind_pit
        jsr update_bar
        jsr gleam
        jsr feed_level

; The first sprites win where two overlap, and the last are dropped where a line has too many.
draw_all:
        jsr clear_sprites
        lda has_bar
        beq .hero
        jsr draw_split_sprite
.hero:  jsr draw_whole_hero
        jsr draw_knocked_block
        jsr draw_foes
        jsr draw_lifts
        jsr draw_shots
        jmp draw_sparkles

; A frame in which the world stands still.
show_still_frame:
        jsr draw_all
        jmp next_frame

mind_clock:
        jsr run_clock
        lda ticks
        ora clock
        ora clock + 2
        bne .done
        lda clock + 1           ; A round number of seconds under a hundred has just begun.
        beq lose
        cmp #HURRY_AT
        bne .done
        lda #HURRY_SOUND
        jmp make_sound
.done:  rts

mind_pit:
        lda y_position + 2
        cmp #1                  ; the screen below this one
        beq lose
        rts

; What reaches the goal in the same frame still wins.
lose:   lda outcome
        bne .done
        lda #LOST
        sta outcome
.done:  rts
