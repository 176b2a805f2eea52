"""A folder of generated files that can be made again without harm to anything else in it.

A record in the folder holds the hash of each file that was written. Only a file that still has
that hash is ours to replace or remove, and only by the kind of work that wrote it.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from subpixel.errors import InputError
from subpixel.files import check_outputs, read_bytes, write_files

RECORD = ".subpixel-site.json"

_FORMAT = 1
_LARGEST_RECORD = 16 << 20
_IN_THE_WAY = "would be overwritten, and has been edited or was not written by Subpixel"
_MOVE_IT = "Choose another folder with -o, or move the file away."
_KEEP_EDITS = "Choose another folder with -o to keep it, or add --force to lose it."

Digests = dict[str, list[str]]


def check_folder(folder: Path, kind: str) -> None:
    """Refuse before the work what would be refused after it."""
    if os.path.exists(folder) and not folder.is_dir():  # noqa: PTH110, as Path's may raise.
        raise InputError("is a file", path=folder, mend="Name a folder.")
    check_outputs([folder / RECORD], inputs=[])
    _recorded(folder, kind)


def check_replaceable(folder: Path, names: Iterable[str], *, mend: str = _KEEP_EDITS) -> None:
    """Refuse before the work if one of these files is there and is not as we left it."""
    recorded = _recorded(folder)
    for name in names:
        if os.path.lexists(path := folder / name) and _digest(path) not in recorded.get(name, ()):
            raise InputError(_IN_THE_WAY, path=path, mend=mend)


def write_folder(
    folder: Path,
    kind: str,
    files: Mapping[str, bytes],
    *,
    inputs: Iterable[Path],
    force: bool | None = None,
) -> None:
    """Make the folder hold these files, by their paths from it, and none of our earlier ones.

    With `force`, a file in the way is replaced even if it is not ours. None is for a command
    that has no --force to suggest.
    """
    inputs = list(inputs)
    check_outputs([folder / name for name in files], inputs=inputs)
    old = _recorded(folder, kind)
    new = {name: [hashlib.sha256(data).hexdigest()] for name, data in files.items()}
    either = {name: sorted({*old.get(name, ()), *new.get(name, ())}) for name in old | new}
    present = {name: _digest(folder / name) for name in either if os.path.lexists(folder / name)}
    for name in files:
        if name in present and present[name] not in either[name] and not force:
            mend = _MOVE_IT if force is None else _KEEP_EDITS
            raise InputError(_IN_THE_WAY, path=folder / name, mend=mend)
    changed = {folder / name: files[name] for name in files if [present.get(name)] != new[name]}
    # The record moves in first and allows both, so a build that is cut short can be run again.
    write_files({folder / RECORD: _spelled(kind, either)} | changed)
    read = {path.resolve() for path in inputs}
    for name, digest in present.items():
        if name in files or digest not in old[name]:
            continue
        if (folder / name).resolve() in read:
            new[name] = [digest]  # Spared, and still ours.
        else:
            _remove(folder, folder / name)
    write_files({folder / RECORD: _spelled(kind, new)})


def add_to_folder(folder: Path, kind: str, name: str, data: bytes, *, force: bool = False) -> None:
    """Write one file beside the earlier ones. The next `write_folder` removes it with them."""
    if not force:
        check_replaceable(folder, [name])
    record = _recorded(folder, kind) | {name: [hashlib.sha256(data).hexdigest()]}
    write_files({folder / name: data, folder / RECORD: _spelled(kind, record)})


def _recorded(folder: Path, kind: str | None = None) -> Digests:
    if not os.path.lexists(path := folder / RECORD):
        return {}
    try:
        record = json.loads(read_bytes(path, limit=_LARGEST_RECORD))
        if record["format"] != _FORMAT:
            raise ValueError
        if kind and (held := str(record.get("kind", kind))) != kind:
            raise InputError(
                f"holds {held}, which {kind} would replace",
                path=folder,
                mend="Choose another folder with -o.",
            )
        home = os.path.realpath(folder)  # Unlike `Path.resolve`, it takes a link that loops.
        return {
            name: [each for each in map(str, digests) if each]
            for name, digests in record["sha256"].items()
            if Path(os.path.realpath(folder / name)).is_relative_to(home)
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(
            "is not a record of files that this Subpixel can read",
            path=path,
            mend="Choose another folder with -o, or empty this one.",
        ) from None


def _spelled(kind: str, digests: Digests) -> bytes:
    record = {"format": _FORMAT, "kind": kind, "sha256": digests}
    return json.dumps(record, indent=1, sort_keys=True).encode()


def _digest(path: Path) -> str:
    """Empty for what no build could have left: a link, a folder, or a file that is locked."""
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _remove(folder: Path, path: Path) -> None:
    with suppress(OSError):  # At the first folder that still holds something.
        path.unlink()
        while (path := path.parent) != folder:
            path.rmdir()
