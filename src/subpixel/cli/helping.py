"""Help for people who type commands. Typer's own has Python's types, and cuts summaries short."""

import inspect
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand


def write_help_plainly(group: typer.Typer) -> None:
    """Call it once all of the commands are in the group."""
    for command in group.registered_commands:
        command.cls = _Command
        summary = inspect.cleandoc(command.callback.__doc__ or "").partition("\n\n")[0]
        command.short_help = " ".join(summary.split())
    for below in group.registered_groups:
        if below.typer_instance:
            write_help_plainly(below.typer_instance)


class _Command(TyperCommand):
    # Typer does not export the types of the context and the formatter.
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(_as_typed, self._arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(_as_typed(each), each.help or "") for each in self._arguments()]
        options = [
            record
            for each in self.get_params(ctx)
            if not isinstance(each, TyperArgument) and (record := each.get_help_record(ctx))
        ]
        for title, rows in ("Arguments", arguments), ("Options", options):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]


def _as_typed(argument: TyperArgument) -> str:
    name = (argument.metavar or str(argument.name).upper()).strip("[]")
    return (name if argument.required else f"[{name}]") + ("..." if argument.nargs == -1 else "")
