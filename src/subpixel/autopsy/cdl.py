"""Code/data logs of FCEUX and Mesen 2: a byte of flags for each byte of the program and tiles."""

import zlib
from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from subpixel.autopsy.anatomy import Anatomy
from subpixel.autopsy.banks import ROM_START, WINDOW, WINDOW_MARKS
from subpixel.autopsy.families import JMP
from subpixel.autopsy.opcodes import SMALLEST_BANK, recover_opcodes
from subpixel.cartridge import MAX_FILE_SIZE, Cartridge
from subpixel.console.instruments import Mark
from subpixel.errors import InputError
from subpixel.files import StrPath, read_bytes

Dialect = Literal["fceux", "mesen"]

_MAGIC = b"CDLv2"
_HEADER_SIZE = len(_MAGIC) + 4
_CODE, _DATA = 0x01, 0x02
_MESEN_JUMP, _MESEN_CALL, _MESEN_SAMPLE = 0x04, 0x08, 0x80
_FCEUX_WINDOW, _FCEUX_BELOW_8000 = 0x0C, 0x80
_FCEUX_INDIRECT_CODE, _FCEUX_INDIRECT_DATA, _FCEUX_SAMPLE = 0x10, 0x20, 0x40
_FCEUX_WINDOWS = {0x6000: 0x8C, 0x8000: 0x00, 0xA000: 0x04, 0xC000: 0x08, 0xE000: 0x0C}
_USES = {_CODE: Mark.OPCODE | Mark.OPERAND, _DATA: Mark.DATA | Mark.SAMPLE}
_RUNS_TO_JUDGE_BY = 8


def read_cdl(path: StrPath, cartridge: Cartridge) -> NDArray[np.uint16]:
    """The `Mark` bits of each byte of the program, from a log in either dialect.

    Code that cannot be cut into instructions for certain gets neither OPCODE nor OPERAND.
    Only FCEUX records addresses, so a log of Mesen gives no AT_ bits.
    """
    log = read_bytes(path, limit=2 * MAX_FILE_SIZE)
    is_mesen = log.startswith(_MAGIC)
    flags = _checked_flags(log, path, cartridge, is_mesen=is_mesen)
    marks, targets = _from_mesen(flags) if is_mesen else _from_fceux(flags)
    found = recover_opcodes(cartridge.prg, flags & _CODE != 0, targets != 0)
    # FCEUX's log has no checksum, but another game's bytes seldom end a run with a jump.
    if not is_mesen and found.runs >= _RUNS_TO_JUDGE_BY and found.whole_runs < found.runs / 2:
        raise InputError(
            f"is a log of another game: only {found.whole_runs:,} of its {found.runs:,} "
            "stretches of code read as code in this one",
            path=path,
            mend="Record the log again, with this very file.",
        )
    marks[found.opcodes] |= Mark.OPCODE.value | targets[found.opcodes]
    marks[found.operands] |= Mark.OPERAND.value
    if not is_mesen:
        _mend_jumps(marks, cartridge.prg)
    return marks


def write_cdl(anatomy: Anatomy, dialect: Dialect) -> bytes:
    """A log of what ran or was read. What was only deduced is left out, as are the tiles."""
    cartridge, marks = anatomy.cartridge, anatomy.observations.marks
    if dialect == "mesen":
        bits = {
            _MESEN_JUMP: Mark.JUMP_TARGET | Mark.INDIRECT_TARGET,
            _MESEN_CALL: Mark.CALL_TARGET | Mark.HANDLER,
            _MESEN_SAMPLE: Mark.SAMPLE,
        }
        flags = _to_flags(marks, _USES | bits)
        return _MAGIC + _checksum(cartridge) + flags.tobytes() + bytes(len(cartridge.chr))
    if dialect != "fceux":
        raise InputError(f"{dialect!r} is not a kind of log", mend="Choose fceux or mesen.")
    bits = {
        _FCEUX_INDIRECT_CODE: Mark.INDIRECT_TARGET,
        _FCEUX_INDIRECT_DATA: Mark.INDIRECT_DATA,
        _FCEUX_SAMPLE: Mark.SAMPLE,
    }
    flags = _to_flags(marks, _USES | bits)
    used = flags != 0
    flags[used] |= _window_flags(anatomy)[used]
    return flags.tobytes().ljust(_fceux_size(cartridge), b"\0")


