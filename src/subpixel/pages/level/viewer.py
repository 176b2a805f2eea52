"""The page that pans and zooms over a level, in one file. `web/areas.js` describes its data."""

from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from subpixel.console.playback import Progress
from subpixel.levelfile import KINDS, Cell, Entry, Layer, Level
from subpixel.levels import Drawing, Feel, Reach, Reacher
from subpixel.levels.areas import identity
from subpixel.levels.pngs import png_bytes
from subpixel.pages.html import built, render

_BUILT = Path(__file__).parent / "built"
_PATH_STEP = 3  # frames
_MOST_JUMP_ROWS = 100_000  # A jump may fall through every row, and the page holds each jump.


@dataclass(frozen=True)
class Area:
    level: Level
    looks: Mapping[str, Drawing]
    """By the name of the variant, or "" for none. The first is shown first."""


def viewer_page(
    areas: Sequence[Area],
    *,
    layers: Collection[Layer] = tuple(Layer),
    grey: bool = False,
    feel: Feel | None = None,
    chosen: Cell | None = None,
    progress: Progress | None = None,
) -> str:
    if feel:
        _check_jumps([area.level for area in areas])
    numbers = {identity(area.level): number for number, area in enumerate(areas)}
    data = [
        _area(area, numbers) | {"reaches": _reaches(area.level, feel, progress)} for area in areas
    ]
    return render(
        "level.html",
        name=areas[0].level.name,
        layers={layer: layer in layers for layer in Layer},
        grey=grey,
        feel=feel,
        data={"areas": data, "chosen": chosen or areas[0].level.start},
        style=built(_BUILT / "page.css"),
        script=built(_BUILT / "page.js"),
    )


def _check_jumps(levels: Sequence[Level]) -> None:
    if sum(len(each.standing_cells()) * each.height for each in levels) > _MOST_JUMP_ROWS:
        cause = (
            "has too many jumps for a page: the cells to stand in, times the rows, "
            f"come to over {_MOST_JUMP_ROWS:,}"
        )
        raise levels[0].origin.fault(
            None, cause, "Write a .png, of the one jump that --from names."
        )


def _area(area: Area, numbers: Mapping[str, int]) -> dict[str, object]:
    level = area.level
    links = level.links.items()
    return {
        "name": level.name,
        "rows": level.rows,
        "start": level.start,
        "legend": [(character, _meaning(entry)) for character, entry in level.legend.items()],
        "links": [(door, (numbers[identity(level, to.file)], to.door)) for door, to in links],
        "looks": [
            {"name": name, "cell": drawing.cell_size, "layers": _layers(drawing)}
            for name, drawing in area.looks.items()
        ],
    }


def _meaning(entry: Entry) -> str:
    properties = str(entry).removeprefix(entry.kind).strip()
    return f"{entry.kind}: {KINDS[entry.kind].meaning}" + (f" ({properties})" if properties else "")


def _layers(drawing: Drawing) -> dict[str, str]:
    files = {layer: png_bytes(drawing.picture([layer]), compress_level=3) for layer in Layer}
    return {
        layer: f"data:image/png;base64,{b64encode(png).decode()}" for layer, png in files.items()
    }


def _reaches(level: Level, feel: Feel | None, progress: Progress | None) -> dict[str, object]:
    """From every cell that can be stood in, so that the page need not know the rule."""
    if feel is None:
        return {}
    reacher, reaches = Reacher(level, feel), dict[str, object]()
    for done, cell in enumerate(cells := level.standing_cells()):
        if progress:
            progress(f"Jumping in {level.name}", done, len(cells))
        reaches[f"{cell.column},{cell.row}"] = _shapes(reacher.reach(cell))
    return reaches


def _shapes(reach: Reach) -> dict[str, object]:
    paths = ((*path[::_PATH_STEP], path[-1]) for path in reach.paths)
    return {
        "passed": _runs(reach.passed),
        "landings": _runs(reach.landings),
        "paths": "".join("M" + " ".join(f"{x:.2f} {y:.2f}" for x, y in path) for path in paths),
    }


def _runs(cells: Collection[Cell]) -> list[tuple[int, int, int]]:
    """Column, row and length."""
    in_order = enumerate(sorted(cells, key=lambda cell: cell[::-1]))
    runs = groupby(in_order, key=lambda each: (each[1].row, each[1].column - each[0]))
    return [(*run[0][1], len(run)) for run in (list(group) for _, group in runs)]
