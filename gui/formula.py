"""Typeset formulas. Setting one takes a while, so it is done off the GUI thread and remembered."""

import threading
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from logitscope.engine.jobs import job_of
from logitscope.gui.language import tr
from logitscope.gui.session import Session

_SET_AT = 30  # the font size that formulas are set at, before scaling
_one_at_a_time = threading.Lock()


@lru_cache(maxsize=256)
def typeset(tex: str, colour: str) -> bytes:
    """As SVG, or empty if it is not TeX that can be set."""
    with _one_at_a_time:
        import ziamath

        ziamath.config.svg2 = False  # Qt reads SVG 1 only
        try:
            return str(ziamath.Latex(tex, size=_SET_AT, color=colour, inline=True).svg()).encode()
        except Exception:  # the parser has no one kind of error, and a lesson's TeX may be anything
            return b""


class Formula(QWidget):
    """One line or several, shrunk if need be to fit the width."""

    def __init__(self, session: Session, centred: bool = False) -> None:
        super().__init__()
        self._session, self._centred = session, centred
        self.lines: list[str] = []
        self._drawings: list[QSvgRenderer] = []
        self._scale = session.look.px(16) / _SET_AT
        self.setAccessibleName(tr("Formula"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: list[str]) -> None:
        if lines != self.lines:
            self.lines, self._drawings = lines, []
            colour = self._session.look.colour("text").name()
            job = job_of(lambda: [typeset(line, colour) for line in lines])
            self._session.worker.start(f"formula {id(self)}", job, self._ready)
            self.update()

    def sizeHint(self) -> QSize:
        heights = [self._height(drawing) for drawing in self._drawings]
        return QSize(100, round(sum(heights)) or len(self.lines) * self._session.look.px(24))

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
                    painter.drawText(QRectF(0, top, self.width(), room), line)
                top += room

    def _height(self, drawing: QSvgRenderer) -> float:
        return max(drawing.viewBoxF().height() * self._scale, self._session.look.px(24))

    def _ready(self, svgs: list[bytes]) -> None:
        self._drawings = [QSvgRenderer(svg) if svg else QSvgRenderer() for svg in svgs]
        self.updateGeometry()
        self.update()
