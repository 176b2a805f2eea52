"""Run a page's examples in the current folder, and check that they print what the page shows."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import subpixel

DOCS = Path(__file__).parents[1] / "docs"

_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def commands_and_output(session):
    """A `console` block as the script that was typed, and all that it printed."""
    return "".join(_COMMAND.findall(session)), _COMMAND.sub("", session)


def check_commands(page):
    if not shutil.which("sh"):
        pytest.skip("the examples are for a POSIX shell")
    commands, shown = commands_and_output("".join(blocks(page, "console")))
    script = f'subpixel() {{ {shlex.quote(sys.executable)} -m subpixel "$@"; }}\n'
    shell = subprocess.run(
        ["sh", "-c", script + commands],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "PYTHONPATH": str(Path(subpixel.__file__).parents[1])},
    )
    assert shown and shell.stdout == shown, shell.stdout


def check_python(page):
    failed, tried = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert tried and not failed
