"""What each instruction does, in words."""

from collections.abc import Callable, Mapping

from subpixel.isa import BRANCH_TESTS, COMBINED, Mode, Width
from subpixel.routines.charts.facts import CARRY, NEXT, REGISTERS, Fact, State, read_by
from subpixel.routines.charts.reading import LONGEST, Reader, Said
from subpixel.routines.charts.terms import (
    MINUS,
    ROTATED,
    SOMEWHERE,
    Term,
    combined,
    leaf,
    number,
    phrase,
    relation,
)
from subpixel.routines.flow import CALLS, JUMPS, RETURNS, Step, operand_text, pointer_text, spell

_FLAGS = {"c": CARRY, "z": "zero", "n": "negative", "v": "overflow"}
_LOGIC = {"and": "&", "ora": "|", "eor": "^"}
_COUNTS = {"inc": "+", "dec": MINUS, "asl": "<<", "lsr": ">>"}
_SAYINGS = {"sei": "hold off IRQs", "cli": "allow IRQs", "sed": "decimal on", "cld": "decimal off"}
_SAYINGS |= {"php": "push the flags", "plp": "pull the flags", "nop": "", "clv": "overflow = 0"}


def read_block(reader: Reader, steps: list[Step], state: State) -> State:
    """From what is known as the block begins to what is known as it ends."""
    reader.state = dict(state)
    reader.stored -= {step.address for step in steps}
    for step in steps:
        reader.step, reader.said[step.address] = step, []
        name = step.opcode.mnemonic
        if name != "sta":
            reader.forget(NEXT)
        for part in COMBINED.get(name, (name,)):
            _MEANINGS.get(part, _otherwise)(reader, part)
        if name == "sta":
            reader.forget(NEXT)
    return reader.state


def _load(reader: Reader, name: str) -> None:
    value = reader.operand()
    for register in ("A", "X") if name == "lax" else (name[2].upper(),):
        reader.set(register, value)


def _store(reader: Reader, name: str) -> None:
    register, place = name[2].upper(), reader.operand()
    value = number(0) if register == "Z" else reader.use(register)
    reader.write(place, value)
    if fact := reader.state.get(register):
        is_better = value.parts is not None or value.is_phrase or fact.term is None
        is_plain = SOMEWHERE not in place.leaves and not _is_a_port(reader.step)
        term = place if is_better and is_plain and value.text != register else fact.term
        reader.state[register] = fact._replace(term=term)
        reader.stored |= fact.makers if value.parts and value.parts[1] in "+" + MINUS else set()


def _transfer(reader: Reader, name: str) -> None:
    is_resized = "a" in name[1:] and reader.step.wide in (Width.A, Width.INDEX)
    if is_resized:
        reader.name(name[1].upper())
    reader.set(name[2].upper(), reader.use(name[1].upper()), is_sayable=not is_resized)


def _logic(reader: Reader, name: str) -> None:
    reader.set("A", combined(reader.use("A"), _LOGIC[name], reader.operand()))


def _add(reader: Reader, name: str) -> None:
    sign, carry = "+" if name == "adc" else MINUS, reader.carry()
    total = combined(reader.use("A"), sign, reader.operand())
    if carry.number is None:
        carry = carry if name == "adc" else carry._replace(text="borrow")
    else:
        carry = number(carry.number if name == "adc" else 1 - carry.number)
    total = combined(total, sign, carry)
    reader.set("A", total)
    if CARRY in total.leaves and "A" not in total.leaves and len(total.text) <= LONGEST:
        # It can still go straight into a store, which comes before the carry is looked at.
        reader.state["A"] = Fact(
            total._replace(leaves=total.leaves - {CARRY} | {NEXT}), reader.here()
        )
    words = ("did the sum carry", "") if name == "adc" else ("no borrow", "did it borrow")
    reader.flag(CARRY, Term(words[0]), words[1])
    reader.flag("overflow", Term("did the signed result overflow"))


