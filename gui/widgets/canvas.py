"""Drawing in a plot's units, with widths and sizes in pixels."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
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
        is_long = len(pixels) > _LONG and not self.theme.as_vectors
        if is_long:  # points that share a pixel need no line between them
            moves = np.diff(pixels.round(), axis=0, prepend=np.nan).any(axis=1)
            pixels = np.vstack([pixels[moves], pixels[-1]])
        if is_long and len(pixels) > _LONG and pen.style() == Qt.PenStyle.SolidLine:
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
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.theme.as_vectors)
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

    def image(self, image: QImage, corners: Places, smooth: bool = True) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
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

    def _measured(self, room: QRectF, flags: int, text: str) -> QRectF:
        self.painter.setPen(Qt.PenStyle.SolidLine)  # without a pen, Qt gives an empty box
        return self.painter.boundingRect(room, flags, text)

    def text(self, place: Places, text: str, colour: str, boxed: bool = False) -> None:
        """Beside a place, on whichever side has room."""
        self.painter.setFont(self.theme.font("small"))
        box = self._measured(QRectF(), _Align.AlignLeft, text)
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

    def write(
        self,
        place: Places,
        text: str,
        colour: str = "text",
        side: tuple[float, float] = (0, 0),
        strong: bool = False,
        backed: bool = False,
        gap: float = 3,
    ) -> QRectF:
        """Centred on a place, or on one `side` of it: (1, 0) is to its right and (0, 1) above."""
        self.painter.setFont(self.theme.font("small", strong))
        box = self._measured(QRectF(), _Align.AlignLeft, text).adjusted(-2, 0, 2, 0)
        (x, y), (right, up), gap = self.pixels(place)[0].tolist(), side, self.theme.px(gap)
        box.moveCenter(
            QPointF(x + right * (box.width() / 2 + gap), y - up * (box.height() / 2 + gap))
        )
        box.moveLeft(min(max(box.left(), 0), self.area.width() - box.width()))
        if backed:
            self.painter.fillRect(box, self.theme.colour("card", 0.78))
        self.painter.setPen(self.theme.colour(colour))
        self.painter.drawText(box, _Align.AlignCenter, text)
        return box

    def slanted(self, place: Places, text: str, degrees: float, room: float) -> None:
        """An axis's title along that axis, and never upside down."""
        painter = self.painter
        painter.save()
        painter.translate(*self.pixels(place)[0])
        painter.rotate((90 - degrees) % 180 - 90)
        painter.setFont(self.theme.font("small"))
        painter.setPen(self.theme.colour("muted"))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room))
        painter.drawText(
            QPointF(-painter.fontMetrics().horizontalAdvance(text) / 2, self.theme.px(4)), text
        )
        painter.restore()

    def callout(self, place: Places, text: str, avoiding: Floats, radius: float = 11) -> QRectF:
        """A ring round a place, and a line from it to a label that hides the fewest pixels of
        `avoiding`."""
        painter, theme, at = self.painter, self.theme, self.pixels(place)[0]
        painter.setFont(theme.font("body", strong=True))
        flags = _Align.AlignCenter | Qt.TextFlag.TextWordWrap
        room = QRectF(0, 0, min(theme.px(230), self.area.width() - 24), 0)
        box = self._measured(room, flags, text).adjusted(-9, -5, 9, 5)
        half, size = np.array([box.width(), box.height()]) / 2, self.area.size().toTuple()
        ways = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (0, -1), (1, 0), (-1, 0), (0, 1)])
        centres = np.vstack([at + ways * (half + theme.px(gap)) for gap in (30, 64)])
        centres = np.maximum(np.minimum(centres, size - half - 2), half + 2)
        hidden = (np.abs(centres[:, None] - avoiding) < half + 8).all(axis=2).sum(axis=1)
        on_it = (np.abs(centres - at) < half + theme.px(14)).all(axis=1)
        centre = centres[np.argmin(hidden + 1e6 * on_it)]
        box.moveCenter(QPointF(*centre))
        radius = theme.px(radius)
        painter.setPen(theme.pen("accent", 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(*at), radius, radius)
        if text:
            edge = at + (centre - at) * radius / (np.linalg.norm(centre - at) or 1)
            painter.setPen(theme.pen("accent", 1.4))
            painter.drawLine(QPointF(*edge), box.center())
            painter.setBrush(theme.colour("tint"))
            painter.setPen(theme.pen("accent", 1, 0.4))
            painter.drawRoundedRect(box, 7, 7)
            painter.setPen(theme.colour("accent"))
            painter.drawText(box.adjusted(8, 0, -8, 0), flags, text)
        return box

    def callouts(
        self, labels: Sequence[tuple[Floats, str]], avoiding: Places, radius: float
    ) -> None:
        """Each keeps clear of those before it."""
        taken = self.pixels(avoiding)[:1000]
        for place, text in labels:
            box = self.callout(place, text, taken, radius)
            spots = np.mgrid[box.left() : box.right() : 12j, box.top() : box.bottom() : 4j]
            taken = np.vstack([taken, *[spots.reshape(2, -1).T] * 20])

    def bars(self, lows: Places, highs: Places, colour: QColor) -> None:
        """Upright rectangles, each between two opposite corners."""
        first, second = self.pixels(lows), self.pixels(highs)
        if len(first):
            boxes = PrimitiveArray(QRectF, 4)
            boxes.resize(len(first))
            boxes.ndarray()[:] = np.hstack([np.minimum(first, second), np.abs(second - first)])
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(colour)
            self.painter.drawRects(*boxes.drawargs())

    def discs(self, places: Places, radii: Floats, colour: QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        for (x, y), radius in zip(self.pixels(places).tolist(), radii.tolist(), strict=True):
            if radius > 2:
                self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def sectors(
        self,
        place: Floats,
        diameter: float,
        shares: Floats,
        colours: Sequence[str | None],
        rim: bool = False,
    ) -> None:
        """A disc split clockwise from the top, or with `rim` only arcs of its edge."""
        (x, y), theme = self.pixels(place)[0], self.theme
        box = QRectF(x - diameter / 2, y - diameter / 2, diameter, diameter)
        turns = np.round(16 * (90 - 360 * np.append(0, shares.cumsum()))).astype(int).tolist()
        for (start, end), colour in zip(pairwise(turns), colours, strict=True):
            if colour and start != end and rim:
                self.painter.setPen(theme.pen(colour, 1.6))
                self.painter.drawArc(box, start, end - start)
            elif colour and start != end:
                self.painter.setPen(theme.pen("card", 0.8))
                self.painter.setBrush(theme.colour(colour))
                self.painter.drawPie(box, start, end - start)

    def faces(self, corners: Floats, colours: Sequence[int]) -> None:
        """Polygons with as many corners each, in this order, and each one's colour as ARGB."""
        painter, pixels = self.painter, self.pixels(corners).reshape(corners.shape)
        polygon = pg.functions.create_qpolygonf(corners.shape[1])
        points = pg.functions.ndarray_from_qpolygonf(polygon)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it would show the seams
        painter.setPen(Qt.PenStyle.NoPen)
        for face, colour in zip(pixels, colours, strict=True):
            points[:] = face
            if self.theme.as_vectors:  # and so would a viewer's own smoothing
                painter.setPen(QColor.fromRgba(colour))
            painter.setBrush(QColor.fromRgba(colour))
            painter.drawConvexPolygon(polygon)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def notice(self, text: str, avoiding: Places = ()) -> None:
        """A remark that comes and goes without moving the axes, in the emptiest spot."""
        self.painter.setFont(self.theme.font("small"))
        flags, room = (
            _Align.AlignLeft | Qt.TextFlag.TextWordWrap,
            self.area.adjusted(16, 10, -16, -10),
        )
        size = self._measured(room, flags, text).size()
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
