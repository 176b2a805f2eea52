"""Play that is kept: the memory after each frame, and the means to trace any frame again."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from hashlib import sha1
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subpixel.analysis.evaluation import Lanes
from subpixel.console import Console, Snapshot
from subpixel.console.instruments import Access, CodeLog, Debugger, Trace
from subpixel.study.lab import CARTRIDGE_WINDOW
from subpixel.study.lift.ticks import Rows, Tick, Ticks, Waits

DROPPED = "the game dropped a frame"
CARTRIDGE_RAM = 0x6000

_RAM_END = 0x2000
_LONGEST_FRAME = 1 << 14  # instructions
_BETWEEN_SNAPSHOTS = 16  # frames


class Frame(NamedTuple):
    episode: int
    number: int


class Force(NamedTuple):
    """At the branch that begins on this cycle, this bit of the status is turned over."""

    pc: int
    cycle: int
    bit: int


@dataclass(eq=False)
class Episode:
    """Row n of each array is the moment before frame n."""

    presses: bytes
    ram: NDArray[np.uint8]
    cartridge_ram: NDArray[np.int64]
    """Which of the `Episodes`' copies it was."""
    waits: NDArray[np.int64]
    snapshots: list[Snapshot]
    end: int
    """So many frames were played before anything from outside happened to the player."""
    cause: str | None = None
    parent: Frame | None = None
    """Where it began, if not at the end of the boot."""
    age: int = 0
    """Frames from the boot to there."""
    novel: list[int] = field(default_factory=list)
    """The frames that ran code which none had before."""
    skipped: set[int] = field(default_factory=set)
    """Frames that are no test of the program, though those after them are."""


class _Copies:
    """Each different content that the cartridge's RAM has had, as a row of one array."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}
        """By a digest of the content."""
        self.rows = np.empty((0, 0), np.uint8)
        """It has rows to spare, so that it need seldom grow."""

    def number(self, content: bytes) -> int:
        count = len(self._numbers)
        if (number := self._numbers.setdefault(sha1(content).digest(), count)) == count:
            if count == len(self.rows):
                old, self.rows = self.rows, np.empty((2 * count + 1, len(content)), np.uint8)
                self.rows[:count] = old.reshape(count, len(content))
            self.rows[count] = np.frombuffer(content, np.uint8)
        return number


class Episodes:
    def __init__(self, console: Console, first_presses: bytes) -> None:
        """The console stands at the end of the boot."""
        self.console, self.start = console, console.snapshot()
        self.all: list[Episode] = []
        self._copies = _Copies()
        with Trace(console, _LONGEST_FRAME, idling=False) as trace:
            self.waits = Waits(console, (self._traced(trace, buttons) for buttons in first_presses))
        self._ticks = Ticks(self.waits)

    def afresh(self, console: Console) -> "Episodes":
        """Others, from where this console stands. Its game may have other constants."""
        others = copy(self)
        others.console, others.start = console, console.snapshot()
        others.all, others._copies = [], _Copies()
        return others

    def play(
        self, scripts: Iterable[tuple[bytes, Frame | None]], log: CodeLog | None = None
    ) -> None:
        self.all += (self.recorded(presses, parent, log) for presses, parent in scripts)

    def recorded(
        self, presses: bytes, parent: Frame | None = None, log: CodeLog | None = None
    ) -> Episode:
        console = self.console
        self.go_to(parent)
        ram = np.empty((len(presses) + 1, len(console.ram)), np.uint8)
        copies, waits = np.zeros((2, len(ram)), np.int64)
        episode = Episode(presses, ram, copies, waits, [], len(presses), parent=parent)
        episode.age = self.all[parent.episode].age + parent.number if parent else 0
        on_cartridge, known = console.cartridge_ram[:CARTRIDGE_WINDOW], log and log.opcodes_found
        last, number = None, 0
        for frame in range(len(ram)):
            ram[frame], waits[frame] = console.ram, self.waits.number(console)
            if (now := on_cartridge.tobytes()) != last:
                last, number = now, self._copies.number(now)
            copies[frame] = number
            if waits[frame] < 0:
                episode.end, episode.cause = max(frame - 1, 0), DROPPED
                break
            if frame % _BETWEEN_SNAPSHOTS == 0:
                episode.snapshots.append(console.snapshot())
            if frame < len(presses):
                console.step(presses[frame], video=False)
                if log and known != (known := log.opcodes_found):
                    episode.novel.append(frame)
        return episode

    def go_to(self, frame: Frame | None) -> None:
        """To just before it."""
        if frame is None:
            self.console.restore(self.start)
        else:
            self.rewind(self.all[frame.episode], frame.number)

    def rewind(self, episode: Episode, number: int) -> None:
        earlier = number // _BETWEEN_SNAPSHOTS
        self.console.restore(episode.snapshots[earlier])
        for buttons in episode.presses[earlier * _BETWEEN_SNAPSHOTS : number]:
            self.console.step(buttons, video=False)

    def ticks(self, episode: Episode, numbers: Iterable[int]) -> list[Tick | None]:
        """Of the frames with these numbers, which rise."""
        found, at = [], -1
        with Trace(self.console, _LONGEST_FRAME, idling=False) as trace:
            for number in numbers:
                if number != at:
                    self.rewind(episode, number)
                    trace.take()
                found.append(self._tick(trace, episode, number))
                at = number + 1
        return found

    def forced(self, frame: Frame, forces: Sequence[Force]) -> Tick | None:
        """The frame's tick, with some branches sent the other way."""
        self.go_to(frame)
        console, buttons = self.console, self.all[frame.episode].presses[frame.number]
        debugger = Debugger(console)
        with Trace(console, _LONGEST_FRAME, idling=False) as trace:
            for force in forces:
                there = debugger.break_on(Access.EXECUTE, force.pc)
                while (
                    stop := debugger.run(buttons, video=False)
                ).breakpoint and console.registers.cycle < force.cycle:
                    pass
                debugger.remove(there)
                if not stop.breakpoint:
                    return None
                debugger.set_registers(p=console.registers.p ^ 1 << force.bit)
            return self._tick(trace, self.all[frame.episode], frame.number)

    def cut(self, frame: Frame, cause: str) -> None:
        """Something from outside happens in this frame. All that follows from it is of no use."""
        episode = self.all[frame.episode]
        if frame.number < episode.end:
            episode.end, episode.cause = frame.number, cause
        for number, other in enumerate(self.all):
            if (
                other.end
                and (start := other.parent)
                and start.number >= self.all[start.episode].end
            ):
                self.cut(Frame(number, 0), cause)

    def forget(self, numbers: Iterable[int]) -> None:
        """Episodes that taught nothing. The others keep their numbers."""
        for number in numbers:
            old = self.all[number]
            self.all[number] = Episode(b"", old.ram[:1].copy(), old.cartridge_ram, old.waits, [], 0)

    def is_clean(self, frame: Frame) -> bool:
        episode = self.all[frame.episode]
        return frame.number < episode.end and frame.number not in episode.skipped

    def samples(self, episodes: Sequence[Episode] | None = None) -> "Samples":
        episodes = self.all if episodes is None else episodes
        samples, firsts = (
            Samples(episodes, self._copies.rows),
            accumulate((e.end for e in episodes), initial=0),
        )
        skipped = [
            first + number
            for first, each in zip(firsts, episodes, strict=False)
            for number in each.skipped
            if number < each.end
        ]
        return samples.only(np.delete(np.arange(len(samples)), skipped)) if skipped else samples

    def _tick(self, trace: Trace, episode: Episode, number: int) -> Tick | None:
        rows = self._traced(trace, episode.presses[number])
        return self._ticks.of(rows, int(episode.waits[number]), self.waits.number(self.console))

    def _traced(self, trace: Trace, buttons: int) -> Rows:
        self.console.step(buttons, video=False)
        return trace.take()


