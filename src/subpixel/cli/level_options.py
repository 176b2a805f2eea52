"""The options that say which version of a level is meant, for `level show`, `build` and `solve`."""

from pathlib import Path
from typing import Annotated

import typer

VariantOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Use the options under [variant NAME].")
]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change an option, such as palette=night."),
]
FeelOption = Annotated[
    Path | None,
    typer.Option(metavar="STUDY", help="A study.json, or its folder: use that walk and jump."),
]


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    pairs = (setting.partition("=") for setting in settings or ())
    return {key.strip(): value for key, _, value in pairs}
