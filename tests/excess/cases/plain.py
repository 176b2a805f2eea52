import gzip
import zipfile
from zlib import crc32

from excess import Case, sparse
from walker import walker

from subpixel.patch import create_patch

MB = 1 << 20


def game(folder):
    (folder / "game.nes").write_bytes(walker().to_bytes())
    return "game.nes"


def with_file(command, name, content):
    """The command, with GAME for a small game, and then the name of a file of that content."""

    def prepare(folder):
        (folder / name).write_bytes(content())
        return [*command.replace("GAME", game(folder)).split(), name]

    return prepare


def archive(members):
    def prepare(folder):
        with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            for name, data in members():
                file.writestr(name, data)
        return ["run", "a.zip"]

    return prepare


def bps_of_a_terabyte():
    data = walker().to_bytes()
    honest = create_patch(data, data)  # Its mark, and then two sizes of three bytes each.
    patch = honest[:7] + b"\0\0\0\0\0\xa0" + honest[10:-4]
    return patch + crc32(patch).to_bytes(4, "little")


CASES = [
    Case(
        "a cartridge of 4 GB",
        lambda folder: ["run", sparse(folder / "a.nes", 4 << 30, b"NES\x1a"), "--frames", "1"],
        "larger than the limit",
    ),
    Case("a zip bomb", archive(lambda: [("a.nes", bytes(65 * MB))]), "unpacks to"),
    Case(
        "a zip with an endless index",
        archive(lambda: ((f"{number:01000}", b"") for number in range(2100))),
        "too many files",
    ),
    Case(
        "presses that pass the frame limit in their last line",
        with_file("run GAME --presses", "a.txt", lambda: b"2\n" * 5_000_001),
        "a.txt:5000001: the presses pass the limit",
    ),
    Case(
        "a movie of too many frames",
        with_file("run GAME --presses", "a.fm2", lambda: b"version 3\n" + b"|0|||\n" * 10_000_001),
        "10,000,001 frames, beyond the limit",
    ),
    Case(
        "a movie that is all header",
        with_file("run GAME --presses", "a.fm2", lambda: b"version 3\n" + b"\n" * 60 * MB),
        "for a movie's header",
    ),
    Case(
        "too many watched values",
        lambda folder: (
            ["run", game(folder), "--frames=10000000"]
            + [f"--watch={address:04X}" for address in range(100)]
        ),
        "50,000,000 values",
    ),
    Case(
        "a snapshot bomb",
        with_file("run GAME --snapshot", "a", lambda: gzip.compress(bytes(MB)) * 2000),
        "unpacks to more than the limit",
    ),
    Case(
        "an IPS patch that fills 6 GB",
        with_file(
            "patch apply -o b.nes GAME",
            "a.ips",
            lambda: b"PATCH" + b"\0\0\0\0\0\xff\xff!" * 100_000 + b"EOF",
        ),
        "writes more than the limit",
    ),
    Case(
        "a BPS patch that promises a terabyte",
        with_file("patch apply -o b.nes GAME", "a.bps", bps_of_a_terabyte),
        "and the limit is",
    ),
    Case(
        "a label file of 5 million lines",
        with_file("autopsy GAME -o out --labels", "a.mlb", lambda: b"R:0:a\n" * 5_000_000),
        "more lines than the limit",
    ),
]
