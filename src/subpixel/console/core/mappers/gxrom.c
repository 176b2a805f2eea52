/* Mapper 66, GxROM: one register chooses 32 KB of program and 8 KB of tiles. */
#pragma once

#include "layout.h"

static void gxrom_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    (void)cartridge;
    map_prg(layout, 0x8000, 32, board->latch >> 4);
    map_chr(layout, 0x0000, 8, board->latch & 0x0F);
}

static const Mapper gxrom = {.number = 66, .write = write_latch, .lay_out = gxrom_lay_out};
