/* Mapper 140, Jaleco JF-11: GxROM with its register at $6000. */
#include "gxrom.c"

static void jaleco140_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    gxrom_lay_out(board, cartridge, layout);
    layout->ram_protected = true; /* So that writes come here. */
}

static const Mapper jaleco140 = {
    .number = 140,
    .write_low = write_latch_at_6000,
    .lay_out = jaleco140_lay_out,
};
