"""What the core takes for granted about its state, and so what a saved one must be checked for."""

from collections.abc import Collection, Iterator
from fnmatch import filter as matching

from subpixel.cartridge import Region
from subpixel.console.state_fields import Fields

_LONGEST_RUN = 1 << 56
"""Cycles: a thousand years, and few enough that no sum of the core's overflows."""

# Fields that the core uses as an index, a shift or a divisor. Any value will do in the others.
_RANGES = {
    "cpu.cycle": range(1, _LONGEST_RUN),
    "ppu.dot": range(341),
    "ppu.fine_x": range(8),
    "ppu.[vt]": range(0x8000),
    "ppu.palette": range(64),
    "ppu.sprites.chosen_address": range(32),
    "ppu.sprites.corrupt_row": range(32),
    "apu.frame_counter.step": range(6),
    "apu.pulses.duty": range(4),
    "apu.pulses.sweep.shift": range(8),
    "apu.pulses.period": range(0x800),
    "apu.triangle.period": range(0x800),
    "apu.*.envelope.[sd]*": range(16),
    "apu.noise.rate": range(16),
    "apu.noise.seed": range(0x8000),
    "apu.*.ticks": range(_LONGEST_RUN),
    "apu.dmc.period": range(50, 429),
    "apu.dmc.output.level": range(128),
    "apu.dmc.output.bits_left": range(1, 9),
    "board.mmc1.bits": range(5),
    "board.fme7.select": range(16),
}

# Events that the core would run through one by one, in cycles from now, if they are not never.
_MOMENTS = {
    "apu.frame_counter.started_at": range(-41_566, 1),
    "apu.frame_counter.restart_at": range(8),
    "apu.frame_counter.acknowledge_at": range(8),
    "apu.dmc.byte_ends_at": range(8 * 429),
    "apu.dmc.st*_at": range(8),
}
_ALWAYS_DUE = ("apu.frame_counter.started_at", "apu.dmc.byte_ends_at")
_NEVER = 2**64 - 1


def check_limits(fields: Fields, region: Region) -> None:
    """Raises ValueError, naming the first field that no console could hold."""
    for name, allowed in limits(fields, region, int(fields["cpu.cycle"])):
        for value in fields[name].ravel().tolist():
            if value not in allowed and not (value == _NEVER and may_be_never(name)):
                raise ValueError(f"{name} is out of range")


def limits(names: Collection[str], region: Region, cycle: int) -> Iterator[tuple[str, range]]:
    """Those of the fields that have a limit, each with what it may hold at that cycle."""
    lines, dots_in_five_cycles = (312, 16) if region is Region.PAL else (262, 15)
    dots = cycle * dots_in_five_cycles // 5
    ranges = _RANGES | {
        "ppu.line": range(lines),
        "ppu.now": range(dots, dots + 1),
        "apu.*.ticks_at": range(cycle + 0x2000),
    }
    for pattern, offsets in _MOMENTS.items():
        ranges[pattern] = range(cycle + offsets.start, cycle + offsets.stop)
    for pattern, allowed in ranges.items():
        for name in matching(names, pattern):
            yield name, allowed


def may_be_never(name: str) -> bool:
    return name not in _ALWAYS_DUE and any(matching([name], pattern) for pattern in _MOMENTS)
