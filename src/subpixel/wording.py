"""Turns of phrase that every room's messages share, and users' text made safe to show."""

import difflib
from collections.abc import Iterable
from itertools import islice

_MOST_SPELLINGS_TRIED = 1000


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Iterable[str], last: str = "and") -> str:
    """
    >>> listed("a"), listed("ab"), listed("abc", "or")
    ('a', 'a and b', 'a, b or c')
    """
    parts = list(words)
    return f" {last} ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)


def printable(text: str, instead: str = "\N{REPLACEMENT CHARACTER}") -> str:
    """On one line, with nothing that would end a comment, command a terminal or fail in UTF-8."""
    return text if text.isprintable() else "".join(c if c.isprintable() else instead for c in text)


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A sentence that offers the nearest of the known words, if one is near."""
    word = word.lower()
    alike = {name.lower(): name for name in known if abs(len(name) - len(word)) <= 2}
    tried = [word] if word in alike else list(islice(alike, _MOST_SPELLINGS_TRIED))
    swapped = [name for name in tried if sorted(name) == sorted(word)]
    nearest = difflib.get_close_matches(word, swapped, n=1) or difflib.get_close_matches(
        word, tried, n=1, cutoff=0.65
    )
    return f"Did you mean `{alike[nearest[0]]}`?" if nearest else None
