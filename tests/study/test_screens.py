"""Games that keep x within one screen, and count the screens apart."""

from types import SimpleNamespace

import numpy as np
import pytest

from subpixel.analysis.evaluation import Evaluator
from subpixel.analysis.expressions import variable
from subpixel.analysis.program import Program
from subpixel.study.lift.readable import _with_screens

X, COUNT = variable("x"), variable("count")
WALK = np.concatenate([np.arange(250, 520, 3), np.arange(520, 240, -2)])


def xs_along_the_walk(counts):
    def state(_, *, after):
        frames = slice(1, None) if after else slice(-1)
        return {X: WALK[frames] % 256, COUNT: counts[frames]}

    program = Program((), {X: X, COUNT: COUNT}, {"x": X})
    x = _with_screens(program, SimpleNamespace(state=state)).outputs["x"]
    return Evaluator({X: WALK % 256, COUNT: counts})(x).tolist()


@pytest.mark.parametrize("first", [0, 7])
def test_x_runs_on_from_the_first_screen(first):
    assert xs_along_the_walk(first + WALK // 256) == WALK.tolist()


def test_a_count_that_only_ever_rises_is_not_the_screen():
    assert xs_along_the_walk(np.maximum.accumulate(WALK // 256)) == (WALK % 256).tolist()
