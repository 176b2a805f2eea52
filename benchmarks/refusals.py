"""How long each refusal of tests/excess takes, beside `subpixel --help`, under a 1 GB cap."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from excess import cases, run_capped


def seconds(arguments: list[str], folder: str, status: int) -> float:
    started = time.perf_counter()
    done = run_capped(arguments, folder)
    if done.returncode != status:
        sys.exit(f"{arguments} ended with {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - started


def main() -> None:
    print(f"{seconds(['--help'], '.', 0):5.2f} s  --help")
    for name, case in cases().items():
        if all(word in name for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{seconds(case.prepare(Path(folder)), folder, 2):5.2f} s  {name}")


if __name__ == "__main__":
    main()
