"""The landscape's contours, surveyed off the GUI thread: coarsely, then finely once θ rests."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer

from logitscope.engine.arrays import Floats
from logitscope.engine.landscape import Landscape, Pair, Terrain
from logitscope.gui.session import Session
from logitscope.gui.views.canvas import Canvas
from logitscope.gui.views.plot import Plot

_LANE = "view:ground"
_BETWEEN_SURVEYS = 60  # ms
_MARGIN = np.array([[-0.15], [0.15]])  # rings are cut off at the surveyed box, out of sight


class Ground(QObject):
    def __init__(self, session: Session, plot: Plot) -> None:
        super().__init__(plot)
        self.session, self.plot = session, plot
        self.landscape: Landscape | None = None
        self._layer = plot.layer(still=True)
        self._terrain = Terrain(session.problem)
        self._wanted: tuple[Floats, Pair, Floats] | None = None
        self._surveyed: tuple[object, ...] = ()
        self._fine = False  # whether the survey under way, or last made, is
        self._rest = QTimer(self, singleShot=True, interval=_BETWEEN_SURVEYS)
        self._rest.timeout.connect(self._survey)

    @property
    def resting(self) -> bool:
        return self._rest.isActive()

    def clear(self) -> None:
        self.session.worker.cancel(_LANE)
        self.landscape, self._surveyed = None, ()
        self._layer.draw(None)

    def follow(self, pair: Pair) -> None:
        if self._terrain.problem is not self.session.problem:
            self._terrain = Terrain(self.session.problem)
        corners = self.plot.corners
        self._wanted = (
            self.session.snapshot.theta,
            pair,
            corners + _MARGIN * np.ptp(corners, axis=0),
        )
        if not self.resting:
            self._survey()

    def _survey(self) -> None:
        worker = self.session.worker
        busy = worker.busy(_LANE)
        if self._wanted is None or (busy and not self._fine):
            return
        theta, pair, box = self._wanted
        place = self._terrain, pair, np.delete(theta.ravel(), pair).tobytes(), box.tobytes()
        if place != self._surveyed or not self._fine:
            self._fine, self._surveyed = place == self._surveyed, place
            worker.start(_LANE, self._terrain.survey(theta, pair, box, self._fine), self._show)

    def _show(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self._layer.draw(partial(_paint, landscape=landscape))
        self._rest.start()


def _paint(canvas: Canvas, landscape: Landscape) -> None:
    look = canvas.look
    for gap, ring in landscape.rings:
        # The shade follows the gap alone, so that it does not flicker as rings come and go.
        depth = np.log2(landscape.widest_gap / gap)
        canvas.polygon(ring, look.blend("accent", min(0.02 + 0.034 * depth, 0.5)))
    outlines = [np.vstack([ring, ring[:1]]) for _, ring in landscape.rings]
    canvas.lines([(outlines, look.pen("accent", 0.9 / look.weight, 0.3))])
