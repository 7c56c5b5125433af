"""Where the window is in its runs, and the figures there."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.jobs import job_of
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.worker import Worker
from logitscope.gui.state.display import Display
from logitscope.gui.state.run_controller import RunController

LAST_PHASE = 4  # of a walk through one update: score, probability, error, gradient, update
_CHEAP = 60_000  # scores that can be worked out between two frames
_LANE = "snapshots"


class Cursor(QObject):
    """On large data the snapshots are worked out on another thread, and trail the step."""

    moved = Signal()  # there are new snapshots
    runs_changed = Signal()  # just before that, if they are of new runs or of runs that have ended

    def __init__(self, runs: RunController, display: Display, worker: Worker) -> None:
        super().__init__(runs)
        self._runs, self._display, self._worker = runs, display, worker
        self._wanted = 0
        self._by_hand: Floats | None = None
        self._phase: int | None = None
        self._asked: object = None  # what the latest snapshots are of
        stage = display.stage
        self._snapshots = runs.comparison.snapshots(0, stage.align, stage.threshold, None)
        runs.arrived.connect(self._follow)

    @property
    def snapshots(self) -> list[Snapshot]:
        """One for each run, that under the controls first."""
        return self._snapshots

    @property
    def step(self) -> int:
        """A run that is shorter for a while does not make the cursor forget its step."""
        return min(self._wanted, self.reach)

    @property
    def reach(self) -> int:
        return self._runs.comparison.reach(self._display.stage.align)

    @property
    def span(self) -> int:
        return self._runs.comparison.span(self._display.stage.align)

    @property
    def by_hand(self) -> Floats | None:
        """A θ that the user is trying, in place of the run's."""
        return self._by_hand

    @property
    def phase(self) -> int | None:
        return self._phase

    @property
    def up_to_date(self) -> bool:
        return not self._runs.pending and not self._worker.busy(_LANE)

    @property
    def update(self) -> int:
        """The update to explain: the one that led here or, at the start or on a walk, the next."""
        ahead = self._phase is not None and self._phase < LAST_PHASE
        return max(self._snapshots[0].step.number - (not ahead), 0)

    @property
    def rows_used(self) -> Indices:
        """The rows of that update, if it saw only some."""
        snapshot, run = self._snapshots[0], self._snapshots[0].run
        idle = snapshot.before is None and self._phase is None
        if idle or not isinstance(run, Run) or run.full_batch or self.update >= run.length:
            return np.empty(0, dtype=np.intp)
        return run.schedule.rows(self.update)

    def seek(self, step: int) -> None:
        self._wanted, self._by_hand, self._phase = min(max(step, 0), self.span), None, None
        self.refresh()

    def walk(self, update: int, phase: int) -> None:
        """Show one phase of an update. Until the last, θ is as it was before."""
        self._wanted, self._by_hand, self._phase = update + (phase == LAST_PHASE), None, phase
        self.refresh()

    def try_theta(self, theta: Floats) -> None:
        shape = self._runs.comparison.runs[0].problem.objective.shape
        if theta.shape == shape and np.abs(theta).max() < 1e50:
            self._by_hand, self._phase = theta, None
            self.refresh()

    def refresh(self) -> None:
        """Bring the snapshots up to the cursor."""
        stage, comparison, step = self._display.stage, self._runs.comparison, self.step
        self._runs.aim_at(step)
        job = job_of(comparison.snapshots, step, stage.align, stage.threshold, self._by_hand)
        problems = (run.problem for run in comparison.runs)
        cost = sum(each.objective.y.size * (1 + len(each.terms) // 10) for each in problems)
        steps = [(run, comparison.step_of(run, step, stage.align)) for run in comparison.runs]
        asked, self._asked = self._asked, (steps, stage.threshold, self._by_hand is None)
        if asked != self._asked or self._by_hand is not None:
            self._worker.keep_up(_LANE, job, self._take, cheap=cost < _CHEAP)
        elif not self._worker.busy(_LANE):  # only the stage or the curves have changed
            self._take(self._snapshots)

    def _follow(self, are_new: bool, step: int | None) -> None:
        if are_new:
            self._phase = None
        if are_new or step is not None:
            self._by_hand = None
        self._wanted = self._wanted if step is None else step
        if (
            self._runs.comparison.finished and self._wanted > 2**40
        ):  # "the end", now that it is known
            self._wanted = self.span
        shown = self._snapshots[0].run
        self.refresh()
        if self._snapshots[0].run is shown:  # or else `_take` has said so
            self.runs_changed.emit()

    def _take(self, snapshots: list[Snapshot]) -> None:
        old, self._snapshots = self._snapshots[0], snapshots
        with self._worker.held():
            if old.run is not snapshots[0].run:
                self.runs_changed.emit()
            self.moved.emit()
