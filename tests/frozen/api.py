"""The public API, as docs/python.md lists it. Run this file to add what is new to api.txt."""

import ast
import inspect
import re
import sys
from enum import Enum
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

FROZEN = Path(__file__).with_suffix(".txt")
PAGE = Path(__file__).parents[2] / "docs/python.md"

_ROW = re.compile(r"^\| \[?`(subpixel[\w.]*)`.*?\| (.*) \|$", re.MULTILINE)
_LITERALS = (type(None), bool, int, float, str)


def listed():
    """The names in each module of the page's table."""
    rows = _ROW.findall(PAGE.read_text("utf-8"))
    return {module: re.findall(r"`(\w+)`", names) for module, names in rows}


def frozen():
    lines = (line.partition("(") for line in FROZEN.read_text("utf-8").splitlines())
    return {name: bracket + parameters for name, bracket, parameters in lines}


def current():
    """The parameters of each public name and member, or "" for what is not called."""
    manual = "".join(page.read_text("utf-8") for page in PAGE.parent.glob("*.md"))
    surface = {}
    for module, names in listed().items():
        for name in names:
            thing = getattr(import_module(module), name)
            is_result = inspect.isclass(thing) and not re.search(rf"\b{name}\(", manual)
            surface[f"{module}.{name}"] = "" if is_result else _parameters(thing)
            if inspect.isclass(thing):
                for member, parameters in _members(thing):
                    surface[f"{module}.{name}.{member}"] = parameters
    return surface


def breaks(old, new):
    """What worked with the old surface and would not with the new one."""
    return [
        f"{name}{was} is now {name + new[name] if name in new else 'gone'}"
        for name, was in old.items()
        if name not in new or not _still_takes(was, new[name])
    ]


def _members(kind):
    ours = [each for each in kind.__mro__ if each.__module__.startswith("subpixel")]
    names = {name for each in ours for name in (*vars(each), *inspect.get_annotations(each))}
    for each in ours:
        if inspect.isfunction(constructor := vars(each).get("__init__")):
            names.update(_fields_set_by(constructor))
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(kind, name, None)
        yield name, _parameters(member) if inspect.isroutine(member) else ""


def _fields_set_by(constructor):
    try:
        source = inspect.getsource(constructor)
    except OSError:  # A dataclass's has none, and its fields are annotated.
        return
    for node in ast.walk(ast.parse(f"if True:\n{source}")):
        stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if stored and getattr(node.value, "id", "") == "self":
            yield node.attr


def _parameters(thing):
    """As in a `def`, without types. A default that is no literal is `...`."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Enum)):
        return ""
    try:
        signature = inspect.signature(thing)
    except ValueError:  # An error that is made as any `Exception` is.
        return ""
    plain = []
    for each in signature.parameters.values():
        literal = each.default is each.empty or type(each.default) in _LITERALS
        if each.name != "self":
            default = each.default if literal else ...
            plain.append(each.replace(annotation=each.empty, default=default))
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=...")


def _still_takes(old, new):
    if not old or not new:
        return not old
    was, now = (
        inspect.signature(eval(f"lambda {text[1:-1]}: 0")).parameters for text in (old, new)
    )
    by_position = (
        [p.name for p in each.values() if p.kind < p.KEYWORD_ONLY] for each in (was, now)
    )
    if any(before and before != after for before, after in zip_longest(*by_position)):
        return False
    kept = (n in now and p.default in (p.empty, now[n].default) for n, p in was.items())
    added = (p for n, p in now.items() if n not in was)
    return all(kept) and all(
        p.default is not p.empty or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in added
    )


if __name__ == "__main__":
    surface = current()
    if broken := breaks(frozen(), surface):
        sys.exit("\n".join(broken))
    FROZEN.write_text("".join(f"{name}{surface[name]}\n" for name in sorted(surface)), "utf-8")
