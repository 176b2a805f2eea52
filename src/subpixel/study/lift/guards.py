"""Branches that play sent only one way, and that the player's own state decides.

Nothing of the slice is known to lie on their other way, but something might. So each is kept as a
guard, which stops the program there, until that way has been read from the ROM. A forward pass
finds the values that the program could work out with no more state than it has.
"""

from collections.abc import Collection
from typing import NamedTuple

from subpixel.codegen.movement import BUTTONS
from subpixel.isa import OPCODES, Mode
from subpixel.study.lift.slicing import Slice
from subpixel.study.lift.steps import Step, bit_of
from subpixel.study.lift.ticks import ENTRY


class _Known(NamedTuple):
    values: int
    varying: int
    """Those that follow from the state or the pad, and not from fixed bytes alone."""

    def decide(self, uses: int | None) -> bool:
        return uses is not None and not uses & ~self.values


def guards_of(found: Slice, fixed: int, passed_over: Collection[int]) -> set[int]:
    """`fixed` are the cells that never change, and `passed_over` the origins not to guard."""
    graph, moving = found.graph, found.state | bit_of(BUTTONS)
    after: dict[int, _Known] = {}
    decided, guards = set(found.branches), set()
    for head in graph.order:
        values, varying = (moving | fixed | found.inputs, moving) if head == ENTRY else (-1, 0)
        for each in graph.predecessors[head]:
            if each in after:
                values, varying = values & after[each].values, varying | after[each].varying
            elif each not in found.branches:
                values &= ~_assigned_in_loop(found, head)
        known = _Known(values, varying)
        is_reached = all(branch in decided for branch, _ in graph.controls[head])
        for node in graph.blocks[head]:
            step = found.steps[node]
            if is_reached and step.origin not in passed_over and _is_one_way(found, step):
                uses = found.condition_uses(node)
                if known.decide(uses) and (uses or 0) & known.varying:
                    guards.add(node)
            known = _after(found, step, known, is_reached=is_reached)
        is_branch = len(graph.after(head)) > 1 and step.node not in found.in_loops
        if is_reached and is_branch and known.decide(found.condition_uses(step.node)):
            decided.add(head)
        after[head] = known
    return guards


def _after(found: Slice, step: Step, known: _Known, *, is_reached: bool) -> _Known:
    values, varying = known
    needed = found.needed.get(step.node, 0)
    for bit, reads, loads in step.outputs:
        is_pad = bit == step.source_mask and found.stores_the_pad(step)
        uses = bit_of(BUTTONS) if is_pad else found.uses(step, reads, loads)
        is_pad = is_pad or bool(loads and (taken := found.stand_in(step)) and taken.variables)
        values = (
            values | bit if needed & bit or (is_reached and known.decide(uses)) else values & ~bit
        )
        varying = varying | bit if is_pad or (uses or 0) & known.varying else varying & ~bit
    if step.array_store and not needed:
        values &= ~step.array_mask | found.state
    return _Known(values, varying)


def _assigned_in_loop(found: Slice, head: int) -> int:
    *_, loop = found.graph.loops_around(head)
    steps = (found.steps[node] for each in loop.nodes for node in found.graph.blocks[each])
    return sum({bit for step in steps for bit, _, _ in step.outputs})


def _is_one_way(found: Slice, step: Step) -> bool:
    if step.code is None or step.code.is_interrupt or len(found.graph.successors[step.node]) > 1:
        return False
    mode = OPCODES[step.code.opcode].mode
    # A branch to the next instruction has no other way.
    return mode is Mode.INDIRECT or (mode is Mode.RELATIVE and step.code.operand != 0)
