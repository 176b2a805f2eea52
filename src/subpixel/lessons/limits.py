"""How large a lesson may be. docs/lessons.md states these."""

TEXT_BYTES = 256 * 1024  # For lesson.toml, and for lesson.md.
ATTACHMENT_BYTES = 8 * 1024 * 1024
COPIED_BYTES = 16 * 1024 * 1024  # Of one file, when a lesson becomes a project.
BOOT_FRAMES = 3600
RUN_FRAMES = 36_000  # Ten minutes.
ENTRIES = 200  # Of watches, series, runs or rows.
FIGURES = 24  # Of variants, plots, shots, subjects, charts, truths or diffs.
ROUTINE_INPUTS = 65_536  # Of a truth or a diff.
CURVES = 8  # In one plot. More could not be told apart.
EXPRESSION_LENGTH = 1000
EXPRESSION_DEPTH = 32
TUPLE_VALUES = 200_000  # With each frame of a series in it.
KEY_DEPTH = 8  # Parts of a dotted key. Ours have 3.
PLACED = 200  # Lines of the prose's blocks, and such blocks.
