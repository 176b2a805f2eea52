/* Mapper 87, of Jaleco and Konami: a register at $6000 chooses 8 KB of tiles, with its two bits
 * crossed. */
#include "layout.h"

static void jaleco87_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    (void)cartridge;
    map_chr(layout, 0x0000, 8, (board->latch & 1) << 1 | (board->latch >> 1 & 1));
    layout->ram_protected = true; /* So that writes come here. */
}

static const Mapper jaleco87 = {
    .number = 87,
    .write_low = write_latch_at_6000,
    .lay_out = jaleco87_lay_out,
};
