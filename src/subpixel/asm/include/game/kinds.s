; Every kind of block and of actor that a level can have.

FLOOR           = %01000000     ; a block's flags: it holds from above, and only from above

COINS_IN_BLOCK  = 6             ; for a block that is marked with `c`

WALKER          = 0             ; the actors
SHELL           = 1
SPINY           = 2
LEAPER          = 3
BITER           = 4
POWER_UP        = 5             ; From here on they are items...
LIFE            = 6
SHIELD          = 7
POISON          = 8
LIFT            = 9             ; ...and from here on platforms.
RISING_LIFT     = 10
FALLER          = 11

.chr
.charmap "-!", * / 16           ; Two more signs fit after the font.
.tiles "0#2."
        ........ ...##...
        ........ ...##...
        ........ ...##...
        .######. ...##...
        ........ ...##...
        ........ ........
        ........ ...##...
        ........ ........
.endtiles
.align 4 * 16                   ; A block's four tiles must start at a multiple of four.

.include "parts/blocks.s"
.include "parts/more_blocks.s"

; The blocks that hold something come in threes, and the hidden one is the last of each three.
.macro holders prize, brick, hidden
        block prize,  prize_tiles, GOLD_COLOURS | SOLID
        block brick,  brick_tiles, GROUND_COLOURS | SOLID
        block hidden, sky_tiles,   GROUND_COLOURS
.endmacro

        block HIDDEN_PRIZE, sky_tiles, GROUND_COLOURS
        holders PRIZE_WITH_COINS,    BRICK_WITH_COINS,    HIDDEN_PRIZE_WITH_COINS
        holders PRIZE_WITH_POWER_UP, BRICK_WITH_POWER_UP, HIDDEN_PRIZE_WITH_POWER_UP
        holders PRIZE_WITH_LIFE,     BRICK_WITH_LIFE,     HIDDEN_PRIZE_WITH_LIFE
        holders PRIZE_WITH_SHIELD,   BRICK_WITH_SHIELD,   HIDDEN_PRIZE_WITH_SHIELD
        holders PRIZE_WITH_POISON,   BRICK_WITH_POISON,   HIDDEN_PRIZE_WITH_POISON

; A block of coins has no counter. It turns into the next of these with each coin that it gives.
OPENED_COINS    = next_kind
.repeat COINS_IN_BLOCK - 1
        block .unnamed, prize_tiles, GOLD_COLOURS | SOLID
.endrepeat
LAST_HOLDER     = next_kind - 2

; Blocks of your own go here, as `block ICE, ice_tiles, WHITE_COLOURS | SOLID`. parts/art.s has
; room for their pictures.
