"""The landscape's contours, computed off the GUI thread: coarsely, then finely once θ rests."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer

from logitscope.engine.analysis.landscape import Contours, Landscape, Pair
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import short
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.plot import Plot

_LANE = "view:contours"
_BETWEEN_UPDATES = 60  # ms
_PLACES_TO_TRY = 48  # for the value, on each ring
_ALONG_PATH = np.linspace(0, 1, 40)  # on a log scale, since the early steps are the long ones
_MARGIN = np.array([[-0.15], [0.15]])  # rings are cut off at the computed box, out of sight


def _smoothed(ring: Floats) -> Floats:
    """With its corners cut twice over, as Chaikin does, for a drawing that may be enlarged."""
    for _ in range(2):
        following = np.roll(ring, -1, axis=0)
        ring = np.hstack([3 * ring + following, ring + 3 * following]).reshape(-1, 2) / 4
    return ring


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
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._compute)

    @property
    def resting(self) -> bool:
        return self._rest.isActive()

    def clear(self) -> None:
        self.session.worker.cancel(_LANE)
        self.contours, self._computed = None, ()
        self._layer.draw(None)

    def follow(self, pair: Pair) -> None:
        problem = self.session.problem
        if (self._landscape.problem, self._landscape.optimum) != (problem, problem.optimum):
            self._landscape = Landscape(problem)
        corners, self._pair = self.plot.corners, pair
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
        is_worth_refining = not self._fine and not self.session.runs.pending
        if place != self._computed or is_worth_refining:
            self._fine, self._computed = place == self._computed, place
            worker.start(_LANE, self._landscape.contours(theta, pair, box, self._fine), self._show)

    def repaint(self) -> None:
        if self.contours:
            self._layer.draw(partial(self._paint, self.contours))

    def _show(self, contours: Contours) -> None:
        self.contours = contours
        self.repaint()
        self._rest.start(0 if self.session.playback.recording else _BETWEEN_UPDATES)

    def _paint(self, contours: Contours, canvas: Canvas) -> None:
        theme = canvas.theme
        outline = theme.pen("accent", 0.9 / theme.weight, 0.3)
        for gap, ring in contours.rings:
            # The shade follows the gap alone, so that it does not flicker as rings come and go.
            depth = np.log2(contours.widest_gap / max(gap, 1e-300))
            shade = theme.blend("accent", min(0.02 + 0.034 * depth, 0.5))
            canvas.polygon(_smoothed(ring) if theme.as_vectors else ring, shade, outline)
        if contours.rings and not self.session.display.veils("best", "fit"):
            self._write_values(contours, canvas)

    def _write_values(self, contours: Contours, canvas: Canvas) -> None:
        """Each on its ring, clear of the others and as far as it can be from the runs' paths."""
        session, zoom = self.session, canvas.theme.zoom
        size, label = np.array(canvas.area.size().toTuple()), zoom * np.array([44, 18])
        thetas = session.run.trace.thetas
        thetas = thetas[(len(thetas) ** _ALONG_PATH).astype(int) - 1]
        path = canvas.pixels(thetas.reshape(len(thetas), -1)[:, self._pair])
        places = [(gap, ring[:: len(ring) // _PLACES_TO_TRY + 1]) for gap, ring in contours.rings]
        every = canvas.pixels(np.vstack([ring for _, ring in places]))
        across, up = (np.subtract.outer(every[:, axis], path[:, axis]) for axis in (0, 1))
        clear = np.sqrt((across * across + up * up).min(axis=1))
        free = (np.abs(every - size / 2) < size / 2 - label * 0.6).all(axis=1) & (clear > 26 * zoom)
        flaws, start = np.where(free, np.abs(clear - 70 * zoom), np.inf), 0
        for gap, ring in places:
            own, start = flaws[start : start + len(ring)], start + len(ring)
            if own[at := own.argmin()] < np.inf:
                value = (gap - contours.best) * (1 if session.stage.descent else -1)
                apart = min(
                    (abs(gap - other) for other, _ in contours.rings if other != gap), default=gap
                )
                digits = 2 + max(int(np.log10(max(abs(value), 1e-300) / min(gap, 2 * apart))), 0)
                canvas.write(ring[at], short(value, digits), "muted")
                near = np.abs(every - every[start - len(ring) + at]) <= label * 1.2
                flaws[near[:, 0] & near[:, 1]] = np.inf
