"""Pointers to parts of the window, and choosing what to point at with a click."""

from typing import get_args

import msgspec
import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget

from logitscope.engine.base.arrays import Floats
from logitscope.engine.dataset.spec import checked
from logitscope.engine.documents.lesson import in_language
from logitscope.engine.documents.stage import Button, Control, Figure, Pointer
from logitscope.gui.base.language import current_language, tr
from logitscope.gui.services.context import Context
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.plot import Plot
from logitscope.gui.widgets.table_view import TableView

_NAMES = {name for kind in (Control, Figure, Button) for name in get_args(kind)}


class Pointing(QWidget):
    """It lies over the workspace, and lets the mouse through unless a click is awaited."""

    def __init__(self, context: Context, workspace: QWidget) -> None:
        super().__init__(workspace)
        self._context, self._workspace, self.session = context, workspace, context.session
        self._painted: list[tuple[QRect, str]] = []
        self._taken: Floats = np.empty((0, 2))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.session.changed.connect(self._sync)
        self.stop()

    def start(self) -> None:
        self.choosing = True
        self._sync()
        self._context.notices.say(tr("Click the point, mark or control to point at."))

    def stop(self) -> None:
        self.choosing = False
        self._sync()

    def targets(self) -> list[tuple[QRect, str]]:
        """Each part that is pointed at and in sight, with its label."""
        found = []
        for pointer in self._pointers():
            box = QRect()
            for widget in self._workspace.findChildren(QWidget):
                if widget.isVisible() and (part := _part(widget, pointer)):
                    seen = part & widget.visibleRegion().boundingRect()
                    box |= seen.translated(widget.mapTo(self._workspace, QPoint()))
            if box.isValid():
                found.append((box, in_language(pointer.label, current_language())))
        return found

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, targets = self.session.theme, self.targets()
        if targets != self._painted:  # only a part was to be painted, and the labels have moved
            self._painted, self._taken = targets, self._controls()
            self.update()
        with QPainter(self) as painter:
            canvas = Canvas(painter, theme, QRectF(self.rect()), lambda places: places)
            labels, covered = [], [self._taken]
            for box, text in targets:
                painter.setPen(theme.pen("accent", 2))
                painter.drawRoundedRect(box.adjusted(-3, -2, 3, 2), 7, 7)
                inwards = box.right() + 3 if box.center().x() < self.width() / 2 else box.left() - 3
                low = box.top() > 0.85 * self.height()
                at = (box.center().x(), box.top() - 2) if low else (inwards, box.center().y())
                labels.append((np.array(at, dtype=float), text))
                covered.append(
                    np.linspace(box.topLeft().toTuple(), box.bottomRight().toTuple(), 30)
                )
            canvas.callouts(labels, np.vstack(covered), radius=0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.stop()
        self._context.notices.end("message")
        pointer = self._pointer_at(event.position().toPoint())
        if pointer is None:
            self._context.notices.say(tr("There is nothing to point at there."), briefly=True)
        elif (label := self._context.prompts.text(tr("What should the label say?"))) is not None:
            pointer = msgspec.structs.replace(pointer, label=label)
            self.session.display.change(pointers=[*self.session.stage.pointers, pointer])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _controls(self) -> Floats:
        """Places on the controls and words in sight, which a label should leave uncovered."""
        places = []
        for widget in self._workspace.findChildren(QWidget):
            if (
                isinstance(widget, QAbstractButton | QComboBox | QLabel | TableView)
                and widget.isVisible()
            ):
                left = widget.mapTo(self._workspace, QPoint(0, widget.height() // 2))
                places += [
                    (left.x() + share * widget.width(), left.y()) for share in (0.1, 0.5, 0.9)
                ]
        return np.reshape(places, (-1, 2))

    def _pointers(self) -> list[Pointer]:
        """The rest are drawn by the views."""
        every = self.session.stage.pointers
        return [each for each in every if (each.row, each.mark, each.place) == (None, None, None)]

    def _pointer_at(self, position: QPoint) -> Pointer | None:
        widget, plot = self._workspace.childAt(position), None
        while widget:
            if (name := widget.property("control")) in _NAMES:
                return checked({"at": name}, Pointer)
            if isinstance(widget, TableView):
                for name, row in widget.named_rows.items():
                    if widget.row_box(row).contains(widget.mapFrom(self._workspace, position)):
                        return checked({"at": name}, Pointer)
            if isinstance(widget, View) and widget.name != "walk":
                if plot is None:
                    return checked({"view": widget.name}, Pointer)
                inside = QPointF(plot.viewport().mapFrom(self._workspace, position))
                return widget.pointer_at(plot, plot.place_at(inside))
            plot = widget if isinstance(widget, Plot) else plot
            widget = widget.parentWidget()
        return None

    def _sync(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.choosing)
        self.setVisible(self.choosing or bool(self._pointers()))
        if self.isVisible():
            self.raise_()
            self.update()


def _part(widget: QWidget, pointer: Pointer) -> QRect | None:
    """Of this widget, that the pointer means."""
    if isinstance(widget, TableView) and pointer.at in widget.named_rows:
        return widget.row_box(widget.named_rows[pointer.at])
    if pointer.at:
        return widget.rect() if widget.property("control") == pointer.at else None
    return widget.rect() if isinstance(widget, View) and widget.name == pointer.view else None
