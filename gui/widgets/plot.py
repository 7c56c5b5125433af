"""A pyqtgraph plot in the window's style, with layers to draw on and axes that hold still."""

import html
from collections.abc import Callable
from math import ceil, floor, log10
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import round_spacing, short
from logitscope.gui.base.theme import Theme
from logitscope.gui.widgets.canvas import Canvas

Drag = Callable[[Floats], object]  # is told each place that the mouse is dragged to
Scale = Literal["linear", "log", "log1p"]  # a log axis is given log₁₀ x, or log₁₀(1 + x)
_CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache


def box_round(places: Floats, margin: float = 0.06) -> Floats:
    """The lower left and upper right corners of a box with some air round these places."""
    low, high = places.min(axis=0), places.max(axis=0)
    size = np.where(high - low > 1e-12 * np.abs(high), high - low, 0.0)
    air = np.where(size > 0, margin * size, np.where(high == 0, 1.0, 0.1 * np.abs(high)))
    return np.array([low - air, high + air])


def _shortened(name: str, most: int = 34) -> str:
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _count(steps: float) -> str:
    """Short enough for the last label to fit."""
    size, suffix = (1e6, "M") if steps > 999_999 else (1e3, "k") if steps > 999.9 else (1, "")
    return short(steps / size, 4) + suffix


