"""Storing a map's columns so that one begins in the last bytes of another."""

from collections import defaultdict
from collections.abc import Iterable


def overlapped(columns: Iterable[bytes]) -> tuple[bytes, dict[bytes, int]]:
    """Bytes that hold each of the equally long columns, and where each begins.

    The pairs that share most are joined first, which comes close to the shortest.

    >>> overlapped([b"cde", b"abc", b"bcd", b"abc"])
    (b'abcde', {b'abc': 0, b'bcd': 1, b'cde': 2})
    """
    chains = {column: [(column, 0)] for column in columns}
    """By their first columns. Each column is with the count of bytes that it shares."""
    for shared in range(len(next(iter(chains), b"")) - 1, 0, -1):
        by_beginning = defaultdict(list)
        for first in chains:
            by_beginning[first[:shared]].append(first)
        for first in list(chains):
            while chain := chains.get(first):
                fitting = by_beginning[chain[-1][0][-shared:]]
                if (other := next((each for each in fitting if each != first), None)) is None:
                    break
                fitting.remove(other)
                chain += [(other, shared), *chains.pop(other)[1:]]
    data, offsets = bytearray(), {}
    for chain in chains.values():
        for column, shared in chain:
            offsets[column] = len(data) - shared
            data += column[shared:]
    return bytes(data), offsets
