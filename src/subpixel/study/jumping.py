"""Experiments on the jump: which scripts to play, until a rule predicts what it has not seen."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from random import Random

import numpy as np

from subpixel.study import scripts
from subpixel.study.evidence import Evidence, Trial, flight
from subpixel.study.find.player import LONGEST_JUMP
from subpixel.study.fit.again import second_launches
from subpixel.study.fit.choice import best
from subpixel.study.fit.jump import fit_jump
from subpixel.study.fit.questions import open_questions
from subpixel.study.lab import Axis, Lab, Tether
from subpixel.study.rule.language import Rule
from subpixel.study.scripts import Script, script
from subpixel.study.skips import WATCHED, find_skips, without_skips

_ROUNDS = 4
_RANDOM_SCRIPTS = 24
_MASHES = 8
_LONG_FALL = 70
_SHORT_RECOVERY, _LONGEST_RECOVERY = 4, 128
_HELD_THROUGHOUT = script(LONGEST_JUMP)
_STAGGER = range(0, WATCHED.stop, 5)


def airtime(lab: Lab, axis: Axis, presses: Script = _HELD_THROUGHOUT) -> int:
    """Frames from the press until the player is down again."""
    trial = lab.trial(axis, presses + (False,) * (LONGEST_JUMP - len(presses)))
    above = flight(trial.positions // axis.position.units)
    return above.stop if above else 0


class JumpLearner:
    """Plays, fits, and goes on asking until a rule predicts what it has not seen."""

    def __init__(self, lab: Lab, axis: Axis) -> None:
        staggered = (lab.trial(axis, script(0, wait, 12, frames=WATCHED.stop)) for wait in _STAGGER)
        self._skips = find_skips([np.diff(trial.positions, prepend=0) for trial in staggered])
        self._lab, self._axis = lab, replace(axis, skips=self._skips)
        self._random, self._longest = Random(0), airtime(lab, self._axis)
        self._settle = self._longest + 12

        plain = self._first_evidence()
        falls = () if axis.position.is_drawn else (_long_fall(lab, self._axis, self._longest),)
        self._evidence = replace(plain, trials=plain.trials + falls)
        self._fit = fit_jump(self._evidence)
        # Putting the player back may upset a game, and then the ordinary jumps must do alone.
        if falls and not self._fit.exact and (fit := fit_jump(plain, self._fit.programs)).exact:
            self._evidence, self._fit = plain, fit
        for _ in range(_ROUNDS):
            questions = open_questions(self._fit.rule, self._evidence) if self._fit.exact else []
            asked = [buttons + (False,) * self._settle for buttons in questions]
            if not self._fit.exact or not self._learn(asked + self._random_scripts()):
                break

    @property
    def rule(self) -> Rule:
        return replace(self._fit.rule, skips=self._skips)

    def learn_from(self, mistakes: Iterable[Script]) -> bool:
        """Fit again with scripts that the rule got wrong. True if a new one explains them too."""
        if not self._fit.exact:
            return False
        played = [without_skips(buttons, self._skips) for buttons in mistakes]
        prompt = [buttons[buttons.index(True) :] for buttons in played if True in buttons]
        before = self._fit
        if not (self._learn(dict.fromkeys(played + prompt)) and self._fit.exact):
            self._fit = replace(before, exact=False)
        return self._fit.exact

    def _learn(self, chosen: Iterable[Script]) -> bool:
        """Whether the scripts were a surprise."""
        fit, new = self._fit, self._trials(chosen)
        self._evidence = replace(self._evidence, trials=self._evidence.trials + new)
        if all(self._evidence.is_given_by(fit.rule, trial) for trial in new):
            return False
        self._fit = best(
            [fit_jump(self._evidence, fit.programs), replace(fit, exact=False, cost=0)]
        )
        return True

    def _first_evidence(self) -> Evidence:
        lab, axis, settle = self._lab, self._axis, self._settle
        hop = next(script(n) for n in (3, 10, LONGEST_JUMP) if airtime(lab, axis, script(n)))
        landing = airtime(lab, axis, hop)
        first = scripts.holds_to_fit(settle) + self._random_scripts()
        first += self._presses_around(hop, landing)
        if ready := self._end_of_a_long_recovery(hop, landing):
            first += self._presses_around(hop, ready)
        evidence = lab.evidence(axis, self._trials(first))
        if not second_launches(evidence):
            return evidence
        double = script(len(hop), landing // 2, len(hop))
        more = [*scripts.presses_in_the_air(len(hop), landing, 2 * settle)]
        landing = airtime(lab, axis, double)
        more += self._presses_around(double, landing)
        return replace(evidence, trials=evidence.trials + self._trials(more))

    def _presses_around(self, jump: Script, end: int) -> list[Script]:
        mashes = (scripts.mashing(self._random, jump, end, self._settle) for _ in range(_MASHES))
        return [*scripts.presses_near_landing(jump, end, self._settle), *mashes]

    def _end_of_a_long_recovery(self, hop: Script, landing: int) -> int | None:
        """The first frame on which a press is heard again, if that is well after the landing."""

        def is_heard(frame: int) -> bool:
            again = hop + script(0, frame - len(hop), len(hop), landing)
            return bool(self._lab.trial(self._axis, again).positions[frame:].min() < 0)

        frames = range(max(landing, len(hop)) + _SHORT_RECOVERY, landing + _LONGEST_RECOVERY)
        if not frames or is_heard(frames[0]) or not is_heard(frames[-1]):
            return None
        return frames[bisect_left(frames, True, key=is_heard)]

    def _trials(self, chosen: Iterable[Script]) -> tuple[Trial, ...]:
        return tuple(self._lab.trial(self._axis, buttons) for buttons in chosen)

    def _random_scripts(self) -> list[Script]:
        return [scripts.pressing_again(self._random, self._longest) for _ in range(_RANDOM_SCRIPTS)]


def _long_fall(lab: Lab, axis: Axis, longest: int) -> Trial:
    """Keep a falling player at the top of the jump, to meet a cap that no jump reaches."""
    pixels = lab.trial(axis, script(longest)).positions // axis.position.units
    top, height = int(pixels.argmin()), int(pixels.min())
    buttons = script(longest, frames=top + _LONG_FALL)
    return lab.tethered_trial(axis, buttons, Tether(top, height, breaks_at=height // 2))
