"""The one state behind the window: the work, its runs and the cursor. Views only read it."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from logitscope.engine.arrays import Floats, Indices
from logitscope.engine.jobs import finish, job_of
from logitscope.engine.lineup import Lineup, line_up
from logitscope.engine.messages import InputError
from logitscope.engine.predictions import NewRows
from logitscope.engine.problem import Problem
from logitscope.engine.run import Run
from logitscope.engine.scene import Scene, View
from logitscope.engine.snapshot import Snapshot
from logitscope.engine.spec import Spec
from logitscope.engine.studies import MAX_PINS, race
from logitscope.gui.language import tr, tr_message
from logitscope.gui.look import Look
from logitscope.gui.unsaved import Unsaved
from logitscope.gui.work import Origin, Timeline, Work
from logitscope.gui.worker import Worker

CHEAP = 60_000  # scores that can be worked out between two frames
LAST_STAGE = 4  # score, probability, error, gradient, update
_PATIENCE = 80  # ms that a drag waits for one picture before it asks for the next


Refused = Callable[[Exception], object]


class Session(QObject):
    changed = Signal()  # a setting, or the runs that the settings gave
    moved = Signal()  # anything that the pictures show
    marked = Signal()  # the hovered or selected points
    replaced = Signal()  # the work is on other data now
    said = Signal(str)  # what is wrong with the user's last request
    retried = Signal()  # there is a newer request now

    def __init__(self, work: Work, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.worker.failed.connect(self.report)
        self.look = Look()
        self.view = View()
        self.unfolded: str | None = None  # the section of the settings that is open
        self.theta_class = 0
        self.only: frozenset[str] | None = None  # the controls that a lesson shows
        self.new_rows: NewRows | None = None  # typed in or opened, to be classified
        self.playing = self.filming = False
        self.by_hand: Floats | None = None
        self.stage: int | None = None  # of the walk through one step
        self.hovered: int | None = None
        self.selected: Indices = np.empty(0, dtype=np.intp)
        self.unsaved = Unsaved(self)
        self.timeline = self._landed = self._asked = Timeline(work)
        self.lineup = finish(line_up(work.source, (work.spec,), (), 0, self.view.align))
        self._wanted = 0
        self._refused: tuple[Timeline, Refused] | None = None
        self._on_landing: tuple[int, View | None] | None = None
        self.snapshots = self.lineup.snapshots(0, self.view.align, self.view.threshold, None)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._catch_up)
        self._patience.timeout.connect(self._say_if_slow)

    @property
    def work(self) -> Work:
        return self.timeline.now

    @property
    def spec(self) -> Spec:
        """As the controls have it. Until its run is ready, the pictures show the one before."""
        return self.work.spec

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
        return self._landed is not self.timeline

    @property
    def slow(self) -> bool:
        """Has the run been forming long enough to be worth a word?"""
        return self.forming and not self._patience.isActive()

    @property
    def up_to_date(self) -> bool:
        return not self.forming and not self.worker.busy("snapshots")

    @property
    def span(self) -> int:
        return self.lineup.span(self.view.align)

    @property
    def cursor(self) -> int:
        """A run that is shorter for a while does not make the cursor forget its step."""
        return min(self._wanted, self.lineup.reach(self.view.align))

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
        ahead = self.stage is not None and self.stage < LAST_STAGE
        return max(self.snapshot.step.number - (not ahead), 0)

    @property
    def rows_used(self) -> Indices:
        """The rows of that update, if it saw only some."""
        run = self.run
        idle = self.snapshot.before is None and self.stage is None
        if idle or run.schedule.whole or self.update >= run.length:
            return self.selected[:0]
        return run.schedule.rows(self.update)

    @property
    def scene(self) -> Scene:
        return Scene(self.work.source, self.spec, self.work.pins, self.cursor, self.view)

    def shows(self, control: str) -> bool:
        return self.only is None or control in self.only

    def change(self, gesture: object = None, step: int | None = None, /, **changes: Any) -> None:
        try:
            self.propose(self.work.but(**changes), gesture, step)
        except InputError as error:
            self.report(error)
            self.changed.emit()

    def propose(
        self, work: Work, gesture: object = None, step: int | None = None, view: View | None = None
    ) -> None:
        """The cursor goes to `step`, and the view is replaced, once the new runs are ready."""
        timeline = self.timeline if work == self.work else self.timeline.then(work, gesture)
        self.adopt(timeline, step, view)

    def adopt(self, timeline: Timeline, step: int | None = None, view: View | None = None) -> None:
        if timeline is self.timeline and step is None:
            return self.changed.emit()
        if timeline.gesture is None or timeline.gesture is not self.timeline.gesture:
            self.retried.emit()
        self._set_timeline(replace(timeline))  # its identity tells this request from any other
        if step is not None:
            self._on_landing = step, view
        if timeline.gesture is None or not self._patience.isActive():
            self._form()
        return self.changed.emit()

    def show_scene(self, scene: Scene, origin: Origin, refused: Refused | None = None) -> None:
        work = Work(scene.source, scene.spec, scene.pins, origin)
        self.propose(work, None, scene.step, scene.view)
        self._refused = (self.timeline, refused) if refused else None

    def pin(self) -> None:
        """Keep this run to compare. The controls go on with a copy."""
        if len(self.work.pins) >= MAX_PINS:
            self.said.emit(tr("Up to {count} runs can be kept. Remove one first.", count=MAX_PINS))
            return
        self.propose(replace(self.work, pins=(*self.work.pins, self.spec), pinned_by_hand=True))
        self.look_at(side="race")

    def start_race(self, name: str) -> None:
        if not self.forming:
            job = job_of(race, name, self.lineup.runs[0].problem, self.spec)
            self.worker.start("race", job, partial(self._line_up_race, self.work, name))

    def _line_up_race(self, work: Work, name: str, specs: list[Spec]) -> None:
        if work is self.work:
            shown = {"side": "race", "left": "likelihood", "lower": "left", "align": "epochs"}
            view = self.view.but(**shown, gap=True, log_steps=name == "scaling" or None)
            self.propose(replace(work, spec=specs[0], pins=tuple(specs[1:])), step=0, view=view)

    def undo(self) -> None:
        if self.timeline.past:
            self.adopt(self.timeline.undone())

    def redo(self) -> None:
        if self.timeline.future:
            self.adopt(self.timeline.redone())

    def abandon(self) -> None:
        """Back to the last work that ran, so that the controls never disagree with the pictures."""
        was_new = self.forming
        self.worker.cancel("runs")
        self._patience.stop()
        if self._landed.in_lesson != self.timeline.in_lesson:
            # The picture that stays is from the other side of a lesson, and the history is not.
            self._landed = self.timeline.then(self._landed.now)
        timeline, shown = self._landed, self._landed.now
        latest = self.unsaved.get(shown.identity) or shown
        if latest is not shown and shown.identity != self.work.identity:
            timeline = timeline.then(latest)  # an edit that other data overtook is not cancelled
        self._set_timeline(timeline)
        self._asked, self._on_landing = timeline, None
        if was_new and (self.forming or not self.lineup.finished):
            self._form()
        self.changed.emit()

    def look_at(self, **changes: object) -> None:
        try:
            self.view = self.view.but(**changes)
        except InputError as error:
            self.report(error)
        self.changed.emit()
        self.show()

    def seek(self, step: int) -> None:
        earlier = step < self.cursor
        self._wanted = min(max(step, 0), self.span)
        self.by_hand = self.stage = None
        if earlier and self.slow and not self._on_landing:
            self._form()  # the new run need not get so far now before it is shown
        self.show()

    def walk(self, update: int, stage: int) -> None:
        """Show one stage of an update. Until the last stage, θ is as it was before."""
        self._wanted, self.by_hand, self.stage = update + (stage == LAST_STAGE), None, stage
        self.show()

    def try_theta(self, theta: Floats) -> None:
        if (
            theta.shape == self.lineup.runs[0].problem.objective.shape
            and np.abs(theta).max() < 1e50
        ):
            self.retried.emit()
            self.by_hand, self.stage = theta, None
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
        view, lineup = self.view, self.lineup
        job = job_of(lineup.snapshots, self.cursor, view.align, view.threshold, self.by_hand)
        cost = sum(
            run.problem.objective.y.size * (1 + len(run.problem.terms) // 10) for run in lineup.runs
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

    def _set_timeline(self, timeline: Timeline) -> None:
        self.timeline = timeline
        if not timeline.in_lesson:
            self.unsaved.update(timeline.now)

    def _form(self) -> None:
        work, self._asked = self.work, self.timeline
        step, view = self._on_landing or (self.cursor, None)
        align = (view or self.view).align
        job = line_up(work.source, (work.spec, *work.pins), self.lineup.runs, step, align)
        land = partial(self._land, self.timeline)
        self.worker.start("runs", job, done=land, progress=land, failed=self._refuse)
        self._patience.start()

    def _say_if_slow(self) -> None:
        if self.slow:
            self.changed.emit()

    def _catch_up(self) -> None:
        self._patience.stop()
        if self._asked is not self.timeline:
            self._form()

    def _land(self, timeline: Timeline, lineup: Lineup) -> None:
        before, now = self._landed.now, timeline.now
        if lineup.runs != self.lineup.runs:
            self.by_hand = self.stage = None
        if now.source != before.source or now.spec.features != before.spec.features:
            self.view = self.view.but(zoom=None, slice=None, parameters=None)
        moved_on = self._on_landing is not None and timeline is self.timeline
        if self._on_landing and moved_on:
            self._wanted, view = self._on_landing
            self.view, self._on_landing, self.by_hand = view or self.view, None, None
        self._landed, self.lineup = timeline, lineup
        if lineup.finished and self._wanted > 2**40:  # "the end", now that it is known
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
        (refused if refused and asked is self.timeline else self.report)(error)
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
