"""A rule's steps as 6502 source, each under the sentence that it carries out."""

from collections.abc import Iterator
from string import ascii_lowercase
from textwrap import wrap
from typing import assert_never

from subpixel.study.rebuild.constants import Constants
from subpixel.study.rule.language import (
    Action,
    Add,
    AddCount,
    AtLeast,
    AtMost,
    Condition,
    Drag,
    Enter,
    Follow,
    Halve,
    Mode,
    Move,
    Place,
    Quantity,
    Set,
    Step,
    chains,
)
from subpixel.study.rule.prose import Voice

_INDENT = " " * 8
_WIDTH = 96
_JUMP_COUNTERS = (Quantity.FRAMES_DOWN, Quantity.FRAMES_UP, Quantity.PRESSES)
_REACH = 127  # bytes
_OPPOSITES = {"bpl": "bmi", "bmi": "bpl", "bne": "beq", "beq": "bne", "bcs": "bcc", "bcc": "bcs"}
_SIZES = {
    **dict.fromkeys(_OPPOSITES, (0, 5)),
    **dict.fromkeys(("store", "store_pixels", "copy", "compare", "round_down"), (4, 1)),
    **dict.fromkeys(("add", "take", "add_times"), (6, 7)),
    **dict.fromkeys(("at_most", "at_least"), (8, 3)),
    "halve": (2, 3),
}
"""The most that a macro of pieces.s.jinja takes: bytes for each byte of a number, and more."""


