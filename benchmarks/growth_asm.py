"""What assembling costs at a usual size and at ten times that, and what the whole game costs.

python benchmarks/growth_asm.py
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from long_listing import long_listing

from subpixel import lessons
from subpixel.asm import assemble, assemble_file

GAME = Path(lessons.__file__).with_name("14-game") / "game.s"
MACRO = ".macro add to, step\nlda to\nclc\nadc #<(step)\nbcc +\ninc to+1\n+ sta to\n.endmacro\n"
AREA = ["." * 200] * 10 + ["..w...x..." * 20, "...x......" * 20, "x" * 200]
TRIES = 3


def listing(lines: int) -> str:
    return "\n".join(long_listing(lines))


def macros(calls: int) -> str:
    lines = (f".bank {n // 1000}\nadd later, {n}" for n in range(calls))
    return MACRO + "\n".join(lines) + "\n.header mapper=4\nlater = $10"


def areas(count: int) -> str:
    maps = (f".bank {n}\nroom{n}: .area\n[map]\n" + "\n".join(AREA) for n in range(count))
    names = ".header mapper=4\nSKY = 0\nSTONE = 2\nWALKER = 1\nday_look = 0\n"
    return names + "".join(f"{each}\n.endarea\n" for each in maps)


def cost(work: Callable[[], object]) -> tuple[float, float]:
    """The least processor time of a few tries, and the peak of what Python allocates, in MB."""
    seconds = []
    for _ in range(TRIES):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return min(seconds), peak / 2**20


def main() -> None:
    print("| Source | Usual | Ten times that | Time | Memory |\n|---|---|---|---|---|")
    shapes = (
        (listing, 10_000, "lines of a listing"),
        (macros, 1000, "macro calls"),
        (areas, 10, "areas"),
    )
    for make, size, what in shapes:
        usual, large = (cost(partial(assemble, make(count))) for count in (size, 10 * size))
        both = " | ".join(f"{seconds:.2f} s, {peak:.1f} MB" for seconds, peak in (usual, large))
        ratios = " | ".join(
            f"{more / less:.1f} times" for less, more in zip(usual, large, strict=True)
        )
        print(f"| {size:,} {what} | {both} | {ratios} |")
    seconds, _ = cost(partial(assemble_file, GAME))
    print(f"\nThe whole game: {seconds:.2f} s")


if __name__ == "__main__":
    main()
