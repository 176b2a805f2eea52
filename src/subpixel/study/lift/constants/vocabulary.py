"""The words from which a constant's name is made: its cases, and then its job.

Up is negative, and speeds across are as seen going right.
"""

import re

JOBS = {
    "LAUNCH_SPEED": (-1, "the jump's velocity at take-off"),
    "SECOND_JUMP_SPEED": (-1, "the velocity of a double jump"),
    "RISE_SPEED": (-1, "a steady rise"),
    "BOUNCE_SPEED": (-1, "a velocity upwards that no button gives"),
    "CUT_SPEED": (-1, "the jump cut: the fastest rise once the button is let go"),
    "RISE_CAP": (-1, "the fastest rise"),
    "THRUST": (-1, "a push upwards"),
    "PULL": (1, "gravity"),
    "FALL_CAP": (1, "terminal velocity"),
    "FALL_SPEED": (1, "a steady fall"),
    "FALL_START_SPEED": (1, "the velocity with which a fall begins"),
    "LEAST_FALL_SPEED": (1, "the slowest fall"),
    "START_SPEED": (1, "the velocity of a first step"),
    "ACCELERATION": (1, "gained while steering"),
    "TOP_SPEED": (1, "the fastest that steering goes"),
    "RELEASE_SPEED": (1, "the most that is kept once steering ends"),
    "PUSH_SPEED": (1, "a velocity across that no steering gives"),
    "FRICTION": (-1, "deceleration with no steering"),
    "SKID": (-1, "deceleration while steering the other way"),
    "BRAKE": (-1, "deceleration from above the top speed"),
    "STOP_BELOW": (1, "the player stops dead below this"),
    "COYOTE_FRAMES": (1, "coyote time: a jump still works so long after a ledge"),
    "PRESS_REMEMBERED": (1, "the jump buffer: an early press counts for so long"),
    "HOLD_LIMIT": (1, "holding the button counts for so long"),
    "JUMP_FRAMES": (1, "a time in a jump"),
    "AIR_FRAMES": (1, "a time in the air"),
    "BOUNCE_FRAMES": (1, "a time in a bounce"),
    "TIMER_FRAMES": (1, "a time"),
    "X_SPEED": (1, "a number for the speed across"),
    "Y_SPEED": (1, "a number for the vertical speed"),
}
"""The sign and the meaning of each."""
CASES = {
    "AIR": "in the air",
    "RUN": "when running",
    "WALK": "when walking",
    "FAST": "at speed",
    "HELD": "while the button is held",
    "RELEASED": "once the button is let go",
    "RISING": "while rising",
    "FALLING": "while falling",
    "UP": "with Up held",
    "DOWN": "with Down held",
    "LEFT": "going left",
}
EDGES = {
    "FROM": "from this speed on",
    "BELOW": "below this speed",
    "AFTER": "from this count on",
    "UNTIL": "until this count",
}
"""A threshold is named after the constant that it guards, less any `_SPEED`."""

_STEMS = "|".join(job.removesuffix("_SPEED") for job in JOBS)
_NAME = re.compile(
    f"(({'|'.join(CASES)})_)*({'|'.join(JOBS)}|({_STEMS})_({'|'.join(EDGES)}))"
    r"(_[0-9]+)?(_TABLE_[0-9]+)?"
)


def could_be_given(name: str) -> bool:
    """To a constant of some game, or to an entry of its table.

    >>> [could_be_given(each) for each in ("RUN_LAUNCH_FROM", "PULL_TABLE_3", "GRAVITY")]
    [True, True, False]
    """
    return _NAME.fullmatch(name) is not None
