; What happens when the hero touches a walker.

BOUNCE_SPEED    = -$0400        ; 1/256 px a frame: 4 px upwards
HURT_FRAMES     = 90            ; frames of blinking, in which nothing can hit him again
CLEAR_FRAMES    = 5             ; frames that a bounce may take to lift him out of reach

.include "touch.s"

.zeropage
stomps:         .res 1
hits:           .res 1
hurt:           .res 1          ; frames of blinking left
bouncing:       .res 1          ; frames left in which no touch counts

.code

meet_walkers:
        lda hurt
        beq .look
        dec hurt
.look:  lda bouncing            ; Coming down between two, he would rise from one into the other.
        beq .all
        dec bouncing
        rts
.all:   ldx #MOST_WALKERS - 1
.slot:  lda walker_state,x
        cmp #WALKING
        bne .next
        jsr touches_walker
        bcc stomp_or_hit
.next:  dex
        bpl .slot
        rts

; The touch is the same in both cases. Only the sign of his speed tells them apart.
stomp_or_hit:
        lda airborne
        beq .hit
        bit y_speed + 1
        bmi .hit                ; He is on the way up.
        inc stomps
        lda #<BOUNCE_SPEED
        sta y_speed
        lda #>BOUNCE_SPEED
        sta y_speed + 1
        lda #CLEAR_FRAMES
        sta bouncing
        jmp flatten_walker
.hit:   lda hurt
        bne .done
        inc hits
        lda #HURT_FRAMES
        sta hurt
.done:  rts

draw_hero_blinking:
        lda hurt
        and #4
        bne .done
        jsr draw_hero
.done:  rts
