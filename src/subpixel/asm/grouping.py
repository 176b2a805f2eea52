"""Expressions that ca65 groups in another way. Pasted here, they would change in silence."""

from subpixel.asm.lines import Span

_CA65_RANKS = {**dict.fromkeys(["*", "/", "&", "^", "<<", ">>"], 2), "+": 1, "-": 1, "|": 1}


def ca65_differs(left: str | None, sign: str, right: str | None) -> bool:
    """`left` and `right` are the outermost operators of the two sides, unless in brackets."""
    if left == "!":  # In ca65 it takes in all that follows.
        return True
    if (rank := _CA65_RANKS.get(sign)) is None:
        return False
    return _CA65_RANKS.get(left or "", 3) < rank or _CA65_RANKS.get(right or "", 3) <= rank


def grouping_note(span: Span) -> str:
    line = span.as_typed().line
    call = line.caller.span.line if line.caller and line.origins else None
    given = f", with its values from {call.path}:{call.number}," if call else ""
    return (
        f"{line.path}:{line.number}: ca65 would group `{span.quoted()}`{given} in another way. "
        "Add brackets to say which is meant."
    )
