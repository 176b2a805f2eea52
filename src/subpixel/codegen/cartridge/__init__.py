"""The 6502 back end: a movement as `rebuilt.s`, a cartridge that plays it in its level.

`storage` gives each variable a label and a size, `arithmetic` compiles expressions and `routines`
statements, `instructions` tidies what they emit, and `source` puts it all together with `scenery`.
`feel` puts the same routines into the lessons' game, by way of `treadmill`. `rules` does both
for the standing jump and the walk.
"""

from subpixel.codegen.cartridge.source import READY_AFTER, cartridge_source

__all__ = ["READY_AFTER", "cartridge_source"]
