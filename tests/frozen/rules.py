"""Rules of the first release, each with presses and the positions that its simulator gave."""

import json
from pathlib import Path

from subpixel.codegen.rule.playing import paths
from subpixel.study.first_format import migrated

PLAYED = json.loads((Path(__file__).with_name("study") / "played.json").read_bytes())
JUMPS = {name: migrated(each["rule"], "y") for name, each in PLAYED["jumps"].items()}
WALKS = {name: migrated(each["rule"], "x") for name, each in PLAYED["walks"].items()}
RANDOM = {name: JUMPS.pop(name) for name in list(JUMPS) if name.startswith("random")}
ODD = {name: JUMPS.pop(name) for name in ("endless", "never down")}
ODD["no top speed"] = WALKS.pop("no top speed")

PADS = {".": 0, "A": 1, "R": 1, "L": -1}


def simulate(rule, pads):
    return paths(rule, [[PADS.get(each, each) for each in pads]])[0].tolist()
