"""A key to a plot's marks, which wraps onto more lines if it must."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QIcon, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from logitscope.gui.base.theme import Theme
from logitscope.gui.widgets.canvas import Canvas


class Key(NamedTuple):
    text: str
    colour: str
    mark: str  # "line", "thick", "dashes", "arrow", "ring", "hollow", "hollow star", or a shape
    other: str = ""  # what it says at other steps. Room is kept for both, so the plot holds still


def paint_mark(canvas: Canvas, x: float, y: float, colour: str, mark: str) -> None:
    if mark in ("line", "thick", "dashes"):
        reach = canvas.theme.px(7)
        pen = canvas.theme.pen(colour, 4 if mark == "thick" else 1.6, dashed=mark == "dashes")
        canvas.line([(x - reach, y), (x + reach, y)], pen)
    elif mark == "arrow":
        reach = canvas.theme.px(6)
        canvas.arrows([(x - reach, y)], [(x + reach, y)], canvas.theme.pen(colour, 1.4), head=5)
    elif mark == "hollow star":
        canvas.markers([(x, y)], "star", 11, None, colour, 1.1)
    elif mark in ("ring", "hollow"):
        canvas.markers([(x, y)], "o", 13 if mark == "ring" else 8, None, colour, 1.4)
    else:
        canvas.markers([(x, y)], mark, 10, colour)


def class_icon(theme: Theme, label: int, classes: int) -> QIcon:
    side = theme.px(14)
    pixmap = QPixmap(2 * side, 2 * side)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        canvas = Canvas(painter, theme, QRectF(), lambda places: places)
        paint_mark(canvas, side / 2, side / 2, *theme.class_style(label, classes))
    return QIcon(pixmap)


class Legend(QWidget):
    changed = Signal()

    def __init__(self, theme: Theme, to_the_right: bool, longest: int = 170) -> None:
        super().__init__()
        self._theme, self._to_the_right = theme, to_the_right
        self._metrics = QFontMetrics(theme.font("small"))
        self._longest = theme.px(longest)
        self.keys: list[Key] = []
        self._widths: dict[Key, int] = {}
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_keys(self, keys: list[Key]) -> None:
        elide, most = self._metrics.elidedText, self._longest
        keys = [k._replace(text=elide(k.text, Qt.TextElideMode.ElideMiddle, most)) for k in keys]
        if keys != self.keys:
            advance, mark = self._metrics.horizontalAdvance, self._theme.px(29)
            self.keys = keys
            self._widths = {key: mark + max(advance(key.text), advance(key.other)) for key in keys}
            self.setAccessibleName(", ".join(key.text for key in keys))
            self.updateGeometry()
            self.update()
            self.changed.emit()

    def fits(self, room: int) -> bool:
        """In two lines at most."""
        widths = [self._widths[key] for key in self.keys]
        return (max(widths, default=0) <= room + 8 and sum(widths) <= 1.8 * room) or not widths

    def sizeHint(self) -> QSize:
        return QSize(60, len(self._lines()) * self._theme.px(18))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, height = self._theme, self._theme.px(18)
        with QPainter(self) as painter:
            canvas = Canvas(painter, theme, QRectF(), lambda places: places)
            for number, line in enumerate(self._lines()):
                spare = self.width() - self._length(line) + theme.px(8)
                x, y = max(spare, 0) * self._to_the_right, (number + 0.5) * height
                for key in line:
                    paint_mark(canvas, x + theme.px(8), y, key.colour, key.mark)
                    painter.setFont(theme.font("small"))
                    painter.setPen(theme.colour("muted"))
                    painter.drawText(QPointF(x + theme.px(19), y + theme.px(4)), key.text)
                    x += self._widths[key]

    def _length(self, line: list[Key]) -> int:
        return sum(self._widths[key] for key in line)

    def _lines(self) -> list[list[Key]]:
        lines: list[list[Key]] = [[]]
        for key in self.keys:
            if lines[-1] and self._length([*lines[-1], key]) > self.width() + 8:
                lines.append([])
            lines[-1].append(key)
        return lines
