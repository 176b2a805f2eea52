"""Study each trait in turn. A later experiment uses what an earlier one found."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from subpixel.console.playback import Progress
from subpixel.study.subject import Subject
from subpixel.study.traits.air_control import study_air_control
from subpixel.study.traits.gaits import Gait, walk_on_a_treadmill
from subpixel.study.traits.grace import study_grace
from subpixel.study.traits.leaps import Leaps
from subpixel.study.traits.remembered_press import study_remembered_press
from subpixel.study.traits.rig import Rig
from subpixel.study.traits.running import study_running
from subpixel.study.traits.second_jump import AirJumps, study_second_jump
from subpixel.study.traits.skidding import study_skidding
from subpixel.study.traits.speed_jumps import study_speed_jumps
from subpixel.study.traits.stopping import study_stopping
from subpixel.study.traits.trait import Figure, Finding, Status, Trait, UntestableError

NAMES = (
    RUNNING := "running",
    STOPPING := "stopping",
    SKIDDING := "skidding",
    AIR_CONTROL := "control in the air",
    SPEED_JUMPS := "jumps that depend on speed",
    SECOND_JUMP := "second jump",
    GRACE := "grace after a ledge",
    REMEMBERED_PRESS := "remembered press",
)
_ON_THE_TREADMILL = NAMES[:5]


class _Report:
    def __init__(self, skips: tuple[bool, ...], progress: Progress | None) -> None:
        self.traits: dict[str, Trait] = {}
        self._progress = progress
        skipped = Figure(f"frames skipped in every {len(skips)}, and not counted", sum(skips))
        self._notes = (skipped,) if any(skips) else ()

    def __setitem__(self, name: str, finding: Finding) -> None:
        self.traits[name] = Trait.of(name, replace(finding, figures=finding.figures + self._notes))

    @contextmanager
    def testing(self, *names: str) -> Iterator[None]:
        if self._progress:
            self._progress("Studying the rest of the feel", len(self.traits), len(NAMES))
        try:
            yield
        except UntestableError as reason:
            for name in names:
                self.traits.setdefault(name, Trait(name, Status.NOT_TESTED, str(reason)))


def study_traits(subject: Subject, *, progress: Progress | None = None) -> tuple[Trait, ...]:
    """The feel beyond the standing jump and the walk: always the same traits, in the same order."""
    rig = Rig.of(subject)
    report = _Report(rig.skips, progress)
    with report.testing(*NAMES):
        if rig.y.is_drawn:
            raise UntestableError("The jump is only drawn, so no experiment can move the player.")
        leaps, walk, air_jumps = Leaps.measure(rig), None, AirJumps()
        with report.testing(*_ON_THE_TREADMILL):
            walk = walk_on_a_treadmill(subject, leaps)
            _on_the_treadmill(report, subject, leaps, walk)
        with report.testing(SECOND_JUMP):
            report[SECOND_JUMP], air_jumps = study_second_jump(leaps, subject.jump)
        with report.testing(GRACE):
            report[GRACE] = study_grace(leaps, walk, air_jumps)
        report[REMEMBERED_PRESS] = study_remembered_press(leaps, air_jumps)
    return tuple(report.traits[name] for name in NAMES)


def _on_the_treadmill(report: _Report, subject: Subject, leaps: Leaps, walk: Gait) -> None:
    state = subject.across.state if subject.across else ()
    walk = walk.with_speedometer(state)
    gaits, friction, turn = [walk], None, None
    with report.testing(RUNNING):
        report[RUNNING], run = study_running(walk, state)
        gaits += [run] if run else []
    with report.testing(STOPPING):
        report[STOPPING], friction = study_stopping(gaits)
    with report.testing(SKIDDING):
        report[SKIDDING], turn = study_skidding(gaits)
    with report.testing(AIR_CONTROL):
        report[AIR_CONTROL] = study_air_control(walk, leaps, friction, turn)
    with report.testing(SPEED_JUMPS):
        report[SPEED_JUMPS] = study_speed_jumps(gaits, leaps, subject.jump)
