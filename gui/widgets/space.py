"""Three dimensions on a flat plot: a box seen from far away, which the mouse turns."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QMouseEvent

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import round_values, short
from logitscope.gui.base.theme import Theme
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.plot import Plot

CORNERS = np.array([*product((0.0, 1.0), repeat=3)])
SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])
_HEIGHT = 0.8  # of the box, whose floor is 1 by 1
EDGE_ON = 7  # degrees of tilt below which the floor is too thin to be labelled
_DEGREES_A_PIXEL = 0.4


class Space(Plot):
    """At turn 0 and tilt 90 it is the flat picture; at tilt 0 it is seen from the side."""

    camera_moved = Signal()
    turned = Signal()  # by the user, who has let go

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.hide_axes()
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.camera = np.array([0.0, 90.0])  # turn and tilt, in degrees
        self.bounds = CORNERS[[0, -1]]  # the box's lowest and highest corners
        self._from = self._to = self.camera
        self._grip: Floats | None = None  # the camera as the drag began
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=900)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._glide_to)

    @property
    def gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    @property
    def held(self) -> bool:
        return self._grip is not None

    def look(self, camera: Sequence[float], glide: bool = False) -> None:
        """During a glide this only moves its goal."""
        if glide:
            self._glide.stop()
            self._from = self.camera
        self._to = np.array([self._from[0] + _shortest(camera[0] - self._from[0]), camera[1]])
        if glide:
            self._glide.start()
        elif not self.gliding:
            self.camera = self._to

    def turn_by(self, turn: float, tilt: float) -> None:
        self._turn(self.camera + np.array([turn, tilt]))
        self.turned.emit()

    def in_box(self, points: Floats) -> Floats:
        """As shares of the box, from 0 to 1."""
        return np.asarray((points - self.bounds[0]) / (self.bounds[1] - self.bounds[0]))

    def project(self, points: Floats) -> Floats:
        """Points in the data's units, to places on the plot."""
        return self.project_shares(self.in_box(points))

    def project_shares(self, shares: Floats) -> Floats:
        (cos, flat), (sin, steep) = np.cos(np.radians(self.camera)), np.sin(np.radians(self.camera))
        across, up = (cos, sin, 0), (-sin * steep, cos * steep, flat * _HEIGHT)
        return np.asarray((shares - 0.5) @ np.array([across, up]).T)

    def distances(self, shares: Floats) -> Floats:
        """From the eye, along the floor. The nearer part of a surface hides the further."""
        turn = np.radians(self.camera[0])
        return np.asarray(shares[..., :2] @ [-np.sin(turn), np.cos(turn)])

    @property
    def eye(self) -> Floats:
        """The direction towards it, in shares of the box."""
        (cos, flat), (sin, steep) = np.cos(np.radians(self.camera)), np.sin(np.radians(self.camera))
        return np.array([sin * flat * _HEIGHT, -cos * flat * _HEIGHT, steep])

    def fit(self, shares: Floats = CORNERS) -> None:
        """Frame these points, with room for the labels round them."""
        places = self.project_shares(shares)
        low, high = places.min(axis=0), places.max(axis=0)
        before, after = self.theme.zoom * np.array([[64, 40], [40, 26]])
        if self.box.height() < self.theme.px(220):  # the box's corners leave room enough
            before, after = before * (0.55, 0.8), after * 0.5
        room = np.maximum(np.array(self.box.size().toTuple()) - before - after, 40)
        pixel = np.maximum(high - low, 1e-6) / room
        # A wide card must not stretch a turned box flat. From above it is an ordinary plot.
        stretch = 1.9 + 4 * max(self.camera[1] / 90, 1 - self.camera[1] / 20, 0) ** 8
        pixel = np.maximum(pixel, pixel[::-1] / stretch)
        middle, half = (low + high) / 2, room * pixel / 2
        self.frame(np.array([middle - half - before * pixel, middle + half + after * pixel]))

    def draw_floor(self, canvas: Canvas, titles: Sequence[str]) -> None:
        """The floor's grid, its two nearest edges as axes, and an upright axis at the left."""
        theme, floor = self.theme, np.column_stack([SQUARE, np.zeros(4)])
        canvas.polygon(self.project_shares(floor), theme.blend("muted", 0.05), theme.pen("outline"))
        for axis in (0, 1) if self.camera[1] > EDGE_ON else ():
            start = np.zeros(3)
            start[1 - axis] = self.distances(np.eye(3)[1 - axis]) < 0
            if self.camera[1] > 89:  # as on the flat plot
                start[1 - axis] = self.project_shares(np.eye(3)[1 - axis])[1 - axis] < 0
            self._draw_axis(canvas, axis, start, titles[axis])
        leftmost = floor[self.project_shares(floor)[:, 0].argmin()]
        if titles[2]:
            self._draw_axis(canvas, 2, leftmost, titles[2])

    def _draw_axis(self, canvas: Canvas, axis: int, start: Floats, title: str) -> None:
        theme, along = self.theme, np.eye(3)[axis]
        ends = self.project_shares(np.array([start, start + along]))
        run = (ends[1] - ends[0]) / self.pixel
        length = float(np.linalg.norm(run))
        if length < theme.px(50):  # it points at the eye
            return
        low, high = self.bounds[:, axis]
        values = np.array(
            round_values(low, high, min(length / theme.px(32 if axis == 2 else 50), 7))
        )
        ticks = start + np.outer((values - low) / (high - low), along)
        outwards = np.array([-1.0, 0.0])
        if axis < 2:
            over = np.eye(3)[1 - axis] * (1 - 2 * start[1 - axis])
            far = self.project_shares(ticks + over)
            canvas.segments(self.project_shares(ticks), far, theme.pen("outline", 1, 0.6))
            outwards = np.array([run[1], -run[0]]) / length
            inwards = self.project_shares(np.array([0.5, 0.5, 0.02])) - ends[0]
            outwards *= -np.sign(outwards @ (inwards / self.pixel)) or 1
        canvas.line(ends, theme.pen("outline", 1.2))
        side = tuple(np.clip(1.6 * outwards, -1, 1))
        # Two axes share a corner, and only one may write there.
        crowded = (axis < 2) & (np.abs(ticks[:, axis] - 0.5) > 0.5 - theme.px(10) / length)
        for value, tick in zip(values[~crowded], ticks[~crowded], strict=True):
            canvas.write(self.project_shares(tick), short(value), "muted", side)
        if axis == 2:
            canvas.write(ends[1] + (0, theme.px(5)) * self.pixel, title, "muted", (0, 1))
            return
        gap = theme.px(25 + 17 * abs(outwards[0]))
        place = ends.mean(axis=0) + outwards * gap * self.pixel
        canvas.slanted(place, title, float(np.degrees(np.arctan2(run[1], run[0]))), length + 20)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start = self._pressed_at
        moved = event.position() - start if event.buttons() and start is not None else QPointF()
        if self._grip is None and moved.manhattanLength() < 4:
            super().mouseMoveEvent(event)
            return
        self._grip = self.camera if self._grip is None else self._grip
        self._turn(self._grip + _DEGREES_A_PIXEL * np.array([-moved.x(), moved.y()]))
        self.camera_moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_held, self._grip = self.held, None
        super().mouseReleaseEvent(event)
        if was_held:
            self.turned.emit()

    def _turn(self, camera: Floats) -> None:
        self._glide.stop()
        self.camera = np.array([_shortest(camera[0]), np.clip(camera[1], 0, 90)])

    def _glide_to(self, share: float) -> None:
        self.camera = (1 - share) * self._from + share * self._to
        self.camera_moved.emit()


def _shortest(degrees: float) -> float:
    return float((degrees + 180) % 360 - 180)
