/* Mapper 180: UNROM the other way round, with the first 16 KB at $8000 and a choice at $C000. */
#include "layout.h"

static void unrom180_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    (void)cartridge;
    map_prg(layout, 0xC000, 16, board->latch);
}

static const Mapper unrom180 = {.number = 180, .write = write_latch, .lay_out = unrom180_lay_out};
