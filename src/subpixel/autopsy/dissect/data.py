"""What is not code: tables, text, fill, and what stays unknown."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from subpixel.autopsy.anatomy import Instruction, Kind
from subpixel.autopsy.banks import ROM_START
from subpixel.autopsy.dissect.walk import DATA, FREE, OPCODE, OPERAND, Walker
from subpixel.autopsy.families import INDEXED, JMP_INDIRECT, TRANSFERS, WRITES

SHORTEST_FILL = 32
_REACH_OF_AN_INDEX = 256
_FURTHEST_LEAD = 4
"""Bytes by which the operand of an instruction that never ran may lie before its table."""

_SMALL_GAP = re.compile(b"(?<=%c)%c{1,16}(?=%c)" % (DATA, FREE, DATA))

_PRINTABLE = re.compile(rb"[ -~]{4,}")
_WORD = re.compile(rb"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_FIRST_WORD = re.compile(rb"[A-Z][a-z]|[A-Z]{2}|[a-z]{2}|[AIa] ")
_OPENERS = b" 0123456789(*-\"'%"
_VOWEL = re.compile(rb"[aeiouy]", re.IGNORECASE)
_UNSAYABLE = re.compile(rb"(.)\1\1|[^aeiouy]{5}|[aeiou]{4}", re.IGNORECASE)
# Each letter, with those that often follow it in English.
_SPELLING = """
a:bcdfgiklmnprstuvwxyz b:abeilorsuy c:acehiklortuy d:adegilorsuvy e:abcdefgilmnopqrstvwxy
f:aefilortu g:aeghilnorsu h:aeiortuy i:abcdefgklmnoprstvxz j:aeou k:aeinsy l:abcdefiklmoprstuvy
m:abeimopsuy n:acdefgiklnostuvy o:abcdefgiklmnoprstuvwxy p:aehiloprstuy q:u r:abcdefgiklmnoprstuvy
s:acehiklmnopqstuwy t:acehilorstuwy u:abcdegilmnprstz v:aeio w:aehinors x:ceipt y:aeimops z:aeioz
"""
_PAIRS = {(row[0], after) for row in _SPELLING.encode().split() for after in row[2:]}
_LETTERS_FOR_EACH_ODD_PAIR = 7
_NEXT_TEXT = 24
"""Bytes. So close to a text, an odd word is taken for a name."""
_PROSE = re.compile(rb"[ 0-9.,!?'\":;()/&%-]|\b[A-Za-z]{1,2}\b")


def aim_at_tables(walker: Walker, first_entries: Mapping[int, int]) -> dict[int, str]:
    """Where the data starts that instructions read. `table - 1, x` is made to name `table`."""
    starts: dict[int, str] = {}
    for each in walker.instructions.values():
        if each.target is None or each.opcode.byte in TRANSFERS:
            continue
        is_indexed = each.opcode.byte in INDEXED
        if is_indexed:
            each.target = first_entries.get(each.target) or _past_the_code(
                walker, each, each.target
            )
        if walker.roles[each.target] in (FREE, DATA):
            starts[each.target] = "table" if is_indexed else starts.get(each.target, "data")
        elif each.opcode.byte in WRITES and each.operand >= ROM_START:
            each.target = None  # A mapper's register, which some code happens to lie under.
    return starts


def _past_the_code(walker: Walker, instruction: Instruction, target: int) -> int:
    seen = walker.rom.span_read(instruction)
    furthest = min(max(seen.start, 0), 255) if seen else _FURTHEST_LEAD
    ahead = range(target, min(target + furthest + 1, walker.rom.atlas.end_of(target)))
    return next((offset for offset in ahead if walker.roles[offset] in (FREE, DATA)), target)


def claim_tables(walker: Walker, starts: Mapping[int, str]) -> None:
    """A table lasts until something else begins, or as far as an index can reach."""
    roles = walker.roles
    lengths = dict.fromkeys(starts, _REACH_OF_AN_INDEX)
    for each in walker.instructions.values():
        if starts.get(each.target or 0) == "data" and each.target is not None:
            lengths[each.target] = 1 + (each.opcode.byte == JMP_INDIRECT)
    for start, following in pairwise([*sorted(lengths), len(roles)]):
        end = min(start + lengths[start], following, walker.rom.atlas.end_of(start))
        code = [at for role in (OPCODE, OPERAND) if (at := roles.find(role, start, end)) >= 0]
        if starts[start] in ("table", "data"):
            walker.claim(start, min(code, default=end))
    for gap in _SMALL_GAP.finditer(bytes(roles)):  # Play seldom reads every entry of a table.
        walker.claim(*gap.span())


def sort_bytes(walker: Walker, landmarks: Iterable[int]) -> NDArray[np.uint8]:
    """The `Kind` of each byte. Fill is never taken over a landmark."""
    roles = np.frombuffer(bytes(walker.roles), np.uint8)
    kinds = np.array([Kind.UNKNOWN, Kind.CODE, Kind.CODE, Kind.DATA], np.uint8)[roles]
    data = np.frombuffer(walker.rom.data, np.uint8).astype(np.int16)
    data[(kinds == Kind.CODE) | walker.rom.was_read] = -1
    data[list(landmarks)] = -1
    edges = np.flatnonzero(np.diff(data, prepend=-2, append=-2))
    for index in np.flatnonzero(np.diff(edges) >= SHORTEST_FILL).tolist():
        start, end = edges[index : index + 2]
        if data[start] >= 0 and kinds[end - 1] == Kind.UNKNOWN:
            kinds[start:end] = Kind.FILL
    return kinds


def find_texts(
    walker: Walker, pointers: Iterable[int], starts: Collection[int]
) -> Iterator[tuple[int, int]]:
    """The start and the size of each run of ASCII that is mostly words, with a 0 that ends it."""
    data, runs = walker.rom.data, list(_runs_of_words(walker, pointers, starts))
    is_by_a_text = np.zeros(len(data), bool)
    for start, size in runs:
        if _is_plainly_text(data[start : start + size]):
            is_by_a_text[max(start - _NEXT_TEXT, 0) : start + size + _NEXT_TEXT] = True
    return ((start, size) for start, size in runs if is_by_a_text[start : start + size].any())


def _runs_of_words(
    walker: Walker, pointers: Iterable[int], starts: Collection[int]
) -> Iterator[tuple[int, int]]:
    roles, data = np.frombuffer(bytes(walker.roles), np.uint8), walker.rom.data
    is_free = np.isin(roles, (FREE, DATA))
    is_free[list(pointers)] = False
    for run in _PRINTABLE.finditer((np.frombuffer(data, np.uint8) * is_free).tobytes()):
        start, end = run.span()
        # The data before a text often ends in a few printable bytes.
        if first_word := _FIRST_WORD.search(data, start, end):
            named = [n for n in range(start, first_word.start() + 1) if n in starts]
            is_junk = data[start : first_word.start()].strip(_OPENERS) != b""
            start = named[0] if named else first_word.start() if is_junk else start
        if is_text(data[start:end]):
            is_ended = data[end : end + 1] == b"\0" and is_free[end] and end not in starts
            yield start, end - start + bool(is_ended)


def is_text(run: bytes) -> bool:
    """Tiles and tunes are often printable too.

    >>> [is_text(each) for each in (b"GAME OVER", b"Hello", b"ABCDEFGH", b"UUUUU", b"x@A|Tq")]
    [True, True, False, False, False]
    """
    words = [word for word in _WORD.findall(run) if len(word) > 2 and _is_word(word)]
    letters = sum(map(len, words))
    others = len(run) - letters - sum(map(len, _PROSE.findall(run)))
    return letters >= 4 and 4 * others <= letters


def _is_plainly_text(run: bytes) -> bool:
    """A word on its own must be spelled like one, and not go round and round as a tune does."""
    words = _WORD.findall(run)
    if len(words) > 1 and b" " in run.strip():
        return True
    pairs = [pair for word in words for pair in pairwise(word.lower())]
    odd = sum(pair not in _PAIRS for pair in pairs)
    return odd * _LETTERS_FOR_EACH_ODD_PAIR <= len(pairs) < 1.5 * len(set(pairs))


def _is_word(word: bytes) -> bool:
    steps = [abs(after - before) for before, after in pairwise(word)]
    is_a_ramp = 2 * sum(step <= 1 for step in steps) > len(steps) + 1
    is_varied = len(set(word)) >= min(len(word) - 1, 4)
    return bool(_VOWEL.search(word)) and not _UNSAYABLE.search(word) and is_varied and not is_a_ramp
