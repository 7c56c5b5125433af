"""The model on the data view: probability shading, the boundary, its trail and its rivals."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal
from PySide6.QtGui import QImage

from logitscope.engine.analysis.decision_regions import DecisionRegions
from logitscope.engine.analysis.projections import CurvePlane, Plane, RivalPlane, ScorePlane
from logitscope.engine.base.arrays import Floats
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.theme import Theme
from logitscope.gui.state.labels import shares_axes
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.plot import Plot

_TRAIL = 8
_TINT = 0.24  # the strongest shading, as a share of the class's colour
_SHADES = 256
_MILESTONES = np.unique((1.45 ** np.arange(60)).astype(np.int64))


def shades(theme: Theme, classes: int, strongest: float) -> NDArray[np.uint32]:
    """For each class in turn, from the card's colour towards its own, as ARGB."""
    paper = np.array(theme.colour("card").getRgb())
    inks = [theme.colour(theme.class_style(k, classes)[0]).getRgb() for k in range(classes)]
    mixed = paper + np.linspace(0, strongest, _SHADES)[:, None] * (inks - paper)[:, None]
    return np.asarray(mixed.round() @ [1 << 16, 1 << 8, 1, 1 << 24], dtype=np.uint32).ravel()


def middle_of(line: Floats) -> Floats:
    return np.asarray(line[(len(line) - 1) // 2 : len(line) // 2 + 1].mean(axis=0))


class Boundary(QObject):
    arrived = Signal()  # at the end of a glide

    def __init__(self, session: Session, plot: Plot) -> None:
        super().__init__(plot)
        self.session, self.plot = session, plot
        self.lines: list[Floats] = []
        self._layer = plot.layer()
        self._trail: dict[tuple[int, float], list[Floats]] = {}
        self._shown: Snapshot | None = None
        self._theta = self._glide_from = np.empty(0)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.finished.connect(self.arrived)
        self._glide.valueChanged.connect(self._glide_to)

    def lay(self, plane: Plane) -> None:
        """Set up a grid over what the plot now shows of this plane."""
        problem = self.session.problem
        size = (160, 96) if problem.objective.penalised.size <= 60 else (80, 48)
        self.plane = plane
        self.regions = DecisionRegions(
            plane, self.plot.corners, (400, 2) if plane.upright else size
        )
        self._corners = DecisionRegions(plane, self.plot.corners, (2, 2))
        self._trail.clear()
        self._palette = shades(self.session.theme, len(problem.data.classes), _TINT)

    @property
    def gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    @property
    def ink(self) -> str:
        session = self.session
        return "accent" if session.snapshot.by_hand or len(session.cursor.snapshots) > 1 else "text"

    @property
    def has_trail(self) -> bool:
        alone = len(self.session.cursor.snapshots) == 1 and not self.session.ghost.snapshot
        only = self.session.stage.only
        plays = not only or "transport" in only
        return (
            alone
            and plays
            and self.session.problem.binary
            and not isinstance(self.plane, ScorePlane)
        )

    def borders(self, problem: Problem, theta: Floats, threshold: float) -> list[Floats]:
        # A straight boundary is found exactly from the four corners alone.
        straight = problem.binary and (problem.is_linear or isinstance(self.plane, ScorePlane))
        regions = self._corners if straight else self.regions
        return regions.borders(problem, regions.scores(problem, theta), threshold)

    def draw(self) -> None:
        snapshot, before, speed = self.session.snapshot, self._shown, self.session.stage.speed
        self._shown = snapshot
        if before is None or before.run is not snapshot.run:
            self._trail.clear()
        elif before.theta is snapshot.theta and self.gliding:
            return
        elif abs(before.step.number - snapshot.step.number) == 1 and not self.plane.moves:
            slow = not self.session.playback.playing or 0 < speed <= 10
            if slow and not snapshot.by_hand and not self.session.playback.recording:
                self._glide.stop()
                self._glide_from = self._theta
                self._glide.setDuration(
                    min(300, 1000 // speed) if self.session.playback.playing else 180
                )
                self._glide.start()
                return
        self._glide.stop()
        self._paint(snapshot, snapshot.theta)

    def _glide_to(self, share: float) -> None:
        snapshot = self._shown
        if (
            snapshot
            and snapshot.run is self.session.run
            and self._glide_from.shape == snapshot.theta.shape
        ):
            self._paint(snapshot, (1 - share) * self._glide_from + share * snapshot.theta)

    def _paint(self, snapshot: Snapshot, theta: Floats) -> None:
        problem, regions, theme = snapshot.problem, self.regions, self.session.theme
        self._theta = theta
        if isinstance(self.plane, RivalPlane):  # which has no regions, only right and wrong
            self.lines = [
                np.array([self.plot.corners.min(), self.plot.corners.max()]).repeat(2).reshape(2, 2)
            ]
            self._layer.draw(lambda canvas: canvas.lines([(self.lines, theme.pen("text", 2))]))
            return
        winners, leads = regions.leads(problem, regions.scores(problem, theta))
        pixels = self._palette[winners * _SHADES + (leads * (_SHADES - 1)).astype(np.intp)]
        height, width = regions.shape
        pixels = np.ascontiguousarray(pixels.reshape(height, width)[::-1])
        image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy()

        self.lines = self.borders(problem, theta, snapshot.threshold)
        strokes = []
        if not isinstance(
            self.plane, ScorePlane
        ):  # there, the boundary of every θ is the same line
            for age, lines in enumerate(self._earlier(snapshot)):
                strokes.append((lines, theme.pen("muted", 1, 0.5 * (1 - age / _TRAIL) ** 1.5)))
            if ghost := self.session.ghost.snapshot:
                lines = self.model_lines(ghost.problem, ghost.theta, ghost.threshold)
                strokes.append((lines, theme.pen("ghost", 5)))
            if snapshot.following and np.isfinite(snapshot.following.theta).all():
                lines = self.model_lines(problem, snapshot.following.theta, snapshot.threshold)
                strokes.append((lines, theme.pen("accent", 1.4, dashed=True)))
            for index, rival in enumerate(self.session.cursor.snapshots[1:], 1):
                if shares_axes(self.session, rival):
                    lines = self.model_lines(rival.problem, rival.theta, rival.threshold)
                    strokes.append((lines, theme.pen(theme.run_colour(index), 2)))
        ink = self.ink
        if isinstance(self.plane, CurvePlane):
            for label, curve in enumerate(self._curves(problem, theta)):
                colour = ink if problem.binary else theme.series_colour(label)
                strokes.append(([curve], theme.pen(colour, 2.4)))
            strokes.append((self.lines, theme.pen(ink, 1.2)))
        else:
            strokes.append((self.lines, theme.pen(ink, 2.4)))

        def draw(canvas: Canvas) -> None:
            canvas.image(image, regions.outer_corners)
            canvas.lines(strokes)

        self._layer.draw(draw)

    def _curves(self, problem: Problem, theta: Floats) -> list[Floats]:
        xs = self.regions.xs
        h = np.atleast_2d(problem.model.output(self.regions.scores(problem, theta)))
        return [np.column_stack([xs, own[: len(xs)]]) for own in h]

    def model_lines(self, problem: Problem, theta: Floats, threshold: float) -> list[Floats]:
        """What stands for a model here: its S-curve for one feature, or else its boundary."""
        if isinstance(self.plane, CurvePlane) and problem.binary:
            return self._curves(problem, theta)
        return self.borders(problem, theta, threshold)

    def _earlier(self, snapshot: Snapshot) -> list[list[Floats]]:
        """Boundaries at ever wider spacings back in time, latest first. Each stays where it was."""
        run = snapshot.run
        if not self.has_trail:
            return []
        trace, now = run.trace, snapshot.step.number
        passed = np.append(0, _MILESTONES)[: np.searchsorted(_MILESTONES, now) + bool(now)]
        trail = []
        for at in (
            np.searchsorted(
                trace.steps,
                passed[::-1][: _TRAIL if run.problem.is_linear else 3],
                side="right",
            )
            - 1
        ):
            key = int(at), snapshot.threshold
            if key not in self._trail:
                self._trail[key] = self.model_lines(run.problem, trace.thetas[at], key[1])
            trail.append(self._trail[key])
        return trail
