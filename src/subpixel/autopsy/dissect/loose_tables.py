"""Tables of addresses that no pair of loads gives away, as in C programs: known by their words."""

from collections.abc import Iterable, Mapping

import numpy as np

from subpixel.autopsy.anatomy import Found
from subpixel.autopsy.banks import ROM_START
from subpixel.autopsy.dissect.pointers import Pointers
from subpixel.autopsy.dissect.tables import Table
from subpixel.autopsy.dissect.walk import DATA, FREE, Walker
from subpixel.console.instruments import Mark

_SURE_LENGTH = 3
_FURTHEST_NEIGHBOUR = 8
"""Bytes between the pointers of two records."""


def find_loose_tables(walker: Walker, pointers: Pointers) -> set[int]:
    """Reads those that are certain, and returns the targets of the words around them."""
    rom, roles = walker.rom, walker.roles
    heads = {offset for offset in walker.instructions if walker.follows_a_stop(offset)}
    hits = _words_that_point_at(walker, heads)
    neighbours: set[int] = set()
    for offset in hits:
        if not (row := _row_at(offset, hits)) or offset in pointers.found:
            continue
        has_no_caller = any(each not in walker.called for each in row)
        if len(set(row)) >= _SURE_LENGTH - has_no_caller:
            pointers.read_table(Table(offset, offset + 1, 0, True, Found.GUESSED), most=len(row))
        if has_no_caller:
            around = range(
                offset - _FURTHEST_NEIGHBOUR, offset + 2 * len(row) + _FURTHEST_NEIGHBOUR
            )
            for near in (n for n in around if 0 <= n < len(roles) and roles[n] in (FREE, DATA)):
                other = rom.atlas.resolve(rom.word(near), near)
                neighbours.update([] if other is None or rom.word(near) < ROM_START else [other])
    return neighbours


def find_tables_of_data(walker: Walker, pointers: Pointers, texts: Iterable[int]) -> None:
    """Rows of words that each lead to a text, or to where play began to read through a pointer."""
    was_read = np.frombuffer(walker.rom.marks, np.uint16) & Mark.INDIRECT_DATA.value != 0
    firsts = np.flatnonzero(was_read[1:] & ~was_read[:-1]) + 1
    hits = _words_that_point_at(walker, {*firsts.tolist(), *texts, *pointers.tables})
    for offset in hits:
        row = _row_at(offset, hits)
        if len(set(row)) >= _SURE_LENGTH and offset not in pointers.found:
            pointers.read_table(Table(offset, offset + 1, 0, False, Found.GUESSED), most=len(row))


def _row_at(offset: int, hits: Mapping[int, int]) -> list[int]:
    """The targets of the words from there on. Empty in the middle of a row."""
    row: list[int] = []
    while offset - 2 not in hits and (target := hits.get(offset + 2 * len(row))) is not None:
        row.append(target)
    return row


def _words_that_point_at(walker: Walker, targets: set[int]) -> dict[int, int]:
    rom = walker.rom
    data = np.frombuffer(rom.data, np.uint8).astype(np.uint16)
    is_free = np.isin(np.frombuffer(bytes(walker.roles), np.uint8), (FREE, DATA))
    addresses = [rom.atlas.address_of(target) for target in targets]
    words = data[:-1] | data[1:] << 8
    likely = np.isin(words, addresses) & (words >= ROM_START) & is_free[:-1] & is_free[1:]
    hits = {n: rom.atlas.resolve(rom.word(n), n) for n in np.flatnonzero(likely).tolist()}
    return {offset: target for offset, target in hits.items() if target in targets}
