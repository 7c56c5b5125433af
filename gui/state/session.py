"""The window's state, as parts that each have one owner. Only a part changes its own state."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from logitscope.engine.dataset.spec import Spec
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.stage import Stage
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.theme import Theme
from logitscope.gui.base.worker import Worker
from logitscope.gui.state.cursor import Cursor
from logitscope.gui.state.display import Display
from logitscope.gui.state.document import Document
from logitscope.gui.state.documents import Documents
from logitscope.gui.state.ghost import Ghost
from logitscope.gui.state.messages import Messages
from logitscope.gui.state.playback import Playback
from logitscope.gui.state.practice import Practice
from logitscope.gui.state.run_controller import RunController
from logitscope.gui.state.selection import Selection

_MOMENT = 16  # ms: one frame, in which a small problem is solved


class Session(QObject):
    """It makes the parts, joins their signals, and has short ways to read what most views need."""

    changed = Signal()  # anything that the controls show
    moved = Signal()  # anything that the pictures show

    def __init__(self, first: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker, self.messages = Worker(self), Messages(self)
        self.documents = Documents(first, self.messages, self)
        self.display = Display(self.messages, self)
        self.runs = RunController(self.documents, self.display, self.messages, self.worker)
        self.cursor = Cursor(self.runs, self.display, self.worker)
        self.selection = Selection(self.cursor)
        self.ghost = Ghost(self.documents, self.cursor, self.display)
        self.practice = Practice(self.display)
        self.playback = Playback(self.cursor, self.runs, self.display, self.worker)

        self.worker.failed.connect(self.messages.report)
        self._moment = QTimer(self, singleShot=True, interval=_MOMENT)
        self._moment.setTimerType(Qt.TimerType.PreciseTimer)
        for signal in (self.display.changed, self.runs.changed, self._moment.timeout):
            signal.connect(self._announce)
        for part in (self.documents, self.documents.unsaved):
            part.changed.connect(self._announce_with_runs)
        self.changed.connect(self._moment.stop)
        self.cursor.runs_changed.connect(self.changed)
        self.display.changed.connect(self.cursor.refresh)
        self.cursor.moved.connect(self.moved)
        self.selection.changed.connect(self.moved)
        self.practice.changed.connect(self.moved)

    @property
    def spec(self) -> Spec:
        """As the controls have it. Until its run is ready, the pictures show the one before."""
        return self.documents.current.spec

    @property
    def stage(self) -> Stage:
        return self.display.stage

    @property
    def theme(self) -> Theme:
        return self.display.theme

    @property
    def snapshot(self) -> Snapshot:
        return self.cursor.snapshots[0]

    @property
    def run(self) -> Run:
        """The run in the pictures that the controls belong to, which is always one of ours."""
        run = self.snapshot.run
        assert isinstance(run, Run)
        return run

    @property
    def problem(self) -> Problem:
        return self.snapshot.problem

    @property
    def scene(self) -> Scene:
        return self.documents.current.scene(self.cursor.step, self.stage)

    @property
    def expects_runs(self) -> bool:
        """Has a change just been made, which `changed` will announce within a moment?"""
        return self._moment.isActive()

    def close(self) -> None:
        self._moment.stop()
        self.playback.close()
        self.runs.close()
        self.worker.close()

    def _announce_with_runs(self) -> None:
        """Their arrival is announced too, so if they are quick, once will do."""
        if not self.runs.pending:
            self._announce()
        elif not self._moment.isActive():
            self._moment.start()

    def _announce(self) -> None:
        with self.worker.held():
            self.changed.emit()
