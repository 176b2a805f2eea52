/* The cartridge: asks its mapper for a layout, and turns that into page tables. */
#include "mappers/action53.c"
#include "mappers/axrom.c"
#include "mappers/bnrom.c"
#include "mappers/camerica.c"
#include "mappers/cnrom.c"
#include "mappers/color_dreams.c"
#include "mappers/fme7.c"
#include "mappers/gxrom.c"
#include "mappers/hes.c"
#include "mappers/irem78.c"
#include "mappers/jaleco140.c"
#include "mappers/jaleco87.c"
#include "mappers/mmc1.c"
#include "mappers/mmc2.c"
#include "mappers/mmc3.c"
#include "mappers/mmc3a.c"
#include "mappers/mmc4.c"
#include "mappers/namco108.c"
#include "mappers/nina001.c"
#include "mappers/nrom.c"
#include "mappers/sunsoft1.c"
#include "mappers/txsrom.c"
#include "mappers/unrom180.c"
#include "mappers/unrom512.c"
#include "mappers/uxrom.c"

/* In order of number. */
static const Mapper *const mappers[] = {
    &nrom,      &mmc1,     &uxrom,        &cnrom,    &mmc3,     &mmc3a, &axrom,
    &mmc2,      &mmc4,     &color_dreams, &action53, &unrom512, &bnrom, &nina001,
    &gxrom,     &fme7,     &camerica,     &irem78,   &jaleco87, &hes,   &txsrom,
    &jaleco140, &unrom180, &sunsoft1,     &namco108,
};

static const Mapper *find_mapper(const NesCartridge *cartridge) {
    const Mapper *plain = NULL;
    for (size_t i = 0; i < COUNT(mappers); i++) {
        if (mappers[i]->number != cartridge->mapper) continue;
        if (mappers[i]->submapper == cartridge->submapper) return mappers[i];
        if (!mappers[i]->submapper) plain = mappers[i];
    }
    return plain;
}

static size_t board_ram_size(const NesCartridge *cartridge) {
    return flash_start(cartridge) + flash_size(cartridge);
}

static Layout current_layout(const Nes *nes) {
    const NesCartridge *cartridge = &nes->host.cartridge;
    Layout layout = {
        .prg = {0, 1, 2, 3},
        .chr = {0, 1, 2, 3, 4, 5, 6, 7},
        .mirroring = cartridge->mirroring == NES_VERTICAL ? MIRROR_VERTICAL : MIRROR_HORIZONTAL,
    };
    if (nes->host.mapper->lay_out) nes->host.mapper->lay_out(&nes->board, cartridge, &layout);
    if (cartridge->mirroring == NES_FOUR_SCREEN) layout.mirroring = MIRROR_NONE;
    return layout;
}

/* Where a byte of a bank lies in its chip. The mask is what keeps every access in bounds. */
INLINE size_t chip_offset(int bank, size_t bank_size, size_t within, size_t chip_size) {
    return ((size_t)bank * bank_size + within) & (chip_size - 1);
}

static uint8_t *cartridge_ram_at(Nes *nes, const Layout *layout, size_t within) {
    size_t size = nes->host.cartridge.ram_size;
    return size ? &nes->board_ram[chip_offset(layout->ram, 8 * KB, within, size)] : NULL;
}

INLINE void map_rom(Nes *nes, size_t address, int bank) {
    const NesCartridge *cartridge = &nes->host.cartridge;
    const uint8_t *rom = cartridge->prg + chip_offset(bank, 8 * KB, 0, cartridge->prg_size);
    for (size_t within = 0; within < 8 * KB; within += PAGE_SIZE)
        nes->host.readable[(address + within) / PAGE_SIZE] = rom + within;
}

