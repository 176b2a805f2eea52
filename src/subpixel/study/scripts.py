"""The press scripts of the experiments: frame by frame, whether one button is down."""

from itertools import chain, cycle
from random import Random

from subpixel.presses import Button, Presses

Script = tuple[bool, ...]

REPORTED_HOLDS = (1, 2, 4, 7, 10, 13, 17, 20, 26, 70)

_KEPT_DOWN = 0.2
"""How often the last press is kept down until about the landing."""
_JUMPS_IN_A_ROW = 5


def script(*stretches: int, frames: int = 0) -> Script:
    """Down for the first count, up for the next, and so on; then up until `frames`."""
    held = [down for count, down in zip(stretches, cycle((True, False))) for _ in range(count)]
    return tuple(held + [False] * (frames - len(held)))


def presses(buttons: Script, button: Button) -> Presses:
    return Presses(bytes(button * down for down in buttons))


def held(hold: int, settle: int) -> Script:
    """One press, and `settle` frames from its start for what follows."""
    return script(hold, frames=max(settle, hold + 4))


def pressing_again(random: Random, airtime: int) -> Script:
    """A jump, more presses in the air and maybe past the landing, and time to come down."""
    stretches = [random.randint(1, random.randint(1, max(airtime * 2 // 3, 1)))]
    longest = random.choice((2, 4, 8, 16))
    end = random.randint(airtime // 2, airtime + 8)
    while sum(stretches) < end or len(stretches) == 1:
        stretches += [random.randint(1, longest), random.randint(1, longest + 4)]
    if random.random() < _KEPT_DOWN:
        stretches[-1] += airtime * 2 // 3
    return script(*stretches, frames=sum(stretches) + airtime)


def jumps_in_a_row(random: Random, airtime: int) -> Script:
    """A game may count jumps, or gather a fraction from one to the next."""
    holds = [random.randint(1, 24) for _ in range(_JUMPS_IN_A_ROW)]
    jumps = (script(hold, frames=max(airtime, hold) + random.randint(1, 8)) for hold in holds)
    return tuple(chain.from_iterable(jumps))
