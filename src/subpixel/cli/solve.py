"""`subpixel level solve`."""

import json as jsonlib
from pathlib import Path
from typing import Annotated

import typer

from subpixel.cli.output import show
from subpixel.cli.progress import progress_bar


def solve(
    file: Annotated[
        Path,
        typer.Argument(metavar="LEVEL|PROJECT", help="A .level, or a project's folder or source."),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The presses. Default: NAME-presses.txt."
        ),
    ] = None,
    number: Annotated[
        int | None, typer.Option("--level", metavar="N", help="Only this level of a project.")
    ] = None,
    feel: Annotated[
        Path | None,
        typer.Option(metavar="STUDY", help="A study.json, whose walk and jump the player gets."),
    ] = None,
    variant: Annotated[
        str | None, typer.Option(metavar="NAME", help="As for `level build`.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="As for `level build`.")
    ] = None,
    effort: Annotated[
        float, typer.Option(metavar="N", help="Search N times as long before giving up.")
    ] = 1,
    png: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the way, and how far it got.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace presses that were edited.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON instead of the table.")] = False,
) -> None:
    """Search on the console for presses that finish a level, or each level of a project.

    If it finds none, it says how far it got, and the exit status is 1.

    \b
    Example:
      subpixel level solve hills.level --feel out/jump/study.json --png hills.png
      subpixel level solve my-game --level 3
    """
    from subpixel.cli.level import _options
    from subpixel.levels import solve_level

    name = "game" if file.is_dir() else file.stem
    with progress_bar() as progress:
        solution = solve_level(
            file,
            output or Path(f"{name}-presses.txt"),
            level=number,
            variant=variant,
            options=_options(settings),
            feel=feel,
            effort=effort,
            png=png,
            force=force,
            progress=progress,
        )
    show([f"{jsonlib.dumps(solution.to_json(), indent=2) if json else solution}\n"])
    for line in (*(f"Wrote {path}" for path in solution.files), *solution.notes):
        typer.echo(line, err=True)
    if not solution.finished:
        if png is None:
            typer.echo("To see how far it got, add --png FILE.png.", err=True)
        raise typer.Exit(1)
