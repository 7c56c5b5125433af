"""Typeset formulas. Setting one takes a while, so it is done off the GUI thread and remembered."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from logitscope.engine.base.jobs import job_of
from logitscope.engine.base.typesetting import FONT_SIZE, typeset
from logitscope.gui.base.language import tr
from logitscope.gui.base.theme import Theme
from logitscope.gui.base.worker import Worker


class Formula(QWidget):
    """One line or several, shrunk if need be to fit the width."""

    def __init__(self, theme: Theme, worker: Worker, centred: bool = False) -> None:
        super().__init__()
        self._theme, self._worker, self._centred = theme, worker, centred
        self.lines: list[str] = []
        self._drawings: list[QSvgRenderer] = []
        self._scale = theme.px(16) / FONT_SIZE
        self.setAccessibleName(tr("Formula"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: list[str]) -> None:
        if lines != self.lines:
            self.lines, self._drawings = lines, []
            colour = self._theme.colour("text").name()
            job = job_of(typeset, lines, colour)
            self._worker.start(f"formula {id(self)}", job, self.show_svgs)
            self.update()

    def sizeHint(self) -> QSize:
        heights = [self._height(drawing) for drawing in self._drawings]
        return QSize(100, round(sum(heights)) or len(self.lines) * self._theme.px(24))

    def paintEvent(self, event: QPaintEvent) -> None:
        top = 0.0
        with QPainter(self) as painter:
            for line, drawing in zip(self.lines, self._drawings, strict=False):
                size, room = drawing.viewBoxF().size(), self._height(drawing)
                if drawing.isValid():
                    size *= min(self._scale, self.width() / max(size.width(), 1))
                    left = (self.width() - size.width()) / 2 * self._centred
                    drawing.render(
                        painter,
                        QRectF(left, top + (room - size.height()) / 2, size.width(), size.height()),
                    )
                else:
                    line = self.fontMetrics().elidedText(
                        line, Qt.TextElideMode.ElideRight, self.width()
                    )
                    painter.drawText(QRectF(0, top, self.width(), room), line)
                top += room

    def _height(self, drawing: QSvgRenderer) -> float:
        return max(drawing.viewBoxF().height() * self._scale, self._theme.px(24))

    def show_svgs(self, svgs: list[bytes]) -> None:
        self._drawings = [QSvgRenderer(svg) if svg else QSvgRenderer() for svg in svgs]
        self.updateGeometry()
        self.update()
