/* Mapper 78, of Irem and Jaleco: one register chooses 16 KB of program, 8 KB of tiles and the
 * mirroring. */
#include "layout.h"

enum { IREM78_TWO_WAYS = 3 }; /* The submapper that switches between horizontal and vertical. */

static void irem78_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    map_prg(layout, 0x8000, 16, board->latch & 7);
    map_prg(layout, 0xC000, 16, -1);
    map_chr(layout, 0x0000, 8, board->latch >> 4);
    if (cartridge->submapper == IREM78_TWO_WAYS)
        layout->mirroring = board->latch & 8 ? MIRROR_VERTICAL : MIRROR_HORIZONTAL;
    else
        layout->mirroring = one_screen(board->latch & 8);
}

static const Mapper irem78 = {.number = 78, .write = write_latch, .lay_out = irem78_lay_out};
