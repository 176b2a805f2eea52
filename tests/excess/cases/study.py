import json
from pathlib import Path

from excess import Case, sparse

from subpixel.lessons import jump_cartridge

STUDY = Path(__file__).parents[2] / "frozen/study/study.json"


def long_boot(folder):
    (folder / "game.nes").write_bytes(jump_cartridge().to_bytes())
    (folder / "boot.txt").write_text("9000000 START\n")
    return ["study", "game.nes", "--boot", "boot.txt"]


def long_rule(folder):
    record = json.loads(STUDY.read_bytes())
    record["rule"]["modes"][1]["steps"] *= 15_000
    (folder / "study.json").write_text(json.dumps(record))
    return ["new", "mine", "--feel", "study.json"]


CASES = [
    Case("a boot of 9,000,000 frames", long_boot, "beyond the limit of 1,000,000"),
    Case(
        "a study.json of 4 GB",
        lambda folder: ["new", "mine", "--feel", sparse(folder / "study.json", 4 << 30, b"{")],
        "larger than the limit",
    ),
    Case("a rule of 75,000 steps", long_rule, "at most 26 items"),
]
