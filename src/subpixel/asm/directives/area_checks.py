"""What `.area` refuses, because the game's engine would go wrong with it."""

from itertools import takewhile

from subpixel.asm.directives.level_text import Packer
from subpixel.asm.expressions import evaluate
from subpixel.asm.report import SourceError
from subpixel.asm.symbols import Label
from subpixel.levelfile import Cell, Layer
from subpixel.levelfile.play import ACTOR_NAMES, BLOCK_NAMES, LEAST_COLUMNS, ROWS

_MOST_COLUMNS = 2048  # The camera takes an x of 32,768 px or more for a negative one.


def check_area(packer: Packer) -> None:
    _check_label(packer)
    _check_size(packer)
    level = packer.level
    named = {entry.kind for entry in level.legend.values() if "block" in entry.properties}
    cells = level.cells(lambda kind: kind.name in named)
    for cell in {character: cell for cell, character in cells}.values():
        if name := level.named_block(cell):
            _check_sort(packer, name, cell)


def _check_label(packer: Packer) -> None:
    items = reversed(packer.program.layout.current.items)
    labels = takewhile(lambda item: isinstance(item, Label), items)
    if not any(isinstance(each, Label) and each.locals for each in labels):
        raise SourceError(
            packer.span,
            "this area has no label, so nothing could lead to it",
            'Put the name of its file before it, as in `cave: .area "cave.level"`.',
        )


def _check_size(packer: Packer) -> None:
    level = packer.level
    if level.height != ROWS:
        cause = f"an area has {ROWS} rows, and this map has {level.height}"
        mend = f"{'Remove rows' if level.height > ROWS else 'Add rows of `.`'} at the top."
    elif not LEAST_COLUMNS <= level.width <= _MOST_COLUMNS:
        cause = (
            f"an area has {LEAST_COLUMNS} to {_MOST_COLUMNS:,} columns, "
            f"and this map has {level.width:,}"
        )
        is_wide = level.width > _MOST_COLUMNS
        mend = "Cut it in two." if is_wide else "Add columns, so that it fills the screen."
    else:
        return
    raise packer.text.fault(level.place_of(Cell(0, 0)), cause, mend)


def _check_sort(packer: Packer, name: str, cell: Cell) -> None:
    level, scope = packer.level, packer.program.names.scope
    is_actor = level.kind_at(*cell).layer is Layer.ACTORS
    fits = not isinstance(scope.find(name), Label) and name not in (
        BLOCK_NAMES if is_actor else ACTOR_NAMES
    )
    if fits:
        number = packer.number(name, cell)
        if is_actor and (last := scope.find("FALLER")):
            fits = number <= evaluate(last)
        elif not is_actor and (end := scope.find("next_kind")):
            fits = number % 2 == 0 and number < evaluate(end)
    if not fits:
        raise packer.text.fault(
            level.origin.legend.get(level.rows[cell.row][cell.column]),
            f"`{name}` is not {'an actor' if is_actor else 'a block'}, "
            f"which {level.kind_at(*cell).name} needs",
            "Name one from the list of actors in game/kinds.s, which ends with FALLER."
            if is_actor
            else "Name one that a `block` line defines, such as those in game/kinds.s.",
        )
