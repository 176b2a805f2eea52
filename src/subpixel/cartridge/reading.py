"""Getting a game's bytes from a file, or from a zip archive.

One of several games in an archive is named as if the archive were a folder: `games.zip/NAME`.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from subpixel.cartridge.header import MAGIC
from subpixel.cartridge.lookalikes import REACH, identify, refuse_lookalike
from subpixel.errors import InputError
from subpixel.files import StrPath, enclosing_file, reading, too_large
from subpixel.wording import printable

MAX_FILE_SIZE = 64 * 1024 * 1024
MAX_ZIP_INDEX_SIZE = 2 * 1024 * 1024
"""Bytes of an archive's list of its files: some 20,000 of them."""

_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")  # The second starts an empty archive.
_ENCRYPTED = 1  # Among a member's flags.
# zipfile unpacks the other methods with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_FILES_LOOKED_INTO = 16
_NAMES_SHOWN = 8
_UNPACK_IT = "Unpack it with another tool, and name the .nes file."

_Members = dict[str, zipfile.ZipInfo]


class GameFile(NamedTuple):
    data: bytes
    name: str
    """The path as it was given, or `ARCHIVE/MEMBER`."""


def read_game(path: StrPath, *, limit: int = MAX_FILE_SIZE, also: tuple[str, ...] = ()) -> GameFile:
    """Return a file's bytes, or if it is a zip archive, those of the game in it.

    `also` has the suffixes that count as a game's in an archive, beside `.nes`.
    """
    outer = enclosing_file(path)
    wanted = "/".join(Path(path).relative_to(outer).parts)
    name = str(outer if wanted else path)
    with reading(outer) as file:
        data = file.read(len(MAGIC))
        if data in _ZIP_MARKS and file.seekable():
            return _unpack(file, name, wanted, limit, also)
        if wanted:
            raise InputError(
                "is neither a folder nor a zip archive",
                path=name,
                mend="Check the name of the file.",
            )
        data += file.read(limit + 1 - len(data))
    if len(data) > limit:
        _refuse_if_foreign(data, name)
        raise too_large(name, limit)
    return unpack_game(data, name, limit=limit)


def unpack_game(data: bytes, name: str, *, limit: int = MAX_FILE_SIZE) -> GameFile:
    """As `read_game`, for a file that is in memory already."""
    if data.startswith(_ZIP_MARKS):
        return _unpack(io.BytesIO(data), name, "", limit)
    return GameFile(data, name)


def _refuse_if_foreign(start: bytes, name: str) -> None:
    """What a large file is says more than its size does."""
    if not start.startswith(MAGIC):
        refuse_lookalike(start, name)


def _unpack(
    file: BinaryIO, name: str, wanted: str, limit: int, also: tuple[str, ...] = ()
) -> GameFile:
    with _damage_named(name):
        _check_index_size(file, name)
        with zipfile.ZipFile(file) as archive:
            members = _members(archive)
            suffixes = (".nes", *also)
            if wanted:
                chosen = _named(members, wanted, name, suffixes)
            else:
                chosen = _only_game(archive, members, name, suffixes)
            member, inner = members[chosen], f"{name}/{chosen}"
            if member.file_size > limit:
                _refuse_if_foreign(_read(archive, member, REACH, name), inner)
                raise InputError(
                    f"unpacks to {member.file_size:,} bytes, beyond the limit of {limit:,}",
                    path=inner,
                    mend="Check that this is the file you meant.",
                )
            return GameFile(_read(archive, member, member.file_size + 1, name), inner)


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    damage = zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, ValueError
    try:
        yield
    except (*damage, NotImplementedError) as error:
        mend = "Copy or download it again."
        raise InputError("is a damaged zip archive", path=name, mend=mend) from error


def _check_index_size(file: BinaryIO, name: str) -> None:
    """zipfile parses the whole index as it opens, and has no public way to ask its size first."""
    record = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    size = record[zipfile._ECD_SIZE] if record else 0  # type: ignore[attr-defined]
    if MAX_ZIP_INDEX_SIZE < size <= file.seek(0, io.SEEK_END):  # Larger than the file is damage.
        cause = (
            f"holds too many files: their list is beyond the limit of {MAX_ZIP_INDEX_SIZE:,} bytes"
        )
        raise InputError(cause, path=name, mend=_UNPACK_IT)


def _members(archive: zipfile.ZipFile) -> _Members:
    """The files, less what macOS leaves, by names that are safe to print and to join to a path."""
    members = {}
    for member in archive.infolist():
        name = printable(member.filename, "_").replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        is_file = parts and not name.endswith("/")
        if is_file and "__MACOSX" not in parts and not parts[-1].startswith("._"):
            members["/".join(parts)] = member
    return members


def _named(members: _Members, wanted: str, name: str, suffixes: tuple[str, ...]) -> str:
    """The folders, the suffix and the letter case may be left out, while only one file fits."""
    if wanted in members:
        return wanted
    endings = tuple(f"/{wanted}{suffix}".casefold() for suffix in ("", *suffixes))
    fits = [each for each in members if f"/{each}".casefold().endswith(endings)]
    if not fits:
        listed = _listed(_by_suffix(members, suffixes) or list(members))
        raise InputError(f"holds no {wanted}", path=name, mend=f"It holds {listed}.")
    return _only(fits, name)


def _only_game(
    archive: zipfile.ZipFile, members: _Members, name: str, suffixes: tuple[str, ...]
) -> str:
    """Failing a NES game it is the largest lookalike, which can then be named for what it is."""
    if games := _by_suffix(members, suffixes):
        return _only(games, name)
    largest = sorted(members, key=lambda each: -members[each].file_size)[:_FILES_LOOKED_INTO]
    starts = {each: _read(archive, members[each], REACH, name) for each in largest}
    if games := [each for each, start in starts.items() if start.startswith(MAGIC)]:
        return _only(games, name)
    for each, start in starts.items():
        if identify(start, each):
            return each
    mend = f"It holds {_listed(list(members))}. Name a .nes file, or a .zip that has one."
    raise InputError("is a zip archive with no NES game in it", path=name, mend=mend)


def _by_suffix(members: _Members, suffixes: tuple[str, ...]) -> list[str]:
    return [each for each in members if PurePosixPath(each).suffix.lower() in suffixes]


def _only(games: list[str], name: str) -> str:
    if len(games) > 1:
        cause = f"holds {len(games):,} games: {_listed(games)}"
        raise InputError(cause, path=name, mend=f'Name one, as in "{name}/{min(games)}".')
    return games[0]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return (", ".join(sorted(names)[:_NAMES_SHOWN]) or "nothing") + more


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int, name: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("is encrypted with a password", path=name, mend=_UNPACK_IT)
    if member.compress_type not in _METHODS:
        raise InputError("is packed by a method other than Deflate", path=name, mend=_UNPACK_IT)
    with archive.open(member) as file:
        return file.read(size)
