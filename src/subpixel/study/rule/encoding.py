"""A rule as plain data for study.json, and back."""

import json
from collections.abc import Mapping
from dataclasses import MISSING, asdict, fields
from typing import Any, TypeVar

from subpixel.study.rule.checking import RuleError, within
from subpixel.study.rule.language import (
    Action,
    Add,
    AddCount,
    AtLeast,
    AtMost,
    Condition,
    Drag,
    Enter,
    Follow,
    Halve,
    Mode,
    Move,
    Place,
    Quantity,
    Rule,
    Set,
    Step,
)

# These words are stored in users' files, so they must outlive any renaming of the classes.
_WORDS: dict[type[Action], str] = {
    Move: "move",
    Follow: "follow",
    Add: "add",
    AddCount: "add_count",
    Drag: "drag",
    Set: "set",
    AtMost: "at_most",
    AtLeast: "at_least",
    Halve: "halve",
    Place: "place",
    Enter: "enter",
}
_KINDS = {word: kind for kind, word in _WORDS.items()}
_IS_BELOW = {"<": True, ">=": False}
_NUMBERS = ("units", "start", "lag", "start_speed", "period", "start_clock")
_LONGEST_LIST = 256
_LONGEST_SHOWN = 40

T = TypeVar("T")


def encode(rule: Rule) -> dict[str, object]:
    return {
        "units": rule.units,
        "start": rule.start,
        "lag": rule.lag,
        "start_speed": rule.start_speed,
        "skips": list(rule.skips),
        "period": rule.period,
        "start_clock": rule.start_clock,
        "modes": [{"name": m.name, "steps": [_step(step) for step in m.steps]} for m in rule.modes],
    }


def _step(step: Step) -> dict[str, object]:
    return {
        "otherwise": step.otherwise,
        "when": [[c.quantity.value, "<" if c.below else ">=", c.value] for c in step.when],
        "do": [{"action": _WORDS[type(action)], **asdict(action)} for action in step.do],
    }


def decode(data: Any) -> Rule:
    """The rule that `encode` was given. Raises `RuleError` for data of another shape.

    Whether the rule makes sense is for `checking` to say.
    """
    _keys(data, needed=("units", "start", "modes"), allowed=(*_NUMBERS, "skips"))
    numbers = {key: _whole(data[key], key) for key in _NUMBERS if key in data}
    skips = tuple(_flag(each, "skips") for each in _list(data.get("skips", []), "skips"))
    return Rule(modes=tuple(map(_read_mode, _list(data["modes"], "modes"))), skips=skips, **numbers)


def _read_mode(data: Any) -> Mode:
    _keys(data, needed=("name", "steps"))
    name, steps = _name(data["name"], "name"), []
    for number, step in enumerate(_list(data["steps"], "steps"), 1):
        with within(name, number):
            steps.append(_read_step(step))
    return Mode(name, tuple(steps))


def _read_step(data: Any) -> Step:
    _keys(data, needed=("do",), allowed=("when", "otherwise"))
    return Step(
        tuple(map(_read_action, _list(data["do"], "do"))),
        tuple(map(_read_condition, _list(data.get("when", []), "when"))),
        _flag(data.get("otherwise", False), "otherwise"),
    )


def _read_condition(data: Any) -> Condition:
    match data:
        case [quantity, sign, value]:
            return Condition(_quantity(quantity), _one_of(_IS_BELOW, sign), _whole(value, "when"))
    raise RuleError(f'{_shown(data)} is not a condition, such as ["speed", "<", 0]')


def _read_action(data: Any) -> Action:
    if not isinstance(data, dict):
        raise RuleError(f'{_shown(data)} is not an action, such as {{"action": "move"}}')
    kind = _one_of(_KINDS, data.get("action"))
    needed = tuple(field.name for field in fields(kind) if field.default is MISSING)
    _keys(data, needed=("action", *needed), allowed=tuple(field.name for field in fields(kind)))
    return kind(**{key: _read_field(key, data[key]) for key in data if key != "action"})


def _read_field(key: str, value: Any) -> Any:
    match key:
        case "mode":
            return _name(value, key)
        case "counter":
            return _quantity(value)
        case "moves":
            return tuple(_whole(move, key) for move in _list(value, key))
        case "round_up" | "keep_fraction" | "at_once":
            return _flag(value, key)
    return _whole(value, key)


def _keys(data: Any, *, needed: tuple[str, ...], allowed: tuple[str, ...] = ()) -> None:
    if not isinstance(data, dict):
        raise RuleError(f"{_shown(data)} is not an object with `{needed[0]}`")
    if unknown := [key for key in data if key not in needed + allowed]:
        known = ", ".join(dict.fromkeys(needed + allowed))
        raise RuleError(f"{_shown(unknown[0])} is not one of the keys {known}")
    if missing := [key for key in needed if key not in data]:
        raise RuleError(f"`{missing[0]}` is missing")


def _one_of(words: Mapping[str, T], word: object) -> T:
    if not isinstance(word, str) or word.lower() not in words:
        raise RuleError(f"{_shown(word)} is not one of {', '.join(words)}")
    return words[word.lower()]


def _quantity(word: object) -> Quantity:
    return _one_of({each.value: each for each in Quantity}, word)


def _name(value: object, key: str) -> str:
    if not (isinstance(value, str) and value.isidentifier()):
        raise RuleError(f"`{key}` has {_shown(value)}, which is not the name of a mode")
    return value.lower()


def _list(value: object, key: str) -> list[Any] | tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise RuleError(f"`{key}` has {_shown(value)}, which is not a list")
    if len(value) > _LONGEST_LIST:
        raise RuleError(f"`{key}` has {len(value):,} entries, beyond the limit of {_LONGEST_LIST}")
    return value


def _flag(value: object, key: str) -> bool:
    if value not in (False, True):
        raise RuleError(f"`{key}` has {_shown(value)}, which is neither true nor false")
    return bool(value)


def _whole(value: object, key: str) -> int:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, int):
        raise RuleError(f"`{key}` has {_shown(value)}, which is not a whole number")
    return int(value)


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