class _Axis(pg.AxisItem):
    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(
            side, pen=theme.pen("outline"), textPen=theme.pen("muted"), maxTickLength=4
        )
        self.kind: Scale = "linear"
        self.whole = False  # steps have no halves
        self.names: dict[float, str] = {}  # if there are any, these are the only ticks
        self._room = theme.px(30 if side == "left" else 56)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=theme.font("small"), hideOverlappingLabels=False)
        self.label.setFont(theme.font("small"))
        self.setCacheMode(_CACHED)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self.names:
            return [(1.0, [value for value in self.names if low <= value <= high])]
        least = (high - low) / max(size / self._room, 3.5)
        if least <= 0:
            return []
        multiples = (1, 2, 5, 10) if self.kind == "linear" else (1, 2, 3, 4, 5, 10)
        spacing = round_spacing(least, multiples)
        if self.whole or self.kind != "linear":
            spacing = max(spacing, 1.0)
        ticks = [k * spacing for k in range(ceil(low / spacing), floor(high / spacing) + 1)]
        if self.kind == "log1p":
            ticks = [0.0, *(log10(1 + 10**tick) for tick in ticks if tick >= 0)]
        return [(spacing, ticks)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.names:
            return [_shortened(self.names[value]) for value in values]
        if self.kind == "log":
            return [short(10**value, 4) for value in values]
        if self.kind == "log1p":
            return [_count(10**value - 1) for value in values]
        largest = max(map(abs, values), default=0.0)
        if self.whole and largest >= 10_000:
            return [_count(value) for value in values]
        if spacing >= 1e-4 and largest < 1e6:
            decimals = max(-floor(log10(spacing) + 1e-9), 0)
            group = "," if largest >= 10_000 or self.whole else ""  # 2005 may be a year
            return [f"{value:{group}.{decimals}f}".replace("-", "−") for value in values]
        return [short(value, ceil(log10(largest / spacing + 1)) + 1) for value in values]


class Layer(QGraphicsRectItem):
    """Calls its drawing whenever the plot is painted. A `still` one is painted once and reused."""

    def __init__(self, plot: "Plot", still: bool) -> None:
        super().__init__(plot.box)
        self._plot = plot
        self._drawing: Callable[[Canvas], object] | None = None
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setPen(Qt.PenStyle.NoPen)
        self.keep(still)

    def keep(self, still: bool) -> None:
        self.setCacheMode(_CACHED if still else QGraphicsItem.CacheMode.NoCache)

    def draw(self, drawing: Callable[[Canvas], object] | None) -> None:
        if drawing or self._drawing:
            box = self.sceneBoundingRect().adjusted(-2, -2, 2, 2)  # the clip is a little larger
            self._plot.viewport().update(box.toAlignedRect())
        self._drawing = drawing
        self.setVisible(drawing is not None)
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if self._drawing:
            self._drawing(Canvas(painter, self._plot.theme, self.rect(), self._plot.to_pixels))


class Plot(pg.GraphicsView):
    pointed = Signal(object)  # the place under the mouse, or None
    clicked = Signal(object, bool)  # a place, and whether Ctrl was held
    pressed = Signal()  # before the press has any effect
    double_clicked = Signal()
    zoomed = Signal()  # by the user

    def __init__(self, theme: Theme, name: str, zoomable: bool = False) -> None:
        super().__init__(background=theme.colour("card"))
        self.theme = theme
        self.on_press: Callable[[Floats, QMouseEvent], Drag | None] = lambda place, event: None
        self.takes_double_clicks = True  # with a tool, two quick clicks are two clicks
        self._drag: Drag | None = None
        self._pressed_at: QPointF | None = None
        self._layers: list[Layer] = []
        self._titles = "", "", QSizeF()
        self._framed: Floats | None = None
        self.setAccessibleName(name)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # a plain background needs no bitmap
        # The scene would ask for its paints a moment late, and so have each picture painted twice.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(theme.px(96), theme.px(70))

        self.box = pg.ViewBox(enableMenu=False, enableMouse=zoomable, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setMinimumSize(8, 8)  # with no area, it could not map the mouse to a place
        self.x_axis, self.y_axis = _Axis("bottom", theme), _Axis("left", theme)
        grid = self.centralLayout
        grid.setSpacing(0)
        grid.setContentsMargins(0, theme.px(7), theme.px(16), 0)
        for item, row, column in ((self.y_axis, 0, 0), (self.box, 0, 1), (self.x_axis, 1, 1)):
            grid.addItem(item, row, column)
        for axis in (self.x_axis, self.y_axis):
            axis.linkToView(self.box)
            axis.setZValue(self.box.zValue() - 1)  # or in SVG it would inherit the box's clip
        self.x_axis.setHeight(theme.px(38))
        self._reframed()
        self.box.sigResized.connect(self._resized)
        self.box.sigRangeChanged.connect(self._reframed)
        self.box.sigRangeChangedManually.connect(self._zoomed)

    def layer(self, still: bool = False) -> Layer:
        """A new layer, on top of the others."""
        layer = Layer(self, still)
        layer.setZValue(len(self._layers) + 1)
        layer.setRect(self.box.rect())
        self._layers.append(layer)
        return layer

    def hide_axes(self) -> None:
        """For a picture that draws its own."""
        self.x_axis.hide()
        self.y_axis.hide()
        self.x_axis.setHeight(0)
        self.centralLayout.setContentsMargins(0, 0, 0, 0)

    def set_titles(self, across: str, up: str) -> None:
        if (across, up, self.box.size()) != self._titles:
            self._titles = across, up, self.box.size()
            metrics = QFontMetrics(self.theme.font("small"))
            for axis, title in ((self.x_axis, across), (self.y_axis, up)):
                room = (
                    int(self.box.width()) + self.theme.px(32)
                    if axis is self.x_axis
                    else int(self.box.height()) + self.theme.px(14)
                )
                title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, max(room, 60))
                if html.escape(title) != axis.labelText:
                    axis.setLabel(html.escape(title), color=self.theme.colour("muted").name())
                    axis.resizeEvent()  # which centres the title
                    self.viewport().update()

    def name_ticks(self, across: dict[float, str], up: dict[float, str]) -> None:
        if (across, up) != (self.x_axis.names, self.y_axis.names):
            for axis, names in ((self.x_axis, across), (self.y_axis, up)):
                axis.names, axis.picture = names, None
                axis.update()
            self._fit_labels()

    def set_scales(self, across: Scale, up: Scale) -> None:
        if (across, up) != (self.x_axis.kind, self.y_axis.kind):
            self.x_axis.kind, self.y_axis.kind, self._framed = across, up, None

    @property
    def corners(self) -> Floats:
        return np.array(self.box.viewRange()).T

    def frame(self, corners: Floats, equal: bool = False) -> None:
        """Show this box. With `equal`, a unit is as long on both axes, so angles are true."""
        locked = bool(self.box.state["aspectLocked"])
        if self._framed is None or equal != locked or (corners != self._framed).any():
            self._framed = corners
            self.box.setAspectLocked(equal)
            self.box.setRange(xRange=corners[:, 0], yRange=corners[:, 1], padding=0)
            self._fit_labels()

    def frame_steadily(self, wanted: Floats, equal: bool = False, loose: bool = True) -> None:
        """Keep each axis as it is while `wanted` fits in it and fills a fair part of it."""
        fresh = wanted + np.array([[-0.06], [0.06]]) * (wanted[1] - wanted[0])
        if not loose:
            fresh[:, 0] = wanted[:, 0]
        if (old := self._framed) is not None:
            fits = (wanted[0] >= old[0]) & (wanted[1] <= old[1])
            keeps = fits & (wanted[1] - wanted[0] > 0.45 * (old[1] - old[0]))
            keeps[0] &= loose
            fresh = np.where(keeps, old, fresh)
        self.frame(fresh, equal)

    def forget_frame(self) -> None:
        self._framed = None

    def to_pixels(self, places: Floats) -> Floats:
        return np.asarray((places - self._top_left) / self._pixel_down)

    def place_at(self, position: QPointF) -> Floats:
        inside = position - self.box.scenePos()
        return np.asarray(self._top_left + self._pixel_down * (inside.x(), inside.y()))

    def position_of(self, place: Floats) -> QPointF:
        return QPointF(*self.to_pixels(place)) + QPointF(self.box.scenePos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        self.pressed.emit()
        if self.box.sceneBoundingRect().contains(event.position()):
            self._drag = self.on_press(self.place_at(event.position()), event)
        if not self._drag:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.takes_double_clicks:
            self._pressed_at = None  # what follows is neither a click nor a drag
            self.double_clicked.emit()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position())
        if self._drag:
            self._drag(place)
        else:
            super().mouseMoveEvent(event)
            self.pointed.emit(None if event.buttons() else place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = None
            return
        super().mouseReleaseEvent(event)
        start = self._pressed_at
        if start is not None and (event.position() - start).manhattanLength() < 4:
            adding = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self.clicked.emit(self.place_at(event.position()), adding)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _fit_labels(self) -> None:
        axis, metrics = self.y_axis, QFontMetrics(self.theme.font("small"))
        bottom, top = self.box.viewRange()[1]
        height = max(self.box.height(), 200)
        ticks = [(1.0, [*axis.names])] if axis.names else axis.tickValues(bottom, top, height)
        texts = [text for spacing, values in ticks for text in axis.tickStrings(values, 1, spacing)]
        widest = max(map(metrics.horizontalAdvance, ["−0.0", *texts]))
        axis.setWidth(widest + self.theme.px(29))
        self.viewport().update()

    def _resized(self) -> None:
        for axis in (self.x_axis, self.y_axis):
            axis.setCacheMode(_CACHED)  # anew: in a short plot Qt would keep part of the old ticks
        if any(self._titles[:2]):
            self.set_titles(*self._titles[:2])
        if self.y_axis.isVisible():
            self._fit_labels()
        self._reframed()

    def _reframed(self) -> None:
        (left, right), (bottom, top) = self.box.viewRange()
        size = np.maximum(self.box.size().toTuple(), 1)
        self.pixel: Floats = np.array([right - left, top - bottom]) / size  # in the plot's units
        self._top_left: Floats = np.array([left, top], dtype=float)
        self._pixel_down: Floats = self.pixel * (1, -1)
        for layer in self._layers:
            layer.setRect(self.box.rect())
            layer.update()
        self.viewport().update()

    def _zoomed(self) -> None:
        self._framed = self.corners
        self._fit_labels()
        self.zoomed.emit()
