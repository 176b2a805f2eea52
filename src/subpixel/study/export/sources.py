"""The source files: a jump, a walk and a check in each language, and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

from jinja2 import Environment, PackageLoader, StrictUndefined

from subpixel.study.designer import TILE, Row
from subpixel.study.export.dialects import DIALECTS, Dialect, camel_case
from subpixel.study.export.program import Program
from subpixel.study.export.vectors import vectors
from subpixel.study.rule.language import Rule
from subpixel.wording import printable

_CHECKS = {"py": "check.py", "mjs": "check.mjs", "h": "check.c", "gd": "check.gd"}
_VECTORS = "vectors.txt"
_TABLE_WIDTH = 88

SOURCE_NAMES = (
    *(f"{part}.{suffix}" for part in ("jump", "walk") for suffix in _CHECKS),
    *_CHECKS.values(),
    _VECTORS,
)

_TEMPLATES = Environment(
    loader=PackageLoader("subpixel.study.export"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["camel_case"] = camel_case
_TEMPLATES.filters["rows"] = lambda items: wrap(", ".join(map(str, items)) + ",", _TABLE_WIDTH)


@dataclass(frozen=True)
class Part:
    """The jump or the walk, with what its header says."""

    rule: Rule
    exact: bool
    figures: Sequence[Row] = ()
    floats: Sequence[Row] = ()


def source_files(game: str, frame_rate: float, jump: Part, walk: Part | None) -> dict[str, str]:
    parts = {"jump": jump, "walk": walk} if walk else {"jump": jump}
    files = {
        f"{name}.{dialect.suffix}": _source(game, frame_rate, part, dialect(name))
        for name, part in parts.items()
        for dialect in DIALECTS
    }
    for name in _CHECKS.values():
        files[name] = _TEMPLATES.get_template(f"{name}.jinja").render(has_walk=bool(walk))
    return files | {_VECTORS: vectors(jump.rule, walk.rule if walk else None)}


def _source(game: str, frame_rate: float, part: Part, dialect: Dialect) -> str:
    program = Program(part.rule, dialect)
    header = _TEMPLATES.get_template("header.jinja").render(
        game=printable(game, " "),
        frame_rate=frame_rate,
        tile=TILE,
        part=part,
        program=program,
        name=dialect.part,
        suffix=dialect.suffix,
    )
    return _TEMPLATES.get_template(f"rule.{dialect.suffix}.jinja").render(
        header="\n".join(f"{dialect.remark} {line}".rstrip() for line in header.splitlines()),
        program=program,
        rule=part.rule,
        name=dialect.part,
        constant=dialect.constant,
        code=lambda lines, levels: "\n".join(dialect.indented(lines, levels)),
    )
