"""Presses, and the positions that the simulator gives for them, to check a port against."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from random import Random

from subpixel.study import scripts
from subpixel.study.find.player import LONGEST_JUMP
from subpixel.study.rule.language import Rule
from subpixel.study.rule.simulator import Simulator, simulate
from subpixel.study.scripts import Script, script

_HOLDS = (1, 4, 10, 20, 70)
_LONG_WAIT = 260
"""Frames in which every counter reaches its limit."""
_WALKS = (
    "R" + "." * 20,
    "..." + "R" * 90 + "." * 6 + "R" * 5 + ".." + "R" * 12 + "." * 90,
    "L" * 30 + "." * 40,
    "R" * 20 + "L" * 60 + "R" * 60,
)

_OPENING = """\
# Test vectors. A line is a name, a pad for each frame, and the position after each frame.
# The pad is A for the jump's button, R for right, L for left, and a dot for nothing.
# Positions are y or x as the source keeps them, from a start at pixel 0 on flat ground at 0.
"""


def vectors(jump: Rule, walk: Rule | None) -> str:
    lines = [
        _line("jump", "".join(".A"[down] for down in buttons), simulate(jump, buttons))
        for buttons in _jump_scripts(jump)
    ]
    if walk:
        lines += [_line("walk", pads, list(_walked(walk, pads))) for pads in _WALKS]
    return _OPENING + "".join(lines)


def _walked(rule: Rule, pads: str) -> Iterator[int]:
    """A rule knows only forwards. The turn sits between it and the pad, after the lag."""
    player = Simulator(replace(rule, lag=0, skips=()))
    late, x, facing = deque("." * rule.lag), rule.start, "R"
    for pad, skipped in zip(pads, cycle(rule.skips or (False,))):
        if not skipped:
            late.append(pad)
            if (seen := late.popleft()) != "." and player.state.speed < rule.grain:
                facing = seen
            before = player.state.position
            stride = player.step(seen == facing) - before
            x += stride if facing == "R" else -stride
        yield x


def _jump_scripts(rule: Rule) -> Iterator[Script]:
    airtime, random = _airtime(rule), Random(1)
    yield from (scripts.held(hold, airtime + 4) for hold in _HOLDS)
    for wait in range(4):
        yield (False,) * wait + scripts.pressing_again(random, airtime)
    yield script(4, _LONG_WAIT, 10, airtime)


def _airtime(rule: Rule) -> int:
    player, left = Simulator(rule), False
    while player.frame < LONGEST_JUMP and not (left and player.mode == rule.modes[0].name):
        player.step(True)
        left = left or player.mode != rule.modes[0].name
    return max(player.frame, 12)


def _line(name: str, pads: str, positions: list[int]) -> str:
    return f"{name} {pads} {' '.join(map(str, positions))}\n"