def _compare(reader: Reader, name: str) -> None:
    held = reader.use_wrapped("A" if name == "cmp" else name[2].upper())
    other = reader.operand()
    reader.say(None, phrase("compare {} with {}", held, other), CARRY)
    reader.flag(CARRY, relation(held, "≥", other), relation(held, "<", other).text)
    reader.flag("zero", relation(held, "=", other))
    reader.flag("negative", phrase("{} is negative", combined(held, MINUS, other)))


def _bit(reader: Reader, _: str) -> None:
    place, top = reader.operand(), reader.bits() - 1
    reader.say(None, phrase("test {}", place), CARRY)
    # A matters only if the zero flag is asked about.
    mask = reader.state.get("A", Fact(None, frozenset()))
    test = relation(combined(place, "&", mask.term or leaf("A")), "=", number(0))
    reader.state["zero"] = Fact(test, reader.here() | mask.makers)
    reader.named |= set() if mask.term else mask.makers
    if reader.step.opcode.mode is not Mode.IMMEDIATE:
        reader.flag("negative", phrase(f"bit {top} of {{}} is set", place))
        reader.flag("overflow", phrase(f"bit {top - 1} of {{}} is set", place))


def _change(reader: Reader, name: str) -> None:
    on_a = reader.step.opcode.mode is Mode.ACCUMULATOR
    rotates = name in ("rol", "ror") and reader.carry().number != 0
    use = reader.use_wrapped if name in ("lsr", "ror") else reader.use
    before = use("A") if on_a else reader.operand()
    if rotates:
        reader.named |= reader.makers(CARRY) - reader.stored
        way = "left" if name == "rol" else "right"
        after = phrase(f"{{}} {ROTATED} {way} with the carry", before)
        after = after._replace(leaves=after.leaves | {CARRY})
    else:
        after = combined(before, _COUNTS[{"rol": "asl", "ror": "lsr"}.get(name, name)], number(1))
    if name not in ("inc", "dec"):
        bit, of = (0 if name in ("lsr", "ror") else reader.bits() - 1), before
        if (
            before.parts
            and after.parts
            and before.parts[1] == after.parts[1]
            and before.parts[2].number
        ):
            of, bit = before.parts[0], bit + before.parts[2].number * (1 if bit == 0 else -1)
        reader.flag(
            CARRY, phrase(f"bit {bit} of {{}} is set", of) if 0 <= bit < reader.bits() else None
        )
    if on_a:
        reader.set("A", after)
    else:
        reader.write(before, after)
        place = reader.operand()  # Its index may have been what changed.
        reader.flag("zero", relation(place, "=", number(0)))
        reader.flag("negative", phrase("{} is negative", place))
    if name not in ("inc", "dec") and reader.state[CARRY].term is None:
        reader.flag(CARRY, Term("was a 1 shifted out"))


def _test_and_change(reader: Reader, name: str) -> None:
    place, mask = reader.operand(), reader.use("A")
    bits = mask if name == "tsb" else phrase("~{}", mask)._replace(is_phrase=False)
    reader.write(place, combined(place, "|" if name == "tsb" else "&", bits))
    reader.flag("zero", Term("were those bits clear"))


def _count(reader: Reader, name: str) -> None:
    register = name[2].upper()
    reader.set(
        register, combined(reader.use(register), "+" if name[0] == "i" else MINUS, number(1))
    )


def _set_carry(reader: Reader, name: str) -> None:
    reader.say(leaf(CARRY), value := number(int(name == "sec")), CARRY)
    reader.flag(CARRY, value)


def _push(reader: Reader, name: str) -> None:
    reader.say(None, phrase("push {}", reader.use(name[2].upper())))


def _pull(reader: Reader, name: str) -> None:
    reader.set(name[2].upper(), Term("pull"), is_sayable=False)
    reader.named |= reader.here()


def _set_widths(reader: Reader, name: str) -> None:
    bits, operand = 16 if name == "rep" else 8, reader.step.operand
    chosen = ["A"] * bool(operand & 0x20) + ["X", "Y"] * bool(operand & 0x10)
    if not chosen or operand & ~0x30:
        return _otherwise(reader, name)
    for register in chosen:
        reader.name(register)
        for flag, fact in reader.state.items():
            if fact.follows == register:  # It tells of the register as wide as it was.
                reader.state[flag] = Fact(None, reader.makers(register))
    return reader.say(None, Term(f"{bits}-bit {', '.join(chosen)}"))


