; The points on the hero's edges that ask the grid what is there.

HEAD_X          = 8             ; px from his top left corner, as are all of these
HEAD_Y          = 2
LEFT_SIDE       = 1
RIGHT_SIDE      = 14
SHOULDER_Y      = 8             ; below any ceiling that his head has sunk into
ANKLE_Y         = 15
LEFT_FOOT       = 4             ; further in than he can get into a wall in one frame
RIGHT_FOOT      = 11
SOLE_Y          = 16            ; the first line below him

.code

; `block_at` for the point X across and Y down from his corner. This keeps X.
probe_hero:
        tya
        clc
        adc y_position + 1
        sta probe_y
        lda y_position + 2
        adc #0
        sta probe_y + 1
        txa
        clc
        adc x_position + 1
        sta probe_x
        lda x_position + 2
        adc #0
        sta probe_x + 1
        jmp block_at
