from excess import Case, sparse

_HEADER = b"NES\x1a\x01" + bytes(11)


def _game(folder):
    return sparse(folder / "game.nes", 16 + 0x4000, _HEADER)


CASES = [
    Case(
        "an autopsy of a game of 60 MB",
        lambda folder: ["autopsy", sparse(folder / "game.nes", 60 << 20, _HEADER)],
        "an autopsy takes at most 4 MB",
    ),
    Case(
        "an autopsy with names of 4 GB",
        lambda folder: ["autopsy", _game(folder), "--names", sparse(folder / "a.txt", 4 << 30)],
        "larger than the limit",
    ),
    Case(
        "a desk with a game of 4 GB",
        lambda folder: [
            *("desk", "--no-open", "--port", "0"),
            sparse(folder / "game.nes", 4 << 30, _HEADER),
        ],
        "larger than the limit",
    ),
]