class Samples:
    """Every frame up to each episode's end, one in each lane."""

    def __init__(self, episodes: Sequence[Episode], copies: NDArray[np.uint8]) -> None:
        self._copies = copies
        used = [(each, each.end + bool(each.end)) for each in episodes]
        self._ram = np.concatenate([each.ram[:rows] for each, rows in used])
        self._copy_numbers = np.concatenate([each.cartridge_ram[:rows] for each, rows in used])
        self._waits = np.concatenate([each.waits[:rows] for each, rows in used])
        ends = [each.end for each in episodes]
        self.episode = np.repeat(np.arange(len(ends)), ends)
        self.number = np.concatenate([np.arange(end) for end in ends])
        self.age = np.array([each.age for each in episodes])[self.episode] + self.number
        """Frames since the boot."""
        self._rows = np.cumsum([0, *(rows for _, rows in used)])[self.episode] + self.number
        presses = b"".join(each.presses[: each.end] for each in episodes)
        self.buttons = np.frombuffer(presses, np.uint8).astype(np.int64)

    def only(self, lanes: Lanes) -> "Samples":
        some = copy(self)
        for name in "episode", "number", "age", "_rows", "buttons":
            setattr(some, name, getattr(self, name)[lanes])
        return some

    def __len__(self) -> int:
        return len(self.episode)

    def frame(self, lane: int) -> Frame:
        return Frame(int(self.episode[lane]), int(self.number[lane]))

    def byte(self, address: int, *, after: bool = False) -> Lanes:
        return self._bytes(self._rows + after, np.array(address))

    def wait(self, *, after: bool = False) -> Lanes:
        return np.asarray(self._waits[self._rows + after], np.int64)

    def memory(self, lanes: Lanes, addresses: Lanes) -> Lanes:
        """Each lane's byte at its own address, as the frame began."""
        return self._bytes(self._rows[lanes], addresses)

    def _bytes(self, rows: Lanes, addresses: Lanes) -> Lanes:
        values = self._ram[rows, addresses & 0x7FF]
        if (size := self._copies.shape[1]) and (addresses >= _RAM_END).any():
            on_cartridge = self._copies[
                self._copy_numbers[rows], (addresses - CARTRIDGE_RAM) % size
            ]
            values = np.where(addresses < _RAM_END, values, on_cartridge)
        return np.asarray(values, np.int64)

    def constants(self) -> dict[int, int]:
        """The value of each byte that has only one."""
        copies = self._copies[np.unique(self._copy_numbers)]
        found: dict[int, int] = {}
        for base, memory in (0, self._ram), (CARTRIDGE_RAM, copies):
            same = np.flatnonzero(memory.min(axis=0) == memory.max(axis=0))
            found |= dict(zip((same + base).tolist(), memory[0, same].tolist(), strict=True))
        return found
