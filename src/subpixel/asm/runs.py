"""From placed items to the bytes of each area, checking that they fit and do not collide."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from subpixel.asm import limits
from subpixel.asm.items import Item, Org, Reserve
from subpixel.asm.program import Program, too_much_output
from subpixel.asm.report import SourceError
from subpixel.asm.segments import PROGRAM_START, VECTORS_START, Area, Role, Segment
from subpixel.wording import counted

_CONSOLE_RAM_END = 0x800


@dataclass(eq=False)
class Run:
    """Items stored one after another: a segment from one `.org` to the next."""

    area: Area
    start: int
    items: list[Item] = field(default_factory=list)
    size: int = 0
    data: bytes = b""
    """Empty for a run of variables, which is no part of the file."""

    @property
    def end(self) -> int:
        return self.start + self.size

    def item_at(self, position: int) -> Item:
        end = self.start
        return next(item for item in self.items if (end := end + item.size) > position)

    def first_with_bytes(self) -> Item | None:
        return next((item for item in self.items if item.size and not _only_reserves(item)), None)

    def is_variables(self) -> bool:
        if self.area.role is Role.RAM:
            return True
        is_low = self.area.role is Role.PROGRAM and self.start < PROGRAM_START
        return is_low and not self.first_with_bytes()


def emit_runs(program: Program) -> list[Run]:
    """Give every run its bytes, reporting the values that do not fit."""
    _house_vectors(program)
    runs = [run for segment in program.layout.segments for run in _split(segment)]
    total = 0
    for run in runs:
        is_stored = not run.is_variables()
        if is_stored and total + run.size > limits.OUTPUT_BYTES:
            program.fail(too_much_output(run.item_at(run.start + limits.OUTPUT_BYTES - total).span))
        if is_stored:
            total += run.size
            run.data = b"".join(_emitted(program, run))
    return runs


def stored_by_area(runs: list[Run]) -> defaultdict[Area, list[Run]]:
    """The runs that are part of the file, in order of address."""
    by_area: defaultdict[Area, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.start):
        if run.data:
            by_area[run.area].append(run)
    return by_area


def placement_errors(runs: list[Run]) -> Iterator[SourceError]:
    inside = []
    for run in runs:
        if error := run.size and _bounds_error(run):
            yield error
        else:
            inside.append(run)
    for stored in stored_by_area(inside).values():
        furthest = stored[0]
        for run in stored[1:]:
            if run.start < furthest.end:
                yield _collision(furthest, run)
            furthest = max(furthest, run, key=lambda run: run.end)


def _house_vectors(program: Program) -> None:
    """Vectors written where no bank reaches $FFFA belong to the last bank."""
    layout = program.layout
    for table in (*layout.vectors, layout.named["VECTORS"]):
        if layout.banks and (table.area is layout.program or table.area.end <= VECTORS_START):
            table.area = layout.banks[max(layout.banks)].area


def _split(segment: Segment) -> Iterator[Run]:
    run = Run(segment.area, segment.start)
    for item in segment.items:
        if isinstance(item, Org):
            yield run
            run = Run(segment.area, item.destination)
        else:
            run.items.append(item)
            run.size += item.size
    yield run


def _emitted(program: Program, run: Run) -> Iterator[bytes]:
    filler = bytes([run.area.fill])
    for item in run.items:
        data = None
        try:
            data = item.emit()
        except (SourceError, ExceptionGroup) as error:
            program.fail(error)
        yield filler * item.size if data is None else data


def _only_reserves(item: Item) -> bool:
    return isinstance(item, Reserve) and item.byte is None


def _bounds_error(run: Run) -> SourceError | None:
    area = run.area
    name, start, end = area.name, area.start, area.end
    if area.role is Role.RAM and (item := run.first_with_bytes()):
        mend = "Write `.code` above code and data. For a variable, write `name: .res 1`."
        return SourceError(item.span, f"a cartridge cannot put bytes in {name}", mend)
    if not run.data and area.role is not Role.RAM:
        name, start, end = "RAM", 0, PROGRAM_START
    if name == "RAM" and run.start < _CONSOLE_RAM_END:
        name, end = "the console's RAM", _CONSOLE_RAM_END
    if not start <= run.start < end:
        message = f"${run.start:04X} is outside {name}, which is ${start:04X} to ${end - 1:04X}"
        mend = "Move the `.org` above this line."
        if area.declared:
            mend = (
                f"Set the bank's place where it starts: `.bank {area.bank}, org=$C000, size=$4000`."
            )
        elif area.role is Role.PROGRAM:
            mend = "Use `.org $8000`, `.base` for code copied to RAM, or `--raw` for bare bytes."
        return SourceError((run.first_with_bytes() or run.item_at(run.start)).span, message, mend)
    if run.end > end:
        mends = {
            Role.RAM: "Reserve less, or move some variables to another segment.",
            Role.PROGRAM: "Shorten it, or move some to another `.bank`. Tiles go under `.chr`.",
        }
        return SourceError(
            run.item_at(end).span,
            f"this runs {counted(run.end - end, 'byte')} past the end of {name} at ${end - 1:04X}",
            mends.get(area.role, "Make it shorter, or start the next segment above this line."),
        )
    return None


def _collision(lower: Run, upper: Run) -> SourceError:
    excess = min(lower.end, upper.end) - upper.start
    return SourceError(
        upper.item_at(upper.start).span,
        f"${upper.start:04X} is written twice: the overlap is {counted(excess, 'byte')}",
        "Move one of the two, or make the lower one shorter.",
        lower.item_at(upper.start).span.note("also written"),
    )
