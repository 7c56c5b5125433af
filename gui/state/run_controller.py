"""Turning the current document into runs, off the GUI thread.

Invariants:

1. `comparison` holds the runs of one document, `shown`. They are replaced all together.
2. `pending` is true just while `shown` is not the current document. That ends in one of three
   ways: its runs arrive, a newer request supersedes it, or the documents roll back to `shown`.
   So the controls never disagree with the pictures for good.
3. The runs of an earlier request never replace those of a later one.
"""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.findings import Finding
from logitscope.engine.base.jobs import Job, finish
from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.checking.verdict import Check, checking
from logitscope.engine.runs.comparison import Comparison, runs_for
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.trajectory import Trajectory
from logitscope.gui.base.worker import Worker
from logitscope.gui.state.display import Display
from logitscope.gui.state.document import Document, UndoHistory
from logitscope.gui.state.documents import Arrival, Documents
from logitscope.gui.state.messages import Messages

Result = tuple[Comparison, list[Finding], Check | Message | None]

_LANE = "runs"
_PATIENCE = 80  # ms that a drag waits for one picture before it asks for the next


def _training(
    document: Document, known: tuple[Trajectory, ...], check: Check | None, step: int, align: str
) -> Job[Result]:
    """Yields the result so far, once it can be shown at that step."""
    ours = tuple(run for run in known if isinstance(run, Run))
    runs = yield from runs_for(document.source, (document.spec, *document.pins), ours)
    verdict = yield from _verdict(document, runs[0].problem, check)
    theirs = verdict.recording(runs[0].problem) if isinstance(verdict, Check) else None
    comparison = Comparison((*runs, *filter(None, [theirs])))
    for can_be_shown in comparison.computing(step, align):
        yield _result(comparison, runs[0], verdict) if can_be_shown else None
    return _result(comparison, runs[0], verdict)


def _result(comparison: Comparison, first: Run, verdict: Check | Message | None) -> Result:
    """The views need figures that take every row. Asked for here, they are cached in time."""
    _ = first.first_slope, first.problem.data.drawn_rows
    if (optimum := first.problem.optimum) and not optimum.objective.is_wide:
        _ = optimum.value, optimum.hessian_root
    return comparison, diagnose(first), verdict


def _verdict(
    document: Document, problem: Problem, known: Check | None
) -> Job[Check | Message | None]:
    if document.printout is None:
        return None
    if known and known.printout is document.printout and known.is_about(problem):
        return known
    try:
        return (yield from checking(problem, [document.printout]))
    except InputError as error:
        return error.message


class RunController(QObject):
    arrived = Signal(bool, object)  # whether the runs are new ones, and the step to go to or None
    data_replaced = Signal()  # the user has gone on to another table
    changed = Signal()  # `pending` or `slow`

    def __init__(
        self, documents: Documents, display: Display, messages: Messages, worker: Worker
    ) -> None:
        super().__init__(documents)
        self._documents, self._display = documents, display
        self._messages, self._worker = messages, worker
        self._shown = self._started = documents.history
        self._arrival: Arrival | None = None
        self._refusable: UndoHistory | None = None  # the request that `_arrival` came with
        self._step, self._overdue = 0, False
        self._check: Check | None = None
        self._borrowed: tuple[Trajectory, ...] = ()
        self._result = finish(_training(documents.current, (), None, 0, display.stage.align))
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._stop_waiting)
        documents.requested.connect(self._request)

    @property
    def comparison(self) -> Comparison:
        return self._result[0]

    @property
    def findings(self) -> list[Finding]:
        """About the first run."""
        return self._result[1]

    @property
    def check(self) -> Check | Message | None:
        """The verdict on the document's printout, or why there can be none."""
        return self._result[2]

    def remember(self, check: Check) -> None:
        """So that it need not be made again for the document that is about to come."""
        self._check = check

    def borrow(self, other: "RunController") -> None:
        """Its finished runs, and its verdict."""
        self._borrowed = tuple(run for run in other.comparison.runs if run.status)
        self._check = other._check

    @property
    def shown(self) -> Document:
        return self._shown.now

    @property
    def pending(self) -> bool:
        return self._shown is not self._documents.history

    @property
    def slow(self) -> bool:
        """Have the pictures waited long enough to be worth a word, over however many requests?"""
        return self.pending and self._overdue

    @property
    def training(self) -> bool:
        """Are the runs on show still growing?"""
        return self._worker.busy(_LANE) and not self.comparison.finished

    @property
    def searching(self) -> bool:
        """For the optimum of a run on show."""
        return not self.pending and not all(run.problem.searched for run in self.comparison.runs)

    def stop_searching(self) -> None:
        for run in self.comparison.runs:
            run.problem.give_up()
        self._start()

    def aim_at(self, step: int) -> None:
        """New runs are shown as soon as they reach the cursor's step."""
        earlier, self._step = step < self._step, step
        if earlier and self.slow and not self._arrival:
            self._start()

    def cancel(self) -> None:
        """Back to the document on show."""
        was_pending = self.pending
        self._worker.cancel(_LANE)
        self._patience.stop()
        self._arrival, self._overdue = None, False
        self._documents.roll_back(self._shown)
        self._started = self._documents.history
        if self._documents.current is self.shown:
            self._shown = self._started
        if was_pending:  # even runs that have ended may have done so unannounced
            self._start()
        self.changed.emit()

    def close(self) -> None:
        self._patience.stop()

    def _request(self, arrival: Arrival | None) -> None:
        history = self._documents.history
        if arrival:
            self._arrival, self._refusable = arrival, history
        if history.gesture is None or not self._patience.isActive():
            self._start()

    def _start(self) -> None:
        history = self._started = self._documents.history
        arrival = self._arrival or Arrival(self._step)
        align = (arrival.stage or self._display.stage).align
        runs = *self.comparison.runs, *self._borrowed
        known = tuple(run for run in runs if history is self._shown or not run.problem.is_given_up)
        job = _training(history.now, known, self._check, arrival.step, align)
        show = partial(self._show, history)
        self._worker.start(_LANE, job, done=show, progress=show, failed=self._refuse)
        self._patience.start()

    def _stop_waiting(self) -> None:
        self._overdue = self.pending
        self._catch_up()
        if self.slow:
            self.changed.emit()

    def _catch_up(self) -> None:
        self._patience.stop()
        if self._started is not self._documents.history:
            self._start()

    def _show(self, history: UndoHistory, result: Result) -> None:
        before, now, display = self.shown, history.now, self._display
        are_new = result[0].runs != self.comparison.runs
        if now.plotted != before.plotted:
            display.prepare(display.stage.but(zoom=None, slice=None, parameters=None))
        arrival = self._arrival if history is self._documents.history else None
        if arrival:
            self._arrival = None
            display.prepare(arrival.stage or display.stage)
        self._shown, self._result, self._overdue = history, result, False
        self._check = result[2] if isinstance(result[2], Check) else self._check
        self._catch_up()
        if arrival and now.source.table is not before.source.table:
            self.data_replaced.emit()
        self.arrived.emit(are_new, arrival.step if arrival else None)

    def _refuse(self, error: Exception) -> None:
        is_own = self._refusable is self._documents.history
        refused = self._arrival.refused if self._arrival and is_own else None
        (refused or self._messages.report)(error)
        self.cancel()
