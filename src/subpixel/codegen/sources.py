"""A movement as source files: a player and a terrain in each language, and a pygame example."""

import json
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from subpixel.analysis.algebra import substituted
from subpixel.analysis.expressions import Op, Table, const
from subpixel.analysis.statements import Assign, walk
from subpixel.codegen.dialects import DIALECTS, PYTHON, Dialect
from subpixel.codegen.movement import Enumeration, Movement, Sort
from subpixel.codegen.outline import BUTTON_NAMES, Outline
from subpixel.codegen.wrapping import filled, fits
from subpixel.codegen.writer import Line, Writer
from subpixel.console.region import frame_rate

SOURCE_NAMES = (
    *(f"{part}.{each.suffix}" for each in DIALECTS for part in ("player", "terrain")),
    "play.py",
)

TEMPLATES = Environment(
    loader=PackageLoader("subpixel.codegen"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def source_files(movement: Movement, dialects: Iterable[Dialect] = DIALECTS) -> dict[str, str]:
    """The text of each of `SOURCE_NAMES` that is in these languages."""
    outline, files = Outline(movement), {}
    for dialect in dialects:
        source, suffix = Source(outline, dialect), dialect.suffix
        lines = source.lines(f"player.{suffix}")
        files[f"player.{suffix}"] = "".join(f"{text}\n" for text, _ in lines)
        files[f"terrain.{suffix}"] = source.render(f"terrain.{suffix}")
        if dialect is PYTHON:
            files["play.py"] = source.render("play.py")
    return files


def python_lines(movement: Movement) -> list[Line]:
    """Each line of `player.py`, with the origins of its statement."""
    return Source(Outline(movement), PYTHON).lines("player.py")


class Source:
    """What the templates of one language ask for. A program's has all but its functions."""

    def __init__(self, outline: Outline, dialect: Dialect) -> None:
        self._dialect, self._outline, self._movement = dialect, outline, outline.movement
        self._writer = Writer(outline, dialect)
        self._functions = self._writer.functions()

    def lines(self, name: str, /, **more: object) -> list[Line]:
        """Of that template, and then of the functions."""
        nowhere: frozenset[int] = frozenset()
        head = self.render(name, **more).splitlines()
        tail = self._dialect.last_line.splitlines()
        return [*((t, nowhere) for t in head), *self._functions, *((t, nowhere) for t in tail)]

    def render(self, name: str, /, **more: object) -> str:
        movement, names, phrases = self._movement, self._writer.names, self._writer.phrases
        start = {each.variable: const(each.start) for each in movement.fields}
        start |= {each.variable: const(each.value) for each in movement.constants}
        axes = {"x": movement.x, "y": movement.y}
        fields = [
            {
                "name": names[each.variable],
                "start": phrases.value(each.variable, const(each.start)).text,
                "type": "bool" if phrases.sort(each.variable) is Sort.TRUTH else "",
                "meaning": each.meaning,
            }
            for each in movement.fields
        ]
        return TEMPLATES.get_template(f"{name}.jinja").render(
            movement=movement,
            level=movement.level,
            rate=f"{frame_rate(movement.region):.1f}",
            names=names,
            fields=fields,
            tables={names[each]: self._entries(each) for each in self._outline.tables},
            cases={names[each]: each[0] for each in self._outline.cases},
            buttons=[(name, 1 << bit) for bit, name in enumerate(BUTTON_NAMES)],
            axes={axis: phrases.number(e).text for axis, e in axes.items()},
            stored={each["name"] for each in fields},
            start={axis: substituted(e, start).low for axis, e in axes.items()},
            can_stop=self._outline.can_stop,
            helpers=phrases.helpers,
            kinds=sorted(phrases.kinds),
            groups=phrases.groups,
            comment=self._comment,
            noted=self._noted,
            listed=self._listed,
            quoted=_quoted,
            **more,
        )

    def _entries(self, table: Table) -> list[str]:
        """By their names, if they are cases of what the table gives a value to."""
        users = (
            each.target
            for each in walk(self._movement.body)
            if isinstance(each, Assign)
            and each.value.op is Op.LOOKUP
            and each.value.args[0] is table
        )
        phrases = self._writer.phrases
        sort = next(
            (s for s in map(phrases.sort, users) if isinstance(s, Enumeration)), Sort.NUMBER
        )
        return [phrases.number(const(each), sort).text for each in table.values]

    def _comment(self, text: str) -> str:
        return "\n".join(filled(text, f"{self._dialect.remark} "))

    def _noted(self, code: str, note: str, depth: int = 0) -> str:
        """With the note after it, or above it where there is no room."""
        lead, remark = self._dialect.indent * depth, self._dialect.remark
        above = filled(note, f"{lead}{remark} ")
        if len(above) == 1 and fits(line := f"{lead}{code}  {above[0].lstrip()}"):
            return line
        return "\n".join([*above, lead + code])

    def _listed(self, before: str, items: Iterable[Any], after: str) -> str:
        text = ", ".join(map(str, items))
        if fits(before + text + after):
            return before + text + after
        return "\n".join([before, *filled(f"{text},", self._dialect.indent), after.lstrip(",")])


def _quoted(text: str, is_c: bool = False) -> str:
    """As a string in any of the languages. In C, two question marks may begin a trigraph."""
    literal = json.dumps(text, ensure_ascii=False)
    return literal.replace("??", "?\\?").replace("??", "?\\?") if is_c else literal
