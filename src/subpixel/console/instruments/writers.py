"""Which instruction last wrote each byte of RAM."""

from typing import NamedTuple

from subpixel.console.arguments import no_ram_at
from subpixel.console.binding import core, ffi
from subpixel.console.console import Console
from subpixel.console.instruments.arguments import checked_address, checked_span
from subpixel.console.instruments.places import Place, read_place
from subpixel.console.instruments.recorder import Recorder
from subpixel.errors import InputError


class Write(NamedTuple):
    place: Place
    value: int
    frame: int
    """`Console.frame` at the time."""


class Writers(Recorder):
    """Notes the last write to each byte of RAM and cartridge RAM. `restore` forgets them all."""

    _member = "writers"

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._writers = ffi.new("NesWriter[]", len(console.ram) + len(console.cartridge_ram))
        self._start(self._writers)

    def at(self, address: int) -> Write | None:
        """The write that put there what that CPU address holds.

        None if no write was seen, or if the byte has since been changed unseen, as by `poke`.
        """
        with self._console._lock:
            index = core.nes_ram_index(self._console._nes, checked_address(address))
            if index < 0:
                raise no_ram_at(address, len(self._console.cartridge_ram))
            return self._write(index)

    def in_cartridge_ram(self, index: int) -> Write | None:
        """The same for an index into `Console.cartridge_ram`, whichever bank is mapped."""
        size = len(self._console.cartridge_ram)
        if not size:
            raise InputError("this cartridge has no RAM", mend="Use at() for $0000-$07FF.")
        index = checked_span(index, 1, size, "the cartridge's RAM").start
        with self._console._lock:
            return self._write(len(self._console.ram) + index)

    def _write(self, index: int) -> Write | None:
        console, writer = self._console, self._writers[index]
        beyond = index - len(console.ram)
        held = console.ram[index] if beyond < 0 else console.cartridge_ram[beyond]
        if writer.place.cause == core.NES_NOTHING or writer.value != held:
            return None
        return Write(read_place(console, writer.place), writer.value, writer.frame)
