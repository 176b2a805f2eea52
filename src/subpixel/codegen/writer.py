"""The one writer of statements and functions, for every dialect."""

import re
from collections.abc import Iterator

from subpixel.analysis import algebra
from subpixel.analysis.expressions import FALSE, TRUE, Expr
from subpixel.analysis.statements import (
    Assign,
    Block,
    If,
    Origins,
    Repeat,
    Section,
    Statement,
    Stop,
    as_while,
    assigned,
    inner_blocks,
    length,
    read,
    stops,
)
from subpixel.codegen.dialects import PYTHON, Dialect
from subpixel.codegen.movement import Sort
from subpixel.codegen.outline import NOTHING, RETURNED, Function, Names, Outline, in_order
from subpixel.codegen.phrases import Binding, Phrase, Phrases
from subpixel.codegen.wrapping import broken, filled, fits

Line = tuple[str, Origins]
Lines = Iterator[Line]

_NOWHERE: Origins = frozenset()
_DEEP, _LONG = 3, 8
"""The levels and statements that are worth an early return."""
_PLAIN_ASSIGNMENT = re.compile(r"( *)([\w. =]+) = (True|False|0)")


class Writer:
    """A block is given `waiting`, the locals that have yet to be declared. Each is declared in
    the innermost block that holds all of its life, at its first assignment if that can be."""

    def __init__(self, outline: Outline, dialect: Dialect) -> None:
        self._outline, self._dialect = outline, dialect
        self.names = Names(outline, dialect)
        self.phrases = Phrases(outline, dialect, self.names)
        self._function = outline.entries[0]

    def functions(self) -> list[Line]:
        outline, dialect = self._outline, self._dialect
        lines: list[Line] = []
        for each in outline.callees_first() if dialect.declares_first else outline.functions:
            lines += [("", _NOWHERE)] * dialect.gap
            lines += self._whole(each)
        return _gathered(lines) if dialect.assigns_several else lines

    def _whole(self, function: Function) -> Lines:
        dialect, depth, body = self._dialect, self._dialect.depth, function.body
        self._function = function
        own = self.names.enter(function)
        parameters = {self.names[each]: self._is_truth(each) for each in function.parameters}
        gives = self._is_truth(function.result) if function.result else None
        gives = True if self._answers(function) else gives
        if dialect is not PYTHON:
            yield from self._comment(function.sentence, depth)
        default = dialect.default * (function.parameters[-1:] == (self._outline.optional,))
        yield self._line(dialect.head(self.names[function], parameters, gives, default), depth)
        if dialect is PYTHON:
            yield from self._docstring(function.sentence, depth + 1)
        lines = list(self._block(body, depth + 1, own, is_last=not function.result))
        if dialect.unused:
            code = " ".join(text.partition(dialect.remark)[0] for text, _ in lines)
            for name in ("p", *parameters):
                if not re.search(rf"\b{name}\b", code):
                    yield self._line(dialect.unused.format(name), depth + 1)
        yield from lines
        if self._answers(function) and not stops(body):
            yield self._return(depth + 1)
        yield from self._close(depth)

    def _is_truth(self, variable: Expr) -> bool:
        return self.phrases.sort(variable) is Sort.TRUTH

    def _answers(self, function: Function) -> bool:
        return function.can_stop and not self._dialect.has_exceptions

    # Statements

    def _block(self, block: Block, depth: int, waiting: set[Expr], is_last: bool = False) -> Lines:
        """`is_last` says that the function ends where the block does."""
        if not self._dialect.has_braces and all(map(_is_comment, block)):
            yield self._line("pass", depth)
        mentions = [_mentioned(each) & waiting for each in block]
        waiting = set(waiting)
        for at, statement in enumerate(block):
            new = mentions[at] & waiting
            waiting -= new
            inner = _inside(statement, new.difference(*mentions[at + 1 :]))
            if isinstance(statement, Assign) and statement.target not in statement.value.variables:
                inner |= new & {statement.target}
            for each in in_order(new - inner):
                if self._dialect is not PYTHON or each in _unassigned(block[at:])[0]:
                    yield from self._assign(Assign(each, FALSE), depth, is_new=True, is_final=False)
            if at and _is_comment(statement) and depth == self._dialect.depth + 1:
                yield "", _NOWHERE
            if isinstance(statement, Assign) and statement.target is NOTHING:
                yield from self._call(statement, depth)
            elif isinstance(statement, Assign) and statement.target is RETURNED:
                value = self.phrases.value(self._function.result or RETURNED, statement.value)
                yield from self._code("return ", value, self._dialect.end, depth, statement.origins)
            elif isinstance(statement, Assign):
                is_new = statement.target in inner
                is_final = is_new and statement.target not in assigned(block[at + 1 :])
                yield from self._assign(statement, depth, is_new, is_final)
            else:
                is_end = is_last and at == len(block) - 1 and _nesting(block[:at]) < _DEEP
                yield from self._other(statement, depth, inner, is_end)

    def _assign(self, s: Assign, depth: int, is_new: bool, is_final: bool) -> Lines:
        name = self.phrases.name(s.target)
        operator, value = self.phrases.change(s.target, s.value)
        if is_new:
            name = self._dialect.declaration(name, self._is_truth(s.target), is_final)
        yield from self._code(f"{name} {operator} ", value, self._dialect.end, depth, s.origins)

    def _other(self, s: Statement, depth: int, waiting: set[Expr], is_last: bool) -> Lines:
        dialect = self._dialect
        match s:
            case If() if loop := as_while(s):
                yield from self._open("while", loop.value, depth, s.origins | loop.origins)
                yield from self._block(loop.body, depth + 1, waiting)
                yield from self._close(depth)
            case If():
                yield from self._if(s, depth, waiting, is_last)
            case Repeat():
                yield from self._repeat(s, depth, waiting)
            case Stop():
                text = dialect.stop.format(f"0x{s.label:04X}" if s.label >= 0 else s.label)
                yield self._line(text + dialect.end, depth, s.origins)
            case Section():
                yield from self._comment(s.sentence, depth, s.origins)

    def _call(self, s: Assign, depth: int) -> Lines:
        dialect, call = self._dialect, self.phrases.number(s.value)
        if self._answers(self._outline.called[s.value.name]):
            failure = self._line(f"return {dialect.false}{dialect.end}", depth + 1)
            yield from self._guard(self.phrases.negated(call), [failure], depth, s.origins)
        else:
            yield from self._code("", call, dialect.end, depth, s.origins)

    def _if(self, s: If, depth: int, waiting: set[Expr], is_last: bool) -> Lines:
        if is_last and (parts := _early_return(s)):
            test, short, long = parts
            first = list(self._block(short, depth + 1, waiting)) if short else []
            first += [] if stops(short) else [self._return(depth + 1)]
            yield from self._guard(self.phrases.test(test), first, depth, s.origins)
            yield from self._block(long, depth, waiting, is_last)
        elif not s.otherwise:
            then = list(self._block(s.then, depth + 1, waiting, is_last))
            yield from self._guard(self.phrases.test(s.value), then, depth, s.origins)
        else:
            yield from self._chain("if", s, depth, waiting, is_last)
            yield from self._close(depth)

    def _chain(self, word: str, s: If, depth: int, waiting: set[Expr], is_last: bool) -> Lines:
        braces = self._dialect.has_braces
        turned = If(algebra.not_(s.value), s.otherwise, s.then, s.origins)
        can_turn = s.otherwise and (_else_if(turned) or not _else_if(s))
        if can_turn and self.phrases.is_negative(s.value):
            s = turned
        yield from self._open(word, s.value, depth, s.origins)
        yield from self._block(s.then, depth + 1, waiting, is_last)
        if (following := _else_if(s)) and not following.value.variables & waiting:
            for each in s.otherwise[:-1]:
                yield from self._other(each, depth, set(), False)
            yield from self._chain(
                "} else if" if braces else "elif", following, depth, waiting, is_last
            )
        elif s.otherwise:
            yield self._line("} else {" if braces else "else:", depth, s.origins)
            yield from self._block(s.otherwise, depth + 1, waiting, is_last)

    def _repeat(self, s: Repeat, depth: int, waiting: set[Expr]) -> Lines:
        if self._dialect.has_braces:
            yield self._line("do {", depth, s.origins)
            yield from self._block(s.body, depth + 1, waiting)
            yield from self._code("} while (", self.phrases.test(s.value), ");", depth, s.origins)
        else:
            yield from self._open("while", TRUE, depth, s.origins)
            yield from self._block(s.body, depth + 1, waiting)
            is_over = self.phrases.test(algebra.not_(algebra.truth(s.value)))
            leave = self._line("break", depth + 2, s.origins)
            yield from self._guard(is_over, [leave], depth + 1, s.origins)

    # Lines

    def _guard(self, test: Phrase, body: list[Line], depth: int, origins: Origins) -> Lines:
        """An `if` with no `else`."""
        if self._dialect.has_braces and len(body) == 1:
            (text, own), *_ = body
            line = self._line(f"if ({test.text}) {text.lstrip()}", depth, origins | own)
            if fits(line[0]) and not text.lstrip().startswith(("//", *_DECLARING)):
                yield line
                return
        yield from self._open("if", test, depth, origins)
        yield from body
        yield from self._close(depth)

    def _open(self, word: str, test: Expr | Phrase, depth: int, origins: Origins) -> Lines:
        before, after = (f"{word} (", ") {") if self._dialect.has_braces else (f"{word} ", ":")
        phrase = test if isinstance(test, Phrase) else self.phrases.test(test)
        yield from self._code(before, phrase, after, depth, origins)

    def _close(self, depth: int) -> Lines:
        if self._dialect.has_braces:
            yield self._line("}", depth)

    def _return(self, depth: int) -> Line:
        answer = f" {self._dialect.true}" if self._answers(self._function) else ""
        return self._line(f"return{answer}{self._dialect.end}", depth)

    def _code(self, before: str, value: Phrase, after: str, depth: int, origins: Origins) -> Lines:
        lead = self._dialect.indent * depth
        line = lead + before + value.text + after
        if not fits(line) and not self._dialect.has_braces:
            is_call = value.binding is Binding.ATOM
            line = line if is_call else f"{lead}{before}({value.text}){after}"
        for each in broken(line, lead + self._dialect.indent, self._dialect.indent):
            yield each, origins

    def _comment(self, sentence: str, depth: int, origins: Origins = _NOWHERE) -> Lines:
        for each in filled(sentence, f"{self._dialect.indent * depth}{self._dialect.remark} "):
            yield each, origins

    def _docstring(self, sentence: str, depth: int) -> Lines:
        if sentence:
            text = sentence.replace("\\", "/").replace('"', "'")
            for each in filled(f'"""{text}"""', self._dialect.indent * depth):
                yield each, _NOWHERE

    def _line(self, text: str, depth: int, origins: Origins = _NOWHERE) -> Line:
        return self._dialect.indent * depth + text, origins


