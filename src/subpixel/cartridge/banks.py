"""How a program is divided into banks, as listings and label files number them."""

from subpixel.cartridge.image import Cartridge

# Mappers, by the size of their program's banks.
_UNBANKED = (0, 3, 13, 87, 184, 185)
_OF_32_KB = (7, 11, 34, 38, 66, 79, 111, 113, 140, 144, 146, 148, 241)
_OF_8_KB = (4, 5, 9, 18, 19, 21, 22, 23, 24, 25, 26, 32, 33, 48, 64, 65, 69, 75, 76, 80, 82, 85)
_ALSO_OF_8_KB = (88, 95, 118, 119, 154, 206, 207, 210)
_NSF_BOARD = 31


def bank_size(cartridge: Cartridge) -> int:
    """It depends on the header alone, so a bank has the same number in every autopsy."""
    mapper, total = cartridge.mapper, len(cartridge.prg)
    if mapper in _UNBANKED or mapper in _OF_32_KB:
        return min(32 * 1024, 1 << total.bit_length() - 1)
    if mapper == _NSF_BOARD:
        return 4 * 1024
    return 8 * 1024 if mapper in _OF_8_KB or mapper in _ALSO_OF_8_KB else 16 * 1024
