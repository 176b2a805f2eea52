"""A TOML file that can say on which line a key is, and whose faults read as plain sentences."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from subpixel.errors import InputError
from subpixel.files import read_text
from subpixel.lessons import limits
from subpixel.wording import did_you_mean

Key = tuple[str | int, ...]
"""The way to a value, such as ("row", 2, "measure")."""

Model = TypeVar("Model", bound=BaseModel)

_TEXT_OR_COMMENT = re.compile(
    r'''#.*|"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|\Z)|"(?:[^"\\\n]|\\.)*"?'''
    r"""|'''[\s\S]*?(?:'{3,5}|\Z)|'[^'\n]*'?"""
)
_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*){{{limits.KEY_DEPTH}}}")

_WANTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "list_type": "a list, in [...] or under headings such as [[row]]",
    "dict_type": "a table",
    "model_type": "a table, such as { key = value }",
    "string_too_short": "text that is not empty",
    "string_pattern_mismatch": "plain text",
}


def read_lines(path: Path) -> str:
    """A lesson's text, with \\n for every kind of line end."""
    return re.sub(r"\r\n?", "\n", read_text(path, limit=limits.TEXT_BYTES))


def unknown(what: str, name: str, known: Iterable[str], otherwise: str) -> InputError:
    return InputError(f"there is no {what} `{name}`", mend=did_you_mean(name, known) or otherwise)


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str = field(repr=False)

    def read(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self._data())
        except ValidationError as error:
            # A misspelt key is also a missing one, and the spelling is what to mend.
            fault = min(
                error.errors(), key=lambda e: (e["loc"] != ("format",), e["type"] == "missing")
            )
            with self.blame(*fault["loc"]):
                raise _explained(dict(fault), model) from None

    @contextmanager
    def blame(self, *key: str | int) -> Iterator[None]:
        """Give the line of this key to any InputError that has no place yet."""
        try:
            yield
        except InputError as error:
            if type(error) is not InputError or error.path is not None:
                raise
            line = self.line(*key)
            raise error.at(self.path, line) from None

    def line(self, *key: str | int) -> int:
        """The line of the key, or else of the nearest thing that holds it."""
        shorter = (key[:length] for length in range(len(key), 0, -1))
        return next((self._lines[each] for each in shorter if each in self._lines), 1)

    def _data(self) -> dict[str, Any]:
        for number, row in enumerate(_outline(self.text), 1):
            if _DEEP_KEY.search(row):  # tomllib needs the square of its length in memory.
                cause = f"this key has more than {limits.KEY_DEPTH} parts"
                mend = "Check that text is in quotes."
                raise InputError(cause, path=self.path, line=number, mend=mend)
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            raise InputError(
                f"this is not TOML: {cause[:1].lower()}{cause[1:]}",
                path=self.path,
                line=int(found[1]) if found else self.text.rstrip().count("\n") + 1,
                mend="Check the quotes and brackets here, and that no key is given twice.",
            ) from None

    @cached_property
    def _lines(self) -> dict[Key, int]:
        lines: dict[Key, int] = {}
        counts: dict[Key, int] = {}
        table: Key = ()
        for number, rows, data in _statements(self.text):
            key = _first_key(data)
            if rows[0].lstrip().startswith("["):
                table = ()
                for depth, part in enumerate(key, 1):
                    table += (part,)
                    if depth == len(key) and rows[0].lstrip().startswith("[["):
                        counts[table] = counts.get(table, -1) + 1
                    if table in counts:
                        table += (counts[table],)
                key = ()
            for length in range(1, len(table + key) + 1):
                lines.setdefault((table + key)[:length], number)
            items = (n for n, row in enumerate(rows, number) if row.lstrip().startswith("{"))
            lines |= {(*table, *key, index): line for index, line in enumerate(items)}
        return lines


def _outline(text: str) -> list[str]:
    """The rows, with no comments, and with a pair of round brackets for each string."""

    def emptied(found: re.Match[str]) -> str:
        return "" if found[0].startswith("#") else "(" + "\n" * found[0].count("\n") + ")"

    return _TEXT_OR_COMMENT.sub(emptied, text).split("\n")


def _statements(text: str) -> Iterator[tuple[int, list[str], dict[str, Any]]]:
    """Each heading or assignment of a sound text, with its first line."""
    rows, first, depth = text.split("\n"), 0, 0
    for end, outline in enumerate(_outline(text), 1):
        depth += sum(map(outline.count, "([{")) - sum(map(outline.count, ")]}"))
        if not depth:
            if data := tomllib.loads("\n".join(rows[first:end])):
                yield first + 1, rows[first:end], data
            first = end


def _first_key(data: object) -> Key:
    if not isinstance(data, dict) or not data:
        return ()
    name, value = next(iter(data.items()))
    return (name, *_first_key(value))


def _explained(fault: dict[str, Any], model: type[BaseModel]) -> InputError:
    key, kind = fault["loc"], fault["type"]
    name = next((part for part in reversed(key) if part != "int" and isinstance(part, str)), "")
    if kind == "value_error":
        error: InputError = fault["ctx"]["error"].args[0]
        return error
    if kind == "extra_forbidden":
        known = _keys_at(model, key[:-1])
        return unknown("key", name, known, f"The keys here are {', '.join(known)}.")
    if kind == "missing":
        return InputError(f"`{name}` is missing", mend=f"Add a line `{name} = ...`.")
    if kind in _WANTED:
        return InputError(f"`{name}` has the wrong kind of value", mend=f"Give {_WANTED[kind]}.")
    rule = re.sub(r"^\w+ should| after validation", "", fault["msg"])
    return InputError(f"`{name}` is out of range", mend=f"It should{rule}.")


def _keys_at(model: type[BaseModel], key: Key) -> list[str]:
    parts = list(key)
    while parts:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        annotation = fields[str(parts.pop(0))].annotation
        if getattr(annotation, "__origin__", None) in (dict, list):
            parts.pop(0)
        inner = (annotation, *get_args(annotation))
        model = next(e for e in inner if isinstance(e, type) and issubclass(e, BaseModel))
    return [field.alias or name for name, field in model.model_fields.items()]
