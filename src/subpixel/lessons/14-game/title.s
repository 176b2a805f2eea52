; The title screen. It is an area like any other, with the name built of blocks.

TITLE_MENU_ROW  = 18            ; tiles

.code

; Give 0 in A for one player, and 1 for two.
show_title:
        lda #0
        sta player
        sta powered
        lda #<title
        ldx #>title
        jsr load_backdrop
        say TITLE_MENU_ROW - 1, "                  "
        say TITLE_MENU_ROW,     "     1 PLAYER     "
        say TITLE_MENU_ROW + 1, "                  "
        say TITLE_MENU_ROW + 2, "     2 PLAYERS    "
        say TITLE_MENU_ROW + 3, "                  "
        jsr show_area
        lda #TITLE_TUNE
        jsr choose_tune
        lda #TITLE_MENU_ROW
        jmp choose_from_menu

; Load the area at the address in A (low) and X (high), with sky in place of the bar.
load_backdrop:
        jsr choose_area
        jsr hide_picture
        lda #sky_tiles / 16
        ldy #0
        sty hero_tint
        jsr paint_top
        jmp load_area
