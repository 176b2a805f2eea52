"""Making and applying patches from file to file."""

from dataclasses import dataclass
from pathlib import Path

from subpixel.asm import assemble_file
from subpixel.cartridge import Cartridge, read_game
from subpixel.errors import InputError
from subpixel.files import (
    SOURCE_SUFFIXES,
    StrPath,
    check_kinds_are_spared,
    check_outputs,
    read_bytes,
    write_files,
)
from subpixel.patch import ips, limits
from subpixel.patch.formats import CREATORS, apply_patch, create_patch

_WORTH_A_NOTE = 256


@dataclass(frozen=True)
class Written:
    path: Path
    size: int
    note: str = ""
    """Something that the user may not have meant."""

    def __str__(self) -> str:
        return f"{self.path}: {self.size:,} bytes."


def create_patch_file(original: StrPath, changed: StrPath, output: StrPath) -> Written:
    """`output` ends in .bps or .ips. A `changed` that is a source, such as a .s, is assembled."""
    kind = Path(output).suffix.lower().removeprefix(".")
    if kind not in CREATORS:
        mend = "End its name in .bps, or in .ips for older patchers."
        raise InputError("does not say which kind of patch to make", path=output, mend=mend)
    check_outputs([output], inputs=[original, changed])
    before, original = read_game(original, limit=limits.COMPARED)
    if Path(changed).suffix.lower() in SOURCE_SUFFIXES:
        assembly = assemble_file(changed)
        check_outputs([output], inputs=assembly.files)
        after = assembly.data
    else:
        after, changed = read_game(changed, limit=limits.COMPARED)
    if _is_cartridge(before) != _is_cartridge(after):
        Cartridge.from_bytes(before, str(original))  # One of these says what is wrong.
        Cartridge.from_bytes(after, str(changed))
    patch = create_patch(before, after, kind)
    write_files({Path(output): patch})
    note = "The two are the same, so the patch changes nothing." if before == after else ""
    if kind == "ips" and len(patch) > _WORTH_A_NOTE:
        smaller = len(create_patch(before, after, "bps"))
        if 2 * smaller < len(patch):
            note = (
                "IPS cannot move or repeat bytes, so this patch may hold much of the game. "
                f"As .bps it would have {smaller:,} bytes."
            )
    return Written(Path(output), len(patch), note)


def apply_patch_file(
    game: StrPath, patch: StrPath, output: StrPath, *, skip_header: bool = False
) -> Written:
    check_outputs([output], inputs=[game, patch])
    check_kinds_are_spared([output])
    before, steps = read_game(game).data, read_bytes(patch, limit=limits.FILE)
    after = apply_patch(before, steps, skip_header=skip_header, name=patch)
    write_files({Path(output): after})
    note = ""
    if after == before:
        note = "Nothing changed. The game may have had this patch already."
    elif _is_cartridge(before) and not _is_cartridge(after):
        note = "The result is not a whole cartridge."
        if steps.startswith(ips.MAGIC):
            note += " The patch may be for another version, or need --skip-header."
    return Written(Path(output), len(after), note)


def _is_cartridge(data: bytes) -> bool:
    try:
        Cartridge.from_bytes(data)
    except InputError:
        return False
    return True
