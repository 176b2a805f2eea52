"""Reading users' files within a limit, and writing ours whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from subpixel.errors import InputError

StrPath = str | os.PathLike[str]
Content = bytes | str | Iterable[bytes] | Iterable[str]

GAME_SUFFIXES = (".nes", ".zip")
SOURCE_SUFFIXES = (".s", ".asm", ".a65", ".s65", ".inc")
_GAME_MARKS = (b"NES\x1a", b"PK\3\4")

_within_reach: ContextVar[tuple[str, ...] | None] = ContextVar("within_reach", default=None)


@contextmanager
def confined_to(*folders: StrPath) -> Iterator[None]:
    """Meanwhile, refuse to read or write outside these folders. A link counts where it leads."""
    token = _within_reach.set(tuple(map(os.path.realpath, folders)))
    try:
        yield
    finally:
        _within_reach.reset(token)


def is_within_reach(path: StrPath) -> bool:
    folders = _within_reach.get()
    if folders is None:
        return True
    is_a_name = "\0" not in os.fspath(path)
    return is_a_name and any(map(Path(os.path.realpath(path)).is_relative_to, folders))


def check_within_reach(path: StrPath) -> None:
    if not is_within_reach(path):
        raise InputError(
            "is outside the project's folder",
            path=path,
            mend="Copy it into the folder, or start the desk with a --root that holds both.",
        )


@contextmanager
def reading(path: StrPath) -> Iterator[BinaryIO]:
    """Open a user's file. A failure to open or to read it is an `InputError`."""
    check_within_reach(path)
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        is_folder = isinstance(error, IsADirectoryError)
        mend = "Name a file in it." if is_folder else "Check the name of the file."
        raise InputError(f"cannot be read: {error.strerror}", path=path, mend=mend) from error


def read_bytes(path: StrPath, *, limit: int) -> bytes:
    """Return a file's bytes, refusing more than `limit` of them without reading the rest."""
    with reading(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise too_large(path, limit)
    return data


def too_large(path: StrPath, limit: int) -> InputError:
    return InputError(
        f"is larger than the limit of {limit:,} bytes",
        path=path,
        mend="Check that this is the file you meant.",
    )


def enclosing_file(path: StrPath) -> StrPath:
    """The archive that a path leads into, as `games.zip/jump.nes` does. Otherwise the path."""
    return next(filter(os.path.isfile, Path(path).parents), path)


def read_text(path: StrPath, *, limit: int) -> str:
    """Return a UTF-8 file's text, less any byte order mark. Line ends are left as they are."""
    return decode_text(read_bytes(path, limit=limit), path)


def decode_text(data: bytes, path: StrPath) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        if data.startswith(_GAME_MARKS):  # Saving that as UTF-8 would ruin it.
            mend = "Check the order of the arguments, and that this is the file you meant."
            cause = "is not UTF-8 text, but a game or an archive"
            raise InputError(cause, path=path, mend=mend) from error
        raise InputError(
            "is not UTF-8 text",
            path=path,
            line=error.object.count(b"\n", 0, error.start) + 1,
            mend="Save it as UTF-8, or check that this is the file you meant.",
        ) from error


def check_outputs(outputs: Iterable[StrPath | None], *, inputs: Iterable[StrPath | None]) -> None:
    """Refuse outputs that cannot be written, or that would land on an input or on each other.

    Call it before the work, so that the work is not lost. `None`s are passed over.
    """
    taken = {_identity(enclosing_file(path)): "an input" for path in inputs if path is not None}
    for path in outputs:
        if path is None:
            continue
        identity = _identity(path)
        if identity in taken:
            raise InputError(
                f"is also {taken[identity]} of this command",
                path=path,
                mend="Give the output another name.",
            )
        _check_writable(path)
        taken[identity] = "another output"


def check_kinds_are_spared(outputs: Iterable[StrPath | None], *also: str) -> None:
    """For outputs that are no source or level: a slip in a name must not replace one that is.

    `also` are the suffixes of further kinds to spare.
    """
    for path in map(Path, filter(None, outputs)):
        if path.suffix.lower() in (*SOURCE_SUFFIXES, ".level", *also) and path.is_file():
            raise InputError(
                "is there already, and would be overwritten by another kind of file",
                path=path,
                mend="Give the output another name.",
            )


def check_nothing_is_lost(contents: Mapping[Path, bytes]) -> None:
    """Refuse to replace a file that a person may have worked on with something else."""
    for path, content in contents.items():
        with suppress(OSError):
            if path.is_file() and (
                path.stat().st_size != len(content) or path.read_bytes() != content
            ):
                raise InputError(
                    "is there already, and would be overwritten",
                    path=path,
                    mend="Give the output another name, or add --force.",
                )


def write_files(contents: Mapping[Path, Content]) -> None:
    """Write each file beside its place, and move them in only when all are written.

    A content may be an iterable of pieces, so that a long file is never whole in memory.
    """
    drafts: dict[Path, Path] = {}
    new_folders: list[Path] = []
    try:
        for path, content in contents.items():
            check_within_reach(path)
            if path.exists() and not path.is_file():
                _write(path, content)  # A pipe or a device must not be replaced by a file.
                continue
            target = Path(os.path.realpath(path))
            new_folders += reversed([each for each in target.parents if not each.exists()])
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".subpixel-{secrets.token_hex(4)}.part")
            drafts[draft] = target
            _write(draft, content)
            if target.exists():
                shutil.copymode(target, draft)
        for draft, path in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise unwritable(path, error.strerror) from error
    finally:
        for draft in drafts:
            with suppress(OSError):  # It was moved in, or never made.
                draft.unlink()
        for folder in reversed(new_folders):
            with suppress(OSError):  # It is not empty, unless the writing failed.
                folder.rmdir()


def unwritable(path: StrPath, reason: str | None) -> InputError:
    return InputError(
        f"cannot be written: {reason}",
        path=path,
        mend="Choose a folder that you may write to and that has room.",
    )


def _write(path: Path, content: Content) -> None:
    with path.open("wb") as file:
        for piece in [content] if isinstance(content, bytes | bytearray | str) else content:
            file.write(piece.encode() if isinstance(piece, str) else piece)


def _check_writable(path: StrPath) -> None:
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        mode = stat.S_IFREG
    except OSError as error:
        raise unwritable(path, error.strerror) from error
    if stat.S_ISDIR(mode):
        raise InputError("is a folder", path=path, mend="Name a file to write.")
    if stat.S_ISREG(mode):
        folder = next(each for each in Path(os.path.realpath(path)).parents if each.exists())
        if not os.access(folder, os.W_OK):
            raise unwritable(path, f"{folder} is read-only")


def _identity(path: StrPath) -> tuple[int, int] | str:
    """What tells files apart through links and on disks that ignore letter case."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
