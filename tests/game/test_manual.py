"""The manual's way to make a game of one's own, followed as it is written."""

from pathlib import Path

from doc_examples import blocks


def add_after(path, marker, text):
    source = Path(path).read_text("utf-8")
    end = source.index("\n", source.index(marker)) + 1
    Path(path).write_text(source[:end] + text + source[end:], "utf-8")


def test_a_new_level_with_a_new_block_can_be_finished(cli):
    lines, picture, block = blocks("game.md", "asm")
    stage, area = lines.splitlines(keepends=True)
    assert cli("new", "mygame").status == 0
    Path("mygame/levels/mill.level").write_text(*blocks("game.md", "level"), "utf-8")
    add_after("mygame/game.s", "stages:", stage)
    add_after("mygame/game.s", "; Every map needs a line", area)
    add_after("mygame/parts/art.s", "; Pictures of your own", picture)
    add_after("mygame/game/kinds.s", "; room for their pictures", block)
    solved = cli("level", "solve", "mygame", "--level", "1")
    assert solved.status == 0, solved.err
    assert "OLD MILL" in solved.out.upper()


def test_a_fault_in_a_linked_level_is_the_only_error(cli):
    cli("new", "mygame")
    add_after("mygame/levels/wood.level", "[map]", "..\n")
    refused = cli("asm", "mygame/game.s")
    assert (refused.status, refused.err.count("error:")) == (2, 1)
    assert "wood.level" in refused.err
