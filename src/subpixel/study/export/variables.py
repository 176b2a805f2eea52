"""The player's variables as labels for Mesen and FCEUX."""

from collections.abc import Iterator

from subpixel.labels import Label, Space, fceux_files, mesen_files
from subpixel.study import scripts
from subpixel.study.export.speeds import SpeedByte, speed_bytes
from subpixel.study.result import Study, Variable

_GAME = "game.nes"
LABEL_NAMES = ("game.mlb", "game.nes.ram.nl")


def label_files(found: Study) -> dict[str, str]:
    labels = list(_labels(found))
    files = mesen_files(_GAME, labels, found.game)
    files |= fceux_files(_GAME, labels, found.game, lambda offset: offset)
    return {name: files[name] for name in LABEL_NAMES}  # No empty file for each bank of ROM.


def _labels(found: Study) -> Iterator[Label]:
    subject = found.subject
    yield from _position("y", found.y, "upwards" if found.y.reversed else "downwards")
    settle = subject.lab.airtime(subject.upwards)
    jumps = [subject.lab.trial(subject.upwards, scripts.held(hold, settle)) for hold in (70, 4)]
    yield from _speed("y", speed_bytes(subject.lab, subject.upwards, found.rule, jumps))
    if found.x:
        yield from _position("x", found.x, "to the left" if found.x.reversed else "to the right")
    if (track := subject.track) and found.walk:
        walks = [track.trial(track.full_walk())]
        yield from _speed("x", speed_bytes(track.lab, track.axis, found.walk.rule, walks))


def _position(axis: str, variable: Variable, way: str) -> Iterator[Label]:
    weight = 1
    names: set[str] = set()
    for address, radix in zip(variable.addresses, variable.radices, strict=True):
        pixels = weight / variable.units_per_pixel
        name = f"player_{axis}{_role(pixels, radix)}"
        name += f"_{len(names) + 1}" * (name in names)
        names.add(name)
        comment = f"The player's {axis}, growing {way}. 1 is {_length(pixels)}."
        yield Label(name, Space.CPU, address, comment=comment)
        weight *= radix
    for number, address in enumerate(variable.copies, 1):
        comment = f"A copy of a byte of the player's {axis}. A write to it is lost."
        yield Label(f"player_{axis}_copy_{number}", Space.CPU, address, comment=comment)


def _role(pixels: float, radix: int) -> str:
    if pixels * radix <= 1:
        return "_fraction"
    return "_high" if pixels > 1 else ""


def _speed(axis: str, found: list[SpeedByte]) -> Iterator[Label]:
    endings = {1: [""], 2: ["_low", "_high"]}.get(len(found), ["_low", "_middle", "_high"])
    for byte, ending in zip(found, endings, strict=False):
        comment = f"The player's speed in {axis}. 1 is {_length(byte.pixels)} a frame."
        yield Label(f"player_{axis}_speed{ending}", Space.CPU, byte.address, comment=comment)


def _length(pixels: float) -> str:
    return f"{pixels:.0f} px" if pixels >= 1 else f"1/{1 / pixels:.0f} px"
