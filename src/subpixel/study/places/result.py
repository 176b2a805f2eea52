"""Where a game keeps the constants of its player."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

from subpixel.cartridge import HEADER_SIZE, Cartridge, bank_size
from subpixel.study.knobs import Cell, Knob, Source
from subpixel.study.lift import Lifted
from subpixel.study.wording import wrapped

NO_NUMBER = "It has no number, so the instruction can only be turned off or turned round."


class NotFoundError(Exception):
    """Its message is the reason."""


@dataclass(frozen=True)
class Byte:
    file_offset: int
    """In the .nes file, header included."""
    bank: int
    """Numbered as in an autopsy."""
    address: int
    value: int
    immediate: bool
    """It is part of `instruction`. Otherwise it is data, which `instruction` reads."""
    instruction: str | None
    instruction_address: int | None
    copied_to: int | None = None
    """The address in RAM to which it is copied during the boot, and at which it is used."""

    @classmethod
    def of(cls, game: Cartridge, source: Source, used_as: Cell) -> Self:
        offset = source.cell.at
        return cls(
            file_offset=HEADER_SIZE + len(game.trainer) + offset,
            bank=offset // bank_size(game),
            address=source.address,
            value=source.value,
            immediate=source.immediate,
            instruction=source.instruction,
            instruction_address=source.code_address if source.code else None,
            copied_to=used_as.at if used_as.in_ram else None,
        )

    @property
    def holder(self) -> str:
        """What holds it, in a few words."""
        text = self.instruction or "data"
        if self.instruction and not self.immediate:
            text = f"data for {self.instruction} at ${self.instruction_address:04X}"
        return text if self.copied_to is None else f"{text}, copied to ${self.copied_to:04X}"

    def to_json(self) -> dict[str, Any]:
        return {
            "file_offset": self.file_offset,
            "bank": self.bank,
            "address": _address(self.address),
            "value": self.value,
            "immediate": self.immediate,
            "instruction": self.instruction,
            "instruction_address": _address(self.instruction_address),
            "copied_to": _address(self.copied_to),
        }


@dataclass(frozen=True)
class Copy:
    """One number in the ROM. A constant may have several: a test and a store, or left and right."""

    stored: int
    gain: Fraction
    """What is added to `stored` when 1 is added to the constant."""
    bytes: tuple[Byte, ...]
    """Low byte first."""
    lowest_byte: int
    """Which byte of `stored` the first of them is."""

    def to_json(self) -> dict[str, Any]:
        return {
            "stored": self.stored,
            "gain": float(self.gain),
            "lowest_byte": self.lowest_byte,
            "bytes": [byte.to_json() for byte in self.bytes],
        }


@dataclass(frozen=True)
class Place:
    """One constant. It was found if it has copies, and if not, `notes` say why."""

    name: str
    part: str
    """Whose it is: "jump" or "walk"."""
    value: int
    unit: str
    copies: tuple[Copy, ...] = ()
    confirmed_with: tuple[int, ...] = ()
    """The values that were patched in, and that the game then obeyed."""
    frames: int = 0
    """On which the patched games and the changed programs were compared, and agreed."""
    notes: tuple[str, ...] = ()
    knob: Knob | None = field(default=None, repr=False, compare=False)
    program: Lifted | None = field(default=None, repr=False, compare=False)
    """The one that has it."""
    meaning: str = ""

    def held_by(self, knob: Knob, in_rom: Mapping[Cell, Source], game: Cartridge) -> Self:
        """`in_rom` has, for each of the knob's cells, the byte that it is or is copied from."""
        copies = [
            Copy(n.stored, n.gain, tuple(Byte.of(game, in_rom[c], c) for c in n.cells), n.lowest)
            for n in knob.numbers
        ]
        numbers = [replace(n, cells=tuple(in_rom[c].cell for c in n.cells)) for n in knob.numbers]
        return replace(self, copies=tuple(copies), knob=replace(knob, numbers=tuple(numbers)))

    @property
    def found(self) -> bool:
        return bool(self.copies)

    @property
    def bytes(self) -> tuple[Byte, ...]:
        return tuple(byte for copy in self.copies for byte in copy.bytes)

    @property
    def offsets(self) -> set[int]:
        return {byte.file_offset for byte in self.bytes}

    @property
    def settable(self) -> range:
        """The values that its bytes can hold."""
        if self.knob is None:
            return range(0)
        least, most = self.knob.reach
        return range(self.value + least, self.value + most + 1, self.knob.step)

    def to_json(self) -> dict[str, Any]:
        span = self.settable
        return {
            "name": self.name,
            "part": self.part,
            "value": self.value,
            "unit": self.unit,
            "found": self.found,
            "copies": [copy.to_json() for copy in self.copies],
            "settable": {"least": span[0], "most": span[-1], "step": span.step} if span else None,
            "confirmed_with": list(self.confirmed_with),
            "frames": self.frames,
            "notes": list(self.notes),
            "meaning": self.meaning,
        }


@dataclass(frozen=True)
class Places:
    constants: tuple[Place, ...]
    """Those of `player.py`, and then any of an axis that was lifted by itself."""

    def __getitem__(self, name: str) -> Place:
        return {place.name: place for place in self.constants}[name]

    @property
    def verdict(self) -> str:
        found = sum(place.found for place in self.constants)
        if not found:
            return f"Found none of the program's {len(self.constants)} constants in the ROM."
        return (
            f"Found {found} of the program's {len(self.constants)} constants. Each was patched to "
            "other values, and the game then moved as the changed program does."
        )

    def to_json(self) -> list[dict[str, Any]]:
        return [place.to_json() for place in self.constants]

    def lines(self) -> list[str]:
        return "\n".join(self._paragraphs()).splitlines()

    def _paragraphs(self) -> Iterator[str]:
        width = max((len(place.name) for place in self.constants), default=0)
        yield "Where it lives"
        yield f"  {'':<{width}}  {'value':>6}  {'in file':>7}  {'bank':>4}  address  held by"
        for place in self.constants:
            title = f"  {place.name:<{width}}  {place.value:>6}"
            for byte in place.bytes:
                where = f"{f'${byte.file_offset:05X}':>7}  {byte.bank:>4}    ${byte.address:04X}"
                yield f"{title}  {where}  {byte.holder}"
                title = " " * len(title)
            notes = place.notes if place.found else ("Not found.", *place.notes)
            if notes:
                yield wrapped(" ".join(notes), f"{title}   ", " " * (len(title) + 3))
        yield wrapped(self.verdict)
        if first := next((place for place in self.constants if place.found), None):
            yield wrapped(
                "An address is the byte's own, so an operand's is one past its instruction's. "
                f"--set {first.name}=VALUE makes a patch."
            )


def _address(address: int | None) -> str | None:
    return None if address is None else f"${address:04X}"
