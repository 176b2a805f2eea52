"""A change to a game, and what it was measured to do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from subpixel.study.figures import WALK_TITLES, Jump, Walk
from subpixel.study.wording import figure, wrapped
from subpixel.wording import listed

_STRAYING = 0.05
"""Of the scripts in which a change acts, as for the whole player to count as lifted."""


class Setting(NamedTuple):
    name: str
    before: int
    after: int
    asked: bool
    """False if it shares bytes with one that was asked for, and could not be kept as it was."""


class Edit(NamedTuple):
    file_offset: int
    before: int
    after: int


class JumpEffect(NamedTuple):
    held: int
    before: Jump | None
    after: Jump | None
    """None if the player did not come back down."""


class WalkEffect(NamedTuple):
    direction: str
    before: Walk
    after: Walk | None
    """None if there was no longer room to walk."""


class MoveEffect(NamedTuple):
    title: str
    before: int
    after: int


class Following(NamedTuple):
    """The patched game beside the changed program, on the kind of scripts that proved it."""

    scripts: int = 0
    affected: int = 0
    """Those in which the two agree, and the player moves otherwise than before the change."""
    differing: int = 0
    frames: int = 0
    """That were compared, and were the same."""
    usual_share: float = 0
    """Of the scripts that differed in the study's own proof, with no change."""
    is_needed: bool = True
    """False if every value is the game's own."""

    @property
    def holds(self) -> bool:
        allowed = _STRAYING * (self.affected + self.differing) + self.usual_share * self.scripts
        return (self.affected > 0 or not self.is_needed) and self.differing <= allowed

    @property
    def verdict(self) -> str:
        scripts = f"{self.scripts} scripts"
        if self.holds:
            count = f"{self.scripts - self.differing} of " if self.differing else "all "
            return (
                f"The patched game moves as the changed program does on {count}{scripts}. "
                f"The change shows in {self.affected}."
            )
        if not self.scripts:
            return "The change is not confirmed: the boot no longer brings the game into play."
        if not self.differing:
            return f"The change is not confirmed: it shows in none of {scripts}."
        return (
            f"The patched game does not follow the changed program: they differ on "
            f"{self.differing} of {scripts}. A byte may overflow, or a limit be stepped over."
        )


@dataclass(frozen=True)
class Change:
    settings: tuple[Setting, ...]
    edits: tuple[Edit, ...]
    ips: bytes = field(repr=False)
    """For the .nes file, header included."""
    codes: tuple[str, ...]
    """Game Genie codes, to be used all together. Empty if they cannot make this change."""
    notes: tuple[str, ...]
    jumps: tuple[JumpEffect, ...]
    walks: tuple[WalkEffect, ...]
    """Empty unless a constant of the walk was set."""
    moves: tuple[MoveEffect, ...]
    """Runs, turns and steered jumps."""
    following: Following
    """The patched game is started from power-on."""

    @property
    def matches_rule(self) -> bool:
        """Whether the patched game follows the changed program."""
        return self.following.holds

    @property
    def verdict(self) -> str:
        return self.following.verdict

    @property
    def misses_landing(self) -> bool:
        """A standing jump should come back to the ground, and in the patched game it does not."""
        return any(each.after is None for each in self._jumped)

    @property
    def _jumped(self) -> list[JumpEffect]:
        return [each for each in self.jumps if each.before and each.before.pixels_risen]

    @property
    def frames(self) -> int:
        """That were compared. A script of mixed presses ends at its first difference."""
        return self.following.frames + self.following.differing

    @property
    def frames_alike(self) -> int:
        return self.following.frames

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the change was seen to break."""
        return tuple(self._broken())

    def _broken(self) -> Iterator[str]:
        jumped = self._jumped
        if lost := [str(each.held) for each in jumped if each.after is None]:
            yield (
                "In the patched game the player does not come back down to the start, with the "
                f"button held for {listed(lost, 'or')} frames."
            )
        elif jumped and not any(each.after and each.after.pixels_risen for each in jumped):
            yield "In the patched game the player no longer jumps."
        for direction, before, after in self.walks:
            if after is None or not any(after.speeds):
                yield f"In the patched game the player cannot walk {direction.lower()} any more."
            elif after.frames_to_stop is None and before.frames_to_stop is not None:
                yield f"In the patched game a walk to the {direction.lower()} was not seen to stop."

    def rows(self) -> list[tuple[str, str, str]]:
        """A title, and the figure before and after."""
        rows = []
        for title, name in (("Pixels risen", "pixels_risen"), ("Frames in air", "frames_in_air")):
            for held, *jumps in self.jumps:
                old, new = (str(getattr(each, name)) if each else "no landing" for each in jumps)
                rows.append((f"{title}, held {held}", old, new))
        for direction, *walks in self.walks:
            for name, title in WALK_TITLES.items():
                old, new = (figure(each.figures()[name] if each else None) for each in walks)
                rows.append((f"{title}, {direction.lower()}", old, new))
        return rows + [(title, str(old), str(new)) for title, old, new in self.moves]

    def lines(self) -> list[str]:
        return "\n".join(self._paragraphs()).splitlines()

    def _paragraphs(self) -> Iterator[str]:
        yield "The change"
        for name, before, after, asked in self.settings:
            yield f"  {name}: {before} to {after}" + ", since it shares their bytes" * (not asked)
        for offset, old, new in self.edits:
            yield f"  At ${offset:05X} in the file, ${old:02X} becomes ${new:02X}."
        codes = [f"Game Genie: {' '.join(self.codes)}"] if self.codes else []
        for sentence in (*codes, *self.notes):
            yield wrapped(sentence, "  ")
        yield ""
        for title, one, other in (("", "before", "after"), *self.rows()):
            yield f"  {title:<30}{one:>11}{other:>11}"
        yield from map(wrapped, self.warnings)

    def to_json(self) -> dict[str, Any]:
        def jump(each: Jump | None) -> dict[str, Any] | None:
            return each.to_json() if each else None

        def walk(each: Walk | None) -> dict[str, Any] | None:
            return each.figures() if each else None

        return {
            "settings": [setting._asdict() for setting in self.settings],
            "edits": [edit._asdict() for edit in self.edits],
            "game_genie": list(self.codes),
            "notes": list(self.notes),
            "warnings": list(self.warnings),
            "jumps": [{"held": n, "before": jump(a), "after": jump(b)} for n, a, b in self.jumps],
            "walks": [
                {"direction": d, "before": walk(a), "after": walk(b)} for d, a, b in self.walks
            ],
            "matches_rule": self.matches_rule,
            "frames": self.frames,
            "frames_alike": self.frames_alike,
            "moves": [move._asdict() for move in self.moves],
            "scripts": self.following.scripts,
            "scripts_affected": self.following.affected,
            "scripts_differing": self.following.differing,
        }
