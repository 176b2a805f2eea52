/* What a mapper is to the rest of the core. */
#pragma once

#include "state.h"

/* Which of the four nametables answers in each quarter of $2000-$2FFF, two bits each. */
typedef enum {
    MIRROR_LOWER = 0x00,
    MIRROR_UPPER = 0x55,
    MIRROR_VERTICAL = 0x44,
    MIRROR_HORIZONTAL = 0x50,
    MIRROR_NONE = 0xE4,
} Mirroring;

/* What a mapper's registers select. Banks wrap at the size of the chip, so -1 is the last. */
typedef struct {
    int prg[4]; /* 8 KB each, from $8000. */
    int chr[8]; /* 1 KB each. */
    int ram;    /* 8 KB at $6000. */
    bool ram_disabled, ram_protected;
    bool ram_is_rom; /* $6000 shows the program's bank of that number instead. */
    Mirroring mirroring;
    bool nametables_in_chr_ram;    /* Its last 8 KB answer in all of $2000-$3FFF. */
    const uint8_t *instead_of_prg; /* If not NULL, the page that all of $8000-$FFFF reads as. */
} Layout;

/* Any of the functions may be NULL. */
typedef struct {
    uint16_t number;
    uint8_t submapper; /* If not 0, this stands in for the plain mapper on that submapper alone. */
    void (*power_on)(Nes *nes);
    /* The CPU wrote to $8000-$FFFF. Returns whether the layout may have changed. */
    bool (*write)(Nes *nes, uint16_t address, uint8_t value);
    /* The same for $4020-$7FFF, except where RAM takes the write. */
    bool (*write_low)(Nes *nes, uint16_t address, uint8_t value);
    /* Amends a layout that arrives as NROM's. */
    void (*lay_out)(const Board *board, const NesCartridge *cartridge, Layout *layout);
    /* The picture chip's A12 rose after being low for a while. */
    void (*a12_rose)(Board *board);
    /* How many more such rises make an interrupt, or 0 if none will. */
    unsigned (*rises_until_irq)(const Board *board);
    /* The picture chip read the high plane of tile $FD or $FE. Returns as `write` does. */
    bool (*marker_fetched)(Board *board, uint16_t address);
} Mapper;
