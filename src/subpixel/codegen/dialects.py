"""How each language spells what the writer has to say. The base class is what most share."""

import keyword
import re
from collections.abc import Mapping, Sequence


class Dialect:
    suffix: str
    indent = "    "
    remark = "//"
    reserved: frozenset[str]
    """Words that no name of the game's may be."""
    has_braces = True
    has_chains = False
    """Whether `a < b < c` compares b with both."""
    assigns_several = False
    """Whether to write `a = b = 0`."""
    has_exceptions = True
    """If not, a function that can stop returns whether it came to its end."""
    shifts_negatives = True
    declares_first = False
    """Whether a function must come before its callers."""
    depth = 1
    """Of a method's first line."""
    gap = 1
    """Blank lines before a method."""
    last_line = ""

    end = ";"
    true, false = "true", "false"
    and_, or_, not_ = "&&", "||", "!"
    equal, unequal = "==", "!="
    choice = "{test} ? {then} : {otherwise}"
    to_truth = "bool({})"
    member = ""
    """Without one, the subject is compared with each value."""
    not_member = ""
    in_group = "{subject} in {group}"
    field = "{}"
    axis = "{}"
    constant = "{}"
    kind = "{}"
    button = "{}"
    arithmetic = "{}"
    """Of min, max and abs."""
    helper = "{}"
    terrain: str
    stop: str
    unused = ""
    default = " = 0"
    """What makes a parameter optional."""

    def spelled(self, name: str) -> str:
        """Of a variable or a function."""
        return name

    def head(
        self, name: str, parameters: Mapping[str, bool], gives: bool | None, default: str
    ) -> str:
        """Each parameter has whether it is a truth, and so has `gives` if there is a result.

        `default` follows the last parameter.
        """
        raise NotImplementedError

    def call(self, name: str, arguments: Sequence[str]) -> str:
        return f"{self.field.format(name)}({', '.join(arguments)})"

    def declaration(self, name: str, is_truth: bool, is_final: bool) -> str:
        """Of a local, up to its `=`."""
        return name


class Python(Dialect):
    suffix = "py"
    remark = "#"
    reserved = frozenset([*keyword.kwlist, "self", "len"])
    has_braces = False
    has_chains = assigns_several = True
    end = ""
    true, false = "True", "False"
    and_, or_, not_ = "and", "or", "not "
    choice = "{then} if {test} else {otherwise}"
    member, not_member = "{subject} in ({values})", "{subject} not in ({values})"
    field = axis = "self.{}"
    terrain = "self.terrain.at({})"
    stop = "raise Unexplored({})"
    default = "=0"

    def head(
        self, name: str, parameters: Mapping[str, bool], gives: bool | None, default: str
    ) -> str:
        return f"def {name}({', '.join(['self', *parameters])}{default}):"


class JavaScript(Dialect):
    suffix = "mjs"
    indent = "  "
    reserved = frozenset(
        re.findall(
            r"\w+",
            """arguments await break case catch class const constructor continue debugger default
            delete do else enum eval export extends false finally for function if implements import
            in instanceof interface let new null package private protected public return static
            super switch this throw true try typeof undefined var void while with yield""",
        )
    )
    last_line = "}"
    equal, unequal = "===", "!=="
    to_truth = "Boolean({})"
    member, not_member = "[{values}].includes({subject})", "![{values}].includes({subject})"
    in_group = "{group}.includes({subject})"
    field = axis = "this.{}"
    arithmetic = "Math.{}"
    terrain = "this.terrain.at({})"
    stop = "throw new Unexplored({})"

    def spelled(self, name: str) -> str:
        return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda found: found[1].upper(), name)

    def head(
        self, name: str, parameters: Mapping[str, bool], gives: bool | None, default: str
    ) -> str:
        return f"{name}({', '.join(parameters)}{default}) {{"

    def declaration(self, name: str, is_truth: bool, is_final: bool) -> str:
        return f"{'const' if is_final else 'let'} {name}"


class C(Dialect):
    suffix = "h"
    reserved = frozenset(
        re.findall(
            r"\w+",
            """auto bool break case char const continue default do double else enum extern false
            float for goto if inline int long register restrict return short signed sizeof static
            struct switch true typedef union unsigned void volatile while
            asm linux unix p init stop unexplored""",
        )
    )
    has_exceptions = False
    declares_first = True
    depth = 0
    last_line = "\n#endif"
    to_truth = "({}) != 0"
    in_group = "player_in_{group}({subject})"
    field, axis = "p->{}", "player_{}(p)"
    kind, button = "TERRAIN_{}", "BUTTON_{}"
    terrain = "terrain_at(p->terrain, {})"
    stop = "return player_stop(p, {})"
    unused = "(void){};"

    def __init__(self, subject: str) -> None:
        """Every name begins with the subject's, such as "player"."""
        self._subject, self.constant = subject, f"{subject.upper()}_{{}}"
        self.arithmetic = self.helper = f"{subject}_{{}}"

    def head(
        self, name: str, parameters: Mapping[str, bool], gives: bool | None, default: str
    ) -> str:
        declared = (self.declaration(*each, False) for each in parameters.items())
        typed = ", ".join([f"{self._subject.title()} *p", *declared])
        kind = "void" if gives is None else "bool" if gives else "int32_t"
        return f"static inline {kind} {self._subject}_{name}({typed}) {{"

    def call(self, name: str, arguments: Sequence[str]) -> str:
        return f"{self._subject}_{name}({', '.join(['p', *arguments])})"

    def declaration(self, name: str, is_truth: bool, is_final: bool) -> str:
        return f"{'bool' if is_truth else 'int32_t'} {name}"


class GDScript(Dialect):
    suffix = "gd"
    indent = "\t"
    remark = "#"
    reserved = frozenset(
        re.findall(
            r"\w+",
            """and as assert await break breakpoint class class_name const continue elif else enum
            extends false for func if in is match namespace not null or pass preload return self
            signal static super trait true var void when while yield INF NAN PI TAU
            call connect float floori free get int new notification reference script set
            stop unexplored""",
        )
    )
    has_braces = False
    has_exceptions = False
    shifts_negatives = False
    depth = 0
    gap = 2
    end = ""
    and_, or_, not_ = "and", "or", "not "
    choice = "{then} if {test} else {otherwise}"
    member, not_member = "{subject} in [{values}]", "{subject} not in [{values}]"
    kind = "Terrain.{}"
    terrain = "terrain.at({})"
    stop = "return stop({})"

    def head(
        self, name: str, parameters: Mapping[str, bool], gives: bool | None, default: str
    ) -> str:
        typed = ", ".join(
            f"{n}: {'bool' if is_truth else 'int'}" for n, is_truth in parameters.items()
        )
        kind = "void" if gives is None else "bool" if gives else "int"
        return f"func {name}({typed}{default}) -> {kind}:"

    def declaration(self, name: str, is_truth: bool, is_final: bool) -> str:
        return f"var {name}: {'bool' if is_truth else 'int'}"


PYTHON = Python()


def dialects_for(subject: str) -> tuple[Dialect, ...]:
    return PYTHON, JavaScript(), C(subject), GDScript()


DIALECTS = dialects_for("player")
