"""What drawing a level costs at 300 columns and at 3,000: CPU time, and the peak of traced memory.

Pillow's own buffers are not traced.
"""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import subpixel
from subpixel.levels import Feel, convert_level, open_level
from subpixel.pages import show_level

MEADOW = Path(subpixel.__file__).with_name("lessons") / "14-game/levels/meadow.level"
USUAL = 300  # columns
ROUNDS = 3
HOP = Feel("hop", (tuple(abs(4 * frame - 60) - 60 for frame in range(1, 99)),), speed=2)

JOBS: dict[str, Callable[[Path], object]] = {
    "A picture": lambda level: show_level(level, level.with_suffix(".png")),
    "A page": lambda level: show_level(level, level.with_suffix(".html")),
    "A page with `--jump`": lambda level: show_level(level, level.with_suffix(".htm"), jump=HOP),
    "A Tiled map": lambda level: convert_level(level, level.with_suffix(".tmx")),
}


def write_level(folder: str, columns: int) -> Path:
    """The game's first level, over and over."""
    rows = ((row * columns)[:columns] for row in open_level(MEADOW).rows)
    legend = (f"{key} {entry}" for key, entry in open_level(MEADOW).legend.items())
    path = Path(folder, f"{columns}.level")
    path.write_text("\n".join(["backdrop: clouds", "[legend]", *legend, "[map]", *rows]), "utf-8")
    return path


def cost(job: Callable[[Path], object], level: Path) -> tuple[float, float]:
    seconds = []
    for _ in range(ROUNDS):
        started = time.process_time()
        job(level)
        seconds.append(time.process_time() - started)
    tracemalloc.start()
    job(level)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak / 1e6


def main() -> None:
    print("| Work | Seconds | Ten times | Ratio | MB | Ten times | Ratio |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        levels = [write_level(folder, USUAL * times) for times in (1, 10)]
        for name, job in JOBS.items():
            small, large = (cost(job, level) for level in levels)
            cells = (f"{a:.2f} | {b:.2f} | {b / a:.1f}" for a, b in zip(small, large, strict=True))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
