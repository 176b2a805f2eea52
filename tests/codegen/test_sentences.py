"""A rule's sentences say what it does."""

import pytest

from subpixel.analysis import algebra as al
from subpixel.analysis.expressions import FALSE, const, variable
from subpixel.analysis.statements import Assign, If
from subpixel.codegen.movement import Field
from subpixel.codegen.rule.program import DOWN, GROUND, Rule, position_on
from subpixel.codegen.rule.sentences import Voice

Y, SPEED, TIMER = position_on("y", 16), variable("speed", -512, 511), variable("timer")
DEPTH = al.total([(Y, 1), (GROUND, -16)])


def said(*statements, way=1):
    """Of a player who is on the way up at 2 px a frame. With `way` -1 the speed grows upwards."""
    fields = Field(Y, 0, ""), Field(SPEED, -32 * way, ""), Field(TIMER, 0, "")
    never = If(al.less(const(200), TIMER), statements)
    rule = Rule("y", 16, (Assign(Y, al.total([(Y, 1), (SPEED, way)])), never), fields)
    first, *others = Voice(rule, "A").paragraphs()
    assert first.steps[0] == "Move by the speed."
    return " ".join(others[0].steps if others else first.steps[1:])


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (al.less(SPEED, FALSE), "the player is rising"),
        (al.less(const(-1), SPEED), "the player is not rising"),
        (al.less(SPEED, const(64)), "the speed is under 4 px a frame downwards"),
        (al.less(SPEED, const(-32)), "the speed is over 2 px a frame upwards"),
        (al.less(const(63), SPEED), "the speed is 4 px a frame downwards or more"),
        (al.less(DEPTH, FALSE), "the player is above the ground"),
        (al.less(const(15), DEPTH), "the player is 1 px or more into the ground"),
        (al.less(const(-97), DEPTH), "the player is within 6 px of the ground"),
        (al.is_zero(DOWN), "A is not held"),
        (al.less(TIMER, const(5)), '"timer" is under 5'),
        (al.is_zero(al.mod(TIMER, 2)), "(timer & 3) == 0"),
    ],
)
def test_a_condition(test, words):
    assert said(If(test, (Assign(TIMER, FALSE),))) == f'If {words}, set "timer" to 0.'


@pytest.mark.parametrize(
    ("target", "value", "words"),
    [
        (SPEED, al.add(SPEED, 4), "pull down by 0.25 px a frame"),
        (SPEED, al.add(SPEED, -3), "push up by 0.188 (3/16) px a frame"),
        (SPEED, const(-48), "set the speed to 3 px a frame upwards"),
        (SPEED, al.shr(SPEED, 1), "set the speed to speed >> 1"),
        (Y, al.scale(GROUND, 16), "put the player on the ground"),
        (Y, al.subtract(Y, SPEED), "move back by the speed"),
        (Y, al.add(Y, -16), "move up by 1 px"),
    ],
)
def test_an_action(target, value, words):
    assert said(Assign(target, value)).endswith(f", {words}.")


def test_a_speed_that_grows_upwards_is_told_the_right_way_up():
    pull = If(al.less(FALSE, SPEED), (Assign(SPEED, al.add(SPEED, -4)),))
    assert said(pull, way=-1) == "If the player is rising, pull down by 0.25 px a frame."
