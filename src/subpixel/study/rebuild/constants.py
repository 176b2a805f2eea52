"""Name the numbers of a rule by the part that they play, and say their units."""

from dataclasses import dataclass
from itertools import count

from subpixel.study.rule.language import (
    DOWN,
    PRESSED,
    UP,
    Add,
    AddCount,
    AtLeast,
    AtMost,
    Condition,
    Enter,
    Place,
    Quantity,
    Rule,
    Set,
    Step,
    at_least,
    below,
)

_HELD = {DOWN, below(Quantity.FRAMES_UP, 1)}
_LET_GO = {UP, at_least(Quantity.FRAMES_UP, 1), below(Quantity.SINCE_RELEASE, 1)}
_WAITS = {"ground": "RECOVERY_TIME", "recovery": "RECOVERY_TIME", "up": "WIND_UP_TIME"}
"""By the last word of a mode's name."""
_RISING = below(Quantity.SPEED, 0)

_CHANGES_OF_SPEED = (
    *("LAUNCH_SPEED", "RISE_SPEED", "SECOND_JUMP_SPEED", "CUT_SPEED", "THRUST", "APEX"),
    *("PULL", "HELD_PULL", "RELEASED_PULL", "RISING_PULL", "FALLING_PULL"),
    *("FALL_START_SPEED", "LEAST_FALL_SPEED", "FALL_CAP"),
    *("START_SPEED", "ACCELERATION", "TOP_SPEED", "RELEASE_SPEED", "FRICTION", "STOP", "BRAKE"),
)
ROLES = (
    *_CHANGES_OF_SPEED,
    *("FADE", "HOLD_LIMIT", "PRESS_REMEMBERED", "RECOVERY_TIME", "WIND_UP_TIME"),
    *("ENTRIES_A_FRAME", "TURNING_ENTRY", "JUMP_PERIOD", "WALK_PERIOD"),
    *("LANDING_DEPTH", "JUMPING_DEPTH", "NEARLY_DOWN_DEPTH", "RESTING_DEPTH"),
    *(
        f"{change.removesuffix('_SPEED')}_{guard}"
        for change in _CHANGES_OF_SPEED
        for guard in ("BELOW", "FROM", "BEAT", "PRESSES", "UNTIL", "AFTER")
    ),
)
"""Every name that a constant of any rule can have, less the number that tells two apart."""


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    unit: str


