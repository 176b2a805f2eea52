"""Play a rule without a console. This is the meaning that the rebuilt cartridge must have."""

from collections import deque
from collections.abc import Iterable
from copy import copy
from typing import Self, assert_never

from subpixel.study.rule.language import (
    COUNTER_LIMIT,
    Action,
    Add,
    AddCount,
    AtLeast,
    AtMost,
    Drag,
    Enter,
    Follow,
    Halve,
    Move,
    Place,
    Quantity,
    Rule,
    Set,
    Step,
)

_MOST_CHANGES = 16  # Of mode in one frame. Only a rule that was edited by hand could go round.


class State:
    """A value for each `Quantity`, under its name."""

    def __init__(self, position: int = 0, speed: int = 0, period: int = 1, clock: int = 0) -> None:
        self.position, self.speed = position, speed
        self._period, self.clock = period, clock
        self.button, self.phase = 0, -1
        self.since_press = self.since_release = self.frames = COUNTER_LIMIT
        self.frames_down = self.frames_up = self.presses = COUNTER_LIMIT

    def __getitem__(self, quantity: Quantity) -> int:
        value: int = getattr(self, quantity)
        return value

    def begin_frame(self, down: bool) -> None:
        self.since_press += self.since_press < COUNTER_LIMIT
        self.since_release += self.since_release < COUNTER_LIMIT
        self.frames += self.frames < COUNTER_LIMIT
        self.phase, self.clock = (self.phase + 1) % self._period, (self.clock + 1) % self._period
        if down:
            self.frames_down += self.frames_down < COUNTER_LIMIT
            if not self.button:
                self.button, self.since_press = 1, 0
                self.presses += self.presses < COUNTER_LIMIT
        else:
            self.frames_up += self.frames_up < COUNTER_LIMIT
            if self.button:
                self.button = self.since_release = 0

    def begin_jump(self) -> None:
        self.frames_down, self.frames_up, self.presses = self.button, 1 - self.button, 1

    def begin_mode(self, *, at_once: bool) -> None:
        self.frames = self.phase = 0 if at_once else -1


class Simulator:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.state = State(rule.start, rule.start_speed, rule.period, rule.start_clock)
        self.frame = 0
        self.went_round = False
        """Some frame changed mode without end, and was cut short. A cartridge would hang."""
        self.mode = rule.modes[0].name
        self._steps = {mode.name: mode.steps for mode in rule.modes}
        self._late_buttons = deque([False] * rule.lag)

    def fork(self) -> Self:
        twin = copy(self)
        twin.state, twin._late_buttons = copy(self.state), copy(self._late_buttons)
        return twin

    def step(self, down: bool) -> int:
        """Play one frame and return the position after it."""
        self.frame += 1
        if (skips := self.rule.skips) and skips[(self.frame - 1) % len(skips)]:
            return self.state.position
        self._late_buttons.append(down)
        self.state.begin_frame(self._late_buttons.popleft())
        for _ in range(_MOST_CHANGES):
            if (change := self._run(self._steps[self.mode])) is None:
                break
            if self.mode == self.rule.modes[0].name:
                self.state.begin_jump()
            self.mode = change.mode
            self.state.begin_mode(at_once=change.at_once)
            if not change.at_once:
                break
        else:
            self.went_round = True
        return self.state.position

    def _run(self, steps: tuple[Step, ...]) -> Enter | None:
        state = self.state
        chain_done = False
        for step in steps:
            if step.otherwise and chain_done:
                continue
            for condition in step.when:
                if (getattr(state, condition.quantity) < condition.value) != condition.below:
                    chain_done = False
                    break
            else:
                chain_done = True
                for action in step.do:
                    if isinstance(action, Enter):
                        return action
                    self._do(action)
        return None

    def _do(self, action: Action) -> None:
        state = self.state
        match action:  # The common ones capture nothing, which is several times as fast.
            case Move():
                state.position += state.speed & -action.grain
            case Add():
                state.speed += action.value
            case Set():
                state.speed = action.value
            case AtMost():
                state.speed = min(state.speed, action.value)
            case AtLeast():
                state.speed = max(state.speed, action.value)
            case Halve(times, round_up):
                state.speed = -(-state.speed >> times) if round_up else state.speed >> times
            case Place(position, keep_fraction):
                kept = self.rule.units - 1 if keep_fraction else 0
                state.position = position & ~kept | state.position & kept
            case Follow(moves):
                state.position += moves[max(0, min(state.speed, len(moves) - 1))]
            case AddCount(counter, every, value):
                state.speed += value * (state[counter] // every)
            case Drag(times):
                state.speed -= state.speed >> times
            case Enter():
                pass
            case _:
                assert_never(action)


def simulate(rule: Rule, buttons: Iterable[bool]) -> list[int]:
    """The position after each frame."""
    simulator = Simulator(rule)
    return [simulator.step(down) for down in buttons]
