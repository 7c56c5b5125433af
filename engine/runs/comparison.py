"""Several trajectories on one cursor, which counts the first one's steps."""

from dataclasses import dataclass, replace
from time import perf_counter

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.dataset.spec import Source, Spec
from logitscope.engine.runs.problem import build_problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot, take_snapshot
from logitscope.engine.runs.trajectory import Trajectory

_HEAD_START = 0.03  # seconds: most runs end within it, and are then never seen half-drawn


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Trajectory, ...]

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

    def step_of(self, run: Trajectory, cursor: int, align: str) -> int:
        first = self.runs[0]
        if align == "epochs" and run is not first:
            cursor = run.epochs.steps_in(float(first.epochs.at(cursor)))
        return min(cursor, run.length)

    def cursor_at(self, run: Trajectory, step: int, align: str) -> int:
        """The first place of the cursor at which `run` has taken `step`."""
        if align == "steps" or run is self.runs[0]:
            return step
        first, epochs = self.runs[0].epochs, float(run.epochs.at(step))
        cursor = first.steps_in(epochs)
        return cursor + int(first.at(cursor) < epochs - 1e-9)

    def snapshots(
        self, cursor: int, align: str, threshold: float, by_hand: Floats | None
    ) -> list[Snapshot]:
        first, *others = (
            take_snapshot(run, self.step_of(run, cursor, align), threshold, None if at else by_hand)
            for at, run in enumerate(self.runs)
        )
        if by_hand is not None and isinstance(first.run, Run) and first.run.length:
            first = replace(first, following=first.run.step_from(by_hand))
        return [first, *others]

    def computing(self, cursor: int, align: str) -> Job[None]:
        """Compute the runs side by side. Yields True once, when they can be shown at the cursor."""
        jobs = {run: run.computing() for run in self.runs}
        shown, began = False, perf_counter()
        while unfinished := [run for run in self.runs if not run.status]:
            if not shown and perf_counter() - began > _HEAD_START and self.reach(align) >= cursor:
                yield (shown := True)
            hindmost = min(unfinished, key=lambda run: self.cursor_at(run, run.length, align))
            yield next(jobs[hindmost], None)


def runs_for(
    source: Source, specs: tuple[Spec, ...], known: tuple[Run, ...]
) -> Job[tuple[Run, ...]]:
    """A run for each spec, with its optimum. Any of the `known` runs that serves is used again."""
    runs: tuple[Run, ...] = ()
    for spec in specs:
        problems = tuple(run.problem for run in (*runs, *known))
        problem = yield from build_problem(source, spec, problems)
        yield from problem.searching()
        same = (run for run in known if run.problem is problem and run.spec == spec)
        runs += (next((run for run in same if run not in runs), None) or Run(problem, spec),)
    return runs
