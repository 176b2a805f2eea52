"""A search drawn over its level: the way that he went, where else he stood, and where it ended."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from subpixel.console import Snapshot
from subpixel.levels.drawing import draw
from subpixel.levels.solver.game import BLOCK
from subpixel.levels.solver.search import Found
from subpixel.levels.solver.subject import Subject

_STOOD, _WAY, _END, _SHADOW = "#ffd600", "white", "#ff2020", "black"
_GAP = 8  # px
_LAYERS = ("backdrop", "tiles", "actors", "hidden")

Point = tuple[float, float]


def picture_of(subject: Subject, start: Snapshot, found: Found) -> Image.Image:
    """Each area that he stood in. If the last one's text is not known, the console's screen."""
    game = subject.game
    end = game.console.snapshot()
    game.console.restore(start)
    strokes: list[tuple[int, list[Point]]] = [(game.word("area"), [_middle(game.x, game.y)])]
    for frame, held in enumerate(found.buttons, 1):
        game.console.step(held, video=frame == len(found.buttons))
        if not (game.is_steering or game.outcome):
            strokes.append((game.word("area"), []))
        else:
            if strokes[-1][0] != game.word("area"):
                strokes.append((game.word("area"), []))
            strokes[-1][1].append(_middle(game.x, game.y))
    screen, last = Image.fromarray(game.console.screen()), game.word("area")
    game.console.restore(end)
    pictures = []
    for address in dict.fromkeys([area for area, _ in strokes] + sorted(a for a, _ in found.stood)):
        if (level := subject.map_at(address).level) is None:
            pictures += [screen] * (address == last)
            continue
        drawing = draw(level.with_options({"art": "subpixel"}))
        pictures.append(drawing.picture(_LAYERS).convert("RGB"))
        pen = ImageDraw.Draw(pictures[-1])
        for column, row in (cell for area, cell in found.stood if area == address):
            x, y = column * BLOCK, (row + 1) * BLOCK
            pen.rectangle((x, y - 4, x + BLOCK - 1, y - 1), _STOOD, _SHADOW)
        for colour, thickness in ((_SHADOW, 3), (_WAY, 1)):
            for area, points in strokes:
                if area == address and len(points) > 1:
                    pen.line(points, colour, thickness)
        if address == last:
            pen.circle(_middle(game.x, game.y), BLOCK * 0.75, outline=_END, width=3)
    return stacked(pictures)


def stacked(pictures: Sequence[Image.Image]) -> Image.Image:
    width = max(each.width for each in pictures)
    whole = Image.new("RGB", (width, sum(each.height + _GAP for each in pictures) - _GAP))
    top = 0
    for each in pictures:
        whole.paste(each, (0, top))
        top += each.height + _GAP
    return whole


def _middle(x: int, y: int) -> Point:
    return x + BLOCK / 2, y + BLOCK / 2
