"""The state before the last change, kept in sight to compare with."""

from PySide6.QtCore import QObject

from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.state.cursor import Cursor
from logitscope.gui.state.display import Display
from logitscope.gui.state.documents import Documents


class Ghost(QObject):
    """A change is a new run, or a θ set by hand. A whole drag is one change."""

    def __init__(self, documents: Documents, cursor: Cursor, display: Display) -> None:
        super().__init__(cursor)
        self._documents, self._cursor, self._display = documents, cursor, display
        self._last = cursor.snapshots[0]
        self._before: Snapshot | None = None
        self._gesture: object = None
        cursor.moved.connect(self._follow)

    @property
    def snapshot(self) -> Snapshot | None:
        """None if it is switched off, or if it has other axes or classes."""
        before, now = self._before, self._cursor.snapshots[0].problem.data
        if before is None or not self._display.stage.ghost:
            return None
        then = before.problem.data
        return before if (then.names, then.classes) == (now.names, now.classes) else None

    def _follow(self) -> None:
        last, now = self._last, self._cursor.snapshots[0]
        if now.run is not last.run:
            gesture = self._documents.history.gesture
            if gesture is None or gesture is not self._gesture:
                self._before = last
            self._gesture = gesture
        elif now.by_hand and not last.by_hand:
            self._before = last
        if not self._display.stage.ghost:
            self._before = None  # it would keep an old table alive
        self._last = now
