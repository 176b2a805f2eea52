"""The text of study.json."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from subpixel.errors import InputError
from subpixel.files import StrPath, read_text
from subpixel.study.rule.encoding import decode
from subpixel.study.rule.language import Rule

FORMAT = 1
FILE_NAME = "study.json"

_INDENT = "  "
_WIDTH = 100
_LARGEST_FILE = 16 << 20


class Rules(NamedTuple):
    """What a stored study says of the feel."""

    game: str
    jump: Rule
    walk: Rule | None
    inexact: tuple[str, ...] = ()
    """Of "jump" and "walk", those whose rule is only the nearest that was found."""


def study_file(path: StrPath) -> Path:
    """The study.json that is meant by it or by its folder."""
    # Unlike `Path.is_dir`, this does not raise on a name that is too long.
    return Path(path, FILE_NAME) if os.path.isdir(path) else Path(path)  # noqa: PTH112


def open_rules(path: StrPath) -> Rules:
    """Read a study.json, or the one in a folder."""
    path = study_file(path)
    text = read_text(path, limit=_LARGEST_FILE)
    mend = "Name a study.json as `subpixel study` wrote it."
    try:
        return rules_of(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError("is not JSON", path=path, line=error.lineno, mend=mend) from None
    except (KeyError, TypeError, RecursionError):
        raise InputError("is not the study of a jump", path=path, mend=mend) from None
    except ValueError as error:
        raise InputError(f"cannot be read: {error}", path=path, mend=mend) from None


def rules_of(record: Any) -> Rules:
    if record["format"] != FORMAT:
        raise ValueError(f"its format is not {FORMAT}, so a newer Subpixel may have made it")
    walk = decode(record["walk"]["rule"]) if record["walk"] else None
    parts = {"jump": record, "walk": record["walk"]}
    inexact = tuple(name for name, part in parts.items() if part and part.get("exact") is False)
    return Rules(str(record["game"]["name"]), decode(record["rule"]), walk, inexact)


def to_text(record: Mapping[str, object]) -> str:
    return f"{_laid_out(record, '')}\n"


def _laid_out(value: object, margin: str) -> str:
    """JSON for people to read too. `indent=` would give each of a jump's heights its own line."""
    flat, inner = json.dumps(value), margin + _INDENT
    if len(margin + flat) <= _WIDTH:
        return flat
    if isinstance(value, Mapping):
        lines = [
            f"{inner}{json.dumps(key)}: {_laid_out(each, inner)}" for key, each in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if isinstance(value, list) and not isinstance(value[0], int | float):
        return "[\n" + ",\n".join(inner + _laid_out(each, inner) for each in value) + f"\n{margin}]"
    return flat
