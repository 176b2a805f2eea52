from fuzz import Target, written

from subpixel import Presses

TARGETS = [
    Target(
        "presses",
        lambda data: Presses.open(written("presses.txt", data)),
        lambda: [b"120 # title\n5 START\n20 RIGHT+A | B\n1 RESET\n"],
    ),
]
