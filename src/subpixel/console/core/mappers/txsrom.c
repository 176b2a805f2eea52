/* Mapper 118, TxSROM: an MMC3 whose top bit of tile bank chooses the nametable. Each quarter of the
 * nametables goes by the bank of the same quarter of the first pattern table. */
#include "mmc3.c"

static void txsrom_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    mmc3_lay_out(board, cartridge, layout);
    layout->mirroring = 0;
    for (int i = 0; i < 4; i++) layout->mirroring |= (layout->chr[i] >> 7 & 1) << 2 * i;
}

static const Mapper txsrom = {
    .number = 118,
    .power_on = mmc3_power_on,
    .write = mmc3_write,
    .lay_out = txsrom_lay_out,
    .a12_rose = mmc3_a12_rose,
    .rises_until_irq = mmc3_rises_until_irq,
};
