"""A specialised program does in its cases what the whole one did, and has lost the rest."""

from dataclasses import replace

import numpy as np

from analysis import scalar
from analysis.generators import PAD, random_program, some_values
from subpixel.analysis import algebra as al
from subpixel.analysis.evaluation import FINISHED, Evaluator, Run
from subpixel.analysis.expressions import FALSE, const, variable
from subpixel.analysis.program import Program
from subpixel.analysis.specialising import Specialiser
from subpixel.analysis.statements import Assign, If, with_values


def outputs_after(program, cases):
    start = Evaluator(cases)
    values = {PAD: cases[PAD]} | {name: start(each) for name, each in program.state.items()}
    run = Run(program.body, values)
    return run.endings, [Evaluator(run.variables)(e).tolist() for e in program.outputs.values()]


def test_it_ends_each_case_as_the_whole_program_does(seeded):
    shorter = 0
    for rng in seeded(80):
        whole = random_program(rng)
        answer = lambda e: const(scalar.CALLED[0]) if e.calls and e.op.name == "CALL" else None  # noqa: E731
        whole = replace(whole, body=with_values(whole.body, lambda e: al.rewritten(e, answer)))  # noqa: B023
        rows = [some_values(rng, [*whole.state, PAD]) for _ in range(rng.choice([3, 40]))]
        cases = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        is_whole = outputs_after(whole, cases)[0] == FINISHED
        if not is_whole.any():
            continue
        cases = {name: each[is_whole] for name, each in cases.items()}
        subject = min((e for each in whole.outputs.values() for e in each.variables), key=str)
        whole = replace(whole, outputs={"subject": subject})
        special = Specialiser(cases, subject, 4, set()).specialised(whole)
        assert outputs_after(special, cases)[1] == outputs_after(whole, cases)[1]
        shorter += len(repr(special.body)) < len(repr(whole.body))
    assert shorter > 40


def test_a_test_of_a_cell_becomes_a_threshold_and_a_rounding_a_number():
    y, speed = variable("y", -4096, 4095), variable("speed", -128, 127)
    is_in_the_floor = al.all_of([al.less(al.mod(y, 8), const(64)), al.less(const(-100), y)])
    landing = Assign(y, al.subtract(y, al.mod(y, 8))), Assign(speed, FALSE)
    body = Assign(y, al.add(y, speed)), If(is_in_the_floor, landing)
    heights, speeds = (each.ravel() for each in np.meshgrid(np.arange(-180, 1), np.arange(64)))
    program = Program(body, {y: y, speed: speed}, {"y": y})
    special = Specialiser({y: heights, speed: speeds}, y, 16, {speed}).specialised(program)
    assert special.body == (body[0], If(al.less(const(-1), y), (Assign(y, FALSE), landing[1])))
