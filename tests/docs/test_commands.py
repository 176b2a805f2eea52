"""The manual's `sh` blocks, which show no output. tests/journeys follows the three first pages."""

import shlex
import shutil
from pathlib import Path

import pytest
from cli.test_help import parse
from doc_examples import DOCS, blocks

from subpixel.lessons import jump_cartridge

PAGES = [page.name for page in DOCS.glob("*.md")]
ANSWERED_WITH_NO = {"subpixel level solve gap.level --feel out/jump --effort 0.1 --png gap.png"}
LEVELS = {"glade.level": "levels.md", "gap.level": "solving.md"}
# The desk serves until it is stopped, and the game's own script is not for a test to rewrite.
ONLY_PARSED = ("subpixel desk", "subpixel level solve src/")


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    ours = (line for line in lines if line.startswith("subpixel "))
    return [shlex.join(shlex.split(line, comments=True)) for line in ours]


@pytest.mark.parametrize("page", sorted(filter(commands, PAGES)))
def test_every_command_fits_the_options(page):
    assert all(command.startswith(parse(command)) for command in commands(page))


@pytest.mark.parametrize("page", ["autopsy.md", "game.md", "lessons.md", "levels.md", "solving.md"])
def test_the_commands_work_on_our_own_games(page, cli, own_study):
    Path("game.nes").write_bytes(jump_cartridge().to_bytes())
    Path("boot.txt").write_text("60")
    for folder in "out/jump", *["out/game"] * (page != "autopsy.md"):
        shutil.copytree(own_study[1], folder)
    for name, home in LEVELS.items():
        Path(name).write_text(*blocks(home, "level"))
    assert cli("new", "my-game").status == 0

    for command in commands(page):
        if not command.startswith(ONLY_PARSED):
            outcome = cli(*shlex.split(command)[1:])
            assert outcome.status == (command in ANSWERED_WITH_NO), f"{command}\n{outcome.err}"
