"""What tracing costs for a minute of play and for ten: CPU time, and the peak of traced memory."""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from console.rig import busy, random_presses

from subpixel import Console, Presses
from subpixel.console import run

USUAL = 3600  # Frames. A GIF gets a thirtieth of them.
WATCHES = ["x=10,11/256", "y=12,13s/16", "pad=00"]
ROUNDS = 2

Job = Callable[[Console, Presses, Path], object]

JOBS: dict[str, tuple[int, Job]] = {
    "Console.play, all RAM": (USUAL, lambda game, script, _: game.play(script, range(0x800))),
    "run --watch --csv": (USUAL, lambda game, script, out: run(game, script, WATCHES, csv=out)),
    "run --wav": (USUAL, lambda game, script, out: run(game, script, wav=out)),
    "run --gif": (USUAL // 30, lambda game, script, out: run(game, script, gif=out)),
}


def cost(job: Job, frames: int, out: Path) -> tuple[float, float]:
    cartridge, script = busy(4), random_presses(frames)
    seconds = []
    for _ in range(ROUNDS):
        console, started = Console(cartridge), time.process_time()
        job(console, script, out)
        seconds.append(time.process_time() - started)
    tracemalloc.start()
    job(Console(cartridge), script, out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak / 1e6


def main() -> None:
    """Arguments choose the rows whose names have them."""
    print("| Work | Frames | Seconds | Ten times | Ratio | MB | Ten times | Ratio |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (frames, job) in JOBS.items():
            if not all(word in name for word in sys.argv[1:]):
                continue
            small, large = (cost(job, frames * times, Path(folder, "out")) for times in (1, 10))
            cells = (f"{a:.2f} | {b:.2f} | {b / a:.1f}" for a, b in zip(small, large, strict=True))
            print(f"| `{name}` | {frames:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
