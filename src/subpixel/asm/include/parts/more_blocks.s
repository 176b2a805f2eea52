; More kinds of block. This carries on the table in blocks.s, so it must come straight after it.

.include "more_art.s"

.ifndef LEDGE_FOOTING           ; A game whose ledges can be passed from below has a flag for that.
LEDGE_FOOTING   = SOLID
.endif

.assert * = block_tiles + POLE + 2, "something lies between blocks.s and more_blocks.s"
        block PIPE_TOP_LEFT,  pipe_top_left_tiles,  GREEN_COLOURS | SOLID
        block PIPE_TOP_RIGHT, pipe_top_right_tiles, GREEN_COLOURS | SOLID
        block PIPE_LEFT,      pipe_left_tiles,      GREEN_COLOURS | SOLID
        block PIPE_RIGHT,     pipe_right_tiles,     GREEN_COLOURS | SOLID
        block SPIKES,         spikes_tiles,         WHITE_COLOURS | SOLID
        block SPRING,         spring_tiles,         GOLD_COLOURS | SOLID
        block LEDGE,          ledge_tiles,          GROUND_COLOURS | LEDGE_FOOTING
        block HILL,           hill_tiles,           GROUND_COLOURS
        block WATER,          water_tiles,          WHITE_COLOURS
        block LAVA,           lava_tiles,           GOLD_COLOURS
        block TUFT,           tuft_tiles,           GREEN_COLOURS
        block WALL,           wall_tiles,           GROUND_COLOURS
        block STAR,           star_tiles,           WHITE_COLOURS
