"""How many constants are located, and for generated games whether their sources agree.

python benchmarks/places.py lifted FIRST_SEED COUNT    whole players, in each style of writing
python benchmarks/places.py games GAMES.json FOLDER    real games, each with its `rom` and `boot`
"""

import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from whole_players import STYLES, generated_game
from whole_players.constants import RIGHT, judged
from whole_players.game import BOOT_FRAMES

from subpixel import Presses
from subpixel.study import Study, study
from subpixel.study.lift.constants.tuning import Tuning
from subpixel.study.lift.roles import Roles
from subpixel.study.places import locate


def seconds_for(found: Study) -> float:
    """Of CPU: to find the lifted constants' bytes again, and then to locate and confirm all."""
    assert found.movement
    tuning = found.subject.whole.tuning
    roles = Roles(tuning.found.program, tuning.found.evidence)
    began = time.process_time()
    Tuning(tuning.found, roles, tuning.learner)
    locate(found.subject, found.boot)
    return time.process_time() - began


def lifted(first: str, count: str) -> None:
    verdicts, times, others = Counter[tuple[str, str]](), [], 0
    for seed in range(int(first), int(first) + int(count)):
        for style in STYLES:
            found = study(generated_game(style, seed).cartridge, Presses.parse(str(BOOT_FRAMES)))
            if not found.movement:
                print(f"{style} {seed} is not lifted", flush=True)
                continue
            times.append(seconds_for(found))
            own = judged(style, seed, found.places)
            verdicts.update(own.items())
            more = [p.name for p in found.places.constants if p.name not in own]
            others += len(more)
            if (wrong := {name: each for name, each in own.items() if each != RIGHT}) or more:
                print(f"{style} {seed}: {wrong}, and besides {more}", flush=True)
    for name, total in Counter(name for name, _ in verdicts.elements()).items():
        print(f"{name}: {verdicts[name, RIGHT]} of {total}")
    print(f"all: {dict(Counter(each for _, each in verdicts.elements()))}; other names: {others}")
    print(f"seconds: median {statistics.median(times):.2f}, longest {max(times):.2f}")


def games(listing: str, folder: str) -> None:
    for game in json.loads(Path(listing).read_bytes())["jumpers"]:
        found = study(Path(folder) / game["rom"], Presses.parse("\n".join(game["boot"])))
        own = found.places.constants
        followed = sum(
            found.changed({each.name: each.confirmed_with[0]}).matches_rule
            for each in own
            if each.found
        )
        seconds = f"{seconds_for(found):.1f} s" if found.movement else "not lifted"
        print(
            f"{game['rom']}: {sum(each.found for each in own)} of {len(own)} confirmed, "
            f"{followed} followed, {seconds}",
            flush=True,
        )


if __name__ == "__main__":
    {"lifted": lifted, "games": games}[sys.argv[1]](*sys.argv[2:])
