"""`subpixel new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    feel: Annotated[
        Path | None,
        typer.Option(metavar="STUDY", help="A study.json, or its folder: use that walk and jump."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="With --feel, replace game/feel.s even if it is edited.")
    ] = False,
) -> None:
    """Start a game of your own, from a copy of the lessons' whole game.

    With --feel, FOLDER may be a project already. Then only its game/feel.s is replaced.

    \b
    Example:
      subpixel new my-game
      subpixel new my-game --feel out/jump/study.json
    """
    from subpixel.lessons import new_project

    made = new_project(folder, feel=feel, force=force)
    name = "This folder" if folder == Path() else folder
    if made.existed:
        print(f"{name} now has the feel of {made.feel}. Written: {', '.join(made.written)}.")
    else:
        whose = "" if made.feel is None else f", with the feel of {made.feel}"
        print(f"{name} is your game{whose}. Its README.md says where to change what.")
    for caveat in made.caveats:
        print(caveat)
    place = f"./{folder}" if str(folder).startswith("-") else str(folder)
    print("" if place == "." else f"\n  cd {shlex.quote(place)}")
    print("  subpixel asm game.s       # build game.nes")
    print("  subpixel desk game.s      # change it in the browser, and play")
    print("  subpixel level solve .    # see whether each level can be finished")
