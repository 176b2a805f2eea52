; The second table of tiles, which the sprites use. So the first has room for more blocks.
; `.` is clear, `-` is light, `+` is the body and `#` is dark.

SPRITE_TABLE    = $1000         ; A sprite's tile number is `<(tiles / 16)`.

.chr
end_of_background = *

; It begins as the first does, so that the hero is there and a block can turn into a sprite.
.org SPRITE_TABLE
.scope
.include "parts/art.s"
.endscope
.include "parts/cast_art.s"

.chr
hiding_tiles:
.tiles ".-+#"
        ................
        ................
        ................
        ................
        ................
        ......#####.....
        ....##+++++##...
        ...#+++###+++#..
        ..#++##---##++#.
        ..#+#--+++--#+#.
        ..#+#-++#++-#+#.
        ..#+#-+#-#+-#+#.
        ..#++#-++#-#++#.
        ..#+++#---#+++#.
        ...##++###++##..
        .....#######....
.endtiles

; These are one sprite each.
leaf_tile:
shot_tile       = leaf_tile + 16
sparkle_tile    = leaf_tile + 32
glint_tile      = leaf_tile + 48
rubble_tile     = leaf_tile + 64
.tiles ".-+#"
        ....###.  ..####..  ...+....  ........  ..###...
        ...#---#  .#--++#.  ...-....  ........  .#+++##.
        ..#----#  #--++++#  ..+-+...  ...+....  #++++++#
        ..#-#--#  #-+++++#  +-----+.  ..+-+...  #++#+++#
        .##----#  #++++++#  ..+-+...  ...+....  ####+++#
        .#+####.  #+++++##  ...-....  ........  #++####.
        .#+#....  .#+++##.  ...+....  ........  .#+++#..
        .#+#....  ..####..  ........  ........  ..###...
.endtiles

.if * > SPRITE_TABLE + marker_tile
.error "parts/art.s has too many pictures: there is room for 8 of your own"
.endif
.pad SPRITE_TABLE + marker_tile
        .res 16, $FF            ; Sprite 0, for the status bar, has the same number in both tables.

.align 4 * 16
; Sprites of your own go here.

.assert * <= 2 * SPRITE_TABLE, "there are too many sprites: there is room for 22 of your own"

.org end_of_background

.code
