; Pip: a whole game, made of the lessons' parts.
;
; This file has the list of levels and the story. game/ has the engine, and parts/ the parts.

START_LIVES     = 4

.include "game/engine.s"
.include "menu.s"
.include "title.s"
.include "turns.s"
.include "bonus.s"
.include "ending.s"

.code

; Each has its first area, its tune, its seconds, and a name in capitals and digits.
stages:
        stage meadow, MEADOW_TUNE, 200, "THE MEADOW"
        stage wood,   DUSK_TUNE,   200, "SNAIL WOOD"
        stage quarry, MEADOW_TUNE, 300, "THE QUARRY"
        stage lake,   NIGHT_TUNE,  300, "STAR LAKE"
        stage peaks,  SNOW_TUNE,   250, "FROST PEAKS"
        stage keep,   CAVE_TUNE,   300, "EMBER KEEP"
        .word 0

; The whole game, from power-on. It is one routine, which waits wherever it likes: see game/frame.s.
story:  jsr show_title
        jsr start_players
.turn:  jsr find_stage
        jsr announce_stage
        jsr play_stage
        cmp #LOST
        beq .lost
        inc stage_number
        jsr find_stage
        beq .won
        lda outcome
        cmp #SKIPPED
        beq .turn
        jsr play_bonus
        jmp .next
.won:   jsr show_ending
        jsr retire_player
        jmp .next
.lost:  dec lives_left
        bne .next
        jsr offer_to_continue
.next:  jsr change_turns
        bne .turn
        jmp story               ; Nobody is left.

; Every map needs a line here. A door finds its area by the label, which is the file's name.
meadow:         .area "levels/meadow.level"
meadow_cellar:  .area "levels/meadow-cellar.level"
wood:           .area "levels/wood.level"
wood_hollow:    .area "levels/wood-hollow.level"
quarry:         .area "levels/quarry.level"
quarry_mine:    .area "levels/quarry-mine.level"
lake:           .area "levels/lake.level"
peaks:          .area "levels/peaks.level"
peaks_tunnel:   .area "levels/peaks-tunnel.level"
keep:           .area "levels/keep.level"
keep_vault:     .area "levels/keep-vault.level"
title:          .area "levels/title.level"
home:           .area "levels/home.level"
