; A camera that follows the hero to the right, and the level fed in ahead of it.

CAMERA_LEAD     = 112           ; px: how far from the left edge he is kept
FEED_AHEAD      = 32            ; px drawn beyond the right edge
QUEUE_BUSY      = 24            ; bytes. With more than this queued, a strip waits for a frame.

.code

; Call this between `place_hero` and `draw_first_screen`. The first picture starts on a whole column.
place_camera:
.ifndef MANY_LEVELS
LAST_CAMERA_X   = LEVEL_WIDTH * BLOCK_SIZE - 256
        jsr choose_level
.endif
        jsr follow_hero
        lda camera_x
        and #-BLOCK_SIZE
        sta camera_x
        sta fed_x
        sta scouted_x
        lda camera_x + 1
        sta fed_x + 1
        sta scouted_x + 1
        rts

; camera_x = x - CAMERA_LEAD, but never backwards and never past the end.
follow_hero:
        sec
        lda x_position + 1
        sbc #CAMERA_LEAD
        tax
        lda x_position + 2
        sbc #0
        tay
        bmi .done
        iny                     ; A screen further on is the right edge.
        cpx level_end
        tya
        sbc level_end + 1
        bcc .within
        ldx level_end
        ldy level_end + 1
.within:
        dey
        cpx camera_x
        tya
        sbc camera_x + 1
        bcc .done
        stx camera_x
        sty camera_x + 1
.done:  rts

; What has scrolled away is soon drawn over, so the left edge of the screen is a wall.
keep_hero_in_view:
        lda x_position + 1
        cmp camera_x
        lda x_position + 2
        sbc camera_x + 1
        bpl .done
        lda camera_x
        sta x_position + 1
        lda camera_x + 1
        sta x_position + 2
        lda #BUTTON_LEFT
        jsr lose_speed
.done:  rts

; At most one strip a frame. Call this after all else that queues.
feed_level:
        lda queue_end
        cmp #QUEUE_BUSY
        bcs .done
        jsr is_fed_enough
        bcs .done
        jsr feed_strip
.done:  rts

; The carry is set if no strip is needed.
is_fed_enough:
        lda fed_x               ; Is there any level left?
        cmp level_end
        lda fed_x + 1
        sbc level_end + 1
        bcs .done
        sec                     ; Is fed_x - camera_x less than a screen and FEED_AHEAD?
        lda fed_x
        sbc camera_x
        tax
        lda fed_x + 1
        sbc camera_x + 1
        cpx #<(256 + FEED_AHEAD)
        sbc #>(256 + FEED_AHEAD)
.done:  rts
