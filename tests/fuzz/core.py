"""Fuzz the core with libFuzzer, under AddressSanitizer and UBSan. It needs clang.

    python tests/fuzz/core.py --seconds 600

The folder keeps the corpus, so a later run goes on from it. `FOLDER/fuzzer FIND` repeats a find.
"""

import argparse
import random
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from console.random_programs import noise_cartridge, random_cartridge

import subpixel.console
from subpixel import Console
from subpixel.cartridge import Region
from subpixel.console.chips import MAPPERS
from subpixel.console.state_fields import fields_of
from subpixel.console.state_limits import limits, may_be_never

CORE = Path(subpixel.console.__file__).with_name("core")
FLAGS = "-std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all"
FOR_SPEED = "-Dalways_inline=unused -fno-sanitize-coverage=trace-cmp,stack-depth"
PLAN_SIZE = 8 + 12 * 11  # Up to its vectors.
CYCLE = 10**6  # Any will do, if it is far from every offset.


def forgeable():
    """The state's fields and their limits as C, from the tables that check a snapshot's file."""
    state = bytearray(Console(random_cartridge(0, 0)).snapshot()._state)
    fields = fields_of(state)
    del fields["board_ram"]
    start = np.frombuffer(state, np.uint8).ctypes.data

    def places(name):
        field = fields[name]
        offsets = (int(np.dot(index, field.strides)) for index in np.ndindex(field.shape))
        return [f"{{{field.ctypes.data - start + each}, {field.itemsize}}}" for each in offsets]

    def rows(region):
        now, later = (limits(fields, region, cycle) for cycle in (CYCLE, 2 * CYCLE))
        for (name, first), (_, second) in zip(now, later, strict=True):
            low_from, low = bound(first[0], second[0])
            high_from, high = bound(first[-1], second[-1])
            rest = f"{low_from}, {high_from}, {low}, {high}, {int(may_be_never(name))}"
            yield from (f"{{{place}, {rest}}}" for place in places(name))
        for name in (name for name in fields if fields[name].dtype == bool):
            yield from (f"{{{place}, FROM_ZERO, FROM_ZERO, 0, 1, 0}}" for place in places(name))

    # A long array would crowd out the rest.
    chosen = [place for name in fields for place in places(name)[:8]]
    ntsc, pal = list(rows(Region.NTSC)), list(rows(Region.PAL))
    return (
        f"static const Field fields[] = {braced(chosen)};\n"
        f"static const Limit limits[2][{len(ntsc)}] = {braced([braced(ntsc), braced(pal)])};\n"
    )


def bound(first, second):
    """Which clock a bound follows, from its values at two cycles, and its distance from that."""
    origin = second - first
    return {0: "FROM_ZERO", CYCLE: "FROM_CYCLE"}.get(origin, "FROM_DOT"), first - origin


def braced(items):
    return "{" + ",\n".join(items) + "}"


def seeds():
    for seed in range(6 * len(MAPPERS)):
        index, rng = seed % len(MAPPERS), random.Random(seed)
        make = noise_cartridge if seed % 7 == 0 else random_cartridge
        bank = make(seed, MAPPERS[index]).prg[-0x2000:]
        program = bank[:-6].rstrip(bank[-7:-6])
        yield bytes([index]) + rng.randbytes(PLAN_SIZE - 1) + bank[-6:] + program


def build(folder, *more):
    (folder / "forgeable.h").write_text(forgeable())
    harness, program = Path(__file__).with_suffix(".c"), folder / "fuzzer"
    options = [*FLAGS.split(), *FOR_SPEED.split(), f"-I{CORE}", f"-I{folder}"]
    subprocess.run(["clang", *options, *more, harness, "-o", program], check=True)
    return program


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--folder", type=Path, default=Path("out/fuzz-core"))
    given = parser.parse_args()
    (corpus := given.folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={given.seconds}", f"-artifact_prefix={given.folder}/"]
    options += ["-timeout=30", "-len_control=0", "-print_final_stats=1"]
    return subprocess.run([build(given.folder), *options, corpus]).returncode


if __name__ == "__main__":
    sys.exit(main())
