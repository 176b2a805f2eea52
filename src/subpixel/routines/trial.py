"""Running a routine on a whole space, and keeping what it leaves behind."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from subpixel.console.playback import Progress
from subpixel.errors import InputError, SubpixelError
from subpixel.isa import Width
from subpixel.routines.cpu.jumps import LEFT
from subpixel.routines.cpu.lanes import CALL, Cell, Lanes
from subpixel.routines.cpu.scheduler import STACK_TOP, Fault, FaultError, Scheduler
from subpixel.routines.cpu.values import Unknown, Value
from subpixel.routines.inputs import Spot, cell_name
from subpixel.routines.routine import KNOWN, Routine, spell_address
from subpixel.routines.space import Column, Space

DEFAULT_CYCLES = 100_000
UNCHANGED = np.iinfo(np.int64).min
"""In place of an output that a routine never sets, and that no input gave."""

_LANES = 2**16
_MOST_KEPT = 2**28
_MOST_DISCOVERED = 24
_REGISTERS = ("a", "b", "x", "y")


class EndlessError(SubpixelError):
    """A routine does not come to its end for some input. The command line exits with status 1."""


@dataclass(eq=False)
class Trial:
    routine: Routine
    space: Space
    side: int = 0
    tables: Mapping[Cell, int] | None = None
    most_cycles: int = DEFAULT_CYCLES

    def run(self, wanted: Collection[Cell] | None, progress: Progress | None = None) -> "Trial":
        """Keep those cells, or with None all that is written and the registers."""
        size = self.space.size
        self.written: set[Cell] = set()
        self.cycles, self.paths = np.zeros(size, np.int32), np.zeros(size, np.int32)
        self._kept: dict[Cell, Column] = {}
        self._scheduler = Scheduler(self.routine, self.most_cycles)
        self.exits = np.zeros(size, np.min_scalar_type(len(self.ways_out)))
        for rows in self._pieces():
            start = rows.start
            if progress and size > _LANES:
                progress(f"Running {self.routine.name}", start, size)
            try:
                for lanes in self._scheduler.run(rows.stop - start, self._given(rows)):
                    self._keep(lanes, lanes.ids + start, wanted)
            except FaultError as error:
                raise self._explained(error.fault._replace(lane=start + error.fault.lane)) from None
        return self

    @property
    def edges(self) -> set[tuple[int, int]]:
        return self._scheduler.edges

    @property
    def ways_out(self) -> list[str]:
        return self._scheduler.ways_out

    def path_of(self, row: int) -> set[tuple[int, int]]:
        scheduler = Scheduler(self.routine, self.most_cycles)
        list(scheduler.run(1, self._given(slice(row, row + 1))))
        return scheduler.edges

    def changed_registers(self) -> list[Spot]:
        """A has 16 bits if it began so, or if its high byte was set."""
        changed = [name for name in _REGISTERS if name in self._kept and self._has_changed(name)]
        spots = [Spot((name,), 16) for name in changed if name in "xy"]
        if "b" in changed or ("a" in changed and Width.A in self.routine.cpu.wide):
            return [Spot(("a", "b"), 16), *spots]
        return [Spot(("a",), 8)] * ("a" in changed) + spots

    def values(self, spot: Spot, *, at_the_start: bool = False) -> Column:
        """What is there at the end, in each row. It is `UNCHANGED` where nothing is known.

        The elements are no wider than they need be.
        """
        values = np.empty(self.space.size, np.uint8)
        for rows in self._pieces():
            piece = self._values_in(rows, spot, {} if at_the_start else self._kept)
            least, most = int(piece.min()), int(piece.max())
            needed = np.min_scalar_type(most if least >= 0 else min(least, -most - 1))
            values = values.astype(np.promote_types(values.dtype, needed), copy=False)
            values[rows] = piece
        return values

    def _pieces(self) -> Iterator[slice]:
        """All the rows of every input at once would take much memory."""
        size = self.space.size
        return (slice(start, min(start + _LANES, size)) for start in range(0, size, _LANES))

    def _has_changed(self, cell: Cell) -> bool:
        return any(
            np.any(self._kept[cell][rows] != self._given(rows).get(cell, -1))
            for rows in self._pieces()
        )

    def _values_in(self, rows: slice, spot: Spot, kept: Mapping[Cell, Column]) -> Column:
        given, count = self._given(rows), rows.stop - rows.start
        whole, is_unset = np.zeros(count, np.int64), np.full(count, not spot.cells)
        is_written, unknown = np.zeros(count, bool), {}
        for number, cell in enumerate(spot.cells):
            column = kept[cell][rows] if cell in kept else np.array(-1)
            is_written |= column >= 0
            held = int(self.routine.image[cell]) - KNOWN if isinstance(cell, int) else -1
            before = given.get(cell, 0 if str(cell).startswith(CALL) else max(held, -1))
            column = np.where(column < 0, before, column)
            unknown[cell] = column < 0
            is_unset |= unknown[cell]
            whole |= column.astype(np.int64) << 8 * number
        for cell, is_unknown in unknown.items():
            if (is_partial := is_unknown & is_written).any():
                row = self.space.spell(rows.start + int(is_partial.argmax()))
                name = cell_name(cell, self.routine).replace(" ", "")
                raise InputError(
                    f"{self.routine.name} sets only part of an output, and leaves {name} unknown"
                    + f" for {row}" * bool(self.space.varied),
                    mend="Declare all of the output with --in, or name a narrower one with --out.",
                )
        if spot.signed:
            whole -= (whole >> spot.bits - 1) << spot.bits
        whole[is_unset] = UNCHANGED
        return whole

    def _given(self, rows: slice) -> dict[Cell, Value]:
        return self.space.cells(self.side, rows, self.tables or {})

    def _keep(self, lanes: Lanes, rows: Column, wanted: Collection[Cell] | None) -> None:
        self.cycles[rows], self.paths[rows], self.exits[rows] = (
            lanes.cycles,
            lanes.path,
            LEFT - lanes.pc,
        )
        on_the_stack = range(lanes.s + 1, STACK_TOP + 1)
        written = [cell for cell in lanes.memory if cell not in on_the_stack]
        self.written.update(written)
        for cell in [*written, *_REGISTERS] if wanted is None else wanted:
            is_register = isinstance(cell, str) and hasattr(lanes, cell)
            value = getattr(lanes, str(cell)) if is_register else lanes.memory.get(cell)
            if isinstance(value, Unknown):
                if wanted is not None and value.cell != cell:
                    raise FaultError(Fault("undeclared", int(lanes.ids.min()), -1, value.cell))
            elif value is not None:
                self._column(cell)[rows] = value

    def _column(self, cell: Cell) -> Column:
        if cell not in self._kept:
            if (len(self._kept) + 1) * max(self.space.size, 2**16) > _MOST_KEPT:
                mend = "Say which you want with --out."
                raise InputError(f"{self.routine.name} writes too many places to keep", mend=mend)
            is_a_byte = isinstance(cell, int) or not self.routine.cpu.is_65816
            self._kept[cell] = np.full(self.space.size, -1, np.int16 if is_a_byte else np.int32)
        return self._kept[cell]

    def _explained(self, fault: Fault) -> SubpixelError:
        routine, row = self.routine, self.space.spell(fault.lane)
        at = f" at {routine.where(fault.address)}" if fault.address >= 0 else ""
        when = f" for {row}" if self.space.varied else ""
        if fault.kind == "undeclared":
            names = [cell_name(cell, routine).replace(" ", "") for cell in self._discovered(fault)]
            flags = " ".join(f"--in {name.replace('$', '0x')}" for name in names)
            return InputError(
                f"{routine.name} reads {names[0]}{at}{when}, and nothing says what that holds",
                mend=f"Declare what it reads, each with its values if it has few: {flags}",
            )
        why = {
            "endless": f"It is still running{at} after {self.most_cycles:,} cycles."
            " If it needs more, raise --cycles.",
            "astray": f"It goes to {spell_address(fault.address)}, where there is no code.",
            "halted": f"It meets `{fault.cell}`{at}, which needs a console or is unstable.",
        }
        return EndlessError(f"{routine.name} does not end{when}. {why[fault.kind]}")

    def _discovered(self, first: Fault) -> list[Cell]:
        """So that one message can name them all, each is given random values, and it runs again."""
        chance, found = np.random.default_rng(0), [first.cell]
        count = 256
        given = {
            cell: int(np.ravel(v)[0])
            for cell, v in self._given(slice(first.lane, first.lane + 1)).items()
        }
        cells: dict[Cell, Value] = dict(given)
        while len(found) < _MOST_DISCOVERED:
            limit = 2 if found[-1] in ("c", "n", "v", "z") else chance.choice([2, 256], count)
            cells[found[-1]] = chance.integers(limit, size=count).astype(np.int32)
            try:
                list(Scheduler(self.routine, 2000).run(count, cells))
            except FaultError as error:
                kind, _, _, cell = error.fault
                # A random index leads all over a table, which is not worth listing.
                is_named = isinstance(cell, str) or cell in self.routine.names or cell < 0x100
                if kind == "undeclared" and is_named and cell not in found:
                    found.append(cell)
                    continue
            break
        return found
