"""How many constants of generated games are located, judged by their sources.

python benchmarks/places.py FIRST_SEED COUNT
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from platformers import random_game
from study.routines_of import misplaced

from subpixel import Cartridge, Presses
from subpixel.study import NoJumpError, study
from subpixel.study.places import locate


def main(first: int, count: int) -> None:
    sought, found, times, strays = Counter[str](), Counter[str](), [], 0
    for seed in range(first, first + count):
        game = random_game(seed)
        boot = Presses.parse(game.boot)
        try:
            subject = study(Cartridge.from_bytes(game.data), boot).subject
        except NoJumpError:
            print(f"seed {seed} has no study", flush=True)
            continue
        began = time.process_time()
        places = locate(subject, boot)
        times.append(time.process_time() - began)
        for place in places.constants:
            if "_DEPTH" not in place.name:
                sought[place.name] += 1
                found[place.name] += place.found
                if not place.found:
                    print(f"seed {seed} misses {place.name}. {place.notes[0]}", flush=True)
        for name, routine in misplaced(game, places):
            strays += 1
            print(f"seed {seed} puts {name} in {routine}", flush=True)
    for name, total in sought.most_common():
        print(f"{name}: {found[name]} of {total}")
    print(f"all: {found.total()} of {sought.total()}; bytes in the wrong routine: {strays}")
    print(f"seconds: median {statistics.median(times):.2f}, longest {max(times):.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