_DECLARING = ("const ", "let ", "bool ", "int32_t ")
"""A declaration may not be the whole of an `if` without braces."""


def _gathered(lines: list[Line]) -> list[Line]:
    """Neighbours that assign the same 0, True or False become one line."""
    result = lines[:1]
    for text, origins in lines[1:]:
        old, new = (_PLAIN_ASSIGNMENT.fullmatch(each) for each in (result[-1][0], text))
        is_alike = old and new and (old[1], old[3]) == (new[1], new[3])
        if old and is_alike and fits(both := f"{old[1]}{old[2]} = {text.lstrip()}"):
            result[-1] = both, result[-1][1] | origins
        else:
            result.append((text, origins))
    return result


def _is_comment(statement: Statement) -> bool:
    return isinstance(statement, Section) and not statement.name


def _else_if(s: If) -> If | None:
    match s.otherwise:
        case (*before, If() as last) if all(map(_is_comment, before)) and not as_while(last):
            return last
    return None


def _early_return(s: If) -> tuple[Expr, Block, Block] | None:
    """Of an `if` that ends a function: the test of the short way, that way, and the long one."""
    ways = (s.value, s.then, s.otherwise), (algebra.not_(s.value), s.otherwise, s.then)
    for test, short, long in () if _else_if(s) else ways:
        if _nesting(long) >= _DEEP and length(long) >= _LONG + 2 * length(short):
            return test, short, long
    return None


