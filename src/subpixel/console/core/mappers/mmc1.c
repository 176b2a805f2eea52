/* Mapper 1, MMC1: four five-bit registers, written a bit at a time. */
#include "layout.h"

enum { MMC1_FIX_LAST = 0x04, MMC1_PRG_16K = 0x08, MMC1_CHR_4K = 0x10 };
enum { MMC1_UNBANKED = 5 }; /* The submapper whose 32 KB of program bypass the chip. */

static void mmc1_power_on(Nes *nes) { nes->board.mmc1.control = MMC1_PRG_16K | MMC1_FIX_LAST; }

static bool mmc1_write(Nes *nes, uint16_t address, uint8_t value) {
    Mmc1 *chip = &nes->board.mmc1;
    bool back_to_back = nes->cpu.cycle == chip->written_at + 1;
    chip->written_at = nes->cpu.cycle;

    if (value & 0x80) {
        chip->shifter = chip->bits = 0;
        chip->control |= MMC1_PRG_16K | MMC1_FIX_LAST;
        return true;
    }
    if (back_to_back) return false; /* Of the two writes of INC and its like, one bit is taken. */
    chip->shifter = chip->shifter >> 1 | (value & 1) << 4;
    if (++chip->bits < 5) return false;

    uint8_t *registers[] = {&chip->control, &chip->chr[0], &chip->chr[1], &chip->prg};
    *registers[address >> 13 & 3] = chip->shifter;
    chip->shifter = chip->bits = 0;
    return true;
}

static void mmc1_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    const Mmc1 *chip = &board->mmc1;
    layout->mirroring = mirroring_by_number(chip->control);

    if (chip->control & MMC1_CHR_4K) {
        map_chr(layout, 0x0000, 4, chip->chr[0]);
        map_chr(layout, 0x1000, 4, chip->chr[1]);
    } else {
        map_chr(layout, 0x0000, 8, chip->chr[0] >> 1);
    }

    /* Large boards wire spare CHR lines to the program (SUROM, SXROM) and to the RAM: one line on
     * SOROM, a higher one on SZROM, which needs the rest for tiles, and two on SXROM. */
    int half = chip->chr[0] & 0x10;
    int ram_line = cartridge->ram_size != 16 * KB ? 2 : cartridge->chr_size > 8 * KB ? 4 : 3;
    layout->ram = chip->chr[0] >> ram_line;
    layout->ram_disabled = chip->prg & 0x10;

    int bank = half | (chip->prg & 0x0F);
    if (cartridge->submapper == MMC1_UNBANKED) {
        map_prg(layout, 0x8000, 32, 0);
    } else if (!(chip->control & MMC1_PRG_16K)) {
        map_prg(layout, 0x8000, 32, bank >> 1);
    } else if (chip->control & MMC1_FIX_LAST) {
        map_prg(layout, 0x8000, 16, bank);
        map_prg(layout, 0xC000, 16, half | 0x0F);
    } else {
        map_prg(layout, 0x8000, 16, half);
        map_prg(layout, 0xC000, 16, bank);
    }
}

static const Mapper mmc1 = {
    .number = 1,
    .power_on = mmc1_power_on,
    .write = mmc1_write,
    .lay_out = mmc1_lay_out,
};
