"""Subjects made from the lessons' parts, whose addresses are known without a search."""

from pathlib import Path

import subpixel
from subpixel import Button, Cartridge, Console
from subpixel.asm import assemble_file
from subpixel.study.find.position import Position
from subpixel.study.lab import Axis, Lab
from subpixel.study.lift import lift
from subpixel.study.subject import Subject
from subpixel.study.walking import tracks

LESSONS = Path(subpixel.__file__).parent / "lessons"
FEEL = Path(__file__).with_name("feel.s")


def subject(source=FEEL, **defines):
    assembly = assemble_file(source, defines=defines)
    console = Console(Cartridge.from_bytes(assembly.data))
    console.step(frames=60, video=False)
    lab = Lab(console)

    def addresses(name, count):
        return tuple(range(assembly.symbols[name], assembly.symbols[name] + count))

    wraps = "wrap_round" in assembly.symbols
    y = Position(addresses("y_position", 3), (256,) * 3, 256, 1)
    x = Position(addresses("x_position", 3 - wraps), (256,) * (3 - wraps), 256, 1)
    across = Axis(Button.RIGHT, x)
    whole = lift(console, x, y)
    return Subject(lab, Axis(Button.A, y), across, tuple(tracks(lab, across, y)), whole)
