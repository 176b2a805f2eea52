/* Mapper 4, MMC3 revision B: eight bank registers, and an interrupt that counts lines by watching
 * the picture chip go from one pattern table to the other. */
#pragma once

#include "layout.h"

enum { MMC3_SWAP_PRG = 0x40, MMC3_SWAP_CHR = 0x80 };

/* The MMC6 locks its RAM with other bits. Leaving it unlocked suits all of that chip's games. */
enum { MMC6_SUBMAPPER = 1 };

/* The registers hold no known value at power-on. These make the board look like NROM. */
static void mmc3_power_on(Nes *nes) {
    static const uint8_t in_order[] = {0, 2, 4, 5, 6, 7, 0, 1};
    copy_bytes(nes->board.mmc3.banks, in_order, sizeof in_order);
    nes->board.mmc3.horizontal = nes->host.cartridge.mirroring == NES_HORIZONTAL;
}

static void mmc3_write_counter(Nes *nes, unsigned port, uint8_t value) {
    Mmc3 *chip = &nes->board.mmc3;
    ppu_catch_up(nes);
    switch (port) {
    case 0xC000: chip->reload = value; break;
    case 0xC001:
        chip->counter = 0;
        chip->cleared = true;
        break;
    case 0xE000: chip->irq_enabled = nes->board.irq = false; break;
    case 0xE001: chip->irq_enabled = true; break;
    }
    ppu_forecast_again(nes);
}

static bool mmc3_write(Nes *nes, uint16_t address, uint8_t value) {
    Mmc3 *chip = &nes->board.mmc3;
    unsigned port = address & 0xE001;
    switch (port) {
    case 0x8000: {
        bool swapped = (chip->select ^ value) & (MMC3_SWAP_PRG | MMC3_SWAP_CHR);
        chip->select = value;
        return swapped;
    }
    case 0x8001: chip->banks[chip->select & 7] = value; return true;
    case 0xA000: chip->horizontal = value & 1; return true;
    case 0xA001:
        chip->ram_disabled = !(value & 0x80);
        chip->ram_protected = value & 0x40;
        return true;
    default: mmc3_write_counter(nes, port, value); return false;
    }
}

static void mmc3_lay_out_banks(const Mmc3 *chip, Layout *layout) {
    unsigned prg_swap = chip->select & MMC3_SWAP_PRG ? 0x4000 : 0;
    map_prg(layout, 0x8000 ^ prg_swap, 8, chip->banks[6]);
    map_prg(layout, 0xA000, 8, chip->banks[7]);
    map_prg(layout, 0xC000 ^ prg_swap, 8, -2);
    map_prg(layout, 0xE000, 8, -1);

    unsigned chr_swap = chip->select & MMC3_SWAP_CHR ? 0x1000 : 0;
    map_chr(layout, 0x0000 ^ chr_swap, 2, chip->banks[0] >> 1);
    map_chr(layout, 0x0800 ^ chr_swap, 2, chip->banks[1] >> 1);
    for (unsigned i = 0; i < 4; i++)
        map_chr(layout, (0x1000 + i * KB) ^ chr_swap, 1, chip->banks[2 + i]);
}

static void mmc3_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    const Mmc3 *chip = &board->mmc3;
    mmc3_lay_out_banks(chip, layout);
    layout->mirroring = chip->horizontal ? MIRROR_HORIZONTAL : MIRROR_VERTICAL;
    if (cartridge->submapper == MMC6_SUBMAPPER) return;
    layout->ram_disabled = chip->ram_disabled;
    layout->ram_protected = chip->ram_protected;
}

static void mmc3_a12_rose(Board *board) {
    Mmc3 *chip = &board->mmc3;
    chip->counter = chip->counter ? chip->counter - 1 : chip->reload;
    chip->cleared = false;
    /* Revision B interrupts even when the zero was just reloaded (mmc3_test/5-MMC3). */
    if (chip->counter == 0 && chip->irq_enabled) board->irq = true;
}

static unsigned mmc3_rises_until_irq(const Board *board) {
    const Mmc3 *chip = &board->mmc3;
    if (!chip->irq_enabled || board->irq) return 0;
    return chip->counter ? chip->counter : chip->reload + 1u;
}

static const Mapper mmc3 = {
    .number = 4,
    .power_on = mmc3_power_on,
    .write = mmc3_write,
    .lay_out = mmc3_lay_out,
    .a12_rose = mmc3_a12_rose,
    .rises_until_irq = mmc3_rises_until_irq,
};
