"""Checks on what callers give the console and its instruments alike."""

import operator

from subpixel.errors import InputError


def check_buttons(*pads: int) -> None:
    for held in pads:
        if not 0 <= operator.index(held) <= 0xFF:
            raise InputError(
                f"{held} is not a set of buttons",
                mend="Join Button values with |, as in Button.RIGHT | Button.A.",
            )


def no_ram_at(address: int, cartridge_ram_size: int) -> InputError:
    on_cartridge = " and $6000-$7FFF" if cartridge_ram_size else ""
    mend = f"RAM is at $0000-$07FF{on_cartridge}."
    return InputError(f"there is no RAM at ${address:04X}", mend=mend)
