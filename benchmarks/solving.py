"""How long `level solve` takes, and where it stops.

python benchmarks/solving.py                      # the game, and the levels in hard_levels/
python benchmarks/solving.py out/mario/level-?.level
python benchmarks/solving.py --feel a/study.json --feel b/study.json hills.level
"""

import argparse
import resource
import time
from pathlib import Path

import subpixel
from subpixel.levels import Solution, solve_level

GAME = Path(subpixel.__file__).with_name("lessons") / "14-game"
HARD = Path(__file__).with_name("hard_levels")


def show(solution: Solution) -> None:
    for level in solution.levels:
        print(
            f"{level.name:16} {level.verdict:14} {level.frames:6,} {level.frames_searched:9,}"
            f" {level.seconds:6.1f}  {'' if level.finished else level.furthest}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", type=Path)
    parser.add_argument("--feel", action="append", type=Path)
    parser.add_argument("--effort", type=float, default=1)
    given = parser.parse_args()
    hard = [each for each in sorted(HARD.glob("*.level")) if each.stem != "pipes-below"]
    print(f"{'level':16} {'verdict':14} frames  searched  CPU s")
    if not (given.levels or given.feel):
        start = time.process_time()
        show(solve_level(GAME, effort=given.effort))
        print(f"The whole game, assembled and verified: {time.process_time() - start:.1f} s")
    for feel in given.feel or [None]:
        if feel:
            print(feel)
        for level in given.levels or hard:
            show(solve_level(level, feel=feel, effort=given.effort))
    print(f"Most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
