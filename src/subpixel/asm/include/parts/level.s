; From the level in ROM, to a grid of blocks in RAM, to tiles on the screen.
;
; The lesson supplies `level`. It is typed in rows, and `.level` packs it into what is needed here:
; the address of each column. Columns that are alike share their bytes.
;
; The grid holds only the 32 columns that the two name tables can show. It is a ring: column 32
; replaces column 0.

TOP_ROW         = 2             ; blocks. The two rows above the level are left for a status bar.
LEVEL_ROWS      = 13            ; blocks
GRID            = $0600         ; a page for each name table: 16 columns of 16 blocks
COLOUR_TABLE    = NAME_TABLE + 30 * 32

.zeropage
level_columns:  .res 2          ; the address of the level that is being fed
level_end:      .res 2          ; px: its width
fed_x:          .res 2          ; px: the level has been drawn up to here
scouted_x:      .res 2          ; px: the actors up to here have been started
cell:           .res 2          ; the address of a block in GRID. Its low byte is column * 16 + row.
source:         .res 2          ; an address in `level`
corner:         .res 2          ; the address of the top left block of four
colours:        .res 1

.code

.ifndef MANY_LEVELS             ; A game that has many chooses among them for itself.

LEVEL_WIDTH     = level.width   ; blocks

.assert level.height = LEVEL_ROWS, "the level must have 13 rows"
.assert LEVEL_WIDTH >= 16, "the level must fill the screen, which is 16 columns"

choose_level:
        lda #<level
        sta level_columns
        lda #>level
        sta level_columns + 1
        lda #<(LEVEL_WIDTH * BLOCK_SIZE)
        sta level_end
        lda #>(LEVEL_WIDTH * BLOCK_SIZE)
        sta level_end + 1
        rts

; Call this from `start`. The picture is off, so the queue can be sent at once.
draw_first_screen:
        jsr choose_level
        lda #<level.look
        ldx #>level.look
        jsr queue_look
        jsr send_queue
        jsr clear_name_tables
.strip: jsr feed_strip
        jsr send_queue
        lda fed_x               ; A screen is 256 px, so the low bytes meet again at its end.
        cmp camera_x
        bne .strip
        rts

clear_name_tables:
        lda #>NAME_TABLE
        sta PPUADDR
        lda #<NAME_TABLE
        sta PPUADDR
        lda #sky_tiles / 16
        ldx #0
        ldy #8                  ; pages
.next:  sta PPUDATA
        inx
        bne .next
        dey
        bne .next
        rts

.endif

; Draw the next 8 pixels of the level. A column of blocks is two such strips.
feed_strip:
        lda fed_x
        ldy fed_x + 1
        jsr point_at_column
        lda fed_x
        and #8
        bne .right_half
        jsr load_column
        jsr queue_strip
        jmp .fed
.right_half:
        jsr queue_strip
        jsr queue_column_colours
.fed:   clc
        lda fed_x
        adc #8
        sta fed_x
        bcc .done
        inc fed_x + 1
.done:  rts

; Point `cell` at the top of the column that holds the x in A (low) and Y (high).
; Blocks are 16 pixels and columns are 16 bytes, so there is nothing to divide.
point_at_column:
        and #$F0
        sta cell
        tya
        and #1
        ora #>GRID
        sta cell + 1
        rts

; Copy the column at `fed_x` from the level into the grid.
load_column:
        lda fed_x + 1           ; A column is 16 px and its address is 2 bytes, so the address
        sta source + 1          ; is at level + fed_x / 8.
        lda fed_x
.repeat 3
        lsr source + 1
        ror
.endrepeat
        clc
        adc level_columns
        sta source
        lda source + 1
        adc level_columns + 1
        sta source + 1
        ldy #0                  ; Fetch it, less TOP_ROW, so that one Y serves both columns.
        sec
        lda (source),y
        sbc #TOP_ROW
        tax
        iny
        lda (source),y
        sbc #0
        stx source
        sta source + 1
        ldy #TOP_ROW
.next:  lda (source),y
        sta (cell),y
        iny
        cpy #TOP_ROW + LEVEL_ROWS
        bne .next
        rts

; Queue the two tiles of each block that lie in the strip at `fed_x`.
queue_strip:
        jsr aim_at_name_table
        lda fed_x
        lsr
        lsr
        lsr
        ora #TOP_ROW * 64
        sta video_address
        lda #WRITE_DOWN
        ldy #LEVEL_ROWS * 2
        jsr open_record
        ldy #TOP_ROW
.next:  lda (cell),y
        tax
        lda video_address       ; An odd column of tiles is the right half of its blocks.
        and #1
        ora block_tiles,x
        jsr queue_byte
        ora #2
        jsr queue_byte
        iny
        cpy #TOP_ROW + LEVEL_ROWS
        bne .next
        rts

; Set the high byte of `video_address` to the name table that shows `cell`.
aim_at_name_table:
        lda cell + 1
        and #1
        asl
        asl
        ora #>NAME_TABLE
        sta video_address + 1
        rts

queue_column_colours:
        inc cell
        inc cell
        lda cell
        and #$0F
        beq .done
        jsr queue_colours
        jmp queue_column_colours
.done:  rts

; One byte picks the palettes of four blocks, two bits each. Queue the byte that covers `cell`.
queue_colours:
        lda cell
        and #%11101110
        sta corner
        lda cell + 1
        sta corner + 1
        ldy #17                 ; Bottom right first: it ends up in the highest bits.
        jsr add_colours
        ldy #1
        jsr add_colours
        ldy #16
        jsr add_colours
        ldy #0
        jsr add_colours
        jsr aim_at_name_table
        ora #>(COLOUR_TABLE - NAME_TABLE)
        sta video_address + 1
        lda corner              ; Turn ccc0rrr0 left by three, and it is rrr0ccc.
.repeat 3
        cmp #$80
        rol
.endrepeat
        sta video_address
        and #%01110000          ; Taking off half of the row leaves rrrccc.
        lsr
        eor #$FF
        sec
        adc video_address
        ora #<COLOUR_TABLE
        sta video_address
        lda #WRITE_ACROSS
        ldy #1
        jsr open_record
        lda colours
        jmp queue_byte

add_colours:
        lda (corner),y
        tax
        lda block_flags,x
        and #3
        asl colours
        asl colours
        ora colours
        sta colours
        rts
