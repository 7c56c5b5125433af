"""Moving the cursor in time. The clock runs only while something is playing or training."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from logitscope.gui.base.worker import Worker
from logitscope.gui.state.cursor import Cursor
from logitscope.gui.state.display import Display
from logitscope.gui.state.run_controller import RunController

SPEEDS = (1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000, 0)  # steps a second; 0 is flat out
_WHILE_PAUSED = 0.1  # seconds between pictures of growing curves; more would slow the training


class Playback(QObject):
    toggled = Signal()

    def __init__(
        self, cursor: Cursor, runs: RunController, display: Display, worker: Worker
    ) -> None:
        super().__init__(cursor)
        self._cursor, self._runs, self._display, self._worker = cursor, runs, display, worker
        self._playing = self._recording = self._waiting = self._closed = False
        self._due = 0.0  # steps that the time so far has earned, and that are not yet taken
        self._last_tick = 0.0
        self._last_picture = 0.0, 0  # its time and step
        self.clock = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self.clock.timeout.connect(self.tick)
        cursor.runs_changed.connect(self._wake)
        cursor.moved.connect(self._note_picture)
        runs.changed.connect(self._wake)
        runs.data_replaced.connect(self._halt)

    @property
    def playing(self) -> bool:
        return self._playing

    @property
    def recording(self) -> bool:
        return self._recording

    def play(self) -> None:
        cursor = self._cursor
        at_end = cursor.step >= cursor.span and not self._runs.pending
        cursor.seek(0 if at_end else cursor.step)
        self._start()

    def play_when_ready(self) -> None:
        """Once the runs that were just asked for are on show."""
        self._waiting = True
        self._wake()

    def pause(self) -> None:
        self._waiting = False
        self._halt()

    def toggle(self) -> None:
        if not self._display.locked:
            (self.pause if self._playing else self.play)()

    def go_to(self, step: int) -> None:
        if not self._display.locked:
            self.pause()
            self._cursor.seek(step)

    def step(self, by: int = 1) -> None:
        self.go_to(self._cursor.step + by)

    def epoch(self, by: int = 1) -> None:
        self.step(by * self._runs.comparison.runs[0].epochs.steps)

    def restart(self) -> None:
        self.go_to(0)

    def to_end(self) -> None:
        self.go_to(self._cursor.span)

    @contextmanager
    def for_recording(self) -> Iterator[None]:
        """Nothing glides meanwhile, and afterwards the cursor goes back."""
        step, was_recording, self._recording = self._cursor.step, self._recording, True
        try:
            yield
        finally:
            self._recording = was_recording
            self._cursor.seek(step)

    def record_always(self) -> None:
        """For a session that nobody watches."""
        self._recording = True

    def close(self) -> None:
        self._closed = True
        self.clock.stop()

    def tick(self) -> None:
        cursor = self._cursor
        with self._worker.held():
            if self._playing and (cursor.by_hand is not None or cursor.phase is not None):
                self.pause()
            if self._playing:
                self._advance()
            elif self._runs.training:
                self._follow_training()
            else:
                self.clock.stop()
            # Paint while the worker waits: the plots note what changed, and then it is drawn.
            for _ in range(3):
                QCoreApplication.sendPostedEvents()

    def _start(self) -> None:
        self._playing, self._due, self._last_tick = True, 1.0, perf_counter()
        self._wake()
        self.toggled.emit()

    def _halt(self) -> None:
        self._playing = False
        self.toggled.emit()

    def _wake(self) -> None:
        if self._waiting and not self._runs.pending:
            self._waiting = False
            self._start()
        busy = self._playing or not self._runs.comparison.finished
        if busy and not self.clock.isActive() and not self._closed:
            self.clock.start()

    def _note_picture(self) -> None:
        self._last_picture = perf_counter(), self._cursor.step

    def _follow_training(self) -> None:
        """A cursor that was sent past the last step computed moves with it, in every frame."""
        time, step = self._last_picture
        is_due = self._cursor.step != step or perf_counter() - time > _WHILE_PAUSED
        if is_due and not self._runs.pending:
            self._cursor.refresh()

    def _advance(self) -> None:
        cursor, speed, now = self._cursor, self._display.stage.speed, perf_counter()
        self._due += speed * min(now - self._last_tick, 0.25)  # a stall must not turn into a leap
        self._last_tick = now
        steps, self._due = divmod(self._due, 1)
        if cursor.step >= cursor.span:
            if not self._runs.pending:
                self.pause()
        elif not speed:
            cursor.seek(cursor.reach)
        elif steps:
            cursor.seek(min(cursor.step + int(steps), cursor.reach))
