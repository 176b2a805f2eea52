import base64
import shutil
import struct
import zlib
from pathlib import Path

from excess import Case, sparse

HOP = Path(__file__).parents[2] / "lessons/course/1-hop"
MAP = '<map width="300" height="13" tilewidth="16" tileheight="16">{}</map>'
LAYER = '<layer width="{}" height="{}"><data encoding="base64" compression="zlib">{}</data></layer>'


def converted(name, content, output="out.level", command="convert"):
    def prepare(folder):
        data = content()
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return ["level", command, name, "-o", output]

    return prepare


def zeros(megabytes):
    """A zlib stream, made of one piece many times over. It has no end, as none is reached."""
    packer = zlib.compressobj(9)
    first, piece = (
        packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    return first + piece * (megabytes - 1)


def packed_layer(width, height):
    return MAP.format(LAYER.format(width, height, base64.b64encode(zeros(4000)).decode()))


def entities():
    doubled = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40))
    return f'<!DOCTYPE map [<!ENTITY e0 "ha">{doubled}]>' + MAP.format("&e40;")


def huge_png():
    header = struct.pack(">4sIIBBBBB", b"IHDR", 50_000, 50_000, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, b"IDAT" + zeros(2400), b"IEND")
    )


def long_legend():
    return "[legend]\n" + "".join(f"{chr(0x4E00 + n)} sky\n" for n in range(20_000)) + "[map]\n."


def lesson(name, more):
    def prepare(folder):
        with (shutil.copytree(HOP, folder / "hop") / name).open("a") as file:
            file.write(more)
        return ["lessons", "check", "hop"]

    return prepare


CASES = [
    Case(
        "a level of 4 GB",
        lambda folder: ["level", "show", sparse(folder / "a.level", 4 << 30)],
        "larger than the limit",
    ),
    Case(
        "a level of a million cells",
        converted("a.level", lambda: "[map]\n" + ("=" * 3000 + "\n") * 340, "a.png", "show"),
        "100,000 cells",
    ),
    Case("a level's legend of 20,000", converted("a.level", long_legend, "a.tmx"), "2,000 char"),
    Case(
        "a Tiled layer that unpacks to 4 GB",
        converted("a.tmx", lambda: packed_layer(300, 13)),
        "too many tiles",
    ),
    Case(
        "a Tiled layer of a billion cells",
        converted("a.tmx", lambda: packed_layer(32_000, 32_000)),
        "2,000,000 cells",
    ),
    Case(
        "a Tiled map of four million elements",
        converted("a.tmx", lambda: MAP.format("<a/>" * 4_000_000)),
        "more than 150,000",
    ),
    Case("a Tiled map with doubling entities", converted("a.tmx", entities), "declares entities"),
    Case(
        "a PNG sheet that unpacks to 2.5 GB",
        converted("a.png", huge_png, "a.chr", "tiles"),
        "past the limit of 8,388,608",
    ),
    Case(
        "a lesson's key of 100,000 parts",
        lesson("lesson.toml", "a." * 100_000 + "a = 1\n"),
        "more than 8 parts",
    ),
    Case(
        "a lesson that places 10,000 plots",
        lesson("lesson.md", "```plot hops\n```\n" * 10_000),
        "more than 200 things",
    ),
]