def _branch(reader: Reader, name: str) -> None:
    letter, when_set = BRANCH_TESTS[name]
    flag = _FLAGS[letter]
    fact = reader.state.get(flag, Fact(None, frozenset()))
    if fact.follows:
        held = (reader.use_wrapped if letter == "z" else reader.use)(fact.follows)
        condition = (
            relation(held, "=", number(0)) if letter == "z" else phrase("{} is negative", held)
        )
    elif fact.term and fact.term.number is None:
        condition = fact.term
        reader.used |= fact.makers
        if not condition.is_phrase:  # "Did the sum carry?" does not say which sum.
            reader.show(fact.makers)
    else:
        condition = Term(f"{flag} flag set")
        reader.named |= fact.makers
    text, answer = condition.text, when_set
    if fact.opposite and (not when_set or text == "no borrow"):
        text, answer = fact.opposite, not when_set
    reader.questions[reader.step.address] = f"{text}?", answer


def _call(reader: Reader, _: str) -> None:
    step = reader.step
    for name in read_by(reader.routine, step.target, step.wide):
        reader.named |= reader.makers(name)
    whom = (
        operand_text(reader.routine, step)
        if step.opcode.mode.spelling == "{}"
        else reader.operand().text
    )
    reader.say(None, Term(f"call {whom}"))
    # It may well leave a register alone.
    reader.state = {name: Fact(None, reader.makers(name)) for name in REGISTERS}


def _jump(reader: Reader, name: str) -> None:
    """The chart's arrows say it, and name X if that picks from a table."""
    if ",x" in reader.step.opcode.mode.spelling:
        reader.named |= reader.makers("X")
    if (step := reader.step).ways:
        held = "was pushed" if name in RETURNS else f"is in {pointer_text(reader.routine, step)}"
        reader.questions[step.address] = f"which address {held}?", True


def _otherwise(reader: Reader, name: str) -> None:
    """What has no better words is shown as it is, and all that was known is given up."""
    if name in _SAYINGS:
        reader.said[reader.step.address] += [Said(None, Term(_SAYINGS[name]))] * (name != "nop")
        for flag in {"plp": _FLAGS.values(), "clv": ["overflow"]}.get(name, ()):
            reader.state.pop(flag, None)
        for register in REGISTERS if name in ("sed", "cld") else ():
            fact = reader.state.get(register)
            if fact and fact.term and fact.term.may_wrap:
                reader.name(register)  # A sum is shown in the mode that it was made in.
        return
    for register in REGISTERS:
        reader.named |= reader.makers(register)
    reader.say(None, Term(spell(reader.routine, reader.step)))
    reader.state.clear()


def _is_a_port(step: Step) -> bool:
    return 0x2000 <= step.operand < 0x6000


_MEANINGS: Mapping[str, Callable[[Reader, str], None]] = {
    **dict.fromkeys(("lda", "ldx", "ldy", "lax"), _load),
    **dict.fromkeys(("sta", "stx", "sty", "stz"), _store),
    **dict.fromkeys(("tax", "tay", "txa", "tya", "txy", "tyx"), _transfer),
    **dict.fromkeys(_LOGIC, _logic),
    **dict.fromkeys(("adc", "sbc"), _add),
    **dict.fromkeys(("cmp", "cpx", "cpy"), _compare),
    **dict.fromkeys((*_COUNTS, "rol", "ror"), _change),
    **dict.fromkeys(("inx", "iny", "dex", "dey"), _count),
    **dict.fromkeys(("clc", "sec"), _set_carry),
    **dict.fromkeys(("pha", "phx", "phy"), _push),
    **dict.fromkeys(("pla", "plx", "ply"), _pull),
    **dict.fromkeys(("rep", "sep"), _set_widths),
    **dict.fromkeys(BRANCH_TESTS, _branch),
    **dict.fromkeys(CALLS, _call),
    **dict.fromkeys(RETURNS + JUMPS, _jump),
    **dict.fromkeys(("tsb", "trb"), _test_and_change),
    "bit": _bit,
}
