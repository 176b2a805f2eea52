"""What the program does for its whole process."""

import os
import subprocess
import sys

import pytest

# Presses Ctrl-C as a module is imported, and lets it come out as a library might.
INTERRUPTING = """
import signal, sys
from subpixel.__main__ import main

class Finder:
    def find_spec(name, *_):
        if name == {module!r}:
            try:
                {press}
            except KeyboardInterrupt:
                pass
            raise {error}

sys.meta_path.insert(0, Finder)
main()
"""

COUNTING_THREADS = """
import os
from subpixel.__main__ import main

try:
    main()
finally:
    import numpy
    print(len(os.listdir("/proc/self/task")), "thread")
"""


def run(script, **options):
    arguments = [sys.executable, "-c", script, "lessons", "list"]
    return subprocess.run(arguments, capture_output=True, text=True, **options)


@pytest.mark.parametrize("module", ["typer", "subpixel.lessons"])
@pytest.mark.parametrize("error", ["KeyboardInterrupt", "ImportError"])
def test_ctrl_c_ends_quietly_even_during_an_import(module, error):
    done = run(INTERRUPTING.format(module=module, error=error, press="signal.raise_signal(2)"))
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_a_bug_still_shows_its_traceback():
    done = run(INTERRUPTING.format(module="typer", error="ImportError('a bug')", press="pass"))
    assert done.returncode == 1
    assert done.stderr.endswith("ImportError: a bug\n")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_numpy_starts_no_threads():
    environment = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    done = run(COUNTING_THREADS, env=environment)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 thread")
