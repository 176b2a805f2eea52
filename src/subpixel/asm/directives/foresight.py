"""The least that a macro or a repeat will expand to, so that too much is refused before the work.

Only what is sure counts: nothing in a condition, and no repeat whose count is still to be worked
out. The rest is accounted for as it is read.
"""

from collections.abc import Collection, Sequence

from subpixel.asm import limits
from subpixel.asm.directives.blocks import END_MACRO, END_REPEAT, MACRO, REPEAT
from subpixel.asm.expressions import Expression
from subpixel.asm.feeds import Macro, Size, after_labels
from subpixel.asm.lines import END, Line
from subpixel.asm.literals import number_in
from subpixel.asm.program import Program
from subpixel.asm.symbols import Constant


def least_of_call(program: Program, macro: Macro, depth: int = 0) -> Size:
    if (scope := program.names.scope) not in macro.least:
        macro.least[scope] = Size(0, 0)  # For a macro that calls itself, which the depth will stop.
        if depth < limits.NESTING:
            macro.least[scope] = least_of(program, macro.body, macro.parameters, depth + 1)
    return macro.least[scope]


def least_of(
    program: Program, body: Sequence[Line], parameters: Collection[str], depth: int = 0
) -> Size:
    """For one reading of these lines."""
    lines, characters = Size.of(body)
    times = [1]  # For each open block, how often its lines are sure to be run.
    unknown = set(parameters)
    for line in body:
        word, *rest = line.tokens[after_labels(line.tokens) :]
        keyword = word.lower()
        if keyword in (".endif", *END_MACRO, *END_REPEAT):
            times = times[:-1] or [0]
        elif keyword.startswith(".if") or keyword in MACRO:
            times.append(0)
        elif keyword in (".scope", ".proc", ".endscope", ".endproc"):
            break  # Names may mean something else from here on.
        elif keyword in REPEAT:
            times.append(times[-1] * _plain_count(program, rest, unknown))
            unknown.update(rest[2:])
        else:
            inner = Size.of([line] if len(times) > 1 else [])
            if times[-1] and word in program.macros and word not in parameters:
                called = least_of_call(program, program.macros[word], depth)
                inner = Size(inner.lines + called.lines, inner.characters + called.characters)
            lines += times[-1] * inner.lines
            characters += times[-1] * inner.characters
    return Size(lines, characters)


def _plain_count(program: Program, tokens: list[str], unknown: Collection[str]) -> int:
    """That of a repeat if it is one number or one constant, and else 0."""
    if tokens[0] == END or tokens[1] not in (END, ",") or tokens[0] in unknown:
        return 0
    found = program.names.scope.find(tokens[0])
    count: Expression | None = number_in(tokens[0])
    if isinstance(found, Constant) and not found.is_counter:
        count = found.expression
    return count if isinstance(count, int) and 0 <= count <= limits.EXPANDED_LINES else 0
