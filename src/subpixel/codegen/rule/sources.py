"""The standing jump and the walk as source files, with test vectors and their checks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from subpixel.analysis import algebra as al
from subpixel.analysis.expressions import const, variable
from subpixel.analysis.statements import Assign, Section
from subpixel.codegen.dialects import Dialect, dialects_for
from subpixel.codegen.movement import Enumeration, Field
from subpixel.codegen.outline import Outline
from subpixel.codegen.rule.falling import Falling
from subpixel.codegen.rule.playing import paths
from subpixel.codegen.rule.program import GROUND, Rule
from subpixel.codegen.rule.sentences import Voice
from subpixel.codegen.sources import TEMPLATES, Source
from subpixel.wording import printable

Row = tuple[str, str]
"""A title, and a figure with its unit."""

_CHECKS = {"py": "check.py", "mjs": "check.mjs", "h": "check.c", "gd": "check.gd"}
_VECTORS = "vectors.txt"
SOURCE_NAMES = (
    *(f"{part}.{suffix}" for part in ("jump", "walk") for suffix in _CHECKS),
    *_CHECKS.values(),
    _VECTORS,
)

_MODE, _MODES = variable("mode", 0, 2), Enumeration(((0, "GROUND"), (1, "AIR")))
_PADS = {".": 0, "A": 1, "R": 1, "L": -1}
_WALKS = (
    "R" + "." * 20,
    "..." + "R" * 90 + "." * 6 + "R" * 5 + ".." + "R" * 12 + "." * 90,
    "L" * 30 + "." * 40,
    "R" * 20 + "L" * 60 + "R" * 60,
)
_OPENING = """\
# Test vectors. A line is a name, a pad for each frame, and the position after each frame.
# The pad is A for the jump's button, R for right, L for left, and a dot for nothing.
# Positions are y or x as the source keeps them, from a start at pixel 0 on flat ground at 0.
"""


@dataclass(frozen=True)
class Part:
    """The jump or the walk, with what its header says."""

    rule: Rule
    exact: bool
    figures: Sequence[Row] = ()
    floats: Sequence[Row] = ()


def source_files(game: str, frame_rate: float, jump: Part, walk: Part | None) -> dict[str, str]:
    """The text of each of `SOURCE_NAMES`, but for those of a walk that is None."""
    parts, files = {"jump": jump, "walk": walk} if walk else {"jump": jump}, {}
    for name, part in parts.items():
        outline = _outline(part.rule)
        for dialect in dialects_for(name):
            facts = {"game": printable(game, " "), "frame_rate": frame_rate, "part": part}
            files[f"{name}.{dialect.suffix}"] = _source(name, outline, dialect, facts)
    for name in _CHECKS.values():
        files[name] = TEMPLATES.get_template(f"rule/{name}.jinja").render(has_walk=bool(walk))
    lines = (line for name, part in parts.items() for line in _vectors(name, part.rule))
    return files | {_VECTORS: _OPENING + "".join(lines)}


def _outline(rule: Rule) -> Outline:
    """A jump has a `mode` too, and a function that begins a fall."""
    body, entries = Voice(rule).annotated(rule.body), []
    if rule.axis == "y":
        falling = Falling.of(rule)
        highest = al.scale(GROUND, rule.units, rule.units * (falling.standing[0] if falling else 0))
        body += (Assign(_MODE, al.less(rule.position, highest)),)
        mode = Field(_MODE, 0, "GROUND while the player stands")
        rule = replace(
            rule,
            fields=(rule.fields[0], mode, *rule.fields[1:]),
            sorts={_MODE: _MODES, **rule.sorts},
        )
        if falling:
            fields = {_MODE: 1, **falling.off_a_ledge}
            setting = tuple(Assign(name, const(value)) for name, value in fields.items())
            entries.append(Section("Begin to fall, as from the top of a jump.", setting, "fall"))
    pixel = variable("pixel", rule.position.low, rule.position.high)
    step = Section(
        f"Play one frame, and return {rule.axis} in whole pixels.",
        (*body, Assign(pixel, al.shr(rule.position, rule.bits))),
        "step",
        parameters=rule.inputs,
        result=pixel,
    )
    return Outline(rule.as_movement(), [step, *entries], optional=GROUND)


def _source(name: str, outline: Outline, dialect: Dialect, facts: dict[str, object]) -> str:
    can_fall = len(outline.entries) > 1
    facts |= {"name": name, "suffix": dialect.suffix, "can_fall": can_fall}
    header = TEMPLATES.get_template("rule/header.jinja").render(facts).splitlines()
    facts["header"] = "\n".join(f"{dialect.remark} {line}".rstrip() for line in header)
    lines = Source(outline, dialect).lines(f"rule/rule.{dialect.suffix}", **facts)
    return "".join(f"{text}\n" for text, _ in lines)


def _vectors(name: str, rule: Rule) -> Iterator[str]:
    scripts = list(_jumps()) if rule.axis == "y" else _WALKS
    played = paths(rule, [[_PADS[pad] for pad in each] for each in scripts])
    for pads, path in zip(scripts, played, strict=True):
        yield f"{name} {pads} {' '.join(map(str, path.tolist()))}\n"


def _jumps() -> Iterator[str]:
    """Single presses, presses in the air, and a wait in which any counter comes to its limit."""
    rng = Random(1)
    yield from (("A" * hold).ljust(90, ".") for hold in (1, 4, 10, 20, 70))
    for wait in range(4):
        stretches = (pad * rng.randint(1, 4 << wait) for pad in "A." * 40)
        yield ("." * wait + "".join(stretches))[:120]
    yield "AAAA" + "." * 260 + "A" * 10 + "." * 60