class Constants:
    """The constants of one rule, in the order in which the source first asks for them."""

    def __init__(self, rule: Rule, *, vertical: bool) -> None:
        self.rule = rule
        self.vertical = vertical
        self.table: list[Constant] = []
        self.length = "px" if rule.units == 1 else f"1/{rule.units} px"

    def for_action(self, action: Add | Set | AtMost | AtLeast, step: Step) -> str:
        if action.value == 0:
            return "0"
        if self.rule.table:
            role = "ENTRIES_A_FRAME" if isinstance(action, Add) else "TURNING_ENTRY"
            return self.named(role, action.value, "entries of the table")
        unit = f"{self.length} a frame" + " per frame" * isinstance(action, Add)
        return self.named(self._role(action, step), action.value, unit)

    def for_count(self, action: AddCount) -> str:
        unit = f"{self.length} a frame per frame, for every {action.every} counted"
        return self.named("FADE", action.value, unit)

    def for_condition(self, condition: Condition, step: Step) -> str:
        quantity, value = condition.quantity, condition.value
        if quantity is Quantity.POSITION:
            return self.named(_depth_role(step), value, f"{self.length} below the standing pixel")
        subject = self._subject(step)
        if quantity is Quantity.SPEED:
            if value in (0, 1):
                return str(value)
            if self.rule.table:
                return self.named("TURNING_ENTRY", value, "entries of the table")
            name = f"{subject}_{'BELOW' if condition.below else 'FROM'}"
            return self.named(name, value, f"{self.length} a frame")
        if quantity in (Quantity.PHASE, Quantity.CLOCK):
            return self.named(f"{subject}_BEAT", value, "frames into the period")
        if quantity is Quantity.PRESSES:
            return self.named(f"{subject}_PRESSES", value, "presses")
        if isinstance(step.do[-1], Enter):
            mode = next(each.name for each in self.rule.modes if step in each.steps)
            waits = _WAITS.get(mode.rpartition("_")[2], "SECOND_JUMP_UNTIL")
            name = "PRESS_REMEMBERED" if quantity is Quantity.SINCE_PRESS else waits
        elif condition.below and self.vertical and _is_held(step):
            name = "HOLD_LIMIT"
        else:
            name = f"{subject}_{'UNTIL' if condition.below else 'AFTER'}"
        return self.named(name, value, "frames")

    def named(self, role: str, value: int, unit: str) -> str:
        """The role's name, numbered if another value has it."""
        for number in count(1):
            name = role if number == 1 else f"{role}_{number}"
            constant = Constant(name, value, unit)
            if all(other.name != name for other in self.table):
                self.table.append(constant)
            if constant in self.table:
                break
        return name

    def _subject(self, step: Step) -> str:
        action = step.do[0]
        if isinstance(action, Add | Set | AtMost | AtLeast):
            return self._role(action, step).removesuffix("_SPEED")
        return "CUT" if self.vertical else "BRAKE"

    def _role(self, action: Add | Set | AtMost | AtLeast, step: Step) -> str:
        if not self.vertical:
            return _walking_role(action, step)
        if isinstance(action, Add):
            return "THRUST" if action.value < 0 else self._pull_role(step)
        if isinstance(step.do[-1], Enter) and not isinstance(step.do[0], Place):
            return "LAUNCH_SPEED"
        return _jumping_speed_role(action, step)

    def _pull_role(self, step: Step) -> str:
        pulls = [a for a in self.rule.actions() if isinstance(a, Add) and a.value > 0]
        if len(pulls) == 1:
            return "PULL"
        if _is_held(step):
            return "HELD_PULL"
        if _LET_GO.intersection(step.when):
            return "RELEASED_PULL"
        if _RISING in step.when:
            return "RISING_PULL"
        return "FALLING_PULL" if at_least(Quantity.SPEED, 0) in step.when else "PULL"


def _depth_role(step: Step) -> str:
    if isinstance(step.do[0], Place):
        return "LANDING_DEPTH"
    return "JUMPING_DEPTH" if isinstance(step.do[0], Set) else "NEARLY_DOWN_DEPTH"


def _is_held(step: Step) -> bool:
    return bool(_HELD.intersection(step.when))


def _jumping_speed_role(action: Set | AtMost | AtLeast, step: Step) -> str:
    falling_fast = any(
        c.quantity is Quantity.SPEED and not c.below and c.value > 0 for c in step.when
    )
    resets = isinstance(action, Set) and falling_fast and len(step.when) == 1
    resets |= isinstance(action, Set) and step.otherwise and not step.when
    if action.value > 0 and (isinstance(action, AtMost) or resets):
        return "FALL_CAP"
    if action.value > 0 and isinstance(action, AtLeast):
        return "LEAST_FALL_SPEED"
    if _LET_GO.intersection(step.when):
        return "CUT_SPEED"
    if action.value >= 0:
        return "FALL_START_SPEED" if action.value else "APEX"
    if PRESSED in step.when:
        return "SECOND_JUMP_SPEED"
    return "CUT_SPEED" if isinstance(action, AtLeast) else "RISE_SPEED"


def _walking_role(action: Add | Set | AtMost | AtLeast, step: Step) -> str:
    if isinstance(action, Add):
        return "ACCELERATION" if action.value > 0 else "FRICTION"
    if action.value == 0:
        return "STOP"
    if _LET_GO.intersection(step.when):
        return "RELEASE_SPEED"
    return "TOP_SPEED" if isinstance(action, AtMost) or step.when == (DOWN,) else "START_SPEED"
