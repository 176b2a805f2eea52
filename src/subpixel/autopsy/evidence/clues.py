"""The questions that every kind of evidence asks of the code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from subpixel.autopsy.anatomy import Anatomy, Instruction, Routine
from subpixel.autopsy.families import DIRECT, JMP_INDIRECT, JSR, STORES, TRANSFERS, WRITES
from subpixel.isa import Mode
from subpixel.labels import Label, Space

BY_X, BY_Y = (Mode.ZERO_PAGE_X, Mode.ABSOLUTE_X), (Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_Y)
INDEXED = BY_X + BY_Y
SHIFTS = ("asl", "lsr", "rol", "ror")

_SUMS = {"adc", "sbc", "and", "ora", "eor", "alr", "anc", "arr"}
_SETTERS = {
    "a": {"lda", "lax", "txa", "tya", "pla"} | _SUMS,
    "x": {"ldx", "lax", "tax", "tsx", "inx", "dex", "axs"},
    "y": {"ldy", "tay", "iny", "dey"},
}
_MOVES = {"tax": "a", "tay": "a", "txa": "x", "tya": "y"}
_LOADS = ("lda", "ldx", "ldy")
_LOOK_BACK = 12
_SMALL_ROUTINE = 16
_MOST_WRITERS = 3


def sets(instruction: Instruction, register: str) -> bool:
    opcode = instruction.opcode
    return opcode.mnemonic in _SETTERS[register] or (
        register == "a" and opcode.mode is Mode.ACCUMULATOR
    )


def register_of(store: Instruction) -> str | None:
    return {"sta": "a", "stx": "x", "sty": "y"}.get(store.opcode.mnemonic)


class Clues:
    def __init__(self, anatomy: Anatomy) -> None:
        self.anatomy = anatomy
        self.routines = anatomy.routines
        self.films = anatomy.observations.films
        self.owner: dict[int, Routine] = {}
        self._readers: defaultdict[int, list[Instruction]] = defaultdict(list)
        self._writers: defaultdict[int, list[Instruction]] = defaultdict(list)
        self._ending_at: dict[int, Instruction] = {}
        self._joins: set[int | None] = set(anatomy.routines)
        self._callees = {offset: set(each.callees) for offset, each in self.routines.items()}
        seen = anatomy.observations
        self._runs, self._lowest, self._highest = (
            seen.runs.data,
            seen.lowest.data,
            seen.highest.data,
        )
        for routine in self.routines.values():
            for each in routine.instructions:
                self.owner[each.offset] = routine
                self._index(each)
        for each in anatomy.instructions.values():
            if each.opcode.byte == JMP_INDIRECT and (to := int(seen.reached[each.offset])) >= 0:
                self._link(each.offset, to)
            elif each.opcode.byte in TRANSFERS and each.target is not None:
                self._link(each.offset, each.target)

    def _index(self, each: Instruction) -> None:
        opcode = each.opcode
        if each.goes_on:
            self._ending_at[each.end] = each
        if opcode.byte in TRANSFERS:
            self._joins.add(each.target)
        elif opcode.mode in DIRECT or opcode.mode in INDEXED:
            if opcode.byte in WRITES:
                self._writers[each.operand].append(each)
            if opcode.byte not in STORES:
                self._readers[each.operand].append(each)

    def _link(self, origin: int, target: int) -> None:
        if origin in self.owner and target in self.owner:
            self._callees[self.owner[origin].offset].add(self.owner[target].offset)

    # Who touches what

    def readers(self, *addresses: int) -> list[Instruction]:
        """The instructions that have one as their operand, indexed or not."""
        return [each for address in addresses for each in self._readers.get(address, ())]

    def writers(self, *addresses: int) -> list[Instruction]:
        return [each for address in addresses for each in self._writers.get(address, ())]

    def written(self) -> Iterable[int]:
        return self._writers.keys()

    def read(self) -> Iterable[int]:
        return self._readers.keys()

    def is_scratch(self, address: int) -> bool:
        """Whether too many routines put something there for it to have one meaning."""
        meant = [each for each in self.writers(address) if self.constant(each) != 0]
        # By their opcodes, since a game may have the same routine in every bank.
        routines = {bytes(e.opcode.byte for e in r.instructions) for r in self.by_routine(meant)}
        return len(routines) > _MOST_WRITERS

    def by_routine(self, instructions: Iterable[Instruction]) -> dict[Routine, list[Instruction]]:
        groups: dict[Routine, list[Instruction]] = {}
        for each in sorted(instructions, key=lambda each: each.offset):
            groups.setdefault(self.owner[each.offset], []).append(each)
        return groups

    def runs(self, offset: int) -> int:
        return self._runs[offset] if offset < len(self._runs) else 0

    def span(self, instruction: Instruction) -> range:
        """From the lowest address that it was seen to touch to the highest. It may be empty."""
        return range(self._lowest[instruction.offset], self._highest[instruction.offset] + 1)

    def reach(self, start: int, limit: int | None = None) -> set[int]:
        """A routine and all that it leads to. It stops looking once it has passed the limit."""
        found, waiting = {start}, [start]
        while waiting and (limit is None or len(found) <= limit):
            fresh = self._callees[waiting.pop()] - found
            found |= fresh
            waiting += sorted(fresh)
        return found

    # Where a value came from

    def before(self, instruction: Instruction) -> Iterator[Instruction]:
        """Backwards through those that must have run just before it."""
        for _ in range(_LOOK_BACK):
            earlier = self._ending_at.get(instruction.offset)
            if instruction.offset in self._joins or not earlier or earlier.opcode.byte == JSR:
                return
            yield (instruction := earlier)

    def after(self, instruction: Instruction, count: int) -> Iterator[Instruction]:
        """Those that it runs on into."""
        for _ in range(count):
            later = self.anatomy.instructions.get(instruction.end)
            if not (instruction.goes_on and later):
                return
            yield (instruction := later)

    def source(self, store: Instruction) -> Instruction | None:
        """What last set the value that is stored, looking through moves between registers."""
        register = register_of(store)
        for earlier in self.before(store):
            if register and sets(earlier, register):
                if earlier.opcode.mnemonic not in _MOVES:
                    return earlier
                register = _MOVES[earlier.opcode.mnemonic]
        return None

    def constant(self, store: Instruction) -> int | None:
        load = self.source(store)
        if load and load.opcode.mode is Mode.IMMEDIATE and load.opcode.mnemonic in _LOADS:
            return load.operand
        return None

    # Labels

    def in_trials(self, count: int) -> str:
        return f"in {count} of {len(self.films)} trials"

    def is_all_about(self, routine: Routine, part: Sequence[Instruction]) -> bool:
        """Whether those instructions are enough of the routine to give it its name."""
        if not self._may_be_named_for(routine, part):
            return False
        inside = sum(
            part[0].offset <= each.offset <= part[-1].offset for each in routine.instructions
        )
        calls = sum(each.opcode.byte == JSR for each in routine.instructions)
        return calls <= 2 and len(routine.instructions) <= _SMALL_ROUTINE + 2 * inside

    def is_mostly(self, routine: Routine, stores: Sequence[Instruction]) -> bool:
        """Whether those stores are much of what the routine does."""
        deeds = sum(e.opcode.byte in WRITES or e.opcode.byte == JSR for e in routine.instructions)
        return 5 * len(stores) >= 2 * deeds and self._may_be_named_for(routine, stores)

    def _may_be_named_for(self, routine: Routine, part: Sequence[Instruction]) -> bool:
        """A routine takes in whatever lies before the next, and others may branch into that."""
        unreached = {each.offset: each for each in routine.instructions}
        waiting = [routine.offset]
        while waiting:
            if each := unreached.pop(waiting.pop(), None):
                waiting += [each.end] * each.goes_on
                if each.opcode.byte in TRANSFERS and each.target is not None:
                    waiting.append(each.target)
        return routine.offset not in self.anatomy.vectors and part[0].offset not in unreached

    def label_code(self, name: str, part: Sequence[Instruction], comment: str) -> Label:
        """For the routine if that part is its job, and otherwise for the part alone."""
        routine = self.owner[part[0].offset]
        if self.is_all_about(routine, part):
            return Label(name, Space.ROM, routine.offset, comment=comment)
        return self.label_part(name, part[0], comment)

    def label_part(self, name: str, first: Instruction, comment: str) -> Label:
        """It takes in the load before a store. The start of a routine keeps its own name."""
        load = self.source(first)
        start = load.offset if load and load.end == first.offset else first.offset
        return Label("" if start in self.routines else name, Space.ROM, start, comment=comment)
