"""Fuzz one target with atheris, guided by coverage. It needs `pip install atheris`."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import atheris

sys.path[0] = str(Path(__file__).parents[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("room", help="a module in tests/fuzz/targets")
    parser.add_argument("target")
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--finds", type=Path, default=Path("out/finds"), help="where they are kept")
    given = parser.parse_args()
    with atheris.instrument_imports(include=["subpixel"]):
        from fuzz import targets

        target = targets(given.room)[given.target]
    given.finds.mkdir(parents=True, exist_ok=True)
    prefix = given.finds.resolve() / f"{target.name}-"
    # libFuzzer ends the process itself, so nothing would remove a `TemporaryDirectory`.
    scratch = Path(tempfile.mkdtemp(prefix="fuzz-"))
    (seeds := scratch / "seeds").mkdir()
    (scratch / "work").mkdir()
    os.chdir(scratch / "work")
    for number, seed in enumerate(target.seeds()):
        (seeds / str(number)).write_bytes(seed)
    options = [f"-max_total_time={given.seconds}", f"-artifact_prefix={prefix}"]
    options += ["-timeout=20", "-print_final_stats=1"]
    # atheris itself leaks as it traces, so only a single large allocation counts as a find.
    options += ["-rss_limit_mb=0", "-malloc_limit_mb=1024"]
    atheris.Setup([sys.argv[0], *options, str(seeds)], target.survive)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
