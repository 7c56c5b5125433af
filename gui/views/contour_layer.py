"""The landscape's contours, computed off the GUI thread: coarsely, then finely once θ rests."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer

from logitscope.engine.analysis.landscape import Contours, Landscape, Pair
from logitscope.engine.base.arrays import Floats
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.plot import Plot

_LANE = "view:ground"
_BETWEEN_UPDATES = 60  # ms
_MARGIN = np.array([[-0.15], [0.15]])  # rings are cut off at the computed box, out of sight


class ContourLayer(QObject):
    def __init__(self, session: Session, plot: Plot) -> None:
        super().__init__(plot)
        self.session, self.plot = session, plot
        self.contours: Contours | None = None
        self._layer = plot.layer(still=True)
        self._landscape = Landscape(session.problem)
        self._wanted: tuple[Floats, Pair, Floats] | None = None
        self._computed: tuple[object, ...] = ()
        self._fine = False  # whether the contours under way, or last made, are
        self._rest = QTimer(self, singleShot=True, interval=_BETWEEN_UPDATES)
        self._rest.timeout.connect(self._compute)

    @property
    def resting(self) -> bool:
        return self._rest.isActive()

    def clear(self) -> None:
        self.session.worker.cancel(_LANE)
        self.contours, self._computed = None, ()
        self._layer.draw(None)

    def follow(self, pair: Pair) -> None:
        if self._landscape.problem is not self.session.problem:
            self._landscape = Landscape(self.session.problem)
        corners = self.plot.corners
        self._wanted = (
            self.session.snapshot.theta,
            pair,
            corners + _MARGIN * np.ptp(corners, axis=0),
        )
        if not self.resting:
            self._compute()

    def _compute(self) -> None:
        worker = self.session.worker
        busy = worker.busy(_LANE)
        if self._wanted is None or (busy and not self._fine):
            return
        theta, pair, box = self._wanted
        place = self._landscape, pair, np.delete(theta.ravel(), pair).tobytes(), box.tobytes()
        if place != self._computed or not self._fine:
            self._fine, self._computed = place == self._computed, place
            worker.start(_LANE, self._landscape.contours(theta, pair, box, self._fine), self._show)

    def _show(self, contours: Contours) -> None:
        self.contours = contours
        self._layer.draw(partial(_paint, contours=contours))
        self._rest.start()


def _paint(canvas: Canvas, contours: Contours) -> None:
    theme = canvas.theme
    for gap, ring in contours.rings:
        # The shade follows the gap alone, so that it does not flicker as rings come and go.
        depth = np.log2(contours.widest_gap / gap)
        canvas.polygon(ring, theme.blend("accent", min(0.02 + 0.034 * depth, 0.5)))
    outlines = [np.vstack([ring, ring[:1]]) for _, ring in contours.rings]
    canvas.lines([(outlines, theme.pen("accent", 0.9 / theme.weight, 0.3))])
