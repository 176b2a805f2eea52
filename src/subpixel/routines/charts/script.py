"""The words of every block: what is worth saying, with the source's comments."""

from collections.abc import Mapping
from typing import NamedTuple

from subpixel.routines.charts.blocks import onward
from subpixel.routines.charts.facts import State, for_the_next_block, met
from subpixel.routines.charts.meanings import read_block
from subpixel.routines.charts.reading import Reader, Said
from subpixel.routines.charts.terms import assignment, combined
from subpixel.routines.flow import Step, spell
from subpixel.routines.routine import Routine


class Line(NamedTuple):
    text: str
    comment: str = ""


class Script(NamedTuple):
    lines: list[Line]
    question: Line | None = None
    is_taken_on: bool = True
    """The answer on which the branch is taken."""


def scripts(routine: Routine, blocks: Mapping[int, list[Step]], *, raw: bool) -> dict[int, Script]:
    reader = _read(routine, blocks)
    # A register that is set and never used is a result, and then so is every value it ends with.
    unused = {at for at, said in reader.said.items() if said and at not in reader.used}
    shown = reader.named | unused
    for makers in reader.left.values():
        shown |= makers if makers & (unused - reader.named) else set()
    return {
        start: _script(routine, steps, reader, None if raw else shown)
        for start, steps in blocks.items()
    }


def _read(routine: Routine, blocks: Mapping[int, list[Step]]) -> Reader:
    """Each block is read again until what is known at its start has stopped changing."""
    before: dict[int, State] = {routine.entry: {}}
    waiting = {routine.entry}
    has_loops = any(
        to <= steps[-1].address
        for steps in blocks.values()
        for to in onward(steps[-1])
        if to in blocks
    )
    reader = Reader(routine)
    while waiting:
        waiting.remove(start := min(waiting))
        state = for_the_next_block(read_block(reader, blocks[start], before[start]))
        last = blocks[start][-1]
        following = [each for each in onward(last) if each in blocks]
        if len(following) < max(len(last.ways), 1 + last.is_branch):
            reader.leave(state)
        for each in following:
            joined = met(before[each], state) if each in before else state
            if joined != before.get(each):
                before[each] = joined
                waiting.add(each)
    if has_loops:  # The first visits took things for known that later were not.
        reader.named.clear()
        reader.used.clear()
        for start, state in before.items():
            read_block(reader, blocks[start], state)
    return reader


def _script(routine: Routine, steps: list[Step], reader: Reader, shown: set[int] | None) -> Script:
    """Without `shown`, the instructions themselves."""
    said: list[tuple[Said, list[str]]] = []
    comments: list[str] = []
    for step in steps if shown is not None else ():
        comments += [step.note.comment] * bool(step.note.comment)
        for each in reader.said.get(step.address, ()):
            if shown is not None and (not each.register or step.address in shown):
                if said and (both := _as_one(said[-1][0], each)):
                    each, comments = both, said.pop()[1] + comments
                said.append((each, comments))
                comments = []
    lines = [
        Line(
            assignment(each.target, each.value) if each.target else each.value.text,
            " ".join(remarks),
        )
        for each, remarks in said
    ]
    if shown is None:
        lines = [Line(spell(routine, step), step.note.comment) for step in steps]
    if steps[-1].address in reader.questions:
        text, answer = reader.questions[steps[-1].address]
        return Script(lines, Line(text, " ".join(comments)), answer)
    return Script(lines + [Line("", " ".join(comments))] * bool(comments))


def _as_one(first: Said, second: Said) -> Said | None:
    """Two steps of one kind on one place, such as `iny` and `iny`."""
    parts = second.value.parts
    if not (first.target and parts and first.target == second.target == parts[0]):
        return None
    is_alike = first.value.parts and first.value.parts[1] == parts[1]
    if parts[2].number is None or not (is_alike or first.value.number is not None):
        return None
    return second._replace(value=combined(first.value, parts[1], parts[2]))