def _checked_flags(
    log: bytes, path: StrPath, cartridge: Cartridge, *, is_mesen: bool
) -> NDArray[np.uint8]:
    start = _HEADER_SIZE if is_mesen else 0
    exact = start + len(cartridge.prg) + len(cartridge.chr)
    expected = exact if is_mesen else _fceux_size(cartridge)
    if len(log) not in (exact, expected):
        raise InputError(
            f"is not a log of this game: it has {len(log):,} bytes, where {expected:,} are due",
            path=path,
            mend="Name a .cdl file that FCEUX or Mesen 2 saved for this very game.",
        )
    if is_mesen and log[len(_MAGIC) : start] != _checksum(cartridge):
        raise InputError(
            "is a log of another game, or of another version: its checksum is not the program's",
            path=path,
            mend="Record the log again, with this very file.",
        )
    return np.frombuffer(log, np.uint8, len(cartridge.prg), start)


def _checksum(cartridge: Cartridge) -> bytes:
    return zlib.crc32(cartridge.prg).to_bytes(4, "little")


def _fceux_size(cartridge: Cartridge) -> int:
    """It rounds each ROM up to a power of two."""
    return sum(1 << (len(rom) - 1).bit_length() for rom in (cartridge.prg, cartridge.chr) if rom)


def _from_mesen(flags: NDArray[np.uint8]) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """The marks that hold for any byte, and those that hold for an opcode."""
    marks = _to_marks(flags, {_DATA: Mark.DATA})
    marks[flags & _MESEN_SAMPLE != 0] = Mark.SAMPLE.value
    return marks, _to_marks(flags, {_MESEN_JUMP: Mark.JUMP_TARGET, _MESEN_CALL: Mark.CALL_TARGET})


def _from_fceux(flags: NDArray[np.uint8]) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    marks = _to_marks(flags, {_DATA: Mark.DATA, _FCEUX_INDIRECT_DATA: Mark.INDIRECT_DATA})
    marks[flags & _FCEUX_SAMPLE != 0] = Mark.SAMPLE.value
    if not np.any(flags & _FCEUX_WINDOW):
        # Mesen 1 and asm6f record no addresses. They would all read as $8000.
        return marks, np.zeros_like(marks)
    used, windows = flags & (_CODE | _DATA) != 0, flags & (_FCEUX_WINDOW | _FCEUX_BELOW_8000)
    for address, bits in _FCEUX_WINDOWS.items():
        marks[used & (windows == bits)] |= WINDOW_MARKS[address].value
    targets = _to_marks(flags, {_FCEUX_INDIRECT_CODE: Mark.INDIRECT_TARGET})
    targets[1:][targets[:-1] != 0] = 0  # FCEUX flags the operand too.
    return marks, targets


def _mend_jumps(marks: NDArray[np.uint16], prg: bytes) -> None:
    """FCEUX logs the byte that a `jmp` goes to as data."""
    data, opcodes = np.frombuffer(prg, np.uint8), np.flatnonzero(marks & Mark.OPCODE.value)
    jumps = opcodes[(data[opcodes] == JMP) & (opcodes + 2 < len(data))]
    addresses = data[jumps + 1] | data[jumps + 2].astype(np.intp) << 8
    read = opcodes[marks[opcodes] & Mark.DATA.value != 0]
    targets = read[np.isin(read % SMALLEST_BANK, addresses % SMALLEST_BANK)]
    marks[targets] = marks[targets] ^ Mark.DATA.value | Mark.JUMP_TARGET.value


def _window_flags(anatomy: Anatomy) -> NDArray[np.uint8]:
    """A log has room for one address a byte: the listing's, unless it was only seen at another."""
    marks = anatomy.observations.marks
    listed = np.concatenate([np.arange(bank.size) + bank.address for bank in anatomy.banks])
    listed -= listed % WINDOW
    windows = listed.copy()
    for address, mark in WINDOW_MARKS.items():
        windows[marks & mark.value != 0] = address
    for address, mark in WINDOW_MARKS.items():
        windows[(marks & mark.value != 0) & (listed == address)] = address
    below = np.where(windows < ROM_START, _FCEUX_BELOW_8000, 0)
    return np.asarray(windows >> 11 & _FCEUX_WINDOW | below, np.uint8)


def _to_marks(flags: NDArray[np.uint8], meanings: Mapping[int, Mark]) -> NDArray[np.uint16]:
    marks = np.zeros(len(flags), np.uint16)
    for flag, mark in meanings.items():
        marks[flags & flag != 0] |= mark.value
    return marks


def _to_flags(marks: NDArray[np.uint16], meanings: Mapping[int, Mark]) -> NDArray[np.uint8]:
    flags = np.zeros(len(marks), np.uint8)
    for flag, mark in meanings.items():
        flags[marks & mark.value != 0] |= flag
    return flags
