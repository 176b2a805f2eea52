/* Mapper 184, Sunsoft-1: a register at $6000 chooses 4 KB of tiles for each pattern table. */
#include "layout.h"

static void sunsoft1_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    (void)cartridge;
    map_chr(layout, 0x0000, 4, board->latch & 7);
    map_chr(layout, 0x1000, 4, 4 | (board->latch >> 4 & 3));
    layout->ram_protected = true; /* So that writes come here. */
}

static const Mapper sunsoft1 = {
    .number = 184,
    .write_low = write_latch_at_6000,
    .lay_out = sunsoft1_lay_out,
};