static void map_cpu_side(Nes *nes, const Layout *layout) {
    Host *host = &nes->host;
    bool no_ram = layout->ram_disabled || layout->ram_is_rom;
    for (size_t within = 0; within < 8 * KB; within += PAGE_SIZE) {
        uint8_t *ram = no_ram ? NULL : cartridge_ram_at(nes, layout, within);
        host->readable[(0x6000 + within) / PAGE_SIZE] = ram;
        host->writable[(0x6000 + within) / PAGE_SIZE] = layout->ram_protected ? NULL : ram;
    }
    if (layout->ram_is_rom) map_rom(nes, 0x6000, layout->ram);
    for (size_t slot = 0; slot < 4; slot++) map_rom(nes, 0x8000 + slot * 8 * KB, layout->prg[slot]);
    if (!layout->instead_of_prg) return;
    for (size_t page = 0x8000 / PAGE_SIZE; page < PAGES; page++)
        host->readable[page] = layout->instead_of_prg;
}

static const uint8_t *pattern_page(const Nes *nes, int bank) {
    const NesCartridge *cartridge = &nes->host.cartridge;
    const uint8_t *chip =
        cartridge->chr ? cartridge->chr : &nes->board_ram[chr_ram_start(cartridge)];
    return chip + chip_offset(bank, KB, 0, cartridge->chr_size);
}

static uint8_t *nametable_page(Nes *nes, const Layout *layout, int slot) {
    const NesCartridge *cartridge = &nes->host.cartridge;
    if (layout->nametables_in_chr_ram && !cartridge->chr)
        return &nes->board_ram[chr_ram_start(cartridge) +
                               chip_offset(slot - 8, KB, 0, cartridge->chr_size)];
    return nes->ppu.nametables[layout->mirroring >> slot % 4 * 2 & 3];
}

static void map_ppu_side(Nes *nes, const Layout *layout) {
    for (int i = 0; i < 8; i++) {
        nes->host.patterns[i] = pattern_page(nes, layout->chr[i]);
        nes->host.nametables[i] = nametable_page(nes, layout, i);
    }
}

static bool ppu_side_differs(Nes *nes, const Layout *layout) {
    for (int i = 0; i < 8; i++)
        if (nes->host.patterns[i] != pattern_page(nes, layout->chr[i])) return true;
    for (int i = 0; i < 4; i++)
        if (nes->host.nametables[i] != nametable_page(nes, layout, i)) return true;
    return false;
}

static void board_map(Nes *nes) {
    Layout layout = current_layout(nes);
    map_cpu_side(nes, &layout);
    map_ppu_side(nes, &layout);
    schedule_irq(nes, nes->board.irq_at);
}

static void board_meet_deadline(Nes *nes) {
    if (!nes->board.irq_at || nes->cpu.cycle < nes->board.irq_at) return;
    nes->board.irq = true;
    schedule_irq(nes, 0);
}

/* Returns whether the layout may have changed. */
INLINE bool write_to_mapper(Nes *nes, uint16_t address, uint8_t value) {
    const Host *host = &nes->host;
    const Mapper *mapper = host->mapper;
    if (address < 0x8000) return mapper->write_low && mapper->write_low(nes, address, value);
    if (host->cartridge.bus_conflicts)
        value &= host->readable[address / PAGE_SIZE][address % PAGE_SIZE];
    return mapper->write && mapper->write(nes, address, value);
}

static void board_write(Nes *nes, uint16_t address, uint8_t value) {
    if (!write_to_mapper(nes, address, value)) return;

    Layout layout = current_layout(nes);
    map_cpu_side(nes, &layout);
    /* Games switch program banks all the time. That is no reason to wake the picture chip. */
    if (ppu_side_differs(nes, &layout)) {
        ppu_catch_up(nes);
        map_ppu_side(nes, &layout);
        ppu_forecast_again(nes);
    }
}

NOINLINE void board_marker_fetched(Nes *nes, uint16_t address) {
    if (!nes->host.mapper->marker_fetched(&nes->board, address)) return;
    Layout layout = current_layout(nes);
    map_ppu_side(nes, &layout);
}

static void board_power_on(Nes *nes) {
    NesMemory flash = flash_memory(nes);
    if (flash.size) {
        copy_bytes(flash.bytes, nes->host.cartridge.prg, flash.size);
        nes->host.cartridge.prg = flash.bytes;
    }
    if (nes->host.mapper->power_on) nes->host.mapper->power_on(nes);
}

int nes_mapper_number(size_t index) {
    for (size_t i = 0; i < COUNT(mappers); i++)
        if (!mappers[i]->submapper && index-- == 0) return mappers[i]->number;
    return -1;
}
