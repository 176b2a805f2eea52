"""Keeping track of what the registers hold, while a routine is put into words.

A register that holds something sayable is spoken of as that thing, so `lda one`, `cmp two`, `bne`
reads as "one = two?". The instruction that loaded it is then left unsaid, unless the register is
named later, or nothing uses it.
"""

from typing import NamedTuple

from subpixel.isa import Mode, Width
from subpixel.routines.charts.facts import CARRY, REGISTERS, Fact, State
from subpixel.routines.charts.terms import SOMEWHERE, Leaf, Term, constant, element, leaf
from subpixel.routines.flow import Step, operand_text
from subpixel.routines.routine import Routine

LONGEST = 36
"""Characters. A register that holds more than this goes by its own name."""


class Said(NamedTuple):
    target: Term | None
    value: Term
    register: str = ""
    """If it only sets this, it is shown only where that matters."""


class Reader:
    """What is known at the instruction in hand, and what has been said of those before it."""

    step: Step

    def __init__(self, routine: Routine) -> None:
        self.said: dict[int, list[Said]] = {}
        self.questions: dict[int, tuple[str, bool]] = {}
        """For a branch: the question, and the answer on which it is taken."""
        self.named: set[int] = set()
        self.used: set[int] = set()
        self.left: dict[str, set[int]] = {name: set() for name in (*REGISTERS, CARRY)}
        """What may have set each register, where the routine ends."""
        self.routine = routine
        self.state: State = {}
        self.stored: set[int] = set()
        """The sums that a store has shown."""

    def leave(self, state: State) -> None:
        for name, makers in self.left.items():
            makers.update(state[name].makers if name in state else ())

    def use(self, name: str) -> Term:
        fact = self.state.get(name)
        if fact and fact.term:
            self.used |= fact.makers
            return fact.term
        self.named |= fact.makers if fact else set()
        return leaf(name)

    def name(self, register: str) -> None:
        """From here on it goes by its own name."""
        if fact := self.state.get(register):
            self.state[register] = fact._replace(term=None)

    def use_wrapped(self, register: str) -> Term:
        """`p - 5 < 10` would read as true of 0. `A = p - 5` and `A < 10` do not."""
        fact = self.state.get(register)
        if fact and fact.term and fact.term.may_wrap:
            self.name(register)
        return self.use(register)

    def show(self, makers: frozenset[int]) -> None:
        """What set a flag that is spoken of without it. A sum may have been shown by its store."""
        self.used |= makers
        self.named |= (makers := makers - self.stored)
        if self.makers("A") & makers:
            self.name("A")

    def carry(self) -> Term:
        """As a number. A condition would not read well inside a sum."""
        fact = self.state.get(CARRY)
        self.used |= fact.makers if fact else set()
        if fact and fact.term and fact.term.number is not None:
            return fact.term
        self.show(self.makers(CARRY))
        return leaf(CARRY)

    def forget(self, *changed: Leaf) -> None:
        for name, fact in self.state.items():
            if fact.term and not fact.term.leaves.isdisjoint(changed):
                self.state[name] = fact._replace(term=None, opposite="")

    def set(self, register: str, value: Term, *, is_sayable: bool = True) -> None:
        self.say(leaf(register), value, register)
        self.forget(register)
        is_sayable &= value.leaves.isdisjoint((register, CARRY)) and len(value.text) <= LONGEST
        self.state[register] = Fact(value if is_sayable else None, self.here())
        self.state["zero"] = self.state["negative"] = Fact(None, frozenset(), follows=register)

    def flag(self, name: str, condition: Term | None, opposite: str = "") -> None:
        if name == CARRY:
            self.forget(CARRY)
        self.state[name] = Fact(condition, self.here(), opposite)

    def write(self, place: Term, value: Term) -> None:
        self.say(place, value)
        at, spelling = self.step.operand, self.step.opcode.mode.spelling
        if spelling == "{}":
            reach = range(at, at + self.bits() // 8)
        elif spelling in ("{},x", "{},y"):
            reach = range(at, at + (2**16 if Width.INDEX in self.step.wide else 2**8))
        else:
            reach = range(2**24)
        known = (each for fact in self.state.values() if fact.term for each in fact.term.leaves)
        self.forget(*(n for n in known if isinstance(n, int) and n in reach), SOMEWHERE)

    def say(self, target: Term | None, value: Term, register: str = "") -> None:
        self.said[self.step.address].append(Said(target, value, register))

    def here(self) -> frozenset[int]:
        return frozenset([self.step.address])

    def bits(self) -> int:
        width = self.step.opcode.width
        return 16 if width and width in self.step.wide else 8

    def operand(self) -> Term:
        """A byte of a longer variable is `name[1]`, since `name + 1` would read as a sum."""
        step, spelling = self.step, self.step.opcode.mode.spelling
        text = operand_text(self.routine, step)
        if step.opcode.mode is Mode.IMMEDIATE:
            return constant(text, step.operand)
        if ",s" in spelling:
            words = f"stack[{text}]" if spelling[0] == "{" else f"(*stack[{text}])[Y]"
            self.named |= self.makers("Y") if spelling[0] != "{" else set()
            return Term(words, frozenset([SOMEWHERE, "Y"]))
        index = self.use(spelling.rstrip(")")[-1].upper()) if "," in spelling else None
        own = frozenset[Leaf](range(step.operand, step.operand + self.bits() // 8))
        leaves = own | (index.leaves | {SOMEWHERE} if index else set())
        is_inside = index and not spelling.endswith(("),y", "],y"))
        place = element(text, index.text if index and is_inside else "")
        if spelling[0] == "{":  # A bare address would read as a number.
            return Term(f"[{text}]" if not index and text[0] in "$%0123456789" else place, leaves)
        words = f"(*{place})[{index.text}]" if index and not is_inside else f"*{place}"
        return Term(words, leaves | {SOMEWHERE, step.operand + 1})

    def makers(self, register: str) -> frozenset[int]:
        return self.state[register].makers if register in self.state else frozenset()
