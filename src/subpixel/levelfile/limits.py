"""How large a level may be. The longest in common games have a few hundred columns."""

TEXT_BYTES = 1 << 20
COLUMNS = 3000
ROWS = 200
CELLS = 100_000
VARIANTS = 16
LEGEND = 2000  # characters
OPTIONS = 4000  # With those of the variants.
