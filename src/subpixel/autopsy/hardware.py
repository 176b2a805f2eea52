"""What lies at the CPU's addresses. Registers have the names that the NESdev wiki gives them."""

RAM_END = 0x800

_PICTURE = "PPUCTRL PPUMASK PPUSTATUS OAMADDR OAMDATA PPUSCROLL PPUADDR PPUDATA"
_SOUND = """
SQ1_VOL SQ1_SWEEP SQ1_LO SQ1_HI SQ2_VOL SQ2_SWEEP SQ2_LO SQ2_HI TRI_LINEAR - TRI_LO TRI_HI
NOISE_VOL - NOISE_LO NOISE_HI DMC_FREQ DMC_RAW DMC_START DMC_LEN OAMDMA SND_CHN JOY1 JOY2
"""

REGISTERS = {
    address: name
    for first, names in ((0x2000, _PICTURE), (0x4000, _SOUND))
    for address, name in enumerate(names.split(), first)
    if name != "-"
}

_MMC1 = ["MMC1_CONTROL", "MMC1_CHR_0", "MMC1_CHR_1", "MMC1_PRG"]
_MMC3 = [
    "SELECT",
    "BANK",
    "MIRRORING",
    "RAM_PROTECT",
    "IRQ_LATCH",
    "IRQ_RELOAD",
    "IRQ_OFF",
    "IRQ_ON",
]
_MMC2 = ["-", "-", "PRG", "CHR_0_FD", "CHR_0_FE", "CHR_1_FD", "CHR_1_FE", "MIRRORING"]
_FME7 = ["FME7_COMMAND", "FME7_VALUE", "FME7_SOUND_SELECT", "FME7_SOUND_VALUE"]


def is_variable(address: int) -> bool:
    """In the console's RAM or the cartridge's."""
    return address < RAM_END or 0x6000 <= address < 0x8000


def is_register(address: int) -> bool:
    """A chip's or a mapper's."""
    return 0x2000 <= address < 0x6000 or address >= 0x8000


def spell(address: int) -> str:
    return f"${address:02X}" if address < 0x100 else f"${address:04X}"


def mapper_register(mapper: int, address: int) -> str:
    """What a write to that address of the ROM sets. Most answer to many addresses."""
    eighth = address >> 12 & 7
    if mapper == 1:
        return _MMC1[eighth // 2]
    if mapper == 4 or (mapper == 206 and eighth < 2):
        return "MMC3_" + _MMC3[eighth & 6 | address & 1]
    if mapper in (9, 10) and eighth >= 2:
        return "MMC2_" + _MMC2[eighth]
    if mapper == 69:
        return _FME7[eighth // 2]
    return "MAPPER" if mapper else "ROM"
