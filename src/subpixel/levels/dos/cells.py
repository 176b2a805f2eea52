"""What a cell of the game is in our words, and the cell for each of our kinds."""

from subpixel.levelfile import Level
from subpixel.levels.dos import ROWS
from subpixel.levels.dos.grid import FIRST_BEHIND, HOLDING, TUFT, Grid
from subpixel.levels.dos.settings import number

BYTE = "dos.byte"
"""The property of a legend's entry that keeps the stored cell."""

CODES = range(0xE0, 0xF0)
"""Over a block they say what it holds. In pairs at a pipe's mouth they say where it leads."""

_WAY_OUT = 0xE7

_PLAIN = {
    ord(" "): "sky",
    ord("I"): "stone",
    ord("J"): "brick",
    ord("K"): "spring",
    ord("?"): "prize",
    ord("@"): "used",
    ord("$"): "hidden-prize",
    ord("*"): "coin",
    ord("="): "spikes",
    ord("0"): "pipe-top-left",
    ord("1"): "pipe-top-right",
    ord("2"): "pipe-left",
    ord("3"): "pipe-right",
    0x80: "walker",
    0x81: "leaper",
    0x82: "leaper",
    0x83: "walker",
    0x84: "biter",
    0x85: "biter",
    0x86: "biter",
    0x87: "spiny",
    0x88: "shell",
    0x89: "shell",
    0x8A: "shell",
    0xB0: "lift",
    0xB1: "faller",
    0xE0: "power-up",
    0xE1: "life",
    0xE2: "shield",
    **dict.fromkeys(range(0xE3, 0xED), "coins"),
    0xED: "poison",
    TUFT: "tuft",
}
_PALMS = {0xF4: "bush-left", 0xF5: "bush-right", 0xF6: "trunk", 0xF9: "tree", 0xFA: "tree-top"}
_SCENERY = {1: "water", 2: "tree", 3: "wall", 4: "lava", 5: "lava"}
"""What `#` and `%` are, by design."""

_STORED = {
    **{kind: cell for cell, kind in reversed(_PLAIN.items())},
    **dict.fromkeys(("grass", "earth"), ord("A")),
    **dict.fromkeys(("ledge", "hill"), ord("C")),
    **dict.fromkeys(("tree-top", "tree", "trunk"), 0xF0),
    **dict.fromkeys(("bush-left", "bush-right"), TUFT),
    **dict.fromkeys(("flag", "pole"), 0xFE),
    "exit": _WAY_OUT,
}


def kind_of(grid: Grid, x: int, y: int, design: int) -> str:
    cell, above = grid[x, y], grid[x, y - 1]
    if cell in CODES and (role := _pipe_code(grid, x, y)):
        return role
    if cell in _PLAIN:
        return _PLAIN[cell]
    if 0 < cell < FIRST_BEHIND:
        return "earth" if y == 0 or 0 < above < FIRST_BEHIND else "grass"
    if FIRST_BEHIND <= cell <= 26 or cell in b"abcdef":
        return "hill" if FIRST_BEHIND + 3 <= cell <= 26 else "ledge"
    if cell in HOLDING:
        return "earth" if cell in b"ABCD" else "stone"
    return _scenery(cell, design, is_top=above != cell) or "mark"


def rises(grid: Grid, x: int, y: int) -> bool:
    """Whether this is a lift that goes up and down. One beside a wall sets off away from it."""
    return _PLAIN.get(grid[x, y]) == "lift" and HOLDING.isdisjoint((grid[x - 1, y], grid[x + 1, y]))


def _scenery(cell: int, design: int, *, is_top: bool) -> str | None:
    if cell in b"#%":
        return _SCENERY.get(design)
    if cell == 0xFE:  # A sign that points to the exit. A flag would end the level here.
        return "wall" if is_top else "trunk"
    if cell == 0xF0:
        return {1: "trunk", 2: "tree-top" if is_top else "tree"}.get(design)
    return _PALMS.get(cell) if design == 1 else None


def _pipe_code(grid: Grid, x: int, y: int) -> str | None:
    beside = grid[x, y + 1], grid[x, y - 1]
    if ord("0") in beside and grid[x + 1, y] in CODES:
        return "exit" if grid[x, y] == _WAY_OUT else "door"
    return "mark" if ord("1") in beside else None


def stored_columns(level: Level) -> list[bytes]:
    """The bytes of a level's map, each column with its bottom cell first."""
    if level.height != ROWS:
        raise level.origin.fault(
            level.origin.rows[0] if level.origin.rows else None,
            f"this map has {level.height} rows, and the game's have {ROWS}",
            "Add or remove rows at the top.",
        )
    cells = {}
    for character, entry in level.legend.items():
        with level.origin.blame(level.origin.legend.get(character)):
            given = entry.properties.get(BYTE)
            cells[character] = number(given) if given else _STORED.get(entry.kind, ord(" "))
    return [bytes(cells[each] for each in column) for column in zip(*level.rows[::-1], strict=True)]


def unstored_kinds(level: Level) -> list[str]:
    """Those in the map for which the game has no cell."""
    entries = (level.legend[each] for each in dict.fromkeys("".join(level.rows)))
    return sorted({e.kind for e in entries if BYTE not in e.properties and e.kind not in _STORED})
