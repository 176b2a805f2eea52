; A game whose feel is chosen with -D. With no options it walks, runs and makes one jump.

AIR_JUMPS       = 0
AIR_LAUNCH      = -$0300
ONLY_FALLING    = 0             ; 1: no jump in the air while rising
GRACE           = 0             ; frames
MEMORY          = 0             ; frames
MUST_HOLD       = 0             ; 1: letting go forgets a press
STEERS          = 1             ; 0: a jump keeps the speed that it began with
RUNS            = 1             ; 0: B does nothing
DOUBLE_TAP      = 0             ; 1: B does nothing, and a second tap within 10 frames runs
LAUNCH_BY_SPEED = 0             ; 1: every 1/16 px a frame across adds to the launch
JUMPS_FIRST     = 0             ; 1: the jump sees the speed across of the frame before
ONE_WAY         = 0             ; 1: Left does nothing
SKIP_EVERY      = 0             ; frames
ROOM            = 0             ; 0: between walls. 1: with a ledge.

.include "parts/basics.s"
.include "parts/walk.s"
.include "parts/jump.s"
.include "parts/grid.s"
.include "parts/collide.s"

.zeropage
grace:          .res 1
memory:         .res 1
jumps_left:     .res 1
beat:           .res 1
buttons:        .res 1          ; as they were in the last frame that was not skipped
tap_timer:      .res 1
dashing:        .res 1

.code

start:
        jsr place_hero
        jmp draw_first_screen

update:
.if SKIP_EVERY
        dec beat
        bpl .play
        lda #SKIP_EVERY - 1
        sta beat
        rts
.endif
.play:  lda buttons
        eor #$FF
        and pad
        sta pressed
        lda pad
        sta buttons
.if JUMPS_FIRST
        jsr jump_if_allowed
        jsr go_across
.else
        jsr go_across
        jsr jump_if_allowed
.endif
        jsr rise_and_fall
        jsr clear_sprites
        jmp draw_hero

during_blank:
        jmp refresh_screen

bump_block:
        rts

go_across:
.if ONE_WAY
        lda pad
        and #<~BUTTON_LEFT
        sta pad
.endif
.if RUNS == 0
        lda pad
        and #<~BUTTON_B
        sta pad
.endif
.if DOUBLE_TAP
        jsr hold_b_after_double_tap
.endif
        lda airborne
        beq .steer
.if STEERS == 0
        jmp move_across
.endif
.steer: jmp walk_between_walls

hold_b_after_double_tap:
        lda pad
        and #BUTTON_LEFT | BUTTON_RIGHT
        bne .held
        sta dashing
.held:  and pressed
        beq .count
        ldx #BUTTON_B
        lda tap_timer
        beq .first
        stx dashing
.first: lda #11
        sta tap_timer
.count: lda tap_timer
        beq .set
        dec tap_timer
.set:   lda pad
        and #<~BUTTON_B
        ora dashing
        sta pad
        rts

jump_if_allowed:
        lda airborne
        bne .look
        lda #GRACE + 1
        sta grace
        lda #AIR_JUMPS
        sta jumps_left
.look:  lda pressed
        and #BUTTON_A
        beq .kept
        lda #MEMORY + 1
        sta memory
.kept:
.if MUST_HOLD
        lda pad
        and #BUTTON_A
        bne .decide
        sta memory
.endif
.decide:
        lda memory
        beq count_down
        lda grace
        bne leap
        lda pressed
        and #BUTTON_A
        beq count_down
.if ONLY_FALLING
        bit y_speed + 1
        bmi count_down
.endif
        lda jumps_left
        beq count_down
        dec jumps_left
        jsr leap
        lda #<AIR_LAUNCH
        sta y_speed
        lda #>AIR_LAUNCH
        sta y_speed + 1
        rts

count_down:
        lda grace
        beq .memory
        dec grace
.memory:
        lda memory
        beq .done
        dec memory
.done:  rts

leap:
        lda #0
        sta grace
        sta memory
        jsr take_off
.if LAUNCH_BY_SPEED
        lda x_speed + 1
        beq .done
        asl
        asl
        eor #$FF
        sta y_speed
        inc y_speed
        dec y_speed + 1
.endif
.done:  rts

level:
.if ROOM == 0
.level
        [map]
        ................
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        ================
        ################
.endlevel
.else
.level
        [map]
        ................
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        x..............x
        ======..........
        ######..........
.endlevel
.endif
