"""The one state behind the window: the work, its runs and the cursor. Views only read it."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from logitscope.engine.analysis.predictions import NewRows
from logitscope.engine.analysis.races import race
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.jobs import finish, job_of
from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import Spec
from logitscope.engine.documents.scene import MAX_KEPT_RUNS, Scene, Stage
from logitscope.engine.runs.comparison import Comparison, compare
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.base.theme import Theme
from logitscope.gui.base.worker import Worker
from logitscope.gui.state.document import Document, Origin, UndoHistory
from logitscope.gui.state.unsaved import Unsaved

CHEAP = 60_000  # scores that can be worked out between two frames
LAST_PHASE = 4  # score, probability, error, gradient, update
_PATIENCE = 80  # ms that a drag waits for one picture before it asks for the next


Refused = Callable[[Exception], object]


class Session(QObject):
    changed = Signal()  # a setting, or the runs that the settings gave
    moved = Signal()  # anything that the pictures show
    marked = Signal()  # the hovered or selected points
    replaced = Signal()  # the work is on other data now
    said = Signal(str)  # what is wrong with the user's last request
    retried = Signal()  # there is a newer request now

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.worker.failed.connect(self.report)
        self.theme = Theme()
        self.stage = Stage()
        self.unfolded: str | None = None  # the section of the settings that is open
        self.theta_class = 0
        self.only: frozenset[str] | None = None  # the controls that a lesson shows
        self.new_rows: NewRows | None = None  # typed in or opened, to be classified
        self.playing = self.recording = False
        self.by_hand: Floats | None = None
        self.phase: int | None = None  # of the walk through one step
        self.hovered: int | None = None
        self.selected: Indices = np.empty(0, dtype=np.intp)
        self.unsaved = Unsaved(self)
        self.history = self._landed = self._asked = UndoHistory(document)
        self.comparison = finish(
            compare(document.source, (document.spec,), (), 0, self.stage.align)
        )
        self._wanted = 0
        self._refused: tuple[UndoHistory, Refused] | None = None
        self._on_landing: tuple[int, Stage | None] | None = None
        self.snapshots = self.comparison.snapshots(0, self.stage.align, self.stage.threshold, None)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._catch_up)
        self._patience.timeout.connect(self._say_if_slow)

    @property
    def document(self) -> Document:
        return self.history.now

    @property
    def spec(self) -> Spec:
        """As the controls have it. Until its run is ready, the pictures show the one before."""
        return self.document.spec

    @property
    def snapshot(self) -> Snapshot:
        return self.snapshots[0]

    @property
    def run(self) -> Run:
        return self.snapshot.run

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @property
    def forming(self) -> bool:
        return self._landed is not self.history

    @property
    def slow(self) -> bool:
        """Has the run been forming long enough to be worth a word?"""
        return self.forming and not self._patience.isActive()

    @property
    def up_to_date(self) -> bool:
        return not self.forming and not self.worker.busy("snapshots")

    @property
    def span(self) -> int:
        return self.comparison.span(self.stage.align)

    @property
    def cursor(self) -> int:
        """A run that is shorter for a while does not make the cursor forget its step."""
        return min(self._wanted, self.comparison.reach(self.stage.align))

    @property
    def positions(self) -> range:
        """The parameters on show, in the flattened θ. Of many classes, they are one class's."""
        terms = len(self.problem.terms)
        first = self.theta_class * terms % self.snapshot.theta.size
        return range(first, first + terms)

    @property
    def class_note(self) -> str:
        problem = self.problem
        name = problem.data.classes[self.positions.start // len(problem.terms)]
        return "" if problem.binary else tr("θ of {name}.", name=name)

    @property
    def update(self) -> int:
        """The update to explain: the one that led here or, at the start or on a walk, the next."""
        ahead = self.phase is not None and self.phase < LAST_PHASE
        return max(self.snapshot.step.number - (not ahead), 0)

    @property
    def rows_used(self) -> Indices:
        """The rows of that update, if it saw only some."""
        run = self.run
        idle = self.snapshot.before is None and self.phase is None
        if idle or run.schedule.whole or self.update >= run.length:
            return self.selected[:0]
        return run.schedule.rows(self.update)

    @property
    def scene(self) -> Scene:
        return Scene(self.document.source, self.spec, self.document.pins, self.cursor, self.stage)

    def shows(self, control: str) -> bool:
        return self.only is None or control in self.only

    def change(self, gesture: object = None, step: int | None = None, /, **changes: Any) -> None:
        try:
            self.propose(self.document.but(**changes), gesture, step)
        except InputError as error:
            self.report(error)
            self.changed.emit()

    def propose(
        self,
        document: Document,
        gesture: object = None,
        step: int | None = None,
        stage: Stage | None = None,
    ) -> None:
        """The cursor goes to `step`, and the view is replaced, once the new runs are ready."""
        history = (
            self.history if document == self.document else self.history.then(document, gesture)
        )
        self.adopt(history, step, stage)

    def adopt(
        self, history: UndoHistory, step: int | None = None, stage: Stage | None = None
    ) -> None:
        if history is self.history and step is None:
            return self.changed.emit()
        if history.gesture is None or history.gesture is not self.history.gesture:
            self.retried.emit()
        self._set_history(replace(history))  # its identity tells this request from any other
        if step is not None:
            self._on_landing = step, stage
        if history.gesture is None or not self._patience.isActive():
            self._form()
        return self.changed.emit()

    def show_scene(self, scene: Scene, origin: Origin, refused: Refused | None = None) -> None:
        document = Document(scene.source, scene.spec, scene.pins, origin)
        self.propose(document, None, scene.step, scene.view)
        self._refused = (self.history, refused) if refused else None

    def pin(self) -> None:
        """Keep this run to compare. The controls go on with a copy."""
        if len(self.document.pins) >= MAX_KEPT_RUNS:
            self.said.emit(
                tr("Up to {count} runs can be kept. Remove one first.", count=MAX_KEPT_RUNS)
            )
            return
        self.propose(
            replace(self.document, pins=(*self.document.pins, self.spec), pinned_by_hand=True)
        )
        self.look_at(side="race")

    def start_race(self, name: str) -> None:
        if not self.forming:
            job = job_of(race, name, self.comparison.runs[0].problem, self.spec)
            self.worker.start("race", job, partial(self._start_race, self.document, name))

    def _start_race(self, document: Document, name: str, specs: list[Spec]) -> None:
        if document is self.document:
            shown = {"side": "race", "left": "likelihood", "lower": "left", "align": "epochs"}
            stage = self.stage.but(**shown, gap=True, log_steps=name == "scaling" or None)
            self.propose(
                replace(document, spec=specs[0], pins=tuple(specs[1:])), step=0, stage=stage
            )

    def undo(self) -> None:
        if self.history.past:
            self.adopt(self.history.undone())

    def redo(self) -> None:
        if self.history.future:
            self.adopt(self.history.redone())

    def abandon(self) -> None:
        """Back to the last work that ran, so that the controls never disagree with the pictures."""
        was_new = self.forming
        self.worker.cancel("runs")
        self._patience.stop()
        if self._landed.in_lesson != self.history.in_lesson:
            # The picture that stays is from the other side of a lesson, and the history is not.
            self._landed = self.history.then(self._landed.now)
        history, shown = self._landed, self._landed.now
        latest = self.unsaved.get(shown.identity) or shown
        if latest is not shown and shown.identity != self.document.identity:
            history = history.then(latest)  # an edit that other data overtook is not cancelled
        self._set_history(history)
        self._asked, self._on_landing = history, None
        if was_new and (self.forming or not self.comparison.finished):
            self._form()
        self.changed.emit()

    def look_at(self, **changes: object) -> None:
        try:
            self.stage = self.stage.but(**changes)
        except InputError as error:
            self.report(error)
        self.changed.emit()
        self.show()

    def seek(self, step: int) -> None:
        earlier = step < self.cursor
        self._wanted = min(max(step, 0), self.span)
        self.by_hand = self.phase = None
        if earlier and self.slow and not self._on_landing:
            self._form()  # the new run need not get so far now before it is shown
        self.show()

    def walk(self, update: int, phase: int) -> None:
        """Show one stage of an update. Until the last stage, θ is as it was before."""
        self._wanted, self.by_hand, self.phase = update + (phase == LAST_PHASE), None, phase
        self.show()

    def try_theta(self, theta: Floats) -> None:
        if (
            theta.shape == self.comparison.runs[0].problem.objective.shape
            and np.abs(theta).max() < 1e50
        ):
            self.retried.emit()
            self.by_hand, self.phase = theta, None
            self.show()

    def hover(self, point: int | None) -> None:
        if point != self.hovered:
            self.hovered = point
            self.marked.emit()

    def select(self, points: Indices) -> None:
        self.selected = points
        self.marked.emit()

    def show(self) -> None:
        """Bring the pictures up to the cursor."""
        stage, comparison = self.stage, self.comparison
        job = job_of(comparison.snapshots, self.cursor, stage.align, stage.threshold, self.by_hand)
        cost = sum(
            run.problem.objective.y.size * (1 + len(run.problem.terms) // 10)
            for run in comparison.runs
        )
        self.worker.keep_up("snapshots", job, self._shown, cheap=cost < CHEAP)

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.said.emit(tr_message(error.message))
            return
        logging.getLogger("logitscope").error("Unexpected fault", exc_info=error)
        self.said.emit(
            tr(
                "Something went wrong, and is in the log. Your work can still be saved. {fault}",
                fault=f"{type(error).__name__}: {error}"[:300],
            )
        )

    def close(self) -> None:
        self._patience.stop()
        self.worker.close()

    def _set_history(self, history: UndoHistory) -> None:
        self.history = history
        if not history.in_lesson:
            self.unsaved.update(history.now)

    def _form(self) -> None:
        document, self._asked = self.document, self.history
        step, stage = self._on_landing or (self.cursor, None)
        align = (stage or self.stage).align
        job = compare(
            document.source, (document.spec, *document.pins), self.comparison.runs, step, align
        )
        land = partial(self._land, self.history)
        self.worker.start("runs", job, done=land, progress=land, failed=self._refuse)
        self._patience.start()

    def _say_if_slow(self) -> None:
        if self.slow:
            self.changed.emit()

    def _catch_up(self) -> None:
        self._patience.stop()
        if self._asked is not self.history:
            self._form()

    def _land(self, history: UndoHistory, comparison: Comparison) -> None:
        before, now = self._landed.now, history.now
        if comparison.runs != self.comparison.runs:
            self.by_hand = self.phase = None
        if now.source != before.source or now.spec.features != before.spec.features:
            self.stage = self.stage.but(zoom=None, slice=None, parameters=None)
        moved_on = self._on_landing is not None and history is self.history
        if self._on_landing and moved_on:
            self._wanted, stage = self._on_landing
            self.stage, self._on_landing, self.by_hand = stage or self.stage, None, None
        self._landed, self.comparison = history, comparison
        if comparison.finished and self._wanted > 2**40:  # "the end", now that it is known
            self._wanted = self.span
        self._catch_up()
        if moved_on and now.source.table is not before.source.table:
            self.replaced.emit()
        shown = self.run
        self.show()
        if self.run is shown:  # or else showing it has said so already
            self.changed.emit()

    def _refuse(self, error: Exception) -> None:
        asked, refused = self._refused or (None, None)
        (refused if refused and asked is self.history else self.report)(error)
        self.abandon()

    def _shown(self, snapshots: list[Snapshot]) -> None:
        old, self.snapshots = self.snapshot, snapshots
        if old.problem.data is not self.problem.data:
            self.hovered, self.selected = None, self.selected[:0]
        if not self.problem.reads_rows_as(old.problem):
            self.new_rows = None
        with self.worker.held():
            if old.run is not self.run:
                self.changed.emit()
            self.moved.emit()
