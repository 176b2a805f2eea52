"""A routine's truth table, folded into rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from subpixel.console.playback import Progress
from subpixel.routines.findings import Findings, Rule, remark_lines, spell_result
from subpixel.routines.outcomes import Result, sort_rows
from subpixel.routines.routine import Routine
from subpixel.routines.space import Column
from subpixel.routines.trial import DEFAULT_CYCLES
from subpixel.wording import counted


@dataclass(frozen=True)
class Table:
    routine: Routine
    inputs: tuple[str, ...]
    """The names of those that vary."""
    outputs: tuple[str, ...]
    rules: tuple[Rule, ...]
    """No input is in two of them."""
    size: int
    is_sampled: bool
    remarks: tuple[str, ...]
    _findings: Findings = field(repr=False)

    def counts(self, output: str) -> dict[Result, int]:
        """How many inputs give each result of that output."""
        counts: dict[Result, int] = {}
        for rule in self.rules:
            result = rule.results[self.outputs.index(output)]
            counts[result] = counts.get(result, 0) + rule.count
        return counts

    def cells(self) -> list[list[str]]:
        """The heading, and a row for each rule. One in words has one cell for its inputs."""
        rows = [[*self.inputs, *self.outputs, "inputs", "cycles"]]
        for rule in self.rules:
            when = [rule.in_words] if rule.when is None else list(rule.when.values())
            cycles = " to ".join(f"{each:,}" for each in dict.fromkeys(rule.cycles))
            rows.append([*when, *map(spell_result, rule.results), f"{rule.count:,}", cycles])
        return rows

    def lines(self) -> Iterator[str]:
        what = (
            f"a sample of {self.size:,} inputs" if self.is_sampled else counted(self.size, "input")
        )
        what = f"all {what}" if self.size > 1 and not self.is_sampled else what
        yield f"{self.routine.name}, on {what}\n\n"
        after = len(self.outputs) + 2
        marked = [
            [*row[:-after], "→" if n else "", *row[-after:]] for n, row in enumerate(self.cells())
        ]
        yield from _aligned(marked if self.inputs else self.cells())
        yield from remark_lines(self.remarks)

    def columns(self) -> dict[str, Column]:
        """An array for each input, each output and the cycles, with an element for every row."""
        return self._findings.arrays([""])

    def csv_lines(self) -> Iterator[str]:
        """Not the rules, but a line for every input."""
        return self._findings.csv_lines([""])

    def to_json(self) -> dict[str, Any]:
        space = self._findings.space
        rules = [
            {
                "when": rule.when or rule.in_words,
                "outputs": dict(zip(self.outputs, rule.results, strict=True)),
                "count": rule.count,
                "cycles": list(rule.cycles),
                "example": space.row(rule.example),
            }
            for rule in self.rules
        ]
        sizes = {
            "inputs": self.size,
            "possible_inputs": space.whole_size,
            "sampled": self.is_sampled,
        }
        return {
            "format": 1,
            "routine": self.routine.name,
            **sizes,
            "rules": rules,
            "remarks": self.remarks,
        }


def table(
    routine: Routine,
    inputs: Iterable[str] = (),
    outputs: Iterable[str] = (),
    *,
    tables: Iterable[str] = (),
    sample: int | None = None,
    seed: int = 0,
    cycles: int = DEFAULT_CYCLES,
    progress: Progress | None = None,
) -> Table:
    """Run the routine on every combination of the inputs, which are written as for `--in`.

    Without `outputs` they are all that it writes or, if it writes nothing, the registers that it
    changes. Raises `EndlessError` if an input keeps it running for more than so many `cycles`.
    """
    found = Findings.gather(
        [routine],
        inputs,
        outputs,
        tables,
        sample=sample,
        seed=seed,
        cycles=cycles,
        progress=progress,
    )
    if progress:
        progress("Folding the table", 0, 0)
    space = found.space
    outcomes = sort_rows(space, found.measured[0], found.trials[0].paths)
    remarks = list(found.remarks())
    if not found.outputs:
        remarks.insert(0, "It changes no variable and no register. For a flag, add --out carry.")
    if not outcomes.is_exact:
        remarks.insert(
            0, "No short formula gives every output, so some are ranges. The CSV has each row."
        )
    return Table(
        routine,
        tuple(each.name for each in space.varied),
        tuple(each.name for each in found.outputs),
        tuple(found.rules(outcomes)),
        space.size,
        space.is_sampled,
        tuple(remarks),
        found,
    )


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """In a row that has too few cells, the first spreads over those that are missing."""
    count = max(map(len, rows))
    widths = [
        max(
            len(row[n - count])
            for row in rows
            if len(row) >= count - n + (n > 0 and len(row) < count)
        )
        for n in range(count)
    ]
    for row in rows:
        spread = count - len(row) + 1
        short = len(row[0]) - sum(widths[:spread]) - 2 * (spread - 1)
        widths[spread - 1] += max(short, 0)
    for row in rows:
        spread = count - len(row) + 1
        own = [sum(widths[:spread]) + 2 * (spread - 1), *widths[spread:]]
        yield "  ".join(map(str.ljust, row, own)).rstrip() + "\n"
