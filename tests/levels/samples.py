from pathlib import Path

import subpixel

HILLS = Path(subpixel.__file__).parent / "asm/include/parts/hills.level"

_FROZEN = Path(__file__).parents[1] / "frozen/levels"
MEADOW, CAVE = ((_FROZEN / name).read_text("utf-8") for name in ("meadow.level", "cave.level"))


def tall(*rows):
    """A map of 13 rows that ends in these."""
    return "\n".join(["[map]", *["." * len(rows[0])] * (13 - len(rows)), *rows, ""])


def write_meadow(folder):
    (folder / "cave.level").write_text(CAVE)
    (folder / "meadow.level").write_text(MEADOW, "utf-8")
    return folder / "meadow.level"
