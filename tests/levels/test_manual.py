from pathlib import Path

from doc_examples import blocks, check_commands, check_python

from subpixel.levels import KINDS


def test_the_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("glade.level").write_text(*blocks("levels.md", "level"))
    check_commands("levels.md")
    check_python("levels.md")
    check_commands("tiled-and-tiles.md")


def test_every_kind_is_listed(cli):
    assert [line.split()[1] for line in cli("level", "kinds").out.splitlines()] == list(KINDS)