class Routines:
    """One routine for each mode of a rule, and what the rest of the source must supply for them."""

    def __init__(self, voice: Voice, fraction_bytes: int) -> None:
        self.voice = voice
        self.rule = rule = voice.rule
        self.name, self.axis = ("jump", "y") if voice.vertical else ("walk", "x")
        self.fraction_bytes = fraction_bytes
        self.scale = (1 << 8 * fraction_bytes) // rule.units
        self.constants = Constants(rule, vertical=voice.vertical)
        self.counters = {c.quantity for step in rule.steps() for c in step.when}
        self.counters |= {each.counter for each in rule.actions() if isinstance(each, AddCount)}
        self.grain = rule.grain
        self.clock_period = self._period() if Quantity.CLOCK in self.counters else None
        self.source = "\n\n".join("\n".join(self._mode(mode)) for mode in rule.modes)

    @property
    def position(self) -> str:
        """The name of the variable that the rule moves."""
        return f"{self.axis}_position"

    def scaled(self, number: str) -> str:
        """From the game's units to the cartridge's."""
        return (
            number if self.scale == 1 or number == "0" else f"{number} * {self.axis.upper()}_UNIT"
        )

    def _period(self) -> str:
        return self.constants.named(f"{self.name.upper()}_PERIOD", self.rule.period, "frames")

    def _mode(self, mode: Mode) -> Iterator[str]:
        yield f"{self.name}_{mode.name}:"
        groups = chains(mode.steps)
        lines = [line for number in range(len(groups)) for line in self._chain(groups, number)]
        lines += [".done:"]
        if Quantity.FRAMES in self.counters:
            lines += [f"{_INDENT}count {self.name}_frames"]
        if Quantity.PHASE in self.counters:
            lines += [f"{_INDENT}go_round {self.name}_phase, {self._period()}"]
        targets = {line.split()[-1] for line in lines if line.startswith(_INDENT)}
        yield from (line for line in lines if line[:1] != "." or line[:-1] in targets)
        yield f"{_INDENT}rts"

    def _chain(self, groups: list[list[Step]], number: int) -> Iterator[str]:
        chain = groups[number]
        labels = [f".step_{number + 1}{ascii_lowercase[i] * bool(i)}" for i in range(len(chain))]
        end = f".step_{number + 2}" if number + 1 < len(groups) else ".done"
        for step, label, skip in zip(chain, labels, [*labels[1:], end], strict=True):
            yield f"{label}:"
            comment = f"{_INDENT}; "
            yield from wrap(
                self.voice.sentence(step), _WIDTH, initial_indent=comment, subsequent_indent=comment
            )
            code = [line for c in step.when for line in self._unless(c, step, skip)]
            code += [line for action in step.do for line in self._action(action, step)]
            if skip != end and not isinstance(step.do[-1], Enter):
                code.append(f"jmp {end}")
            yield from (_INDENT + line for line in self._within_reach(code, skip))

    def _within_reach(self, code: list[str], skip: str) -> Iterator[str]:
        """A branch over a long step becomes the opposite branch, over a jump."""
        for index, line in enumerate(code):
            operation = line.split()[0]
            if operation in _OPPOSITES and sum(map(self._most_bytes, code[index + 1 :])) > _REACH:
                yield from (f"{_OPPOSITES[operation]} * + 5", f"jmp {skip}")
            else:
                yield line

    def _most_bytes(self, line: str) -> int:
        for_each_byte, more = _SIZES.get(line.split()[0], (0, 3))
        return for_each_byte * (self.fraction_bytes + 2) + more

    def _unless(self, condition: Condition, step: Step, skip: str) -> Iterator[str]:
        quantity, below = condition.quantity, condition.below
        if quantity in (Quantity.SPEED, Quantity.POSITION):
            value = self.scaled(self.constants.for_condition(condition, step))
            number = self.position if quantity is Quantity.POSITION else f"{self.axis}_speed"
            yield f"compare {number}, {value}"
            yield f"{'bpl' if below else 'bmi'} {skip}"
        elif condition.value == 1:
            yield f"lda {self.name}_{quantity}"
            yield f"{'bne' if below else 'beq'} {skip}"
        else:
            yield f"lda {self.name}_{quantity}"
            yield f"cmp #{self.constants.for_condition(condition, step)}"
            yield f"{'bcs' if below else 'bcc'} {skip}"

    def _action(self, action: Action, step: Step) -> Iterator[str]:
        speed = f"{self.axis}_speed"
        match action:
            case Move():
                yield f"jsr move_{self.axis}"
            case Add() | Set() | AtMost() | AtLeast():
                macro = {Add: "add", Set: "store", AtMost: "at_most", AtLeast: "at_least"}
                value = self.scaled(self.constants.for_action(action, step))
                yield f"{macro[type(action)]} {speed}, {value}"
            case Follow():
                yield f"jsr follow_{self.axis}"
            case AddCount(counter, every):
                yield f"lda {self.name}_{counter}"
                yield from ["lsr"] * (every.bit_length() - 1)
                yield f"add_times {speed}, {self.scaled(self.constants.for_count(action))}"
            case Halve(times, round_up):
                if round_up:
                    yield f"add {speed}, {self.scaled(str((1 << times) - 1))}"
                yield from self._halved(speed, times)
            case Drag(times):
                yield f"copy {speed}, stride"
                yield from self._halved("stride", times)
                yield f"take stride, {speed}"
            case Place(position, keep_fraction):
                yield from self._place(position, keep_fraction=keep_fraction)
            case Enter():
                yield from self._enter(action, step)
            case _:
                assert_never(action)

    def _halved(self, number: str, times: int) -> Iterator[str]:
        yield from [f"halve {number}"] * times
        if self.scale > 1:
            yield f"round_down {number}, {self.axis.upper()}_UNIT"

    def _place(self, position: int, *, keep_fraction: bool) -> Iterator[str]:
        if keep_fraction:
            pixel = position // self.rule.units
            yield f"store_pixels {self.position}, {pixel}"
        else:
            unit = f"{self.constants.length} below the standing pixel"
            rest = self.constants.named("RESTING_DEPTH", position, unit) if position else "0"
            yield f"store {self.position}, {self.scaled(rest)}"

    def _enter(self, action: Enter, step: Step) -> Iterator[str]:
        if step in self.rule.modes[0].steps and self.counters.intersection(_JUMP_COUNTERS):
            yield "jsr begin_jump"
        yield f"lda #{action.mode.upper()}"
        yield f"sta {self.name}_mode"
        if restarted := [
            each for each in (Quantity.FRAMES, Quantity.PHASE) if each in self.counters
        ]:
            yield "lda #0"
            yield from (f"sta {self.name}_{each}" for each in restarted)
        yield f"jmp {self.name}_{action.mode}" if action.at_once else "rts"
