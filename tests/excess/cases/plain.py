from excess import Case, sparse

CASES = [
    Case(
        "a cartridge of 4 GB",
        lambda folder: ["run", sparse(folder / "a.nes", 4 << 30, b"NES\x1a"), "--frames", "1"],
        "larger than the limit",
    ),
]
