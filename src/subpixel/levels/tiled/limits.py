"""How large a map may be, in all of its files and layers together."""

from subpixel.errors import InputError

BYTES = 16 << 20
PARTS = 150_000
"""XML elements, JSON objects and the corners of polygons. A tile in CSV or base64 is none."""
CELLS = 2_000_000


class Allowance:
    def __init__(self, most: int, cause: str, mend: str) -> None:
        """`cause` has a `{}` for the limit."""
        self._left: float = most
        self._cause, self._mend = cause.format(f"{most:,}"), mend

    def spend(self, amount: float) -> None:
        self._left -= amount
        if self._left < 0:
            raise InputError(self._cause, mend=self._mend)
