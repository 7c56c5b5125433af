"""Several runs on one cursor, which counts the first run's steps."""

from dataclasses import dataclass
from time import perf_counter

from logitscope.engine.analysis.diagnosis import Finding, diagnose
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.dataset.spec import Source, Spec
from logitscope.engine.runs.problem import build_problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot, take_snapshot

_HEAD_START = 0.03  # seconds: most runs end within it, and are then never seen half-drawn


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Run, ...]
    findings: list[Finding]  # about the first run

    @property
    def finished(self) -> bool:
        return all(run.status for run in self.runs)

    def span(self, align: str) -> int:
        """Where the longest run ends."""
        return max(self.cursor_at(run, run.span, align) for run in self.runs)

    def reach(self, align: str) -> int:
        """How far the cursor can go with what is computed so far."""
        unfinished = [run for run in self.runs if not run.status]
        ready = (self.cursor_at(run, run.length, align) for run in unfinished)
        return min(ready, default=self.span(align))

    def step_of(self, run: Run, cursor: int, align: str) -> int:
        first = self.runs[0]
        if align == "epochs" and run is not first:
            cursor = run.schedule.steps_in(float(first.schedule.epochs(cursor)))
        return min(cursor, run.length)

    def cursor_at(self, run: Run, step: int, align: str) -> int:
        """The first place of the cursor at which `run` has taken `step`."""
        first = self.runs[0].schedule
        if align == "steps" or run is self.runs[0]:
            return step
        epochs = float(run.schedule.epochs(step))
        cursor = first.steps_in(epochs)
        return cursor + int(first.epochs(cursor) < epochs - 1e-9)

    def snapshots(
        self, cursor: int, align: str, threshold: float, by_hand: Floats | None
    ) -> list[Snapshot]:
        return [
            take_snapshot(run, self.step_of(run, cursor, align), threshold, None if at else by_hand)
            for at, run in enumerate(self.runs)
        ]


def compare(
    source: Source, specs: tuple[Spec, ...], known: tuple[Run, ...], cursor: int, align: str
) -> Job[Comparison]:
    """Train the specs side by side. Yields the lineup once it can be shown at the cursor."""
    runs: tuple[Run, ...] = ()
    for spec in specs:
        problem = yield from build_problem(
            source, spec, tuple(run.problem for run in (*runs, *known))
        )
        same = (run for run in known if run.problem is problem and run.spec == spec)
        runs += (next((run for run in same if run not in runs), None) or Run(problem, spec),)

    comparison, shown, began = Comparison(runs, []), False, perf_counter()
    jobs = {run: run.computing() for run in runs}
    while not comparison.finished:
        if not shown and perf_counter() - began > _HEAD_START and comparison.reach(align) >= cursor:
            shown = True
            yield Comparison(runs, diagnose(runs[0]))
        unfinished = [run for run in runs if not run.status]
        hindmost = min(unfinished, key=lambda run: comparison.cursor_at(run, run.length, align))
        yield next(jobs[hindmost])
    return Comparison(runs, diagnose(runs[0]))
