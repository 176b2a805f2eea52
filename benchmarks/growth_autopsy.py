"""An autopsy, its page included, of a cartridge and of one ten times as large.

    python benchmarks/growth_autopsy.py [BANKS]

Nothing is played, since the crawl has a budget of its own. Each runs in a new process, and its
CPU time and memory are those beyond a warmed-up interpreter's.
"""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from autopsy.specimen import all_code
from autopsy.tangles import tangle

from subpixel import Cartridge
from subpixel.cartridge import PRG_UNIT, Header
from subpixel.lessons import jump_cartridge
from subpixel.pages import report_autopsy


def banked(banks: list[bytes]) -> tuple[Cartridge, str]:
    """With a table of tiles for each bank."""
    tiles = random.Random(0).randbytes(0x2000 * len(banks))
    return Cartridge(Header(PRG_UNIT * len(banks), len(tiles), 1), b"".join(banks), tiles), ""


def a_lesson_in_each(count: int) -> tuple[Cartridge, str]:
    prg = jump_cartridge().prg
    return banked([prg[:PRG_UNIT]] * (count - 1) + [prg[-PRG_UNIT:]])


def tangles(count: int) -> tuple[Cartridge, str]:
    return banked([tangle(random.Random(n % 2), PRG_UNIT) for n in range(count)])


KINDS = {"All code": all_code, "A lesson in each bank": a_lesson_in_each, "Random code": tangles}


def cost(kind: str, banks: int) -> tuple[float, float]:
    cartridge, names = KINDS[kind](banks)
    with tempfile.TemporaryDirectory() as folder:
        report_autopsy(jump_cartridge(), Path(folder, "warm"), frames=0)
        Path(folder, "names.txt").write_text(names)
        memory, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
        report_autopsy(cartridge, folder, frames=0)
        seconds = time.process_time() - start
    return seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory) / 1024


def main() -> None:
    banks = int(sys.argv[1]) if sys.argv[1:] else 4
    print(f"{16 * banks} KB of program, and {160 * banks} KB")
    for kind in KINDS:
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            small, large = pool.map(cost, [kind] * 2, [banks, 10 * banks])
        figures = (
            f"{one:6.2f} to {ten:6.2f} {unit} ({ten / max(one, 0.01):4.1f} times)"
            for one, ten, unit in zip(small, large, ("s", "MB"), strict=True)
        )
        print(f"{kind:<22}", *figures, flush=True)


if __name__ == "__main__":
    main()
