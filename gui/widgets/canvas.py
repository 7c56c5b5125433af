"""Drawing in a plot's units, with widths and sizes in pixels."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QPolygonF, QTransform

from logitscope.engine.base.arrays import Floats
from logitscope.gui.base.theme import Theme

Places = Floats | Sequence[tuple[float, float]] | Sequence[Floats]
_Align = Qt.AlignmentFlag
_LONG = 150  # points; a longer thick line is drawn as separate pieces, which is far quicker


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


def _paint_marker(painter: QPainter, shape: str, size: float, fill: QColor, edge: QPen) -> None:
    painter.setBrush(fill)
    painter.setPen(edge)
    size *= 1 if shape in "os" else 1.12  # pointed shapes look smaller than they are
    painter.drawPath(QTransform.fromScale(size, size).map(Symbols[shape]))


@lru_cache(maxsize=512)
def _sprite(shape: str, size: float, fill: int, edge: int, width: float, ratio: float) -> QImage:
    side = 2 * int((size * 0.6 + width + 1) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        pen = QPen(QColor.fromRgba(edge), width)
        _paint_marker(painter, shape, size, QColor.fromRgba(fill), pen)
    return image


class Canvas:
    def __init__(
        self, painter: QPainter, theme: Theme, area: QRectF, to_pixels: Callable[[Floats], Floats]
    ) -> None:
        self.painter, self.theme, self.area = painter, theme, area
        self._to_pixels = to_pixels
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def pixels(self, places: Places) -> Floats:
        pixels = self._to_pixels(np.asarray(places, dtype=float).reshape(-1, 2))
        return np.minimum(np.maximum(pixels, -1e6), 1e6)

    def line(self, places: Places, pen: QPen) -> None:
        pixels = self.pixels(places)
        if len(pixels) > _LONG:  # points that share a pixel need no line between them
            moves = np.diff(pixels.round(), axis=0, prepend=np.nan).any(axis=1)
            pixels = np.vstack([pixels[moves], pixels[-1]])
        if len(pixels) > _LONG and pen.style() == Qt.PenStyle.SolidLine:
            if pen.color().alpha() < 255:  # round ends would overlap and show
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            self._strokes(pixels[:-1], pixels[1:], pen)
        else:
            self.painter.setPen(pen)
            self.painter.drawPolyline(_polygon(pixels))

    def lines(self, strokes: list[tuple[list[Floats], QPen]]) -> None:
        for lines, pen in strokes:
            for line in lines:
                self.line(line, pen)

    def level(self, y: float, pen: QPen) -> None:
        height = self.pixels([(0, y)])[0, 1]
        self.painter.setPen(pen)
        self.painter.drawLine(QPointF(0, height), QPointF(self.area.width(), height))

    def upright(self, x: float, pen: QPen) -> None:
        at = self.pixels([(x, 0)])[0, 0]
        self.painter.setPen(pen)
        self.painter.drawLine(QPointF(at, 0), QPointF(at, self.area.height()))

    def segments(self, starts: Places, ends: Places, pen: QPen) -> None:
        self._strokes(self.pixels(starts), self.pixels(ends), pen)

    def arrows(self, starts: Places, ends: Places, pen: QPen, head: float = 7) -> None:
        tails, tips = self.pixels(starts), self.pixels(ends)
        back = tails - tips
        length = np.linalg.norm(back, axis=1, keepdims=True)
        back *= np.minimum(self.theme.px(head) / np.maximum(length, 1e-9), 0.5)
        side = back[:, ::-1] * [0.45, -0.45]
        barbs = np.vstack([tails, tips + back + side, tips + back - side])
        self._strokes(barbs, np.tile(tips, (3, 1)), pen)

    def polygon(self, places: Places, fill: QColor, pen: QPen | None = None) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(fill)
        # Smoothing a fill is slow, and its outline hides the jags.
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        polygon = _polygon(self.pixels(places))
        self.painter.drawPolygon(polygon)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if pen:
            self.painter.setPen(pen)
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawPolygon(polygon)

    def rectangle(self, corners: Places) -> QRectF:
        first, second = self.pixels(corners).tolist()
        return QRectF(QPointF(*first), QPointF(*second)).normalized()

    def image(self, image: QImage, corners: Places) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(self.rectangle(corners), image)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def markers(
        self,
        places: Places,
        shape: str,
        size: float,
        fill: str | None,
        edge: str = "card",
        width: float = 0.8,
    ) -> None:
        if not len(places):
            return
        theme, painter, pixels = self.theme, self.painter, self.pixels(places)
        size, width = size * theme.zoom, width * theme.zoom
        inside = theme.colour(fill) if fill else QColor(0, 0, 0, 0)
        if theme.as_vectors:  # a file would keep the points that its clip hides
            area = self.area.adjusted(-size, -size, size, size)
            pixels = pixels[[area.contains(x, y) or self.area.isNull() for x, y in pixels.tolist()]]
        if theme.as_vectors or len(pixels) == 1:
            for x, y in pixels.tolist():
                painter.save()
                painter.translate(x, y)
                _paint_marker(painter, shape, size, inside, QPen(theme.colour(edge), width))
                painter.restore()
            return
        ratio = painter.device().devicePixelRatioF()
        sprite = _sprite(shape, size, inside.rgba(), theme.colour(edge).rgba(), width, ratio)
        stamps = PrimitiveArray(QPainter.PixmapFragment, 10)
        stamps.resize(len(pixels))
        side = sprite.width()
        stamps.ndarray()[:, :2] = pixels
        stamps.ndarray()[:, 2:] = [0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1]
        arguments: list[Any] = [*stamps.drawargs(), QPixmap.fromImage(sprite)]
        painter.drawPixmapFragments(*arguments)

    def text(self, place: Places, text: str, colour: str, boxed: bool = False) -> None:
        """Beside a place, on whichever side has room."""
        self.painter.setFont(self.theme.font("small"))
        box = self.painter.boundingRect(QRectF(), _Align.AlignLeft, text)
        gap, pad = (14, 7) if boxed else (5, 1)
        box = box.adjusted(-pad, -pad * 0.6, pad, pad * 0.6)
        x, y = self.pixels(place)[0].tolist()
        x = x + gap if x + gap + box.width() < self.area.width() else x - gap - box.width()
        y = min(max(y - box.height() / 2, 1), self.area.height() - box.height() - 1)
        box.moveTo(max(x, 1), y)
        self.painter.setPen(self.theme.pen("outline") if boxed else Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.colour("card", 0.96 if boxed else 0.7))
        self.painter.drawRoundedRect(box, pad, pad)
        self.painter.setPen(self.theme.colour(colour))
        self.painter.drawText(box.adjusted(pad, pad * 0.6, 0, 0), _Align.AlignLeft, text)

    def notice(self, text: str, avoiding: Places = ()) -> None:
        """A remark that comes and goes without moving the axes, in the emptiest spot."""
        self.painter.setFont(self.theme.font("small"))
        flags, room = (
            _Align.AlignLeft | Qt.TextFlag.TextWordWrap,
            self.area.adjusted(16, 10, -16, -10),
        )
        size = self.painter.boundingRect(room, flags, text).size()
        (x, y), spare = self.pixels(avoiding).T, room.size() - size
        spots = [
            QPointF(i * spare.width(), j * spare.height()) for j in (0, 1, 0.5) for i in (1, 0, 0.5)
        ]

        def crowd(box: QRectF) -> int:
            near = (abs(x - box.center().x()) < box.width() / 2 + 16) & (
                abs(y - box.center().y()) < box.height() / 2 + 12
            )
            return int(near.sum())

        box = min((QRectF(room.topLeft() + spot, size) for spot in spots), key=crowd)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.colour("tint", 0.92))
        self.painter.drawRoundedRect(box.adjusted(-9, -4, 9, 4), 6, 6)
        self.painter.setPen(self.theme.colour("text"))
        self.painter.drawText(box.adjusted(-1, 0, 1, 0), flags, text)

    def _strokes(self, starts: Floats, ends: Floats, pen: QPen) -> None:
        if len(starts):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(starts))
            lines.ndarray()[:] = np.hstack([starts, ends])
            self.painter.setPen(pen)
            self.painter.drawLines(*lines.drawargs())
