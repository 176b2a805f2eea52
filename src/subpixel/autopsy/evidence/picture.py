"""Code that writes to the picture chip: palettes, name tables, tiles and the scroll."""

from collections.abc import Iterator
from typing import NamedTuple

from subpixel.autopsy.anatomy import Instruction, Routine
from subpixel.autopsy.evidence.clues import Clues
from subpixel.autopsy.families import DIRECT, JSR
from subpixel.labels import Label, Space
from subpixel.wording import listed

_SCROLL, _ADDRESS, _DATA = 0x2005, 0x2006, 0x2007
_ANYWHERE = "write_video_memory"


class _Job(NamedTuple):
    name: str
    deed: str
    stores: list[Instruction]


def picture_labels(clues: Clues) -> Iterator[Label]:
    ports = [each for each in clues.writers(_SCROLL, _ADDRESS, _DATA) if each.opcode.mode in DIRECT]
    for routine, stores in clues.by_routine(ports).items():
        jobs = list(_jobs(clues, stores))
        if not jobs:
            continue
        if not clues.is_all_about(routine, stores):
            for job in jobs:
                yield clues.label_part(job.name, job.stores[0], _sentence([job]))
            continue
        # The scroll has to be set again after any other write, so it says little beside one.
        names = {job.name for job in jobs} - {"set_scroll"} or {"set_scroll"}
        if names == {"write_name_table", "write_attributes"}:
            names = {"write_name_table"}
        name = names.pop() if len(names) == 1 else _ANYWHERE
        yield Label(name, Space.ROM, routine.offset, comment=_sentence(jobs))


def _sentence(jobs: list[_Job]) -> str:
    deeds = listed(dict.fromkeys(job.deed for job in jobs))
    return f"{deeds[0].upper()}{deeds[1:]}."


def _jobs(clues: Clues, stores: list[Instruction]) -> Iterator[_Job]:
    """The stores in groups: an address and the data after it, or the two halves of a scroll."""
    groups: list[list[Instruction]] = []
    for store in stores:
        last = groups[-1][-1].operand if groups else None
        if store.operand == last or (last, store.operand) == (_ADDRESS, _DATA):
            groups[-1].append(store)
        else:
            groups.append([store])
    for group in groups:
        aims = [each for each in group if each.operand == _ADDRESS]
        if group[-1].operand == _DATA:
            yield _Job(*_destination(clues, aims, group[len(aims)]), group)
        elif group[0].operand == _SCROLL and len(group) >= 2:
            yield _Job("set_scroll", "sets the scroll through $2005", group)
        elif len(aims) == len(stores) == 2 and _is_tiny(clues.owner[aims[0].offset]):
            yield _Job("set_video_address", "sets the address for $2007 through $2006", group)


def _is_tiny(routine: Routine) -> bool:
    return len(routine.instructions) <= 8 and not routine.callees


def _destination(clues: Clues, aims: list[Instruction], first: Instruction) -> tuple[str, str]:
    high = clues.constant(aims[0]) if len(aims) == 2 else None
    if high is None or _may_be_moved(clues, aims[-1], first):
        return _ANYWHERE, "writes to video memory through $2007"
    low = clues.constant(aims[1])
    place = f"${high:02X}{'xx' if low is None else f'{low:02X}'}"
    if high == 0x3F:
        return "write_palette", f"writes to the palettes at {place}"
    if high < 0x20:
        return "write_tiles", f"writes to the tiles at {place}"
    if high & 3 == 3 and low is not None and low >= 0xC0:
        return "write_attributes", f"writes to the attributes at {place}"
    return "write_name_table", f"writes to the name table at {place}"


def _may_be_moved(clues: Clues, aim: Instruction, data: Instruction) -> bool:
    """Whether the data may belong to another address than the one that was set before it."""
    between = [
        each
        for each in clues.owner[aim.offset].instructions
        if aim.offset < each.offset < data.offset
    ]
    return any(each.opcode.mnemonic in ("rts", "rti") for each in between) or any(
        each.opcode.byte == JSR
        and each.target is not None
        and each.target in clues.routines
        and _ADDRESS in clues.routines[each.target].writes
        for each in between
    )
