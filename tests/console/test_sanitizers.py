"""No cartridge and no snapshot makes the core stray from its memory, do the undefined, or hang."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fuzz import core as fuzzer

import subpixel

TESTS = Path(__file__).parents[1]
FLAGS = "-std=c11 -O1 -g -shared -fPIC -fsanitize=address,undefined -fno-sanitize-recover=all"
NO_FORCED_INLINING = "-Dalways_inline=unused"  # With it, this build takes minutes.


@pytest.fixture(scope="module")
def ordeal(debian, tmp_path_factory):
    """Runs ordeals.py on a copy of the package whose core is built with the sanitizers."""
    clang = debian("clang", shutil.which("clang"))
    wanted = f"-print-file-name=libclang_rt.asan-{os.uname().machine}.so"
    runtime = subprocess.check_output([clang, wanted], text=True).strip()
    debian("libclang-rt-dev", Path(runtime).is_file())

    folder = tmp_path_factory.mktemp("sanitized")
    fleeting = shutil.ignore_patterns("__pycache__")  # Other workers' drafts come and go there.
    package = shutil.copytree(Path(subpixel.__file__).parent, folder / "subpixel", ignore=fleeting)
    core = package / "console/core"
    build = [
        clang,
        *FLAGS.split(),
        NO_FORCED_INLINING,
        "-shared-libasan",
        "nes.c",
        "-o",
        "libnes.so",
    ]
    subprocess.run(build, cwd=core, check=True)
    environment = os.environ | {
        "PYTHONPATH": f"{folder}:{TESTS}",
        "PYTHONMALLOC": "malloc",
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
    }

    def run(name, count):
        command = [sys.executable, "-m", "console.ordeals", name, "0", str(count)]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("rounds", [2, pytest.param(10, marks=pytest.mark.slow)])
def test_the_core_under_address_and_undefined_behaviour_sanitizers(ordeal, rounds):
    # One test, so that parallel workers do not each compile the core.
    assert "heap-buffer-overflow" in ordeal("overrun", 1).stderr
    counts = {"programs": 17 * rounds, "boards": 17 * rounds, "forgeries": 17 * rounds // 10}
    for name, count in counts.items():
        outcome = ordeal(name, count)
        assert outcome.returncode == 0, outcome.stdout[-300:] + outcome.stderr[:3000]
        assert f"{name} {count - 1}\n" in outcome.stdout


def test_the_fuzzing_harness_still_fits_the_core(debian, tmp_path):
    debian("clang", shutil.which("clang"))
    fuzzer.build(tmp_path, "-fsyntax-only", "-Werror")
    assert "FROM_CYCLE" in (tmp_path / "forgeable.h").read_text()