def _nesting(block: Block) -> int:
    """An `elif` is no deeper than its `if`."""
    depths = [0]
    for s in block:
        if isinstance(s, If):
            depths += [1 + _nesting(s.then), (not _else_if(s)) + _nesting(s.otherwise)]
        elif isinstance(s, Repeat):
            depths.append(1 + _nesting(s.body))
    return max(depths)


def _mentioned(statement: Statement) -> set[Expr]:
    return read((statement,)) | assigned((statement,))


def _inside(statement: Statement, own: set[Expr]) -> set[Expr]:
    """Those of its own locals that can be declared within its blocks."""
    loop = as_while(statement) or statement
    if isinstance(loop, Repeat):
        return own - loop.value.variables - _unassigned(loop.body)[0]
    return own - statement.value.variables if isinstance(statement, If) else set()


def _unassigned(block: Block) -> tuple[set[Expr], set[Expr]]:
    """What it may read before it assigns it, and what it assigns on every way."""
    early: set[Expr] = set()
    sure: set[Expr] = set()
    for s in block:
        ways = [_unassigned(each) for each in inner_blocks(s)]
        early |= set().union(*(way[0] for way in ways)) - sure
        if isinstance(s, Assign | If):
            early |= s.value.variables - sure
        sure |= set.intersection(*(way[1] for way in ways)) if ways else assigned((s,))
        if isinstance(s, Repeat):
            early |= s.value.variables - sure
    return early, sure
