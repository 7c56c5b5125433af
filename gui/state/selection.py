"""What the user has singled out: points, one class's θ, and new rows or a drawing to classify."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from logitscope.engine.analysis.predictions import NewRows
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.gui.state.cursor import Cursor


class Selection(QObject):
    """It forgets whatever would mean something else on new data."""

    marked = Signal()  # the hovered or selected points, or the drawing
    changed = Signal()  # the class or the new rows

    def __init__(self, cursor: Cursor) -> None:
        super().__init__(cursor)
        self._cursor, self._problem = cursor, cursor.snapshots[0].problem
        self._hovered: int | None = None
        self._points: Indices = np.empty(0, dtype=np.intp)
        self._class = 0
        self._new_rows: NewRows | None = None
        self._drawing: list[Floats] = []
        cursor.runs_changed.connect(self._follow)

    @property
    def hovered(self) -> int | None:
        return self._hovered

    @property
    def points(self) -> Indices:
        """In ascending order."""
        return self._points

    @property
    def focus(self) -> int | None:
        """The one point to explain: that under the mouse, or else the first that is selected."""
        return (
            int(self._points[0]) if self._hovered is None and len(self._points) else self._hovered
        )

    @property
    def new_rows(self) -> NewRows | None:
        return self._new_rows

    @property
    def drawing(self) -> list[Floats]:
        """The strokes on the pad."""
        return self._drawing

    @property
    def class_shown(self) -> int:
        """The row of θ that is on show."""
        return self.parameters.start // len(self._problem.terms)

    @property
    def parameters(self) -> range:
        """Those on show, in the flattened θ. Of many classes, they are one class's."""
        terms = len(self._problem.terms)
        first = self._class * terms % self._problem.objective.penalised.size
        return range(first, first + terms)

    def hover(self, point: int | None) -> None:
        if point != self._hovered:
            self._hovered = point
            self.marked.emit()

    def select(self, points: Indices) -> None:
        self._points = np.sort(points)
        self.marked.emit()

    def draw(self, strokes: list[Floats]) -> None:
        self._drawing = strokes
        self.marked.emit()

    def choose_class(self, label: int) -> None:
        self._class = label
        self.changed.emit()

    def classify(self, rows: NewRows | None) -> None:
        self._new_rows = rows
        self.changed.emit()

    def _follow(self) -> None:
        old, self._problem = self._problem, self._cursor.snapshots[0].problem
        if old.data is not self._problem.data:
            self._hovered, self._points = None, self._points[:0]
        if not self._problem.reads_rows_as(old):
            self._new_rows = None
