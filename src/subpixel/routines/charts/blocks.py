"""A routine cut into blocks: runs of instructions that are entered only at the top."""

from collections.abc import Mapping

from subpixel.routines.flow import CALLS, Step


def onward(step: Step) -> list[int]:
    """Where it can lead within the routine: first by going on, then by jumping."""
    target = None if step.opcode.mnemonic in CALLS else step.target
    return [step.after] * step.goes_on + ([] if target is None else [target]) + list(step.ways)


def cut(steps: Mapping[int, Step], entry: int) -> dict[int, list[Step]]:
    """By the address of the first instruction of each."""
    ways_in = dict.fromkeys(steps, 0) | {entry: 2}
    for step in steps.values():
        is_plain = step.goes_on and not step.is_branch
        for address in onward(step):
            ways_in[address] = ways_in.get(address, 0) + (1 if is_plain else 2)
    blocks: dict[int, list[Step]] = {}
    for start in (address for address in steps if ways_in[address] != 1):
        block = blocks[start] = [steps[start]]
        while block[-1].goes_on and ways_in.get(block[-1].after) == 1 and block[-1].after in steps:
            block.append(steps[block[-1].after])
    return blocks
