"""A rule in plain sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_never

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
    Rule,
    Set,
    SpeedChange,
    Step,
    chains,
)
from subpixel.study.wording import frames
from subpixel.wording import listed

_JUMPS = {"second": "the second jump", "early": "an early second jump"}
MODES = {
    "ground": "on the ground",
    "wind_up": "of the wind-up",
    "air": "in the air",
    "fall": "of the fall",
    "recovery": "of the recovery",
    "held_recovery": "of a recovery that began with the button down",
    **{f"{key}_wind_up": f"of the wind-up to {jump}" for key, jump in _JUMPS.items()},
    **{f"{key}_air": f"of {jump}" for key, jump in _JUMPS.items()},
    **{f"{key}_fall": f"of the fall from {jump}" for key, jump in _JUMPS.items()},
}
"""Each name that a mode may have, with how its frames are spoken of."""
_KEEPING = ", keeping the fraction of a pixel"
_COUNTED = {
    Quantity.FRAMES: "spent in the air",
    Quantity.FRAMES_DOWN: "that {} has been held in this jump",
    Quantity.FRAMES_UP: "that {} has been let go in this jump",
    Quantity.SINCE_PRESS: "since {} was pressed",
    Quantity.SINCE_RELEASE: "since {} was let go",
}


@dataclass(frozen=True)
class Paragraph:
    opening: str
    steps: tuple[str, ...]


@dataclass(frozen=True)
class Voice:
    """Puts one rule into words."""

    rule: Rule
    button: str
    vertical: bool

    def paragraphs(self) -> tuple[Paragraph, ...]:
        found = []
        for mode in self.rule.modes:
            steps = tuple(" ".join(map(self.sentence, chain)) for chain in chains(mode.steps))
            place = MODES[mode.name] if self.vertical else "of the walk"
            found.append(Paragraph(f"Each frame {place}{', in order' * (len(steps) > 1)}:", steps))
        if self.rule.lag:
            late = f"All of this sees {self.button} {frames(self.rule.lag)} late."
            found.append(Paragraph(late, ()))
        if skips := self.rule.skips:
            idle = f"In {frames(sum(skips))} of every {len(skips)}, none of this happens."
            found.append(Paragraph(idle, ()))
        return tuple(found)

    def sentence(self, step: Step) -> str:
        parts = ["otherwise"] if step.otherwise else []
        if step.when:
            parts.append("if " + listed(list(self._conditions(step))))
        first, last = step.do[0], step.do[-1]
        if isinstance(first, Place):
            put_back = f"put the player back on top of it, at rest{_KEEPING * first.keep_fraction}"
            actions = [self._action(first) if isinstance(last, Enter) else put_back]
        elif isinstance(first, Set) and isinstance(last, Enter):
            start = f"entry {first.value}" if self.rule.table else self._speed(first.value)
            actions = [f"take off at {start}", *map(self._action, step.do[1:-1])]
        else:
            actions = list(map(self._action, step.do))
        text = ", ".join([*parts, listed(actions)])
        return f"{text[0].upper()}{text[1:]}.{self._sequel(last)}"

    def _sequel(self, action: Action) -> str:
        match action:
            case Enter(mode, at_once) if mode.endswith("air"):
                return f" The steps {MODES[mode]} begin {'at once' if at_once else 'next frame'}."
            case Enter(mode) if mode.endswith("recovery"):
                return f" The steps {MODES[mode]} follow."
            case Enter("ground", True):
                return " The next jump may start in the same frame."
        return ""

    def _speed(self, value: int) -> str:
        """In pixels, and as the game's own fraction where the decimal is not exact."""
        pixels = abs(value) / self.rule.units
        text = f"{pixels:.3g}"
        exact = "" if float(text) == pixels else f" ({abs(value)}/{self.rule.units})"
        return f"{text}{exact} px a frame"

    def _velocity(self, value: int) -> str:
        if self.vertical:
            return (
                self._speed(value) + (" upwards" if value < 0 else " downwards") if value else "0"
            )
        return self._speed(value) + " backwards" * (value < 0) if value else "0"

    def _action(self, action: Action) -> str:
        if self.rule.table and isinstance(action, Add | Set | AtMost | AtLeast):
            return _in_the_table(action)
        if isinstance(action, SpeedChange):
            return self._speed_change(action)
        match action:
            case Move(1):
                return "move by the speed"
            case Move(self.rule.units):
                return "move by the speed, rounded down to whole pixels"
            case Move(grain):
                return f"move by the speed, rounded down to 1/{self.rule.units // grain} px"
            case Follow(moves):
                unit = "px" if self.rule.units == 1 else f"1/{self.rule.units} px"
                return f"move by this entry of the table, in {unit}: {', '.join(map(str, moves))}"
            case Place(_, keep_fraction):
                return "land" + _KEEPING * keep_fraction
            case Enter(mode):
                return f"begin the steps {MODES[mode]}"
            case _:
                assert_never(action)

    def _speed_change(self, action: SpeedChange) -> str:
        match action:
            case Add(0):
                return "keep the speed as it is"
            case Add(value):
                verbs = ("push up", "pull down") if self.vertical else ("slow down", "speed up")
                return f"{verbs[value > 0]} by {self._speed(value)}"
            case Set(value):
                return f"set the speed to {self._velocity(value)}"
            case AtMost() | AtLeast():
                return self._limit(action)
            case Halve(times, round_up):
                part = "a half" if times == 1 else f"1/{1 << times}"
                return f"cut the speed to {part}, rounded {'up' if round_up else 'down'}"
            case AddCount(counter, every, value):
                span = "frame" if every == 1 else frames(every)
                counted = _COUNTED.get(counter, "counted").format(self.button)
                return f"{self._speed_change(Add(value))} for every {span} {counted}"
            case Drag(times):
                return f"take 1/{1 << times} off the speed"
            case _:
                assert_never(action)

    def _limit(self, limit: AtMost | AtLeast) -> str:
        speed = self._speed(limit.value)
        if isinstance(limit, AtMost):
            if limit.value > 0:
                return f"limit the {'fall' if self.vertical else 'speed'} to {speed}"
            if limit.value == 0 and self.vertical:
                return "stop any fall"
            return f"keep the speed at {self._velocity(limit.value)} or below"
        if limit.value == 0:
            return "stop any rise" if self.vertical else "keep the speed from going below 0"
        if self.vertical:
            return (
                f"cut any faster rise to {speed}" if limit.value < 0 else f"fall at least {speed}"
            )
        return f"keep the speed at {self._velocity(limit.value)} or above"

    def _conditions(self, step: Step) -> Iterator[str]:
        """Two limits on one quantity are said as one range."""
        lows = {c.quantity: c.value for c in step.when if not c.below}
        highs = {c.quantity: c.value for c in step.when if c.below}
        for condition in step.when:
            quantity = condition.quantity
            both = quantity in lows and quantity in highs
            if not (
                both and (span := self._range(quantity, lows[quantity], highs[quantity], step))
            ):
                yield self._condition(condition, step)
            elif condition.below:
                yield span

    def _range(self, quantity: Quantity, low: int, high: int, step: Step) -> str | None:
        if quantity in (Quantity.PHASE, Quantity.CLOCK):
            return self._beats(quantity, low, high)
        if quantity is Quantity.SPEED and self.rule.table:
            return f"the entry is one of {low} to {high - 1}"
        if quantity is Quantity.FRAMES:
            which = f"frame {high}" if high == low + 1 else f"one of frames {low + 1} to {high}"
            return f"this is {which} {self._place_of(step)}"
        if quantity is Quantity.SPEED and self.vertical and high == 0:
            return f"the player is rising at {self._speed(low)} or less"
        if quantity is Quantity.SPEED and self.vertical and high < 0:
            return f"the rise is faster than {self._speed(high)} but at most {self._speed(low)}"
        return None

    def _beats(self, quantity: Quantity, low: int, high: int) -> str:
        which = f"frame {high}" if high == low + 1 else f"one of frames {low + 1} to {high}"
        whose = "in the air" if quantity is Quantity.PHASE else "on the game's clock"
        return f"this is {which} of every {self.rule.period} {whose}"

    def _place_of(self, step: Step) -> str:
        return MODES[next(mode.name for mode in self.rule.modes if _has(mode, step))]

    def _condition(self, condition: Condition, step: Step) -> str:
        """Each quantity has a phrase for "at least" and one for "below", and simpler ones for 1."""
        button, value = self.button, condition.value
        span = frames(value)
        match condition.quantity:
            case Quantity.SPEED:
                phrases = self._speed_phrases(value)
            case Quantity.POSITION:
                phrases = (_depth(value, self.rule, step), "the player is above the ground")
            case Quantity.BUTTON:
                phrases = (f"{button} is held", f"{button} is not held")
            case Quantity.SINCE_PRESS | Quantity.SINCE_RELEASE:
                verb = "pressed" if condition.quantity is Quantity.SINCE_PRESS else "let go"
                when = "in this frame" if value == 1 else f"in the last {span}"
                phrases = (f"{button} was not {verb} {when}", f"{button} was {verb} {when}")
            case Quantity.FRAMES:
                place = self._place_of(step)
                phrases = (
                    f"{span} {place} {'has' if value == 1 else 'have'} passed",
                    f"this is {'the first frame' if value == 1 else 'among the first ' + span}"
                    f" {place}",
                )
            case Quantity.FRAMES_UP if value == 1:
                phrases = (
                    f"{button} has been let go since take-off",
                    f"{button} has been held since take-off",
                )
            case Quantity.FRAMES_DOWN | Quantity.FRAMES_UP:
                state = "held" if condition.quantity is Quantity.FRAMES_DOWN else "let go"
                phrases = (
                    f"{button} has been {state} for {span} or more of this jump",
                    f"{button} has been {state} for under {span} of this jump",
                )
            case Quantity.PHASE | Quantity.CLOCK as quantity:
                phrases = (
                    self._beats(quantity, value, self.rule.period),
                    self._beats(quantity, 0, value),
                )
            case Quantity.PRESSES:
                pressed = f"{button} has been pressed"
                phrases = (
                    f"{pressed} {value} times or more in this jump",
                    f"{pressed} under {value} times in this jump",
                )
            case _:
                assert_never(condition.quantity)
        return phrases[condition.below]

    def _speed_phrases(self, value: int) -> tuple[str, str]:
        speed = self._speed(value)
        if self.rule.table:
            return f"the entry is {value} or later", f"the entry is before {value}"
        if not self.vertical:
            if value == 1:
                return "the player is moving", "the player is still"
            velocity = self._velocity(value)
            return f"the speed is {velocity} or more", f"the speed is under {velocity}"
        if value == 0:
            return "the player is not rising", "the player is rising"
        if value == 1:
            return "the player is falling", "the player is not falling"
        if value < 0:
            return f"any rise is {speed} or less", f"the rise is faster than {speed}"
        return f"the fall is {speed} or more", f"any fall is slower than {speed}"


def _has(mode: Mode, step: Step) -> bool:
    return any(each is step for each in mode.steps)


def _in_the_table(action: Add | Set | AtMost | AtLeast) -> str:
    if isinstance(action, Add):
        return (
            "go on to the next entry" if action.value == 1 else f"go on by {action.value} entries"
        )
    verbs = {Set: "go to", AtMost: "go no further than", AtLeast: "skip ahead to"}
    return f"{verbs[type(action)]} entry {action.value}"


def _depth(level: int, rule: Rule, step: Step) -> str:
    is_named = not rule.table and any(each.quantity is Quantity.SPEED for each in step.when)
    who, pixels = "" if is_named else "the player ", level // rule.units
    if pixels == 0:
        return f"{who}has {'passed' if level > rule.start else 'reached'} the ground"
    depth = f"{pixels} px into the ground" if pixels > 0 else f"within {-pixels} px of the ground"
    return f"{who}is {depth}"
