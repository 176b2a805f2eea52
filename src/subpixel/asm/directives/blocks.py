"""The words that open and close blocks of lines."""

from collections.abc import Iterable

from subpixel.asm.lines import Span
from subpixel.asm.parser import Directive, Parser
from subpixel.asm.report import SourceError

MACRO, END_MACRO = (".macro", ".mac"), (".endmacro", ".endmac", ".endm")
REPEAT, END_REPEAT = (".repeat", ".rept"), (".endrepeat", ".endrep", ".endr")


def stray(closer: Span, opener: str) -> SourceError:
    message = f"`{closer.quoted()}` has no `{opener}` above it"
    return SourceError(closer, message, f"Remove it, or start the block with `{opener}`.")


def strays(closers: Iterable[str], opener: str) -> dict[str, Directive]:
    """A block that is taken whole takes its closer too, so one that is run has no block."""

    def refuse(parser: Parser) -> None:
        raise stray(parser.head(), opener)

    return dict.fromkeys(closers, refuse)
