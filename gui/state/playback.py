"""Moving the cursor in time. The clock runs only while something is playing or training."""

from time import perf_counter

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from logitscope.gui.state.session import Session

SPEEDS = (1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000, 0)  # steps a second; 0 is flat out


class Playback(QObject):
    toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._owed = 0.0  # the part of a step that the time so far has paid for
        self._last_tick = 0.0
        self._pending = False
        self.clock = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self.clock.timeout.connect(self.tick)
        session.changed.connect(self._wake)
        session.replaced.connect(self._halt)

    def play(self) -> None:
        session = self.session
        at_end = session.cursor >= session.span and not session.forming
        session.seek(0 if at_end else session.cursor)
        self._start()

    def pause(self) -> None:
        self._pending = False
        self._halt()

    def _halt(self) -> None:
        self.session.playing = False
        self.toggled.emit()

    def toggle(self) -> None:
        (self.pause if self.session.playing else self.play)()

    def go_to(self, step: int) -> None:
        self.pause()
        self.session.seek(step)

    def step(self, by: int = 1) -> None:
        self.go_to(self.session.cursor + by)

    def epoch(self, by: int = 1) -> None:
        self.step(by * self.session.comparison.runs[0].schedule.per_epoch)

    def restart(self) -> None:
        self.go_to(0)

    def to_end(self) -> None:
        self.go_to(self.session.span)

    def continue_from_here(self) -> None:
        """A new run that starts at the θ on show."""
        theta = self.session.snapshot.own_theta.ravel().tolist()
        order = self.session.spec.order
        order = "shuffle" if order == "online" else order
        self.session.change(None, 0, start="typed", typed=theta, order=order)
        self.play_when_ready()

    def play_when_ready(self) -> None:
        """Once the runs that were just asked for are on show."""
        self._pending = True
        self._wake()

    def close(self) -> None:
        self.session.changed.disconnect(self._wake)
        self.clock.stop()

    def _start(self) -> None:
        self.session.playing, self._owed, self._last_tick = True, 1.0, perf_counter()
        self._wake()
        self.toggled.emit()

    def _wake(self) -> None:
        if self._pending and not self.session.forming:
            self._pending = False
            self._start()
        if not self.clock.isActive() and (
            self.session.playing or not self.session.comparison.finished
        ):
            self.clock.start()

    def tick(self) -> None:
        session = self.session
        with session.worker.held():
            if self.session.playing and (session.by_hand is not None or session.phase is not None):
                self.pause()
            if self.session.playing:
                self._advance()
            elif session.worker.busy("runs") and not session.comparison.finished:
                session.show()
            else:
                self.clock.stop()
            # Paint while the worker waits: the plots note what changed, and then it is drawn.
            for _ in range(3):
                QCoreApplication.sendPostedEvents()

    def _advance(self) -> None:
        session, now = self.session, perf_counter()
        # A stall must not turn into a leap.
        self._owed += session.stage.speed * min(now - self._last_tick, 0.25)
        self._last_tick = now
        steps, self._owed = divmod(self._owed, 1)
        reach = session.comparison.reach(session.stage.align)
        if session.cursor >= session.span:
            if not session.forming:
                self.pause()
        elif not session.stage.speed:
            session.seek(reach)
        elif steps:
            session.seek(min(session.cursor + int(steps), reach))
