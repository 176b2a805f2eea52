/* Mapper 28, Action 53: a multicart board. An outer bank holds a game, within which the board
 * imitates NROM, CNROM, UxROM, BNROM or AxROM. $5000 selects a register, and $8000 writes it. */
#include "layout.h"

enum { ACTION53_CHR = 0x00, ACTION53_INNER = 0x01, ACTION53_MODE = 0x80, ACTION53_OUTER = 0x81 };
enum { ACTION53_TWO_SCREENS = 0x02, ACTION53_FIX_LAST = 0x04, ACTION53_PRG_16K = 0x08 };

/* Only this much is promised: the last 16 KB are at $C000. Reset changes nothing. */
static void action53_power_on(Nes *nes) { nes->board.action53.outer = 0xFF; }

static bool action53_write_low(Nes *nes, uint16_t address, uint8_t value) {
    if ((address & 0xF000) == 0x5000) nes->board.action53.select = value & 0x81;
    return false;
}

static bool action53_write(Nes *nes, uint16_t address, uint8_t value) {
    (void)address;
    Action53 *chip = &nes->board.action53;
    switch (chip->select) {
    case ACTION53_CHR: chip->chr = value & 3; break;
    case ACTION53_INNER: chip->inner = value & 0x0F; break;
    case ACTION53_MODE: chip->mode = value; return true;
    case ACTION53_OUTER: chip->outer = value; return true;
    }
    /* A game's own two registers choose the screen as AxROM's does. */
    if (!(chip->mode & ACTION53_TWO_SCREENS)) chip->mode = (chip->mode & ~1) | (value >> 4 & 1);
    return true;
}

/* The 16 KB for one half of $8000-$FFFF. The larger the game, the more bits are its to choose. */
static int action53_bank(const Action53 *chip, bool upper) {
    int outer = chip->outer << 1 | upper, inner = chip->inner << 1 | upper;
    if (chip->mode & ACTION53_PRG_16K) {
        if (upper == !!(chip->mode & ACTION53_FIX_LAST)) return outer;
        inner = chip->inner;
    }
    int inner_bits = (2 << (chip->mode >> 4 & 3)) - 1;
    return (outer & ~inner_bits) | (inner & inner_bits);
}

static void action53_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    (void)cartridge;
    const Action53 *chip = &board->action53;
    map_prg(layout, 0x8000, 16, action53_bank(chip, false));
    map_prg(layout, 0xC000, 16, action53_bank(chip, true));
    map_chr(layout, 0x0000, 8, chip->chr);
    layout->mirroring = mirroring_by_number(chip->mode);
}

static const Mapper action53 = {
    .number = 28,
    .power_on = action53_power_on,
    .write = action53_write,
    .write_low = action53_write_low,
    .lay_out = action53_lay_out,
};
