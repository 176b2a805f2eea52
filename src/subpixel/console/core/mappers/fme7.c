/* Mapper 69, Sunsoft FME-7: small banks, ROM or RAM at $6000, and an interrupt that counts CPU
 * cycles. $8000 selects a register, and $A000 writes it. The 5B's sound, at $C000, is left out. */
#include "layout.h"

enum { FME7_AT_6000 = 8, FME7_PRG, FME7_MIRRORING = 12, FME7_IRQ, FME7_COUNT_LOW, FME7_COUNT_HIGH };
enum { FME7_BANK = 0x3F, FME7_RAM = 0x40, FME7_RAM_ENABLED = 0x80 };
enum { FME7_IRQ_ENABLED = 0x01, FME7_COUNTING = 0x80 };

/* The registers hold no known value at power-on. These make the board look like NROM. */
static void fme7_power_on(Nes *nes) {
    static const uint8_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 0, 1, 2};
    copy_bytes(nes->board.fme7.banks, in_order, sizeof in_order);
}

/* Nothing can read the counter, so it is brought up to date only when it is written. */
static void fme7_write_counter(Nes *nes, uint8_t value) {
    Fme7 *chip = &nes->board.fme7;
    uint64_t now = nes->cpu.cycle;
    if (chip->irq_control & FME7_COUNTING) chip->counter -= now - chip->counted_at;
    chip->counted_at = now;
    if (nes->board.irq_at == now + 1) nes->board.irq = true; /* It ran out in this very cycle. */

    switch (chip->select) {
    case FME7_IRQ:
        chip->irq_control = value & (FME7_COUNTING | FME7_IRQ_ENABLED);
        nes->board.irq = false;
        break;
    case FME7_COUNT_LOW: chip->counter = (chip->counter & 0xFF00) | value; break;
    case FME7_COUNT_HIGH: chip->counter = (chip->counter & 0x00FF) | value << 8; break;
    }
    /* It counts from the next cycle, and interrupts as it goes from 0 to $FFFF. */
    bool armed = chip->irq_control == (FME7_COUNTING | FME7_IRQ_ENABLED);
    schedule_irq(nes, armed ? now + 1 + chip->counter + 1 : 0);
}

static bool fme7_write(Nes *nes, uint16_t address, uint8_t value) {
    Fme7 *chip = &nes->board.fme7;
    if (address < 0xA000) {
        chip->select = value & 0x0F;
    } else if (address < 0xC000 && chip->select >= FME7_IRQ) {
        fme7_write_counter(nes, value);
    } else if (address < 0xC000) {
        chip->banks[chip->select] = value;
        return true;
    }
    return false;
}

static void fme7_lay_out(const Board *board, const NesCartridge *cartridge, Layout *layout) {
    (void)cartridge;
    const uint8_t *banks = board->fme7.banks;
    for (unsigned i = 0; i < 8; i++) map_chr(layout, i * KB, 1, banks[i]);
    for (unsigned i = 0; i < 3; i++)
        map_prg(layout, 0x8000 + i * 8 * KB, 8, banks[FME7_PRG + i] & FME7_BANK);
    map_prg(layout, 0xE000, 8, -1);

    layout->ram = banks[FME7_AT_6000] & FME7_BANK;
    layout->ram_is_rom = !(banks[FME7_AT_6000] & FME7_RAM);
    layout->ram_disabled = !(banks[FME7_AT_6000] & FME7_RAM_ENABLED);
    layout->mirroring = mirroring_by_number(banks[FME7_MIRRORING] ^ 2);
}

static const Mapper fme7 = {
    .number = 69,
    .power_on = fme7_power_on,
    .write = fme7_write,
    .lay_out = fme7_lay_out,
};
